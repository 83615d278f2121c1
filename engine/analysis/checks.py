"""The check of one study against one claim, and its entry in the result."""

from dataclasses import dataclass
from math import isfinite

from ..result.checks import CheckResult
from ..stats.model import Population, Study
from ..stats.predictive.check import Check, Power, Share, check
from ..stats.predictive.draws import Distribution
from ..stats.predictive.simulation import Claim, Simulation
from ..stats.solvers.projection import f_bar
from ..verdicts import Verdict
from .prepare import Question, Replication


@dataclass(frozen=True, eq=False)
class Checked:
    check: Check
    simulation: Simulation
    predicted: Distribution


def claim_of(replication: Replication, question: Question) -> Claim:
    return Claim(question.hypothesis.rows, replication.original.study, replication.spec.seed)


def run_check(
    claim: Claim, population: Population, new: Study, alpha: float, target: float
) -> Checked:
    simulation = Simulation(claim, new.design)
    predicted, under_h_a = simulation.predicted(), simulation.from_population(population)
    found = check(predicted, under_h_a, f_bar(claim.rows, new), alpha, target)
    return Checked(found, simulation, predicted)


def finite(value: float) -> float | None:
    """JSON has no infinity, so an infinite F̄ or critical value is written as null."""
    return value if isfinite(value) else None


def describe_rule(
    rule: Power, verdict: Verdict, f_bar: float | None = None, p: Share | None = None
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


def describe_check(found: Check) -> CheckResult:
    return describe_rule(found.rule, found.verdict, finite(found.f_bar), found.p)
