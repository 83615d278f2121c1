"""Choosing the number that a result rests on, and turning the result into one effect."""

from dataclasses import replace

from ..errors import InputError, mistake, refuse
from .ambiguities import ask_about_df, ask_about_signs
from .contrast import as_contrast
from .converted import LARGEST_FISHER_Z, Converted, ReadAs
from .estimate import as_estimate, has_precision, on_its_scale
from .measures import MEAN_DIFFERENCE, Role
from .printed import Printed, Reported
from .sample import Given, sample_of


def convert(printed: Printed, given: Given) -> Converted:
    """Problems are at n, df or design, or else have no path and concern the text."""
    lead = lead_of(printed, has_n=bool(given.n or printed.n))
    sample = sample_of(printed, given, lead)
    if not given.has_direction:
        ask_about_signs(printed)
    ask_about_df(printed, sample)
    if lead.measure.role == Role.ESTIMATE:
        result = as_estimate(printed, sample, lead)
    else:
        result = _signed_by_estimate(as_contrast(printed, sample, lead), printed)
    if abs(result.fisher_z.value) > LARGEST_FISHER_Z:
        raise refuse(f"{lead} is too large to be an effect", "Check its decimal point.")
    if result.shape == ReadAs.CORRELATION and result.residual_df <= 1:
        raise refuse("this sample is too small to give a correlation", "Check n and the df.")
    return result


def lead_of(printed: Printed, has_n: bool) -> Reported:
    """The term that decides what the result is read as."""
    sizes = (Role.DIFFERENCE, Role.ASSOCIATION) if has_n else (Role.ASSOCIATION, Role.DIFFERENCE)
    exact = [term for term in printed.having(Role.TEST, *sizes, Role.P_VALUE) if term.is_exact]
    has_test = bool(exact) and exact[0].measure.role == Role.TEST
    # Without n, a test's df still give the effect. A mean difference only describes its test.
    estimates = [
        term
        for term in printed.having(Role.ESTIMATE)
        if term.is_exact
        and has_precision(printed, term)
        and not (has_test and (term.measure == MEAN_DIFFERENCE or (printed.df and not has_n)))
    ]
    # A ratio goes before its log, and an estimate with its own SE before one without.
    estimates.sort(key=lambda term: (not term.measure.ratio, not (term.se or term.interval)))
    if not estimates and not exact:
        raise _gives_no_effect(printed)
    return (estimates or exact)[0]


def _signed_by_estimate(result: Converted, printed: Printed) -> Converted:
    """A test takes the sign of a b or a ratio that is printed beside it."""
    for term in printed.having(Role.ESTIMATE):
        if term.is_exact and term.measure != MEAN_DIFFERENCE and on_its_scale(term).value:
            if result.t * on_its_scale(term).value < 0:
                result = result.turned()
            return replace(result, signed=True)
    return result


def _gives_no_effect(printed: Printed) -> InputError:
    roles = (Role.ESTIMATE, Role.TEST, Role.DIFFERENCE, Role.ASSOCIATION, Role.OTHER)
    term = printed.having(*roles, Role.DESCRIPTIVE, Role.P_VALUE)[0]
    measure = term.measure
    if not term.is_exact:
        hint = "Give the test statistic with its df, an effect size, or the exact p."
        return mistake(f"{term} is only a bound, so it gives no effect", hint, term.span)
    if measure.ratio:
        message = f"{measure.name} needs its confidence interval, or the SE of its log"
        return mistake(message, f"Write it like {term}, 95% CI [low, high].", term.span)
    if measure.role == Role.ESTIMATE:
        message = f"{measure.name} needs its SE, confidence interval, t or z"
        return mistake(message, f"Write it like {term}, SE = ….", term.span)
    message = f"{measure.name} gives no effect by itself: its test or exact p is needed"
    return mistake(message, measure.instead, term.span)
