"""The first paper's made-up studies: three groups of one size and one SD."""

from collections.abc import Iterable

from ..stored import Json

_NAMES = ("m1", "m2", "m3")


def named(means: Iterable[float]) -> dict[str, float]:
    return dict(zip(_NAMES, map(float, means), strict=True))


def study(means: Iterable[float], n: int, sd: float) -> Json:
    return {name: {"n": n, "mean": mean, "sd": sd} for name, mean in named(means).items()}
