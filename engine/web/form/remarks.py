"""How the spec was understood, for showing beside its fields while it is being typed."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from ...analysis.prepare import Validation
from ...data.cells import Filter, Provenance, Stage
from ...errors import InputError
from ...formatting import counted, series
from ...published.convert import lead_of
from ...published.sentences import read_sentence
from ...published.understood import understood
from ...spec.document import Document, Locate
from ...spec.sources import DataRules, RawData
from ...stored import Json
from ...studies.forms.raw_file import RawFile
from ..trees import STUDIES, Tree, get

_LACKING = {"unassigned": "No group", "missing": "No outcome"}
_OTHER_OUTCOMES = (
    "If the conditions stand side by side, use 'conditions'. To average items, add 'scores'."
)


def remarks(validation: Validation, document: Document) -> Iterator[Json]:
    for study in STUDIES:
        section = get(document.tree, study, "statistic")
        for path in ((study, "statistic"), (study, "statistic", "test")):
            if isinstance(text := get(document.tree, *path), str):
                alone = text is section or len(section) == 1
                with suppress(InputError):  # it is among the problems
                    yield {"path": path, "text": understood(text, alone)}
                    if _leaves_design_open(text):
                        yield {"path": (study, "statistic", "design"), "asks": True}
        if _lacks_outcome(document, study):
            yield {"path": (study, "data", "outcome"), "text": _OTHER_OUTCOMES, "names_keys": True}
        # A rule that is still being picked must not take away the values to pick from.
        if source := _raw_data(document, study, without=("where", "where_any", "rename", "event")):
            is_own = "compute" in get(document.tree, study, "data")
            yield from _formulas(study if is_own else "plan", source, document.locate)
    for question in validation.questions:
        codes = [constraint.text for constraint in question.hypothesis.constraints]
        yield {"path": question.spec.path, "text": "Read as:", "codes": codes}
    for study, evidence in (
        ("original", validation.original),
        ("new", validation.new or validation.unlike),
    ):
        if evidence and evidence.file.source:
            path = (study, evidence.form, "where")
            yield from ({"path": path, "text": line} for line in _flow(evidence.file.source))
        elif source := _raw_data(document, study):
            lines = _flow_so_far(source, document.locate)
            yield from ({"path": (study, "data", "where"), "text": line} for line in lines)


def _leaves_design_open(text: str) -> bool:
    printed = read_sentence(text)
    measure = lead_of(printed, has_n=True).measure
    return not printed.design and measure.symbol in ("t", "F", "d", "g")


def _rules(document: Document, study: str) -> tuple[Tree, Tree]:
    """Those of the study's file and of the plan, as typed."""
    planned = get(document.tree, "plan", "data") if study == "new" else None
    own = get(document.tree, study, "data")
    return own if isinstance(own, dict) else {}, planned if isinstance(planned, dict) else {}


def _lacks_outcome(document: Document, study: str) -> bool:
    own, planned = _rules(document, study)
    return "file" in own and (own | planned).keys().isdisjoint(
        {"outcome", "conditions", "correlate"}
    )


def _raw_data(document: Document, study: str, without: Sequence[str] = ()) -> RawData | None:
    """The study's file with its own rules and the plan's, unless those are unfinished."""
    own, planned = (
        {key: rule for key, rule in rules.items() if key not in without}
        for rules in _rules(document, study)
    )
    if own:
        with suppress(InputError):
            return RawFile.read({"data": own}).under(DataRules.read(planned)).data
    return None


def _formulas(section: str, source: RawData, locate: Locate) -> Iterator[Json]:
    """The first values of each formula, beside the cells that they come from."""
    from ...data.derived.first_values import first_values

    for name in source.compute:
        with suppress(InputError):  # it is among the problems
            first = first_values(source, locate, name, most=3)
            path, rows = (section, "data", "compute", name), [(*first.inputs, name), *first.rows]
            yield {"path": path, "text": "Its first values:", "rows": rows, "levels": first.levels}


def _flow_so_far(source: RawData, locate: Locate) -> Iterator[str]:
    """What the rules remove from a file whose outcome or groups cannot be read yet."""
    from ...data.steps.selection import select

    if source.where or source.where_any:
        with suppress(InputError):  # it is among the problems
            selection = select(source, locate, wanted=())
            yield from _rows_removed(int(selection.filled.sum()), selection.filtered)


def _rows_removed(rows_read: int, filters: Sequence[Filter]) -> Iterator[str]:
    yield f"In the file: {counted(rows_read, 'row')}."
    yield from (f"{x.rule}: removes {counted(x.rows, 'row')}." for x in filters)


def _flow(source: Provenance) -> Iterator[str]:
    """Who is removed by each step."""
    if not source.flow:
        yield from _rows_removed(source.rows_read, source.filtered)
    for stage in source.flow:
        if stage.kind == "read":
            yield f"In the file: {_size(stage)}."
        elif stage.kind == "analysed":
            groups = [f"{name} {rows:,}" for name, rows in source.analysed.items()]
            by_group = len(groups) > 1 and stage.rows == stage.participants
            yield f"Analysed: {_size(stage)}{f' ({series(groups)})' if by_group else ''}."
        elif stage.kind == "rule" or stage.rows:
            yield f"{stage.rule or _LACKING[stage.kind]}: removes {_size(stage)}."


def _size(stage: Stage) -> str:
    people = counted(stage.participants, "participant")
    return people if stage.rows == stage.participants else f"{people}, {counted(stage.rows, 'row')}"
