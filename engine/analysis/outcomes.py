"""The check of one study against one claim, and the fields that the result gives it."""

from dataclasses import dataclass
from math import isfinite

from ..stats.model import Population, Study
from ..stats.predictive import Check, Power, Share, check
from ..stats.projection import f_bar
from ..stats.simulation import Claim, Draws, Simulation
from ..stored import Json
from .prepare import Question, Replication


@dataclass(frozen=True, eq=False)
class Outcome:
    check: Check
    simulation: Simulation
    predicted: Draws


def claim_of(replication: Replication, question: Question) -> Claim:
    return Claim(question.hypothesis.rows, replication.original.study, replication.spec.seed)


def run_check(
    claim: Claim, population: Population, new: Study, alpha: float, target: float
) -> Outcome:
    simulation = Simulation(claim, new.design)
    predicted, under_h_a = simulation.predicted(), simulation.from_population(population)
    found = check(predicted, under_h_a, f_bar(claim.rows, new), alpha, target)
    return Outcome(found, simulation, predicted)


def finite(value: float) -> float | None:
    """JSON has no infinity, so an infinite F̄ or critical value is written as null."""
    return value if isfinite(value) else None


def p_fields(p: Share | None) -> Json:
    return {
        "p_value": p and p.value,
        "p_value_se": p and p.se,
        "p_value_is_bound": p and p.is_bound,
    }


def rule_fields(rule: Power) -> Json:
    return {
        "alpha0": rule.alpha0.value,
        "alpha0_se": rule.alpha0.se,
        "alpha0_is_bound": rule.alpha0.is_bound,
        "critical_value": finite(rule.critical_value),
        "critical_value_se": rule.critical_value_se,
        "power": rule.power.value,
        "power_se": rule.power.se,
    }


def check_fields(found: Check) -> Json:
    return {
        "f_bar": finite(found.f_bar),
        **p_fields(found.p),
        **rule_fields(found.rule),
        "verdict": found.verdict,
    }
