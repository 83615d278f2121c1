"""The replications that a list of paths stands for."""

from __future__ import annotations

import os
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from .. import limits
from ..errors import InputError, Problem, refuse
from ..report.files.owners import Owner
from ..spec.document import Document, read_text
from ..stored import file_error
from .discovery import find_specs
from .names import file_stems, printable, spec_names
from .problems import unexpected
from .rows.row_spec import RowDocument, TableRow

if TYPE_CHECKING:
    from .rows.for_each import Expansion


@dataclass(frozen=True, slots=True)
class Member:
    """A spec or a row. It holds the spec's text, so an edit during a run cannot mix two versions.

    `problems` are those that kept the spec or its table from being read at all.
    """

    spec_name: str
    spec: Path
    text: str = ""
    row: TableRow | None = None
    problems: tuple[Problem, ...] = ()
    # Where its reports go, inside the output folder and without a suffix.
    stem: str = ""

    @property
    def id(self) -> str:
        return f"{self.spec_name}/{self.row.id}" if self.row else self.spec_name

    @property
    def title(self) -> str:
        """As far as it can be told without an analysis, and otherwise the id."""
        with suppress(InputError):
            tree = _parse(self.text, self.spec).tree
            if isinstance(tree, dict) and isinstance(title := tree.get("title"), str):
                return printable((self.row.title(title) if self.row else title) or self.id)
        return self.id

    def document(self) -> Document:
        if self.problems:
            raise InputError(*self.problems)
        document = _parse(self.text, self.spec)
        return RowDocument.of(document, self.row, self.id) if self.row else document


@dataclass(frozen=True, slots=True)
class Project:
    title: str
    members: list[Member]
    tables: dict[Path, Expansion]
    owner: Owner


def gather(paths: Sequence[Path], output: Path | None = None) -> Project:
    specs = find_specs(paths, output)
    if all(spec.is_dir() for spec in specs):
        raise InputError(*(problem for spec in specs for problem in _no_specs(spec).problems))
    members, tables = [], {}
    for spec, name in zip(specs, spec_names(specs), strict=True):
        try:
            if spec.is_dir():
                raise _no_specs(spec)
            text = read_text(spec)
            # Parsing every spec would take most of the time of a run in which nothing changed.
            if "for_each" in text and (document := _parse(text, spec)).has_table:
                from .rows.for_each import expand

                tables[spec] = expand(document)
                members += [Member(name, spec, text, row) for row in tables[spec].rows]
            else:
                members.append(Member(name, spec, text))
        except InputError as error:
            members.append(Member(name, spec, problems=error.problems))
        except Exception as error:
            members.append(Member(name, spec, problems=(unexpected(error, spec),)))
        if len(members) > limits.REPLICATIONS:
            message = f"this project has more than {limits.REPLICATIONS:,} replications"
            raise refuse(message, "Run it in parts, each with an output folder of its own.")
    stems = file_stems([(m.spec_name, m.row.id if m.row else None) for m in members])
    members = [replace(member, stem=stem) for member, stem in zip(members, stems, strict=True)]
    return Project(_title(paths, tables), members, tables, _owner(paths, specs))


@lru_cache(maxsize=1)
def _parse(text: str, spec: Path) -> Document:
    return replace(Document.from_text(text, str(spec)), path=spec)


def _no_specs(folder: Path) -> InputError:
    if not os.access(folder, os.R_OK):
        return file_error(folder, "cannot read this folder", "Check its permissions.")
    hint = "A spec's name ends in .yaml or .yml. Write a starter with: replicate init"
    return file_error(folder, "this folder holds no spec", hint)


def _owner(paths: Sequence[Path], specs: Sequence[Path]) -> Owner:
    """A project may grow: it takes over the overview of any spec or folder inside it."""
    folders = [path for path in paths if path.is_dir()]
    above = {parent for spec in specs for parent in spec.parents}
    parts = [*specs, *(x for x in above if any(map(x.is_relative_to, folders)))]
    # As in specs/*.yaml, which is the project specs.
    if len(paths) > 1 and len({path.parent for path in paths}) == 1:
        parts.append(paths[0].parent)
    return Owner("overview", paths, parts)


def _title(paths: Sequence[Path], tables: dict[Path, Expansion]) -> str:
    first = paths[0]
    if len(paths) > 1 or first.name in ("", ".."):
        return "Replication project"
    return printable((tables[first].title or first.stem) if first in tables else first.name)
