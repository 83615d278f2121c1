"""`groups`: means or counts typed into the spec."""

from dataclasses import replace
from math import sqrt
from typing import Annotated, Self

import numpy as np
from pydantic import Field, model_validator

from ...errors import Problems, refuse, within
from ...notes import Note
from ...published.figures import half_unit
from ...spec.scalars import Correlation, Count, Number, Spread, Text, Typed, require_spread_fits
from ...spec.section import Cosmetic, Section
from ...stats.model import Box
from ..evidence import Evidence, of_groups, rounding_box
from ..kinds import MEANS, kind_named
from .correlation import fisher_z, in_groups
from .form import Context, Form, Named, check_interval
from .repeated import Within, require_same_people
from .typed_counts import Events, Proportion, from_proportions, read_counts


class Group(Section):
    """One group: a mean with one of sd, se and ci, or else events, a proportion or an r."""

    n: Count | None = Field(None, title="n")
    mean: Typed | None = Field(None, title="Mean")
    sd: Spread | None = Field(None, title="SD")
    se: Spread | None = Field(None, title="SE", description="The standard error of the mean.")
    ci: list[Number] | None = Field(
        None, title="95% CI", description="The mean's 95% interval: [low, high]."
    )
    events: Events | None = Field(
        None, title="Events", description="For a yes or no outcome: how many people had it."
    )
    proportion: Proportion | None = Field(
        None, title="Proportion", description="The share who had the event, such as 0.39."
    )
    r: Correlation | None = Field(None, title="r", description="A correlation within the group.")
    label: Cosmetic[Text | None] = Field(None, title="Label")

    @model_validator(mode="after")
    def _one_summary(self) -> Self:
        values, spreads = (
            [key for key in keys if getattr(self, key) is not None]
            for keys in (("mean", "events", "proportion", "r"), ("sd", "se", "ci"))
        )
        for given in (values, spreads):
            if len(given) > 1:
                raise refuse(f"{given[0]} and {given[1]} are both given", "Keep one.", given[1])
        if not values:
            hint = "Add 'mean' or, for a yes or no outcome, 'events' or 'proportion'."
            raise refuse("'mean' is missing", hint, "mean")
        if self.r is not None and spreads:
            raise refuse(
                f"a correlation has no {spreads[0]}", "Its precision follows from n.", spreads[0]
            )
        if self.mean is None and spreads:
            hint = "Its precision follows from n. For an average of people's shares, use 'mean'."
            raise refuse(f"a count has no {spreads[0]}", hint, spreads[0])
        if self.mean is not None and not spreads and self.n != 1:
            raise refuse("'sd' is missing", "Give the group's sd, se or ci.", "sd")
        check_interval(self.ci)
        return self


class TypedGroups(Form):
    key = "groups"
    names_at = ("groups",)

    groups: Annotated[dict[str, Group], *Named] = Field(
        title="Means or counts",
        description="Each group's n, with its mean and SD, its number of events or its r.",
    )
    total_n: Count | None = Field(
        None, title="Total n", description="It is split evenly over the groups that lack an n."
    )
    within: Within | None = Field(
        None, title="Repeated measures", description="If the same people met every condition."
    )

    def group_names(self) -> list[str]:
        return list(self.groups)

    def evidence(self, context: Context) -> Evidence:
        groups = self.groups
        correlated = [name for name, group in groups.items() if group.r is not None]
        if correlated and (len(correlated) < len(groups) or self.within):
            hint = "Give every group an r, each from people of its own."
            raise refuse("these correlations cannot be compared", hint, "groups", correlated[0])
        counted = [name for name, x in groups.items() if x.mean is None and x.r is None]
        if counted and len(counted) < len(groups):
            hint = "Give every group a mean and SD, or every group its events."
            raise refuse(
                "this group has a count, and others have means", hint, "groups", counted[0]
            )
        if counted and self.within:
            hint = (
                "Their totals do not say how many people changed. Give a data file with 'event', "
                "or the published test as 'statistic'."
            )
            raise refuse("counts of the same people cannot be typed as groups", hint, "within")
        if correlated:
            study = _from_correlations(groups, self.total_n)
        elif counted:
            study = _from_counts(groups, self.total_n)
        elif self.within:
            study = _from_repeated(groups, self.total_n, self.within)
        else:
            study = _from_means(groups, *_sizes(groups, self.total_n))
        with within("groups"):
            require_same_people(study, context.original)
        return study.labelled({name: g.label for name, g in groups.items() if g.label})


def _from_counts(groups: dict[str, Group], total_n: int | None) -> Evidence:
    sizes, notes = _sizes(groups, total_n)
    events = {name: g.events for name, g in groups.items() if g.events is not None}
    typed = {name: g.proportion for name, g in groups.items() if g.proportion is not None}
    with within("groups"):
        proportions, box, more = read_counts(dict(zip(groups, sizes, strict=True)), events, typed)
    study = from_proportions(TypedGroups.key, tuple(groups), np.array(sizes, float), proportions)
    return replace(study, rounding=box, notes=(*notes, *more, *study.notes))


def _from_correlations(groups: dict[str, Group], total_n: int | None) -> Evidence:
    sizes, notes = _sizes(groups, total_n)
    for name, size in zip(groups, sizes, strict=True):
        if size < 4:
            raise refuse("a correlation needs 4 people or more", "Check n.", "groups", name, "n")
    typed = [fisher_z(group.r) for group in groups.values() if group.r is not None]
    z = np.array([[x.value for x in typed]])
    with within("groups"):
        study = in_groups(TypedGroups.key, tuple(groups), np.array([sizes], dtype=float), z)
    return replace(study, rounding=rounding_box(typed), notes=tuple(notes))


def _from_means(groups: dict[str, Group], sizes: list[int], notes: list[Note]) -> Evidence:
    problems = Problems()
    sds = []
    for (name, group), size in zip(groups.items(), sizes, strict=True):
        with problems.collect("groups", name):
            sds.append(_sd(group, size))
    problems.raise_any()
    for key in ("se", "ci"):
        if derived := [name for name, group in groups.items() if getattr(group, key) is not None]:
            notes.append(Note.of(f"sd_from_{key}", groups=derived))
    typed = [group.mean for group in groups.values() if group.mean is not None]
    means, half, n = np.array(typed, dtype=float), half_unit(typed), np.array(sizes, dtype=float)
    with within("groups"):
        study = of_groups(n, means, np.array(sds))
    return Evidence(
        TypedGroups.key,
        kind_named(MEANS.name, len(groups)),
        tuple(groups),
        n,
        study,
        rounding=Box(means - half, means + half),
        notes=tuple(notes),
        sds_from_errors=all(group.sd is None for group in groups.values()),
    )


def _from_repeated(cells: dict[str, Group], total_n: int | None, typed: Within) -> Evidence:
    with within("within"):
        places = typed.places(list(cells))
    # A group's n may stand in any of its cells.
    groups: dict[str, tuple[str, Group]] = {}
    for name, place in places.items():
        first, known = groups.setdefault(place.group, (name, cells[name]))
        if known.n is None and cells[name].n:
            groups[place.group] = name, cells[name]
        elif cells[name].n not in (None, known.n):
            hint = "Give the number who met every condition."
            message = f"the same people met '{first}', where n is {known.n}"
            raise refuse(message, hint, "groups", name, "n")
    sizes, notes = _sizes(dict(groups.values()), total_n)
    each = np.repeat(sizes, len(cells) // len(sizes)).tolist()
    # Without `within`, the cells would be these independent groups.
    apart = _from_means({name: cells[name] for name in places}, each, notes if any(groups) else [])
    with within("within"):
        return typed.applied_to(apart, places).in_order_of(list(cells))


def _sizes(groups: dict[str, Group], total_n: int | None) -> tuple[list[int], list[Note]]:
    lacking = [name for name, group in groups.items() if group.n is None]
    given = sum(group.n or 0 for group in groups.values())
    if total_n is None:
        problems = Problems()
        for name in lacking:
            hint = "Give the group's n, or total_n beside groups."
            problems.add("'n' is missing", hint, "groups", name, "n")
        problems.raise_any()
    elif total_n < given + len(lacking) or (not lacking and total_n != given):
        hint = f"The groups' own n add up to {given}. Correct or remove total_n."
        raise refuse(f"a total of {total_n} does not fit these groups", hint, "total_n")
    each, spare = divmod((total_n or given) - given, len(lacking) or 1)
    sizes = [group.n or each for group in groups.values()]
    if not lacking:
        return sizes, []
    return sizes, [Note.of("total_n_split", total=total_n, each=each, groups=lacking, spare=spare)]


def _sd(group: Group, n: int) -> float:
    if group.ci is None or group.mean is None:
        require_spread_fits(n, group.sd or group.se or 0.0, "sd" if group.se is None else "se")
        return group.sd or (group.se or 0.0) * sqrt(n)
    from ...stats.inference.t_tests import critical_t

    low, high = group.ci
    if n < 2:
        raise refuse("one participant gives no interval", "Check n.", "ci")
    # Three rounded numbers can put the mean off centre by a unit in the last place.
    if abs(float(group.mean) - (low + high) / 2) > (high - low) / 10 + 2 * half_unit([group.mean]):
        hint = "Check the three numbers. An interval that is not symmetric gives no SD."
        raise refuse("the mean is not in the middle of this interval", hint, "ci")
    return (high - low) / 2 / critical_t(n - 1, 0.025) * sqrt(n)
