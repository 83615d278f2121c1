"""From an edit in the interactive page to its new report on screen, pause for typing included."""

import math
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import median

import numpy as np
from playwright.sync_api import Browser, sync_playwright

from yardsticks import baseline_seconds

LAUNCHER = Path(__file__).resolve().parent.parent / "replicate.py"
BROWSERS = {
    "chromium": shutil.which("chromium"),
    "firefox": shutil.which("firefox-esr") or shutil.which("firefox"),
}
LIMIT = 3.0
EDITS = 7
# Where the servers keep their secret, in place of the user's own settings.
SETTINGS = tempfile.TemporaryDirectory()

# Timed inside the page, up to the first frame that is painted with the report in it.
_TIMED_EDIT = """async (field, value) => {
  const start = performance.now();
  field.value = value;
  field.dispatchEvent(new Event("input"));
  while (document.body.dataset.state === "working") await new Promise(requestAnimationFrame);
  await new Promise(requestAnimationFrame);
  if (document.body.dataset.state !== "current") throw new Error("the edit gave no report");
  return (performance.now() - start) / 1000;
}"""


@contextmanager
def serving(*arguments: object, **variables: str) -> Iterator[tuple[str, subprocess.Popen]]:
    """`replicate serve` in a process of its own, with the address that it printed."""
    command = [sys.executable, str(LAUNCHER), "serve", "--no-browser", *map(str, arguments)]
    env = os.environ | {"XDG_CONFIG_HOME": SETTINGS.name} | variables
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=env) as process:
        try:
            yield process.stdout.readline().split()[-1], process
        finally:
            process.terminate()


@contextmanager
def launched(name: str, **options) -> Iterator[Browser]:
    """One of BROWSERS, as the system installed it."""
    if name == "firefox":
        # This channel speaks WebDriver BiDi, which needs no build of Playwright's own.
        options["channel"] = "moz-firefox"
        # The list of downloads would take the keyboard away from the page.
        options["firefox_user_prefs"] = {
            "browser.download.alwaysOpenPanel": False,
            "browser.download.panel.shown": True,
        }
    else:
        options["args"] = ["--disable-background-networking", "--disable-component-update"]
    with sync_playwright() as playwright:
        yield getattr(playwright, name).launch(executable_path=BROWSERS[name], **options)


def _spec(rng: np.random.Generator, groups: int) -> str:
    names = [f"g{i}" for i in range(groups)]
    lines = []
    for study, step, n in (("original", 0.6, 40), ("new", 0.0, 120)):
        lines += [f"{study}:", "  groups:"]
        for i, name in enumerate(names):
            # The new study's first group lies well below the others, against the claim.
            mean = rng.normal(-step * i - 0.6 * (study == "new" and i == 0), 0.05)
            size, sd = n + rng.integers(10), rng.uniform(0.9, 1.1)
            lines.append(f"    {name}: {{n: {size}, mean: {mean:.2f}, sd: {sd:.2f}}}")
    return "\n".join([*lines, f"h_rf: {' > '.join(names)}", ""])


def _seconds(browser: Browser, rng: np.random.Generator, groups: int) -> float:
    with tempfile.TemporaryDirectory() as folder:
        (spec := Path(folder) / "spec.yaml").write_text(_spec(rng, groups))
        with serving(spec, "--port", 0) as (address, _):
            page = browser.new_page()
            page.goto(address)
            page.wait_for_selector("body[data-state=current]")
            field = page.get_by_role("region", name="New study").get_by_label("Group 2: Mean")
            means = rng.normal(0, 0.05, EDITS)
            times = [field.evaluate(_TIMED_EDIT, f"{mean:.3f}") for mean in means]
            page.close()
    return median(times)


def measure(seed: int) -> list[tuple[str, float, float]]:
    """Each case's label, its time in units of B, and its limit."""
    rng, unit = np.random.default_rng(seed), baseline_seconds()
    with launched("chromium") as browser:
        return [
            (f"page: edit to report, {groups} groups", _seconds(browser, rng, groups) / unit, limit)
            for groups, limit in ((3, LIMIT), (8, math.inf))
        ]
