"""Reading both studies of a spec, and matching their groups by name."""

from collections.abc import Sequence
from dataclasses import replace

from ..errors import InputError, Problem, Problems, refuse, within
from ..spec.document import Locate
from ..spec.model import Spec
from ..spec.sources import DataRules, RawData
from ..spec.studies import StudySpec
from .evidence import Evidence, per_group
from .from_files import from_file
from .typed_estimates import from_correlation, from_estimates
from .typed_groups import from_groups, from_statistic

_KINDS = {"means": "group means", "correlation": "a correlation", "estimates": "estimates"}


def read_original(spec: Spec, locate: Locate) -> Evidence:
    with within("original"):
        return _read(spec.original, locate, _typed_names(spec.new))


def read_new(new: StudySpec, original: Evidence | None, locate: Locate) -> Evidence:
    """The new study in the original's order. With no original, only its own faults show."""
    with within("new"):
        from_a_file = new.form in ("data", "summaries")
        if original and from_a_file and original.kind != "means":
            _refuse_mix("means", original, new.form)
        found = _read(new, locate, original.names if original else None)
        if original is None:
            return found
        if found.kind != original.kind:
            _refuse_mix(found.kind, original, new.form)
        with within(*((new.form, "n") if new.statistic else (new.form,))):
            per_group(dict.fromkeys(found.names), original.names, "results, or remove it there")
        return found.in_order_of(original.names)


def with_rules(new: StudySpec, rules: DataRules | None) -> StudySpec:
    """`new.data` takes from `plan.data` every key that it does not give itself."""
    if new.data is None or rules is None:
        return new
    inherited = rules.model_fields_set - new.data.model_fields_set
    data: RawData = new.data.model_copy(update={key: getattr(rules, key) for key in inherited})
    return new.model_copy(update={"data": data})


def read_both(
    spec: Spec, locate: Locate, problems: Problems
) -> tuple[Evidence | None, Evidence | None]:
    original = new = None
    with problems.collect():
        original = read_original(spec, locate)
    if spec.new is not None:
        try:
            new = read_new(with_rules(spec.new, spec.plan.data), original, locate)
        except InputError as error:
            problems.found += [_where_typed(problem, spec) for problem in error.problems]
    if original and new:
        original = replace(original, labels=new.labels | original.labels)
    return original, new


def _where_typed(problem: Problem, spec: Spec) -> Problem:
    """A rule that `new.data` inherits stands under `plan`."""
    own, planned = spec.new and spec.new.data, spec.plan.data
    inherited = planned.model_fields_set - own.model_fields_set if own and planned else set()
    if problem.path[:3] in {("new", "data", key) for key in inherited}:
        return replace(problem, path=("plan", *problem.path[1:]))
    return problem


def _refuse_mix(kind: str, original: Evidence, form: str) -> None:
    raise refuse(
        f"the new study is given as {_KINDS[kind]} and the original as {_KINDS[original.kind]}",
        "Give both studies in the same terms.",
        form,
    )


def _typed_names(spec: StudySpec | None) -> list[str] | None:
    named = spec and (spec.groups or (spec.statistic and spec.statistic.n))
    return list(named) if named else None


def _read(spec: StudySpec, locate: Locate, known: Sequence[str] | None) -> Evidence:
    if spec.groups:
        return from_groups(spec.groups, spec.total_n)
    if spec.estimates:
        return from_estimates(spec, spec.estimates)
    if spec.correlation:
        return from_correlation(spec.correlation)
    with within(spec.form):
        if spec.statistic:
            return from_statistic(spec.statistic)
        return from_file(getattr(spec, spec.form), locate, known)
