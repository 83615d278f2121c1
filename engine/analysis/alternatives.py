"""Every form of H_a, resolved to a population."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ..arrays import Floats
from ..errors import InputError, refuse, within
from ..hypothesis.matrices import Rows
from ..result.hypotheses import AlternativeKind, AlternativeResult
from ..spec.claims import TypedAlternative
from ..stats.model import Population, Study
from ..stats.predictive.alternative import mirrored, no_effect, projected
from ..studies.evidence import Evidence, per_group
from ..text import name_key, suggest
from .claim_reading import about, read_constraints, refuse_clash

_KEYWORDS = ("equal", "reversed")


@dataclass(frozen=True, eq=False)
class Alternative:
    kind: AlternativeKind
    # The equalities as typed, for that kind.
    text: str | None
    population: Population
    # The means that it would have if the original's were a little different.
    follow: Callable[[Study], Floats | None]

    def given(self, original: Study) -> Population:
        centre = self.follow(original)
        return self.population if centre is None else Population(centre, self.population.scale)

    def described(self, original: Evidence) -> AlternativeResult:
        kind, centre = original.kind, self.population.centre.tolist()
        means = dict(zip(original.names, centre, strict=True))
        sd = self.population.scale if kind.has_sd else None
        result = AlternativeResult(kind=self.kind, text=self.text, means=means, sd=sd)
        if kind.words.symbol:
            result.r = kind.scale.shown(centre[0])
        return result


def read_alternative(
    typed: TypedAlternative | list[str], rows: Rows, original: Evidence
) -> Alternative:
    if isinstance(typed, list):
        return _resolve(typed, original.study.scale, rows, original)
    if typed.sd is not None and not original.kind.has_sd:
        hint = "Remove it. Their precision comes from the studies' standard errors."
        raise refuse("counts, estimates and correlations have no SD", hint, "sd")
    with within("means"):
        return _resolve(typed.means, typed.sd or original.study.scale, rows, original)


def _resolve(
    means: dict[str, float] | list[str], scale: float, rows: Rows, original: Evidence
) -> Alternative:
    if isinstance(means, dict):
        return Alternative(
            "means", None, Population(_typed(means, original), scale), lambda _: None
        )
    word = name_key(" ".join(means))
    if word in _KEYWORDS:
        return _by_keyword(word, scale, rows, original)
    if not any(sign in word for sign in "=<>≤≥") and word != "same means":
        hint = suggest(word, _KEYWORDS, "keywords") + " Equalities such as a = b also work."
        raise refuse(f"unknown alternative '{word}'", hint)
    equalities = read_constraints(means, original, None)
    for constraint in equalities.constraints:
        if constraint.relation != "=":
            hint = "An alternative is one population. Use equalities, a reversal, or its own means."
            raise InputError(about(constraint, f"'{constraint.text}' is not an equality", hint))
    centre = projected(equalities.rows, original.study, scale)
    if centre is None:
        refuse_clash(
            equalities, Population(original.study.centre, scale).as_study(original.study.design)
        )
        raise refuse("no means can satisfy these equalities", "Correct or remove one of them.")
    return Alternative(
        "equalities",
        " & ".join(constraint.text for constraint in equalities.constraints),
        Population(centre, scale),
        lambda study: projected(equalities.rows, study, scale),
    )


def _by_keyword(word: str, scale: float, rows: Rows, original: Evidence) -> Alternative:
    def follow(study: Study) -> Floats | None:
        centre = no_effect(rows, study, scale)[0]
        return mirrored(study, centre) if word == "reversed" and centre is not None else centre

    centre = follow(original.study)
    if centre is None:
        example = ", ".join(f"{name}: …" for name in original.names[:3])
        raise refuse(
            "this hypothesis needs its own alternative: it holds when there is no effect, and it "
            "has no single edge to use instead",
            "Under 'h_a', give the means at which replication should fail.",
            in_yaml=f"Write h_a: {{means: {{{example}}}}}",
        )
    kind: AlternativeKind = "boundary" if no_effect(rows, original.study, scale)[1] else "equal"
    return Alternative(
        "reversed" if word == "reversed" else kind, None, Population(centre, scale), follow
    )


def _typed(means: dict[str, float], original: Evidence) -> Floats:
    kind, typed = original.kind, per_group(means, original.names, "mean")
    if not all(map(kind.scale.allows, typed)):
        raise refuse(f"this is not a possible {kind.words.one}", kind.scale.advice)
    return np.array([kind.scale.analysed(value) for value in typed])
