"""The decisions of a plan, in a form that depends on what was decided and not on its typing.

The form and the fingerprint are part of format 1: deposited fingerprints must stay valid.
"""

from __future__ import annotations

import hashlib
import json
from contextlib import suppress
from dataclasses import replace
from math import floor, inf, log10
from typing import Any

import numpy as np
from pydantic import BaseModel, ConfigDict

from ..analysis.prepare import Question, Replication
from ..arrays import Floats
from ..errors import InputError
from ..hypothesis.matrices import Kind, Rows, settled
from ..stats.counts import proportions_of
from ..stats.model import Design, Population, Study
from ..studies.designs import Place
from ..studies.evidence import Evidence
from ..studies.kinds import StudyKind, kind_named
from ..studies.matching.signs import against_print
from ..studies.smallest_effect import in_the_originals_unit
from ..text import name_key
from .canonical_rows import reduced
from .coverage import settings
from .rules import rules_in_force


class Stored(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False, defer_build=True)


class LockedGroup(Stored):
    n: float
    mean: float
    sd: float
    df: float
    # Of counts, whose `mean` is a corrected arcsine.
    proportion: float | None = None


class LockedHypothesis(Stored):
    R: list[list[float]]
    r: list[float]
    S: list[list[float]]
    s: list[float]
    R_kind: list[Kind]
    S_kind: list[Kind]
    h_a_means: list[float]
    h_a_sd: float

    def rows(self, groups: list[str]) -> Rows:
        return Rows(
            tuple(groups),
            np.array(self.R + self.S),
            np.array(self.r + self.s),
            np.arange(len(self.r + self.s)) >= len(self.r),
            np.array(self.R_kind + self.S_kind) == "d",
        )

    @property
    def population(self) -> Population:
        return Population(np.array(self.h_a_means), self.h_a_sd)


class Decisions(Stored):
    """Names are in lower case, and every list over groups is in their alphabetical order.

    A field newer than format 1 has a default, and is no part of the fingerprint while it holds it.
    """

    design: str
    original: dict[str, LockedGroup]
    # Of the original's values, in units of its pooled variance.
    covariance: list[list[float]]
    hypotheses: dict[str, LockedHypothesis]
    alpha: float
    target_power: float
    planned_n: dict[str, int] | None
    seed: int
    # The author's words, and the rules applied to the new study's file.
    exclusions: list[str]
    data: dict[str, Any]
    equivalence_margin: float | None
    # Every other key that is not cosmetic.
    settings: dict[str, Any] = {}
    # What the report will say was measured, and each hypothesis's claim in words.
    outcome: str | None = None
    claims: dict[str, str] = {}
    # Of repeated measures.
    places: dict[str, Place] = {}
    # Their sizes, if sites were pooled.
    effective_n: list[float] = []
    # The original's, unless they are infinite or simply the sum of its groups'.
    df: float | None = None
    # Of a published original: the comparison that it stands for, if the claim names one, and
    # whether its printed sign was reversed to fit those names. A new result's is reversed with it.
    contrast: dict[str, float] = {}
    contrast_bound: float = 0.0
    turned: bool = False
    # The level at which the original is judged, if `alpha` is a corrected one.
    uncorrected_alpha: float | None = None

    @property
    def kind(self) -> StudyKind:
        return kind_named(self.design, len(self.original), self.places)

    @property
    def groups(self) -> list[str]:
        return sorted(self.original)

    @property
    def fingerprint(self) -> str:
        return fingerprint_of(self.model_dump(exclude_defaults=True))

    def original_study(self) -> Study:
        n, means, sds, group_df = (
            np.array([getattr(self.original[name], key) for name in self.groups])
            for key in ("n", "mean", "sd", "df")
        )
        kind, covariance = self.kind, np.array(self.covariance)
        df = self.df or (float(group_df.sum()) if kind.has_sd else inf)
        layout = kind.design.cell_layout(self.groups, np.array(self.effective_n or n))
        return Study(means, Design(covariance, df, group_df, kind.has_groups, layout), sds)


def fingerprint_of(decided: dict[str, Any]) -> str:
    text = json.dumps(decided, sort_keys=True, separators=(",", ":"))
    return hashlib.sha256(text.encode()).hexdigest()


def decide(replication: Replication, planned_n: dict[str, int] | None) -> Decisions:
    spec, names = replication.spec, replication.original.names
    order = sorted(range(len(names)), key=lambda j: name_key(names[j]))
    original = replication.original.in_order_of([name_key(names[j]) for j in order])
    study, design = original.study, original.study.design
    proportions: list[Any] = [None] * len(names)
    if study.adjustment is not None:
        proportions = settled(proportions_of(study).tolist())
    columns = zip(
        original.n.tolist(),
        _settled_means(study.centre, original),
        settled(study.sds.tolist()),
        design.group_df.tolist(),
        proportions,
        strict=True,
    )
    text = spec.registration.exclusions
    lines = [f"{key}: {text[key]}" for key in text] if isinstance(text, dict) else text
    return Decisions(
        design=original.kind.name,
        original={
            name: LockedGroup(n=n, mean=mean, sd=sd, df=df, proportion=proportion)
            for name, (n, mean, sd, df, proportion) in zip(original.names, columns, strict=True)
        },
        covariance=[settled(row) for row in design.covariance.tolist()],
        hypotheses={
            name_key(question.spec.name): _hypothesis(question, order, original)
            for question in replication.questions
        },
        alpha=spec.alpha,
        uncorrected_alpha=replication.uncorrected_alpha,
        target_power=spec.target_power,
        planned_n=planned_n and {name_key(name): n for name, n in planned_n.items()},
        seed=spec.seed,
        exclusions=sorted(" ".join(line.split()) for line in lines),
        data=rules_in_force(replication),
        equivalence_margin=spec.equivalence_margin,
        settings=settings(spec) | _smallest_effect(replication),
        places={
            name_key(name): Place(name_key(place.group), name_key(place.condition))
            for name, place in original.kind.design.places.items()
        },
        effective_n=settled(design.cells.n.tolist()) if design.cells and original.sites else [],
        df=None if design.pools_groups or design.df == inf else design.df,
        contrast=original.naming.contrast.terms if original.naming.contrast else {},
        contrast_bound=original.naming.contrast.bound if original.naming.contrast else 0.0,
        turned=against_print(original) and not (original.published and original.published.names),
        **words_of(replication),
    )


def _smallest_effect(replication: Replication) -> dict[str, float]:
    """As a number in the original's unit, so that naming that unit changes nothing."""
    # It stays as typed if only a new study of another kind gives its unit a meaning.
    with suppress(InputError):
        if size := in_the_originals_unit(replication.spec.plan, replication.original):
            return {"plan.smallest_effect": size}
    return {}


def words_of(replication: Replication) -> dict[str, Any]:
    """The fields `outcome` and `claims`, as far as the spec has them."""
    claims = {
        name_key(question.spec.name): " ".join(question.spec.claim.split())
        for question in replication.questions
        if question.spec.claim
    }
    words = {"outcome": " ".join((replication.spec.outcome or "").split()), "claims": claims}
    return {key: value for key, value in words.items() if value}


def _settled_means(means: Floats, original: Evidence) -> list[float]:
    """Rounded far below their standard errors, where computers differ in their last digits."""
    pairs = zip(means.tolist(), original.standard_errors.tolist(), strict=True)
    return [round(mean, 8 - floor(log10(1.01 * se))) + 0.0 for mean, se in pairs]


def _hypothesis(question: Question, order: list[int], original: Evidence) -> LockedHypothesis:
    rows = question.hypothesis.rows
    rows = reduced(replace(rows, groups=original.names, A=rows.A[:, order]), original.study)
    matrices = rows.to_dict()
    for left, right in (("R", "r"), ("S", "s")):
        matrices[left] = list(map(settled, matrices[left]))
        matrices[right] = settled(matrices[right])
    population = question.alternative.population
    return LockedHypothesis(
        **matrices,
        h_a_means=_settled_means(population.centre[order], original),
        h_a_sd=settled([population.scale])[0],
    )
