"""Groups given as counts."""

from math import asin, sqrt

import design_errors
import pandas as pd
import pytest
from scipy.stats import contingency, norm

import replicheck
from replicheck import InputError
from support import reference


def counts(**cells):
    return {"groups": {name: {"n": n, "events": x} for name, (x, n) in cells.items()}}


def run(original, new, h_rf="a > b", **rest):
    return replicheck.run({"original": original, "new": new, "h_rf": h_rf, **rest}).to_dict()


def arcsine(x, n):
    return 2 * asin(sqrt((x + 3 / 8) / (n + 3 / 4)))


ORIGINAL, NEW = counts(a=(21, 32), b=(12, 31)), counts(a=(40, 90), b=(44, 88))


@pytest.mark.parametrize(
    "case", [case for case in reference("statistics")["cases"] if "events" in str(case["spec"])]
)
def test_the_reference_counts_have_their_p_and_conclusion(case):
    found = replicheck.run(case["spec"]).to_dict()["hypotheses"][0]
    # The file gives seven decimals.
    assert found["p_value"] == pytest.approx(case["p_value"], abs=1e-7)
    assert found["conclusion"] == case["conclusion"]


def test_proportions_h_and_the_odds_ratio_are_the_textbook_ones():
    result = run(ORIGINAL, NEW)
    group, (pair,) = result["original"]["groups"]["a"], result["counted_pairs"]
    assert (group["events"], group["proportion"]) == (21, 21 / 32)
    h = 2 * asin(sqrt(21 / 32)) - 2 * asin(sqrt(12 / 31))
    assert pair["original"]["h"] == pytest.approx(h)
    assert result["hypotheses"][0]["constraints"][0]["original"]["estimate"] == pytest.approx(h)
    odds = contingency.odds_ratio([[21, 11], [12, 19]], kind="sample")
    assert pair["original"]["odds_ratio"] == pytest.approx(odds.statistic)
    assert pair["original"]["odds_ratio_ci95"] == pytest.approx(odds.confidence_interval())


@pytest.mark.parametrize("h_rf", ["a > 0.5", "0.5 < a", "2*a > 1", "1 - a < 0.5"])
def test_a_constant_is_a_proportion(h_rf):
    found = run(counts(a=(40, 60)), counts(a=(45, 100)), h_rf)["hypotheses"][0]
    # The new study falls short, so p is the normal tail of the two studies' difference.
    p = norm.cdf((arcsine(45, 100) - arcsine(40, 60)) / sqrt(1 / 60.5 + 1 / 100.5))
    assert found["p_value"] == pytest.approx(p)
    assert (found["constraints"][0]["bound"], found["constraints"][0]["relation"]) == (0.5, ">")
    assert found["constraints"][0]["new"]["estimate"] == pytest.approx(0.45)


@pytest.mark.parametrize("h_rf", ["a > b", "b > a", "a = b"])
def test_equal_proportions_tie_whatever_their_correction(h_rf):
    none = counts(a=(0, 20), b=(0, 60))
    found = run(none, none, h_rf)["hypotheses"][0]
    assert (found["f_bar"], found["p_value"]) == (0, 1)
    assert found["constraints"][0]["new"]["tie"]
    assert found["conclusion"] == "undecided"


def test_proportions_break_an_order_that_their_correction_would_keep():
    assert arcsine(0, 15) > arcsine(1, 200)
    found = run(ORIGINAL, counts(a=(0, 15), b=(1, 200)))["hypotheses"][0]
    assert not found["constraints"][0]["new"]["holds"]
    assert found["p_value"] == pytest.approx(found["alpha0"], abs=1e-6)


@pytest.mark.parametrize("typed", [("0.66", ".39"), ("66%", "39 %")])
def test_a_typed_proportion_gives_the_one_count_that_rounds_to_it(typed):
    original = {"a": {"n": 32, "proportion": typed[0]}, "b": {"n": 31, "proportion": typed[1]}}
    found = run({"groups": original}, NEW)
    assert found["hypotheses"] == run(ORIGINAL, NEW)["hypotheses"]
    assert [note["code"] for note in found["original"]["notes"]] == ["events_recovered"]


def test_a_proportion_that_hides_its_count_is_tried_within_its_rounding():
    new = {"a": {"n": 900, "proportion": "0.50"}, "b": {"n": 900, "events": 449}}
    rounding = run(ORIGINAL, {"groups": new})["hypotheses"][0]["sensitivity"]["rounding"]
    # From 446 to 454 of 900 round to .50.
    worst = (arcsine(449, 900) - arcsine(446, 900)) ** 2 / (2 / 900.5)
    assert rounding["f_bar_range"] == pytest.approx([0, worst])


def test_a_proportion_that_no_count_gives_is_pointed_out():
    original = {"a": {"n": 20, "proportion": "0.67"}, "b": {"n": 20, "proportion": "0.30"}}
    notes = run({"groups": original}, NEW)["original"]["notes"]
    assert [note["code"] for note in notes] == ["events_recovered", "proportion_impossible"]


def test_a_plan_is_sized_by_the_arcsines_variance():
    spec = {"original": ORIGINAL, "h_rf": "a > b", "plan": {"basis": "original"}}
    h = 2 * (asin((21 / 32) ** 0.5) - asin((12 / 31) ** 0.5))
    exact = 2 * ((norm.ppf(0.975) + norm.ppf(0.8)) / h) ** 2 - 0.5
    assert replicheck.run(spec).to_dict()["plan"]["n"] == dict.fromkeys("ab", int(exact) + 1)


def answers(site="x", **cells):
    rows = [
        (site, name, "Yes" if i < x else "No") for name, (x, n) in cells.items() for i in range(n)
    ]
    return pd.DataFrame(rows, columns=["lab", "group", "helped"])


RULES = {"outcome": "helped", "event": "yes", "group": "group"}


def test_a_file_with_an_event_gives_its_counts():
    found = run(ORIGINAL, {"data": {"file": answers(a=(40, 90), b=(44, 88)), **RULES}})
    assert found["new"]["groups"]["a"]["events"] == 40
    assert found["hypotheses"][0]["p_value"] == run(ORIGINAL, NEW)["hypotheses"][0]["p_value"]


def test_an_outcome_of_two_codes_must_say_which_is_the_event():
    table = answers(a=(40, 90), b=(44, 88)).assign(helped=lambda x: 1 + (x.helped == "No"))
    with pytest.raises(InputError, match="Name the one that counts with 'event'"):
        run(ORIGINAL, {"data": {"file": table, "outcome": "helped", "group": "group"}})


@pytest.mark.parametrize(
    ("typed", "events", "n"), [("Y", 40, 90), ("yess", 40, 90), ("Prefer not to say", 39, 89)]
)
def test_another_spelling_or_no_answer_is_asked_about(typed, events, n):
    table = answers(a=(40, 90), b=(44, 88))
    table.loc[table.query("group == 'a' and helped != 'No'").index[0], "helped"] = typed
    with pytest.raises(InputError, match="would count against the event") as asked:
        run(ORIGINAL, {"data": {"file": table, **RULES}})
    counts = []
    for answer in asked.value.problems[0].answers:
        answered = {"file": table, **RULES, answer.path[-1]: answer.value}
        group = run(ORIGINAL, {"data": answered})["new"]["groups"]["a"]
        counts.append((group["events"], group["n"]))
    assert counts == [(events, n), (39, 90)]


def test_a_third_answer_is_a_caveat():
    table = answers(a=(40, 90), b=(44, 88))
    table.loc[0, "helped"] = "Perhaps"
    notes = run(ORIGINAL, {"data": {"file": table, **RULES}})["hypotheses"][0]["notes"]
    assert "several_non_events" in [note["code"] for note in notes]


def test_unbalanced_sites_cannot_reverse_counts():
    # Simpson's paradox: a is ahead at both sites, and behind in their totals.
    table = pd.concat([answers("x", a=(18, 20), b=(64, 80)), answers("y", a=(24, 80), b=(4, 20))])
    found = run(ORIGINAL, {"data": {"file": table, "site": "lab", **RULES}})
    groups = found["new"]["groups"]
    assert [groups[name]["events"] for name in "ab"] == [42, 68]
    assert [groups[name]["proportion"] for name in "ab"] == pytest.approx([0.42, 0.68])
    combined = found["new"]["combined"]
    assert [combined[name]["proportion"] for name in "ab"] == pytest.approx([0.6, 0.5])
    assert [site["verdict"] for site in found["hypotheses"][0]["sites"]] == ["confirmed"] * 2


@pytest.mark.parametrize(
    ("group", "more", "h_rf", "message"),
    [
        ({"n": 30, "events": 31}, {}, "a > b", "more than the 30 people"),
        ({"n": 30, "events": 2.5}, {}, "a > b", "not a possible count"),
        ({"n": 30, "proportion": 39}, {}, "a > b", "write 39%"),
        ({"n": 30, "events": 20, "sd": 1}, {}, "a > b", "a count has no sd"),
        ({"n": 30, "mean": 2, "sd": 1}, {}, "a > b", "others have means"),
        ({"n": 30, "events": 20}, {"within": {"correlation": 0.5}}, "a > b", "how many people ch"),
        ({"n": 30, "events": 20}, {}, "a - b > 0.1", "compared by Cohen's h"),
        ({"n": 30, "events": 20}, {}, "a > 2*b", "compared by Cohen's h"),
        ({"n": 30, "events": 20}, {}, "a > 50", "outside the range of a proportion"),
        ({"n": 30, "events": 20}, {}, "a > 0.7", r"a is 0?\.67, below 0.7"),
    ],
)
def test_what_counts_cannot_mean_is_refused(group, more, h_rf, message):
    with pytest.raises(InputError, match=message):
        run({"groups": {"a": group, "b": {"n": 30, "events": 5}}, **more}, NEW, h_rf)


def test_no_effect_is_rarely_shown_by_exact_enumeration():
    # The nominal rate is .025, which whole counts can only come close to.
    sizes, proportions = design_errors.COUNT_SIZES, design_errors.COUNT_PROPORTIONS
    rates = [design_errors.false_showing(n, p) for n in sizes for p in proportions]
    assert 0.025 < max(rates) < 0.0335


@pytest.mark.parametrize(
    ("n", "true"), [((15, 15), (0.5, 0.5)), ((15, 30), (0.05, 0.05)), ((20, 20), (0.3, 0.2))]
)
def test_a_true_replication_is_rarely_rejected_by_exact_enumeration(n, true):
    assert 0 < design_errors.false_rejection(n, true) < 0.05
