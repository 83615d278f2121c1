"""The predictive distribution of F̄, the power curve, and the accuracy of p_rep."""

from collections.abc import Mapping
from math import sqrt
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, NullLocator, PercentFormatter

from ... import formatting as fmt
from ...result.hypotheses import HypothesisResult, Predictive
from ...result.replication import ReplicationResult
from ...stats.p_rep import p_close
from .canvas import ALERT, INK, NEW, ORIGINAL, PALE, RULE, canvas, drawn


@drawn
def predictive(hypothesis: HypothesisResult) -> Figure:
    h = hypothesis
    return misfits(h.predictive, h.f_bar, h.critical_value, h.alpha0)


def misfits(
    histogram: Predictive, observed: float | None, critical: float | None, alpha0: float
) -> Figure:
    """The mass at zero has a bar and a scale of its own, as it can dwarf the rest."""
    figure, axes = canvas(2.6, left=1.75, top=0.45)
    edges, shares = np.sqrt(histogram.edges), np.array(histogram.shares)
    end, top = edges[-1], 1.08 * shares.max() or 0.001
    axes.stairs(shares, edges, fill=True, color=PALE)
    if observed and sqrt(observed) < end:
        first = np.searchsorted(edges, sqrt(observed), side="right")
        axes.stairs(shares[first - 1 :], [sqrt(observed), *edges[first:]], fill=True, color=ALERT)
    if not shares.any():
        axes.text(end / 2, top / 2, "No predicted study\nviolates the claim", ha="center")
    if critical and sqrt(critical) < end:
        name = f"critical value {fmt.number(critical, beside=0)}"
        axes.axvline(sqrt(critical), color=INK, lw=1, ls=(0, (4, 3)), label=name)
    if observed:
        at = min(sqrt(observed), end)
        name = f"new study {fmt.number(observed, beside=0)}{' →' if at == end else ''}"
        axes.axvline(at, color=ALERT, lw=2, clip_on=False, label=name)
    if axes.lines:
        figure.legend(loc="upper right", borderaxespad=0.1, borderpad=0.1, labelspacing=0.2)
    roots = MaxNLocator(5, steps=[1, 2, 5, 10]).tick_values(0, end)
    axes.set_xticks(roots, [f"{root**2:.4g}" for root in roots])
    axes.set(xlim=(0, end), ylim=(0, top), xlabel="Misfit F̄ above 0 (square-root scale)")
    axes.yaxis.set_major_locator(MaxNLocator(3, steps=[1, 2, 5, 10]))
    axes.yaxis.set_major_formatter(lambda value, _: f"{100 * value:.3g}%")

    fits = 1 - alpha0
    bar: dict[str, Any] = {"transform": axes.transAxes, "clip_on": False, "lw": 0}
    axes.fill_between([-0.48, -0.3], 0, 1, color="#edf0f3", **bar)
    axes.fill_between([-0.48, -0.3], 0, fits, color=NEW, **bar)
    words: dict[str, Any] = {"transform": axes.transAxes, "ha": "center"}
    axes.text(-0.39, 1.02, fmt.percent(fits) if fits else "0%", weight="bold", color=NEW, **words)
    axes.text(-0.39, -0.05, "F̄ = 0:\nfits the claim", va="top", **words)
    if observed == 0:
        axes.text(-0.39, 1.13, "new study ↓", color=ALERT, **words)
    return figure


@drawn
def power(result: ReplicationResult, hypothesis: HypothesisResult) -> Figure:
    plan, target = hypothesis.plan, result.target_power
    figure, axes = canvas(2.6, top=0.4, right=0.35)
    assert plan is not None
    sizes, powers = [point.n for point in plan.curve], [point.power for point in plan.curve]
    # The target, the ceiling and the peak can lie too close together to be named in place.
    axes.axhline(target, color=INK, lw=1, ls=(0, (4, 3)), label=f"target {fmt.level(target)}")
    if plan.ceiling is not None:
        name = f"ceiling {fmt.chance(plan.ceiling)}"
        axes.axhline(plan.ceiling, color=ORIGINAL, lw=1, ls=":", label=name)
    axes.plot(sizes, powers, color=NEW, lw=2, clip_on=False)
    n = min((plan.smallest_n or plan.peak_n).values())
    value = plan.smallest_n_power or plan.peak_power
    name = f"n = {n:,}" if plan.smallest_n else f"peak {fmt.chance(value)} at n = {n:,}"
    axes.plot([n], [value], "o", color=ALERT, ms=7, clip_on=False, label=name)
    figure.legend(loc="upper center", ncols=3, borderaxespad=0, fontsize=8.5)
    label_power_axes(axes, result, plan.peak_n, sizes)
    return figure


def label_power_axes(
    axes: Axes, result: ReplicationResult, example: Mapping[str, float], sizes: list[int]
) -> None:
    """Power against the `sizes` of the smallest group, allocated as in `example`."""
    unit = "n per group" if len(set(example.values())) == 1 else "n of the smallest group"
    if not result.as_sampled.kind.design.separate_samples:
        unit = "Sample size n"
    axes.set_xscale("log")
    steps = (1, 2, 5) if sizes[-1] < 300 * sizes[0] else (1,)
    ticks = [step * 10**k for k in range(11) for step in steps]
    ticks = [tick for tick in ticks if sizes[0] <= tick <= sizes[-1]] or sizes[:1]
    ticks = ticks[:: 1 + len(ticks) // 9 + (sizes[-1] > 10**6)]
    axes.set_xticks(ticks, [f"{tick:,}" for tick in ticks])
    axes.xaxis.set_minor_locator(NullLocator())
    axes.set(xlim=(sizes[0], sizes[-1] + 1), ylim=(0, 1.02), xlabel=f"{unit} (log scale)")
    axes.set_yticks([0, 0.25, 0.5, 0.75, 1], ["0", ".25", ".50", ".75", "1"])
    axes.set_ylabel("Power")


@drawn
def p_rep_accuracy(result: ReplicationResult, hypothesis: HypothesisResult) -> Figure:
    forecasts = hypothesis.p_rep.constraints
    figure, axes = canvas(2.3, left=0.78, top=0.15)
    effects = [abs(forecast.effect) for forecast in forecasts]
    errors = sorted({float(f"{forecast.effect_se:.3g}") for forecast in forecasts})
    deltas = np.linspace(0, max(1.15 * max(effects), 5 * errors[-1]), 160)
    for se in errors[:: 1 + len(errors) // 12]:
        axes.plot(deltas, p_close(deltas / se), color=NEW if len(errors) < 4 else PALE, lw=1.6)
    chances = [forecast.p_close for forecast in forecasts]
    axes.plot(effects, chances, "s", color=INK, ms=6, clip_on=False)
    # Named by a line from the words, since a legend's own square would read as one more point.
    furthest = int(np.argmax(effects))
    distances = list(dict.fromkeys(fmt.number(x) for x in sorted(effects)))
    how_far = fmt.series(distances) if len(distances) < 3 else f"{distances[0]} to {distances[-1]}"
    axes.annotate(
        f"The original lies\n{how_far}\nfrom the bound",
        (effects[furthest], chances[furthest]),
        (0.99, 0.05),
        textcoords="axes fraction",
        ha="right",
        arrowprops={"arrowstyle": "-", "color": ORIGINAL, "lw": 0.8, "shrinkB": 5},
    )
    title = f"True distance from the bound, {result.kind.words.effect_unit}"
    axes.set(xlim=(0, deltas[-1]), ylim=(0, 1.03), xlabel=title)
    axes.set_yticks([0, 0.5, 1])
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.xaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10]))
    axes.axhline(1, color=RULE, lw=0.8, zorder=0)
    axes.set_ylabel("Chance within ±.025")
    axes.yaxis.set_label_coords(-0.14, 0.5)
    return figure
