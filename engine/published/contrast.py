"""A test, a standardised effect or a p as the t of one contrast, and that t as an effect."""

from dataclasses import dataclass, replace
from math import atanh, exp, inf, lgamma, sqrt, tanh

from .. import formatting as fmt
from ..errors import mistake, refuse
from ..notes import Note
from .converted import Converted, ReadAs, fisher_z_of
from .design_words import ADJUSTED, BETWEEN, MIXED, ONE_SAMPLE, PAIRED
from .figures import Rounded
from .measures import D_Z, G, Role
from .p_values import p_misfits, t_behind
from .printed import Printed, Reported
from .sample import Sample

# The most that d/t can be, in units of 1/√df, where the groups' sizes are unknown: 2 for equal
# groups, and 2.5 for groups of one to four.
_LARGEST_D_PER_T = 2.5


@dataclass(frozen=True, slots=True)
class _Conversion:
    """How the measures of one result relate to its t, which is a z when `df` is infinite."""

    shape: ReadAs
    sample: Sample
    df: float
    residual_df: float
    # None where the design is unknown.
    d_per_t: float | None
    one_tailed: bool

    def t_of(self, term: Reported) -> Rounded:
        role, value = term.measure.role, term.rounded
        if role == Role.P_VALUE:
            return t_behind(term, self.df, self.one_tailed)
        if not term.measure.signed:
            value = Rounded.of(term.number).size().within(-inf, term.measure.limits[1])
        value = value.through(term.measure.root)
        if role == Role.ASSOCIATION:
            return value.through(self._t_of_r)
        if role == Role.DIFFERENCE:
            d = value.times(1 / _hedges_factor(self.residual_df) if term.measure == G else 1)
            return d.times(1 / (self.d_per_t or _LARGEST_D_PER_T / sqrt(self.residual_df)))
        return value

    def _t_of_r(self, r: float) -> float:
        if self.df == inf:
            return r * sqrt(self.residual_df + 2)
        return r * sqrt(self.df / max(1 - r * r, 1e-300))

    def fisher_z(self, t: Rounded) -> Rounded:
        if self.df == inf:
            # r = z/√N
            return t.times(1 / sqrt(self.residual_df + 2)).within(-1, 1).through(atanh)
        return t.through(lambda x: fisher_z_of(x, self.residual_df))

    def determines(self, term: Reported) -> bool:
        """Whether the test gives the term's value, and not only the most that it can be."""
        if term.measure.role == Role.DIFFERENCE:
            has_one_meaning = term.measure == D_Z or self.sample.design != PAIRED
            return self.d_per_t is not None and has_one_meaning
        return term.measure.follows_test


def as_contrast(printed: Printed, sample: Sample, lead: Reported) -> Converted:
    conversion = _conversion(sample, lead, printed.one_tailed)
    source, misfits = _most_precise(printed, conversion, lead)
    t = conversion.t_of(source)
    misfits += p_misfits(printed, source, conversion.t_of(lead).size(), [conversion.df])
    if lead.measure.signed and t.value * float(lead.number) < 0:
        t = t.times(-1)
    elif not lead.measure.signed:
        t = t.size()
    if conversion.df == inf and t.value**2 >= conversion.residual_df + 2:
        message = f"{lead} is more than {fmt.plain(sample.size(lead))} participants can give"
        raise mistake(message, "Check n. If it counts trials, give an effect size.", lead.span)
    z = conversion.fisher_z(t)
    effect = t.times(conversion.d_per_t) if conversion.d_per_t else z.through(tanh)
    return Converted(
        shape=conversion.shape,
        effect=effect,
        fisher_z=z,
        residual_df=conversion.residual_df,
        t=t.value,
        df=conversion.df,
        sample=conversion.sample,
        lead=lead,
        source=source,
        signed=lead.measure.signed,
        misfits=tuple(misfits),
        printed=printed,
    )


def _conversion(sample: Sample, lead: Reported, one_tailed: bool) -> _Conversion:
    measure, shape, d_per_t = lead.measure, ReadAs.CORRELATION, None
    if measure.role == Role.DIFFERENCE and sample.design in (ADJUSTED, MIXED):
        message = f"in this design, {measure.symbol} may be in several kinds of SD"
        hint = "Give the test. If it is in SDs of the scores themselves, choose 'design: between'."
        raise mistake(message, hint, lead.span)
    if measure.normal or measure.is_correlation:
        # Their n loses 2, whatever the design.
        df = replace(sample, design=None).residual_df(lead)
    elif sample.is_one_group:
        sample = _one_group(sample, lead)
        df, shape = sample.residual_df(lead), ReadAs.ONE_GROUP
        d_per_t = 1 / sqrt(df + 1)
    else:
        df = sample.residual_df(lead)
        if sizes := _two_groups(sample, lead):
            shape, d_per_t = ReadAs.TWO_GROUPS, sqrt(1 / sizes[0] + 1 / sizes[1])
            sample, df = replace(sample, design=BETWEEN), sum(sizes) - 2
    if df < 1:
        raise refuse("this sample is too small to give an effect", "Check n and the df.", "n")
    own_df = sample.test_df(lead) if measure.role == Role.TEST else df
    return _Conversion(shape, sample, own_df, df, d_per_t, one_tailed)


def _one_group(sample: Sample, lead: Reported) -> Sample:
    if lead.measure.role == Role.DIFFERENCE and lead.measure != D_Z and sample.design != ONE_SAMPLE:
        raise mistake(
            f"in a paired design, {lead.measure.symbol} may be in SDs of the differences or of "
            "the scores",
            "Give the paired t. If you know that it is the mean difference over the SD of the "
            "differences, write dz.",
            lead.span,
        )
    return sample.as_one_group()


def _two_groups(sample: Sample, lead: Reported) -> tuple[float, ...]:
    """Their sizes, if the result is of two independent groups with a pooled SD."""
    if sample.design not in (None, BETWEEN):
        return ()
    if lead.measure.role == Role.DIFFERENCE:
        if len(sample.groups) not in (0, 2):
            hint = "Give the size of each of those two under 'n'."
            raise refuse("d compares two groups", hint, "n")
        return sample.groups or (sample.size(lead) / 2,) * 2
    fits = len(sample.groups) == 2 and sample.df in (None, sum(sample.groups) - 2)
    return sample.groups if fits and lead.measure.role != Role.ASSOCIATION else ()


def _most_precise(
    printed: Printed, conversion: _Conversion, lead: Reported
) -> tuple[Reported, list[Note]]:
    """The term with the least rounding error that agrees with the lead, and a note per misfit."""
    leading = conversion.t_of(lead).size()
    widths, misfits = {lead: leading.width}, []
    for term in printed.having(Role.DIFFERENCE, Role.ASSOCIATION):
        if term == lead or not term.is_exact:
            continue
        t = conversion.t_of(term).size()
        if conversion.determines(term) and t.overlaps(leading):
            widths[term] = t.width
        elif not _is_compatible(conversion, term, t, leading):
            misfits.append(Note.of("numbers_misfit", other=str(term), used=str(lead)))
    return min(widths, key=widths.__getitem__), misfits


def _is_compatible(conversion: _Conversion, term: Reported, t: Rounded, leading: Rounded) -> bool:
    if not conversion.determines(term):
        return t.low <= leading.high or conversion.sample.design == PAIRED
    # Many papers print d = 2t/√df, whatever their groups' sizes.
    if (
        conversion.d_per_t
        and conversion.shape == ReadAs.TWO_GROUPS
        and term.measure.role == Role.DIFFERENCE
    ):
        return t.times(conversion.d_per_t * sqrt(conversion.df) / 2).overlaps(leading)
    return False


def _hedges_factor(df: float) -> float:
    """g/d = Γ(df/2) / (√(df/2)·Γ((df − 1)/2)) (Hedges, 1981)."""
    if df <= 1:
        raise refuse("this sample is too small for Hedges' g", "Check n.", "n")
    if df > 1e4:
        return 1 - 3 / (4 * df - 1)
    return exp(lgamma(df / 2) - lgamma((df - 1) / 2)) / sqrt(df / 2)
