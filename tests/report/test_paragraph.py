"""The Results paragraph, and what a browser copies of it and of the tables."""

import re
from math import sqrt

import pytest
import yaml
from bs4 import BeautifulSoup
from kinds import KINDS, spec_of
from scipy import stats

import replicheck
from replicheck.analysis.caveats import _DOUBTED
from replicheck.pipeline import compute
from replicheck.report.figures.row_labels import fitted
from replicheck.report.render import Renderer
from replicheck.resources import examples, packaged
from replicheck.spec.document import Document
from support import groups

TWO = {
    "original": groups(a=(30, 5.8, 1.0), b=(30, 5.0, 1.0)),
    "new": groups(a=(80, 5.4, 1.1), b=(70, 5.0, 0.9)),
    "h_rf": "a > b",
}


def report(spec, tmp_path):
    path = replicheck.run(spec).write(tmp_path / "report.html")
    return BeautifulSoup(path.read_text(encoding="utf-8"), "html.parser")


def paragraph(spec, tmp_path):
    return " ".join(report(spec, tmp_path).select_one(".apa .copy").text.split())


def own_test(spec):
    return replicheck.run(spec).to_dict()["hypotheses"][0]["grounds"]["effects"][0]["test"]


def test_two_groups_read_as_a_results_section(tmp_path):
    expected = stats.ttest_ind_from_stats(5.4, 1.1, 80, 5.0, 0.9, 70, equal_var=False)
    text = paragraph(TWO, tmp_path)
    for phrase in (
        "that the mean is higher for “a” than for “b.”",
        "150 participants (original study: N = 60)",
        "M = 5.40 (SD = 1.10, n = 80) for “a” and M = 5.00 (SD = 0.90, n = 70) for “b.”",
        f"was significant, t(147.36) = {expected.statistic:.2f}, ",
        f"p = .{expected.pvalue * 1000:03.0f},",
        "(original study: d = 0.80, 95% CI [",
        "by more than the original study predicts. They did not,",
        "We conclude that the claim was replicated.",
    ):
        assert phrase in text


@pytest.mark.parametrize(
    ("original", "new", "h_rf", "t", "df"),
    [
        # The one-sample t, the t of a correlation, and a published t as it was typed.
        (groups(x=(20, 60, 10)), groups(x=(25, 54, 10)), "x > 50", 2.0, 24),
        (
            {"correlation": {"r": 0.5, "n": 40}},
            {"correlation": {"r": -0.3, "n": 102}},
            "r > 0",
            -0.3 * 10 / sqrt(0.91),
            100,
        ),
        ({"statistic": "t(58) = 3.1"}, {"statistic": "t(97.4) = 2.2"}, "same order", 2.2, 97.4),
    ],
)
def test_the_new_study_has_its_own_test(original, new, h_rf, t, df):
    spec = {"original": original, "new": new, "h_rf": h_rf}
    found = own_test(spec | ({"h_a": {"means": {"x": 50}}} if h_rf == "x > 50" else {}))
    expected = (t, df, 2 * stats.t.sf(abs(t), df))
    assert (found["statistic"], found["df"], found["p_value"]) == pytest.approx(expected)
    assert found["opposite"] == (t < 0)


@pytest.mark.parametrize("kind", KINDS)
def test_every_kind_has_a_paragraph_whose_test_agrees_with_its_interval(kind, tmp_path):
    result = compute(Document.from_mapping(spec_of(kind, tmp_path, effect=0.5)))
    for effect in result.first.hypotheses[0].grounds.effects:
        null = 0 if effect.in_sds else effect.test.null
        assert effect.test.significant == (not effect.new.low <= null <= effect.new.high)
    markdown = Renderer().report(result).content("md").decode()
    text = markdown.split("For your paper")[1].strip().splitlines()[0]
    assert re.search(r"\*[tz]\*(\([\d.]+\))? = .*CI.*original study: .*We conclude", text)
    assert not re.search(r"None|nan|\s[,.]\s|” [<>=] |\.\.", text)


def test_twelve_groups_take_a_few_sentences_and_numbered_constraints(tmp_path):
    def study(step):
        return groups(**{f"g{i}": (50, 6 - step * i, 1) for i in range(12)})

    spec = {"original": study(0.5), "new": study(0.2), "h_rf": "same order"}
    html = report(spec, tmp_path)
    text = " ".join(html.select_one(".apa .copy").text.split())
    assert len(re.findall(r"\.”? [A-Z]", text)) < 12
    assert "The pattern as a whole" in text and "t(98)" in text
    assert not re.search(r"g\d+ [<>]|&", text)
    assert html.select(".stacked:not(.by-study) tbody th")[10].text.split()[0] == "11."


def test_a_difference_score_and_exclusions_are_put_in_words(tmp_path):
    rows = "".join(f"{i % 7},{i % 5 + 4},{'no' if i < 3 else 'yes'}\n" for i in range(40))
    (tmp_path / "d.csv").write_text("pre,post,ok\n" + rows)
    data = {"file": str(tmp_path / "d.csv"), "outcome": {"post": 1, "pre": -1}}
    spec = {
        "original": groups(all=(30, 2, 2)),
        "new": {"data": data | {"where": {"ok": "yes"}}},
        "h_rf": "all > 0",
    }
    text = paragraph(spec, tmp_path)
    assert "that the mean is above 0. The outcome was “post − pre.”" in text
    assert "3 were excluded for not being marked “ok”, leaving 37" in text
    assert not re.search(r"\ball >|“all", text)


@pytest.mark.parametrize("printed", [False, True])
def test_an_interaction_is_worded_as_it_was_typed(printed, tmp_path):
    cells = groups(b_pre=(40, 5, 1), b_post=(40, 5, 1), a_pre=(40, 5, 1), a_post=(40, 6, 1))
    original = {"statistic": {"test": "F(1, 97) = 7.86", "n": 101}} if printed else cells
    spec = {"original": original, "new": cells, "h_rf": "a_post - a_pre > b_post - b_pre"}
    text = paragraph(spec, tmp_path)
    assert "between “a_post” and “a_pre” is larger than that between “b_post” and “b_pre.”" in text
    assert "(the difference between “a_post” and “a_pre” minus that between “b_post”" in text


def test_several_hypotheses_describe_the_sample_once(tmp_path):
    html = report(TWO | {"h_rf": {"order": "a > b", "size": "d(a, b) > 0.2"}}, tmp_path)
    first, second = html.select(".apa .copy")
    assert ("150 participants" in first.text, "150 participants" in second.text) == (True, False)
    assert "above <i>d</i> = 0.2" in str(second)


def test_a_deviation_is_reported(command, tmp_path):
    spec = tmp_path / "s.yaml"
    spec.write_text(yaml.safe_dump(TWO | {"new": None}))
    assert command("lock", spec).status == 0
    spec.write_text(yaml.safe_dump(TWO | {"alpha": 0.01}))
    text = paragraph(spec, tmp_path)
    assert "deviated from the preregistered plan" in text
    assert "Under the preregistered analysis, the conclusion was “replicated.”" in text


def test_numbers_are_printed_as_a_paper_would(tmp_path):
    html = report(examples()["eskine"], tmp_path)
    cells = [cell.text.strip() for cell in html.table("td") if "." in cell.text]
    assert {len(cell.split(".")[1]) for cell in cells} == {2}
    text = " ".join(report(examples()["janiszewski"], tmp_path).main.text.split())
    assert not re.search(r"\de[−\d]|> \.99, > \.99|\(lp\)", text)


def test_long_labels_stay_distinct_in_figures():
    start = "Participants from the second cohort who received the mindfulness training"
    texts = [f"{start} first", f"{start} last", "Control", "Control", "中文"]
    assert fitted(texts, list("12345"), 29, 2) == ["… training first", "… training last", *"345"]


COPIED = """(element) => {
  const selection = getSelection();
  if (element.tagName === "TABLE") selection.selectAllChildren(element);
  return selection.toString();
}"""


def test_a_click_selects_the_paragraph_and_a_table_copies_cleanly(page, tmp_path):
    text = paragraph(examples()["monin"], tmp_path)
    page.goto((tmp_path / "report.html").as_uri())
    page.click(".apa .copy")
    assert page.locator(".apa .copy").evaluate(COPIED).strip() == text
    lines = page.locator("table").first.evaluate(COPIED).strip().splitlines()
    cells = [cell.strip() for cell in lines[-2].split("\t")]
    assert cells == ["Rebel, self-affirmed", "19", "2.54", "1.95", "27", "0.02", "1.88"]

    page.set_viewport_size({"width": 360, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    constraints = page.locator(".stacked").first
    assert constraints.evaluate("t => t.scrollWidth <= t.parentNode.clientWidth")
    criteria = page.locator(".criteria").first
    criteria.evaluate("t => t.closest('details')?.setAttribute('open', '')")
    assert criteria.evaluate("t => t.scrollWidth <= t.parentNode.clientWidth")
    details = page.locator("details", has_text="How unusual is the new study?")
    assert not details.locator("img").is_visible()
    details.locator("summary").click()
    assert details.locator("img").is_visible()


ODDS = {"statistic": {"test": "OR = 2.98, 95% CI [1.98, 4.48]", "n": 400}}
COUNTS = {"groups": {"a": {"n": 1000, "events": 58}, "b": {"n": 1000, "events": 20}}}
REPEATED = groups(a=(80, 5.4, 1.1), b=(80, 5.0, 0.9)) | {"within": {"correlation": 0.5}}
PAIRED_T = {"statistic": "paired t(23) = 3.1"}
ONE_SAMPLE_T = {"statistic": "one-sample t(23) = -3.1"}


@pytest.mark.parametrize(
    ("original", "new", "claim", "words"),
    [
        (ODDS, COUNTS, "a > b", "the proportion is higher for “a” than for “b.”"),
        (ODDS, None, "a > b", "The proportion is higher for “a” than for “b.”"),
        (PAIRED_T, None, "a - b > c - d", "“a” and “b” is larger than that between “c” and “d.”"),
        (PAIRED_T, REPEATED, "a > b", "“b” was significant"),
        (PAIRED_T, None, "a > b", "by a paired t test"),
        (ONE_SAMPLE_T, None, "score < 50", "the mean for “score” is below 50"),
    ],
)
def test_a_published_value_is_worded_as_its_comparison(original, new, claim, words, tmp_path):
    spec = {"original": original, "h_rf": claim} | ({"new": new} if new else {})
    text = " ".join(report(spec, tmp_path).text.split())
    assert words in text
    assert not re.search("is above 1|from 1,|“the contrast|the contrast [^.]*? = ", text)


@pytest.mark.parametrize(("difference", "verb"), [(0.17, "showed"), (-0.2, "did not show")])
def test_an_equality_has_its_test_of_equivalence(difference, verb, tmp_path):
    new = groups(a=(400, 5 + difference, 1), b=(400, 5.0, 1))
    spec = TWO | {"original": groups(a=(50, 5.1, 1), b=(50, 5, 1)), "new": new, "h_rf": "a = b"}
    spec["equivalence_margin"] = 0.3
    p = stats.nct.cdf(abs(difference) * sqrt(200), 798, 0.3 * sqrt(200))
    assert own_test(spec)["equivalence_p"] == pytest.approx(p)
    assert f"{verb} equivalence within 0.3 SD, p = .{p * 1000:03.0f}" in paragraph(spec, tmp_path)


def test_the_margin_of_a_correlation_names_its_scale_as_the_plan_did(tmp_path):
    spec = {"original": {"correlation": {"r": 0.02, "n": 500}}, "h_rf": "r = 0"}
    spec |= {"equivalence_margin": 0.1, "h_a": {"means": {"r": 0.3}}}
    finished = spec | {"new": {"correlation": {"r": 0.01, "n": 2000}}}
    assert "within ±0.1 on Fisher's z scale" in " ".join(report(spec, tmp_path).text.split())
    assert "within 0.1 on Fisher's z scale" in paragraph(finished, tmp_path)


def test_an_original_that_missed_an_upper_limit_is_not_called_insignificant(tmp_path):
    studies = (groups(a=(n, mean, 1), b=(n, 5.0, 1)) for n, mean in ((500, 5.25), (900, 5.1)))
    spec = dict(zip(("original", "new"), studies, strict=True)) | {"h_rf": "d(a, b) < 0.3"}
    text = " ".join(report(spec, tmp_path).select_one(".verdict").text.split())
    assert "did not itself show the claim" in text
    assert not re.search("itself (was not )?significant", text)


def test_no_caveat_takes_advice_or_spec_syntax_into_the_paragraph():
    codes = _DOUBTED | {"numbers_misfit", "p_misfit", "interval_lopsided", "one_scale_assumed"}
    for code in codes:
        source = (packaged("templates") / "notes" / f"{code}.txt").read_text("utf-8")
        finding = source.partition("{{ advice }}")[0]
        assert not re.search(r"\b(Check|Giving|To leave)\b|(?<!\w)'[^']+'(?!\w)", finding), code


def test_an_equality_of_averages_says_which_groups_are_averaged(tmp_path):
    study = groups(a=(50, 5.1, 1), b=(50, 5.6, 1), c=(50, 4.4, 1))
    text = paragraph({"original": study, "new": study, "h_rf": "2*a = b + c"}, tmp_path)
    assert "between “a” and the average of “b” and “c” is exactly 0" in text
