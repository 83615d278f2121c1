"""Finding the specs in the paths that a user gives."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path

_SUFFIXES = (".yaml", ".yml")


def find_specs(paths: Iterable[Path], output: Path | None) -> list[Path]:
    """Each spec once. A folder that is empty or unreadable stands for itself, to be reported."""
    distinct: dict[str, Path] = {}
    for path in paths:
        inside = files_in(path, output) if path.is_dir() else ()
        specs = [file for file in inside if file.suffix.lower() in _SUFFIXES or file.is_dir()]
        for spec in specs or [path]:
            # Links to one spec from two folders read different data, so both count.
            distinct.setdefault(
                os.path.normcase(Path(os.path.realpath(spec.parent), spec.name)), spec
            )
    return list(distinct.values())


def files_in(folder: Path, output: Path | None) -> Iterator[Path]:
    """All that is neither hidden nor in `output`, in a fixed order, and any unreadable folder."""
    seen = {os.path.realpath(folder), os.path.realpath(output or folder)}
    unreadable: list[OSError] = []
    for parent, folders, files in os.walk(folder, onerror=unreadable.append, followlinks=True):
        visible = sorted(name for name in folders if not name.startswith("."))
        folders.clear()
        for name in visible:
            if (real := os.path.realpath(Path(parent, name))) not in seen:
                seen.add(real)
                folders.append(name)
        yield from (Path(parent, name) for name in sorted(files) if not name.startswith("."))
    yield from (Path(error.filename) for error in unreadable)
