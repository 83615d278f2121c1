"""`replicate run` on many replications."""

import sys
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import count
from pathlib import Path

from .. import progress
from ..project.build import Build
from ..project.member_status import MemberStatus
from ..project.members import gather
from ..project.problems import by_rows
from ..project.worker import Settings
from ..verdicts import CONCLUSION_NAMES
from .console import complain, describe_table, say, say_written
from .status import STATUS

_INTERRUPTED = 130


def run_project(paths: list[Path], settings: Settings, jobs: int | None) -> int:
    try:
        return _run(paths, settings, jobs)
    except KeyboardInterrupt:
        say(
            "Stopped, and the overview is not up to date. Run again to go on from here.", error=True
        )
        return _INTERRUPTED


def _run(paths: list[Path], settings: Settings, jobs: int | None) -> int:
    project = gather(paths, settings.output)
    for spec, table in project.tables.items():
        describe_table(spec, table)
    progress.report("Analysing")
    build = Build(project, settings)
    say(f"Replications: {len(project.members):,}, of which {len(build.pending):,} to run.")
    with _progress(len(build.pending)) as tell:
        build.run(jobs, tell)
    statuses = build.statuses
    problems = by_rows((x.member.row, problem) for x in statuses for problem in x.problems)
    complain(problems)
    conclusions = Counter(name for status in statuses for name in _conclusions(status))
    for name, times in conclusions.most_common():
        say(f"{times:>7,}  {name}")
    progress.report("Writing the overview")
    index = build.write_index()
    say_written(replace(index, remarks=build.remarks + index.remarks), "Up to date:")
    complain(index.problems)
    return 1 if problems or index.problems else 0


def _conclusions(status: MemberStatus) -> list[str]:
    if status.summary is None:
        return ["not analysed"]
    conclusions = [hypothesis.conclusion for hypothesis in status.summary.hypotheses]
    return [CONCLUSION_NAMES[conclusion] if conclusion else "planned" for conclusion in conclusions]


@contextmanager
def _progress(total: int) -> Iterator[Callable[[MemberStatus], None]]:
    if not (total and sys.stdout.isatty()):
        finished = count(1)
        yield lambda x: say(
            f"[{next(finished)}/{total}] {x.member.id}: {'; '.join(_conclusions(x))}"
        )
        return

    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn

    columns = BarColumn(), MofNCompleteColumn(), TimeRemainingColumn()
    with STATUS.aside(), Progress(*columns, refresh_per_second=4, transient=True) as bar:
        task = bar.add_task("", total=total)
        yield lambda _: bar.advance(task)
