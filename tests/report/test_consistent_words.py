"""Sentences that stand near each other must not clash."""

import pandas as pd
import pytest
from labs import ORIGINAL, TWO, run, summaries, text_of

import replicheck
from support import groups

COUNTS = {"groups": {"a": {"n": 50, "events": 30}, "b": {"n": 50, "events": 15}}}
OF_ALL = "The descriptive statistics are of all participants together, and would give"


def test_means_that_one_large_site_reverses_are_explained():
    rows = [("web", "a", 3000, 4.85), ("web", "b", 3000, 5)]
    rows += [(f"lab{i}", *x) for i in range(8) for x in (("a", 60, 5.5 + i / 40), ("b", 60, 5))]
    table = pd.DataFrame(rows, columns=["lab", "group", "n", "mean"]).assign(sd=1)
    assert f"{OF_ALL} a − b the other sign" in text_of(
        run({"summaries": {"file": table, "site": "lab"}})
    )
    assert OF_ALL not in text_of(run(summaries()))


@pytest.mark.parametrize("across", ["fixed", "random"])
@pytest.mark.parametrize("h_rf", ["a > b", "b < a"])
@pytest.mark.parametrize("few", [20, 200])
def test_totals_of_counts_outside_the_interval_are_explained(across, h_rf, few):
    # Where events are common, b is scarce, and where they are rare, a is.
    cells = [("a", 200, 0.8), ("b", few, 0.6)], [("a", few, 0.3), ("b", 200, 0.15)]
    rows = [
        (f"lab{i}", arm, y, round(n * share))
        for i in range(6)
        for arm, n, rate in cells[i % 2]
        for y, share in ((1, rate), (0, 1 - rate))
    ]
    rules = {"outcome": "y", "event": 1, "group": "arm", "site": "lab", "weight": "people"}
    table = pd.DataFrame(rows, columns=["lab", "arm", "y", "people"])
    new = {"data": {"file": table, "across_sites": across, "confirmed": ["repeated rows"], **rules}}
    text = text_of(run(new, h_rf, COUNTS))
    assert (OF_ALL in text) == ("another size" in text) == (few == 20)


def test_the_totals_of_a_main_effect_are_averaged_like_its_odds_ratio():
    # The sites are alike, so their totals give the same odds ratio as each of them.
    rates = {"a": 0.6, "b": 0.7, "c": 0.3, "d": 0.4}
    rows = [
        (f"lab{i}", arm, y, round(100 * share))
        for i in range(3)
        for arm, rate in rates.items()
        for y, share in ((1, rate), (0, 1 - rate))
    ]
    rules = {"outcome": "y", "event": 1, "group": "arm", "site": "lab", "weight": "people"}
    table = pd.DataFrame(rows, columns=["lab", "arm", "y", "people"])
    new = {"data": {"file": table, "confirmed": ["repeated rows"], **rules}}
    original = {"statistic": "OR = 3.0, 95% CI [1.5, 6.0], N = 200"}
    text = text_of(run(new, "a + b > c + d", original))
    assert "OR = 3.50" in text
    assert OF_ALL not in text


def test_several_parts_are_not_said_to_drop_by_chance_as_a_whole():
    new = groups(a=(50, 5.4, 1), b=(50, 5, 1), c=(50, 4.6, 1))
    assert "Not significantly, in any single part" in text_of(run(new, "a > b > c", ORIGINAL))
    one = groups(a=(50, 5.45, 1), b=(50, 5, 1))
    assert "The drop is within what chance allows" in text_of(run(one))


def test_false_replications_add_up_to_the_stated_bound():
    text = text_of(run(None, {"one": "a > b", "two": "a > b"}, correction="bonferroni"))
    assert text.count("that of “replicated” is at most 1.25%") == 2
    assert "the chance of calling any replicated is at most .025" in text


def test_an_exact_test_that_disagrees_is_a_caveat():
    def notes(events):
        new = {"groups": {"a": {"n": 12, "events": events}, "b": {"n": 12, "events": 2}}}
        result = replicheck.run({"original": COUNTS, "new": new, "h_rf": "a > b", "sides": 1})
        return " ".join(note["text"] for note in result.to_dict()["hypotheses"][0]["notes"])

    # Fisher's one-sided p is .097 for 6 against 2, and .018 for 8 against 2.
    assert "a − b is not significant (p = .097)" in notes(6)
    assert "exact test" not in notes(8)


def test_the_paragraph_gives_the_sites_of_every_comparison_that_it_tests():
    text = text_of(run(summaries("abc"), "a > b & a > c & b > c", ORIGINAL))
    assert text.count("significantly between sites") == 3


def test_a_plan_says_when_its_sites_are_as_small_as_they_may_be():
    for count, is_floor in ((20, True), (5, False)):
        text = text_of(run(None, original=TWO, plan={"sites": {"tau": 0.1, "count": count}}))
        assert ("We plan no smaller sites" in text) == is_floor
