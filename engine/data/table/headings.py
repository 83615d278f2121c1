"""What a column holds, as far as its heading tells: IDs, trial numbers or a table's statistics."""

import re

from ...text import letters, name_key

SITES = "site|lab|laboratory|centre|center|university|institution|country|location|source"
_PERSON = (
    "subject|subj|sub|participant|particip|respondent|resp(?=id)|person|pp|ppn|ppt|worker|user"
    "|vp|vpn|proband|versuchsperson|teilnehmer|proefpersoon|deelnemer|sujet|sujeto|soggetto"
    "|participante|partecipante|patient|kennung"
)
_NUMBER = "id|nr|no|num|number|nummer|code|name|identifier"
_KIND = "anon|anonymous|anonymized|unique|external|script|random"
# These mean the same person in every file.
_UNIVERSAL = re.compile(
    r"responseid|prolific(p?id)?|(mturk|turk|worker|sona)id|mturk(workerid|code)|sona|uuid"
    r"|participant(private|public)id"
)
_LOCAL = re.compile(
    rf"({_KIND}|{_NUMBER})?({_PERSON})({_NUMBER})?|[psu]?id|pn[or]"
    rf"|({_KIND}|case|record|run|part|submission|student|child|infant)(id|nr|number)"
)
# As often something else, such as the part of a study.
_POSSIBLE = re.compile("p|ss?|name|initials|email|child|part|case|observer|rater|sessionid")
# Unlike a location or a source, these are hardly ever conditions that one person meets.
_LAB = re.compile(r"(site|lab|laboratory|university|institution|school)(id|no|nr|code|name)?")
_TRIAL = re.compile(r"(trial|durchgang)(index|nr|no|num|number|count)?|.+this(trial)?n")
# What software leaves where an ID was never passed on, or was removed; and a survey's own ID.
_PLACEHOLDER = re.compile(
    r"\$?\{.*\}|%\w+%|[-*x?]{3,}|\[?(redacted|anonymi[sz]ed|removed)\]?|undefined|sv_\w+"
)


_OF_SUMMARIES = {
    "group": "(group|condition|cell)s?(name)?|name|cond|treatment|arm",
    "n": "n|size|samplesize|count|validn|participants",
    "mean": "m|means?|average|avg",
    "sd": "s|sd|stdev|std|stddev|stddeviation|standarddeviation",
}


def heading_role(heading: str) -> str | None:
    """Whether a column with this heading would hold the group, n, mean or sd."""
    key = letters(heading)
    return next((role for role, words in _OF_SUMMARIES.items() if re.fullmatch(words, key)), None)


def is_identifier(column: str) -> bool:
    return is_universal(column) or bool(_LOCAL.fullmatch(letters(column)))


def may_be_identifier(column: str) -> bool:
    return is_identifier(column) or bool(_POSSIBLE.fullmatch(letters(column)))


def is_universal(column: str) -> bool:
    return bool(_UNIVERSAL.fullmatch(letters(column)))


def is_placeholder(value: str) -> bool:
    return bool(_PLACEHOLDER.fullmatch(name_key(value)))


def names_labs(column: str) -> bool:
    return bool(_LAB.fullmatch(letters(column)))


def counts_trials(column: str) -> bool:
    return bool(_TRIAL.fullmatch(letters(column)))
