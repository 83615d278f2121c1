"""Whether two studies measured in the same units, where the claim needs that."""

import re

import numpy as np

from ...errors import Answer, InputError, Problem, refuse
from ...formatting import number, plain
from ...hypothesis.matrices import Rows
from ..evidence import Evidence
from ..forms.form import Form
from ..kinds import COUNTS

# How many times larger one study's spread must be before their units are in doubt.
_SD_RATIO = 2
_SE_RATIO = 3
_SAME = Answer("Both studies are in the same units", ("new", "units"), "same")
_WITHOUT_UNITS = "Claim an order such as a > b, or a d, or put both studies on one scale."


def needs_one_scale(rows: Rows, original: Evidence, new: Evidence) -> bool:
    """Whether the claim has a level or an amount in the units of the outcome."""
    raw = rows.select(~rows.standardised)
    in_raw_units = original.kind.has_sd and original.has_raw_units and new.has_raw_units
    return in_raw_units and bool(raw.b.any() or raw.levels.any())


def is_one_scale(first: Form, second: Form) -> bool:
    """Whether the spec says so."""
    return second.units == "same" or (first.range is not None and first.range == second.range)


def require_same_units(
    rows: Rows, studies: tuple[Evidence, Evidence], forms: tuple[Form, Form]
) -> None:
    """Of two studies in the same terms. Problems have paths from the spec's top."""
    (original, new), (first, second) = studies, forms
    if original.kind.own_units and not second.units:
        _ask_about_estimates(rows, original, new)
    if not needs_one_scale(rows, original, new):
        return
    if first.range and second.range and first.range != second.range:
        before, after = (" to ".join(map(plain, ends)) for ends in (first.range, second.range))
        message = f"the claim is in raw units, but the scales run from {before} and from {after}"
        raise refuse(message, _WITHOUT_UNITS, "new", "range")
    if second.units == "different":
        raise refuse("the claim is in raw units, which differ", _WITHOUT_UNITS, "new", "units")
    sds = [study.study.scale for study in studies]
    means = [study.study.centre.mean() for study in studies]
    far_apart = rows.levels.any() and np.ptp(means) > 3 * max(sds)
    # A bound of zero is the same in any unit.
    is_stretched = rows.bounds(0.0).any() and max(sds) > _SD_RATIO * min(sds)
    if (is_stretched or far_apart) and not is_one_scale(first, second):
        before, after = (
            f"M = {number(mean, sd)}, SD = {number(sd, sd)}"
            for mean, sd in zip(means, sds, strict=True)
        )
        message = f"the claim is in raw units, but the scales seem to differ: {before} and {after}"
        raise InputError(Problem(message, _WITHOUT_UNITS, ("new",), answers=(_SAME,)))


def _ask_about_estimates(rows: Rows, original: Evidence, new: Evidence) -> None:
    before, after = (study.standard_errors * np.sqrt(study.n) for study in (original, new))
    ratios = np.maximum(before / after, after / before) * rows.A.any(axis=0)
    if ratios.max() > _SE_RATIO:
        name = new.names[int(ratios.argmax())]
        message = f"the units may differ: SE × √n of {name} differs {ratios.max():.1f}-fold"
        different = Answer("They differ: compare the two tests as r", ("new", "units"), "different")
        raise InputError(Problem(message, "", ("new",), answers=(_SAME, different)))


def ask_about_log_odds(original: Evidence, new: Evidence, form: Form) -> None:
    """Papers print a logistic model's log odds ratio as b, like any other coefficient."""
    has_counts = new.kind.name == COUNTS.name and len(new.names) > 1
    if not (original.published and (has_counts or (new.file.mixed and new.file.mixed.is_logistic))):
        return
    lead, text = original.published.converted.lead, original.published.converted.printed.typed
    if lead.measure.symbol in ("b", "β") and lead.span and form.units != "different":
        start = lead.span[0]
        as_log_odds = text[:start] + re.sub(
            r"^.*?(?=[=:]|\s[-−.\d])", "log OR ", text[start:], count=1
        )
        answers = (
            Answer("It is a log odds ratio", ("original", "statistic", "test"), as_log_odds),
            Answer("It is not: compare the two tests as r", ("new", "units"), "different"),
        )
        message = f"the new study's outcome is yes or no, and {lead} may be of a logistic model"
        raise InputError(Problem(message, path=("original", "statistic"), answers=answers))


def require_in_range(study: Evidence, form: Form) -> None:
    """Means on a scale lie between its ends, and scores between them vary only so much."""
    if form.range is None or not (study.kind.has_sd and study.has_raw_units) or study.file.model:
        return
    (low, high), values = form.range, study.study
    for name, n, mean, sd in zip(study.names, study.n, values.centre, values.sds, strict=True):
        hint = "Check it. The range is that of the score which is analysed."
        if not low <= mean <= high:
            raise refuse(f"the mean of '{name}' lies outside this range", hint, "range")
        # Bhatia and Davis (2000), with a tenth to spare for rounding.
        if n > 1 and sd**2 * (n - 1) / n > 1.1 * (high - mean) * (mean - low) + 0.01:
            raise refuse(f"no scores in this range have the mean and SD of '{name}'", hint, "range")
