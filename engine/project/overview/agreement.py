"""How often each replication criterion is met, and how often two of them agree."""

from collections.abc import Sequence

from ...result.companions import CRITERIA
from ...result.part import Part
from ..summaries import CHECK


class Proportion(Part):
    count: int
    of: int
    share: float | None


class CriterionAgreement(Part):
    name: str
    met: Proportion
    agrees_with: dict[str, Proportion]


class Agreement(Part):
    """Of `count` hypotheses, how many meet all criteria, none or some. None fits the `left_out`."""

    count: int
    left_out: int
    all_met: int
    none_met: int
    split: int
    criteria: list[CriterionAgreement]

    @property
    def earlier(self) -> list[CriterionAgreement]:
        """Those that a later one is compared with."""
        return self.criteria[:-1]


def agreement(hypotheses: Sequence[dict[str, bool]]) -> Agreement:
    """Each hypothesis is given as whether it meets each criterion that applies to it."""
    judged = [met for met in hypotheses if met]
    names = [name for name in (CHECK, *CRITERIA) if any(name in met for met in judged)]

    def criterion(name: str) -> CriterionAgreement:
        cases = [met for met in judged if name in met]
        return CriterionAgreement(
            name=name,
            met=_share([met[name] for met in cases]),
            agrees_with={
                other: _share([met[name] == met[other] for met in cases if other in met])
                for other in names
            },
        )

    return Agreement(
        count=len(judged),
        left_out=len(hypotheses) - len(judged),
        all_met=sum(all(met.values()) for met in judged),
        none_met=sum(not any(met.values()) for met in judged),
        split=sum(len(set(met.values())) > 1 for met in judged),
        criteria=list(map(criterion, names)),
    )


def _share(cases: list[bool]) -> Proportion:
    met, total = sum(cases), len(cases)
    return Proportion(count=met, of=total, share=met / total if total else None)
