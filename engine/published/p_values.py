"""A printed p: the t that gives it, and whether it fits the statistic beside it."""

from ..notes import Note
from .figures import Rounded
from .measures import Role
from .printed import Printed, Reported


def t_behind(p: Reported, df: float, one_tailed: bool) -> Rounded:
    """Without a sign. A one-tailed p above .5 is of an effect that went the other way."""
    from ..stats.inference.t_tests import critical_t

    tail = p.rounded.times(1 if one_tailed else 0.5).within(0, 1)
    return tail.through(lambda area: critical_t(df, area)).size()


def p_misfits(printed: Printed, source: Reported, t: Rounded, dfs: list[float]) -> list[Note]:
    """A caveat, if the printed p fits |t| on none of `dfs`, whatever their rounding hides."""
    p = next(iter(printed.having(Role.P_VALUE)), None)
    if p is None or p == source:
        return []
    tails = [_tail(t, df) for df in dfs]
    tail = Rounded(tails[0].value, min(x.low for x in tails), max(x.high for x in tails))
    if printed.one_tailed:
        fits = _fits(p, tail) or _fits(p, tail.through(lambda area: 1 - area))
    else:
        fits = _fits(p, tail.times(2))
    if fits:
        return []
    expected = tail.value * (1 if printed.one_tailed else 2)
    halved = not printed.one_tailed and _fits(p, tail)
    return [Note.of("p_misfit", p=str(p), source=str(source), expected=expected, halved=halved)]


def _tail(t: Rounded, df: float) -> Rounded:
    from ..stats.inference.t_tests import t_cdf

    return t.through(lambda x: t_cdf(-x, df, 0.0))


def _fits(p: Reported, possible: Rounded) -> bool:
    if p.relation == "<":
        return possible.low < p.rounded.high
    if p.relation == ">":
        return possible.high > p.rounded.low
    return possible.overlaps(Rounded.of(p.number))
