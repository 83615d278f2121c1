"""A coefficient or a ratio, with the standard error that its SE, interval or test gives."""

from math import copysign, inf, log

from ..errors import mistake, refuse
from ..notes import Note
from .converted import Converted, ReadAs, fisher_z_of
from .figures import Rounded
from .measures import LOG_ODDS, Role
from .p_values import p_misfits
from .printed import Printed, Reported
from .sample import Sample


def wald_test(printed: Printed) -> Reported | None:
    """A t or z, which is an estimate over its SE. An F or χ² need not be its square."""
    tests = printed.having(Role.TEST)
    return next((t for t in tests if t.is_exact and t.measure.signed and t.rounded.value), None)


def as_estimate(printed: Printed, sample: Sample, lead: Reported) -> Converted:
    residual_df = sample.residual_df(lead)
    sample.size(lead)
    if residual_df < 1:
        raise refuse("this sample is too small to give an effect", "Check n and the df.", "n")
    value, test = on_its_scale(lead), wald_test(printed)
    notes, misfits = [], []
    errors: dict[str, Rounded] = {}
    if own := lead.se or _se_of_log(printed, lead):
        errors["SE"] = own
    if lead.interval:
        errors["interval"] = se_from_interval(lead, residual_df)
        if is_lopsided(lead):
            misfits.append(Note.of("interval_lopsided", estimate=str(lead)))
    if test and value.size().low:
        errors[test.measure.symbol] = value.size().over(test.rounded.size())
    errors = {source: se for source, se in errors.items() if se.value}
    if not errors:
        message = f"the standard error of {lead} is lost in its rounding"
        raise mistake(message, "Give it with more decimals, or give the test alone.", lead.span)
    source = min(errors, key=lambda source: errors[source].width / errors[source].value)
    se = errors[source]
    for other in errors:
        if not errors[other].overlaps(se):
            facts = {"other": f"the {other}", "used": f"the {source} of {lead}"}
            misfits.append(Note.of("numbers_misfit", **facts))
    t = value.size().over(se)
    if test and test.rounded.size().overlaps(t):
        t = test.rounded.size()
        if source != test.measure.symbol and t.width * se.value < value.width:
            # The estimate is the least precise of the three.
            value = t.times(copysign(se.value, value.value or test.number))
    df = sample.df or (inf if _is_tested_by_z(printed, lead) else residual_df)
    misfits += p_misfits(printed, lead, t, [df, residual_df, inf])
    level = lead.interval.level if lead.interval else None
    # The test agrees with a printed interval, which was made with t on these df.
    widened = t_over_z(level or 95, df) if source == "interval" else 1.0
    if source != "SE" or lead.measure.ratio:
        notes.append(Note.of("se_from", source=source, level=level, ratio=lead.measure.ratio))
    z = value.times(1 / se.value).through(lambda x: fisher_z_of(x, residual_df))
    shape = ReadAs.RATIO if lead.measure.ratio else ReadAs.ESTIMATE
    return Converted(
        shape=shape,
        effect=value,
        fisher_z=z,
        residual_df=residual_df,
        t=value.value / se.value * widened,
        df=df,
        sample=sample,
        lead=lead,
        source=lead,
        signed=True,
        printed=printed,
        se=se.value,
        notes=tuple(notes),
        misfits=tuple(misfits),
    )


def _is_tested_by_z(printed: Printed, estimate: Reported) -> bool:
    is_ratio = estimate.measure.ratio or estimate.measure == LOG_ODDS
    return is_ratio or any(term.measure.normal for term in printed.terms)


def on_its_scale(estimate: Reported) -> Rounded:
    return estimate.rounded.through(log) if estimate.measure.ratio else estimate.rounded


def has_precision(printed: Printed, estimate: Reported) -> bool:
    own = estimate.se or estimate.interval or _se_of_log(printed, estimate)
    return bool(own or wald_test(printed))


def se_from_interval(of: Reported, df: float = inf) -> Rounded:
    """(high − low)/2z. Its range allows for an interval that was made with t on `df`."""
    assert of.interval
    value, (low, high) = on_its_scale(of), _ends(of)
    if not low.low <= value.high or not value.low <= high.high:
        hint = "Check the three numbers and their minus signs."
        raise mistake(f"{of} lies outside its interval", hint, of.span)
    level = of.interval.level or 95
    normal, student = 2 * _critical(level, inf), 2 * _critical(level, df)
    narrowest, widest = max(high.low - low.high, 0), high.high - low.low
    return Rounded((high.value - low.value) / normal, narrowest / student, widest / normal)


def t_over_z(level: float, df: float) -> float:
    """How many times wider a t interval is than a normal one. `level` is a percentage."""
    return _critical(level, df) / _critical(level, inf)


def _critical(level: float, df: float) -> float:
    from ..stats.inference.t_tests import critical_t

    return critical_t(df, (100 - level) / 200)


def _ends(of: Reported) -> tuple[Rounded, Rounded]:
    interval = of.interval
    assert interval
    if not of.measure.ratio:
        return interval.low, interval.high
    if interval.low.value <= 0:
        hint = "Give its lower end with more decimals. If it is the log's interval, give b with it."
        raise refuse("a ratio's interval lies above 0", hint)
    return interval.low.through(log), interval.high.through(log)


def is_lopsided(estimate: Reported, share: float = 0.1) -> bool:
    """Whether it is off its interval's middle by more than rounding and `share` of the width."""
    value, (low, high) = on_its_scale(estimate), _ends(estimate)
    allowed = share * (high.value - low.value) + (value.width + max(low.width, high.width)) / 2
    return abs(value.value - (low.value + high.value) / 2) > allowed


def _se_of_log(printed: Printed, ratio: Reported) -> Rounded | None:
    """A logistic regression prints b with its SE, and then the ratio."""
    for other in printed.having(Role.ESTIMATE):
        if ratio.measure.ratio and other.se and other.rounded.overlaps(on_its_scale(ratio)):
            return other.se
    return None
