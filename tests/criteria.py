"""The other criteria, applied to summaries that need no spec."""

import math

import numpy as np

from replicheck.analysis.finished.other_criteria import of_all_groups, with_criteria
from replicheck.result.companions import Companion
from replicheck.stats.companions.anova import Anova
from replicheck.stats.inference.effects import Effect
from replicheck.stats.inference.key_parts import Standards


def students_t(n1, n2, mean1, mean2, sd1, sd2, df=None):
    sd = math.hypot(*(x * math.sqrt((n - 1) / (n1 + n2 - 2)) for x, n in ((sd1, n1), (sd2, n2))))
    se, df = sd * math.sqrt(1 / n1 + 1 / n2), n1 + n2 - 2 if df is None else df
    return Effect(float(mean1 - mean2), se, float(df), sd, float(n1 + n2), math.inf, 0.0)


def estimate(value, variance):
    return Effect.of(float(value), math.sqrt(variance))


def compare(original, new, margin=None, kind="estimate"):
    """The entry that the JSON result would hold."""
    classical = (original, new) if math.isfinite(original.people) else None
    entry = Companion(comparison="", kind="two_group" if classical else kind, met={}, undefined={})
    return values_of(with_criteria(entry, (original, new), classical, Standards(0.05, margin)))


def compare_anovas(*studies):
    anovas = (Anova(np.array(n, float), np.array(m, float), sd, df) for n, m, sd, df in studies)
    return values_of(of_all_groups(*anovas))


def values_of(entry):
    named = entry.to_dict().items()
    return {key: value for key, value in named if key not in ("comparison", "kind", "met")}
