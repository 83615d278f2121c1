"""What raw data and summary tables share: groups, sites, and an account of every row."""

import numpy as np

from ..arrays import Flags, Indices
from ..errors import InputError, Problem, Problems
from ..notes import Note
from ..spec.sources import RawData, SummaryTable
from .cells import Filter, Provenance, Stage, StageKind
from .questions.answers import leave_out
from .steps.selection import Selection
from .steps.site_column import read_moderators
from .table.combinations import Partition

MOST_PROBLEMS = 10
_SITE_READABLE = "the site's rows can be read"
_SITE_UNREADABLE = "because their site’s data could not be read"


class Ledger:
    """Each selected row's group and site, or why it has none. Indices run over those rows."""

    def __init__(
        self,
        source: RawData | SummaryTable,
        selection: Selection,
        groups: Partition,
        sites: Partition,
    ) -> None:
        self.source, self.selection, self.groups, self.sites = source, selection, groups, sites
        self.has_sites = sites.names != [""]
        self.assigned: Flags = (self.groups.of_row >= 0) & (self.sites.of_row >= 0)
        self._reasons: dict[int, str] = {}
        self._problems: list[Problem] = []
        self._fatal = False

    def unassign(self, rows: Flags) -> None:
        self.assigned = self.assigned & ~rows

    def ask_about_unassigned(self, present: Flags) -> None:
        """A name that stands only on the first row of its block leaves the others without."""
        table, source = self.selection.table, self.selection.rules
        for name in [*source.group, source.site, *source.identifiers]:
            if not name or not (column := table.columns.get(name)):
                continue
            blank = column.per_row(not level.name for level in column.levels)
            lacking = self.selection.rows[present & blank[self.selection.rows]]
            if present.sum() > len(lacking) > max(2, present.sum() / 2):
                message = f"most rows with an outcome have nothing in column '{column.name}'"
                hint = "Fill in every row, also under cells that were once merged."
                answer = leave_out("Those rows are not part of the study", source, name, "NA")
                raise InputError(table.problem(message, hint, int(lacking[0]), column, [answer]))

    def reject(self, index: int, problem: Problem) -> None:
        """Give up the site of this row; without sites, the study."""
        site = int(self.sites.of_row[index])
        self._problems.append(problem)
        if self.has_sites and site >= 0:
            line = self.selection.table.line(self.selection.rows[index])
            self._reasons.setdefault(site, f"Row {line}: {problem.published}.")
        else:
            self._fatal = True

    def usable(self) -> Flags:
        """The rows with a group and a site that is not given up. Raises if no site is left."""
        if self._fatal or (self._reasons and len(self._reasons) == len(self.sites.names)):
            raise self._rejections()
        return self.assigned & ~self._given_up() if self._reasons else self.assigned

    def provenance(self, analysed: Flags, outcome: str | None) -> Provenance:
        """Usable rows that are not `analysed` count as missing."""
        selection, usable = self.selection, self.usable()
        counts, missing = self._by_group(analysed), self._by_group(usable & ~analysed)
        self._require_groups(counts, missing)
        filtered, given_up = selection.filtered, self._given_up()
        if self._reasons:
            filtered += (Filter(_SITE_READABLE, int(given_up.sum())),)
        unassigned = ~self.assigned & ~given_up
        lost = unassigned
        if isinstance(self.source, RawData):
            lost = unassigned & selection.have_outcome[selection.rows]
        if lost.any():
            lacking = ["group", "site"] if self.has_sites else ["group"]
            lacking += ["participant"] if selection.rules.identifiers else []
            selection.notes.append(
                Note.of("rows_unassigned", rows=int(lost.sum()), lacking=lacking)
            )
        return Provenance(
            file=selection.table.shown,
            sha256=selection.table.sha256,
            sheet=selection.table.sheet,
            outcome=outcome,
            rows_read=int(np.count_nonzero(selection.filled)),
            filtered=filtered,
            unassigned=int(unassigned.sum()),
            missing=missing,
            analysed=counts,
            files=len(selection.table.files) or 1,
            personal=selection.disclosure.personal,
            unread_sites=tuple(self.sites.names[site] for site in self._reasons),
            moderators=read_moderators(self.source, selection, self.sites),
            disclosure=selection.disclosure,
        )

    def flow(self, analysed: Flags) -> tuple[Stage, ...]:
        selection = self.selection
        rows, people = selection.rows, selection.people
        left: list[tuple[StageKind, str, str, Indices]]
        left = [("rule", x.rule, x.reason, np.flatnonzero(x.kept)) for x in selection.steps]
        if self._reasons:
            left.append(("rule", _SITE_READABLE, _SITE_UNREADABLE, rows[~self._given_up()]))
        # Without an outcome a row needs no group: its person is missing, and not unassigned.
        assigned = self.usable() | ~(selection.have_outcome[rows] | self._given_up())
        left += [("unassigned", "", "", rows[assigned]), ("missing", "", "", rows[analysed])]
        # Those whose file is empty, or has no ID, are lost at the last step.
        unseen = people.nameless
        before = np.flatnonzero(selection.filled)
        stages = [Stage("read", "", len(before), people.size(before) + unseen)]
        for kind, rule, reason, kept in left:
            lost = people.size(before) - people.size(kept) + unseen * (kind == "missing")
            trials = people.rows_of(kept, before) - len(kept)
            stages.append(Stage(kind, rule, len(before) - len(kept), lost, reason, trials))
            before = kept
        return (*stages, Stage("analysed", "", len(before), people.size(before)))

    def bad_sites(self, analysed: Flags) -> dict[str, str]:
        """The sites without an `analysed` row, each with the reason."""
        used = set(np.unique(self.sites.of_row[analysed]).tolist())
        return {
            name: self._reasons.get(site, "No row has both a group and an outcome.")
            for site, name in enumerate(self.sites.names)
            if site not in used
        }

    def _given_up(self) -> Flags:
        return np.isin(self.sites.of_row, list(self._reasons))

    def _rejections(self) -> InputError:
        return InputError(*list(dict.fromkeys(self._problems))[:MOST_PROBLEMS])

    def _by_group(self, rows: Flags) -> dict[str, int]:
        counts = np.bincount(self.groups.of_row[rows], minlength=len(self.groups.names))
        return dict(zip(self.groups.names, counts.tolist(), strict=True))

    def _require_groups(self, analysed: dict[str, int], missing: dict[str, int]) -> None:
        file, problems = self.selection.table.file, Problems()
        if not analysed or not self.sites.names:
            key = "site" if analysed else "group"
            problems.add(f"no row of {file} has a {key}", "Check the name of the column.", key)
            problems.raise_any()
        for name in (name for name, count in analysed.items() if not count):
            if missing[name]:
                hint = "Check 'outcome' and 'missing', or leave the group out with 'where'. "
                hint += "If each group has its own column, join them in 'scores', with 'min_items'."
                problems.add(f"no row of group '{name}' has an outcome", hint, "outcome")
            else:
                hint = "Check that 'where' keeps its rows, and that 'rename' maps a level to it."
                problems.add(f"{file} has no usable rows for group '{name}'", hint, "group")
        if problems.collected:
            raise InputError(*self._rejections().problems, *problems.collected)
