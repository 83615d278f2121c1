"""The first paper's studies: its worked examples, run from their specs, and its made-up ones."""

from collections.abc import Iterable

from ..api import power, run, sample_size
from ..resources import examples
from ..stored import Json
from . import as_printed


def named(means: Iterable[float]) -> dict[str, float]:
    return dict(zip(("m1", "m2", "m3"), map(float, means), strict=True))


def study(means: Iterable[float], n: int, sd: float) -> Json:
    """A made-up study: three groups of one size and one SD."""
    return {name: {"n": n, "mean": mean, "sd": sd} for name, mean in named(means).items()}


def worked_examples() -> Json:
    results = {name: run(examples()[name]).to_dict() for name in as_printed.EXAMPLES}
    worked = {name: _example(name, result) for name, result in results.items()}
    worked["monin"]["sample_size"] = _monin_sample_size(results["monin"])
    return worked


def distribution(hypothesis: Json) -> Json:
    """The part of a result from which the predictive distribution of F̄ is drawn."""
    return {key: hypothesis[key] for key in ("predictive", "f_bar", "critical_value", "alpha0")}


def _example(name: str, result: Json) -> Json:
    hypotheses = []
    for entry in result["hypotheses"]:
        ours = entry | {"at_zero": 1 - entry["alpha0"]}
        quoted = as_printed.EXAMPLES[name][entry["name"]]
        hypotheses.append(
            {key: entry[key] for key in ("name", "h_rf", "verdict")}
            | {"quoted": {key: value.beside(ours[key]) for key, value in quoted.items()}}
            | {"distribution": distribution(entry)}
        )
    return {
        "original": result["original"]["label"],
        "new": result["new"]["label"],
        "hypotheses": hypotheses,
    }


def _monin_sample_size(result: Json) -> Json:
    original = {
        name: {key: group[key] for key in ("n", "mean", "sd")}
        for name, group in result["original"]["groups"].items()
    }
    h_rf, target = result["hypotheses"][0]["h_rf"], result["target_power"]
    smallest = sample_size(original, h_rf, target_power=target).n
    assert smallest is not None
    return {
        "published_n": as_printed.MONIN_N,
        "power": as_printed.MONIN_POWER_AT_N.beside(
            power(original, as_printed.MONIN_N, h_rf).power
        ),
        "target_power": target,
        "smallest_n": max(smallest.values()),
    }
