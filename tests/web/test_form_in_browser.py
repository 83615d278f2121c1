"""Filling in the form, in headless Chromium and Firefox."""

import json
import re
import zipfile
from contextlib import suppress

from browsing import loosely
from kinds import KINDS, spec_of
from openpyxl import Workbook
from playwright.sync_api import Error, expect

from replicheck.resources import examples
from replicheck.spec.document import Document

ROWS = [
    [i, ("low", "high", "ego")[i % 3], "no" if i < 6 else "yes", i * 7 % 11 / 10] for i in range(60)
]
HEADER = ["id", "condition", "attentive", "score"]

# For each spec: what no field shows, and its tree after a trip through the fields.
_ROUND_TRIPS = """async texts => {
  const [{ ask }, { fill }, { collect }, { state }, { plainYaml, unpacked }] = await Promise.all(
    ["page/server", "study/fill", "study/collect", "study/state", "study/trees"].map(
      (name) => import(`/static/${name}.js`)));
  return Promise.all(texts.map(async (text) => {
    const { tree } = await ask("read", { text });
    const values = fill(state.layout, unpacked(tree));
    const unshown = JSON.stringify(values).includes("$rest");
    return [unshown, plainYaml(collect(state.layout, values).tree)];
  }));
}"""

# The titles of the fields that draw nothing to type in, pick from or press.
_WITHOUT_CONTROL = """async () => {
  const [{ CONTROLS: controls }, { control }, { state }] = await Promise.all(
    ["form/controls", "form/fields", "study/state"].map((name) => import(`/static/${name}.js`)));
  const within = (field) => [field, ...[
    ...Object.values(field.fields ?? {}), ...field.options ?? [],
    field.item ?? [], field.name ?? [],
  ].flat().flatMap(within)];
  const drawn = (field) => JSON.stringify(
    control({ field, controls, at: ["any"], label: field.title }));
  return within(state.layout)
    .filter((field) => field.kind !== "fixed")
    .filter((field) => !/"tag":"(input|select|textarea|button)"/.test(drawn(field)))
    .map(({ title }) => title);
}"""


def write_csv(path, rows):
    path.write_text("".join(",".join(map(str, row)) + "\n" for row in rows))
    return path


def test_every_field_is_drawn_and_every_kind_of_spec_passes_through_them(page, start, tmp_path):
    start("")
    assert page.evaluate(_WITHOUT_CONTROL) == []
    trees = [Document.read(path).tree for path in examples().values()]
    trees += [Document.from_mapping(spec_of(kind, tmp_path)).tree for kind in KINDS]
    trips = page.evaluate(_ROUND_TRIPS, [json.dumps(tree, ensure_ascii=False) for tree in trees])
    for tree, (unshown, text) in zip(trees, trips, strict=True):
        assert not unshown, text
        assert loosely(Document.from_text(text, "").tree) == loosely(tree)


def test_pasted_groups_and_a_claim_and_size_picked_with_buttons(user, start):
    start("")
    user.have(user.original, "Means or counts")
    first = user.field("Group 1", user.original)
    user.paste(first, "Table 1\nGroup\tN\tM (SD)\n2\t28\t0,36 (1,08)\n1\t28\t-0,19 (0,53)\n")
    expect(user.field("Group 2: SD")).to_have_value("0.53")
    user.paste(first, "2 30 0.36 1.08")
    expect(user.field("Group 1: n")).to_have_value("30")
    user.field("Group 1: Mean").fill("0,46")
    expect(user.field("Compare with")).to_have_value("`1`")
    user.page.get_by_title("Add to the claim").click()
    expect(user.page.locator(".remark code")).to_have_text("`2` > `1`")
    assert list(user.spec()["original"]["groups"].items()) == [
        ("2", {"n": "30", "mean": "0.46", "sd": "1.08"}),
        ("1", {"n": "28", "mean": "-0.19", "sd": "0.53"}),
    ]
    user.report()
    user.plan.get_by_text("Ways to give the check").click()
    user.button("Apply: If the original claimed").first.click()
    expect(user.claim).to_have_value("d(`2`, `1`) > 0.2")
    user.report()
    user.button("Use: Half").click()
    assert user.spec()["plan"] == {"basis": "half"}


def test_an_error_is_marked_holds_up_the_report_and_goes_with_its_cause(page, user, start, fischer):
    start(fischer)
    user.report().evaluate("() => scrollTo(0, 900)")
    sd = user.field("Group 2: SD", user.new)
    user.claim.fill("low > (hihg, ego)")
    sd.fill("-1")
    expect(page.locator("#form mark")).to_have_text("hihg")
    expect(sd).to_have_attribute("aria-invalid", "true")
    expect(page.get_by_text("The report below is out of date")).to_be_visible()
    expect(page.locator("[data-format=pdf]")).to_be_disabled()

    user.button("Use 'high'").click()
    expect(user.claim).to_have_value("low > (high, ego)")
    user.paste(sd, "1\t2\t3\t4")
    expect(user.new).to_contain_text("Nothing was pasted")
    sd.fill("0.47")
    assert user.report().evaluate("() => scrollY") == 900
    expect(page.locator(".problem")).to_have_count(0)
    expect(page.locator("#yaml")).to_have_value(fischer)

    # A reload keeps even what is not yet a spec.
    user.field("Group 2", user.original).fill("low")
    expect(user.original).to_contain_text("Another row is also called 'low'")
    page.reload()
    expect(user.field("Group 2", user.original)).to_have_attribute("aria-invalid", "true")


def test_an_older_answer_never_replaces_a_newer_one(page, user, start, fischer):
    start(fischer)
    user.report()
    held = []
    page.route("**/api/report", lambda route: held.append(route), times=1)
    user.title.fill("Older")
    while not held:
        page.wait_for_timeout(20)
    expect(page.get_by_text("Out of date", exact=True)).to_be_visible()
    expect(page.locator("#stage")).to_contain_text(" s")
    with page.expect_request("**/api/cancel"):
        user.button("Stop").click()
    expect(user.status).to_have_text("Stopped.")
    page.route("**/api/report", lambda route: held.append(route), times=1)
    user.button("Compute the report").click()
    expect(page.locator("#stage")).to_contain_text(" s")
    with page.expect_request("**/api/cancel"):
        user.title.fill("Newer")
    expect(user.report().locator("h1")).to_have_text("Newer")
    with suppress(Error):  # the page may have hung up
        held[0].fulfill(json={"html": "<main><h1>Older</h1></main>", "problems": []})
    page.wait_for_timeout(200)
    expect(user.report().locator("h1")).to_have_text("Newer")


def test_a_file_s_columns_values_counts_and_questions(user, start, fischer, tmp_path):
    start(fischer.replace("h_rf:", "unfinished:"))
    user.button("Remove it").click()
    user.have(user.new, "A data file")
    with zipfile.ZipFile(tmp_path / "paper.docx", "w") as docx:
        docx.writestr("word/document.xml", "<w/>")
    (tmp_path / "empty.csv").touch()
    write_csv(tmp_path / "note.csv", [HEADER, *ROWS, ["Note: a, b, c, d, and e"]])
    reasons = {"paper.docx": "is a document", "empty.csv": "is empty", "note.csv": "line 62"}
    for name, reason in reasons.items():
        user.upload(user.new, tmp_path / name)
        expect(user.new.locator(".problem")).to_contain_text(reason)

    book = Workbook()
    book.active.append(["Readme", "for this file"])
    for row in (HEADER, *ROWS):
        (book["Data"] if "Data" in book else book.create_sheet("Data")).append(row)
    book.save(tmp_path / "book.xlsx")
    user.upload(user.new, tmp_path / "book.xlsx")
    expect(user.new.locator(".preview th")).to_have_text(HEADER)
    assert "sheet" not in user.spec()["new"]["data"]
    book.copy_worksheet(book["Data"]).append([60, "low", "yes", 1])
    book.save(tmp_path / "book.xlsx")
    user.upload(user.new, tmp_path / "book.xlsx")
    user.button("Data", user.new.locator(".question")).first.click()
    user.upload(user.new, tmp_path / "book.xlsx")
    expect(user.field("Sheet")).to_have_value("Data")
    user.pick("Outcome column", "score")
    user.pick("Group column", "condition")
    user.button("Add a rule").click()
    user.pick("Column 1", "attentive")
    user.new.get_by_label("yes (54)").check()
    expect(user.new).to_contain_text("attentive is yes: removes 6 participants")

    # The workbook's sheet must not stay behind, and people with two rows are asked about.
    user.upload(user.new, write_csv(tmp_path / "twice.csv", [HEADER, *ROWS, *ROWS]))
    user.new.locator(".answers button").first.click()
    expect(user.new).to_contain_text("Analysed: 54 participants, 108 rows")
    assert user.spec()["new"]["data"] == {
        "file": "twice.csv",
        "outcome": "score",
        "group": "condition",
        "where": {"attentive": "yes"},
        "participant": "id",
    }

    # A hint that names a key leads to its field, which was folded away.
    noted = [HEADER, *ROWS, [60, "3", "yes", "refused"]]
    user.upload(user.new, write_csv(tmp_path / "noted.csv", noted))
    user.button("It is 'ego'").click()
    expect(user.field("Value 1: Group")).to_have_value("ego")
    expect(user.new.locator(".problem")).to_contain_text("Correct the cell")
    user.button("Missing codes", user.new.locator(".problem")).click()
    expect(user.field("Missing codes")).to_be_focused()


def test_an_example_works_on_a_narrow_screen(page, user, start):
    page.set_viewport_size({"width": 360, "height": 700})
    start("")
    user.menu("open", "factorial").click()
    expect(user.new.locator(".preview")).to_be_visible()
    for part in ("body", "#form-view"):
        assert page.locator(part).evaluate("part => part.scrollWidth") <= 360
    unlabelled = """fields => fields.filter(
        field => field.checkVisibility() && !field.labels.length && !field.ariaLabel).length"""
    assert page.locator("input, select, textarea").evaluate_all(unlabelled) == 0
    page.get_by_role("button", name="Report", exact=True).click()
    title = Document.read(examples()["factorial"]).tree["title"]
    expect(user.report().get_by_role("heading", name=title)).to_be_visible()


def test_what_decides_the_answer_is_asked_and_not_assumed(user, start):
    start("original: {n: 200, estimates: {treated: {value: 1.8, ci: [1.2, 2.7]}}}")
    expect(user.original.locator(".problem")).to_contain_text("Is this an odds ratio?")
    cut_short = "cells => cells.filter(cell => cell.scrollWidth > cell.clientWidth).length"
    assert user.original.locator("th, input.number").evaluate_all(cut_short) == 0
    user.button("Yes, or a risk").click()
    expect(user.field("Compare with")).to_have_value("1")
    user.page.get_by_title("Add to the claim").click()
    user.field("Target power").fill("90%")
    expect(user.report()).to_contain_text("90%")

    user.have(user.original, "A result from a paper")
    user.claim.fill("")
    user.field("The result, as printed").fill("r(83) = −.41")
    user.button("An effect in the original's direction").click()
    expect(user.field("Compare")).to_have_count(0)
    expect(user.report()).to_contain_text("−.41")


def test_values_typed_before_there_is_a_file_and_picked_after_recoding(user, start, tmp_path):
    plan = "plan: {data: {outcome: score, recode: {attentive: {yes: 1, no: 0}}, where: {id: 1}}}"
    start(f"original: {{groups: {{low: {{n: 20, events: 4}}}}}}\n{plan}")
    user.button("Add a group").click()
    user.field("Group 2").fill("high")
    user.field("Group 2: n").fill("20")
    expect(user.original.locator(".prompt")).to_contain_text("Events")

    for typed, answer, kept in (("19, 20", "2 values", ["19", "20"]), ("a, b", "One", ["a, b"])):
        user.plan.locator(".entry.boxed .item input").first.fill(typed)
        user.button(answer, user.plan).click()
        assert user.spec()["plan"]["data"]["where"]["id"][: len(kept)] == kept

    user.have(user.new, "A data file")
    user.upload(user.new, write_csv(tmp_path / "rows.csv", [HEADER, *ROWS]))
    user.pick("Column 1", "attentive")
    expect(user.plan.get_by_label("1 (54)")).to_be_visible()


def test_a_second_outcome_and_a_check_share_the_file(user, start, tmp_path):
    groups = "{low: {n: 20, mean: 2, sd: 1}, high: {n: 20, mean: 1, sd: 1}}"
    start(f"original: {{groups: {groups}}}\nh_rf: low > high")
    user.have(user.new, "A data file")
    rows = [[i, ("low", "high")[i % 2], i % 5, i * 7 % 11, i % 3 - 4 * (i % 2)] for i in range(60)]
    user.upload(user.new, write_csv(tmp_path / "a.csv", [["id", "g", "x", "y", "felt"], *rows]))
    user.pick("Outcome column", "x")
    user.pick("Group column", "g")
    user.button("Add another outcome").click()
    user.page.keyboard.type("help")
    second = user.original.locator(".entry.boxed").last
    user.have(second, "A result from a paper")
    user.field("The result, as printed").fill("t(38) = 2.5")
    user.pick("Did the same people meet both conditions?", "between")
    user.field("Outcome column", second).select_option("y")
    user.field("Comparisons", second).fill("high > low")

    test = user.step("The test")
    user.button("Add a check").click()
    user.page.keyboard.type("manipulation")
    user.field("Outcome column", test).select_option("felt")
    test.get_by_title("Add to the claim").click()
    expect(user.report()).to_contain_text("anipulation")
    spec = user.spec()
    assert spec.keys() == {"outcomes", "controls", "new"}
    assert [x["data"]["outcome"] for x in spec["outcomes"].values()] == ["x", "y"]
    assert spec["new"] == {"data": {"file": "a.csv", "group": "g"}}


GROUPS = "original: {groups: {low: {n: 20, mean: 2, sd: 1}, high: {n: 20, mean: 1, sd: 1}}}"


def test_what_is_one_outcome_s_own_stays_with_it_when_another_is_added(user, start):
    spec = start("")
    write_csv(spec.with_name("two.csv"), [["g", "x", "y"], *([x[1], x[3], x[0] % 7] for x in ROWS)])
    start(
        f"{GROUPS}\nh_rf: low > high\nh_a: {{means: {{low: 1, high: 1}}}}\n"
        "plan: {smallest_effect: 0.4, data: {outcome: x}}\n"
        "new: {data: {file: two.csv, group: g, outcome: y, where: {g: [low, high]}}}"
    )
    user.report()
    user.button("Add another outcome").click()
    user.page.keyboard.type("other")
    expect(user.page.locator("#yaml")).to_have_value(re.compile("other"))
    tree = user.spec()
    first = tree["outcomes"]["x"]
    assert (first["data"]["outcome"], first["new"]["data"]["outcome"]) == ("x", "y")
    assert first["new"]["data"]["file"] == tree["new"]["data"]["file"] == "two.csv"
    assert first.keys() >= {"smallest_effect", "h_a"}
    assert "h_a" not in tree and not tree.get("plan")


def test_a_list_in_place_of_one_column_is_not_locked_unasked(user, start):
    start(f"{GROUPS}\nh_rf: low > high\nplan: {{n: 20, data: {{outcome: 'Q1, Q2'}}}}")
    expect(user.plan).to_contain_text("Is “Q1, Q2” the name of one column?")
    expect(user.button("Lock the plan")).to_be_disabled()
    user.button("It is one column").click()
    expect(user.button("Lock the plan")).to_be_enabled()
    assert user.spec()["plan"]["data"]["outcome"] == "Q1, Q2"


def test_columns_side_by_side_are_pointed_to_and_a_formula_s_values_are_ticked(user, start):
    write_csv(start("").with_name("wide.csv"), [HEADER, *ROWS])
    start(f"{GROUPS}\nnew: {{data: {{file: wide.csv, compute: {{first: 'left(condition, 1)'}}}}}}")
    expect(user.original.get_by_role("radio", name="effect sizes")).to_have_count(0)
    user.button("A column per condition", user.new.locator(".remark")).click()
    expect(user.field("Condition 1")).to_be_focused()
    user.button("Add a rule", user.new).click()
    user.pick("Column 1", "first")
    expect(user.new).to_contain_text("Say which values to keep")
    user.new.get_by_label("h (20)").check()
    expect(user.new).to_contain_text("removes 40 rows")
