"""Every comparison for a stored result."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, repeat
from math import inf

import numpy as np

from ..result.checks import CheckResult
from ..result.hypotheses import HypothesisResult
from . import consistency
from .conclusion import Rule
from .displayed import constraint_findings
from .findings import Chapter, Finding, equal, number
from .grounds import conclusion, grounds_findings
from .numerics.exact_p import exact_p, is_one_comparison
from .numerics.layouts import Constraints, Layout, Row, multiple_of
from .numerics.samples import Sample
from .numerics.simulate import Simulated, Simulator
from .numerics.tolerances import Tolerances, compare_f_bar, promised_p_se
from .random_sites import over_sites, planned_over_sites, site_findings
from .reading import (
    DESIGNS,
    as_predicted,
    in_matrix_order,
    planned_layout,
    read_study,
    with_sampling,
)
from .record import Record
from .study_numbers import study_findings

DRAWS = 2**19
_FEWEST_DRAWS = 2**11
# The solver's time grows with rows × groups, so larger hypotheses get fewer draws.
_FULL_DRAWS_UP_TO = 64


@dataclass(frozen=True, eq=False)
class Oracle:
    """One hypothesis of a result, with its studies as arrays and their simulations."""

    record: Record
    hypothesis: HypothesisResult
    rng: np.random.Generator

    @cached_property
    def constraints(self) -> Constraints:
        return Constraints.of(self.hypothesis.matrices)

    @cached_property
    def original(self) -> Sample:
        return read_study(self.record, self.record.original).for_claim(self.constraints.weights)

    @cached_property
    def with_sites(self) -> Sample | None:
        if self.record.new is None:
            return None
        return read_study(self.record, self.record.new).for_claim(self.constraints.weights)

    @cached_property
    def new(self) -> Sample | None:
        """As the hypothesis is judged on it."""
        if self.with_sites and self.record.new and self.record.new.across_sites == "random":
            return over_sites(self.record, self.hypothesis.heterogeneity or [], self.with_sites)
        return self.with_sites

    @cached_property
    def rule(self) -> Rule:
        record, claim, stored = self.record, self.constraints, self.hypothesis
        typed = [[*stored.constraints[i].weights.values()] for i in in_matrix_order(stored)]
        multiples = [multiple_of(w) / max(map(abs, w)) if any(w) else 1.0 for w in typed]
        parts = claim.weights, claim.constants.tolist(), claim.is_d.tolist()
        rows = [Row(*part) for part in zip(*parts, chain(multiples, repeat(1.0)), strict=False)]
        settings = record.alpha, record.equivalence_margin, stored.smallest_effect
        return Rule(
            claim, rows, self.original, *settings, record.interval_alpha, record.original_alpha
        )

    @property
    def layout(self) -> Layout:
        return self.new.layout if self.new else self.planned(self.hypothesis.n)

    def planned(self, sizes: Mapping[str, float]) -> Layout:
        if self.record.plan and self.record.plan.sites:
            return planned_over_sites(self.record, self.original, self.rule.rows, sizes)
        layout = planned_layout(self.record, self.original.layout, sizes)
        layout = layout.for_claim(self.constraints.weights)
        return with_sampling(self.record, layout, sizes, self.original.sd)

    def simulate(self, layout: Layout, draws: int) -> tuple[Simulated, Simulated]:
        """F̄ as the original predicts it, and under H_a, where half the draws are enough."""
        layout = as_predicted(layout, self.original.layout)
        simulator, h_a = Simulator(self.constraints, layout, self.rng), self.hypothesis.h_a
        means = np.array([h_a.means[name] for name in self.record.groups])
        sd = (h_a.sd or 1.0) if self.original.has_sd else 1.0
        return simulator.predicted(self.original, draws), simulator.under(means, sd, draws // 2)


def recompute(record: Record, draws: int = DRAWS) -> Iterator[Chapter]:
    """The seed is fixed, so that two reviewers see the same table."""
    if record.design not in DESIGNS:
        return
    studies = {"original": record.original} | ({"new": record.new} if record.new else {})
    findings = [
        finding
        for which, study in studies.items()
        for finding in study_findings(record, which, study, read_study(record, study))
    ]
    if lock := record.registration.lock:
        findings.append(equal("the lock's status", lock, "status", lock.implied_status))
    yield Chapter("The studies", findings)
    tolerances = Tolerances.of(
        sum(5 + 4 * len(stored.tested_sites) for stored in record.hypotheses)
    )
    rng = np.random.default_rng(0)
    for stored in record.hypotheses:
        oracle = Oracle(record, stored, rng)
        share = min(1, _FULL_DRAWS_UP_TO / oracle.constraints.weights.size)
        affordable = max(int(draws * share), draws // 16)
        yield _hypothesis(oracle, tolerances, affordable)
        yield from _sites(oracle, tolerances, affordable)


def _hypothesis(oracle: Oracle, tolerances: Tolerances, draws: int) -> Chapter:
    record, stored, plan = oracle.record, oracle.hypothesis, oracle.hypothesis.plan
    simulated = oracle.simulate(oracle.layout, draws)
    findings = list(_test(oracle, tolerances, stored, oracle.new, *simulated))
    if plan and plan.smallest_n and plan.smallest_n_power is not None:
        if record.new or plan.smallest_n != stored.n:
            simulated = oracle.simulate(oracle.planned(plan.smallest_n), draws // 2)
        finding = tolerances.power(
            "power at smallest n", plan.smallest_n_power, *simulated, record.alpha
        )
        findings.append(finding.of(plan, "smallest_n_power"))
    findings += consistency.hypothesis_findings(record, stored, oracle.constraints, oracle.original)
    findings += constraint_findings(record, stored, oracle.constraints, oracle.original, oracle.new)
    findings += grounds_findings(record, stored, oracle.rule, oracle.new)
    if oracle.new:
        findings.append(consistency.sites_finding(record, stored, oracle.constraints, oracle.new))
    if oracle.with_sites and record.has_present_rule:
        findings += site_findings(record, stored.heterogeneity or [], oracle.with_sites)
    title = f"Hypothesis '{stored.name}'"
    return Chapter(title, findings, draws, unsettled=list(_unsettled(record, findings)))


def _sites(oracle: Oracle, tolerances: Tolerances, draws: int) -> Iterator[Chapter]:
    record, tested = oracle.record, oracle.hypothesis.tested_sites
    if not (tested and record.new and oracle.new):
        return
    draws = max(draws // max(8, len(tested)), _FEWEST_DRAWS)
    adjusted = consistency.holm([site.p_value or 0 for site in tested])
    for site, p_holm in zip(tested, adjusted, strict=True):
        if site.site in record.new.withheld_sites:
            continue
        sample = oracle.new.sites[site.site]
        simulated = oracle.simulate(sample.layout, draws)
        findings = list(_test(oracle, tolerances, site, sample, *simulated))
        findings.append(number("Holm's p", site, "p_holm", p_holm))
        findings.append(number("n", site, "n", sample.total_n))
        title = f"Hypothesis '{oracle.hypothesis.name}', site '{site.site}'"
        yield Chapter(title, findings, draws, True, list(_unsettled(record, findings)))


def _test(
    oracle: Oracle,
    tolerances: Tolerances,
    test: CheckResult,
    new: Sample | None,
    null: Simulated,
    alternative: Simulated,
) -> Iterator[Finding]:
    alpha = oracle.record.alpha
    if new is not None and test.p_value is not None:
        f_bar = compare_f_bar("F-bar", test.f_bar, oracle.constraints, new)
        yield f_bar.of(test, "f_bar")
        p, se = null.at_least(float(f_bar.recomputed)), test.p_value_se or 0
        if f_bar.recomputed == 0:
            yield Finding("p", test.p_value, 1.0).of(test, "p_value")
        elif is_one_comparison(oracle.constraints) and not test.p_value_is_bound:
            layout = as_predicted(new.layout, oracle.original.layout)
            p = exact_p(oracle.constraints, oracle.original, layout, float(f_bar.recomputed))
            yield tolerances.against_exact(test.p_value, se, p).of(test, "p_value")
        else:
            is_bound, promised = bool(test.p_value_is_bound), promised_p_se(max(p, test.p_value))
            finding = tolerances.tail("p", test.p_value, se, is_bound, p, null.size, promised)
            yield finding.of(test, "p_value")
    yield tolerances.tail(
        "alpha0", test.alpha0, test.alpha0_se, test.alpha0_is_bound, null.above(0), null.size
    ).of(test, "alpha0")
    critical_value = inf if test.critical_value is None else test.critical_value
    yield tolerances.critical_value(critical_value, null, alpha).of(test, "critical_value")
    yield tolerances.power_at(test.power, critical_value, alternative).of(test, "power")
    yield consistency.verdict(oracle.record, test)
    yield conclusion(oracle.record, test, oracle.rule, new)
    yield from consistency.rule_findings(test, alpha)


def _unsettled(record: Record, findings: list[Finding]) -> Iterator[str]:
    for finding in findings:
        if finding.quantity == "p" and finding.cannot_tell_from(record.alpha):
            yield "whether p is below α, and so the verdict and the conclusion"
        elif finding.quantity == "p" and finding.cannot_tell_from(0):
            yield "how close to zero p is"
        elif finding.quantity == "power" and finding.cannot_tell_from(record.target_power):
            yield "whether power reaches its target"
