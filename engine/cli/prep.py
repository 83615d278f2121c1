"""`replicate prep`."""

from dataclasses import asdict

from .. import formatting as fmt
from ..analysis.p_rep import p_rep
from ..stored import to_json
from .console import say


def print_p_rep(d: str, n: str, as_json: bool) -> None:
    found = p_rep(d, n)
    if as_json:
        print(to_json(asdict(found)).decode(), end="")
        return
    low, high = map(fmt.chance, found.true_same_ci95)
    say(f"""\
p_rep for d = {fmt.plain(found.d)} with {fmt.plain(found.n)} per group, in an equally large replication
  p_same  {fmt.chance(found.p_same, 4)}  the chance of the same sign
  p_pos   {fmt.chance(found.p_pos, 4)}  the chance of a positive effect

How far to trust it
  The true chance of the same sign lies between {low} and {high} (95% interval).
  If d is the true effect, p_rep lands within .025 of the truth {fmt.percent(found.p_close)} of the time.
  The true p_pos is then {fmt.chance(found.true_p_pos, 4)}, and its estimates have \
mean {fmt.chance(found.mean_p_pos, 4)} and median {fmt.chance(found.median_p_pos, 4)}.""")
