"""`replicate init`."""

import re
from pathlib import Path

from ..errors import refuse
from ..resources import examples, packaged
from ..stored import file_error
from ..text import suggest
from .console import say


def write_starter(file: Path | None, example: str | None) -> None:
    source = packaged("templates") / "starter.yaml"
    if example is not None:
        known = examples()
        if example.lower() not in known:
            raise refuse(f"there is no example '{example}'", suggest(example, known, "examples"))
        source = known[example.lower()]
    file = file or Path(source.name if example else "replication.yaml")
    named = re.findall(r"^[^#\n]*\bfile: ([\w.-]+)", source.read_text(encoding="utf-8"), re.M)
    copies = {file: source}
    for name in named:
        target, data = file.parent / name, source.parent / name
        if not target.is_file() or target.read_bytes() != data.read_bytes():
            copies[target] = data
    for target in copies:
        if target.exists():
            raise file_error(target, "this file already exists", "Choose another name or folder.")
    for target, original in copies.items():
        try:
            target.parent.mkdir(parents=True, exist_ok=True)
            with target.open("xb") as copy:
                copy.write(original.read_bytes())
        except OSError as error:
            raise file_error(target, f"cannot write this file: {error.strerror}") from None
        say(f"Wrote {target}")
    say(f"Edit it, then run: replicate run {file}")
