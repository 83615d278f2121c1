"""The rejection rate under H₀, and whether the stated standard errors are honest."""

from math import hypot, sqrt

import calibration
import numpy as np
import pytest
from scipy import stats

import replicheck
from replicheck.stats.model import Study
from replicheck.stats.solvers.projection import f_bar
from support import groups


def test_one_random_design_of_each_kind():
    summaries = calibration.calibrate(len(calibration.KINDS), seed=1, draws=2**15)
    assert len(summaries) == 9
    assert [summary for summary in summaries if not summary.passes] == []


def test_the_calibration_notices_bias_and_understated_errors():
    honest = np.random.default_rng(1).standard_normal(200)
    passes = [calibration.Summary("", z).passes for z in (honest, honest + 0.5, honest * 1.5)]
    assert passes == [True, False, False]


@pytest.mark.parametrize(("effect", "alpha0_is_less"), [(0.6, False), (1.5, True)])
def test_raw_data_under_h0_are_rejected_at_the_lesser_of_alpha_and_alpha0(effect, alpha0_is_less):
    h_rf, alpha, studies = "d(a, b) > 0.2 & a > c", 0.2, 2500
    original = groups(a=(10, effect, 1), b=(10, 0, 1), c=(10, 0, 1))
    rule = replicheck.power(original, 6, h_rf, alpha=alpha)
    assert (rule.alpha0 < alpha) == alpha0_is_less
    rng = np.random.default_rng(1)
    sigma = np.sqrt(27 / rng.chisquare(27, (studies, 1, 1)))
    truth = rng.normal([[effect], [0], [0]], sigma / sqrt(10), (studies, 3, 1))
    rows = replicheck.parse_hypothesis(h_rf, "abc").rows
    rejected = [
        f_bar(rows, Study.of_groups([6] * 3, scores.mean(axis=1), scores.std(axis=1, ddof=1)))
        > rule.critical_value
        for scores in rng.normal(truth, sigma, (studies, 3, 6))
    ]
    expected = min(alpha, rule.alpha0)
    se = hypot(sqrt(expected * (1 - expected) / studies), rule.alpha0_se)
    assert abs(np.mean(rejected) - expected) <= 4 * se


@pytest.mark.parametrize("name", ["fischer", "monin-effect-size"])
def test_stated_errors_match_the_spread_over_seeds(cases, name):
    spec, seeds = cases[name]["spec"], 24
    runs = [
        replicheck.prior_predictive_check(spec["original"], spec["new"], spec["h_rf"], seed=seed)
        for seed in range(1, seeds + 1)
    ]
    # The range of a sample SD over its true value, but for once in 10,000 on either side.
    low, high = np.sqrt(stats.chi2.ppf([1e-4, 1 - 1e-4], seeds - 1) / (seeds - 1))
    for quantity in ("p_value", "alpha0", "critical_value", "power"):
        spread = np.std([getattr(run, quantity) for run in runs], ddof=1)
        stated = sqrt(np.mean([getattr(run, f"{quantity}_se") ** 2 for run in runs]))
        assert low < spread / stated < high, quantity


def test_pooled_sites_against_participants_simulated_one_by_one(analyse, oracle_for, tmp_path):
    # Each site has a above b, though adding up the participants would reverse that.
    table = tmp_path / "sites.csv"
    table.write_text("site,group,n,mean,sd\nX,a,20,1.1,1\nX,b,4,1,1.2\nY,a,3,5.2,0.8\nY,b,9,5,1\n")
    columns = {key: key for key in ("site", "group", "n", "mean", "sd")}
    result = analyse(
        {
            "original": groups(a=(15, 0.9, 1), b=(15, 0, 1)),
            "new": {"summaries": {"file": str(table), **columns}},
            "h_rf": "d(a, b) > 0.4",
        }
    )
    found = result["hypotheses"][0]
    # By hand, with site weights 2/3 and 1/3.
    sd = sqrt((19 + 3 * 1.44 + 2 * 0.64 + 8) / 32)
    variance = 4 / 9 * (1 / 20 + 1 / 4) + 1 / 9 * (1 / 3 + 1 / 9)
    assert found["f_bar"] == pytest.approx((0.4 - (0.2 + 0.2) / 3 / sd) ** 2 / variance)
    simulated = calibration.raw_f_bars(oracle_for(result), 100_000)
    for name, share in (("p_value", simulated >= found["f_bar"]), ("alpha0", simulated > 0)):
        se = hypot(stats.sem(share), found[f"{name}_se"])
        assert abs(found[name] - share.mean()) <= 4 * se, name
