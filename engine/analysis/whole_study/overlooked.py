"""A file's column of stimuli, clusters or sites that the spec is silent about.

The study is analysed with that column too. It matters only if a conclusion or a control changes.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, TypeVar

from ... import progress
from ...data.cells import Overlooked
from ...errors import Answer, InputError, Problem
from ...notes import Note
from ...result.hypotheses import HypothesisResult
from ...result.whole import WholeResult
from ...spec.analyses import PLURALS
from ...spec.document import Document
from ...spec.outcomes import control_of
from ...spec.sources import RawData
from ...studies.evidence import Evidence
from ...studies.forms.raw_file import RawFile
from ...verdicts import CONCLUSION_NAMES
from ..comparisons import comparisons
from ..finished.concluding import conclude
from ..predictive_check import check_of
from ..prepare import Replication, with_new_form
from ..site_effects import OverSites
from .control_tests import ControlStandards, tested_control
from .controls import Control
from .prepare_whole import WholeStudy

T = TypeVar("T", Replication, Control)

_PASSED = {True: "passed", False: "failed"}
# A column that would lose more of the sample than this does not describe its design.
_MOST_LOST = 0.1
# With fewer values, a column that no model can take is unlikely to be a sample of anything.
_FEWEST_SAMPLED = 5


@dataclass(frozen=True, slots=True)
class _Difference:
    column: Overlooked
    data: RawData
    document: Document
    # The hypotheses that it concerns, and the label of the control that changes, if one does.
    entries: list[HypothesisResult]
    control: str | None
    before: str
    after: str


def ask_about_overlooked(study: WholeStudy, result: WholeResult, document: Document) -> None:
    for difference in _differences(study, result, document):
        column, key, data = difference.column.column, difference.column.key, difference.data
        plural = PLURALS[key]
        ignored = Answer(f"Ignore it, and conclude about these {plural} only", (key,), "none")
        if key == "site":
            ignored = Answer(
                "Ignore it: all are one sample", ("confirmed",), [*data.confirmed, column]
            )
        changed = f"the control “{difference.control}”" if difference.control else "the conclusion"
        problem = Problem(
            f"the column '{column}' looks like {difference.column.values:,} {plural}, and "
            f"allowing for them changes {changed}",
            f"It is “{difference.before}” without them, and “{difference.after}” with them.",
            answers=(Answer(f"They are {plural}: allow for them", (key,), column), ignored),
        )
        with difference.document.located():
            raise InputError(problem.under("new", RawFile.key))


def note_overlooked(study: WholeStudy, result: WholeResult, document: Document) -> None:
    """A registered analysis stands, with what would differ beside its conclusion."""
    plan = study.first.spec.plan
    planned = {"site": plan.sites, "cluster": plan.cluster, "stimulus": plan.stimulus}
    for difference in _differences(study, result, document):
        note = Note.of(
            "column_overlooked",
            column=difference.column,
            plural=PLURALS[difference.column.key],
            is_planned=bool(planned[difference.column.key]),
            control=difference.control,
            conclusion=difference.after,
        )
        for entry in difference.entries:
            entry.notes.insert(0, note)


def _differences(
    study: WholeStudy, result: WholeResult, document: Document
) -> Iterator[_Difference]:
    for name, replication in study.outcomes.items():
        own, read = result.outcomes[name], partial(with_new_form, replication)
        for column, data, other in _tried(replication, replication.as_given.new, read):
            if other is None:
                _note_unfitted(column, own.hypotheses)
                continue
            other = replace(other, control_failed=own.control_failed)
            assert other.new
            for question, entry in zip(other.questions, own.hypotheses, strict=True):
                new = OverSites(other.new, comparisons(question.hypothesis)).judged
                rejects = check_of(other, question, new.study).decides
                after = conclude(other.key_parts[question], new, rejects)
                if entry.conclusion and after != entry.conclusion:
                    words = CONCLUSION_NAMES[entry.conclusion], CONCLUSION_NAMES[after]
                    yield _Difference(column, data, replication.document, [entry], None, *words)
    every = [entry for outcome in result.outcomes.values() for entry in outcome.hypotheses]
    for name, control in study.controls.items():
        for column, data, again in _tried(control, control.new, control.with_new_form):
            if again is None:
                continue
            passed = bool(tested_control(again, ControlStandards.of(study)).passed)
            if passed != result.controls[name].passed:
                where, label = control_of(document, name), control.spec.outcome
                words = _PASSED[not passed], _PASSED[passed]
                yield _Difference(column, data, where, every, label, *words)


def _note_unfitted(column: Overlooked, entries: list[HypothesisResult]) -> None:
    if column.key != "site" and column.values >= _FEWEST_SAMPLED:
        note = Note.of("column_unfitted", column=column, plural=PLURALS[column.key])
        for entry in entries:
            entry.notes.insert(0, note)


def _tried(
    tested: T, new: Evidence | None, read: Callable[[RawFile], T]
) -> Iterator[tuple[Overlooked, RawData, T | None]]:
    """Each overlooked column, the file's rules, and the study read with it; None if refused."""
    form, planned, analysed = tested.spec.new, tested.spec.plan.data, set()
    if not (isinstance(form, RawFile) and new and new.file.source):
        return
    form = form.under(planned) if planned else form
    for column in new.file.source.overlooked:
        # Clusters are part of what random sites differ by.
        if column.column in analysed or (column.key == "cluster" and new.has_random_sites):
            continue
        progress.report(f"Trying the column “{column.column}”")
        keys = _sites_in_a_mixed_model(form.data, new) | {column.key: column.column}
        try:
            other = read(form.model_copy(update={"data": form.data.model_copy(update=keys)}))
        except InputError:
            yield column, form.data, None
            continue
        if other.new and tested.new and other.new.total_n >= (1 - _MOST_LOST) * tested.new.total_n:
            analysed.add(column.column)
            yield column, form.data, other


def _sites_in_a_mixed_model(data: RawData, new: Evidence) -> dict[str, Any]:
    """Random sites are clusters there, and fixed ones a covariate."""
    if not data.site:
        return {}
    keys: dict[str, Any] = {"site": None, "across_sites": None, "moderator": []}
    if data.identifiers:
        keys["participant"] = list(dict.fromkeys([data.site, *data.identifiers]))
    if new.has_random_sites:
        return keys | {"cluster": data.site}
    return keys | {key: [*getattr(data, key), data.site] for key in ("covariates", "categories")}
