"""The shortest step into a polyhedron, solved exactly for many draws at once.

This is the dual active-set method of Goldfarb and Idnani (1983) with every draw advanced in
lockstep. It copes with linearly dependent rows and finds out when no step exists.
Draws run along the last axis of every array.
"""

from dataclasses import dataclass, fields

import numpy as np

from ...arrays import Flags, Floats, Indices

# Squared length below which a unit row counts as a combination of the active rows.
DEPENDENT = 1e-13
# Violations up to these shares of the step's length are rounding noise.
_SATISFIED = 1e-11
CONSISTENT = 1e-7
_CELLS_PER_BATCH = 2**20


def shortest_steps(normals: Floats, slack: Floats) -> Floats:
    """For each column t of `slack`, the shortest x with normals·x + t ≥ 0; NaN if there is none.

    The rows of `normals` have length 1.
    """
    size = normals.shape[1]
    steps = np.zeros((size, slack.shape[1]))
    violating = np.flatnonzero((slack < 0).any(axis=0))
    batch = _CELLS_PER_BATCH // max(size**2, len(normals), 1)
    for start in range(0, len(violating), batch):
        _solve(normals, slack, violating[start : start + batch], steps)
    return steps


@dataclass(slots=True)
class _State:
    """The draws still being solved. Active rows sit in slots; a free slot holds zeros."""

    draw: Indices
    slack: Floats
    step: Floats
    # The row being brought in, its multiplier so far, and whether it is still on its way.
    entering: Indices
    entering_multiplier: Floats
    pending: Flags
    # Per slot: the row, its multiplier, and its row of the active rows' pseudo-inverse.
    active: Indices
    multipliers: Floats
    inverse: Floats
    taken: Flags

    def keep(self, which: Flags) -> None:
        if not which.all():
            columns = np.flatnonzero(which)
            for field in fields(self):
                setattr(self, field.name, getattr(self, field.name).take(columns, axis=-1))

    def add_slot(self) -> None:
        for name in ("active", "multipliers", "inverse", "taken"):
            array = getattr(self, name)
            setattr(self, name, np.concatenate([array, np.zeros_like(array[:1])]))


def _solve(normals: Floats, slack: Floats, draws: Indices, steps: Floats) -> None:
    gram, columns = normals @ normals.T, np.ascontiguousarray(normals.T)
    # The first round has a closed form: step straight onto the most violated row.
    slack = slack.take(draws, axis=1)
    first, depth = slack.argmin(axis=0), -slack.min(axis=0)
    normal = columns.take(first, axis=1)
    state = _State(
        draw=draws,
        slack=slack,
        step=normal * depth,
        entering=first.copy(),
        entering_multiplier=np.zeros(len(draws)),
        pending=np.zeros(len(draws), dtype=bool),
        active=first[None],
        multipliers=depth[None],
        inverse=normal[None],
        taken=np.ones((1, len(draws)), dtype=bool),
    )
    for _ in range(50 * (len(normals) + 2)):
        remaining = state.slack + normals @ state.step
        length = np.sqrt(np.einsum("qn,qn->n", state.step, state.step))
        unsolved = state.pending | (remaining.min(axis=0) < -_SATISFIED * length)
        steps[:, state.draw] = state.step
        if not unsolved.any():
            return
        state.keep(unsolved)
        remaining, length = remaining.compress(unsolved, axis=1), length[unsolved]
        state.entering = np.where(state.pending, state.entering, remaining.argmin(axis=0))
        violation = -remaining[state.entering, np.arange(len(length))]
        stuck = _advance(state, columns, gram, violation)
        steps[:, state.draw[stuck & (violation > CONSISTENT * (1 + length))]] = np.nan
        state.keep(~stuck)
    raise ArithmeticError("the active-set solver did not converge")


def _advance(state: _State, columns: Floats, gram: Floats, violation: Floats) -> Flags:
    """Move until the entering row holds or an active row leaves. Returns the draws that cannot.

    With N the active rows and n the entering one, n = Nᵀr + z, where r (`shares`) = N⁺n and z
    (`direction`) is at right angles to N. Moving by t adds t·z to the step and takes t·r off
    the multipliers u. The entering row holds at t = violation/|z|², and an active row leaves
    at the least t = uₖ/rₖ with rₖ > 0. If z = 0 and no rₖ is positive, the rows contradict.
    """
    every = np.arange(len(violation))
    normal = columns.take(state.entering, axis=1)
    shares = np.einsum("kqn,qn->kn", state.inverse, normal)
    direction = normal - np.einsum("kqn,kn->qn", state.inverse, gram[state.active, state.entering])
    room = np.einsum("qn,qn->n", direction, direction)
    free = (room > DEPENDENT) & (state.taken.sum(axis=0) < len(columns))
    to_enter = np.divide(violation, room, out=np.full_like(room, np.inf), where=free)
    ratios = np.divide(
        state.multipliers, shares, out=np.full_like(shares, np.inf), where=shares > 1e-10
    )
    to_leave = ratios.min(axis=0)
    enters = free & (to_enter <= to_leave)
    stuck: Flags = ~free & np.isinf(to_leave)
    distance = np.where(stuck, 0, np.minimum(to_enter, to_leave))

    state.step += direction * (distance * free)
    state.multipliers -= shares * distance
    state.entering_multiplier += distance
    state.pending = ~enters

    # Greville's rank-one updates keep the pseudo-inverse current as rows come and go.
    pivot = direction * (enters / np.maximum(room, DEPENDENT))
    leaves = every[~enters & ~stuck]
    leaving = ratios[:, leaves].argmin(axis=0)
    old = state.inverse[leaving, :, leaves].T
    pivot[:, leaves] = old
    overlap = np.einsum("kqn,qn->kn", state.inverse[:, :, leaves], old)
    shares[:, leaves] = overlap / np.einsum("qn,qn->n", old, old)
    state.inverse -= shares[:, None, :] * pivot
    state.inverse[leaving, :, leaves] = 0
    state.multipliers[leaving, leaves] = 0
    state.taken[leaving, leaves] = False

    joins = every[enters]
    if (state.taken.all(axis=0) & enters).any():
        state.add_slot()
    slot = state.taken[:, joins].argmin(axis=0)
    state.inverse[slot, :, joins] = pivot[:, joins].T
    state.active[slot, joins] = state.entering[joins]
    state.multipliers[slot, joins] = state.entering_multiplier[joins]
    state.taken[slot, joins] = True
    state.entering_multiplier[joins] = 0
    return stuck
