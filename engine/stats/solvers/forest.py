"""The fast route for orders without loops, such as trees and umbrellas, and one row besides.

Each group but a root hangs from a parent by one row. Given the active rows, the nearest means are
the weighted means of the groups that those rows pool. A row is active in the next round if its
child's pool, cut loose, would break it: the primal-dual active-set method (Hintermüller, Ito &
Kunisch, 2002). A draw is solved once a round changes nothing.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ...arrays import Flags, Floats, Indices
from ...hypothesis.matrices import Rows
from .active_set import DEPENDENT

_ROUNDS = 40
# Past this slack, in standard errors, sums of means would cost too many digits.
_WIDEST = 1e5
# Rounding noise, in standard errors.
_ZERO = 1e-10


@dataclass(frozen=True, eq=False)
class Forest:
    """Groups are numbered so that the children come first, each before its parent."""

    # Per child: its parent, its row, the row's weight on it, and whether the row is an equality.
    parents: list[int]
    rows: Indices
    signs: Floats
    tied: Flags
    # Per group: one over its variance.
    weights: Floats
    # The row besides, if there is one, and its weights on the groups.
    extra: int | None
    contrast: Floats

    @classmethod
    def of(cls, rows: Rows, covariance: Floats) -> Forest | None:
        """None if the groups are correlated, or more than one inequality is left over."""
        A, variances = rows.A, np.diag(covariance)
        if np.count_nonzero(covariance) > len(variances):
            return None
        children, parents, used = _span(A, np.argsort(~rows.equality, kind="stable"))
        left = sorted(set(range(len(A))) - set(used))
        if len(left) > 1 or rows.equality[left].any():
            return None
        order = [*children, *(j for j in range(len(variances)) if j not in children)]
        return cls(
            parents=[order.index(parent) for parent in parents],
            rows=np.array(used, dtype=np.intp),
            signs=A[used, children],
            tied=rows.equality[used],
            weights=1 / variances[order],
            extra=left[0] if left else None,
            contrast=A[left].sum(axis=0)[order],
        )

    def distances(self, slack: Floats) -> Floats:
        """Each column's squared distance; NaN if it has not settled or would be imprecise."""
        if np.abs(slack).max() * np.sqrt(self.weights.max()) > _WIDEST:
            return np.full(slack.shape[1], np.nan)
        found, draws = np.full(slack.shape[1], np.nan), np.arange(slack.shape[1])
        # Any means that have this slack will do, so the roots are put at zero.
        means = np.zeros((len(self.weights), len(draws)))
        for child in reversed(range(len(self.parents))):
            means[child] = means[self.parents[child]] + slack[self.rows[child]] / self.signs[child]
        # The row besides holds when contrast · fit ≥ bound, and `pull` is its multiplier.
        bound = self.contrast @ means - (0 if self.extra is None else slack[self.extra])
        pull = np.zeros(len(draws))
        active = (slack[self.rows] < 0) | self.tied[:, None]
        noise, signs = _ZERO / np.sqrt(self.weights.max()), np.sign(self.signs)[:, None]
        for _ in range(_ROUNDS):
            pooled = active.astype(float)
            sums = self._sums(means, pooled)
            holds = self.extra is None or self._pull(sums, pooled, bound, pull, noise)
            fit = sums[:, 1] / sums[:, 0]
            breach = np.empty_like(pooled)
            for child in reversed(range(len(self.parents))):
                np.subtract(fit[self.parents[child]], fit[child], out=breach[child])
                fit[child] += breach[child] * pooled[child]
            breach *= signs
            following = (breach > noise) | (active & (breach > -noise)) | self.tied[:, None]
            solved = (following == active).all(axis=0) & holds
            active = following
            if solved.any():
                fit -= means
                found[draws[solved]] = (self.weights @ np.square(fit, out=fit))[solved]
            if solved.all():
                break
            # Dropping the solved draws costs a copy, which a few are not worth.
            if solved.mean() > 0.25:
                going = np.flatnonzero(~solved)
                draws, bound, pull = draws[going], bound[going], pull[going]
                means, active = means.take(going, axis=1), active.take(going, axis=1)
        return found

    def _sums(self, means: Floats, pooled: Floats) -> Floats:
        """Σw, Σwy and any Σc, over each group and the descendants that are pooled with it."""
        sums = np.empty((len(means), 2 if self.extra is None else 3, means.shape[1]))
        sums[:, 0] = self.weights[:, None]
        np.multiply(self.weights[:, None], means, out=sums[:, 1])
        sums[:, 2:] = self.contrast[:, None, None]
        for child, parent in enumerate(self.parents):
            sums[parent] += sums[child] * pooled[child]
        return sums

    def _pull(
        self, sums: Floats, pooled: Floats, bound: Floats, pull: Floats, noise: float
    ) -> Flags:
        """Moves the pools just enough to meet the row besides. Returns for whom that worked.

        A pull μ gives a pool the mean (Σwy + μΣc)/Σw, so contrast · fit is linear in μ. Where
        every pool's Σc is zero no pull has any effect. The last one then stays if the row is just
        met, and grows if it is not, until a pool breaks.
        """
        shares = sums[:, 2] / sums[:, 0]
        shares[: len(pooled)] *= 1 - pooled
        short = bound - np.einsum("jn,jn->n", shares, sums[:, 1])
        slope = np.einsum("jn,jn->n", shares, sums[:, 2])
        steepest = (self.contrast**2 / self.weights).sum()
        free = slope > DEPENDENT * steepest
        holds: Flags = free | (short <= noise)
        pull += ~holds * (2 * pull + short / steepest)
        np.divide(short, slope, out=pull, where=free)
        pull[(short < -noise) | (pull < 0)] = 0
        sums[:, 1] += sums[:, 2] * pull
        return holds


def _span(A: Floats, preferred: Indices) -> tuple[list[int], list[int], list[int]]:
    """The children, parents and rows of a forest of pairs, found by plucking its leaves."""
    tree = np.arange(A.shape[1])
    links: dict[int, list[int]] = {}
    for row in preferred.tolist():
        ends: list[int] = np.flatnonzero(A[row]).tolist()
        if len(ends) == 2 and not A[row].sum() and tree[ends[0]] != tree[ends[1]]:
            tree[tree == tree[ends[0]]] = tree[ends[1]]
            links[row] = ends
    children, parents, rows = [], [], []
    while links:
        degrees = np.bincount(np.concatenate(list(links.values())))
        for row, ends in list(links.items()):
            child, parent = sorted(ends, key=degrees.__getitem__)
            if degrees[child] == 1:
                children.append(child)
                parents.append(parent)
                rows.append(row)
                del links[row]
    return children, parents, rows
