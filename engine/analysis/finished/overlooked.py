"""A file's column of stimuli, clusters or sites that the spec is silent about.

The study is analysed with that column too. It matters only if a conclusion then differs.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from ... import progress
from ...data.cells import Overlooked
from ...errors import Answer, InputError, Problem
from ...notes import Note
from ...result.replication import ReplicationResult
from ...spec.analyses import PLURALS
from ...studies.forms.raw_file import RawFile
from ...verdicts import CONCLUSION_NAMES, Conclusion
from ..comparisons import comparisons
from ..predictive_check import check_of
from ..prepare import Replication, with_new_form
from ..site_effects import over_sites
from .concluding import conclude

# A column that would lose more of the sample than this does not describe its design.
_MOST_LOST = 0.1


@dataclass(frozen=True, slots=True)
class _Difference:
    column: Overlooked
    # The position of the hypothesis, and its conclusion with that column.
    hypothesis: int
    conclusion: Conclusion


def ask_about_overlooked(replication: Replication, result: ReplicationResult) -> None:
    for difference in _differences(replication, result):
        column, key = difference.column.column, difference.column.key
        plural, form = PLURALS[key], _raw_file(replication)
        ignored = Answer(f"Ignore it, and conclude about these {plural} only", (key,), "none")
        if key == "site":
            ignored = Answer(
                "Ignore it: all are one sample", ("confirmed",), [*form.data.confirmed, column]
            )
        before = result.hypotheses[difference.hypothesis].conclusion
        assert before
        problem = Problem(
            f"the column '{column}' looks like {difference.column.values:,} {plural}, and "
            "allowing for them changes the conclusion",
            f"It is “{CONCLUSION_NAMES[before]}” without them, and "
            f"“{CONCLUSION_NAMES[difference.conclusion]}” with them.",
            answers=(Answer(f"They are {plural}: allow for them", (key,), column), ignored),
        )
        with replication.document.located():
            raise InputError(problem.under("new", form.key))


def note_overlooked(replication: Replication, result: ReplicationResult) -> None:
    """A registered analysis stands, with what would differ beside its conclusion."""
    for difference in _differences(replication, result):
        note = Note.of(
            "column_overlooked",
            column=difference.column,
            plural=PLURALS[difference.column.key],
            conclusion=CONCLUSION_NAMES[difference.conclusion],
        )
        result.hypotheses[difference.hypothesis].notes.insert(0, note)


def _differences(replication: Replication, result: ReplicationResult) -> Iterator[_Difference]:
    new, analysed = replication.as_given.new, set()
    for column in new.source.overlooked if new and new.source else ():
        if column.column in analysed or (other := _with_column(replication, column)) is None:
            continue
        analysed.add(column.column)
        other = replace(other, control_failed=result.control_failed)
        assert other.new
        for index, question in enumerate(other.questions):
            study = over_sites(other.new, comparisons(question.hypothesis))
            rejects = check_of(other, question, study.study).decides
            conclusion = conclude(other.key_parts[question], study, rejects)
            if conclusion != result.hypotheses[index].conclusion:
                yield _Difference(column, index, conclusion)


def _with_column(replication: Replication, column: Overlooked) -> Replication | None:
    """None if the file cannot support that analysis."""
    progress.report(f"Trying the column “{column.column}”")
    form, new = _raw_file(replication), replication.as_given.new
    data = form.data.model_copy(update={column.key: column.column})
    try:
        other = with_new_form(replication, form.model_copy(update={"data": data}))
    except InputError:
        return None
    assert new and other.as_given.new
    return other if other.as_given.new.total_n >= (1 - _MOST_LOST) * new.total_n else None


def _raw_file(replication: Replication) -> RawFile:
    form, planned = replication.spec.new, replication.spec.plan.data
    assert isinstance(form, RawFile)
    return form.under(planned) if planned else form
