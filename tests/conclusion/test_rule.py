"""The statistics of the conclusion, against reference cases, real pairs and SciPy's own tests."""

import csv
from collections import Counter
from math import atanh, inf, sqrt

import numpy as np
import pytest
from scipy import stats

from replicheck.hypothesis.parse import parse
from replicheck.stats.inference.key_parts import Origin, key_parts
from replicheck.stats.inference.rule import RULE, apply_rule, conclude
from replicheck.stats.inference.t_tests import Batch, Observed, t_interval
from replicheck.stats.model import Design, Study
from replicheck.stats.predictive.check import p_value
from replicheck.stats.predictive.simulation import Claim, Simulation
from replicheck.stats.solvers.projection import f_bar
from support import SHARED_DATA, needs_shared_data, reference

ALPHA = 0.05


def means(n, *values, sds=1.0):
    return Study.of_groups(np.full(len(values), n), values, np.broadcast_to(sds, len(values)))


def parts_of(text, original, names="abc", **options):
    rows = parse(text, list(names)[: len(original.centre)]).rows
    return key_parts(rows, original, ALPHA, **options)


def read(text, study):
    """Each row's interval in the study, with its direction's y and the variance of that."""
    key, observed = parts_of(text, study), Observed.of(study)
    effects = np.hstack(observed.effects(key.claim_directions))
    return observed.intervals_of(key.claim, ALPHA), effects


def rejects(rows, original, new):
    predicted = Simulation(Claim(rows, original, 1), new.design).predicted()
    return p_value(predicted, f_bar(rows, new), ALPHA).value < ALPHA


@pytest.mark.parametrize("case", reference("conclusions")["cases"], ids=lambda case: case["id"])
def test_a_reference_conclusion(case):
    spec = case["spec"]
    original, new = (
        Study.of_groups(*zip(*(g.values() for g in spec[role]["groups"].values()), strict=True))
        for role in ("original", "new")
    )
    key = parts_of(spec["h_rf"], original, spec["original"]["groups"])
    assert conclude(key, new, rejects(key.claim, original, new)).conclusion == case["conclusion"]


@needs_shared_data
def test_the_replication_projects():
    found = Counter()
    with (SHARED_DATA / "rprojects.csv").open(encoding="utf-8") as file:
        for row in csv.DictReader(file):
            original, new = (
                Study.of_estimates([atanh(float(row[r]))], [[1 / (float(row[n]) - 3)]])
                for r, n in (("ro", "no"), ("rr", "nr"))
            )
            key = parts_of("r > 0" if original.centre[0] > 0 else "r < 0", original, "r")
            conclusion = conclude(key, new, rejects(key.claim, original, new)).conclusion
            found[conclusion.removesuffix("_smaller")] += 1
    # 37 is the number of significant replications; the rest is from an independent prototype.
    assert found == {"replicated": 37, "not_replicated": 29, "undecided": 28}


def test_key_parts_are_what_the_original_showed():
    # With n = 40, a difference is shown from 0.443: a − b − 0.2 is, b − c is not.
    key = parts_of("a > b + 0.2 & b > c & d(a, c) > 0.7 & b = c", means(40, 0.9, 0.1, 0))
    assert key.origins == (Origin(0, False), None, Origin(1, True), None)
    assert key.parts.b.tolist() == [0.2, 0]
    assert key.original_showed


def test_an_original_that_showed_nothing_asks_for_every_direction_once():
    key = parts_of("a > b & a > b + 0.1 & b > c", means(10, 0.4, 0.2, 0))
    assert key.origins == (Origin(0, False), Origin(0, True), Origin(1, False))
    assert not key.original_showed


@pytest.mark.parametrize(
    ("text", "weights"),
    [("a > (b, c)", [2, -1, -1]), ("a > b > c", [1, 0, -1]), ("3*a > 3*b & b > c", [1, 0, -1])],
)
def test_the_overall_contrast(text, weights):
    assert parts_of(text, means(40, 2, 1, 0)).overall.A.tolist() == [weights]


def test_a_mean_is_tested_against_its_bound_unless_it_is_an_effect():
    original = means(20, 0.6)
    assert parts_of("a > 0.5", original).parts.b == [0.5]
    assert parts_of("a > 0.5", original, from_zero=True).parts.b == [0]


@pytest.mark.parametrize(
    ("text", "before", "after"),
    [
        ("a - b < 0.5 & b - a < 0.5", (0, 0), (0.4, 0)),
        ("0 < a - b < 2", (1, 0), (0.01, 0)),
        ("4 < a < 6", (5, 5), (4.05, 5)),
    ],
)
def test_one_side_of_a_range_is_neither_a_replication_nor_smaller(text, before, after):
    key = parts_of(text, means(200, *before))
    found = conclude(key, means(200, *after), rejects=False)
    assert [part.shown for part in found.parts].count(True) == 1
    assert (found.conclusion, found.overall_shown) == ("undecided", None)


def test_intervals_and_effects_of_independent_groups():
    rng = np.random.default_rng(1)
    a, b, c = rng.normal([[1], [0], [0]], [[1], [1], [3]], (3, 25))
    study = means(25, a.mean(), b.mean(), c.mean(), sds=np.std([a, b, c], axis=1, ddof=1))
    (raw, as_d), effects = read("a > b & d(a, b) > 0.2", study)
    sd = sqrt(np.var([a, b, c], axis=1, ddof=1).mean())
    expected = stats.t.interval(0.95, 72, a.mean() - b.mean(), sd * sqrt(2 / 25))
    assert (raw.low, raw.high) == pytest.approx(expected)
    y = (a.mean() - b.mean()) / sd
    assert effects[0] == pytest.approx((y, 2 / 25 + y**2 / 150))
    ends = np.array([as_d.low, as_d.high]) / sqrt(2 / 25)
    assert stats.nct.cdf(stats.ttest_ind(a, b).statistic, 48, ends) == pytest.approx([0.975, 0.025])


def test_within_subject_cells_give_the_paired_t_test():
    rng = np.random.default_rng(2)
    scores = rng.normal(size=18) + rng.normal([[0.4], [0], [0]], [[0.3], [0.6], [2]], (3, 18))
    covariance = np.cov(scores)
    design = Design(covariance / 18 / np.diag(covariance).mean(), 17, np.ones(3))
    study = Study(scores.mean(axis=1), design, np.sqrt(np.diag(covariance)))
    paired = stats.ttest_rel(scores[0], scores[1])
    (found,), _ = read("a > b", study)
    assert (found.low, found.high) == pytest.approx(paired.confidence_interval())
    rows = parse("d(a, b) > 0", list("abc")).rows
    showed = [key_parts(rows, study, paired.pvalue * by).original_showed for by in (0.99, 1.01)]
    assert showed == [False, True]


@pytest.mark.parametrize("df", [inf, 8])
def test_estimates_keep_their_units_and_their_df(df):
    study = Study.of_estimates([30, 8], [[100, 12], [12, 24]], df)
    (found,), effects = read("a > b", study)
    assert effects[0] == pytest.approx((22, 100))
    assert found.low == pytest.approx(22 - 10 * stats.t.ppf(0.975, df))
    assert parts_of("a > b", study).original_showed == (df == inf)


def test_groups_with_a_known_variance_use_the_normal_test():
    study = Study(np.array([1.9, 1.4]), Design.of_known_variance([32, 32]), np.ones(2))
    (found,), effects = read("a > b", study)
    assert effects[0, 1] == pytest.approx(1 / 16)
    assert found.low == pytest.approx(0.5 - stats.norm.ppf(0.975) / 4)


def test_equalities_alone_need_a_margin():
    key, new = parts_of("a = b", means(40, 0, 0.1, sds=2)), means(200, 0, 0.2, sds=2)
    edge = 0.1 + stats.t.ppf(0.95, 398) * sqrt(2 / 200)
    found = [conclude(key, new, False, margin).line for margin in (None, edge * 0.99, edge * 1.01)]
    assert found == ["open", "open", "shown"]


def test_another_way_of_showing_replaces_the_studys_own():
    key, new = parts_of("a > b", means(40, 0.6, 0)), means(90, 0.5, 0)

    def wider(weights, standardised, alpha):
        return t_interval(weights @ new.centre, 0.3, inf, alpha)

    assert conclude(key, new, False).conclusion == "replicated"
    assert conclude(key, new, False, intervals=wider).conclusion == "undecided"


def test_a_batch_gets_the_conclusions_of_its_studies():
    rng = np.random.default_rng(3)
    key = parts_of("d(a, b) > 0.3 & a > c", means(100, 0.9, 0, 0.4))
    design = Design.of_groups([150, 400, 300])
    centres = rng.normal([[0.4], [0], [0]], 0.25, (3, 150))
    sds, rejected = rng.uniform(0.8, 1.2, (3, 150)), rng.random(150) < 0.1
    rulings = apply_rule(key, Batch(design, centres, sds), rejected)
    assert min(rulings.shares()[c] for c in RULE.values() if c != "undecided") > 0
    for i, line in enumerate(rulings.lines):
        study = Study(centres[:, i], design, sds[:, i])
        found = conclude(key, study, rejected[i])
        assert found.line == list(RULE)[line]
        lows = [x.low for x in Observed.of(study).intervals_of(key.parts, ALPHA)]
        assert [part.shown for part in found.parts] == (lows > key.parts.b).tolist()
