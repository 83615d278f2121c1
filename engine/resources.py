"""The templates and example specs that come with the package."""

from importlib import import_module
from pathlib import Path


def packaged(folder: str) -> Path:
    """The folder `templates` or `specs`, wherever the package was installed."""
    return Path(next(iter(import_module(f".{folder}", __package__).__path__)))


def examples() -> dict[str, Path]:
    return {path.stem: path for path in sorted(packaged("specs").glob("*.yaml"))}
