"""The designs that a published test can come from, and the words by which a sentence tells them."""

import re

PAIRED, ONE_SAMPLE, BETWEEN = "paired", "one sample", "between"
# A comparison of groups with covariates, and a term of a mixed design or of a model of trials.
ADJUSTED, MIXED = "adjusted", "mixed"

_PEOPLE = r"[\s-]*(subjects?|participants?|persons?)"
_PATTERNS = {
    PAIRED: r"\bpaired(?!\s+with|[\s-]*associat|\s+(condition|group)\b)|\bmatched[\s-]*pairs"
    rf"|\b(dependent|related)[\s-]*(samples?|t\b)|\bwithin{_PEOPLE}|repeated[\s-]*measures"
    r"|[,(]\s*within\W*$",
    ONE_SAMPLE: r"\b(one|single)[\s-]*sample",
    BETWEEN: r"\bindependent[\s-]*(samples?|groups?|means|t\b)|\bunpaired|\btwo[\s-]*sample|\bwelch"
    rf"|\bbetween{_PEOPLE}|\bbetween-groups?|[,(]\s*(independent|between)\W*$",
    ADJUSTED: r"\b(controll?(ing|ed)|adjust(ing|ed)) for(?!\s+(multiple|unequal))|\bancova"
    r"|analysis of covariance|\bcovariates?\b|\b(a|adjusted )(OR|RR)\b|\badjusted (odds|risk|mean)"
    r"|\bpartial (r\b(?!\^|\s*sq)|correlation)",
    MIXED: r"\bmixed[\s-]*(design|anova|model|effects?|factorial)|\bmultilevel",
}
# Phrases that `design_in` reads back.
PHRASES = {
    PAIRED: "paired samples",
    ONE_SAMPLE: "one sample",
    BETWEEN: "independent samples",
    ADJUSTED: "with covariates",
    MIXED: "mixed design",
}


def design_in(text: str) -> str | None:
    """The design that the words name, or None if they name none or several."""
    named = {design for design, words in _PATTERNS.items() if re.search(words, text, re.I)}
    if ADJUSTED in named:
        named.discard(BETWEEN)
    return named.pop() if len(named) == 1 else None
