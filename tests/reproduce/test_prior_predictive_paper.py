"""Published values are from Zondervan-Zwijnenburg, van de Schoot and Hoijtink unless named."""

from math import sqrt

import numpy as np
import pytest
from scipy import integrate, stats

from replicheck import prior_predictive_check
from replicheck.reproduce import uniformity
from replicheck.reproduce.examples import study


def cells(reproduction):
    return {
        (block["h_rf"], block["h_a"], row["f"], row["original_n"], cell["new_n"]): cell
        for block in reproduction["table_3"]["blocks"]
        for row in block["rows"]
        for cell in row["cells"]
    }


def test_table_3_is_matched_in_every_cell(reproduction):
    # Cells are rounded to .01 and come from 10,000 draws with a simulated critical value. Over
    # seeds, that procedure has an SD of up to .02.
    gaps = [abs(cell["ours"] - cell["published"]) for cell in cells(reproduction).values()]
    table = reproduction["table_3"]
    assert len(gaps) == table["agreeing"] == 108
    assert max(gaps) == table["largest_difference"] <= 0.04
    assert np.mean(gaps) == pytest.approx(table["mean_difference"])
    assert np.mean(gaps) <= 0.01


@pytest.mark.parametrize(
    ("cell", "printed"),
    [
        ((1, 1, 0.25, 100, 100), 0.57),
        ((2, 1, 0.40, 50, 50), 0.68),
        ((1, 2, 0.10, 100, 20), 0.26),
        ((2, 2, 0.25, 20, 100), 0.23),
    ],
)
def test_each_block_of_table_3_stands_under_its_own_heading(reproduction, cell, printed):
    assert cells(reproduction)[cell]["published"] == printed


def test_power_levels_off_at_the_chance_of_a_violation(reproduction):
    # Equal means make all six orders equally likely. The margin is 3 of our standard errors.
    quoted = reproduction["table_3"]["quoted"]
    assert quoted["ceiling_1"]["ours"] == pytest.approx(2 / 3, abs=0.0045)
    assert quoted["ceiling_2"]["ours"] == pytest.approx(5 / 6, abs=0.0045)


def test_the_bound_of_60_percent_is_exceeded_in_one_cell(reproduction):
    # The paper prints .57 for f = .25 and 100 per group. Here that cell is simulated directly;
    # with a million draws its standard error is .002 and ours is .0015, so .0075 is 3 of both.
    rng, draws, df = np.random.default_rng(0), 1_000_000, 297

    def f_bar(means, variance):
        first, rest = means[:, :1], np.sort(means[:, 1:])
        pools = np.cumsum(np.hstack([first, rest]), axis=1) / [1, 2, 3]
        floor = pools.min(axis=1, keepdims=True)
        misfit = np.square(means - np.hstack([floor, np.maximum(means[:, 1:], floor)])).sum(axis=1)
        return 100 * misfit / (variance * rng.chisquare(df, draws) / df)

    variance = df / rng.chisquare(df, draws)
    predicted = rng.normal([-0.31, 0, 0.31], np.sqrt(2 * variance / 100)[:, None])
    critical = np.quantile(f_bar(predicted, variance), 0.95)
    direct = np.mean(f_bar(rng.normal(0, 0.1, (draws, 3)), 1) > critical)
    edge = reproduction["table_3"]["quoted"]["on_the_edge"]
    assert edge["ours"] == pytest.approx(direct, abs=0.0075)
    assert direct > 0.60
    assert not edge["agrees"]


def test_the_printed_second_alternative_misses_table_3(reproduction):
    found = reproduction["misprints"]["alternative"]
    assert found["as_printed"]["means"] == [0, -0.24, 0]
    assert found["corrected"]["means"] == [0.12, 0, -0.12]
    # Three times the difference that simulation error allows.
    assert found["as_printed"]["largest_difference"] > 0.12
    assert found["corrected"]["agreeing"] == 54


@pytest.mark.parametrize(("reading", "sd"), [("as_printed", sqrt(5)), ("corrected", 5)])
def test_alpha0_needs_an_sd_of_5(reproduction, reading, sd):
    # Given σ, both differences are normal with mean 1, variance 4σ²/50 and correlation −1/2.
    def both_positive(quantile):
        z = sqrt(stats.chi2.ppf(quantile, 147) / 147) / (sd * sqrt(4 / 50))
        return stats.multivariate_normal(cov=[[1, -0.5], [-0.5, 1]]).cdf([z, z])

    exact = 1 - integrate.fixed_quad(np.vectorize(both_positive), 0, 1, n=60)[0]
    found = reproduction["misprints"]["variance"][reading]
    # Three of our standard errors of .0003.
    assert found["ours"] == pytest.approx(exact, abs=0.001)
    assert found["published"] == 0.47
    assert found["agrees"] == (reading == "corrected")


def test_p_is_uniform_up_to_alpha0_and_otherwise_1(reproduction):
    example = reproduction["uniformity"]
    p, alpha0 = example["p"], example["quoted"]["alpha0"]["ours"]
    # Kolmogorov's bound at the .001 level, plus three standard errors of a checked p.
    margin = 1.95 / sqrt(example["studies"]) + 0.001
    expected = np.minimum(p["edges"][1:], alpha0)
    assert np.cumsum(p["shares"]) == pytest.approx(expected, abs=margin)
    assert p["at_one"] == pytest.approx(1 - alpha0, abs=margin)
    for test in p["rejections"]:
        assert test["share"] == pytest.approx(test["alpha"], abs=margin)


def test_an_interpolated_p_is_the_p_of_a_full_check():
    means, sds = uniformity.new_studies(np.random.default_rng(2), 2_000)
    interpolated = uniformity.p_values(means, sds)
    for i in range(25):
        new = study(means[i], 50, float(sds[i]))
        full = prior_predictive_check(study((1, 2, 3), 50, 5), new, "m1 < m2 < m3")
        # Three of a check's standard errors.
        assert interpolated[i] == pytest.approx(full.p_value, abs=0.001)


@pytest.mark.parametrize(
    ("example", "index", "quantity", "printed", "margin"),
    [
        # Half a unit in the last place, and two standard errors of 10,000 draws.
        ("fischer", 0, "p_value", 0.003, 0.0016),
        ("fischer", 0, "power", 0.66, 0.015),
        ("janiszewski", 0, "p_value", 1, 0),
        ("janiszewski", 1, "p_value", 0.014, 0.0029),
        ("janiszewski", 1, "power", 0.87, 0.012),
        # From the vignette of ANOVAreplication.
        ("monin", 0, "p_value", 0.154, 0.0077),
        ("monin", 0, "power", 0.77, 0.013),
    ],
)
def test_the_examples_match(reproduction, example, index, quantity, printed, margin):
    found = reproduction["examples"][example]["hypotheses"][index]["quoted"][quantity]
    assert found["published"] == printed
    assert found["ours"] == pytest.approx(printed, abs=margin)
    assert found["agrees"]


def test_monin_has_the_power_that_the_vignette_finds_with_28_per_group(reproduction):
    size = reproduction["examples"]["monin"]["sample_size"]
    assert size["power"]["ours"] == pytest.approx(0.825, abs=0.025)
    assert size["smallest_n"] <= size["published_n"] == 28
