"""Parts of a result in words: groups, alternatives and values."""

import re
from collections.abc import Iterable
from math import exp, log

from markupsafe import Markup

from ... import formatting as fmt
from ...result.hypotheses import AlternativeResult, HypothesisResult
from ...result.replication import ReplicationResult
from ...result.studies import StudyResult

# Jeffreys's (1961) grades of evidence, as Lee and Wagenmakers (2013) name them.
_GRADES = ((100, "extreme"), (30, "very strong"), (10, "strong"), (3, "moderate"), (1, "anecdotal"))


def group(name: str, result: ReplicationResult) -> str:
    described = result.original.groups.get(name)
    return (described and described.label) or name


def symbols(hypothesis: HypothesisResult) -> str:
    """H_RF on one line as it was typed, but with `same order` and `same means` written out."""
    typed = " & ".join(re.split(r"\s*(?:&&?\s*)?\n\s*(?:&&?\s*)?", "\n".join(hypothesis.h_rf)))
    if re.search(r"\bsame\s+(order|means)\b", typed, re.IGNORECASE):
        return " & ".join(entry.text for entry in hypothesis.constraints)
    return typed


def alternative(h_a: AlternativeResult, result: ReplicationResult) -> str:
    """What power is computed against, to follow "if"."""
    words = result.kind.words
    if h_a.kind == "equal":
        return words.no_effect
    if len(result.groups) == 1:
        ((name, value),) = h_a.means.items()
        text = _value(value, name, result, [value]) if h_a.r is None else correlation(h_a.r)
        # A test statistic, or a difference within people, is analysed as the mean of one group.
        is_effect = result.kind.has_sd and (result.original.published or result.original.given)
        return f"the true {'effect' if is_effect else words.true_one} is {text}"
    if h_a.kind == "reversed":
        return "the original's pattern is reversed in the population"
    if h_a.kind == "equalities":
        return f"the population has {h_a.text}"
    if h_a.kind == "boundary":
        return f"the population lies on the edge of the claim ({values(h_a.means, result)})"
    return f"the true {words.true_many} are {values(h_a.means, result)}"


def brief_alternative(h_a: AlternativeResult, result: ReplicationResult) -> str:
    """For a paper, without a value for every group. It follows "the alternative that"."""
    if h_a.kind in ("equal", "reversed") or len(result.groups) == 1:
        return alternative(h_a, result)
    if h_a.kind == "boundary":
        return "the population lies on the edge of the claim"
    return "we specified"


def values(by_group: dict[str, float], result: ReplicationResult) -> str:
    exact = list(by_group.values())
    shown = {name: _value(v, name, result, exact) for name, v in by_group.items()}
    if len(shown) > 1 and len(set(exact)) == 1:
        return f"{next(iter(shown.values()))} for all"
    return ", ".join(f"{name} = {text}" for name, text in shown.items())


def _value(analysed: float, name: str, result: ReplicationResult, beside: list[float]) -> str:
    scale = result.kind.scale
    if scale.name:
        return scale.text(scale.shown(analysed), 1, None)
    return measured(analysed, name, result.original, beside)


def measured(value: float, name: str, study: StudyResult, beside: Iterable[float] = ()) -> str:
    """With the decimals that suit the spread, or more if the values `beside` it were so typed."""
    scale = study.pooled_sd or study.groups[name].se or 1
    usual = fmt.decimals(scale)
    typed = fmt.typed_decimals(beside, usual, usual + 3)
    return fmt.number(value, scale, least=typed if typed < usual + 3 else usual)


def tabled(value: float, name: str, result: ReplicationResult) -> str:
    """A mean or its spread, with the same decimals for all groups of both studies.

    They suit the spread, unless it takes more to tell a study's means apart.
    """
    studies = [study for _, study in result.studies if study.has_raw_units]
    spreads = {
        name: [study.pooled_sd or study.groups[name].se or 1 for study in studies]
        for name in result.groups
    }
    every = [spread for own in spreads.values() for spread in own]
    # Estimates can each be in units of their own.
    alike = max(every) < 100 * min(every)
    spread = min(every if alike else spreads[name])
    usual = fmt.decimals(spread)
    means = [{group.mean for group in study.groups.values()} for study in studies]
    apart = (
        places
        for places in range(usual, usual + 3)
        if all(len({round(mean, places) for mean in own}) == len(own) for own in means)
    )
    return fmt.number(value, spread, least=next(apart, usual))


def correlation(r: float) -> str:
    return fmt.proportion(r, min(fmt.typed_decimals([r], 2, 5), 3 if abs(r) >= 0.01 else 4))


def bayes_factor(log_bf: float) -> str:
    if abs(log_bf) < log(1000):
        return fmt.number(exp(log_bf), exp(log_bf)) if log_bf < log(10) else f"{exp(log_bf):.0f}"
    exponent, fraction = divmod(log_bf / log(10), 1)
    if round(10**fraction, 1) == 10:
        exponent, fraction = exponent + 1, 0
    return Markup("{:.1f} × 10<sup>{}</sup>").format(10**fraction, fmt.plain(exponent))


def evidence(log_bf: float) -> str:
    """Its grade, such as "moderate"."""
    return next(name for ratio, name in _GRADES if abs(log_bf) >= log(ratio))


def bayes_answer(log_bf: float) -> str:
    """Whether there is an effect. Anecdotal evidence does not say."""
    if abs(log_bf) < log(3):
        return "Unclear"
    return "Yes" if log_bf > 0 else "No"
