"""The Python interface. docs/python.md shows it in use."""

from __future__ import annotations

import html
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from os import PathLike
from pathlib import Path
from typing import Any, TypeVar

from .analysis.hypothesis_entry import at_size, tested
from .analysis.prepare import Question, Replication
from .analysis.whole_study.analyse_whole import analyse_whole
from .analysis.whole_study.prepare_whole import WholeStudy, prepare_whole
from .errors import refuse
from .hypothesis.matrices import Hypothesis
from .hypothesis.parse import parse
from .pipeline import compute
from .report.files.output import FORMATS, write_output
from .report.files.owners import Owner
from .report.files.preregistrations import file_away, plan_of
from .report.render import Renderer
from .report.wording import plan_text
from .result.whole import WholeResult
from .spec.document import Document
from .spec.section import distinct_names
from .stored import Json
from .studies.forms.form import few_enough
from .studies.forms.registry import FORMS
from .verdicts import Conclusion

StudyLike = str | Mapping[str, Any]
HypothesisLike = str | Sequence[str]
D = TypeVar("D", "Power", "Check", "SampleSize")


class Result:
    """The result of a spec, from which every format is rendered."""

    def __init__(self, content: WholeResult | Json, spec: Path | None = None) -> None:
        self._content, self._spec = WholeResult.of(content), spec

    @property
    def conclusions(self) -> dict[str, Conclusion | None]:
        """By the name of the hypothesis, its outcome, or outcome/hypothesis. A plan has None."""
        return {one.name: one.entry.conclusion for one in self._content.hypotheses}

    @property
    def controls(self) -> dict[str, bool | None]:
        """Whether each control passed. A plan has None."""
        return {name: control.passed for name, control in self._content.controls.items()}

    def to_dict(self) -> Json:
        """What the JSON file holds."""
        return self._content.to_dict()

    def write(
        self, path: str | PathLike[str], templates: str | PathLike[str] | None = None
    ) -> Path:
        """Write the report in the format that the suffix names: .html, .docx and so on.

        Files in the folder `templates` take the place of the packaged ones of the same name.
        Returns the path. Raises `InputError` rather than replace a file that was edited, or that
        belongs to another spec.
        """
        path = Path(path)
        if path.suffix[1:] not in FORMATS:
            raise refuse(f"unknown format '{path.suffix}'", f"Use one of: {', '.join(FORMATS)}.")
        renderer = Renderer(None if templates is None else Path(templates))
        content = renderer.report(self._content).output(path.suffix[1:])
        owner = Owner.of_spec(self._spec)
        file_away(self._content, [path], owner)
        write_output(path, content, owner, plan_of(self._content))
        return path

    def __repr__(self) -> str:
        outcomes = ", ".join(
            f"{h.name}: {h.entry.conclusion or h.entry.verdict}" for h in self._content.hypotheses
        )
        return f"<Result {self._content.title!r}, {outcomes}>"

    def _repr_html_(self) -> str:
        # In a frame, so that the report's styles and the notebook's leave each other alone.
        page = html.escape(Renderer().report(self._content).html)
        style = "width: 100%; height: 40rem; border: 0"
        return f'<iframe title="Report" sandbox style="{style}" srcdoc="{page}"></iframe>'


@dataclass(frozen=True, slots=True)
class Power:
    """The decision rule at one sample size. A critical value of None is infinite."""

    power: float
    power_se: float
    alpha0: float
    alpha0_se: float
    alpha0_is_bound: bool
    critical_value: float | None
    critical_value_se: float
    notes: list[Json]

    def __float__(self) -> float:
        return self.power


@dataclass(frozen=True, slots=True, repr=False)
class Check(Power):
    """The conclusion and check of a finished study. An F̄ of None is infinite."""

    conclusion: Conclusion
    f_bar: float | None
    p_value: float
    p_value_se: float
    p_value_is_bound: bool
    verdict: str
    grounds: Json

    def __repr__(self) -> str:
        figures = f"p_value={self.p_value:.4g}, power={self.power:.4g}"
        notes = [note["code"] for note in self.notes]
        return f"Check(conclusion={self.conclusion!r}, {figures}, {notes=}, …)"


@dataclass(frozen=True, slots=True)
class SampleSize:
    """`planned_n` is the size to collect, and `sizes` has every basis.

    The fields from `n` to `remedies` are the paper's search: `n` is the smallest size per group at
    which the prior predictive check reaches the target, or None if none does.
    """

    n: dict[str, int] | None
    power: float | None
    largest_n: dict[str, int] | None
    peak_n: dict[str, int]
    peak_power: float
    ceiling: float | None
    ceiling_n: dict[str, int] | None
    limit: str | None
    curve: list[Json]
    smallest_reversal: float | None
    remedies: list[Json]
    notes: list[Json]
    planned_n: dict[str, int] | None
    basis: str | None
    recruit: dict[str, int] | None
    sizes: dict[str, Json]
    outlook: list[Json]
    table: str

    def __str__(self) -> str:
        return self.table

    def _repr_html_(self) -> str:
        return f"<pre>{html.escape(self.table)}</pre>"


def run(spec: str | PathLike[str] | Mapping[str, Any]) -> Result:
    """Analyse a spec: a finished replication if it has a `new` study, and otherwise a plan.

    `spec` is the path of a YAML file, or the mapping that the file would hold. A file is compared
    with the lock beside it, if there is one. Nothing is written until `Result.write`. Raises
    `InputError`, with every problem located, if the spec or its data are not valid.

    >>> import replicheck
    >>> spec = {
    ...     "original": {"correlation": {"r": 0.40, "n": 60}},
    ...     "new": {"correlation": {"r": 0.35, "n": 200}},
    ...     "h_rf": "r > 0",
    ... }
    >>> replicheck.run(spec).conclusions
    {'main': 'replicated'}
    """
    if isinstance(spec, Mapping):
        return Result(compute(Document.from_mapping(spec)))
    return Result(compute(Document.read(Path(spec))), Path(spec))


def parse_hypothesis(hypothesis: HypothesisLike, groups: Sequence[str]) -> Hypothesis:
    """Turn a hypothesis into constraints on the means μ: Rμ ≥ r and Sμ = s.

    `hypothesis` is one text in the language of `h_rf`, or several that must all hold. The columns
    of R and S follow `groups`. Raises `InputError`, pointing at the mistake, if it cannot be read.

    >>> import replicheck
    >>> hypothesis = replicheck.parse_hypothesis("a - b > 2 & b = c", ["a", "b", "c"])
    >>> hypothesis.R.tolist(), hypothesis.r.tolist(), hypothesis.S.tolist()
    ([[1.0, -1.0, 0.0]], [2.0], [[0.0, 1.0, -1.0]])
    """
    names = few_enough([str(group) for group in groups])
    return parse(hypothesis, distinct_names(names))


def prior_predictive_check(
    original: StudyLike, new: StudyLike, h_rf: HypothesisLike, **settings: Any
) -> Check:
    """The conclusion on a finished replication, with the check's F̄, p, power and verdict.

    The check (Zondervan-Zwijnenburg, van de Schoot & Hoijtink) asks whether `new` breaks the claim
    `h_rf` by more than `original` predicts. A study is `{group: {"n": …, "mean": …, "sd": …}}`, a
    result as it is printed, or any study section of a spec. `settings` are keys of a spec, such as
    `h_a`, `alpha`, `target_power` and `seed`. Raises `InputError` for bad input.

    For the replication of Fischer et al., the paper prints p = .003:

    >>> import replicheck
    >>> original = {
    ...     "low": {"n": 28, "mean": 0.36, "sd": 1.08},
    ...     "high": {"n": 28, "mean": -0.19, "sd": 0.53},
    ...     "ego": {"n": 28, "mean": -0.18, "sd": 0.81},
    ... }
    >>> new = {
    ...     "low": {"n": 48, "mean": -0.07, "sd": 0.45},
    ...     "high": {"n": 47, "mean": -0.05, "sd": 0.47},
    ...     "ego": {"n": 45, "mean": 0.13, "sd": 0.64},
    ... }
    >>> check = replicheck.prior_predictive_check(original, new, "low > (high, ego)")
    >>> check.conclusion, round(check.p_value, 3)
    ('not_replicated', 0.003)
    """
    replication, question = _prepared(original, h_rf, new=_study(new), **settings)
    assert replication.new is not None
    entry, _ = tested(replication, question, replication.new)
    return _picked(Check, entry.to_dict())


def power(
    original: StudyLike, n: int | Mapping[str, int], h_rf: HypothesisLike, **settings: Any
) -> Power:
    """The power of the prior predictive check, with `n` in every group or one n for each.

    This is the probability that the check rejects replication if `h_a` is true; by default, that
    there is no effect. For the power to show the claim, see `sample_size`. The other arguments are
    those of `prior_predictive_check`.

    Without an effect, a claim of one direction holds half the time, so power cannot exceed .50:

    >>> import replicheck
    >>> original = {"a": {"n": 50, "mean": 0.5, "sd": 1}, "b": {"n": 50, "mean": 0, "sd": 1}}
    >>> round(replicheck.power(original, 1000, "a > b").power, 2)
    0.5
    """
    replication, question = _prepared(original, h_rf, plan={"n": n}, **settings)
    assert replication.chosen_n is not None
    return _picked(Power, at_size(replication, question, replication.chosen_n).to_dict())


def sample_size(
    original: StudyLike,
    h_rf: HypothesisLike,
    *,
    allocation: Mapping[str, float] | None = None,
    max_n: int | None = None,
    basis: str | None = None,
    smallest_effect: float | None = None,
    attrition: float | None = None,
    **settings: Any,
) -> SampleSize:
    """The size to plan for, and the size on every basis. Printing it gives the table.

    `basis` names the true effect to plan for, and `smallest_effect` the least that would matter.
    `allocation` gives the groups' relative sizes, `max_n` the largest size to search, and
    `attrition` the share of people expected to drop out. They are the keys of a spec's `plan`. The
    other arguments are those of `prior_predictive_check`.

    A d of 0.5 needs 64 in each group for a power of .80:

    >>> import replicheck
    >>> original = {"a": {"n": 50, "mean": 0.5, "sd": 1}, "b": {"n": 50, "mean": 0, "sd": 1}}
    >>> plan = replicheck.sample_size(original, "a > b", basis="original", target_power=0.8)
    >>> plan.planned_n
    {'a': 64, 'b': 64}
    """
    plan = {
        "allocation": allocation,
        "max_n": max_n,
        "basis": basis,
        "smallest_effect": smallest_effect,
        "attrition": attrition,
    }
    result = analyse_whole(_whole(original, h_rf, plan=plan, **settings), {})
    entry, study = result.first.hypotheses[0].to_dict(), result.first.plan
    assert study is not None
    whole = {"planned_n": study.n, "table": "\n".join(plan_text.summary(result))}
    return _picked(SampleSize, study.to_dict() | entry | entry["plan"] | whole)


def _picked(kind: type[D], entry: Json) -> D:
    """The fields of the JSON result that `kind` has."""
    return kind(**{field.name: entry[field.name] for field in fields(kind)})


def _study(study: StudyLike) -> StudyLike:
    """Groups may be given bare. A group that is itself called "data" is known by its mean."""
    if isinstance(study, str):
        return {"statistic": study}
    if not isinstance(study, Mapping) or not study:
        return {"groups": study}
    bare = all(isinstance(value, Mapping) and "mean" in value for value in study.values())
    is_table = any(isinstance(value, Mapping) and "file" in value for value in study.values())
    return study if study.keys() & FORMS.keys() and (is_table or not bare) else {"groups": study}


def _whole(original: StudyLike, h_rf: HypothesisLike, **rest: Any) -> WholeStudy:
    for key in rest.keys() & {"outcomes", "controls"}:
        raise refuse(f"'{key}' belongs to a whole spec", "Give that spec to replicheck.run.", key)
    spec = {"original": _study(original), "h_rf": {"constraints": h_rf}, **rest}
    return prepare_whole(Document.from_mapping(spec))


def _prepared(
    original: StudyLike, h_rf: HypothesisLike, **rest: Any
) -> tuple[Replication, Question]:
    replication = _whole(original, h_rf, **rest).first
    return replication, replication.questions[0]
