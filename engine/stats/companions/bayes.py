"""Bayes factors for two groups, as natural logs. Positive values favour an effect over none."""

import math

import numpy as np

from ...arrays import Floats
from .direction import direction
from .effects import TwoGroups
from .likelihood import Likelihood, log_marginal

CAUCHY_SCALE = math.sqrt(2) / 2


def replication(original: TwoGroups, new: TwoGroups) -> float:
    """Verhagen & Wagenmakers (2014), with the original's exact flat-prior posterior."""
    first, second = _likelihood(original), _likelihood(new)
    return log_marginal([first, second]) - log_marginal([first])


def default(*studies: TwoGroups) -> float:
    """The JZS Bayes factor (Rouder et al. 2009) for an effect that the studies share."""
    return log_marginal([_likelihood(study) for study in studies], _log_cauchy)


def one_sided(original: TwoGroups, new: TwoGroups) -> float:
    """The replication's JZS Bayes factor in the original's direction (Marsman et al. 2017)."""
    aligned = _likelihood(new, direction(original))
    return math.log(2) + log_marginal([aligned], _log_cauchy, positive=True)


def updating(original: TwoGroups, new: TwoGroups) -> float:
    """The evidence that the replication adds (Ly et al. 2018; Rouder & Morey 2011)."""
    return default(original, new) - default(original)


def _likelihood(study: TwoGroups, sign: float = 1) -> Likelihood:
    return Likelihood(sign * study.t, study.df, study.m)


def _log_cauchy(delta: Floats) -> Floats:
    return -np.log1p((delta / CAUCHY_SCALE) ** 2) - math.log(math.pi * CAUCHY_SCALE)
