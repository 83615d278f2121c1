"""The power to show a claim and the outlook, against SciPy and studies simulated score by score."""

from math import sqrt

import numpy as np
import pytest
from scipy import integrate, stats

from replicheck.hypothesis.parse import parse
from replicheck.stats.inference.effects import Batch, Observed
from replicheck.stats.inference.key_parts import Standards, key_parts
from replicheck.stats.inference.rule import apply_rule
from replicheck.stats.model import Design, Sizing, Study
from replicheck.stats.planning.bases import truths
from replicheck.stats.planning.claim_power import ClaimPower, deciding_size, smaller_below
from replicheck.stats.planning.conclusion_rates import PlannedStudy, without_effects
from replicheck.stats.solvers.projection import f_bar


def key_of(text, n, *means, names="abc", **standards):
    original = Study.of_groups([n] * len(means), means, [1] * len(means))
    return key_parts(
        parse(text, list(names)[: len(means)]).rows,
        Observed.of(original),
        Standards(0.05, **standards),
    )


def truths_of(key):
    return truths(key, key.original.design)


def conclude(key, study, rejects):
    return apply_rule(key, Observed.of(study), rejects)


def sizing_of(key, most=10_000):
    return Sizing(key.original, np.ones(len(key.original.centre)), most)


def raw_studies(rng, means, n, sigma=1.0):
    """`means` has a row per group and a column per study."""
    scores = rng.normal(means[..., None], np.reshape(sigma, (-1, 1)), (*means.shape, n))
    design = Design.of_groups([n] * len(means))
    return Batch(design, scores.mean(axis=2), scores.std(axis=2, ddof=1))


def test_a_minimum_d_has_the_power_of_the_noncentral_t():
    key = key_of("d(a, b) > 0.2", 100, 0.8, 0, 0)
    found = ClaimPower(key, 1).at(Design.of_groups([50] * 3), truths_of(key)["half"])
    critical = stats.nct.ppf(0.975, 98, 0.2 * 5)
    assert found == pytest.approx(stats.nct.sf(critical, 98, 0.5 * 5))


def test_predictive_power_averages_over_the_posterior():
    key = key_of("a > 0", 6, 1.2)
    found = ClaimPower(key, 1).at(Design.of_groups([9]), truths_of(key)["predictive"])
    stretch, critical = sqrt(1 + 9 / 6), stats.t.ppf(0.975, 8)

    def given(chi2):
        power = stats.nct.sf(critical / stretch, 8, 1.2 * sqrt(chi2 / 5) * 3 / stretch)
        return power * stats.chi2.pdf(chi2, 5)

    assert found == pytest.approx(integrate.quad(given, 0, 80)[0], abs=1e-6)


@pytest.mark.parametrize("basis", ["original", "predictive"])
def test_the_joint_power_of_several_parts(basis):
    key, count, rng = (
        key_of("d(a, b) > 0.2 & a > c", 30, 1, 0, 0.3),
        20_000,
        np.random.default_rng(1),
    )
    means, sigma = np.tile(key.original.centre[:, None], count), 1.0
    if basis == "predictive":
        sigma = np.sqrt(87 / rng.chisquare(87, count))
        means = rng.normal(means, sigma / sqrt(30))
    batch = raw_studies(rng, means, 25, sigma)
    simulated = apply_rule(key, batch, False).shown.all(axis=0)
    found = ClaimPower(key, 1).at(batch.design, truths_of(key)[basis])
    assert abs(found - simulated.mean()) < 4 * stats.sem(simulated)


def test_the_smallest_effect_counts_from_no_effect():
    key = key_of("d(a, b) > 0.2 & a > c + 0.1 & a - b < 2", 200, 0.8, 0, 0, smallest_effect=0.5)
    assert truths_of(key)["smallest_effect"].margins == pytest.approx([0.3, 0.4, 1.2])


def test_no_size_shows_a_tie_or_goes_beyond_the_limit():
    for key, most in ((key_of("a > b", 20, 0, 0), 10_000), (key_of("a > b", 30, 0.6, 0), 44)):
        truth = truths_of(key)["original"]
        assert ClaimPower(key, 1).smallest_n(sizing_of(key, most), truth, 0.8) is None


def test_the_size_does_not_depend_on_the_order_of_typing():
    found = []
    for key in (
        key_of("a > (b, c)", 40, 0.7, 0, 0.1),
        key_of("(c, b) < a", 40, 0.1, 0.7, 0, names="cab"),
    ):
        found.append(ClaimPower(key, 1).at(Design.of_groups([50] * 3), truths_of(key)["half"]))
    assert found[0] == found[1]


@pytest.mark.parametrize(
    ("text", "expected"),
    [("a > b > c", [53] * 3), ("a > 50", [50, 53, 50]), ("a > b + 1", [54.5, 54.5, 50])],
)
def test_what_no_effect_means(text, expected):
    assert without_effects(key_of(text, 20, 56, 53, 50)) == pytest.approx(expected)


@pytest.mark.parametrize("text", ["a > b", "d(a, b) > 0.2", "0.1 < a - b < 2", "b < a - 0.7"])
def test_each_band_gets_its_conclusion_up_to_its_edges(text):
    key, design = key_of(text, 60, 0.9, 0), Design.of_groups([150, 150])
    bands = PlannedStudy(key, design, 4.0).bands()
    assert len(bands) >= 3
    for band in bands:
        for edge, inward in ((band.low, 1e-6), (band.high, -1e-6)):
            if edge is not None:
                study = Study(np.array([edge + inward, 0]), design, np.ones(2))
                assert conclude(key, study, f_bar(key.claim, study) > 4).line == band.line


def test_the_effect_below_which_a_part_is_smaller():
    key, design = key_of("a > (b, c)", 20, 1.5, 0, 0.4), Design.of_groups([15] * 3)
    below = smaller_below(key, design)
    for shift, expected in ((-1e-9, True), (1e-9, False)):
        study = Study(np.append(0, -below - shift), design, np.ones(3))
        assert conclude(key, study, False).smaller[:, 0].tolist() == [expected] * 2


def test_the_deciding_size_decides():
    key, rng = key_of("a > b", 30, 0.7, 0), np.random.default_rng(1)
    found = deciding_size(key, sizing_of(key), 0.8, 1)
    for n, effect in ((found.if_real, 0.525), (found.if_absent, 0)):
        rulings = apply_rule(key, raw_studies(rng, np.tile([[effect], [0]], 10_000), n), False)
        decided = rulings.shown[0] if effect else rulings.smaller[0]
        # One more participant per group adds less than .01.
        assert -4 * stats.sem(decided) < decided.mean() - 0.8 < 0.01 + 4 * stats.sem(decided)


def test_an_original_that_showed_nothing_cannot_be_refuted():
    key = key_of("a > b", 20, 0.4, 0)
    assert deciding_size(key, sizing_of(key), 0.8, 1).if_absent is None
