"""A whole study: its outcomes, each a replication of its own, and its controls."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from ..data.cells import DOUBTS, Stage
from ..notes import Note
from ..spec.outcomes import Correction, in_words
from ..studies.designs import groups_of_one_sample
from ..studies.kinds import StudyKind, TestName, kind_named
from ..verdicts import Verdict
from .checks import CheckResult
from .conclusions import EffectSize
from .hypotheses import HypothesisResult
from .lock_status import RegisteredAnalysis, RuleInWords
from .part import Part
from .registration import RegistrationResult
from .replication import ReplicationResult
from .sites import Heterogeneity
from .studies import StudyResult

# The name of the only outcome of a spec that has no `outcomes`.
UNNAMED = ""
_MOST_ROWS = 6


class ControlTest(Part):
    """A comparison's distance from its bound, by a t test or, where `df` is null, a z test."""

    statistic: float
    df: float | None
    # With as many sides as the study's tests.
    p_value: float
    # Whether `size` is a d, dz or h, and not in the values' own units.
    in_sds: bool
    size: EffectSize
    shown: bool


class ControlPart(Part):
    """One inequality, `weights · values > bound`, where a bound of kind d is in SDs."""

    text: str
    kind: Literal["raw", "d"]
    weights: dict[str, float]
    bound: float
    new: ControlTest | None = None
    # Of random sites.
    sites: Heterogeneity | None = None

    @property
    def minimum_d(self) -> float:
        return self.bound if self.kind == "d" else 0


class ControlResult(Part):
    """An outcome-neutral test. It has no original, and passes if the new study shows each part."""

    outcome: str
    parts: list[ControlPart]
    labels: dict[str, str]
    test: TestName
    data_rules: list[RuleInWords] = []
    expected_d: float | None = None
    power: float | None = None
    # With the name of its kind, as a replication's `design`.
    new: StudyResult | None = None
    design: str | None = None
    passed: bool | None = None

    @property
    def kind(self) -> StudyKind:
        """Of a control that has its results."""
        assert self.new and self.design
        return kind_named(self.design, len(self.new.groups), self.new.places)


@dataclass(frozen=True)
class Numbered:
    """A hypothesis among all those of a study."""

    number: int
    outcome: str
    result: ReplicationResult = field(compare=False)
    entry: HypothesisResult = field(compare=False)

    @property
    def name(self) -> str:
        """As the spec has it: the outcome's, the hypothesis's, or both."""
        return _name(self.outcome, self.entry.name, len(self.result.hypotheses) == 1)

    @property
    def title(self) -> str:
        """Such as "H2 (mood)"."""
        own, words = self.entry.name, []
        if self.outcome != UNNAMED:
            words.append(in_words(self.outcome))
        if len(self.result.hypotheses) > 1:
            # The author's own numbering stands.
            if own[:1] in "Hh" and own[1:2].isdigit():
                return f"{own} ({words[0]})" if words else own
            words.append(in_words(own))
        return f"H{self.number} ({', '.join(words)})" if words else f"H{self.number}"

    @property
    def opens_its_outcome(self) -> bool:
        return self.entry is self.result.hypotheses[0]


def _name(outcome: str, hypothesis: str, is_alone: bool) -> str:
    if outcome == UNNAMED:
        return hypothesis
    return outcome if is_alone else f"{outcome}/{hypothesis}"


class WholeResult(Part):
    """Every outcome has the study's title, text, fingerprint and lock, and its own corrected α."""

    format: int
    generator: str
    version: str
    title: str
    # Before any correction.
    alpha: float
    correction: Correction = "none"
    outcomes: dict[str, ReplicationResult]
    controls: dict[str, ControlResult] = {}

    @classmethod
    def of(cls, content: WholeResult | ReplicationResult | dict[str, Any]) -> WholeResult:
        """From a result of either shape, or from what its JSON file holds."""
        if isinstance(content, WholeResult) or (
            isinstance(content, dict) and "outcomes" in content
        ):
            return cls.model_validate(content)
        return cls.around({UNNAMED: ReplicationResult.model_validate(content)})

    @classmethod
    def around(cls, outcomes: dict[str, ReplicationResult], **more: Any) -> WholeResult:
        first = next(iter(outcomes.values()))
        shared = {key: getattr(first, key) for key in ("format", "generator", "version", "title")}
        return cls(**shared | {"alpha": first.alpha, "outcomes": outcomes} | more)

    def to_dict(self) -> dict[str, Any]:
        """A study that is no more than one replication is stored as that."""
        if UNNAMED in self.outcomes and not self.controls and self.correction == "none":
            return self.first.to_dict()
        return super().to_dict()

    @property
    def first(self) -> ReplicationResult:
        return next(iter(self.outcomes.values()))

    @property
    def is_plan(self) -> bool:
        return self.first.new is None

    @property
    def registration(self) -> RegistrationResult:
        return self.first.registration

    @property
    def hypotheses(self) -> list[Numbered]:
        listed = [(name, x, entry) for name, x in self.outcomes.items() for entry in x.hypotheses]
        return [Numbered(number, *one) for number, one in enumerate(listed, 1)]

    def numbered(self, entry: HypothesisResult) -> Numbered:
        return next(one for one in self.hypotheses if one.entry is entry)

    def with_verdict(self, verdict: Verdict) -> list[Numbered]:
        return [one for one in self.hypotheses if one.entry.verdict == verdict]

    @property
    def with_outlook(self) -> list[Numbered]:
        return [one for one in self.hypotheses if one.entry.outlook]

    @property
    def with_power_by_tau(self) -> list[Numbered]:
        return [one for one in self.hypotheses if one.entry.power_by_tau]

    @property
    def is_simulated(self) -> bool:
        return any(one.entry.draws for one in self.hypotheses)

    @property
    def has_mixed_model(self) -> bool:
        return any(result.has_mixed_model for result in self.outcomes.values())

    @property
    def chance_of_any_false_replication(self) -> float:
        """Bonferroni's bound, from the level at which each hypothesis is shown."""
        return min(sum(one.result.alpha / one.result.sides for one in self.hypotheses), 1)

    @property
    def is_well_powered(self) -> bool:
        """Whether a size is planned that shows every claim with the target power."""
        return bool(self.planned_n) and not any(x.short_of_power for x in self.outcomes.values())

    @property
    def weak_controls(self) -> list[ControlResult]:
        """Those that a planned study is too small to pass with the target power."""
        target = self.first.target_power
        return [control for control in self.controls.values() if (control.power or 1) < target]

    @property
    def has_cautions(self) -> bool:
        return bool(self.weak_controls) or any(one.entry.cautions for one in self.hypotheses)

    @property
    def has_several(self) -> bool:
        return len(self.hypotheses) > 1

    @property
    def has_long_tables(self) -> bool:
        """Whether the groups and constraints would crowd the main part of a report."""
        rows = (max(len(x.result.groups), len(x.entry.constraints)) for x in self.hypotheses)
        return max(rows) > _MOST_ROWS

    @property
    def forecasts(self) -> list[tuple[Numbered, float]]:
        """Each hypothesis that has a p_rep, with that of its least certain comparison."""
        listed = ((one, one.entry.p_rep.constraints) for one in self.hypotheses)
        return [(one, min(x.p_same for x in own)) for one, own in listed if own]

    @property
    def plans_several(self) -> bool:
        """A plan of several hypotheses states once what they share, and has fewer figures."""
        return self.is_plan and self.has_several

    @property
    def failed_controls(self) -> list[ControlResult]:
        return [control for control in self.controls.values() if control.passed is False]

    @property
    def analyses(self) -> list[tuple[str, RegisteredAnalysis]]:
        """After a deviation, each hypothesis as it was registered and as it is reported."""
        registered, reported = [], []
        for outcome, result in self.outcomes.items():
            lock, is_alone = result.registration.lock, len(result.hypotheses) == 1
            for entry in (lock.registered_analysis if lock else None) or []:
                name = _name(outcome, entry.name, is_alone)
                registered.append(("Registered", entry.model_copy(update={"name": name})))
        for one in self.hypotheses if registered else []:
            check = {key: getattr(one.entry, key) for key in CheckResult.model_fields}
            levels = {"alpha": one.result.alpha, "target_power": one.result.target_power}
            reported.append(("Reported", RegisteredAnalysis(name=one.name, **levels, **check)))
        return registered + reported

    @property
    def interval_alpha(self) -> float:
        """A control's intervals cover 1 less this."""
        return 2 * self.alpha / self.first.sides

    @property
    def doubts_of_controls(self) -> list[tuple[ControlResult, Note]]:
        """What puts a control's data in doubt, and has not been said of an outcome."""
        said = {note.text for x in self.outcomes.values() if x.new for note in x.new.notes}
        notes = [(x, note) for x in self.controls.values() if x.new for note in x.new.notes]
        return [(x, note) for x, note in notes if note.code in DOUBTS and note.text not in said]

    @property
    def flows(self) -> dict[str, Sequence[Stage]]:
        """Of each outcome and control that was read from a raw file, by its label."""
        studies = [(x.outcome or "outcome", x.new) for x in self.outcomes.values()]
        studies += [(control.outcome, control.new) for control in self.controls.values()]
        return {name: study.flow for name, study in studies if study and study.flow}

    @property
    def shares_a_file(self) -> bool:
        return len(self.flows) > 1

    @property
    def planned_n(self) -> dict[str, float] | None:
        """The participants to analyse, by group."""
        return self._sample("n")

    @property
    def recruit(self) -> dict[str, float] | None:
        return self._sample("recruit")

    @property
    def labels(self) -> dict[str, str]:
        """Of the groups that have one."""
        results = (result.as_sampled for result in reversed(self.outcomes.values()))
        return {name: label for result in results for name, label in result.labels.items()}

    @property
    def original_labels(self) -> list[str]:
        labels = (result.original.label for result in self.outcomes.values())
        return list(dict.fromkeys(filter(None, labels)))

    @property
    def site_problems(self) -> dict[str, str]:
        return {k: v for result in self.outcomes.values() for k, v in result.site_problems.items()}

    def _sample(self, key: str) -> dict[str, float] | None:
        results = (result.as_sampled for result in self.outcomes.values())
        sizes = [(x.kind.design, getattr(x.plan, key, None) or {}) for x in results]
        return groups_of_one_sample(sizes) if all(n for _, n in sizes) else None
