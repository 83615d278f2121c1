"""Questions with buttons: those that only the page asks, and one for every likely misspelling."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

from ...errors import Answer, InputError, Problem
from ...hypothesis.syntax import spell
from ...studies.forms.estimates import Estimated
from ..trees import Tree, get, studies

# As `text.suggest` words it.
_GUESS = re.compile(r"Did you mean '(.+?)'\?")


def with_questions(problems: Iterable[Problem], tree: Tree) -> list[Problem]:
    """The problems with their buttons. Of those that the same answers settle, the first stays."""
    distinct: dict[object, Problem] = {}
    ratios = list(_about_ratios(tree))
    # The schema asks of some single estimates what these ask of all of them.
    unscaled = {question.path for question in ratios}
    for problem in (*ratios, *(p for p in problems if p.path[:-1] not in unscaled)):
        if not problem.answers:
            problem = replace(problem, answers=tuple(_corrections(problem, tree)))
        changes = sorted(repr((answer.path, answer.value)) for answer in problem.answers)
        distinct.setdefault(tuple(changes) or problem, problem)
    return list(distinct.values())


def _corrections(problem: Problem, tree: Tree) -> Iterator[Answer]:
    """The spec with the name that the hint suggests, in place of the one in the message."""
    if not (match := _GUESS.search(problem.hint)) or not problem.path:
        return
    guess, path = match[1], problem.path
    label, node, around = f"Use '{guess}'", get(tree, *path), get(tree, *path[:-1])

    def corrected(typed: Any) -> Any:
        return guess if isinstance(typed, str) and f"'{typed}'" in problem.message else typed

    def corrected_within(node: Any) -> Any:
        if isinstance(node, dict):
            return {corrected(key): corrected_within(item) for key, item in node.items()}
        return list(map(corrected_within, node)) if isinstance(node, list) else corrected(node)

    is_key = isinstance(around, dict) and path[-1] in around
    if problem.span and isinstance(node, str):
        text, (start, end) = node.strip(), problem.span
        yield Answer(label, path, text[:start] + spell(guess) + text[end:])
    elif corrected_within(node) != node:
        yield Answer(label, path, corrected_within(node))
    elif is_key and guess not in around and corrected(path[-1]) == guess:
        yield Answer(label, path[:-1], {corrected(key): item for key, item in around.items()})
    elif isinstance(node, str) and (quoted := re.search(r"'(.+)'", problem.message)):
        # A name within a formula or a range of columns.
        name = re.escape(quoted[1])
        text, count = re.subn(rf"`{name}`|\b{name}\b", lambda _: spell(guess), node)
        if count:
            yield Answer(label, path, text)


def _about_ratios(tree: Tree) -> Iterator[Problem]:
    """A spec's estimate is linear unless it says otherwise. A form must not assume that."""
    for study in studies(tree):
        estimates = get(tree, *study, "estimates")
        if not isinstance(estimates, dict) or get(tree, *study, "scale"):
            continue
        if estimates and all(map(_could_be_a_ratio, estimates.values())):
            which = "is this an odds ratio" if len(estimates) == 1 else "are these odds ratios"
            answers = (
                Answer("Yes, or a risk or hazard ratio", (*study, "scale"), "ratio"),
                Answer("No: a slope, a difference or a log", (*study, "scale"), "linear"),
            )
            hint = "A ratio is tested against 1, and anything else against 0."
            yield Problem(f"{which}?", hint, (*study, "estimates"), answers=answers)


def _could_be_a_ratio(typed: object) -> bool:
    try:
        estimate = Estimated.read(typed)
    except InputError:  # it is among the problems
        return False
    return estimate.scale is None and min([estimate.value, *(estimate.ci or ())]) > 0
