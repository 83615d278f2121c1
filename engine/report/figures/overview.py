"""A project at a glance: a point for each effect, or for each tested hypothesis."""

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from ... import formatting as fmt
from .canvas import ALERT, INK, NEW, ORIGINAL, RULE, canvas, drawn

# A conclusion, x and y.
Point = tuple[str, float, float]

# In the hues that templates/palette.css gives the conclusions.
_SERIES = (
    ("Replicated", "replicated", "#17663f", "o"),
    ("Replicated, smaller", "replicated_smaller", NEW, "v"),
    ("Partly replicated", "partly_replicated", "#c99700", "D"),
    ("Not replicated", "not_replicated", ALERT, "X"),
    ("Undecided", "undecided", ORIGINAL, "s"),
)
# More points than this are drawn as one image, or the page and its PDF become slow.
_MOST_AS_SHAPES = 500


@drawn
def effects(points: list[Point], unit: str) -> Figure:
    figure, axes = canvas(3.6, left=1.25, right=1.15, top=0.53, bottom=0.47)
    values = [0, *(value for _, *pair in points for value in pair)]
    margin = 0.06 * (max(values) - min(values)) or 0.1
    ends = (min(values) - margin, max(values) + margin)
    axes.plot(ends, ends, color=INK, lw=0.8, ls="--")
    axes.axhline(0, color=RULE, lw=1, zorder=0)
    axes.axvline(0, color=RULE, lw=1, zorder=0)
    axes.set(xlim=ends, ylim=ends, xlabel=f"Original ({unit})", ylabel=f"New ({unit})")
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_locator(MaxNLocator(6, steps=[1, 2, 5, 10]))
    _scatter(figure, axes, points)
    return figure


@drawn
def p_against_power(
    tests: list[Point], smallest_alpha: float, alpha: float | None, target_power: float | None
) -> Figure:
    """`alpha` and `target_power` are drawn as lines, if all tests share them."""
    # The floor stays below every α, so that no point is moved across the line.
    decades = 3 if smallest_alpha > 0.001 else 5
    floor = 10.0**-decades
    points = [(conclusion, power, np.log10(max(p, floor))) for conclusion, power, p in tests]
    figure, axes = canvas(3.4, left=0.85, top=0.53)
    labels = ["1", *(fmt.proportion(10.0**-k, k) for k in range(1, decades + 1))]
    axes.set_yticks(range(0, -decades - 1, -1), [*labels[:-1], f"≤ {labels[-1]}"])
    shares = [step / 5 for step in range(6)]
    axes.set_xticks(shares, ["0", *map(fmt.proportion, shares[1:-1]), "1"])
    axes.set(xlim=(-0.03, 1.03), ylim=(-decades - 0.18, 0.18), xlabel="Power")
    axes.set_ylabel("p", style="italic", rotation=0)
    if alpha:
        axes.axhline(np.log10(alpha), color=INK, lw=0.8, ls="--")
    if target_power:
        axes.axvline(target_power, color=INK, lw=0.8, ls=":")
    _scatter(figure, axes, points)
    return figure


def _scatter(figure: Figure, axes: Axes, points: list[Point]) -> None:
    size = float(np.interp(len(points), (20, 1000), (6, 3)))
    matplotlib.rcParams["savefig.dpi"] = 220
    for name, conclusion, colour, marker in _SERIES:
        if own := [pair for series, *pair in points if series == conclusion]:
            axes.plot(
                *np.array(own).T,
                marker,
                color=colour,
                ms=size * (1.25 if marker == "X" else 1),
                mew=0,
                alpha=0.75,
                label=name,
                rasterized=len(points) > _MOST_AS_SHAPES,
            )
    figure.legend(
        loc="upper center", ncols=3, borderaxespad=0.1, markerscale=6 / size, handlelength=1
    )
