"""A hypothesis and its alternative, put in terms of r for studies of different kinds."""

from collections.abc import Sequence

from ..errors import InputError, KeyPath, within
from ..hypothesis.matrices import Constraint, Hypothesis
from ..studies.contrast import Contrast
from ..studies.evidence import Evidence
from ..studies.matching.conversion import population_as_r
from .alternatives import Alternative, read_alternative
from .claims import about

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
    total = sum(claim.weights)
    bound = total * original.kind.scale.as_typed(claim.bound / total)
    return Contrast(claim.names, claim.weights, bound + 0.0, claim.text)


def hypothesis_of_r(claim: Contrast, reduced: Evidence) -> Hypothesis:
    """`reduced` is the original as r."""
    if reduced.contrast:
        constraint = Constraint(reduced.contrast.text, (1.0,), ">", 0.0, columns=(0,))
    elif claim.weights[0] > 0:
        constraint = Constraint("r > 0", (1.0,), ">", 0.0, columns=(0,))
    else:
        constraint = Constraint("r < 0", (1.0,), "<", 0.0, columns=(0,))
    return Hypothesis(reduced.names, (constraint,))


def alternative_of_r(given: Alternative, hypothesis: Hypothesis, reduced: Evidence) -> Alternative:
    if given.kind in ("means", "equalities"):
        population = population_as_r(given.population, reduced)
        return Alternative("means", None, population, lambda _: None)
    word = "reversed" if given.kind == "reversed" else "equal"
    return read_alternative([word], hypothesis.rows, reduced)
