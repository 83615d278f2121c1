"""The parts of a stored result that are checked. Other keys are ignored, so later results open."""

from typing import Annotated, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, model_validator

from .. import limits

# Variances are squares of typed numbers, and pooled sites add up their sizes.
Number = Annotated[float, Field(ge=-(limits.LARGEST_NUMBER**2), le=limits.LARGEST_NUMBER**2)]
Size = Annotated[float, Field(ge=1, le=1000 * limits.SAMPLE_SIZE)]
Positive = Annotated[float, Field(gt=0)]
NotNegative = Annotated[float, Field(ge=0)]
Chance = Annotated[float, Field(ge=0, le=1)]
Level = Annotated[float, Field(gt=0, lt=1)]
Kind = Literal["raw", "d"]
DesignName = Literal["means", "correlation", "estimates"]


class Part(BaseModel):
    model_config = ConfigDict(strict=True, allow_inf_nan=False, frozen=True)


class Group(Part):
    n: Size
    mean: Annotated[float, Field(ge=-10 * limits.LARGEST_NUMBER, le=10 * limits.LARGEST_NUMBER)]
    sd: NotNegative | None
    se: Positive | None = None
    r: Annotated[float, Field(ge=-1, le=1)] | None = None
    effective_n: Positive | None = None
    df: NotNegative | None = None


class StoredStudy(Part):
    form: str
    groups: dict[str, Group]
    pooled_sd: NotNegative | None
    covariance: list[list[Number]] | None
    sites: dict[str, dict[str, Group]] | None


class Matrices(Part):
    R: list[list[Number]]
    r: list[Number]
    R_kind: list[Kind]
    S: list[list[Number]]
    s: list[Number]
    S_kind: list[Kind]

    @model_validator(mode="after")
    def _rows_line_up(self) -> Self:
        for rows, constants, kinds in (self.R, self.r, self.R_kind), (self.S, self.s, self.S_kind):
            if not len(rows) == len(constants) == len(kinds):
                raise ValueError("each row needs one constant and one kind")
        if not 1 <= len(self.R) + len(self.S) <= limits.CONSTRAINTS:
            raise ValueError(f"there must be from 1 to {limits.CONSTRAINTS} rows")
        if not all(map(any, self.R + self.S)):
            raise ValueError("a row is all zeros")
        return self


class ShownConstraint(Part):
    kind: Kind
    weights: dict[str, Number]
    relation: Literal[">", "<", "="]
    bound: Number


class Alternative(Part):
    kind: str
    means: dict[str, Number]
    sd: Positive | None


class StoredPlan(Part):
    n: dict[str, Size] | None
    power: Chance | None
    smallest_n: dict[str, Size] | None
    smallest_n_power: Chance | None


class StoredTest(Part):
    """A null F̄ is infinite in a finished study, and so is a null critical value."""

    f_bar: NotNegative | None
    p_value: Chance | None
    p_value_se: NotNegative | None
    p_value_is_bound: bool | None
    alpha0: Chance
    alpha0_se: NotNegative
    alpha0_is_bound: bool
    critical_value: NotNegative | None
    power: Chance
    power_se: NotNegative
    verdict: str


class SiteTest(StoredTest):
    site: str
    p_holm: Chance


class UntestedSite(Part):
    site: str
    verdict: None


class StoredHypothesis(StoredTest):
    name: str
    h_a: Alternative
    matrices: Matrices
    constraints: Annotated[list[ShownConstraint], Field(max_length=limits.CONSTRAINTS)]
    original_f_bar: NotNegative | None
    n: dict[str, Size]
    plan: StoredPlan | None
    sites: list[SiteTest | UntestedSite] | None

    @property
    def tested_sites(self) -> list[SiteTest]:
        return [site for site in self.sites or [] if isinstance(site, SiteTest)]


class StudyPlan(Part):
    n: dict[str, Size] | None


class Record(Part):
    format: Annotated[int, Field(ge=1)]
    alpha: Level
    target_power: Level
    design: DesignName
    groups: Annotated[list[str], Field(min_length=1, max_length=limits.GROUPS)]
    original: StoredStudy
    new: StoredStudy | None
    plan: StudyPlan | None
    hypotheses: Annotated[list[StoredHypothesis], Field(min_length=1, max_length=limits.HYPOTHESES)]

    @model_validator(mode="after")
    def _parts_fit(self) -> Self:
        if len(set(self.groups)) < len(self.groups):
            raise ValueError("a group is listed twice")
        if self.design == "correlation" and len(self.groups) > 1:
            raise ValueError("a correlation is a single estimate")
        self._check_study("original", self.original)
        if self.new:
            self._check_study("new", self.new)
        for index, hypothesis in enumerate(self.hypotheses):
            self._check_hypothesis(f"hypotheses.{index}", hypothesis)
        return self

    def _check_study(self, where: str, study: StoredStudy) -> None:
        for groups in (study.groups, *(study.sites or {}).values()):
            if groups.keys() != set(self.groups):
                raise ValueError(f"{where} does not have the listed groups")
            if self.design == "means" and any(group.sd is None for group in groups.values()):
                raise ValueError(f"{where} has a group without an SD")
        if self.design != "means":
            size = len(self.groups)
            if study.sites or [len(row) for row in study.covariance or []] != [size] * size:
                raise ValueError(f"{where} needs one covariance, with a row and column per group")

    def _check_hypothesis(self, where: str, hypothesis: StoredHypothesis) -> None:
        matrices, plan = hypothesis.matrices, hypothesis.plan
        for row, kind in zip(
            matrices.R + matrices.S, matrices.R_kind + matrices.S_kind, strict=True
        ):
            if len(row) != len(self.groups):
                raise ValueError(f"{where}.matrices needs a column per group")
            if kind == "d" and (self.design != "means" or sum(map(bool, row)) != 2):
                raise ValueError(f"{where}.matrices has a d row that is not about two groups")
        for named in (hypothesis.h_a.means, hypothesis.n, plan and plan.smallest_n):
            if isinstance(named, dict) and named.keys() != set(self.groups):
                raise ValueError(f"{where} needs a mean under h_a and an n for each group")
        if self.design == "means" and hypothesis.h_a.sd is None:
            raise ValueError(f"{where}.h_a has no SD")
        if plan and (plan.smallest_n is None) != (plan.smallest_n_power is None):
            raise ValueError(f"{where}.plan needs both smallest_n and its power, or neither")
        if self.new is None and plan is None:
            raise ValueError(f"{where} has neither a new study nor a plan")
        for test in (hypothesis, *hypothesis.tested_sites):
            if {test.p_value is None, test.p_value_se is None} != {self.new is None}:
                raise ValueError(f"{where} must have a p-value exactly when there is a new study")
        known = (self.new.sites if self.new else None) or {}
        if any(site.site not in known for site in hypothesis.tested_sites):
            raise ValueError(f"{where} tests a site that the new study does not have")
