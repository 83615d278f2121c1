"""The distance from a set of means to a hypothesis, and with it the statistic F̄."""

from functools import cached_property

import numpy as np

from ...arrays import Floats
from ...hypothesis.matrices import Rows
from ..model import Study
from .active_set import CONSISTENT, DEPENDENT, shortest_steps
from .layers import Layers, find_layers
from .pivoting import FEW_ROWS, MOST_ROWS, PivotTable
from .splitting import Splitting

# Draws are solved in runs that fit the processor's cache, unless that would make them very short.
_CELLS = 2**15
_SHORTEST_RUN = 2048
# Stands for an F̄ just above 0: the claim is violated, but by no measurable amount.
SLIGHTEST = 1e-12


def orthonormal_basis(vectors: Floats) -> tuple[Floats, list[int]]:
    """Gram-Schmidt on the rows in their order: the basis, and the rows that added to it."""
    basis = np.zeros((0, vectors.shape[1]))
    independent = []
    for index, vector in enumerate(vectors / np.linalg.norm(vectors, axis=1, keepdims=True)):
        for _ in range(2):  # a second pass restores the digits that the first loses
            vector = vector - (basis @ vector) @ basis
        if (room := vector @ vector) > DEPENDENT:
            basis = np.vstack([basis, vector / np.sqrt(room)])
            independent.append(index)
    return basis, independent


class Projection:
    """Finds the nearest means that satisfy a hypothesis, in the metric of `covariance`.

    Means are passed as their slack, A·y minus the bounds, with one column per set of means. The
    equalities are met first, in closed form, and the inequalities in the space that is left.
    """

    def __init__(self, rows: Rows, covariance: Floats) -> None:
        self._rows, self._covariance = rows, covariance
        root = np.linalg.cholesky(covariance)
        whitened = rows.A @ root
        self._lengths = np.linalg.norm(whitened, axis=1, keepdims=True)
        # Equalities come first, so that they alone fix the leading coordinates.
        order = np.argsort(~rows.equality, kind="stable")
        basis, independent = orthonormal_basis(whitened[order])
        self._fixing = [row for row in order[independent] if rows.equality[row]]
        self._to_means = root @ basis.T
        self._normals = whitened @ basis.T / self._lengths
        free = self._normals[:, len(self._fixing) :]
        room = np.linalg.norm(free, axis=1, keepdims=True)
        self._movable = room[:, 0] ** 2 > DEPENDENT
        self._free_normals = free[self._movable] / room[self._movable]
        self._free_lengths = (room * self._lengths)[self._movable]

    @cached_property
    def _orders(self) -> list[Layers]:
        """The separate orders that make up the hypothesis, if it has such a shape."""
        independent = np.count_nonzero(self._covariance) == len(self._covariance)
        if len(self._free_normals) <= FEW_ROWS or not independent:
            return []
        return find_layers(self._rows) or []

    @cached_property
    def _unordered_route(self) -> PivotTable | Splitting:
        few = len(self._free_normals) <= MOST_ROWS
        return PivotTable(self._free_normals) if few else Splitting(self._free_normals)

    def distances(self, slack: Floats) -> Floats:
        """Squared distances; infinite where the bounds contradict each other."""
        distances = np.zeros(slack.shape[1])
        outside = np.flatnonzero(slack.min(axis=0) < (np.inf if self._fixing else 0))
        length = max(_CELLS // len(slack), _SHORTEST_RUN)
        for start in range(0, len(outside), length):
            run = outside[start : start + length]
            distances[run] = self._distances(slack.take(run, axis=1))
        return distances

    def _distances(self, slack: Floats) -> Floats:
        fixed, slack = self._meet_equalities(slack)
        total = self._by_fast_route(slack) if slack.shape[1] > 1 else np.full(1, np.nan)
        if (unsolved := np.flatnonzero(np.isnan(total))).size:
            steps = self._meet_inequalities(slack.take(unsolved, axis=1))
            total[unsolved] = np.einsum("qn,qn->n", steps, steps)
        if self._fixing:
            total += np.einsum("qn,qn->n", fixed, fixed)
        total[np.isnan(total)] = np.inf
        return total

    def breaches(self, slack: Floats) -> Floats:
        """By how many standard errors each row fails, and then each equality the other way."""
        scaled = slack / self._lengths
        return np.vstack([-scaled, scaled[self._rows.equality]])

    def shift(self, slack: Floats) -> Floats | None:
        """What to add to one set of means to reach the hypothesis; None if nothing would."""
        fixed, slack = self._meet_equalities(slack[:, None])
        steps = np.concatenate([fixed, self._meet_inequalities(slack)])
        shift: Floats = self._to_means @ steps[:, 0]
        return None if np.isnan(shift).any() else shift

    def _meet_equalities(self, slack: Floats) -> tuple[Floats, Floats]:
        """The step in the leading coordinates, NaN if there is none, and the slack after it."""
        if not self._fixing:
            return slack[:0], slack
        slack = slack / self._lengths
        leading = self._normals[:, : len(self._fixing)]
        fixed = -np.linalg.inv(leading[self._fixing]) @ slack[self._fixing]
        slack += leading @ fixed
        # Rows that the equalities settle must hold as they stand.
        settled = slack[~self._movable]
        is_equality = self._rows.equality[~self._movable, None]
        miss = np.where(is_equality, np.abs(settled), -settled).max(axis=0)
        fixed[:, miss > CONSISTENT * (1 + np.abs(fixed).max(axis=0))] = np.nan
        return fixed, slack * self._lengths

    def _free(self, slack: Floats) -> Floats:
        """The slack of the rows that the equalities leave open, in standard errors."""
        free: Floats = (slack[self._movable] if self._fixing else slack) / self._free_lengths
        return free

    def _meet_inequalities(self, slack: Floats) -> Floats:
        return shortest_steps(self._free_normals, self._free(slack))

    def _by_fast_route(self, slack: Floats) -> Floats:
        """The squared distances to the inequalities; NaN for draws that need the general solver."""
        if self._orders:
            precisions = 1 / np.diag(self._covariance)
            total: Floats = np.sum([x.distances(slack, precisions) for x in self._orders], axis=0)
            return total
        if len(self._free_normals):
            return self._unordered_route.distances(self._free(slack))
        return np.full(slack.shape[1], np.nan)


def f_bar(rows: Rows, study: Study) -> float:
    """The study's misfit to the hypothesis (Silvapulle & Sen, 2005): exactly 0 if it holds."""
    if not study.violations(rows).any():
        return 0.0
    slack = study.slack(rows)[:, None] / study.scale
    # Proportions can break an order that their corrected values keep.
    return float(Projection(rows, study.design.covariance).distances(slack)[0]) or SLIGHTEST


def nearest(rows: Rows, study: Study) -> Floats | None:
    """The means within the hypothesis that fit the study best; None if it allows none."""
    shift = Projection(rows, study.design.covariance).shift(study.slack(rows) / study.scale)
    return None if shift is None else study.centre + study.scale * shift
