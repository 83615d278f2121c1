"""Columns and values that identify people, as far as their spelling tells."""

import re
from collections.abc import Collection, Sequence

from ...text import letters, name_key

_PERSON = (
    "subject|subj|sub|participant|particip|respondent|resp(?=id)|person|pp|ppn|ppt|worker|user"
    "|vp|vpn|proband|versuchsperson|teilnehmer|proefpersoon|deelnemer|sujet|sujeto|soggetto"
    "|participante|partecipante|patient"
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
_SHARED = "part|case|observer|rater|sessionid"
_POSSIBLE = re.compile(rf"p|ss?|name|initials|email|child|{_SHARED}")
_TRIAL = re.compile(r"trial(index|nr|no|num|number)?|.+this(trial)?n")
# What software leaves where an ID was never passed on, or was removed; and a survey's own ID.
_PLACEHOLDER = re.compile(
    r"\$?\{.*\}|%\w+%|[-*x?]{3,}|\[?(redacted|anonymi[sz]ed|removed)\]?|undefined|sv_\w+"
)
_PERSONAL = re.compile(
    r"(^|[\W_])(id|pid|name|code|ip|nr|token|initials)$|e-?mail|ipaddress|(first|last|sur)name"
)
# Qualtrics' responses, Prolific's and MTurk's workers, addresses, and the time of a response.
_PERSONAL_VALUE = re.compile(
    r"r_\w{8,}|[-0-9a-f]{24,}|a(?=.*\d)[0-9a-z]{11,13}|.+@.+|(\d+\.){3}\d+|.+[ t]\d\d?:\d\d.*"
)
# Such as AB12, x8f3 or 48213. In a column that describes the design, those are items or labs.
_CODE = re.compile(r"(?=(.*\d){2})(?=.*[a-z])[-\w]{3,}|(?!(\d)\2+.$)\d{5,}")
_DESIGN = re.compile(r"item|stim|trial|block|cond|group|lab|site|list|version|study|exp|task")


def is_identifier(column: str) -> bool:
    return is_universal(column) or bool(_LOCAL.fullmatch(letters(column)))


def may_be_identifier(column: str) -> bool:
    return is_identifier(column) or bool(_POSSIBLE.fullmatch(letters(column)))


def may_be_shared(column: str) -> bool:
    """Whether several people may well have one, as they have a rater or a session."""
    return bool(re.fullmatch(_SHARED, letters(column)))


def is_universal(column: str) -> bool:
    return bool(_UNIVERSAL.fullmatch(letters(column)))


def is_placeholder(value: str) -> bool:
    return bool(_PLACEHOLDER.fullmatch(name_key(value)))


def counts_trials(column: str) -> bool:
    return bool(_TRIAL.fullmatch(letters(column)))


def tells_of_people(column: str) -> bool:
    """Whether it may show that a file has several rows for one person."""
    return may_be_identifier(column) or counts_trials(column)


def names_people(
    column: str, values: Sequence[str], excluded: bool, personal: Collection[str] = ()
) -> bool:
    """Whether the values of a rule are people, who are not named in anything published.

    The `personal` columns are known to identify people. Otherwise a rule that keeps a name or a
    code is more likely to be choosing a study or a task.
    """
    column, keys = name_key(column), set(map(name_key, values)) - {"", "na"}
    if not keys:
        return False
    if is_identifier(column) or column in map(name_key, personal):
        return True
    if any(map(_PERSONAL_VALUE.fullmatch, keys)):
        return True
    coded = all(map(_CODE.fullmatch, keys)) and not _DESIGN.search(column)
    return excluded and (len(keys) > 8 or coded or bool(_PERSONAL.search(column)))
