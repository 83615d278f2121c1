"""`replicate size`."""

from dataclasses import replace
from typing import Any

from ..api import SampleSize, sample_size
from ..errors import InputError, KeyPath, refuse
from ..spec.document import Document
from ..spec.scalars import Correlation, Count, Number
from ..spec.section import Section
from .console import print_json, say

_OPTIONS: dict[str | int, str] = {
    "d": "--d",
    "r": "--r",
    "n": "--n",
    "groups": "--n",
    "alpha": "--alpha",
    "target_power": "--power",
    "smallest_effect": "--smallest-effect",
    "attrition": "--attrition",
}


class _Effect(Section):
    d: Number | None = None
    r: Correlation | None = None
    n: Count


def print_sizes(
    typed: dict[str, str | None], paired: bool, settings: dict[str, Any], as_json: bool
) -> None:
    """`typed` has the original's d or r, and its n."""
    try:
        sizes = _sizes(typed, paired, settings)
    except InputError as error:
        # There is no spec, so a problem is placed by its option.
        placed = [replace(problem, path=_option(problem.path)) for problem in error.problems]
        raise InputError(*placed) from None
    if as_json:
        fields = ("planned_n", "basis", "recruit", "sizes")
        print_json({key: getattr(sizes, key) for key in fields})
    else:
        say(sizes.table)


def _option(path: KeyPath) -> KeyPath:
    option = _OPTIONS.get(path[-1]) if path else None
    return (option,) if option else ()


def _sizes(typed: dict[str, str | None], paired: bool, settings: dict[str, Any]) -> SampleSize:
    effect = _Effect.read(Document.from_mapping(typed).tree)
    if (effect.d is None) == (effect.r is None):
        raise refuse("give either --d or --r", "For example: replicate size --d 0.6 --n 30")
    if paired and effect.d is None:
        raise refuse("--paired goes with --d", "Leave it out for a correlation.")
    if not (value := effect.d or effect.r):
        raise refuse("an effect of 0 has no direction to replicate", "Give the original's effect.")
    relation, group = ">" if value > 0 else "<", {"n": effect.n, "mean": value, "sd": 1}
    original: dict[str, Any]
    if effect.r:
        original, claim = {"correlation": {"r": value, "n": effect.n}}, f"r {relation} 0"
    elif paired:
        original, claim = {"difference": group}, f"difference {relation} 0"
    else:
        original, claim = {"a": group, "b": group | {"mean": 0}}, f"a {relation} b"
    given = {key: setting for key, setting in settings.items() if setting is not None}
    return sample_size(original, claim, **given)
