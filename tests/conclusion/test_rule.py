"""The statistics of the conclusion, against reference cases, real pairs and SciPy's own tests."""

import csv
from collections import Counter
from math import atanh, inf, sqrt

import numpy as np
import pytest
from scipy import stats
from scipy.optimize import brentq

from replicheck.hypothesis.parse import parse
from replicheck.stats.inference.effects import Batch, Observed
from replicheck.stats.inference.key_parts import Origin, Standards, key_parts
from replicheck.stats.inference.rule import RULE, apply_rule
from replicheck.stats.inference.t_tests import exceeds
from replicheck.stats.model import Design, Study
from replicheck.stats.predictive.check import p_value
from replicheck.stats.predictive.simulation import Claim, Simulation
from replicheck.stats.repeated_measures import Moments
from replicheck.stats.solvers.projection import f_bar
from support import SHARED_DATA, needs_shared_data

ALPHA = 0.05


def means(n, *values, sds=1.0):
    return Study.of_groups(np.full(len(values), n), values, np.broadcast_to(sds, len(values)))


def parts_of(text, original, names="abc", from_zero=False, **standards):
    rows = parse(text, list(names)[: len(original.centre)]).rows
    return key_parts(rows, Observed.of(original), Standards(ALPHA, **standards), from_zero)


def conclude(key, study, rejects):
    return apply_rule(key, Observed.of(study), rejects)


def effect_of(text, study):
    return Observed.of(study).effects(parts_of(text, study).claim).one(0)


def rejects(rows, original, new):
    predicted = Simulation(Claim(rows, original, 1), new.design).predicted()
    return p_value(predicted, f_bar(rows, new), ALPHA).value < ALPHA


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
    assert found == {"replicated": 37, "not_replicated": 32, "undecided": 25}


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
    [
        ("a > (b, c)", [1, -0.5, -0.5]),
        ("a > b > c", [0.5, 0, -0.5]),
        ("3*a > 3*b & b > c", [0.5, 0, -0.5]),
    ],
)
def test_the_overall_contrast_is_the_average_of_the_parts(text, weights):
    assert parts_of(text, means(40, 2, 1, 0)).overall.A.tolist() == [weights]


@pytest.mark.parametrize(
    ("text", "d"),
    [
        ("a + b > c + d", 0.6),
        ("(a - c) + (b - d) > 0", 0.6),
        ("(a + b)/2 > (c + d)/2", 0.6),
        ("a - b > c - d", 0.4),
        ("c - d < a - b", 0.4),
        ("2*(a - b) - 2*(c - d) > 0", 0.4),
        ("3*a > b + c + d", 0.8),
    ],
)
def test_a_d_compares_averages_unless_it_is_typed_as_a_difference_of_differences(text, d):
    study = means(40, 1, 0.4, 0.2, 0)
    effects = Observed.of(study).effects(parse(text, list("abcd")).rows)
    assert effects.one(0).size == pytest.approx(d)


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
    assert found.shown.sum() == 1
    assert (found.conclusion, found.overall_shown.size) == ("undecided", 0)


def test_independent_groups_get_welchs_test_of_the_groups_named():
    rng = np.random.default_rng(1)
    a, b, c = rng.normal(1, 3, 12), rng.normal(0, 1, 40), rng.normal(0, 9, 25)
    study = Study.of_groups(
        *zip(*((len(x), x.mean(), x.std(ddof=1)) for x in (a, b, c)), strict=True)
    )
    effect, welch = effect_of("a > b", study), stats.ttest_ind(a, b, equal_var=False)
    assert (effect.t, effect.df, effect.p) == pytest.approx(
        (welch.statistic, welch.df, welch.pvalue)
    )
    sd = sqrt((11 * a.var(ddof=1) + 39 * b.var(ddof=1)) / 50)
    assert effect.size == pytest.approx((a.mean() - b.mean()) / sd)
    assert effect.size_variance == pytest.approx((effect.se / sd) ** 2 + effect.size**2 / 104)
    ends = effect.size_interval(ALPHA)
    shifts = np.array([ends.low, ends.high]) * sd / effect.se
    assert stats.nct.cdf(welch.statistic, welch.df, shifts) == pytest.approx([0.975, 0.025])


def test_pooled_variances_give_the_anova_test_and_a_bound_on_d_that_of_its_pair():
    study = means(25, 1, 0, 0, sds=[1, 1, 3]).with_equal_variances()
    raw, as_d = effect_of("a > b", study), effect_of("d(a, b) > 0.2", study)
    assert (raw.se, raw.df, raw.size) == pytest.approx((sqrt(11 / 3 * 2 / 25), 72, 1))
    assert (as_d.se, as_d.df, as_d.size) == pytest.approx((sqrt(2 / 25), 48, 1))


def test_a_difference_score_in_two_groups_gets_welchs_test():
    rng = np.random.default_rng(2)
    first, second = rng.normal([1, 0], 3, (15, 2)), rng.normal(0, 1, (40, 2))
    study, scores = Moments.of_scores([first, second]).study(), (first @ [1, -1], second @ [1, -1])
    sd = sqrt((14 * scores[0].var(ddof=1) + 39 * scores[1].var(ddof=1)) / 53)
    for equal in (False, True):
        effect = Observed.of(study.with_equal_variances(equal)).effect(np.array([1.0, -1, -1, 1]))
        test = stats.ttest_ind(*scores, equal_var=equal)
        assert (effect.t, effect.df, effect.unit) == pytest.approx((test.statistic, test.df, sd))


def test_within_subject_cells_give_the_paired_t_test():
    rng = np.random.default_rng(2)
    scores = rng.normal(size=18) + rng.normal([[0.4], [0], [0]], [[0.3], [0.6], [2]], (3, 18))
    effect = effect_of("a > b", Moments.of_scores([scores.T]).study())
    found, paired = effect.interval(ALPHA), stats.ttest_rel(scores[0], scores[1])
    assert (found.low, found.high) == pytest.approx(paired.confidence_interval())
    assert effect.size == pytest.approx(paired.statistic / sqrt(18))


@pytest.mark.parametrize("df", [inf, 8])
def test_estimates_keep_their_units_and_their_df(df):
    study = Study.of_estimates([30, 8], [[100, 12], [12, 24]], df)
    effect = effect_of("a > b", study)
    assert (effect.size, effect.size_variance) == pytest.approx((22, 100))
    assert effect.interval(ALPHA).low == pytest.approx(22 - 10 * stats.t.ppf(0.975, df))
    assert parts_of("a > b", study).original_showed == (df == inf)


def test_a_model_can_give_each_comparison_its_own_df():
    # Two independent estimates on 4 and 9 df, whose difference has Satterthwaite's.
    terms = np.array([np.diag([2 / 2, 0]), np.diag([0, 1 / 3])])
    design = Design(np.diag([2.0, 1]), 13, np.ones(2), has_groups=False, df_terms=terms)
    study = Study(np.array([5.0, 1]), design, np.ones(2))
    dfs = [effect_of(text, study).df for text in ("a > 0", "b > 0", "a > b")]
    assert dfs == pytest.approx([4, 9, 9 / (4 / 4 + 1 / 9)])


def test_groups_with_a_known_variance_use_the_normal_test():
    study = Study(np.array([1.9, 1.4]), Design.of_known_variance([32, 32]), np.ones(2))
    effect = effect_of("a > b", study)
    assert effect.size_variance == pytest.approx(1 / 16)
    assert effect.interval(ALPHA).low == pytest.approx(0.5 - stats.norm.ppf(0.975) / 4)


def limit_of_d(d, n, chance):
    """The true d at which two groups of n give less than `d` with this chance."""
    root = sqrt(n / 2)
    return brentq(
        lambda x: stats.nct.cdf(d * root, 2 * n - 2, x * root) - chance, d - 3 / root, d + 3 / root
    )


def line_with(text, original, new, **standards):
    return conclude(parts_of(text, original, **standards), new, False).line


def test_equalities_alone_need_a_margin():
    original, new, edge = (
        means(40, 0, 0.1, sds=2),
        means(200, 0, 0.2, sds=2),
        limit_of_d(0.1, 200, 0.05),
    )
    margins = None, edge * 0.999, edge * 1.001
    lines = [line_with("a = b", original, new, equivalence_margin=x) for x in margins]
    assert lines == ["open", "open", "shown"]


@pytest.mark.parametrize("text", ["a = b", "a = b > c"])
def test_an_equality_wholly_outside_its_margin_is_not_replicated(text):
    original, new, edge = means(40, 1, 1, 0), means(200, 1, 1.45, 0), limit_of_d(0.45, 200, 0.975)
    assert line_with(text, original, new, equivalence_margin=edge * 0.999) == "outside_margin"
    assert line_with(text, original, new, equivalence_margin=edge * 1.001) != "outside_margin"


def test_an_effect_below_the_smallest_of_interest_is_negligible_even_if_shown():
    original, new, edge = means(100, 0.3, 0), means(900, 0.2, 0), limit_of_d(0.2, 900, 0.05)
    lines = [line_with("a > b", original, new, smallest_effect=edge * by) for by in (0.999, 1.001)]
    assert lines == ["shown", "negligible"]


def test_an_effect_below_what_the_original_could_detect_is_smaller():
    key, critical = parts_of("a > b", means(20, 0.66, 0)), stats.t.ppf(0.975, 38)
    # Simonsohn (2015): 20 per group have a power of one third for d = 0.5.
    assert key.detectable[0] == pytest.approx(0.5, abs=0.005)
    shift = key.detectable[0] * sqrt(10)
    assert stats.nct.sf(critical, 38, [shift, -shift]).sum() == pytest.approx(1 / 3)
    edge = stats.nct.ppf(ALPHA, 398, key.detectable[0] * 10) / 10
    lines = [conclude(key, means(200, edge * by, 0), False).line for by in (0.999, 1.001)]
    assert lines == ["shown_smaller", "shown"]


@pytest.mark.parametrize("tail", [0.05, 0.025, 1e-4])
def test_many_studies_at_once_get_the_exact_test(tail):
    rng = np.random.default_rng(4)
    df, shift = rng.choice([2, 4, 9, 30, 200], (1, 4000)), rng.choice([-3, 0, 0, 1, 4], (1, 4000))
    critical = stats.nct.isf(tail, df, shift)
    t = critical + rng.normal(size=df.shape) * rng.choice([0.01, 0.1, 1], df.shape)
    assert (exceeds(t, df, shift, tail) == (t > critical)).all()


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
        effects = Observed.of(study).effects(key.parts)
        lows = effects.one(0).size_interval(ALPHA).low, effects.one(1).interval(ALPHA).low
        assert found.shown[:, 0].tolist() == (lows > key.parts.b).tolist()
