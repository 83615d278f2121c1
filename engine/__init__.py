"""Plan, pre-register and report a replication with the prior predictive p-value."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from .errors import InputError
from .version import VERSION as __version__

if TYPE_CHECKING:
    from .analysis.p_rep_from_d import p_rep
    from .api import Result, parse_hypothesis, power, prior_predictive_check, run, sample_size

__all__ = [
    "InputError",
    "Result",
    "__version__",
    "p_rep",
    "parse_hypothesis",
    "power",
    "prior_predictive_check",
    "run",
    "sample_size",
]


def __getattr__(name: str) -> Any:
    # Loaded on first use, so that `replicate --help` does not wait for NumPy.
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    module = ".analysis.p_rep_from_d" if name == "p_rep" else ".api"
    return getattr(import_module(module, __name__), name)


def __dir__() -> list[str]:
    return __all__
