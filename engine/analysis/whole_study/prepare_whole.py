"""A whole study: every outcome takes the route of a single replication, and they share one size."""

from contextlib import suppress
from dataclasses import dataclass, field, replace
from math import ceil

from ...errors import InputError, Problem, Problems, refuse, within
from ...result.whole import UNNAMED
from ...schema import ControlOnItsOwn, Parts, WholeSpec
from ...spec.claims import Claims
from ...spec.document import Document
from ...spec.outcomes import Correction, Overlay, control_of, outcome_of
from ...studies.designs import groups_of_one_sample
from ...text import name_key, suggest
from ..prepare import Replication, Validation, validate
from .controls import Control, groups_in, read_control

# A single replication does not know these keys, and so could not suggest them.
_OF_THE_WHOLE = ("Did you mean 'outcomes'?", "Did you mean 'controls'?")


@dataclass(frozen=True, eq=False)
class WholeStudy:
    outcomes: dict[str, Replication]
    controls: dict[str, Control]
    # Before any correction. Each outcome's spec has the corrected one.
    alpha: float
    correction: Correction

    @property
    def first(self) -> Replication:
        return next(iter(self.outcomes.values()))


@dataclass
class WholeValidation:
    """How far each outcome gets, with the part of the spec that it stands for."""

    outcomes: dict[str, tuple[Document, Validation]] = field(default_factory=dict)
    problems: Problems = field(default_factory=Problems)
    # Only if there is no problem.
    study: WholeStudy | None = None


def prepare_whole(document: Document) -> WholeStudy:
    """Check everything in the spec, and raise all its problems at once with their positions."""
    validation = validate_whole(document)
    validation.problems.raise_any()
    assert validation.study
    return validation.study


def validate_whole(document: Document) -> WholeValidation:
    validation = WholeValidation()
    with validation.problems.collect(), document.located():
        parts, documents = _divide(document)
        documents |= _with_their_own_groups(documents)
        for name, own in documents.items():
            validation.outcomes[name] = own, validate(own)
        for name, own in _beside_other_groups(validation).items():
            documents[name] = own
            validation.outcomes[name] = own, validate(own)
        results = {name: result for name, (_, result) in validation.outcomes.items()}
        if problems := [problem for result in results.values() for problem in result.problems]:
            raise InputError(*dict.fromkeys(problems))
        outcomes = {name: x.replication for name, x in results.items() if x.replication}
        _require_a_plan_that_fits_all(outcomes)
        outcomes |= _with_the_whole_sample(outcomes, documents)
        controls = _read_controls(document, parts, outcomes)
        _require_one_stage(outcomes, controls)
        _require_known_rows(outcomes, controls)
        validation.study = WholeStudy(outcomes, controls, parts.alpha, parts.correction)
    return validation


def _divide(document: Document) -> tuple[Parts, dict[str, Document]]:
    tree = document.tree if isinstance(document.tree, dict) and not document.has_table else {}
    typed = {key: tree[key] for key in tree.keys() & Parts.model_fields.keys()}
    for key in tree.keys() - WholeSpec.model_fields.keys():
        if (hint := suggest(key, list(WholeSpec.model_fields), "keys")).startswith(_OF_THE_WHOLE):
            raise InputError(Problem(f"unknown key '{key}'", hint, (key,), on_key=True))
    if typed.keys() <= {"alpha"}:
        # `validate` reports a faulty α among the other problems.
        with suppress(InputError):
            return Parts.read(typed), {UNNAMED: document}
        return Parts(), {UNNAMED: document}
    parts, problems = Parts.read(typed), Problems()
    overlays = {} if parts.outcomes else {UNNAMED: outcome_of(document, None)}
    for name in parts.outcomes:
        with problems.collect():
            overlays[name] = outcome_of(document, name)
    problems.raise_any()
    if parts.correction == "bonferroni":
        count = sum(map(_count_hypotheses, overlays.values()))
        overlays = {name: own.with_share_of(parts.alpha, count) for name, own in overlays.items()}
    return parts, dict(overlays)


def _count_hypotheses(outcome: Overlay) -> int:
    with suppress(InputError):  # which `validate` reports
        return len(Claims.read({"h_rf": outcome.tree.get("h_rf")}).hypotheses())
    return 1


def _with_their_own_groups(documents: dict[str, Document]) -> dict[str, Document]:
    """`plan.n` and `allocation` name the study's groups, of which an outcome may have only some."""
    overlays = {name: own for name, own in documents.items() if isinstance(own, Overlay)}
    plan = next(iter(overlays.values())).tree.get("plan") if len(overlays) > 1 else None
    if not isinstance(plan, dict):
        return {}
    typed = {key: plan[key] for key in ("n", "allocation") if isinstance(plan.get(key), dict)}
    groups = {name: _groups_of(own) for name, own in overlays.items()} if typed else {}
    known = [group for own in groups.values() for group in own or ()]
    if None in groups.values() or not known:
        return {}  # `validate` says what is wrong.
    keys = {name: set(map(name_key, own or ())) for name, own in groups.items()}
    if "allocation" in typed and len({frozenset(own) for own in keys.values() if own}) > 1:
        message = "an allocation needs the same groups in every outcome that has groups"
        raise refuse(message, "Give 'n' for each group instead.", "plan", "allocation")
    for key, sizes in typed.items():
        for group in sizes:
            if name_key(group) not in map(name_key, known):
                hint = suggest(group, list(dict.fromkeys(known)), "groups")
                message = f"no outcome has a group '{group}'"
                raise InputError(Problem(message, hint, ("plan", key, group), on_key=True))
        for name, own in keys.items():
            kept = {group: size for group, size in sizes.items() if name_key(group) in own}
            overlays[name] = overlays[name].setting(("plan", key), kept if own else None)
    return dict(overlays)


def _groups_of(outcome: Overlay) -> list[str] | None:
    """Its groups, and their cells if it has conditions. None if its original cannot be read."""
    for path in (("new",), ("plan", "n"), ("plan", "allocation")):
        outcome = outcome.setting(path, None)
    if (original := validate(outcome).original) is None:
        return None
    design = original.kind.design
    groups = [place.group for place in design.places.values()]
    return [*original.names, *groups] if design.separate_samples else []


def _beside_other_groups(validation: WholeValidation) -> dict[str, Document]:
    """Each finished outcome that has only some of the study's groups, knowing of the others."""
    originals = {name: x.original for name, (_, x) in validation.outcomes.items() if x.original}
    every, again = groups_in(list(originals.values())), dict[str, Document]()
    for name, original in originals.items():
        document, own = validation.outcomes[name][0], set(map(name_key, groups_in([original])))
        others = tuple(group for group in every if name_key(group) not in own)
        if own and others and isinstance(document, Overlay) and document.tree.get("new"):
            again[name] = replace(document, other_groups=others)
    return again


def _with_the_whole_sample(
    outcomes: dict[str, Replication], documents: dict[str, Document]
) -> dict[str, Replication]:
    """`plan.n` is per group, so an outcome without groups is read again with all of them."""
    given = {name: replication.as_given for name, replication in outcomes.items()}
    sizes = [
        (x.original.kind.design, x.per_group(x.chosen_n)) for x in given.values() if x.chosen_n
    ]
    if not any(design.separate_samples for design, _ in sizes):
        return {}
    total, again = f"{sum(groups_of_one_sample(sizes).values()):.0f}", {}
    for name, document in documents.items():
        if isinstance(document, Overlay) and not _has_groups(given[name]):
            again[name] = validate(document.setting(("plan", "n"), total)).replication
    return {name: replication for name, replication in again.items() if replication}


def _read_controls(
    document: Document, parts: Parts, outcomes: dict[str, Replication]
) -> dict[str, Control]:
    problems, controls = Problems(), {}
    originals = [replication.as_given.original for replication in outcomes.values()]
    for name in parts.controls:
        with problems.collect():
            overlay = control_of(document, name)
            with overlay.located():
                controls[name] = read_control(
                    ControlOnItsOwn.read(overlay.tree), originals, overlay.locate
                )
    problems.raise_any()
    return controls


def _require_one_stage(outcomes: dict[str, Replication], controls: dict[str, Control]) -> None:
    """Either every outcome and control has new results, or none has."""
    is_run = {("outcomes", name): x.new is not None for name, x in outcomes.items()}
    is_run |= {("controls", name): x.new is not None for name, x in controls.items()}
    if any(is_run.values()) and not all(is_run.values()):
        section, name = next(path for path, has_results in is_run.items() if not has_results)
        hint = "Give it 'new:', or give one data file for all. A plan has no new study anywhere."
        if name == UNNAMED:
            raise refuse("only the controls have results in the new study", hint, "controls")
        raise refuse(f"'{name}' has no results in the new study", hint, section, name)


def _require_a_plan_that_fits_all(outcomes: dict[str, Replication]) -> None:
    if sum(bool(x.spec.plan.stimulus) and x.new is None for x in outcomes.values()) > 1:
        message = "the SD of the stimuli is in one outcome's units, and there are several outcomes"
        hint = "Work out each outcome's size on its own, and give the largest as 'n'."
        raise refuse(message, hint, "plan", "stimulus", "sd")
    planned = [x for x in outcomes.values() if x.spec.plan.sites and x.new is None]
    if len(set(map(_has_groups, planned))) > 1:
        message = "sites cannot be planned at once for outcomes with groups and without them"
        raise refuse(message, "Plan the two sorts in separate specs.", "plan", "sites")


def _require_known_rows(outcomes: dict[str, Replication], controls: dict[str, Control]) -> None:
    """Text for a row of the design table is given under that row's name."""
    rows = [name for name in (*outcomes, *controls) if name != UNNAMED]
    rows += [q.spec.name for replication in outcomes.values() for q in replication.questions]
    registration = next(iter(outcomes.values())).spec.registration
    for key in ("question", "theory"):
        text = getattr(registration, key)
        for name in text if isinstance(text, dict) else ():
            if name_key(name) not in map(name_key, rows):
                message = f"there is no outcome, hypothesis or control '{name}'"
                with within("registration", key):
                    raise refuse(message, suggest(name, rows, "names"), name)


def common_sizes(
    outcomes: dict[str, Replication], needed: dict[str, dict[str, int] | None]
) -> dict[str, list[int]] | None:
    """Each outcome's sizes in the smallest sample that is large enough for every outcome."""
    least = {name: min(n.values()) for name, n in needed.items() if n}
    if not least:
        return None
    grouped = {name: x.as_given for name, x in outcomes.items() if _has_groups(x)}
    total = max((n for name, n in least.items() if name not in grouped), default=0)

    def total_at(n: int) -> int:
        sizes = [(x.original.kind.design, x.per_group(x.sizing.sizes(n))) for x in grouped.values()]
        return round(sum(groups_of_one_sample(sizes).values()))

    per_group = max((n for name, n in least.items() if name in grouped), default=2)
    if grouped:
        if total_at(per_group) < total:
            per_group = ceil(total * per_group / total_at(per_group))
        while total_at(per_group) < total:
            per_group += 1
        total = total_at(per_group)
    return {
        name: x.sizing.sizes(per_group if name in grouped else total)
        for name, x in outcomes.items()
    }


def _has_groups(replication: Replication) -> bool:
    return replication.as_given.original.kind.design.separate_samples
