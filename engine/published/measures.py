"""Every measure that a result may name, and the ways in which papers and tables spell it."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from enum import Enum, auto
from math import inf, sqrt

from ..text import letters


class Role(Enum):
    """What a measure says about the effect."""

    TEST = auto()
    # Standardised differences.
    DIFFERENCE = auto()
    # Whatever gives a correlation by itself.
    ASSOCIATION = auto()
    P_VALUE = auto()
    # In units of their own, so they need a standard error.
    ESTIMATE = auto()
    STANDARD_ERROR = auto()
    SIZE = auto()
    DF = auto()
    # Means and the like. What follows one, such as its SE or n, describes it.
    DESCRIPTIVE = auto()
    # Printed beside results, but giving no effect.
    OTHER = auto()


@dataclass(frozen=True, slots=True)
class Measure:
    symbol: str
    # With its article, as a sentence would have it.
    name: str
    role: Role
    # A pattern for its name in lower case, without spaces and signs, and with Greek spelt out.
    spelt: str
    # From its value to t or z for a test, and to r for an association.
    root: Callable[[float], float] = float
    # Its range, ends excluded but for the 0 of a measure without a sign.
    limits: tuple[float, float] = (-inf, inf)
    signed: bool = True
    # Whether it may be of an effect with several df, which has no direction.
    omnibus: bool = False
    # Whether it is a z or the square of one, and so has no error df.
    normal: bool = False
    # False where it can be smaller than its test implies, as η² is in a factorial design.
    follows_test: bool = True
    ratio: bool = False
    design: str | None = None
    # What to give instead, for a measure that gives no effect.
    instead: str = "Give the test that the paper prints with it, or its exact p."

    @property
    def is_correlation(self) -> bool:
        return self.role == Role.ASSOCIATION and self.signed


def _unsigned(
    symbol: str,
    name: str,
    spelt: str,
    root: Callable[[float], float] = sqrt,
    most: float = 1,
    follows_test: bool = True,
) -> Measure:
    """An association without a sign. By default it is a share of variance, the square of r."""
    measure = Measure(symbol, name, Role.ASSOCIATION, spelt, root, (0, most), signed=False)
    return replace(measure, omnibus=True, follows_test=follows_test)


def _correlation(symbol: str, name: str, spelt: str) -> Measure:
    return Measure(symbol, name, Role.ASSOCIATION, spelt, limits=(-1, 1))


def _ratio(symbol: str, name: str, spelt: str) -> Measure:
    return Measure(
        symbol, name, Role.ESTIMATE, f"(a|adjusted)?({spelt})", float, (0, inf), ratio=True
    )


def _other(name: str, spelt: str) -> Measure:
    return Measure(name, name, Role.OTHER, spelt)


_SQUARED = "(2|sq|squared?)"
_CHI = f"(wald|pearsons?|mcnemars?|yates|lr|delta)?(chi|x){_SQUARED}|wald|chi"
_ETA = f"eta{_SQUARED}"
# A PDF without Greek letters gives ηp² as np2, hp2 or gp2.
_PARTIAL_ETA = f"p(art(ial)?)?{_ETA}|{_ETA}p(artial)?|etap(artial)?{_SQUARED}|[nhg](p2|2p)|pes"
_T = "t[12]?(test|value|stat(istic)?|ratio)?"
_WHOSE = "(welchs?|students?|independent|unpaired|two|contrast)"
_SAMPLES = "(samples?|groups?)?"
_TAILS = "((one|two|[12])(tailed|sided))?"

T = Measure("t", "a t test", Role.TEST, f"({_WHOSE}{_SAMPLES})?{_T}({_WHOSE})?")
F = Measure(
    "F",
    "an F test",
    Role.TEST,
    "(welchs?|delta|min)f|f(value|stat(istic)?|ratio|change|int(eraction)?|lin(ear)?|contrast)",
    sqrt,
    (0, inf),
    signed=False,
    omnibus=True,
)
CHI_SQUARED = Measure(
    "χ²", "a χ² test", Role.TEST, _CHI, sqrt, (0, inf), signed=False, omnibus=True, normal=True
)
D = Measure("d", "Cohen's d", Role.DIFFERENCE, "(cohens?)?ds?|dcohen|smd")
G = Measure("g", "Hedges' g", Role.DIFFERENCE, "(hedges?s?)?gs?|ghedges")
D_Z = Measure("dz", "Cohen's dz", Role.DIFFERENCE, "(cohens?)?dz", design="paired")
R = _correlation("r", "a correlation", "(pearsons?)?(r|cor|correlation)|rpb|pointbiserialr?")
OMEGA_SQUARED = _unsigned("ω²", "an ω²", f"(partial)?omegap?{_SQUARED}p?", follows_test=False)
# Cohen (1988, chapters 8 and 9): f² = η²/(1 − η²).
COHENS_F = _unsigned("f", "Cohen's f", "(cohens?)?f(partial)?", lambda f: f / sqrt(1 + f * f), inf)
_P = f"(fishers?)?(exact|asymp)?(p(val|value)?|sig){_TAILS}"
P = Measure("p", "a p-value", Role.P_VALUE, _P, limits=(0, inf), signed=False)
SLOPE = Measure(
    "b", "a coefficient", Role.ESTIMATE, "b(unstd|[0-9])?|estimate|coef(ficient)?|gamma"
)
LOG_ODDS = Measure("log OR", "a log odds ratio", Role.ESTIMATE, "(log|ln)(or|odds(ratio)?)")
MEAN_DIFFERENCE = Measure(
    "difference", "a mean difference", Role.ESTIMATE, "m(ean)?diff(erence)?|md|deltam"
)
_SE = "(log|robust|boot)?(se|st(d|andard)err(or)?)(b|beta|(of)?(log|ln)(or|rr|hr)?)?"
SE = Measure("SE", "a standard error", Role.STANDARD_ERROR, _SE, signed=False)
N = Measure("N", "a sample size", Role.SIZE, "n(obs|total)?")
# Whatever else is printed beside a test, which gives the effect without it.
UNKNOWN = _other("another measure", "")

MEASURES = (
    T,
    Measure("t", "a paired t test", Role.TEST, f"paired{_SAMPLES}{_T}|tpaired", design="paired"),
    Measure("t", "a one-sample t test", Role.TEST, f"onesample{_T}", design="one sample"),
    F,
    Measure(
        "z", "a z test", Role.TEST, "(wald|sobels?)?z(value|stat(istic)?|score|ratio)?", normal=True
    ),
    CHI_SQUARED,
    D,
    G,
    D_Z,
    R,
    _correlation("partial r", "a partial correlation", "partial(r|correlation)|rp(artial)?|pr"),
    _correlation("ρ", "Spearman's ρ", "(spearmans?)?(rho|rs)(spearmansrankcor)?|spearmans?r"),
    _correlation("φ", "a φ coefficient", "r?phi"),
    _correlation("r", "the r of a rank test", "wilcoxonr"),
    _unsigned("ηp²", "a partial η²", _PARTIAL_ETA),
    _unsigned("η²", "an η²", f"(generali[sz]ed)?{_ETA}|{_ETA}g|etag2|ges", follows_test=False),
    OMEGA_SQUARED,
    _unsigned("R²", "an R²", f"(delta)?r{_SQUARED}(change)?", follows_test=False),
    _unsigned("partial R²", "a partial R²", f"partialr{_SQUARED}"),
    COHENS_F,
    _unsigned("f²", "Cohen's f²", f"(cohens?)?f{_SQUARED}", lambda f2: sqrt(f2 / (1 + f2)), inf),
    # In a 2 × 2 table, both are φ without its sign.
    _unsigned("V", "Cramér's V", "cramers?(v|phi)|phic", float),
    _unsigned("w", "Cohen's w", "cohens?w", float),
    P,
    SLOPE,
    Measure(
        "β", "a β coefficient", Role.ESTIMATE, "(standardi[sz]ed)?beta(std|[0-9])?|pathcoefficient"
    ),
    LOG_ODDS,
    MEAN_DIFFERENCE,
    _ratio("OR", "an odds ratio", "or|oddsratio(or)?|exp(b|beta)"),
    _ratio("RR", "a risk ratio", "rr|(riskratio|relativerisk(ratio)?)(rr)?"),
    _ratio("HR", "a hazard ratio", "hr|hazardratio(hr)?"),
    _ratio("IRR", "a rate ratio", "irr|(incidence)?rateratio"),
    SE,
    N,
    Measure("df", "degrees of freedom", Role.DF, "(num|denom)?df[12]?"),
    Measure(
        "M",
        "a group's summary",
        Role.DESCRIPTIVE,
        "m|means?|sd|sem|mdn|median|proportion",
        instead="Give each group's n, mean and SD under 'groups'.",
    ),
    _other("a mean square", "ms(e|error|w|within|res)?"),
    _other("a Bayes factor", "(onesided)?bayesfactor|(log)?bf[01]{0,2}"),
    _other("a rank statistic", "[uvwh]|mannwhitneyu"),
    _other("a rank correlation other than ρ", "(kendalls?)?(taub?|w)|rankbis(erial)?|rrb"),
    _other("a semipartial correlation", "semipartial(r|correlation)|sr2?"),
    _other("a d of repeated measures other than dz", "(cohens?|hedges?s?)?[dg](av|rm|sampledep)"),
    _other("Cohen's h or q", "cohens?[hq]|q"),
    _other("a difference in medians or percentages", "(median|percentage)difference"),
    _other("a probit coefficient", "(ordered)?probit.*"),
    _other("a correction or a power", "epsilon|(observed)?power|1beta|prep"),
    _other("an adjusted p", "(adj(usted)?|corrected)p|p(adj|corr|bonf|holm|tukey|fdr).*"),
)
_GREEK = {"η": "eta", "χ": "chi", "ω": "omega", "ρ": "rho", "φ": "phi", "β": "beta"}
_GREEK |= {"γ": "gamma", "τ": "tau", "ε": "epsilon", "δ": "delta"}
_IN_A_SENTENCE = re.compile(r"^(the|an?)\s+(?=\w\w)|\s+(of|was|is)$", re.IGNORECASE)
_SPELT_OUT = str.maketrans(_GREEK)


def measure_named(name: str, with_df: bool = False) -> Measure | None:
    """Letter case counts only where it tells two measures apart."""
    name = _IN_A_SENTENCE.sub("", name.strip("_ "))
    # F1 and F2 are by participants and by items. ß is how some fonts give β.
    if name == "F" or (with_df and name in ("f", "F1", "F2")):
        return F
    if name == "T" and not with_df:
        name = "W"
    # R heads its p-values Pr(>F) or Pr(>|t|).
    if name.startswith("Pr(>"):
        return P
    key = letters(name.replace("ß", "β")).translate(_SPELT_OUT).removeprefix("effectsize")
    known = next((measure for measure in MEASURES if re.fullmatch(measure.spelt, key)), None)
    # A subscript says which group a summary is of, as in Mcontrol or SD_1.
    if known is None and (summary := re.match(r"(M|SD)(?![A-Z])", name)):
        return measure_named(summary[1])
    return known
