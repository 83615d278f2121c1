"""`replicate run`."""

from collections.abc import Sequence
from pathlib import Path

from .. import formatting as fmt
from ..analysis.caveats import VERDICT_NAMES
from ..analysis.descriptives import Json
from ..errors import Location, Problem
from ..pipeline import compute, publish, site_problems
from ..report import words
from ..report.render import Renderer
from ..spec.document import Document
from .console import complain, say


def run_paths(
    paths: list[Path],
    output: Path,
    formats: Sequence[str],
    jobs: int | None,
    templates: Path | None,
) -> int:
    return _run_one(Document.read(paths[0]), output, formats, Renderer(templates))


def _run_one(document: Document, output: Path, formats: Sequence[str], renderer: Renderer) -> int:
    result = compute(document)
    published = publish(result, output / document.name, formats, renderer)
    _summarise(result)
    for path in published.paths:
        say(f"Wrote {path}")
    hint = "Correct its rows, or leave the site out on purpose with where."
    problems = published.problems + [
        Problem(f"the site {site} is left out: {why}", hint, location=Location(str(document.path)))
        for site, why in site_problems(result)
    ]
    complain(problems)
    return 1 if problems else 0


def _summarise(result: Json) -> None:
    say(result["title"])
    for entry in result["hypotheses"]:
        power = f"power {fmt.equals(fmt.chance(entry['power'], 2, result['target_power']))}"
        if result["new"]:
            p = fmt.p_value(entry["p_value"], result["alpha"], entry["p_value_is_bound"])
            figures = f"p {fmt.equals(p)}, {power}"
        else:
            figures = f"{power} with {words.sizes(entry['n'], result)}"
        say(f"  {entry['name']}: {VERDICT_NAMES[entry['verdict']]}; {figures}")
        for note in entry["notes"]:
            say(f"    - {note['text']}")
    if lock := result["registration"]["lock"]:
        count = len(lock["deviations"])
        say(f"  Deviations from the lock: {count}" if count else "  As registered.")
