"""`statistic`: a result as a paper prints it."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from math import inf, isclose, sqrt
from typing import Annotated, Any, Literal, Self

import numpy as np
from pydantic import BeforeValidator, Field, model_validator

from ...arrays import Floats
from ...errors import Answer, InputError, Problem, refuse
from ...notes import Note
from ...published.convert import convert
from ...published.converted import Converted, ReadAs
from ...published.printed import tabled
from ...published.sample import Given
from ...published.sentences import read_sentence
from ...spec.scalars import Count, Listed, Positive, Text
from ...spec.section import Section, mapping_or
from ...stats.model import Box, Study
from ...text import name_key, suggest
from ..evidence import Evidence, Naming, rounding_box
from ..kinds import ESTIMATES, MEANS, ONE_MEAN, RATIOS
from ..printed_result import OwnTest, Published
from .correlation import of_fisher_z
from .form import Context, Form, Named

_PerGroup = Annotated[dict[str, Count], *Named]
_WHOLE = "In a table, such a result goes whole in the value, with the kind “test statistic”."
_DESIGNS = {"within": "paired", "independent": "between", "between groups": "between"}
_Design = Literal["between", "paired", "one sample", "adjusted", "mixed"]


def _as_word(value: Any) -> Any:
    """Tables write One-sample, or Opposite."""
    if not isinstance(value, str):
        return value
    word = name_key(value.replace("-", " ").replace("_", " "))
    return _DESIGNS.get(word, word)


_Word = BeforeValidator(_as_word)


class PublishedTest(Section):
    """A published result, with what its text leaves open."""

    test: Text | None = Field(None, title="The result, as printed")
    kind: Text | None = Field(
        None, title="Kind of effect size", description="Such as d, r or partial eta squared."
    )
    value: Text | None = Field(None, title="Its value", description="The number, as printed.")
    n: Annotated[int | dict[str, int], mapping_or(_PerGroup, Count)] | None = Field(
        None, title="Participants", description="All of them, or the number in each group."
    )
    direction: Annotated[Literal["same", "opposite"], _Word] | None = Field(
        None, title="Direction", description="Which way the new effect goes, beside the original."
    )
    unsigned: Annotated[Literal["same"], _Word] | None = Field(
        None,
        title="Direction of a result without a sign",
        description="Takes a new F, χ², η² or p to go the original's way, and keeps other signs.",
    )
    design: Annotated[_Design, _Word] | None = Field(
        None, title="Design", description="Separate groups, the same people, or with covariates."
    )
    df: Annotated[list[Positive], Listed] = Field(
        [],
        title="Degrees of freedom",
        description="Give 1 if an η², R² or f is of a single comparison.",
    )
    higher: Text | None = Field(
        None,
        title="Higher group",
        description="The one with the higher mean or odds.",
    )

    @model_validator(mode="after")
    def _one_result(self) -> Self:
        if self.test is not None and (self.kind or self.value):
            key = "kind" if self.kind else "value"
            raise refuse("the result is already given as test", "Keep one of the two.", key)
        if self.test is None and not (self.kind and self.value):
            key = "kind" if self.value else "test"
            if self.kind:
                key = "value"
            raise refuse(f"'{key}' is missing", "Give 'test', or both 'kind' and 'value'.", key)
        if self.direction and self.higher:
            raise refuse("higher already gives the direction", "Keep one.", "direction")
        return self

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(self.n) if isinstance(self.n, dict) else ()

    def converted(self) -> Converted:
        n = tuple(self.n.values()) if isinstance(self.n, dict) else self.n
        given = Given(n, self.design, tuple(self.df), bool(self.direction or self.higher))
        if self.test is not None:
            with _about_the_text("test"):
                return convert(read_sentence(self.test), given)
        printed = tabled(self.kind or "", self.value or "")
        with _about_the_text("kind", _WHOLE):
            return convert(printed, given)


@contextmanager
def _about_the_text(key: str, more: str = "") -> Iterator[None]:
    """Places the problems that have no path at `key`. A table's cells take no answers."""
    try:
        yield
    except InputError as error:
        problems = []
        for problem in error.problems:
            if not problem.path:
                problem = replace(problem, path=(key,), hint=f"{problem.hint} {more}".strip())
            problems.append(problem if key == "test" else replace(problem, answers=()))
        raise InputError(*problems) from None


class Statistic(Form):
    key = "statistic"
    names_at = ("statistic", "n")
    where_n_goes = "Put it inside statistic, as in statistic: {test: 'd = 0.38', n: 120}."

    statistic: Annotated[PublishedTest | str, mapping_or(PublishedTest, Text)] = Field(
        title="A result from a paper",
        description="A t, F, χ², r, d or odds ratio. Paste the sentence.",
    )

    @property
    def typed(self) -> PublishedTest:
        if isinstance(self.statistic, str):
            return PublishedTest.read({"test": self.statistic})
        return self.statistic

    def group_names(self) -> list[str] | None:
        return list(self.typed.names) or None

    def evidence(self, context: Context) -> Evidence:
        try:
            return _from_statistic(self.typed)
        except InputError as error:
            problems = error.problems
        if isinstance(self.statistic, str):
            problems = tuple(replace(p, path=()) if p.path == ("test",) else p for p in problems)
        raise InputError(*(problem.under(self.key) for problem in problems))


def with_whole_answers(problem: Problem, tree: Any) -> Problem:
    """A `statistic` that is only its text has no keys to set, so an answer replaces all of it."""
    answers = []
    for answer in problem.answers:
        *parents, key = answer.path
        typed = tree
        for parent in parents:
            typed = typed.get(parent) if isinstance(typed, dict) else None
        if parents[-1:] == [Statistic.key] and isinstance(typed, str):
            value = answer.value if key == "test" else {"test": typed, key: answer.value}
            answer = Answer(answer.label, tuple(parents), value)
        answers.append(answer)
    return replace(problem, answers=tuple(answers))


def _from_statistic(typed: PublishedTest) -> Evidence:
    result, names = typed.converted(), typed.names
    if typed.direction == "same" and result.printed.is_against_prediction:
        message = "a one-tailed p above .5 is of an effect that went against the prediction"
        raise refuse(message, "Remove direction, or check the p.", "direction")
    study = from_published(Published(result, names, typed.higher, typed.direction, typed.unsigned))
    if typed.higher is None or not names:
        return study
    keys = list(map(name_key, names))
    if name_key(typed.higher) not in keys:
        hint = suggest(typed.higher, names, "groups")
        raise refuse(f"unknown group '{typed.higher}'", hint, "higher")
    first_is_higher = name_key(typed.higher) == keys[0]
    return study if first_is_higher == (result.t >= 0) else study.turned()


def from_published(published: Published, cells: Mapping[str, float] | None = None) -> Evidence:
    """With the printed sign. `cells` are the sizes of the groups that the claim gave it."""
    result = published.converted
    if result.shape == ReadAs.CORRELATION:
        study = of_fisher_z(Statistic.key, result.fisher_z, result.residual_df + 2)
        study = replace(study, own_test=_test_of_r(result))
    elif result.se is not None:
        study = _estimate(result, result.se)
    elif result.shape == ReadAs.ONE_GROUP:
        study = _means(result, {"effect": result.sample.n or 0}, np.ones(1))
    elif cells and published.cells:
        weights = published.cells.over(list(cells))
        study = _means(result, cells, weights * published.cells.multiple / (weights @ weights))
    else:
        sizes = result.sample.groups or ((result.sample.n or 0) / 2,) * 2
        cells = dict(zip(published.names or ("group1", "group2"), sizes, strict=True))
        study = _means(result, cells, np.array([0.5, -0.5]))
    names = study.names if published.names or published.cells else ()
    contrast = published.cells if len(names) > 2 else None
    notes = [Note.of("from_statistic", found=result, names=names, contrast=contrast)]
    if published.higher:
        notes.append(Note.of("sign_from_higher", higher=published.higher))
    naming = Naming(anonymous=result.shape != ReadAs.TWO_GROUPS or not names)
    return replace(study, published=published, naming=naming, notes=(*notes, *result.notes))


def _estimate(result: Converted, se: float) -> Evidence:
    value = result.effect
    return Evidence(
        form=Statistic.key,
        kind=RATIOS if result.shape == ReadAs.RATIO else ESTIMATES,
        names=(result.source.measure.symbol,),
        n=np.array([result.sample.n], dtype=float),
        study=Study.of_estimates([value.value], [[se**2]]),
        rounding=rounding_box([value]),
        own_test=None if result.is_normal else OwnTest(result.df, "estimate", result.t_unit),
    )


def _means(result: Converted, sizes: Mapping[str, float], shares: Floats) -> Evidence:
    """In SDs: each is its share of the effect. Their test has the printed df."""
    n = np.array(list(sizes.values()), dtype=float)
    ends = np.outer([result.effect.low, result.effect.high], shares)
    return Evidence(
        form=Statistic.key,
        kind=MEANS if len(n) > 1 else ONE_MEAN,
        names=tuple(sizes),
        n=n,
        study=Study.of_groups(n, result.effect.value * shares, np.ones(len(n))),
        rounding=Box(ends.min(axis=0), ends.max(axis=0)),
        own_test=None if isclose(result.df, (n - 1).sum()) else OwnTest(result.df),
    )


def _test_of_r(result: Converted) -> OwnTest | None:
    if result.lead.measure.is_correlation:
        # As for a correlation that is typed with its n.
        return None
    if result.df == inf:
        return OwnTest(inf, "z", sqrt(result.residual_df + 2))
    return OwnTest(result.df, "t", sqrt(result.residual_df))
