"""A published result as the result records it."""

from math import exp

from ..published.converted import ReadAs
from ..result.part import finite
from ..result.published import OwnTestResult, PublishedResult
from ..studies.evidence import Evidence
from ..studies.matching.signs import against_print

_SYMBOLS = {ReadAs.TWO_GROUPS: "d", ReadAs.ONE_GROUP: "dz", ReadAs.CORRELATION: "r"}


def describe_published(evidence: Evidence) -> PublishedResult | None:
    if evidence.published is None:
        return None
    result = evidence.published.converted
    read = evidence.unconverted.study if evidence.unconverted else evidence
    effect = -result.effect.value if against_print(read) else result.effect.value
    return PublishedResult(
        text=evidence.published.text,
        measure=result.lead.measure.name,
        source=str(result.source),
        read_as=result.shape.value,
        symbol=_SYMBOLS.get(result.shape, result.lead.measure.symbol),
        effect=exp(effect) if result.shape == ReadAs.RATIO else effect,
        se=result.se,
        t=result.t,
        df=finite(result.df),
        n=result.sample.n,
    )


def describe_own_test(evidence: Evidence) -> OwnTestResult | None:
    test = evidence.own_test
    if test is None:
        return None
    return OwnTestResult(df=finite(test.df), link=test.link, unit=test.unit)
