"""File names with * or ?, which stand for every file that matches."""

from pathlib import Path, PurePath

from ..stored import is_own_file

_CLUTTER = (".", "~$", "__macosx", "desktop.ini", "thumbs.db")


def is_clutter(path: PurePath) -> bool:
    """Whether it is hidden, or something that Windows, macOS or Office leaves among files."""
    return any(part.lower().startswith(_CLUTTER) and part != ".." for part in path.parts)


def is_pattern(name: str) -> bool:
    return "*" in name or "?" in name


def expand(pattern: str, path: Path) -> list[str]:
    """The names that match, in order, or a plain name itself. `path` is as `Locate` gives it.

    Letter case is ignored on every system. Specs and what replicheck wrote never match.
    """
    if not is_pattern(pattern):
        return [pattern]
    parts = PurePath(pattern.replace("\\", "/")).parts
    fixed = next(index for index, part in enumerate(parts) if is_pattern(part))
    folder = path.parents[len(parts) - fixed - 1]
    rest = "".join(map(_in_any_case, "/".join(parts[fixed:])))
    try:
        files = {match: match.relative_to(folder) for match in folder.glob(rest) if match.is_file()}
    except (OSError, ValueError):
        return []
    return sorted(
        PurePath(*parts[:fixed], name).as_posix()
        for file, name in files.items()
        if not (is_clutter(name) or name.suffix.lower() in (".yaml", ".yml") or is_own_file(file))
    )


def _in_any_case(character: str) -> str:
    other = character.swapcase()
    # Brackets are ordinary characters in a file's name.
    if character == "[" or (other != character and len(other) == 1):
        return f"[{character}{other}]"
    return character
