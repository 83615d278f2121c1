"""`statistic`: a result as a paper prints it."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from math import inf, sqrt
from typing import Annotated, Any, Literal, Self

import numpy as np
from pydantic import BeforeValidator, Field, model_validator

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
from ..evidence import Evidence
from ..kinds import ESTIMATES, MEANS, ONE_MEAN, RATIOS
from ..published import OwnTest, Published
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
        None, title="Higher group", description="The group with the higher mean."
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
        raise InputError(*(self.as_typed(problem.under(self.key)) for problem in problems))

    def as_typed(self, problem: Problem) -> Problem:
        """A statistic that is only its text has no keys, so an answer replaces all of it."""
        if not isinstance(text := self.statistic, str):
            return problem
        answers = []
        for answer in problem.answers:
            if answer.path[:-1] == (self.key,):
                key = answer.path[-1]
                value = answer.value if key == "test" else {"test": text, key: answer.value}
                answer = Answer(answer.label, (self.key,), value)
            answers.append(answer)
        return replace(problem, answers=tuple(answers))


def _from_statistic(typed: PublishedTest) -> Evidence:
    found = typed.converted()
    says_higher = typed.higher is not None
    published = Published(
        found.printed.text, found, typed.names, says_higher, typed.direction, typed.unsigned
    )
    note = Note.of("from_statistic", found=found, names=typed.names)
    study = replace(_study(found, typed.names), published=published, notes=(note, *found.notes))
    if typed.higher is None:
        return study
    first_is_higher = _position(typed.higher, typed.names) == 0
    study = study.noting(Note.of("sign_from_higher", higher=typed.higher))
    return study if first_is_higher == (found.t >= 0) else study.turned()


def _position(higher: str, names: tuple[str, ...]) -> int:
    if len(names) != 2:
        hint = "Give 'n' for each of the two groups, or use 'direction' in the new study."
        raise refuse("higher chooses between two named groups", hint, "higher")
    keys = list(map(name_key, names))
    if name_key(higher) not in keys:
        raise refuse(f"unknown group '{higher}'", suggest(higher, names, "groups"), "higher")
    return keys.index(name_key(higher))


def _study(found: Converted, names: tuple[str, ...]) -> Evidence:
    """Means are in SDs, and two of them are centred on zero."""
    if found.shape == ReadAs.CORRELATION:
        study = of_fisher_z(Statistic.key, found.fisher_z, found.residual_df + 2)
        return replace(study, own_test=_test_of_r(found))
    n = np.array([found.sample.n], dtype=float)
    shares, own_test = np.ones(1), None
    anonymous = not names or found.shape != ReadAs.TWO_GROUPS
    if found.se is not None:
        kind = RATIOS if found.shape == ReadAs.RATIO else ESTIMATES
        names = (found.source.measure.symbol,)
        values = Study.of_estimates([found.effect.value], [[found.se**2]])
        if found.df < inf:
            own_test = OwnTest(found.df, "estimate", found.t_unit)
    else:
        if found.shape == ReadAs.TWO_GROUPS:
            kind, names, shares = MEANS, names or ("group1", "group2"), np.array([0.5, -0.5])
            n = np.array(found.sample.groups or n.repeat(2) / 2, dtype=float)
        else:
            kind, names = ONE_MEAN, ("effect",)
        values = Study.of_groups(n, found.effect.value * shares, np.ones(len(n)))
    ends = np.outer([found.effect.low, found.effect.high], shares)
    return Evidence(
        form=Statistic.key,
        kind=kind,
        names=names,
        n=n,
        study=values,
        rounding=Box(ends.min(axis=0), ends.max(axis=0)),
        has_raw_units=not kind.has_sd,
        anonymous=anonymous,
        own_test=own_test,
    )


def _test_of_r(found: Converted) -> OwnTest | None:
    if found.lead.measure.is_correlation:
        # As for a correlation that is typed with its n.
        return None
    if found.df == inf:
        return OwnTest(inf, "z", sqrt(found.residual_df + 2))
    return OwnTest(found.df, "t", sqrt(found.residual_df))
