"""`replicate run`."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from .. import formatting as fmt
from ..project.names import SUMMARY, file_stems
from ..project.problems import site_left_out
from ..report.files.stamps import read_stamp
from ..report.render import Renderer
from ..spec.document import Document
from ..verdicts import VERDICT_NAMES
from .console import COLOURS, complain, say, say_written

if TYPE_CHECKING:
    from ..result.whole import WholeResult


def run_paths(
    paths: list[Path],
    output: Path,
    formats: Sequence[str],
    jobs: int | None,
    templates: Path | None,
) -> int:
    if len(paths) == 1 and not paths[0].is_dir():
        document = Document.read(paths[0])
        if not document.has_table:
            return _run_one(paths[0], document, output, formats, Renderer(templates))

    from ..project.worker import Settings
    from .project import run_project

    return run_project(paths, Settings(output, tuple(formats), templates), jobs)


def _run_one(
    spec: Path, document: Document, output: Path, formats: Sequence[str], renderer: Renderer
) -> int:
    # Imported late, so that a project in which nothing changed never loads the statistics.
    from ..pipeline import compute, publish

    result = compute(document)
    in_project = read_stamp(output / SUMMARY) is not None
    # A project keeps some names for itself.
    stem = file_stems([(document.name, None)])[0] if in_project else document.name
    published = publish(result, output / stem, formats, renderer, spec)
    _summarise(result)
    say_written(published)
    if in_project:
        say(f"The overview and summary.csv in {output} are not updated: run the project for that.")
    left_out = [site_left_out(*site, spec) for site in result.site_problems.items()]
    problems = published.problems + left_out
    complain(problems)
    return 1 if problems else 0


def _summarise(whole: "WholeResult") -> None:
    from ..report.wording import effect_words

    say(whole.title)
    if whole.is_plan:
        _summarise_plan(whole)
    for name, control in whole.controls.items():
        if control.passed is not None:
            outcome, colour = ("passed", None) if control.passed else ("failed", "red")
            say(f"  Control {name}: {outcome}", colour=colour)
    for one in whole.hypotheses:
        entry, result = one.entry, one.result
        if entry.statements is None or entry.p_value is None:
            continue
        p = fmt.equals(fmt.p_value(entry.p_value, result.alpha, bool(entry.p_value_is_bound)))
        power = fmt.equals(fmt.chance(entry.power, 2, result.target_power))
        say(f"  {one.name}: {entry.statements.headline}", colour=COLOURS[entry.conclusion])
        for effect in entry.statements.effects:
            say(f"    {effect_words.in_both(effect, result)}")
        for sites in entry.leading_heterogeneity:
            if ends := sites.prediction_interval:
                tau, interval = fmt.number(sites.tau or 0, sites.spread), sites.interval_text(ends)
                say(f"    {len(sites.sites)} sites: τ = {tau}, prediction interval {interval}")
        say(f"    Prior predictive check: {VERDICT_NAMES[entry.verdict]}; p {p}, power {power}")
        for note in entry.cautions:
            say(f"    - {note.text}")
    if lock := whole.registration.lock:
        say(f"  {lock.in_words}")


def _summarise_plan(whole: "WholeResult") -> None:
    from ..report.wording import plan_text

    lines = plan_text.summary(whole)
    for one in whole.hypotheses:
        lines += plan_text.remedy_lines(one, whole)
    for line in (*lines, *plan_text.advice(whole, "run: replicate lock --amend")):
        say(f"  {line}")
