"""The conclusion in results and on the first screen."""

import re

import numpy as np
import pandas as pd
import pytest
from bs4 import BeautifulSoup
from scipy import stats

import replicheck
from replicheck.resources import examples
from replicheck.stats.inference.bootstrap import Bootstrap, calls_for_resampling
from replicheck.stats.inference.effects import Observed
from replicheck.stats.model import Study
from support import groups, reference

CASES = {case["id"]: case for case in reference("conclusions")["cases"]}


def entry_of(spec):
    return replicheck.run(spec).to_dict()["hypotheses"][0]


def two(original, new, claim="a > b", **more):
    """Studies from (n, difference), with SDs of 1 and means precise enough not to round."""
    first, second = (groups(a=(n, f"{d:.4f}", 1), b=(n, "0.0000", 1)) for n, d in (original, new))
    return {"original": first, "new": second, "h_rf": claim} | more


def page_of(spec, tmp_path):
    html = replicheck.run(spec).write(tmp_path / "report.html").read_text("utf-8")
    return BeautifulSoup(html, "html.parser")


def text_of(element):
    return " ".join(element.get_text().split())


@pytest.mark.parametrize("name", CASES)
def test_reference_conclusions(name):
    case, entry = CASES[name], entry_of(CASES[name]["spec"])
    assert entry["conclusion"] == case["conclusion"]
    if "t" in case:
        (effect,) = entry["grounds"]["effects"]
        # The reference has four decimals, and two for the df.
        assert effect["new"]["estimate"] == pytest.approx(case["d"], abs=5e-5)
        assert effect["test"]["statistic"] == pytest.approx(case["t"], abs=5e-5)
        assert effect["test"]["df"] == pytest.approx(case["df"], abs=5e-3)


def test_each_constraint_says_what_is_asked_of_it_and_what_it_did():
    # b − c is 0.1 SD with 40 per group in the original, far from significant.
    first, second = entry_of(CASES["weak_link_not_needed"]["spec"])["constraints"]
    assert (first["key_part"], first["shown"], first["smaller"]) == (True, True, False)
    assert (second["key_part"], second["shown"], second["smaller"]) == (False, False, None)


def test_a_plan_has_key_parts_and_no_conclusion():
    entry = entry_of({"original": two((40, 0.6), (9, 0))["original"], "h_rf": "a > b"})
    assert (entry["conclusion"], entry["constraints"][0]["key_part"]) == (None, True)


@pytest.mark.parametrize("alpha", [0.05, 0.005])
def test_the_opening_effect_is_cohens_d_with_its_exact_interval(alpha):
    (effect,) = entry_of(two((24, 0.9), (50, 0.3), alpha=alpha))["grounds"]["effects"]
    # Steiger and Fouladi: the observed t is at the 1 − α/2 and α/2 quantiles of the two limits.
    ends = np.array([effect["new"]["low"], effect["new"]["high"]])
    assert effect["new"]["estimate"] == pytest.approx(0.3)
    assert stats.nct.cdf(0.3 * 5, 98, ends * 5) == pytest.approx([1 - alpha / 2, alpha / 2])


def test_undecided_gives_the_sample_that_would_decide():
    entry = entry_of(two((30, 0.6), (20, 0.3)))
    # R: power.t.test(delta = 0.45, power = .8) gives 78.5 per group.
    assert entry["conclusion"] == "undecided"
    assert entry["grounds"]["deciding"]["if_real"] == {"a": 79, "b": 79}


def test_rounding_can_change_a_conclusion_that_it_leaves_the_verdict():
    # With 50 per group, a difference is significant from 0.397: 5.4 − 5.0 could be 0.3.
    spec = two((40, 0.6), (9, 0)) | {"new": groups(a=(50, "5.4", 1), b=(50, "5.0", 1))}
    entry = entry_of(spec)
    assert (entry["conclusion"], entry["sensitivity"]["rounding"]["changes_verdict"]) == (
        "replicated",
        False,
    )
    assert entry["sensitivity"]["conclusions"]["rounding"] == ["undecided"]
    assert "rounding" in [note["code"] for note in entry["notes"]]
    assert entry_of(two((40, 0.6), (50, 0.41)))["sensitivity"]["conclusions"]["rounding"] == []


def test_welchs_test_is_the_default_and_a_pooled_conclusion_says_what_it_rests_on():
    small, large = (0.8, 2.5, 12), (0, 0.8, 100)
    assert stats.ttest_ind_from_stats(*small, *large).pvalue < 0.05
    assert stats.ttest_ind_from_stats(*small, *large, equal_var=False).pvalue > 0.05
    new = groups(a=(12, "0.800", 2.5), b=(100, "0.000", 0.8))
    assert entry_of(two((40, 0.6), (9, 0)) | {"new": new})["conclusion"] == "undecided"
    entry = entry_of(two((40, 0.6), (9, 0), variances="pooled") | {"new": new})
    assert entry["conclusion"] == "replicated"
    assert entry["sensitivity"]["conclusions"]["unequal_variances"] == "undecided"
    assert "unequal_variances" in [note["code"] for note in entry["notes"]]


def skewed(seed, n=30):
    rng = np.random.default_rng(seed)
    return [rng.lognormal(0.5, 1, n), rng.lognormal(0, 0.6, n + 7)]


def study_of(scores):
    return Study.of_groups(*zip(*((len(x), x.mean(), x.std(ddof=1)) for x in scores), strict=True))


def test_welchs_interval_is_scipys():
    scores = skewed(1)
    found = Observed.of(study_of(scores)).effect(np.array([1.0, -1])).interval(0.05)
    expected = stats.ttest_ind(*scores, equal_var=False).confidence_interval()
    assert (found.low, found.high) == pytest.approx(tuple(expected))


@pytest.mark.parametrize("n", [30, 900])
def test_the_bootstrap_interval_is_that_of_plain_resampling(n):
    scores, rng = skewed(2, n), np.random.default_rng(3)

    def difference_and_error(a, b):
        variances = (x.var(axis=-1, ddof=1) / x.shape[-1] for x in (a, b))
        return a.mean(axis=-1) - b.mean(axis=-1), np.sqrt(sum(variances))

    value, se = difference_and_error(*scores)
    again, errors = difference_and_error(*(rng.choice(x, (8000, len(x))) for x in scores))
    expected = value - se * np.quantile((again - value) / errors, [0.975, 0.025])
    study = Bootstrap.of_scores(scores, study_of(scores), 0.05, 1)
    # A 2.5% quantile of 2,000 skewed t values has a standard error near 0.1.
    for end, relation, outward in zip(expected, "><", (-0.35 * se, 0.35 * se), strict=True):
        texts = [f"a - b {relation} {end + shift:.6f}" for shift in (outward, -outward)]
        rows = replicheck.parse_hypothesis(texts, ["a", "b"]).rows
        assert study.shows(rows, 0.025)[:, 0].tolist() == [True, False]


def test_only_scores_far_from_normal_are_resampled():
    def resampling(scores):
        table = pd.DataFrame(
            {"g": np.repeat(["a", "b"], list(map(len, scores))), "y": np.concatenate(scores)}
        )
        new = {"data": {"file": table, "outcome": "y", "group": "g"}}
        return entry_of(two((40, 0.6), (9, 0)) | {"new": new})["sensitivity"]["conclusions"]

    normal = stats.norm.ppf(np.arange(1, 100) / 100)
    assert not calls_for_resampling([normal, normal])
    assert resampling([normal + 1, normal])["resampling"] is None
    assert resampling([np.exp(normal) + 2, np.exp(normal)])["resampling"] == "replicated"


def test_a_large_null_result_is_not_headed_as_a_success(tmp_path):
    box = page_of(CASES["large_null"]["spec"], tmp_path).select_one(".verdict")
    assert "not_replicated" in box["class"]
    assert text_of(box.h2) == "Not replicated: no clear effect, and less than the original predicts"
    # 0.03 ± 1.96·√(2/1070).
    assert "a minus b: d = 0.03 [−0.05, 0.11] in the new study" in text_of(box).replace(
        "A m", "a m"
    )
    answers = [text_of(answer.b) for answer in box.select(".answers li")]
    assert answers == ["No.", "Yes.", "No, p = 1.00."]


def test_the_first_screen_gives_the_correlation_that_broke_the_claim(tmp_path):
    assert "r = .08" in text_of(page_of(examples()["correlation"], tmp_path).select_one(".effects"))


def test_several_hypotheses_open_with_all_their_conclusions(tmp_path):
    first = page_of(examples()["janiszewski"], tmp_path).select("section")[0]
    assert [text_of(b) for b in first.select("b")] == ["Partly replicated:", "Not replicated:"]


def test_a_broken_minimum_is_not_called_a_broken_direction(tmp_path):
    answer = text_of(
        page_of(CASES["direction_without_minimum"]["spec"], tmp_path).select_one(".answers li")
    )
    assert (
        "Shown: “a” above “b”. But this does not hold: the difference between “a” and “b”" in answer
    )


def test_equalities_say_when_no_margin_lets_them_be_shown(tmp_path):
    spec = two((400, 0.01), (900, 0.02), "a = b")
    assert "none is set" in text_of(page_of(spec, tmp_path).select_one(".answers"))
    assert entry_of(spec)["conclusion"] == "undecided"
    assert entry_of(spec | {"equivalence_margin": 0.2})["conclusion"] == "replicated"


@pytest.mark.parametrize("name", ["eskine", "janiszewski", "sites", "plan"])
def test_no_sentence_says_confirmed_without_saying_what_that_shows(name, tmp_path):
    text = replicheck.run(examples()[name]).write(tmp_path / "r.md").read_text("utf-8")
    sentences = [s for s in re.split(r"\.\s|\n|\|", text) if "confirmed" in s.lower()]
    assert [s for s in sentences if "show" not in s] == []


def test_the_terminal_and_python_lead_with_the_conclusion(command):
    ran = command("run", examples()["eskine"], "--format", "json")
    assert ran.out.splitlines()[1].startswith("  main: Undecided")
    result = replicheck.run(examples()["eskine"])
    assert result.conclusions == {"main": "undecided"}
    assert "undecided" in repr(result)
    spec = CASES["smaller"]["spec"]
    check = replicheck.prior_predictive_check(spec["original"], spec["new"], spec["h_rf"])
    assert (check.conclusion, check.verdict) == ("replicated_smaller", "confirmed")


def first_screen(spec, tmp_path):
    return text_of(page_of(spec, tmp_path).select_one("section.verdict"))


def test_a_significant_reversal_is_not_said_to_fit_no_effect(tmp_path):
    # t(798) = −2.83, against an original too imprecise for the check to reject.
    text = first_screen(two((10, 0.3), (400, -0.2)), tmp_path)
    assert text.startswith("Undecided: the new study goes against the claim")
    assert "wholly on the opposite side" in text
    assert "fit both" not in text
    assert "A larger study, planned for a smaller effect. This one did not show" in text


def test_a_significant_difference_is_said_to_go_against_an_equality(tmp_path):
    text = first_screen(two((20, -0.1), (800, -0.25), "a = b", equivalence_margin=0.15), tmp_path)
    assert "significantly against: “a” equal to “b”" in text
    assert "nor contradict" not in text
    inside = entry_of(two((20, -0.1), (800, -0.12), "a = b", equivalence_margin=0.3))
    assert (inside["conclusion"], inside["grounds"]["opposed"]) == ("replicated", [])


@pytest.mark.parametrize(
    ("original", "claim", "shown"),
    [
        ((30, 0.7), "a > b", "the claim by itself"),
        ((30, 0.7), "d(a, b) > 0.5", "what the original showed"),
        ((10, 0.7), "d(a, b) > 0.5", "the claimed direction"),
    ],
)
def test_the_headline_says_no_more_than_is_shown(original, claim, shown, tmp_path):
    # The new interval, 0.32 to 0.78, shows the direction but not the minimum.
    text = first_screen(two(original, (150, 0.55), claim), tmp_path)
    assert text.startswith(f"Replicated: the new study shows {shown}")


def test_the_deciding_sample_counts_its_share_from_a_bound_that_must_be_shown(tmp_path):
    text = first_screen(two((80, 0.1), (30, 0.3), "|a - b| < 0.6"), tmp_path)
    assert "if the claim holds by three quarters of the margin" in text


def _change_scores(*cells):
    """Two groups from (n, drop, SD), measured twice."""
    typed = {
        f"{group}_{time}": (n, f"{20 - drop * later:.3f}", sd)
        for group, (n, drop, sd) in zip("ab", cells, strict=True)
        for later, time in enumerate(("pre", "post"))
    }
    return groups(**typed) | {"within": {"correlation": 0.5, "conditions": ["pre", "post"]}}


@pytest.mark.parametrize("is_mixed", [False, True])
@pytest.mark.parametrize(("difference", "expected"), [(-0.2, "undecided"), (-2, "not_replicated")])
def test_a_small_noisy_group_in_the_new_study_alone_does_not_fail_it(
    is_mixed, difference, expected
):
    before, after = ((50, 0.9, 1), (50, 0, 1)), ((10, difference, 3), (200, 0, 1))
    if is_mixed:
        studies = _change_scores(*before), _change_scores(*after)
        claim = "a_pre - a_post > b_pre - b_post"
    else:
        typed = ([(n, f"{mean:.3f}", sd) for n, mean, sd in cells] for cells in (before, after))
        studies, claim = [groups(a=a, b=b) for a, b in typed], "a > b"
    entry = entry_of({"original": studies[0], "new": studies[1], "h_rf": claim})
    (effect,) = entry["grounds"]["effects"]
    fits_original = effect["new"]["high"] > effect["original"]["estimate"]
    assert entry["p_value"] < 0.01
    assert entry["set_aside"] == fits_original == (expected == "undecided")
    assert entry["conclusion"] == expected
