"""Keeping, locking and saving work, in headless Chromium and Firefox."""

import zipfile
from urllib.parse import urlsplit

from browsing import User
from playwright.sync_api import expect
from web import serving

from replicheck.registration.lock_file import read_lock
from replicheck.spec.document import Document


def save(spec, text):
    """As editors do: write another file, and rename it."""
    (draft := spec.with_suffix(".tmp")).write_text(text, encoding="utf-8")
    draft.replace(spec)


def test_what_is_set_aside_or_removed_comes_back(page, user, start, fischer):
    start(fischer.replace("(high, ego)", "unfinished"))
    before = user.spec()
    user.have(user.new, "Not run yet")
    assert "new" not in user.spec()
    user.button("YAML").first.click()
    page.locator("#yaml").fill(page.locator("#yaml").input_value().replace("0.05", "0.01"))
    user.button("Form").click()
    expect(user.field("Significance level, α")).to_have_value("0.01")
    user.have(user.new, "Means or counts")
    assert user.spec() == before | {"alpha": "0.01"}

    user.button("Remove Group 2", user.new).click()
    user.menu("open", "Start empty").click()
    expect(user.title).to_have_value("")
    for _ in range(2):
        page.keyboard.press("Control+z")
    assert user.spec() == before | {"alpha": "0.01"}
    user.button("Redo").click()
    assert list(user.spec()["new"]["groups"]) == ["low", "ego"]


def test_the_file_is_followed_but_edits_and_drafts_are_kept(page, user, start, served):
    spec = start("title: First\n")
    save(spec, "title: Second\noriginal: {data: {file: rows.csv, outcome: y}}\n")
    expect(user.status).to_contain_text("no file rows.csv")
    save(spec.with_name("rows.csv"), "y\n1\n2\n4\n")
    expect(user.status).to_contain_text("State the claim")
    spec.with_name("rows.csv").unlink()

    user.title.fill("Mine")
    save(spec, "title: Third\n")
    user.button("Keep my edits").click()
    expect(user.title).to_have_value("Mine")
    assert spec.read_text() == "title: Third\n"
    save(spec, "title: Fourth\n")
    user.button("Load the file").click()
    expect(user.title).to_have_value("Fourth")

    # As in a new tab, after this one was closed.
    page.evaluate("sessionStorage.clear()")
    user.visit(served[0])
    user.button("Go on with it").click()
    expect(user.title).to_have_value("Mine")


def test_an_example_is_to_look_at_and_lends_only_its_shape(page, user, start):
    start("")
    user.menu("open", "Music and concentration").click()
    expect(user.report().locator("h1")).to_contain_text("Music and concentration")
    expect(user.field("Group 1: Mean")).to_be_disabled()
    expect(page.locator("#yaml")).not_to_be_editable()
    rows = user.original.locator("tbody tr").count()
    user.button("Start my own like this").click()
    expect(user.field("Group 1: Mean")).to_be_enabled()
    expect(user.original.locator("tbody tr")).to_have_count(rows)
    assert user.spec() == {"original": {}}


def test_a_lock_made_in_another_tab_is_never_lost(page, user, start, served, fischer):
    start(fischer.partition("new:")[0] + "h_rf: low > high\nplan: {n: 50}\n")
    user.title.fill("Old")
    other = User(page.context.new_page(), None)
    other.visit(served[0])
    user.title.fill("New")
    user.report()
    user.button("Lock the plan").click()
    expect(page.locator("#lock-status")).to_contain_text("Locked")
    other.button("Go on with it").click()
    expect(other.title).to_have_value("New")

    status = other.page.locator("#lock-status")
    expect(status).to_contain_text("Locked")
    other.button("Go on in a copy without the lock").click()
    expect(status).to_contain_text("Not locked")
    other.menu("open", "New locked").click()
    expect(status).to_contain_text("Locked")
    other.page.close()


def test_a_spec_s_own_data_file_is_still_followed_once_it_is_chosen(user, start, served):
    (rows := served[1].with_name("own.csv")).write_text("y\n1\n2\n4\n")
    start("original: {data: {file: own.csv, outcome: y}}\n")
    expect(user.original).to_contain_text("Analysed: 3")
    user.upload(user.original, rows)
    expect(user.page.locator("#undo")).to_have_attribute("title", "Undo: choosing own.csv")
    save(rows, "y\n1\n2\n4\n3\n")
    expect(user.original).to_contain_text("Analysed: 4")


def test_a_lock_is_amended_and_opens_with_its_spec(page, user, start, fischer, tmp_path):
    start(fischer.partition("new:")[0] + "h_rf: low > high\nplan: {n: 50}\n")
    user.button("Lock the plan").click()
    expect(page.locator("#lock-status")).to_contain_text("Locked")
    user.field("Significance level, α").fill("0.01")
    expect(page.locator(".departures")).to_have_text("α: locked .05; now .01")
    user.button("Amend the lock").click()
    expect(page.locator("#lock-status")).to_contain_text("Locked")
    with zipfile.ZipFile(saved := user.download("Study (zip)")) as archive:
        archive.extractall(tmp_path)
    spec, lock = tmp_path / "mine.yaml", tmp_path / "mine.lock.json"
    assert len(read_lock(spec).earlier) == 1

    user.choose(user.menu("open", "Open a saved study").click, spec)
    expect(page.locator("#lock-status")).to_contain_text("Not locked")
    user.choose(user.button("Add the lock").click, lock)
    expect(page.locator("#lock-status")).to_contain_text("Locked")
    user.menu("open", "Start empty").click()
    user.choose(user.menu("open", "Open a saved study").click, lock, spec)
    expect(page.locator("#lock-status")).to_contain_text("Locked")

    user.have(user.new, "A data file")
    user.upload(user.new, saved)
    user.button("Open it").click()
    expect(user.new.get_by_role("radio", name="Not run yet")).to_be_checked()


def test_work_goes_on_while_the_server_is_down_and_after_it_is_back(page, user, tmp_path):
    (rows := tmp_path / "rows.csv").write_text("y\n1\n2\n4\n")
    with serving("--port", 0) as (address, _):
        user.visit(address)
        user.have(user.original, "A data file")
        user.upload(user.original, rows)
        user.pick("Outcome column", "y")
        expect(user.original).to_contain_text("Analysed: 3")
    expect(page.locator("#connection")).to_contain_text("cannot reach")
    user.title.fill("While down: yes")
    assert Document.read(user.download("Study (zip)")).tree == {
        "original": {"data": {"file": "rows.csv", "outcome": "y"}},
        "title": "While down: yes",
    }
    with serving("--port", urlsplit(address).port):
        expect(user.status).to_contain_text("State the claim")
        expect(user.original).to_contain_text("Analysed: 3")
        expect(page.locator("#connection")).to_be_empty()
