"""The sample behind a result: its size, design and degrees of freedom, from text and spec."""

from dataclasses import dataclass, replace
from math import inf

from .. import formatting as fmt
from ..errors import Answer, InputError, Problem, refuse
from .design_words import ADJUSTED, BETWEEN, MIXED, ONE_SAMPLE, PAIRED
from .measures import CHI_SQUARED, F, Role
from .printed import Printed, Reported

IS_A_MODEL = Answer("It is a model of trials or of repeated measures", ("design",), MIXED)


@dataclass(frozen=True, slots=True)
class Given:
    """What the spec says beside the text. `n` is a total, or one number per group."""

    n: float | tuple[int, ...] | None = None
    design: str | None = None
    df: tuple[float, ...] = ()
    # Whether it says which way the effect goes, whatever signs are printed.
    has_direction: bool = False


@dataclass(frozen=True, slots=True)
class Sample:
    """`n` counts participants, and `df` is the printed error df. Either may be unknown."""

    n: float | None
    groups: tuple[int, ...]
    design: str | None
    df: float | None

    @property
    def is_one_group(self) -> bool:
        return self.design in (PAIRED, ONE_SAMPLE)

    @property
    def counts_trials(self) -> bool:
        return self.df is not None and self.n is not None and self.df > self.n - 1

    def size(self, lead: Reported) -> float:
        """The number of participants, where the result cannot do without it."""
        if self.n is None:
            hint = "Give the number of people under 'n', beside the test."
            raise refuse(f"{lead.measure.name} needs its sample size", hint, "n")
        return self.n

    def residual_df(self, lead: Reported) -> float:
        """ν: the printed df, unless it is missing or counts more than people."""
        if self.df is None or self.counts_trials:
            return self.size(lead) - (1 if self.is_one_group else 2)
        return self.df

    def as_one_group(self) -> "Sample":
        """With the n of a paired or one-sample test, df + 1. Any other n is refused."""
        if self.df is None:
            return self
        if self.n not in (None, self.df + 1) or self.df % 1:
            message = (
                f"the test has {fmt.plain(self.df)} df, but a {self.design} test has one fewer "
                "than its participants"
            )
            hint = "Check n. If the test is part of a larger model, remove 'design'."
            raise InputError(Problem(message, hint, ("design",), answers=(IS_A_MODEL,)))
        return replace(self, n=self.df + 1)

    def test_df(self, lead: Reported) -> float:
        """Of the paper's own test, which is the `lead`."""
        if lead.measure.normal:
            return inf
        return self.residual_df(lead) if self.df is None else self.df


def sample_of(printed: Printed, given: Given, lead: Reported) -> Sample:
    groups = given.n if isinstance(given.n, tuple) else ()
    n = given.n if not isinstance(given.n, tuple) else sum(groups)
    df = _error_df(printed, given, lead)
    design = _stated_design(printed, given) or _design_in_words(printed, groups or (n,), df)
    if groups and design in (PAIRED, ONE_SAMPLE):
        if len(set(groups)) > 1:
            hint = "Give every condition the number of people who met them all."
            raise refuse(f"in a {design} design, every condition has the same n", hint, "n")
        n = groups[0]
    if n is not None and printed.n not in (None, n):
        message = f"the text says N = {printed.n}, but n gives {fmt.plain(n)}"
        raise refuse(message, "Correct one of them.", "n")
    return Sample(n or printed.n, groups, design, df)


def _design_in_words(
    printed: Printed, sizes: tuple[float | None, ...], df: float | None
) -> str | None:
    """A repeated-measures ANOVA also tests terms that are no paired comparison, as its df show."""
    n = sizes[0] or printed.n
    if printed.design in (PAIRED, ONE_SAMPLE) and df and (df % 1 or n not in (None, df + 1)):
        return None
    return printed.design


def _stated_design(printed: Printed, given: Given) -> str | None:
    for term in printed.terms:
        if term.measure.design and given.design in (BETWEEN, ADJUSTED):
            message = f"{term.measure.name} does not come from separate groups"
            raise refuse(message, "Remove design, or correct it.", "design")
        if term.measure.design:
            return given.design or term.measure.design
    return given.design


def _error_df(printed: Printed, given: Given, lead: Reported) -> float | None:
    """The printed error df, if any. An effect with several df of its own is refused."""
    test = next(iter(printed.having(Role.TEST)), lead).measure
    df = printed.df or given.df
    if printed.df and given.df not in ((), (1,), printed.df):
        raise refuse("the text already gives other df", "Remove df.", "df")
    if min(df, default=1) <= 0:
        raise refuse("degrees of freedom are above 0", "Check them.")
    if not test.omnibus:
        # A table of mixed kinds says df: 1 of every row, which a t or an r has anyway.
        if (not printed.df and df == (1,)) or not df:
            return None
        if test.normal or (len(df) > 1 and df[0] != 1):
            raise refuse(f"{test.name} cannot have these df", "Check them, or remove them.")
        return df[-1]
    if not df and lead.measure.role != Role.ESTIMATE:
        raise refuse(
            f"{test.name} has a direction only if its effect has one df, and none is given",
            "Type its df as the paper prints them, as in F(1, 97) or χ²(1). If it compares "
            "two conditions or tests one coefficient, you can instead give 'n', and 1 as its 'df'.",
            "df",
        )
    if test == F and len(df) == 1 and df != (1,):
        raise refuse("an F has two df", "Write both, as in F(1, 58) = 4.2.")
    if df and df[0] != 1:
        raise refuse(
            f"{test.name} with {fmt.plain(df[0])} df does not compare two groups, so it has no "
            "direction",
            "Look in the paper for the planned contrast, simple effect or pairwise test behind "
            "the claim: a t, or an F or χ² with 1 df. Or give 'groups', as repeated measures if "
            "the same people met each condition.",
            in_yaml="Repeated measures take the key 'within'.",
        )
    if len(df) > (1 if test == CHI_SQUARED else 2):
        raise refuse(f"{test.name} cannot have these df", "Check them.")
    return df[1] if len(df) > 1 else None
