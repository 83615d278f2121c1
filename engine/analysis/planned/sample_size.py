"""The size that each basis asks for, and the one size that a study is planned at."""

from __future__ import annotations

from dataclasses import dataclass

from ...result.plans import PlannedSampling, StudyPlan
from ...spec.plan import Basis
from ...stats.inference.key_parts import KeyParts
from ...stats.model import Sizing
from ...stats.planning.bases import TrueEffects, truths
from ...stats.planning.check_power import PowerCurve
from ...stats.planning.claim_power import ClaimPower, telescope_n
from ...stats.planning.equivalence import EquivalencePower
from ...stats.planning.mixed_sizing import MixedSizing
from ...studies.smallest_effect import in_the_originals_unit
from ..prepare import Question, Replication
from .remedies import power_curve
from .site_plans import planned_sites, sized_for

# Published effects shrink, so the original's own is no safe default.
_DEFAULT_BASES: tuple[Basis, ...] = ("three_quarters", "equivalence", "check")


@dataclass(frozen=True, eq=False)
class Assumptions:
    """One hypothesis's power to show its claim, and the true effects of each basis."""

    power: ClaimPower
    truths: dict[Basis, TrueEffects]

    @classmethod
    def of(cls, replication: Replication, key: KeyParts) -> Assumptions:
        spec = replication.spec
        assumed = truths(key, replication.sizing.smallest_design)
        return cls(ClaimPower(key, spec.seed), {basis: assumed[basis] for basis in assumed})


@dataclass(frozen=True, eq=False)
class RequiredSizes:
    """The size of the smallest group that one hypothesis needs on each basis, if `max_n` allows."""

    assumptions: Assumptions
    # For a claim of equalities alone that has a margin.
    equivalence: EquivalencePower | None
    check: PowerCurve
    n: dict[Basis, int | None]

    @classmethod
    def of(cls, replication: Replication, question: Question) -> RequiredSizes:
        replication = sized_for(replication, question)
        spec, sizing, key = replication.spec, replication.sizing, replication.key_parts[question]
        assumptions, equivalence = Assumptions.of(replication, key), None
        check = power_curve(replication, question)
        n = {
            basis: assumptions.power.smallest_n(sizing, truth, spec.target_power)
            for basis, truth in assumptions.truths.items()
        }
        if spec.equivalence_margin and not key.k:
            equivalence = EquivalencePower(key, spec.equivalence_margin, spec.seed)
            n["equivalence"] = equivalence.smallest_n(sizing, spec.target_power)
        n["telescopes"] = telescope_n(sizing, replication.original.total_n)
        n["check"] = check.smallest_n()
        return cls(assumptions, equivalence, check, n)

    @property
    def is_out_of_reach(self) -> bool:
        """Whether a claim that holds has no size on the default basis."""
        truth = self.assumptions.truths.get("three_quarters")
        return bool(truth and truth.holds and self.n["three_quarters"] is None)

    def answers(self, asked: Basis | None) -> list[tuple[int, Basis]]:
        """The sizes to serve: the basis asked for, or else the default ones, or else any."""
        sizes = [(n, basis) for basis, n in self.n.items() if n]
        if asked:
            return [(n, basis) for n, basis in sizes if basis == asked]
        return [(n, basis) for n, basis in sizes if basis in _DEFAULT_BASES] or sizes


@dataclass(frozen=True, slots=True)
class LockedSize:
    """The size that a lock holds for each group; None if it holds none."""

    sizes: list[int] | None


def study_plan(
    replication: Replication,
    needs: list[RequiredSizes],
    locked: LockedSize | None = None,
    common: list[int] | None = None,
) -> StudyPlan:
    """`plan.n`, or else the lock's size, or else the smallest that serves every hypothesis.

    `common` is the size that also serves the study's other outcomes.
    """
    spec, sizes, basis = replication.spec.plan, replication.chosen_n, None
    if sizes is None:
        sizes, basis = _serving_all(replication, needs, spec.basis)
        sizes = common or sizes
    if locked and locked.sizes != sizes:
        # A lock of version 0.1 holds the size of the paper's search.
        by_check = _serving_all(replication, needs, "check")[0]
        sizes, basis = locked.sizes, "check" if by_check and by_check == locked.sizes else None
    recruit = None
    if sizes and spec.attrition:
        recruit = replication.per_group(map(spec.to_recruit, sizes))
    plan = StudyPlan(
        n=replication.per_group(sizes) if sizes else None,
        chosen=replication.chosen_n is not None,
        basis=basis,
        asked_basis=spec.basis,
        locked=locked is not None,
        recruit=recruit,
        attrition=spec.attrition,
        sampling=_sampling(replication.sizing),
        smallest_effect=in_the_originals_unit(spec, replication.original),
    )
    if spec.sites:
        plan.sites = planned_sites(replication, [need.assumptions for need in needs], plan)
        if plan.sites.count and plan.sites.recruit:
            plan.recruit = {name: n * plan.sites.count for name, n in plan.sites.recruit.items()}
    return plan


def _sampling(sizing: Sizing) -> PlannedSampling | None:
    if not isinstance(sizing, MixedSizing):
        return None
    return PlannedSampling(**{name: getattr(sizing, name) for name in PlannedSampling.model_fields})


def _serving_all(
    replication: Replication, needs: list[RequiredSizes], asked: Basis | None
) -> tuple[list[int] | None, Basis | None]:
    answers = [answer for need in needs for answer in need.answers(asked)]
    if replication.spec.plan.sites and any(need.is_out_of_reach for need in needs) and not asked:
        # More people cannot make up for too few sites, so no other basis stands in.
        return None, asked
    if not answers:
        return None, asked
    n, basis = max(answers)
    return replication.sizing.sizes(n), basis
