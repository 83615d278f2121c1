"""Estimates with their intervals, a row each: the means and the constraints."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from ...result.conclusions import ComparisonResult
from ...result.constraints import ConstraintResult
from ...result.replication import ReplicationResult
from ..wording.labels import labelled
from .canvas import ALERT, INK, NEW, ORIGINAL, SHADE, WIDTH, canvas, drawn, inches, legible
from .row_labels import fitted, whole

_SMALL_WIDTH = 3.5
# Of all rows together, in inches, and of a line of a row's label.
_TALLEST, _CHARACTERS = 7.0, 29


@dataclass(frozen=True, slots=True)
class _Series:
    name: str
    colour: str
    marker: str
    # Row, estimate, low and high.
    points: Sequence[tuple[float, ...]]


@drawn
def means(result: ReplicationResult) -> Figure:
    groups = result.original.groups
    rows = [f"Row {i} of the table" for i in range(1, len(groups) + 1)]
    names = fitted(list(groups), rows, _CHARACTERS, 1)
    texts = [group.label or name for name, group in groups.items()]
    labels = fitted(texts, names, _CHARACTERS, _lines(len(texts)))
    studies = [
        [group.as_shown for group in study.groups.values()]
        for study in (result.original, result.new)
        if study
    ]
    what = result.kind.words.one.capitalize()
    title = legible(result.outcome or "", what, 44, 1)
    if result.kind.scale.name:
        title = what
    return _plot(labels, _by_study(studies), title)[0]


@drawn
def constraints(result: ReplicationResult, numbered: dict[int, ConstraintResult]) -> Figure:
    numbers = [f"Constraint {number}" for number in numbered]
    formulas = [c.label for c in numbered.values()]
    labels = _contrasts(formulas, numbers, result, _CHARACTERS)
    shown, words = list(numbered.values()), result.kind.words
    measured = [[c.original for c in shown], [c.new for c in shown if c.new]]
    series = _by_study(
        [[(m.estimate, m.low, m.high) for m in study] for study in measured if study]
    )
    if result.new:
        held, points = [m.holds for m in measured[1]], series[1].points
        series[1:] = [
            _Series(name, colour, marker, [p for p, h in zip(points, held, strict=True) if h == ok])
            for name, colour, marker, ok in (
                ("New", NEW, "o", True),
                ("New, violated", ALERT, "X", False),
            )
        ]
    title = f"{words.one.capitalize()} {words.symbol}".strip()
    if result.kind.has_groups:
        units = {_unit(result, c.weights, c.kind == "d") for c in shown}
        title = " or ".join(sorted(units, reverse=True))
    figure, axes = _plot(labels, series, title, [c.bound for c in shown])
    left, right = axes.get_xlim()
    for row, constraint in enumerate(shown):
        edge = {">": left, "<": right, "=": constraint.bound}[constraint.relation]
        axes.fill_betweenx([row - 0.42, row + 0.42], edge, constraint.bound, color=SHADE, lw=0)
    rows = np.arange(len(shown))
    axes.vlines([c.bound for c in shown], rows - 0.42, rows + 0.42, color=INK, lw=0.9, zorder=1)
    return figure


@drawn
def headline(result: ReplicationResult, effects: list[ComparisonResult]) -> Figure:
    """Small, to stand beside the same numbers in words."""
    studies = [
        [(size.estimate, size.low, size.high) for size in sizes]
        for sizes in zip(*((effect.original, effect.new) for effect in effects), strict=True)
    ]
    labels = [""]
    if len(effects) > 1:
        numbers = [f"Constraint {e.constraints[0] + 1}" if e.constraints else "" for e in effects]
        formulas = [e.label if e.constraints else "" for e in effects]
        labels = _contrasts(formulas, numbers, result, 18)
        labels = [x if e.constraints else "Average" for x, e in zip(labels, effects, strict=True)]
    title = " or ".join(sorted({_unit(result, e.weights, e.in_sds) for e in effects}))
    bounds = [(row, bound) for row, effect in enumerate(effects) for bound in effect.bounds]
    rows, values = np.array(bounds).T
    zero = [0.0] if all(effect.in_sds for effect in effects) else []
    figure, axes = _plot(labels, _by_study(studies), title, [*values, *zero], 0.34, _SMALL_WIDTH)
    axes.vlines(values, rows - 0.5, rows + 0.5, color=INK, lw=0.9, zorder=1)
    return figure


def _lines(rows: int) -> int:
    """That a label may take."""
    return 1 + (_TALLEST / rows > 0.3) + (_TALLEST / rows > 0.5)


def _contrasts(
    formulas: list[str], numbers: list[str], result: ReplicationResult, width: int
) -> list[str]:
    """In the groups' labels where those fit, and else by the number that the text gives each."""
    lines = _lines(len(formulas))
    texts = [whole(labelled(formula, result), width, lines) for formula in formulas]
    return fitted(texts, numbers, width, lines)


def _unit(result: ReplicationResult, weights: dict[str, float], standardised: bool) -> str:
    kind = result.kind
    if standardised or kind.scale.of(weights.values()) != kind.scale:
        name = kind.words.difference
        return name.capitalize() if kind.own_units else f"Cohen's {name}"
    return "Raw units" if kind.has_sd else kind.words.one.capitalize()


def _by_study(studies: list[list[tuple[float, float, float]]]) -> list[_Series]:
    styles = (("Original", ORIGINAL, "s"), ("New", NEW, "o"))
    offsets = (-0.16, 0.16) if len(studies) == 2 else (0,)
    return [
        _Series(*style, [(row + offset, *point) for row, point in enumerate(points)])
        for style, offset, points in zip(styles, offsets, studies, strict=False)
    ]


def _plot(
    labels: list[str],
    series: list[_Series],
    title: str,
    include: Sequence[float] = (),
    row_height: float = 0.46,
    width: float = WIDTH,
) -> tuple[Figure, Axes]:
    lines = max(label.count("\n") for label in labels) + 1
    row_height = min(max(row_height, 0.19 * lines), _TALLEST / len(labels))
    size = min(9.5, row_height * 66)
    height = 0.85 + row_height * max(len(labels), 1.3)
    figure, axes = canvas(
        height, left=min(inches(labels) * size / 9.5 + 0.2, 2.4), top=0.33, width=width, y_ticks=0
    )
    values = list(include)
    for one in series:
        if one.points:
            rows, estimates, lows, highs = np.array(one.points).T
            axes.hlines(rows, lows, highs, color=one.colour, lw=1.6 * size / 9.5)
            scale = (8.5 if one.marker == "X" else 6) * min(1, row_height / 0.25)
            axes.plot(estimates, rows, one.marker, color=one.colour, ms=scale, label=one.name)
            values += [lows.min(), highs.max()]
    margin = 0.07 * (max(values) - min(values))
    axes.set_xlim(min(values) - margin, max(values) + margin)
    axes.set_ylim(len(labels) - 0.45, -0.55)
    # Plain text costs a fraction of what ticks do.
    axes.set_yticks([])
    for row, label in enumerate(labels):
        place = axes.get_yaxis_transform()
        axes.text(-0.03, row, label, transform=place, ha="right", va="center", size=size)
    axes.spines["left"].set_visible(False)
    axes.xaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10]))
    axes.set_xlabel(title)
    if len(series) > 1:
        figure.legend(loc="upper right", ncols=3, borderaxespad=0.1)
    return figure, axes
