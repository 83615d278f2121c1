"""The design that a result's own numbers point to, where neither its words nor the spec give it."""

from math import sqrt

from .converted import Converted
from .design_words import BETWEEN, PAIRED
from .figures import Rounded
from .measures import MEAN_DIFFERENCE, D, G, Role
from .printed import Reported

# The ranges of d·√N/t. It is 2 for two equal groups, a little less for Hedges' g and 2.5 for
# groups of one to four. It is 1 for a paired test, whose d is dz.
_FITS = {BETWEEN: Rounded(2, 1.9, 2.5), PAIRED: Rounded(1, 0.97, 1.03)}
# Below this, neither rounding nor a slip in the last digit explains a d of separate groups.
_FAR_BELOW_BETWEEN = 1.5


def design_of(result: Converted, cells: int = 2) -> str | None:
    """As it is stated, or else as the numbers show it for a comparison of so many cells."""
    sample = result.sample
    if sample.design or sample.df is None:
        return sample.design
    if sample.df % 1:
        # Satterthwaite's df of a coefficient come from a mixed model, and those of a t from Welch.
        is_welch = result.lead.measure.symbol == "t" and not is_of_a_model(result)
        return BETWEEN if is_welch and not too_small_d(result) else None
    people = sample.groups[0] if len(set(sample.groups)) == 1 else sample.n
    if people == sample.df + 1:
        return PAIRED
    if sample.n == sample.df + (len(sample.groups) or cells) and not too_small_d(result):
        return BETWEEN
    ratio = _d_per_t(result) if cells == 2 and not sample.counts_trials else None
    fitting = [design for design, fit in _FITS.items() if ratio and fit.overlaps(ratio)]
    return fitting[0] if len(fitting) == 1 and (fitting != [PAIRED] or not sample.n) else None


def is_of_a_model(result: Converted) -> bool:
    """Whether it tests a coefficient, or has more df than its people give."""
    estimates = result.printed.having(Role.ESTIMATE)
    return result.sample.counts_trials or any(x.measure != MEAN_DIFFERENCE for x in estimates)


def too_small_d(result: Converted) -> Reported | None:
    """A printed d that is far smaller than this test would give between two separate groups."""
    sample = result.sample
    if sample.design == BETWEEN and sample.n and result.df % 1:
        # Under Welch's test, d/t depends on the groups' SDs.
        return None
    ratio = _d_per_t(result)
    return printed_d(result) if ratio and ratio.high < _FAR_BELOW_BETWEEN else None


def printed_d(result: Converted) -> Reported | None:
    sizes = (term for term in result.printed.having(Role.DIFFERENCE) if term.measure in (D, G))
    return next((term for term in sizes if term.is_exact and term != result.lead), None)


def _d_per_t(result: Converted) -> Rounded | None:
    """d·√N/t, where N lies between df + 1 and df + 2."""
    d, t = printed_d(result), result.t_range.size()
    if d is None or not t.low:
        return None
    return d.rounded.size().over(t).times(sqrt(result.residual_df + 1.5))
