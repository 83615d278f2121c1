"""One hypothesis's entry in the result."""

from typing import Literal

from ..notes import Note
from ..verdicts import CONCLUSION_NAMES, Conclusion
from .checks import CheckResult, Sensitivity
from .companions import Companion
from .conclusions import Grounds
from .constraints import ConstraintResult, Forecasts
from .part import Part, Size, Sizes, Sparse
from .plans import PowerAnalysis, SearchResult
from .sites import Heterogeneity, SiteResult, UntestedSite
from .statements import Statements

# `boundary` is the default where equal means lie strictly inside H_RF.
AlternativeKind = Literal["equal", "boundary", "reversed", "equalities", "means"]

# What a sentence can name of the constraints, a report of the comparisons, and a page of the sites.
_MOST_IN_A_SENTENCE, _MOST_COMPARED, _MOST_SITES = 3, 12, 12
_ON_THE_CHECK = (
    "any_violation_rejects",
    "borderline",
    "cannot_reject",
    "h_a_inside",
    "h_a_on_boundary",
    "planned_n_underpowered",
)


class AlternativeResult(Sparse):
    """`text` is the equalities as typed. `means` are on the scale of the analysis."""

    kind: AlternativeKind
    text: str | None
    means: dict[str, float]
    sd: float | None
    r: float | None = None

    @property
    def implies_means(self) -> bool:
        """Whether its means follow from its words, and are not stated by them."""
        return self.r is None and self.kind != "means"


class Matrices(Part):
    """Rμ ≥ r and Sμ = s. The constant of a row of kind d is in pair-pooled SDs."""

    R: list[list[float]]
    r: list[float]
    S: list[list[float]]
    s: list[float]
    R_kind: list[Literal["raw", "d"]]
    S_kind: list[Literal["raw", "d"]]


class Predictive(Part):
    """The share of predicted studies with F̄ in each bin above zero, and beyond the last."""

    edges: list[float]
    shares: list[float]
    beyond: float


class _Stated(Part):
    name: str
    claim: str | None
    h_rf: list[str]
    h_a: AlternativeResult
    matrices: Matrices
    original_f_bar: float


class HypothesisResult(PowerAnalysis, CheckResult, _Stated):
    """The check is at the sizes `n`, and rests on `draws` predicted studies."""

    grounds: Grounds | None = None
    # `plan.smallest_effect` as a d, dz or h, or on the scale on which estimates are analysed.
    smallest_effect: float | None = None
    n: dict[str, Size]
    p_rep: Forecasts
    draws: int
    predictive: Predictive
    sensitivity: Sensitivity | None = None
    companions: list[Companion] = []
    plan: SearchResult | None = None
    sites: list[SiteResult | UntestedSite] | None = None
    heterogeneity: list[Heterogeneity] | None = None
    constraints: list[ConstraintResult]
    notes: list[Note] = []

    @property
    def tested_sites(self) -> list[SiteResult]:
        return [site for site in self.sites or [] if isinstance(site, SiteResult)]

    @property
    def has_many_sites(self) -> bool:
        return len(self.sites or []) > _MOST_SITES

    def sites_rejected(self, alpha: float) -> tuple[int, int]:
        """At how many the check rejects: by the raw p, and by Holm's."""
        sites = self.tested_sites
        return sum(site.rejects for site in sites), sum(site.p_holm < alpha for site in sites)

    @property
    def listed_heterogeneity(self) -> list[Heterogeneity]:
        """The comparisons that a report gives site by site."""
        return (self.heterogeneity or [])[:_MOST_COMPARED]

    @property
    def omits_heterogeneity(self) -> bool:
        return len(self.heterogeneity or []) > _MOST_COMPARED

    @property
    def raised_heterogeneity(self) -> list[Heterogeneity]:
        """The comparisons whose test allows for a larger τ than it estimates."""
        return [entry for entry in self.heterogeneity or [] if entry.allowed_tau]

    @property
    def paper_heterogeneity(self) -> list[Heterogeneity]:
        listed = [x.weights for x in self.statements.paper_effects] if self.statements else []
        return [entry for entry in self.leading_heterogeneity if entry.weights in listed]

    @property
    def leading_heterogeneity(self) -> list[Heterogeneity]:
        """How the sites differ on the comparisons that the first screen lists."""
        listed = [effect.weights for effect in self.statements.effects] if self.statements else []
        entries = self.heterogeneity or []
        return [entry for entry in entries if entry.weights in listed and not entry.undefined]

    @property
    def key_constraints(self) -> list[ConstraintResult]:
        """What the new study has to show: the key parts or, without any, the equalities."""
        return [c for c in self.constraints if c.key_part] or self.constraints

    @property
    def statements(self) -> Statements | None:
        """None for a plan, and for a result of version 0.1."""
        return Statements(self.grounds, self.constraints) if self.grounds else None

    @property
    def fits_a_sentence(self) -> bool:
        return len(self.constraints) <= _MOST_IN_A_SENTENCE

    def has_at_least(self, sizes: Sizes | None) -> bool:
        return sizes is not None and all(self.n[name] >= size for name, size in sizes.items())

    def changed_to(self, *conclusions: Conclusion | None) -> list[Conclusion]:
        """Those of the conclusions under other assumptions that are not its own."""
        return [other for other in conclusions if other and other != self.conclusion]

    @property
    def cautions(self) -> list[Note]:
        """For the first screen: not those that its answers give, or on the check alone."""
        elsewhere = ("interval_includes_violation", "any_violation_rejects") if self.grounds else ()
        kept = [note for note in self.notes if note.code not in elsewhere]
        return [note for note in kept if note not in self.check_cautions]

    @property
    def notes_on_the_prediction(self) -> list[Note]:
        """What a report says beside the predicted studies, and so not on its first screen."""
        return [x for x in self.notes if self.grounds and x.code == "any_violation_rejects"]

    @property
    def check_cautions(self) -> list[Note]:
        """The notes that a plan gives with the check, and not on its first screen."""
        return [note for note in self.notes if self.sizes and note.code in _ON_THE_CHECK]

    @property
    def possible_conclusions(self) -> list[Conclusion]:
        """Those that some case of the outlook can give."""
        return [c for c in CONCLUSION_NAMES if any(case.chances[c] for case in self.outlook)]
