"""The forest plot: each site's effect with its numbers, and all sites beside the original."""

import textwrap
from collections.abc import Sequence
from dataclasses import dataclass
from math import inf

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator, MaxNLocator

from ...result.part import Interval
from ...result.sites import NAME_WIDTH, Heterogeneity, SiteEffect
from .canvas import ALERT, INK, NEW, ORIGINAL, RULE, canvas, drawn, inches, legible

# In inches, and the size of the text in points.
_WIDTH, _LINE, _TEXT = 6.2, 0.158, 8.0


@dataclass(frozen=True, slots=True)
class _Row:
    """On the scale of the analysis. A prediction interval has no estimate."""

    label: str
    estimate: float | None
    ends: Interval
    colour: str
    marker: str = "s"
    # The marker's width in points.
    size: float = 5.0

    @property
    def lines(self) -> int:
        return self.label.count("\n") + 1


@drawn
def forest(entry: Heterogeneity, sites: Sequence[str]) -> Figure:
    """These of the sites, in this order. Every part of a long plot has the same axis."""
    every = dict(zip(entry.ranked, _site_rows(entry), strict=True))
    summary = _summary_rows(entry)
    rows = [*(every[site] for site in sites), *summary]
    heights = np.array([row.lines for row in rows], dtype=float)
    places = heights.cumsum() - heights / 2
    places[len(sites) :] += 0.8
    everything = [*every.values(), *summary]
    figure, axes = canvas(
        _LINE * (places[-1] + 1) + 0.8,
        left=_width([row.label for row in everything]),
        right=_width([_numbers(row, entry) for row in everything]),
        top=0.28,
        width=_WIDTH,
    )
    axes.set_ylim(places[-1] + 0.9, -0.1)
    _effect_axis(axes, entry, [end for row in everything for end in row.ends])
    axes.axhline(heights[: len(sites)].sum() + 0.4, color=RULE, lw=0.7)
    shown = entry.scale.shown
    ends = np.array([[shown(end) for end in row.ends] for row in rows])
    axes.hlines(places, ends[:, 0], ends[:, 1], colors=[row.colour for row in rows], lw=1.1)
    _write(axes, -0.9, "Site", f"{entry.symbol} [95% interval]", "bold")
    for row, place in zip(rows, places.tolist(), strict=True):
        _write(axes, place, row.label, _numbers(row, entry))
        if row.estimate is not None:
            axes.plot(shown(row.estimate), place, row.marker, color=row.colour, ms=row.size)
    return figure


def _site_rows(entry: Heterogeneity) -> list[_Row]:
    """A marker's area grows with its site's precision."""
    effects = [entry.sites[site] for site in entry.ranked]
    least = min(effect.variance for effect in effects)
    return [
        _Row(
            _whole_name(site, f"Row {row} of the table"),
            effect.estimate,
            effect.ci95,
            NEW,
            size=2 + 4.5 * (least / effect.variance) ** 0.5,
        )
        for row, (site, effect) in enumerate(zip(entry.ranked, effects, strict=True), 1)
    ]


def _summary_rows(entry: Heterogeneity) -> list[_Row]:
    def row(label: str, effect: SiteEffect, colour: str, marker: str) -> _Row:
        return _Row(label, effect.estimate, effect.ci95, colour, marker)

    rows = []
    if entry.all_sites:
        rows.append(row(f"All {len(entry.sites)} sites", entry.all_sites, INK, "D"))
    if entry.prediction_interval:
        rows.append(_Row("Prediction for a new site", None, entry.prediction_interval, ALERT))
    if entry.original:
        rows.append(row("Original study", entry.original, ORIGINAL, "o"))
    return rows


def _whole_name(name: str, fallback: str) -> str:
    return textwrap.fill(name, NAME_WIDTH) if legible(name, "") else fallback


def _numbers(row: _Row, entry: Heterogeneity) -> str:
    estimate = "" if row.estimate is None else entry.text(row.estimate)
    return f"{estimate} {entry.interval_text(row.ends)}".strip()


def _width(texts: list[str]) -> float:
    return min(max(inches(texts) * _TEXT / 9.5 + 0.15, 1.2), 2.7)


def _write(axes: Axes, place: float, left: str, right: str, weight: str = "normal") -> None:
    """At the two edges of the figure."""
    box = axes.get_position()
    for text, x, side in ((left, 0.005, "left"), (right, 0.995, "right")):
        axes.text(
            (x - box.x0) / box.width,
            place,
            text,
            transform=axes.get_yaxis_transform(),
            ha=side,
            va="center",
            size=_TEXT,
            weight=weight,
            linespacing=1.1,
        )


def _effect_axis(axes: Axes, entry: Heterogeneity, values: list[float]) -> None:
    scale = entry.scale
    low, high = min([*values, 0]), max([*values, 0])
    margin = 0.04 * (high - low)
    if scale.limits == (0, inf):
        axes.set_xscale("log")
        axes.minorticks_off()
        axes.xaxis.set_major_locator(LogLocator(subs=(1, 3) if high - low < 7 else (1,)))
        axes.xaxis.set_major_formatter("{x:g}")
    else:
        axes.xaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10]))
    axes.set_xlim(scale.shown(low - margin), scale.shown(high + margin))
    axes.axvline(scale.shown(0), color=INK, lw=0.7, zorder=1)
    if entry.all_sites:
        axes.axvline(scale.shown(entry.all_sites.estimate), color=INK, lw=0.6, ls=":", zorder=1)
    axes.set_yticks([])
    axes.spines["left"].set_visible(False)
    axes.tick_params(labelsize=_TEXT)
    axes.set_xlabel(entry.title, size=_TEXT + 0.5)
