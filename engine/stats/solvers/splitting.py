"""The fast route for many rows of any shape: one matrix product per step, for all draws at once.

With G the rows' Gram matrix and t their slack, the multipliers λ and the slack left, w = Gλ + t,
are not negative and never both positive. Writing λ = |z| + z and w = ρ(|z| − z) makes that the
fixed point z = (ρI + G)⁻¹((ρI − G)|z| − t) of the modulus method (van Bokhoven, 1981). The search
runs in single precision, and each answer is then checked and valued in double.
"""

from math import log2, sqrt
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...arrays import Flags, Floats
from .active_set import shortest_steps

Singles = NDArray[np.float32]

# An answer must be the exact one for slack that differs by at most this share of the distance.
# The squared distance is then off by about the square of that. Single precision cannot reach less
# than the second.
_RESIDUAL = 1e-4
_LEAST_RESIDUAL = 3e-6
_ROUNDS = 80
# The share of each step in a round that is taken. With whole steps only, z could swing for ever.
_STRIDES = (1, 1, 0.7) * 3
# Slack this many times the worst violation is as good as endless, and more would cost digits.
_AMPLE = 50


class Splitting:
    """Solves for rows with these unit normals.

    Unlike elsewhere, draws run along the first axis inside this class, so that a run of them is one
    block of memory.
    """

    def __init__(self, normals: Floats) -> None:
        self._gram = normals @ normals.T
        self._matrices: dict[float, tuple[Singles, Singles]] = {}
        # The combinations of rows that come to nothing.
        self._loops = np.linalg.svd(normals)[0][:, normals.shape[1] :]
        # In a narrow wedge, a little slack moves the nearest point a long way. The shortest step
        # that gains 1 on every row tells how far, and is NaN if the hypothesis has no inside.
        inward = shortest_steps(normals, np.full((len(normals), 1), -1.0))
        width = np.nan_to_num(sqrt(len(normals)) / np.linalg.norm(inward))
        self._residual = _RESIDUAL * min(1, 3 * float(width))

    def distances(self, slack: Floats) -> Floats:
        """Each column's squared distance, or NaN if it has not settled."""
        # Bounds on d need not add up around a loop. λ then only creeps around it, and a small
        # residual no longer means a small error.
        uneven = np.abs(self._loops.T @ slack).sum(axis=0) > 1e-10 * np.abs(slack).sum(axis=0)
        if self._residual < _LEAST_RESIDUAL or uneven.any():
            return np.full(slack.shape[1], np.nan)
        worst = np.maximum(-slack.min(axis=0), 0)
        t = np.ascontiguousarray(slack.T) / np.where(worst > 0, worst, np.inf)[:, None]
        multipliers = self._multipliers(np.minimum(t, _AMPLE).astype(np.float32)).astype(float)
        left = multipliers @ self._gram + t
        # The dual objective, −λ·(Gλ + 2t), is flat at the solution.
        squared = -_dots(multipliers, left) - _dots(multipliers, t)
        residual = np.minimum(multipliers, left)
        settled = _dots(residual, residual) <= self._residual**2 * squared
        return np.where(settled, squared * worst**2, np.nan)

    def _multipliers(self, t: Singles) -> Singles:
        """λ for each draw, by iterating until it converges or the rounds run out."""
        final, draws, rho = np.zeros_like(t), np.arange(len(t)), sqrt(0.5)
        z = t / np.float32(-2 * rho)
        for _ in range(_ROUNDS):
            going = self._advance(z, t, rho)
            # Dropping the settled draws costs a copy, which a few are not worth.
            if going.mean() < 0.75:
                final[draws] = z
                kept = np.flatnonzero(going)
                z, t, draws = z.take(kept, axis=0), t.take(kept, axis=0), draws[kept]
            if not draws.size:
                break
            if (better := self._adapted_rho(z, rho)) != rho:
                z += np.minimum(z, 0) * np.float32(rho / better - 1)
                rho = better
        final[draws] = z
        return np.abs(final) + final

    def _advance(self, z: Singles, t: Singles, rho: float) -> Flags:
        """Takes one round of steps, changing z in place. Returns the draws yet to converge."""
        on_size, on_slack = self._iteration_matrices(rho)
        constant, size, step = t @ on_slack, np.empty_like(z), np.empty_like(z)
        for share in _STRIDES:
            full = z if share == 1 else step
            np.matmul(np.abs(z, out=size), on_size, out=full)
            full += constant
            if share < 1:
                step -= z
                step *= np.float32(share)
                z += step
        squared = -2 * _dots(np.maximum(z, 0, out=size), t)
        return _dots(step, step) > (self._residual / 5) ** 2 * squared

    def _adapted_rho(self, z: Singles, rho: float) -> float:
        """ρ near √(λ·Gλ/λ·λ), which is small when long runs of rows are active together."""
        some = np.maximum(z[:64], 0).astype(float)
        curvature = (np.vdot(some @ self._gram, some) + 1e-9) / (np.vdot(some, some) + 1e-9)
        best = max(0.7 * sqrt(curvature), 0.01)
        # Powers of √2, so that few matrices are needed.
        return rho if 0.7 < best / rho < 1.4 else 2 ** (round(2 * log2(best)) / 2)

    def _iteration_matrices(self, rho: float) -> tuple[Singles, Singles]:
        """M and N in the step z → M|z| + Nt."""
        if rho not in self._matrices:
            identity = np.eye(len(self._gram))
            inverse = np.linalg.inv(rho * identity + self._gram)
            on_size = 2 * rho * inverse - identity
            self._matrices[rho] = on_size.astype(np.float32), -inverse.astype(np.float32)
        return self._matrices[rho]


def _dots(first: NDArray[Any], second: NDArray[Any]) -> Floats:
    dots: Floats = np.einsum("nq,nq->n", first, second)
    return dots
