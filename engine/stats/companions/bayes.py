"""Bayes factors for two groups' pooled t tests, as natural logs. Positive ones favour an effect."""

import math
from dataclasses import dataclass

import numpy as np

from ...arrays import Floats
from ..inference.effects import Effect
from .likelihood import Likelihood, log_marginal
from .undefined import direction

_CAUCHY_SCALE = math.sqrt(2) / 2


@dataclass(frozen=True, slots=True)
class Replication:
    log_bf_replication: float


def replication(original: Effect, new: Effect) -> Replication:
    """Verhagen and Wagenmakers (2014), with the original's exact flat-prior posterior."""
    first, second = _likelihood(original), _likelihood(new)
    return Replication(log_marginal([first, second]) - log_marginal([first]))


@dataclass(frozen=True, slots=True)
class Default:
    log_bf_jzs_original: float
    log_bf_jzs_replication: float


def default(original: Effect, new: Effect) -> Default:
    return Default(jzs(original), jzs(new))


@dataclass(frozen=True, slots=True)
class OneSided:
    log_bf_jzs_replication_one_sided: float


def one_sided(original: Effect, new: Effect) -> OneSided:
    """The replication's JZS Bayes factor in the original's direction (Marsman et al., 2017)."""
    aligned = _likelihood(new.times(direction(original)))
    return OneSided(math.log(2) + log_marginal([aligned], _log_cauchy, positive=True))


@dataclass(frozen=True, slots=True)
class Updating:
    log_bf_updating_shared_effect: float


def updating(original: Effect, new: Effect) -> Updating:
    """The evidence that the replication adds (Ly et al., 2018; Rouder & Morey, 2011)."""
    return Updating(jzs(original, new) - jzs(original))


def jzs(*studies: Effect) -> float:
    """The JZS Bayes factor (Rouder et al., 2009) for an effect that the studies share."""
    return log_marginal([_likelihood(study) for study in studies], _log_cauchy)


def _likelihood(study: Effect) -> Likelihood:
    return Likelihood(study.t, study.df, study.size_se**-2)


def _log_cauchy(delta: Floats) -> Floats:
    return -np.log1p((delta / _CAUCHY_SCALE) ** 2) - math.log(math.pi * _CAUCHY_SCALE)
