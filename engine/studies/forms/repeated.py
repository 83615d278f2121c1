"""Repeated measures, from a file's scores or from typed means with their correlations."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import product
from typing import Annotated

import numpy as np
from pydantic import AfterValidator, Field, model_validator

from ...arrays import Floats
from ...errors import Problems, refuse, within
from ...formatting import counted, series
from ...notes import Note
from ...spec.scalars import Correlation, Texts
from ...spec.section import Section, distinct_names, mapping_or
from ...stats.repeated_measures import Moments, is_singular
from ...text import name_key
from ..designs import Place
from ..evidence import Evidence, require_computable
from ..kinds import REPEATED, kind_named
from .form import absent_pairs, typed_pairs

_Pairs = dict[str, dict[str, Correlation]]
_DIFFERENCE = "For one comparison, make 'outcome' its two columns, with the weights 1 and -1."


class Within(Section):
    """Says that the groups are conditions which the same people met."""

    correlation: Annotated[_Pairs | Correlation, mapping_or(_Pairs, Correlation)] = Field(
        title="Correlation between conditions",
        description="Between a person's scores in any two conditions, or in each pair of them.",
    )
    conditions: Annotated[Texts, AfterValidator(distinct_names)] = Field(
        [],
        title="Conditions, if there are groups too",
        description="Each mean is then named after its group and its condition, as in drug_pre.",
    )

    @model_validator(mode="before")
    @classmethod
    def _not_bare(cls, value: object) -> object:
        if isinstance(value, str):
            hint = "Write within: {correlation: 0.6}, with the study's own value."
            raise refuse("repeated measures need the correlation between conditions", hint)
        return value

    def places(self, names: Sequence[str]) -> dict[str, Place]:
        """Group by group, each with its conditions in the same order."""
        conditions = self.conditions or list(names)
        if len(conditions) < 2:
            raise refuse("repeated measures need two conditions or more", "Remove 'within'.")
        if set(map(name_key, conditions)) == set(map(name_key, names)):
            return {name: Place("", name) for name in names}
        cells, groups = {}, dict[str, str]()
        for name in names:
            endings = [c for c in conditions if name_key(name).endswith(f"_{name_key(c)}")]
            if not endings:
                hint = f"Name each mean after its group and condition, as in drug_{conditions[0]}."
                raise refuse(f"'{name}' ends in none of the conditions", hint, "conditions")
            condition = max(endings, key=len)
            group = name.rsplit("_", condition.count("_") + 1)[0]
            cells[Place(groups.setdefault(name_key(group), group), condition)] = name
        places = [Place(*place) for place in product(groups.values(), conditions)]
        for place in places:
            if place not in cells:
                message = f"the group {place.group} has no mean for '{place.condition}'"
                raise refuse(message, "Every group must meet every condition.", "conditions")
        return {cells[place]: place for place in places}

    def applied_to(self, apart: Evidence, places: Mapping[str, Place]) -> Evidence:
        """Independent groups, in the order of `places`, as repeated measures."""
        conditions = _conditions(places)
        n, means, sds = (
            x.reshape(-1, len(conditions)) for x in (apart.n, apart.study.centre, apart.study.sds)
        )
        with within("correlation"):
            covariances = sds[:, :, None] * self._correlations(conditions) * sds[:, None, :]
        moments = Moments(n[:, 0], n[:, 0] - 1, means, covariances)
        r = None if isinstance(self.correlation, dict) else float(self.correlation)
        note = Note.of("typed_within", conditions=conditions, mixed=len(n) > 1, r=r)
        study = from_moments(apart.form, places, moments.n, moments)
        return replace(study, rounding=apart.rounding, notes=(*apart.notes, note, *study.notes))

    def _correlations(self, conditions: Sequence[str]) -> Floats:
        if isinstance(self.correlation, dict):
            matrix = _by_pair(self.correlation, conditions)
        else:
            matrix = np.full((len(conditions),) * 2, float(self.correlation))
        np.fill_diagonal(matrix, 1)
        if is_singular(matrix):
            hint = "Check their signs and sizes: the correlations must fit together."
            raise refuse("no real scores can be correlated like this", hint)
        return matrix


def _by_pair(pairs: _Pairs, conditions: Sequence[str]) -> Floats:
    matrix, problems = np.full((len(conditions),) * 2, np.nan), Problems()
    for i, j, r, path in typed_pairs(pairs, conditions, "condition", problems):
        if i == j or not (np.isnan(matrix[i, j]) or matrix[i, j] == r):
            hint = "Give each pair of different conditions once."
            problems.add("this pair already has another correlation", hint, *path)
        matrix[i, j] = matrix[j, i] = r
    problems.raise_any()
    if lacking := absent_pairs(matrix, conditions):
        hint = (
            "Give every pair. If these are different people, list the conditions that "
            "each group met under 'conditions'."
        )
        raise refuse(f"there is no correlation for {series(lacking, most=4)}", hint)
    return matrix


def from_moments(form: str, places: Mapping[str, Place], n: Floats, moments: Moments) -> Evidence:
    """`places` run group by group, and `n` is the size of each group."""
    conditions = _conditions(places)
    if moments.df.sum() < len(conditions):
        people, needed = counted(n.sum(), "participant"), len(conditions) + len(n)
        raise refuse(
            f"{len(conditions)} conditions need {needed} people or more, and it has {people}",
            f"Fewer cannot tell how the conditions are correlated. {_DIFFERENCE}",
        )
    for condition, variance in zip(conditions, np.diag(moments.pooled), strict=True):
        if not variance:
            raise refuse(f"the outcome does not vary in '{condition}'", _DIFFERENCE)
    if is_singular(moments.pooled):
        hint = f"This happens when shares add up to a total. Leave out one condition. {_DIFFERENCE}"
        raise refuse("one condition's scores follow exactly from the others'", hint)
    study = moments.study()
    require_computable(study)
    notes = () if moments.each_has_covariance else (Note.of("covariances_pooled"),)
    return Evidence(
        form,
        kind_named(REPEATED.name, len(places), places),
        tuple(places),
        n.repeat(len(conditions)),
        study,
        notes=notes,
    )


def require_same_people(new: Evidence, original: Evidence | None) -> None:
    """Refuse the same cells if different people stand behind them in the two studies."""
    if original is None or original.published or not original.kind.has_groups:
        return
    before, after = original.kind.design, new.kind.design
    same_cells = set(map(name_key, new.names)) == set(map(name_key, original.names))
    if not same_cells or before.shared == after.shared:
        return
    scale = "An effect between groups and one within people are not on one scale."
    if not before.repeated:
        message = "the same people met these conditions here, but not in the original"
        fix = "If they did there too, give the original as repeated measures, with their "
        fix += "correlation under 'within'."
        if not original.kind.has_sd:
            fix = "If they did there too, give the original's paired test as 'statistic'."
    elif not after.repeated:
        message = "these are separate groups here, but the same people in the original"
        fix = "If they are here too, add 'within'."
    else:
        message = "the two studies differ in which conditions the same people met"
        fix = "If typed means have groups as well, list the conditions under 'conditions'."
    raise refuse(message, f"{scale} {fix}")


def _conditions(places: Mapping[str, Place]) -> list[str]:
    return list(dict.fromkeys(place.condition for place in places.values()))
