"""`data`: the clean table, with an entry for each participant who is analysed."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ...arrays import Flags, Floats, Indices
from ...errors import refuse
from ...notes import Note
from ...spec.document import Locate
from ...spec.sources import RawData
from ...text import name_key
from ..cells import Cell, FileSummary, FromFile
from ..derived.columns import over_sample
from ..disclosure import Disclosure
from ..ledger import Ledger
from ..questions.codes import ask_about_blanks, ask_about_non_events, check_codes
from ..questions.sampled import overlooked_columns
from ..table.combinations import Partition, centred
from ..table.table import Wanted
from .averaging import Averager, Observations
from .checking import check_columns, check_rows, check_scores
from .conditions import find_cells
from .grouping import grouping_columns, renaming, without_groups
from .measures import (
    Weights,
    outcome_columns,
    outcome_in_words,
    read_levels,
    read_numbers,
    read_outcomes,
)
from .people import people_columns, require_frequencies
from .rule_words import formula_in_words, score_in_words
from .selection import Selection, select
from .site_column import find_sites


@dataclass(frozen=True, slots=True)
class Participants(FromFile):
    """Everyone here has a value for everything: trials are averaged, and frequencies expanded."""

    groups: Sequence[str]
    # Without sites there is one, with no name.
    sites: Sequence[str]
    # The conditions that each person meets; none in a design between groups.
    within: Sequence[str]
    # What the claim calls each condition of each group. Between groups, that is the group.
    cells: Sequence[Sequence[str]]
    # Each person's index in `groups` and `sites`.
    group: Indices
    site: Indices
    # A row per person, and a column per condition that they meet; no column without an outcome.
    outcomes: Floats
    # The further columns that were asked for. One not asked for as numbers is among `levels`,
    # and among `numbers` too if that is what it holds.
    numbers: dict[str, Floats]
    levels: dict[str, Partition]
    # Only if columns were asked for per row.
    observations: Observations | None = None

    @property
    def outcome(self) -> Floats:
        return self.outcomes[:, 0]


def read_participants(
    source: RawData,
    locate: Locate,
    groups: Sequence[str] | None,
    further: Sequence[Wanted] = (),
    event: Sequence[str] = (),
    per_row: Sequence[Wanted] = (),
    others: Sequence[str] = (),
) -> Participants:
    """`groups` are the spec's names for the cells; with None, the levels found are the names.

    With `event`, the outcome is 1 for those values and 0 for any other. The columns
    `per_row`, such as a stimulus, may change within a person; they are in `observations`.
    Rows of the groups `others` are passed over.
    """
    outcomes = outcome_columns(source, numeric=not event)
    if not outcomes and (source.predictors or source.covariates or source.within or not further):
        raise refuse("'outcome' is missing", "Add it, with the column to analyse.", "outcome")
    of_outcomes = [use for weights in outcomes for use in weights]
    wanted = [*of_outcomes, *further, *grouping_columns(source), *people_columns(source), *per_row]
    wanted += [Wanted(name, ("within",)) for name in source.within]
    names = [use.name for use in of_outcomes or further]
    selection = select(source, locate, wanted, [*(groups or ()), *source.rename], names)
    selection = without_groups(source, selection, others)
    if over_sample(source):
        # `centre` and `z` go by those who are analysed, whom a first pass shows.
        draft = replace(selection, notes=[])
        sample = _participants(source, draft, groups, outcomes, further, event, per_row)[1]
        selection = selection.centred_on(sample)
    return _participants(source, selection, groups, outcomes, further, event, per_row)[0]


def _participants(
    source: RawData,
    selection: Selection,
    groups: Sequence[str] | None,
    outcomes: Sequence[Weights],
    further: Sequence[Wanted],
    event: Sequence[str],
    per_row: Sequence[Wanted],
) -> tuple[Participants, Flags]:
    """The participants, and which rows of the table are analysed."""
    table, rows = selection.table, selection.rows
    covariates = [use for use in per_row if use.path == ("covariates",)]
    measured = [*(use for weights in outcomes for use in weights), *further, *covariates]
    cells = find_cells(source, selection, groups)
    ledger = Ledger(source, selection, cells.groups, find_sites(source, selection))
    values = read_outcomes(outcomes, source, ledger, event)
    numbers, levels = {}, {}
    for use in (*further, *covariates):
        column = table.columns[use.name]
        is_category = name_key(use.name) in map(name_key, source.categories)
        if use.numeric or (column.is_numeric(rows) and not is_category):
            numbers[use.name] = read_numbers(column, source, ledger)
        if not use.numeric:
            levels[use.name] = read_levels(column, selection)
    of_rows = {use.name: read_levels(table.columns[use.name], selection) for use in per_row}
    present = [selection.have_outcome[rows], *(~np.isnan(x) for x in numbers.values())]
    present += [x.of_row >= 0 for x in (*levels.values(), *of_rows.values())]
    if outcomes:
        present.append(np.asarray(~np.isnan(values).all(axis=1)))
    averager = Averager(source, ledger, cells, np.all(present, axis=0))
    measures = np.column_stack([values, *numbers.values()])
    check_rows(source, selection, rows[averager.rows], measures[averager.rows])
    averager.average(values, keeps_all=bool(per_row))

    analysed = averager.analysed
    used = [use.name for use in measured if use.numeric or use.name in numbers]
    require_frequencies(table, source, selection.people, rows[analysed])
    if event and not source.conditions:
        ask_about_blanks(table, table.columns[measured[0].name], rows[ledger.usable()], source)
    # Any answer but the event counts against it, and so would a code for no answer.
    for use, happened in zip(measured, values.T if event else (), strict=False):
        column = table.columns[use.name]
        check_codes(table, column, rows[analysed], source)
        ask_about_non_events(table, column, rows[analysed][happened[analysed] == 0], source, event)
    check_columns(source, selection, used, rows[analysed], ledger.sites.of_row[analysed])
    scores = check_scores(source, selection, rows[analysed])
    person = selection.people.of_row[rows[analysed]]
    provenance = replace(
        ledger.provenance(analysed, outcome_in_words(outcomes)),
        flow=ledger.flow(analysed),
        scores=scores,
        overlooked=tuple(overlooked_columns(table, source, rows[analysed], person)),
    )
    first = averager.first_rows
    # A row that stands for several people is repeated.
    each = np.arange(len(first))
    if (counts := selection.people.counts) is not None:
        each = each.repeat(counts[rows[first]].astype(np.intp))
    participants = Participants(
        provenance,
        (*dict.fromkeys(selection.notes), *_steps(source, averager.within, selection.disclosure)),
        ledger.bad_sites(analysed),
        ledger.groups.names,
        ledger.sites.names,
        averager.within,
        averager.cells,
        ledger.groups.of_row[first[each]].astype(np.intp),
        ledger.sites.of_row[first[each]].astype(np.intp),
        averager.outcomes[each],
        {name: averager.numbers(x)[each] for name, x in numbers.items()},
        {name: averager.levels(name, x, each) for name, x in levels.items() if name not in of_rows},
        averager.observations(values, of_rows, numbers) if per_row else None,
    )
    sample = np.zeros(len(table.lines), dtype=bool)
    sample[rows[analysed]] = True
    return participants, sample


def _steps(source: RawData, within: Sequence[str], disclosure: Disclosure) -> list[Note]:
    """What was done to the rows, for the report to state."""
    notes = [
        Note.of("answers_recoded", columns=name, answers=disclosure.mapped(answers, name))
        for name, answers in source.recode.items()
    ]
    for name, score in source.scores.items():
        how = score_in_words(score.model_dump(exclude_defaults=True))
        notes.append(Note.of("items_scored", score=name, how=how))
    for name, typed in source.compute.items():
        formula = formula_in_words(typed, disclosure)
        notes.append(Note.of("column_computed", name=name, formula=formula))
    if source.identifiers:
        by = source.identifiers
        notes.append(Note.of("rows_averaged", by=by, aggregate=source.aggregate, within=within))
    if source.frequencies:
        notes.append(Note.of("rows_weighted", column=source.frequencies))
    return notes + renaming(source, disclosure)


def summarise(people: Participants) -> FileSummary:
    """For a design between groups, where each person has one outcome."""
    width, outcome = len(people.groups), people.outcome
    cell = people.group + width * people.site
    n = np.bincount(cell)
    means, deviation = centred(outcome, cell, len(n))
    sd = np.sqrt(np.bincount(cell, np.square(deviation)) / np.maximum(n - 1, 1))
    cells = []
    for i in np.flatnonzero(n).tolist():
        group, site = people.groups[i % width], people.sites[i // width] or None
        cells.append(Cell(group, int(n[i]), float(means[i]), float(sd[i]), site))
    return FileSummary(people.provenance, people.notes, people.bad_sites, tuple(cells))
