"""The Python interface. docs/python.md shows it in use."""

from __future__ import annotations

import copy
import html
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any

from .analysis.outcomes import check_fields, claim_of, rule_fields, run_check
from .analysis.plans import Search, describe_plan
from .analysis.prepare import Question, Replication, prepare
from .errors import refuse
from .hypothesis.matrices import Hypothesis
from .hypothesis.parse import parse
from .pipeline import compute
from .report.output import FORMATS, write_output
from .report.render import Renderer
from .spec.document import Document
from .spec.section import distinct_names
from .spec.studies import FORMS, few_enough
from .stats import predictive
from .stats.simulation import Simulation
from .stored import Json

StudyLike = Mapping[str, Any]
HypothesisLike = str | Sequence[str]


class Result:
    """The result of a spec, from which every format is rendered."""

    def __init__(self, content: Json) -> None:
        self._content = content

    def to_dict(self) -> Json:
        """What the JSON file holds."""
        return copy.deepcopy(self._content)

    def write(
        self, path: str | PathLike[str], templates: str | PathLike[str] | None = None
    ) -> Path:
        """Write the report in the format that the suffix names: .html, .pdf, .json or .md."""
        path = Path(path)
        if path.suffix[1:] not in FORMATS:
            raise refuse(f"unknown format '{path.suffix}'", f"Use one of: {', '.join(FORMATS)}.")
        renderer = Renderer(None if templates is None else Path(templates))
        write_output(path, renderer.report(self._content).content(path.suffix[1:]))
        return path

    def __repr__(self) -> str:
        verdicts = ", ".join(f"{h['name']}: {h['verdict']}" for h in self._content["hypotheses"])
        return f"<Result {self._content['title']!r}, {verdicts}>"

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

    def __float__(self) -> float:
        return self.power


@dataclass(frozen=True, slots=True)
class Check(Power):
    """The prior predictive check of a finished study. An F̄ of None is infinite."""

    f_bar: float | None
    p_value: float
    p_value_se: float
    p_value_is_bound: bool
    verdict: str


@dataclass(frozen=True, slots=True)
class SampleSize:
    """`n` is the smallest size per group that reaches the target, or None if none does."""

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


def run(spec: str | PathLike[str] | Mapping[str, Any]) -> Result:
    """Analyse a spec, given as a path or as the mapping that its YAML would hold."""
    if isinstance(spec, Mapping):
        return Result(compute(Document.from_mapping(spec)))
    return Result(compute(Document.read(Path(spec))))


def parse_hypothesis(hypothesis: HypothesisLike, groups: Sequence[str]) -> Hypothesis:
    """The constraints, with their matrices R, r, S and s. Columns follow `groups`."""
    names = few_enough([str(group) for group in groups])
    return parse(hypothesis, distinct_names(names))


def prior_predictive_check(
    original: StudyLike, new: StudyLike, h_rf: HypothesisLike, **settings: Any
) -> Check:
    """F̄, p, power and the verdict.

    A study is `{group: {"n": …, "mean": …, "sd": …}}`, or any study section of a spec.
    `settings` are the spec's `h_a`, `alpha`, `target_power` and `seed`.
    """
    replication, question = _prepared(original, h_rf, new=_study(new), **settings)
    spec, population = replication.spec, question.alternative.population
    assert replication.new is not None
    claim = claim_of(replication, question)
    found = run_check(claim, population, replication.new.study, spec.alpha, spec.target_power)
    return Check(**check_fields(found.check))


def power(
    original: StudyLike, n: int | Mapping[str, int], h_rf: HypothesisLike, **settings: Any
) -> Power:
    """Power with `n` in every group, or with one n for each."""
    replication, question = _prepared(original, h_rf, plan={"n": n}, **settings)
    assert replication.chosen_n is not None
    spec = replication.spec
    claim = claim_of(replication, question)
    simulation = Simulation(claim, replication.sizing.design(replication.chosen_n))
    under_h_a = simulation.from_population(question.alternative.population)
    return Power(
        **rule_fields(predictive.power(simulation.predicted(), under_h_a, spec.alpha, None))
    )


def sample_size(
    original: StudyLike,
    h_rf: HypothesisLike,
    *,
    allocation: Mapping[str, float] | None = None,
    max_n: int | None = None,
    **settings: Any,
) -> SampleSize:
    """The smallest n for the target power or, if there is none, why and what would work."""
    plan = {"allocation": allocation, "max_n": max_n}
    replication, question = _prepared(original, h_rf, plan=plan, **settings)
    found = describe_plan(replication, question, Search.of(replication, question), None)
    return SampleSize(**{key: found[key] for key in SampleSize.__dataclass_fields__})


def _study(study: StudyLike) -> StudyLike:
    """Groups may be given bare. A group that is itself called "data" is known by its mean."""
    if not isinstance(study, Mapping) or not study:
        return {"groups": study}
    bare = all(isinstance(value, Mapping) and "mean" in value for value in study.values())
    is_table = any(isinstance(value, Mapping) and "file" in value for value in study.values())
    return study if study.keys() & FORMS and (is_table or not bare) else {"groups": study}


def _prepared(
    original: StudyLike, h_rf: HypothesisLike, **rest: Any
) -> tuple[Replication, Question]:
    spec = {"original": _study(original), "h_rf": {"constraints": h_rf}, **rest}
    replication = prepare(Document.from_mapping(spec))
    return replication, replication.questions[0]
