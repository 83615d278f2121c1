"""A hypothesis and its alternative, put on the scale on which studies of different kinds meet."""

from collections.abc import Sequence
from dataclasses import fields, replace
from functools import partial

import numpy as np

from ..errors import InputError, KeyPath, within
from ..hypothesis.matrices import Constraint, Hypothesis
from ..hypothesis.parse import parse
from ..spec.plan import PlanSpec
from ..stats.counts import cells_of
from ..stats.model import Population, Sizing
from ..studies.contrast import Contrast
from ..studies.evidence import Evidence
from ..studies.kinds import COUNTS, RATIOS
from ..studies.matching.comparing import OnOneScale
from ..studies.matching.conversion import as_log_ratio
from .alternatives import Alternative, read_alternative
from .claim_reading import about

_ONLY_ONE = (
    "the studies are of different kinds, so only the direction of one comparison can be tested"
)
_WRITE_ONE = "Write one inequality, such as a > b or a - b > c - d, or give both in the same terms."


def one_contrast(hypotheses: Sequence[tuple[KeyPath, Hypothesis]], original: Evidence) -> Contrast:
    """The comparison that all of them are about. They are those of the original alone."""
    first = contrast_of(hypotheses[0][1].constraints[0], original)
    # A claim about a correlation needs no translation, so it may be anything.
    for path, hypothesis in () if original.kind.words.symbol else hypotheses:
        for constraint in hypothesis.constraints:
            claim = contrast_of(constraint, original)
            is_minimum = constraint.constant and (claim.is_difference or original.stands_alone)
            if constraint.relation == "=" or is_minimum or not claim.same_as(first):
                with within(*path):
                    raise InputError(about(constraint, _ONLY_ONE, _WRITE_ONE))
    return first


def contrast_of(constraint: Constraint, original: Evidence) -> Contrast:
    """Of a constraint on the scale of the analysis."""
    claim = Contrast.of(constraint, original.names)
    if claim.is_difference:
        return claim
    bound = sum(claim.weights) * original.kind.scale.as_typed(claim.level)
    return replace(claim, bound=bound + 0.0)


def converted_hypothesis(claim: Contrast, original: Evidence) -> Hypothesis:
    """The claim about an original that has been converted."""
    if len(original.names) > 1:
        return parse(claim.text, original.names)
    if original.naming.contrast:
        constraint = original.naming.contrast.of_its_effect()
    elif claim.weights[0] > 0:
        constraint = Constraint("r > 0", (1.0,), ">", 0.0, columns=(0,))
    else:
        constraint = Constraint("r < 0", (1.0,), "<", 0.0, columns=(0,))
    return Hypothesis(original.names, (constraint,))


def converted_population(population: Population, studies: OnOneScale) -> Population:
    """An original that hits the population exactly, converted as the real one was."""
    assert studies.conversion and studies.original.unconverted
    given = studies.original.unconverted.study
    exact = replace(given, study=population.as_study(given.study.design), sites={}, rounding=None)
    study = studies.conversion(exact).study
    return Population(study.centre, study.scale)


def converted_alternative(
    given: Alternative, claim: Hypothesis, studies: OnOneScale
) -> Alternative:
    if given.kind in ("means", "equalities"):
        population = converted_population(given.population, studies)
        return Alternative("means", None, population, lambda _: None)
    word = "reversed" if given.kind == "reversed" else "equal"
    return read_alternative([word], claim.rows, studies.original)


def planned_as_odds(original: Evidence, claim: Contrast) -> OnOneScale:
    """Counts as the report of random sites will take them. The original stands in for the new."""
    conversion = partial(as_log_ratio, claim=claim, kind=RATIOS, of_odds=True)
    converted = conversion(original)
    return OnOneScale(converted, converted, conversion)


def sized_as_odds(sizing: Sizing, converted: Evidence) -> Sizing:
    """The same groups at the same sites, for an original that is `planned_as_odds`."""
    # Imported late, so that other specs are validated without SciPy.
    from ..stats.planning.odds_sizing import OddsSizing

    assert converted.unconverted
    weights = converted.unconverted.weights
    pair = np.array([weights.argmax(), weights.argmin()])
    (events, others), _ = cells_of(sizing.original, pair)
    same = {field.name: getattr(sizing, field.name) for field in fields(sizing)}
    same["original"] = converted.study
    return OddsSizing(**same, pair=pair, log_odds=np.log(events / others))


def has_one_odds_ratio(
    hypotheses: Sequence[Hypothesis], original: Evidence, plan: PlanSpec
) -> bool:
    """Whether counts at random sites are pooled as log odds ratios. Otherwise they are as h."""
    if original.kind.name != COUNTS.name or plan.smallest_effect is not None:
        return False
    constraints = [constraint for hypothesis in hypotheses for constraint in hypothesis.constraints]
    first, *others = (Contrast.of(constraint, original.names) for constraint in constraints)
    is_order = first.is_pair and not first.bound and all(c.relation != "=" for c in constraints)
    return is_order and all(first.same_as(other) for other in others)
