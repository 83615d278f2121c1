"""What a result says about its registration."""

from .lock_status import LockResult, RuleInWords
from .part import Part

_Prose = list[str] | dict[str, str]


class RegistrationResult(Part):
    effect: _Prose
    question: _Prose = []
    theory: _Prose = []
    design: _Prose
    differences: _Prose
    exclusions: _Prose
    stopping: _Prose = []
    missing_data: _Prose = []
    date: str | None = None
    links: _Prose
    limitations: _Prose
    data_rules: list[RuleInWords] = []
    fingerprint: str | None = None
    lock: LockResult | None = None
