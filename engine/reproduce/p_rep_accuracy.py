"""The second paper's Figures 1 to 4, the numbers that it quotes, and its misprinted formula."""

from dataclasses import fields
from math import exp, pi, sqrt

import numpy as np
from scipy.integrate import quad
from scipy.optimize import brentq
from scipy.special import log_ndtr, ndtr

from ..analysis.p_rep_from_d import p_rep
from ..stats.p_rep import Bias, p_same
from ..stored import Json
from . import as_printed

# Four times as fine as the paper's grid, so that the curves are smooth.
_DELTAS = np.linspace(-as_printed.LARGEST_DELTA, as_printed.LARGEST_DELTA, 161).round(3).tolist()
_PLOTTED = (*(field.name for field in fields(Bias)), "p_close")
_MEDIUM_EFFECT = 0.5
# Standard errors beyond which the normal density adds nothing.
_REACH = 10


def p_rep_accuracy() -> Json:
    close = [_close(delta) for delta in as_printed.CLOSE]
    quoted = [cell for row in close for cell in row["cells"] if "published" in cell]
    return {
        "draws": as_printed.P_REP_DRAWS,
        "deltas": _DELTAS,
        "observed_positive": _observed_positive(as_printed.FIGURE_1_N),
        "curves": [_curves(n) for n in as_printed.FIGURE_SIZES],
        "close": close,
        "close_largest_difference": max(abs(cell["ours"] - cell["published"]) for cell in quoted),
        "worked": _worked(),
    }


def misprinted_formula(accuracy: Json) -> Json:
    misprinted = float(ndtr(as_printed.WORKED_DELTA / sqrt(2 * as_printed.WORKED_N)))
    return {
        "as_printed": as_printed.WORKED["true_p_pos"].beside(misprinted),
        "corrected": accuracy["worked"]["quoted"]["true_p_pos"],
    }


def mean_p_same_if_positive(delta: float) -> float:
    """The mean of p_same over z > 0, for z ~ N(delta, 1).

    Owen's T gives a closed form, but it cancels where a positive z is rare, as in Figure 1.
    """
    log_positive = float(log_ndtr(delta))

    def weighted(z: float) -> float:
        return p_same(z) * exp(-((z - delta) ** 2) / 2 - log_positive) / sqrt(2 * pi)

    return float(quad(weighted, max(delta - _REACH, 0), max(delta, 0) + _REACH)[0])


def _observed_positive(n: int) -> Json:
    """Figure 1. After a positive result, the same sign is a positive one."""

    def at(delta: float) -> Json:
        forecast = p_rep(delta, n)
        return {
            "delta": delta,
            "true": forecast.true_p_pos,
            "mean": mean_p_same_if_positive(forecast.z),
        }

    points = [at(delta) for delta in _DELTAS]
    return {
        "n": n,
        "true": [point["true"] for point in points],
        "mean": [point["mean"] for point in points],
        "wrong_sign": at(-_MEDIUM_EFFECT),
    }


def _curves(n: int) -> Json:
    """Figures 2 to 4 at one sample size."""

    def excess(delta: float) -> float:
        point = p_rep(delta, n)
        return point.mean_p_same - point.true_p_same

    points = [p_rep(delta, n) for delta in _DELTAS]
    worst = max(points, key=lambda point: point.true_p_same - point.mean_p_same)
    return {
        "n": n,
        "too_high_below": float(brentq(excess, 0, abs(worst.d), xtol=1e-6)),
        "mean_p_same_without_effect": p_rep(0, n).mean_p_same,
        **{key: [getattr(point, key) for point in points] for key in _PLOTTED},
    }


def _close(delta: float) -> Json:
    """One δ at every simulated size, beside the paper's share where its text gives one."""
    quoted, cells = as_printed.CLOSE[delta], []
    for n in as_printed.SIMULATED_SIZES:
        ours = p_rep(delta, n).p_close
        cells.append({"n": n} | (quoted[n].beside(ours) if n in quoted else {"ours": ours}))
    return {"delta": delta, "cells": cells}


def _worked() -> Json:
    worked, null = (
        p_rep(as_printed.WORKED_DELTA, as_printed.WORKED_N),
        p_rep(0, as_printed.WORKED_N),
    )
    gap = worked.median_p_pos - worked.mean_p_pos
    return {
        "delta": worked.d,
        "n": worked.n,
        "quoted": {
            **{key: value.beside(getattr(worked, key)) for key, value in as_printed.WORKED.items()},
            "median_minus_mean": as_printed.WORKED_MEDIAN_MINUS_MEAN.beside(gap),
            "mean_without_effect": as_printed.P_POS_WITHOUT_EFFECT.beside(null.mean_p_pos),
            "median_without_effect": as_printed.P_POS_WITHOUT_EFFECT.beside(null.median_p_pos),
        },
    }
