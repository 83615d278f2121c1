"""Remakes the pictures of the README and the guides. Run: python benchmarks/screenshots.py"""

import io
import tempfile
from pathlib import Path

import numpy as np
from PIL import Image
from playwright.sync_api import Locator, Page
from web import launched, serving

import replicheck

ROOT = Path(__file__).resolve().parent.parent

PLAN = """
title: Checklists and proofreading
original:
  groups:
    checklist: {n: 40, mean: 5.60, sd: 1.10}
    control: {n: 40, mean: 4.70, sd: 1.20}
h_rf: checklist > control
"""
REPORT = """
title: Gratitude letters and mood
original:
  statistic: {test: 't(58) = 2.41, p = .019', design: between}
new:
  data: {file: results.csv, outcome: mood, group: condition, where: {attention: passed}}
h_rf: letter > diary
"""


def invented_rows() -> str:
    rng, rows = np.random.default_rng(1), ["id,condition,attention,mood"]
    for person in range(1, 331):
        condition, mean = (("letter", 5.3), ("diary", 4.8))[person % 2]
        attention = "failed" if rng.random() < 0.04 else "passed"
        rows.append(f"{person},{condition},{attention},{min(rng.normal(mean), 7):.1f}")
    return "\n".join(rows)


def save(part: Page | Locator, name: str, **options: object) -> None:
    """With few colours, to keep the files small."""
    image = Image.open(io.BytesIO(part.screenshot(**options))).convert("RGB")
    image.quantize(128, Image.Quantize.MAXCOVERAGE).save(ROOT / "docs" / name, optimize=True)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, launched("chromium") as browser:
        spec = Path(folder) / "study.yaml"
        spec.write_text(PLAN)
        spec.with_name("results.csv").write_text(invented_rows())
        with serving(spec, "--port", 0) as (address, _):
            page = browser.new_page(viewport={"width": 1100, "height": 760})
            page.goto(address)
            page.wait_for_selector("body[data-state=current]")
            save(page, "screenshots/plan.png")
            page.get_by_role("button", name="Lock the plan").click()
            page.get_by_text("Locked, with the fingerprint").wait_for()
            save(page.get_by_role("region", name="Lock and save"), "screenshots/lock.png")

            spec.write_text(REPORT)
            page = browser.new_page(viewport={"width": 1100, "height": 760})
            page.goto(address)
            page.wait_for_selector("body[data-state=current]")
            page.get_by_role("region", name="New study").evaluate("step => step.scrollIntoView()")
            save(page, "screenshots/report.png")

        report = spec.with_name("fischer.html")
        replicheck.run(ROOT / "specs" / "fischer.yaml").write(report)
        page = browser.new_page(viewport={"width": 830, "height": 1000}, device_scale_factor=1.5)
        page.goto(report.as_uri())
        last = page.locator(".answers").bounding_box()
        first_screen = {"x": 0, "y": 0, "width": 830, "height": last["y"] + last["height"] + 8}
        save(page, "report.png", clip=first_screen)


if __name__ == "__main__":
    main()
