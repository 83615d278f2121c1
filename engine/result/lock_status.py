"""How an analysis stands to its lock. Every interface takes its status and words from here."""

from typing import Literal, Self

from pydantic import model_validator

from ..formatting import counted
from ..notes import Note
from ..verdicts import Conclusion
from .checks import CheckResult
from .part import Part, Sizes

LockStatus = Literal[
    "as_registered", "partly_registered", "amended", "locked_after_data", "deviates"
]

LOCK_STATUS_NAMES: dict[LockStatus, str] = {
    "as_registered": "as registered",
    "partly_registered": "as registered only as far as the lock can tell",
    "amended": "following an amended plan",
    "locked_after_data": "following a plan that was locked after the data were in",
    "deviates": "deviating from the locked plan",
}


class Deviation(Part):
    what: str
    registered: str
    now: str


class Amendment(Part):
    """`replaced` is the fingerprint of the earlier plan."""

    replaced: str
    changes: list[Deviation]


class RuleInWords(Part):
    what: str
    rule: str

    @property
    def within_a_sentence(self) -> str:
        return self.what[:1].lower() + self.what[1:]


class _Registered(Part):
    name: str
    alpha: float
    target_power: float


class RegisteredAnalysis(CheckResult, _Registered):
    """A locked hypothesis, tested as it was registered."""


class LockResult(Part):
    """`as_registered` only says that there is no deviation. `status` is the whole answer."""

    fingerprint: str
    status: LockStatus = "as_registered"
    as_registered: bool
    deviations: list[Deviation]
    data_seen: bool
    planned_n: Sizes | None
    # Registered rules for raw rows cannot be checked against summaries.
    rules_unchecked: bool
    outcome_unregistered: bool
    # What was decided about the data file after the lock, on which the plan was silent.
    open_choices: list[RuleInWords] = []
    # Whether the spec has a claim or an outcome in words, which a lock of 0.1.0 does not cover.
    words_unlocked: bool = False
    # Whether the lock is of 0.1.0, which registered the check and had no rule for a conclusion.
    conclusion_unlocked: bool = False
    # Whether the lock is of 0.2.0, whose rule for the conclusion was not quite the present one.
    rule_changed: bool = False
    amendments: list[Amendment]
    registered_analysis: list[RegisteredAnalysis] | None = None
    registered_analysis_error: str | None = None

    @model_validator(mode="after")
    def _with_status(self) -> Self:
        if "status" not in self.model_fields_set:
            self.status = self.implied_status
        return self

    @property
    def implied_status(self) -> LockStatus:
        """The gravest that applies."""
        if self.deviations:
            return "deviates"
        if self.data_seen:
            return "locked_after_data"
        if self.amendments:
            return "amended"
        if self.open_choices or self.outcome_unregistered or self.rules_unchecked:
            return "partly_registered"
        return "as_registered"

    @property
    def headline(self) -> str:
        if self.deviations:
            return f"{counted(len(self.deviations), 'deviation')} from the locked plan."
        return f"{LOCK_STATUS_NAMES[self.status].capitalize()}."

    @property
    def qualifications(self) -> Note:
        """All that the headline leaves out, which may be nothing."""
        return Note.of("lock_status", lock=self)

    @property
    def in_words(self) -> str:
        return f"{self.headline} {self.qualifications.text}".strip()

    @property
    def is_alarming(self) -> bool:
        return bool(self.deviations) or self.data_seen

    @property
    def planned_the_size(self) -> bool:
        """Whether it set a size before the data were in."""
        return bool(self.planned_n) and not self.data_seen

    def registered_conclusion(self, hypothesis: str) -> Conclusion | None:
        """After a deviation, what the registered analysis concludes."""
        analyses = self.registered_analysis or []
        return next((entry.conclusion for entry in analyses if entry.name == hypothesis), None)
