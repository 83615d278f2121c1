"""Finding the results in a whole sentence from a paper, to offer each with a button."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from ...errors import Answer, InputError, Problem
from ...published.convert import lead_of
from ...published.printed import read
from ..trees import Tree, get

# A result starts at a word that is soon followed by = or <, and ends at a number or a bracket.
_START = re.compile(r"(?<![\w²])(?=[^\W\d][^=<>]{0,30}[=<>])")
_END = re.compile(r"(?<=[\d\]])(?![.,]?\d)|(?<=\d\))")
_LONGEST_RESULT = 200
_LONGEST_TEXT = 1500


def with_results(problem: Problem, tree: Tree) -> Problem:
    """A question in place of `problem`, if it is about a sentence that has results in it."""
    text = get(tree, *problem.path)
    is_result = problem.path[1:] in (("statistic",), ("statistic", "test"))
    if not is_result or not isinstance(text, str) or len(text) > _LONGEST_TEXT or _reads(text):
        return problem
    found = list(_results_in(text))
    # Anything shorter is a result with a mistake in it, and a part of that would mislead.
    if not found or len(re.findall(r"\b[^\W\d]{2,}\b", text)) < 4:
        return problem
    which = "which of these results" if len(found) > 1 else "is this the result that"
    return replace(
        problem,
        message=f"{which} tests the claim?",
        hint="",
        span=None,
        answers=tuple(Answer(f"Use {result}", problem.path, result) for result in found),
    )


def _results_in(text: str) -> Iterator[str]:
    """The longest parts that can be read, from left to right."""
    ends, done = [end.start() for end in _END.finditer(text)], 0
    for start in (match.start() for match in _START.finditer(text)):
        parts = [text[start:end] for end in ends[::-1] if 0 < end - start <= _LONGEST_RESULT]
        parts = [part for part in parts if part.count("(") == part.count(")")]
        if start >= done and (part := next(filter(_reads, parts), None)):
            done = start + len(part)
            # A group's M and SD can be read too, but are no effect.
            with suppress(InputError):
                lead_of(read(part), has_n=True)
                yield part


def _reads(text: str) -> bool:
    try:
        read(text)
    except InputError:
        return False
    return True
