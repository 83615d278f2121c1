"""The check of one study against one claim, and its entry in the result."""

from dataclasses import dataclass, replace
from functools import cached_property

from ..hypothesis.matrices import Rows
from ..result.checks import CheckResult
from ..result.part import finite
from ..stats.model import Population, Sizing, Study
from ..stats.predictive.check import Check, Power, Probability, check, p_value
from ..stats.predictive.draws import Distribution
from ..stats.predictive.sensitivity import p_with_own_variances, with_spreads_of
from ..stats.predictive.simulation import Claim, Simulation
from ..stats.solvers.projection import f_bar
from ..verdicts import Verdict
from .prepare import Question, Replication


@dataclass(frozen=True, eq=False)
class Checked:
    check: Check
    simulation: Simulation
    predicted: Distribution
    # As they were given, before the check pooled anything.
    original: Study
    new: Study

    @property
    def decides(self) -> bool:
        """The check pools variances, so it decides only if it also rejects without that."""
        alpha = self.check.alpha
        if self.check.p.value >= alpha or self.new.design.equal_variances:
            return self.check.p.value < alpha
        return self.p_with_own_variances is None or self.p_with_own_variances.value < alpha

    @cached_property
    def p_with_own_variances(self) -> Probability | None:
        """None where the check has pooled nothing.

        The groups need not vary in the new study as they did in the original. So a rejection with
        the original's SDs is tried again with the new study's, and the larger p counts.
        """
        rows, original, new = self.simulation.claim.rows, self.original, self.new
        if (cells := new.design.cells) and original.design.cells:
            if not cells.is_one_difference_score(rows.A):
                return None
            original, new = (replace(s, design=s.design.unpooled(rows.A)) for s in (original, new))
        elif len(new.centre) < 2 or not (original.design.pools_groups and new.design.pools_groups):
            return None
        elif original.design.equal_variances and not new.design.equal_variances:
            # A printed statistic tells nothing of its groups' SDs, so the new study's stand in.
            relative = new.sds / replace(original, sds=new.sds).scale
            original = replace(original, sds=relative * original.scale)
        if not original.sds.all():
            return None
        first = self._p_unpooled(original, new)
        if first.value >= self.check.alpha or not new.sds.all():
            return first
        second = self._p_unpooled(with_spreads_of(original, new, rows), new)
        return max(first, second, key=lambda p: p.value)

    def _p_unpooled(self, original: Study, new: Study) -> Probability:
        claim, alpha = self.simulation.claim, self.check.alpha
        simulation = Simulation(Claim(claim.rows, original, claim.seed), new.design)
        if new.design.cells:
            return p_value(simulation.predicted(), f_bar(claim.rows, new), alpha)
        return p_with_own_variances(simulation, self.check.f_bar, alpha)


def claim_of(replication: Replication, question: Question) -> Claim:
    rows = question.hypothesis.rows
    return Claim(rows, replication.original.study.for_claim(rows.A), replication.spec.seed)


def sizing_for_check(replication: Replication, question: Question) -> Sizing:
    original = replication.original.study.for_claim(question.hypothesis.rows.A)
    return replace(replication.sizing, original=original)


def run_check(
    rows: Rows,
    studies: tuple[Study, Study],
    population: Population,
    alpha: float,
    target: float,
    seed: int,
) -> Checked:
    original, new = (study.for_claim(rows.A) for study in studies)
    simulation = Simulation(Claim(rows, original, seed), new.design)
    predicted, under_h_a = simulation.predicted(), simulation.from_population(population)
    answer = check(predicted, under_h_a, f_bar(simulation.claim.rows, new), alpha, target)
    return Checked(answer, simulation, predicted, *studies)


def check_of(replication: Replication, question: Question, new: Study) -> Checked:
    """Of the new study, or of one of its sites."""
    spec, studies = replication.spec, (replication.key_parts[question].original, new)
    rows, population = question.hypothesis.rows, question.alternative.population
    return run_check(rows, studies, population, spec.alpha, spec.target_power, spec.seed)


def describe_rule(
    rule: Power, verdict: Verdict, f_bar: float | None = None, p: Probability | None = None
) -> CheckResult:
    """A plan has no F̄ or p."""
    return CheckResult(
        f_bar=f_bar,
        p_value=p.value if p else None,
        p_value_se=p.se if p else None,
        p_value_is_bound=p.is_bound if p else None,
        alpha0=rule.alpha0.value,
        alpha0_se=rule.alpha0.se,
        alpha0_is_bound=rule.alpha0.is_bound,
        critical_value=finite(rule.critical_value),
        critical_value_se=rule.critical_value_se,
        power=rule.power.value,
        power_se=rule.power.se,
        verdict=verdict,
    )


def describe_check(checked: Checked) -> CheckResult:
    answer = checked.check
    described = describe_rule(answer.rule, answer.verdict, finite(answer.f_bar), answer.p)
    described.set_aside = described.rejects and not checked.decides
    return described
