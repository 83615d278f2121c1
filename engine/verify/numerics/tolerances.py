"""How far two honest simulations may differ.

A stored standard error can narrow a tolerance, but never widen it past the method's accuracy.
"""

from dataclasses import dataclass
from math import hypot, inf, isinf, sqrt

from scipy.special import ndtri

from ..findings import Finding
from .exact_p import NEGLECTED
from .layouts import Constraints
from .observed import observed_f_bar, standard_errors, tie_allowance
from .samples import Sample
from .simulate import Simulated

POWER_SE = 0.0015
# The engine's points are at least as good as this many independent draws.
_ENGINE_DRAWS = 2**15
# The 95% bound for nine draws beyond F̄, the most for which one is reported, is under 16 draws.
_LARGEST_BOUND = 16 / 2**14
# A stored standard error is itself an estimate, from a few scramblings.
_DOUBT = 1.5
_FALSE_ALARMS = 1e-5


def promised_p_se(p: float) -> float:
    return 0.0003 if p <= 0.1 else 0.001


def compare_f_bar(
    quantity: str, stored: float | None, constraints: Constraints, sample: Sample
) -> Finding:
    recomputed = observed_f_bar(constraints, sample)
    tolerance = None
    if 0 < recomputed < inf:
        noise = (tie_allowance(constraints, sample) / standard_errors(constraints, sample)).sum()
        # Below F̄ itself, because p jumps at zero.
        tolerance = min(1e-6 * recomputed + 2 * sqrt(recomputed) * float(noise), 0.99 * recomputed)
    return Finding(quantity, inf if stored is None else stored, recomputed, tolerance)


@dataclass(frozen=True, slots=True)
class Tolerances:
    """Compares simulated values, allowing `z` combined standard errors."""

    z: float

    @classmethod
    def of(cls, comparisons: int) -> "Tolerances":
        """Bonferroni's rule, so that many sites raise no more false alarms than one study."""
        return cls(max(5.0, float(-ndtri(_FALSE_ALARMS / 2 / comparisons))))

    def share(
        self, quantity: str, stored: float, recomputed: float, draws: int, engine_se: float
    ) -> Finding:
        """Compares a stored probability with one recomputed from `draws` independent draws."""
        variance = _variance(stored, recomputed)
        engine_se = min(engine_se, sqrt(variance / _ENGINE_DRAWS))
        return Finding(
            quantity, stored, recomputed, self.z * hypot(sqrt(variance / draws), engine_se)
        )

    def tail(
        self,
        quantity: str,
        stored: float,
        se: float,
        is_bound: bool,
        recomputed: float,
        draws: int,
        promised: float = inf,
    ) -> Finding:
        """Compares p or α₀, either of which may be stored as an upper bound."""
        if is_bound and recomputed <= stored <= _LARGEST_BOUND:
            return Finding(f"{quantity} (upper bound)", stored, recomputed, _LARGEST_BOUND)
        engine_se = promised if is_bound else min(_DOUBT * se, promised)
        label = f"{quantity} (upper bound)" if is_bound else quantity
        return self.share(label, stored, recomputed, draws, engine_se)

    def against_exact(self, stored: float, se: float, exact: float) -> Finding:
        """p against its integral. Only a p that was itself simulated has an error to allow for."""
        engine_se = min(_DOUBT * se, promised_p_se(exact))
        return Finding("p", stored, exact, self.z * engine_se + 1e-3 * exact + 2 * NEGLECTED)

    def critical_value(self, stored: float, null: Simulated, alpha: float) -> Finding:
        recomputed = null.exceeded_by(alpha)
        low, high = self._critical_range(null, alpha)
        if isinf(recomputed):
            # No distance from infinity can be stated.
            return Finding("critical value", stored, recomputed, inf if stored >= low else None)
        tolerance = high - recomputed if stored > recomputed else recomputed - low
        return Finding("critical value", stored, recomputed, tolerance)

    def power_at(self, stored: float, critical_value: float, alternative: Simulated) -> Finding:
        """Power at the stored critical value, which has a comparison of its own."""
        # The promised error is for power and c together, whose errors partly cancel.
        engine_se = _DOUBT * POWER_SE
        recomputed = alternative.above(critical_value)
        return self.share("power", stored, recomputed, alternative.size, engine_se)

    def power(
        self, quantity: str, stored: float, null: Simulated, alternative: Simulated, alpha: float
    ) -> Finding:
        """Power where no critical value is stored, so that the error of ours counts too."""
        recomputed = alternative.above(null.exceeded_by(alpha))
        low, high = self._critical_range(null, alpha, engine_draws=16 * _ENGINE_DRAWS)
        from_c = abs(alternative.above(low if stored > recomputed else high) - recomputed)
        rest = self.share(
            quantity, stored, recomputed, alternative.size, _DOUBT * POWER_SE
        ).tolerance
        return Finding(quantity, stored, recomputed, hypot(from_c, rest or 0))

    def _critical_range(
        self, null: Simulated, alpha: float, engine_draws: int = _ENGINE_DRAWS
    ) -> tuple[float, float]:
        """The critical values that simulation error allows.

        They are the quantiles at α plus and minus the error of a tail share, which stays valid
        where the distribution of F̄ jumps at zero.
        """
        weight = self.z**2 * (1 / null.size + 1 / engine_draws)
        # The second term covers the skew of small counts.
        margin = sqrt(weight * alpha * (1 - alpha)) + weight / 4
        return null.exceeded_by(alpha + margin), null.exceeded_by(alpha - margin)


def _variance(first: float, second: float) -> float:
    """The larger binomial variance, so that a count of zero is not taken to be exact."""
    return max(first * (1 - first), second * (1 - second))
