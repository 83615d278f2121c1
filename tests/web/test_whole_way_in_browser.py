"""From a paper's sentence to a final Word report, by keyboard alone."""

import json
import zipfile

import docx
import numpy as np
from playwright.sync_api import expect

SENTENCE = "Those given power took more risks than controls, t(58) = 2.41, p = .019."


def plan_and_lock(user):
    page, original, plan = user.page, user.original, user.plan
    user.key_in(original.get_by_role("radio").first, " ")
    user.key_in(user.field("The result, as printed"), SENTENCE)
    expect(original.locator(".remark")).to_contain_text("Read as a t test with 58 df")

    user.key_in(user.field("Compare"), "power", then=["Tab", "Tab"])
    user.key_in(user.field("Compare with"), "control", then=["Tab", "Enter"])
    expect(user.claim).to_have_value("power > control")
    user.key_in(original.locator(".answers button").first, then=["Enter"])
    expect(user.status).to_contain_text("per group")
    user.key_in(user.button("Use: Original effect"), then=["Enter"])

    user.key_in(plan.locator(".more summary"), then=["Enter"])
    user.key_in(
        plan.locator(".more").get_by_role("button", name="Rules for the data"), then=["Enter"]
    )
    user.key_in(user.field("Outcome column"), "risk")
    user.key_in(user.field("Group column"), "condition")
    user.key_in(user.button("Add a rule"), then=["Enter"])
    page.keyboard.type("attention")
    user.key_in(user.field("Column 1: Keep"), "passed")
    user.key_in(user.title, "Power and risk")

    user.report()
    user.key_in(user.button("Lock the plan"), then=["Enter"])
    expect(page.locator("#lock-status")).to_contain_text("Locked")
    return save(user)


def save(user):
    user.tab_to(user.button("Save the study", user.step("Lock and save")))
    return user.saved_by(lambda: user.page.keyboard.press("Enter"))


def write_rows(path):
    rng, rows = np.random.default_rng(1), ["id,condition,attention,risk"]
    for i in range(200):
        group, attention = ("control", "power")[i % 2], "passed" if i > 9 else "failed"
        rows.append(f"{i},{group},{attention},{rng.normal(5 + 0.8 * (i % 2)):.2f}")
    path.write_text("\n".join(rows))
    return path


def test_from_a_sentence_to_a_locked_plan_and_on_to_word(page, user, start, command, tmp_path):
    def press():
        page.keyboard.press("Enter")

    start("")
    locked = plan_and_lock(user).rename(tmp_path / "locked.zip")

    page.evaluate("sessionStorage.clear()")
    start("")
    user.key_in(page.locator("#open-menu summary"), then=["Enter"])
    user.tab_to(user.button("Open a saved study"))
    user.choose(press, locked)
    expect(user.title).to_have_value("Power and risk")
    user.key_in(user.new.get_by_role("radio", name="Not run yet"), then=["ArrowDown"] * 3)
    user.tab_to(user.button("Choose a file"))
    user.choose(press, write_rows(tmp_path / "risk.csv"))
    expect(user.new).to_contain_text("attention is passed: removes 10 participants")
    expect(user.report()).to_contain_text("As registered")
    expect(user.status).to_have_text("Conclusion: replicated.")

    user.key_in(page.get_by_label("Include the data files"), " ")
    with zipfile.ZipFile(save(user)) as archive:
        archive.extractall(tmp_path / "study")
    user.tab_to(page.locator("#download-menu summary"))
    press()
    user.tab_to(user.button("Word"))
    text = " ".join(part.text for part in docx.Document(user.saved_by(press)).paragraphs)
    assert all(words in text for words in ("Power and risk", "Replicated", "As registered"))

    assert command("run", "study/mine.yaml", "--format", "json", "-o", "out").status == 0
    run = json.loads((tmp_path / "out" / "mine.json").read_bytes())
    assert run["registration"]["lock"]["status"] == "as_registered"
    assert run == json.loads(user.download("JSON").read_bytes())
