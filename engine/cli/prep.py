"""`replicate prep`."""

from dataclasses import asdict

from .. import formatting as fmt
from ..analysis.p_rep_from_d import p_rep
from .console import print_json, say


def print_p_rep(d: str, n: str, as_json: bool) -> None:
    forecast = p_rep(d, n)
    if as_json:
        print_json(asdict(forecast))
        return
    low, high = map(fmt.chance, forecast.true_same_ci95)
    same, pos, true, mean, median = (
        fmt.chance(getattr(forecast, key), 4)
        for key in ("p_same", "p_pos", "true_p_pos", "mean_p_pos", "median_p_pos")
    )
    say(f"""\
p_rep for d = {fmt.plain(forecast.d)} with {forecast.n:,} per group, in an equally large replication
  p_same  {same}  the chance of the same sign
  p_pos   {pos}  the chance of a positive effect

How far to trust it
  The true chance of the same sign lies between {low} and {high} (95% interval).
  If d is the true effect:
    p_rep lands within .025 of the truth {fmt.percent(forecast.p_close)} of the time;
    the true p_pos is {true}, and its estimates have mean {mean} and median {median}.""")
