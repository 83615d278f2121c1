"""A claim's key parts, and the test by which a study shows them."""

from math import inf

import numpy as np

from ..arrays import Floats
from ..hypothesis.matrices import Rows
from ..stats.companions.effects import Estimate
from ..stats.companions.pooling import random_mean
from ..stats.contrasts import Interval
from ..stats.inference.key_parts import KeyParts, key_parts
from ..stats.inference.t_tests import Intervals, Observed, t_interval
from ..studies.evidence import Evidence
from .compared import Compared


def key_parts_of(rows: Rows, original: Evidence, alpha: float) -> KeyParts:
    original = original.for_claim(rows.A)
    test = special_test(original, rows)
    return key_parts(rows, original.study, alpha, test, from_zero=not original.has_raw_units)


def special_test(evidence: Evidence, claim: Rows) -> Intervals | None:
    """None stands for the t or normal test that follows from the study's design."""
    return _over_sites(evidence, claim) if len(evidence.sites) > 1 else printed_test(evidence)


def printed_test(evidence: Evidence) -> Intervals | None:
    """The test behind a study's one value, where that value only approximates it."""
    test, centre = evidence.own_test, evidence.study.centre
    if test is None:
        return None

    def interval(weights: Floats, standardised: bool, alpha: float) -> Interval:
        size = abs(float(weights[0]))
        found = test.interval(float(weights @ centre) / size, alpha)
        return Interval(found.estimate * size, found.low * size, found.high * size)

    return interval


def has_random_effects(evidence: Evidence, weights: Floats) -> bool:
    """If not, the sites are tested as one study on this comparison."""
    return bool(_site_effects(Compared.of(weights, 0.0, evidence), evidence))


def _site_effects(compared: Compared, evidence: Evidence) -> list[Estimate]:
    """Empty unless two or more sites give one."""
    effects = [compared.effect(evidence.sites[site]) for site in sorted(evidence.sites)]
    usable = [effect.estimate for effect in effects if not effect.flaw]
    return usable if len(usable) > 1 else []


def _over_sites(evidence: Evidence, claim: Rows) -> Intervals:
    """The random-effects interval of the forest plot."""
    study = evidence.study
    # Where the claim puts the means, which is what a level's effect is measured from.
    at_bounds = np.linalg.lstsq(claim.A, claim.bounds(0.0))[0]

    def interval(weights: Floats, standardised: bool, alpha: float) -> Interval:
        compared = Compared.of(weights, float(weights @ at_bounds), evidence)
        if not (effects := _site_effects(compared, evidence)):
            return Observed.of(study).own_interval(weights, standardised, alpha)
        mean = random_mean(effects)
        unit = float(np.abs(weights).max() / np.abs(compared.weights).max())
        if evidence.kind.has_sd and not standardised:
            unit *= float(study.sds_of(weights[None])[0])
        return t_interval(compared.offset + unit * mean.value, unit * mean.se, inf, alpha)

    return interval
