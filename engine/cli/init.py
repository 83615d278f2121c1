"""`replicate init`."""

import os
import re
from pathlib import Path

from ..errors import in_flow, refuse
from ..resources import examples, packaged
from ..stored import WINDOWS_DEVICE, file_error
from ..text import suggest
from .console import say

_NOT_ON_WINDOWS = re.compile(rf'{WINDOWS_DEVICE.pattern}|[<>:"|?*]', re.IGNORECASE)


def write_starter(file: Path | None, example: str | None, data: Path | None) -> None:
    if data and example:
        raise refuse("--from and --example exclude each other", "Give one of the two.")
    source = _starter(example)
    file = file or Path(source.name if example else "replication.yaml")
    if os.name == "nt" and any(
        map(_NOT_ON_WINDOWS.search, [part for part in file.parts if part != file.anchor])
    ):
        hint = 'Choose one that is not a device, such as con or nul, and has none of < > : " | ? *'
        raise file_error(file, "Windows allows no file of this name", hint)
    contents = {file: _from_data(data, file).encode() if data else source.read_bytes()}
    for name in re.findall(r"^[^#\n]*\bfile: ([\w.-]+)", source.read_text(encoding="utf-8"), re.M):
        target, content = file.parent / name, (source.parent / name).read_bytes()
        if not target.is_file() or target.read_bytes() != content:
            contents[target] = content
    for target in contents:
        if target.exists():
            raise file_error(target, "this file already exists", "Choose another name or folder.")
    for target, content in contents.items():
        try:
            target.parent.mkdir(parents=True, exist_ok=True)
            with target.open("xb") as copy:
                copy.write(content)
        except OSError as error:
            raise file_error(target, f"cannot write this file: {error.strerror}") from None
        say(f"Wrote {target}")
    say(f"Edit it, then run: replicate run {file}")


def _starter(example: str | None) -> Path:
    if example is None:
        return packaged("templates") / "starter.yaml"
    known = examples()
    if example.lower() not in known:
        raise refuse(f"there is no example '{example}'", suggest(example, known, "examples"))
    return known[example.lower()]


def _from_data(data: Path, spec: Path) -> str:
    from jinja2 import Environment, StrictUndefined

    from ..data.table.guesses import guess

    guessed = guess(data)
    names = [name for name in guessed.summaries if name]
    if not names and guessed.groups:
        names = list(guessed.groups[0].levels or ())
    outcomes = [f"scale{i + 1}" for i in range(len(guessed.scales))] + list(guessed.outcomes)
    # On Windows no relative path leads to another drive.
    same_drive = data.absolute().drive == spec.absolute().drive
    file = Path(os.path.relpath(data, spec.parent)) if same_drive else data.absolute()
    environment = Environment(trim_blocks=True, undefined=StrictUndefined)
    environment.filters["yaml"] = in_flow
    template = (packaged("templates") / "starter_from_file.yaml").read_text(encoding="utf-8")
    return environment.from_string(template).render(
        file=file.as_posix(),
        guess=guessed,
        names=names or (["treated", "control"] if guessed.has_effects else ["all"]),
        outcomes=outcomes,
        other_outcomes=outcomes[1:9],
        other_groups=[column.name for column in guessed.groups[1:5]],
        row_per_group=guessed.summaries.get(""),
    )
