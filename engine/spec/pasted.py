"""Text from a paper, pasted where a spec expects a number or key: value pairs."""

import re

from ..errors import InputError, refuse

_NUMBER = r"[-−–]?[0-9]*\.?[0-9]+"
_PLUS_MINUS = re.compile(rf"({_NUMBER})\s*(?:±|\+/?[-−])\s*({_NUMBER})")
_SUMMARY = re.compile(rf"\b(m|mean|sd|se|n)\s*=\s*({_NUMBER})", re.IGNORECASE)
_STATEMENT = re.compile(rf"[^\W\d][^=<>]{{0,40}}[=<>]\s*{_NUMBER}")


def pasted(text: str) -> InputError | None:
    """The problem with such text, which says where its numbers go."""
    text = " ".join(text[:200].split())
    if match := _PLUS_MINUS.search(text):
        return refuse(
            f"'{match[0]}' is two numbers, and ± can stand for an SD, an SE or half an interval",
            f"Give {match[1]} as the mean or value, and {match[2]} as 'sd' or 'se', whichever the "
            "paper says it is.",
        )
    summary = {key.lower().replace("mean", "m"): x for key, x in _SUMMARY.findall(text)}
    if "m" in summary:
        pairs = ", ".join(f"{'mean' if key == 'm' else key}: {x}" for key, x in summary.items())
        return refuse(
            "this is a group's summary as a paper prints it",
            "Give each of its numbers in a place of its own, under 'groups'.",
            in_yaml=f"Write it after the group's name as {{{pairs}}}.",
        )
    if _STATEMENT.search(text):
        return refuse(
            "this is a whole result as a paper prints it",
            "Give only the number, or give the study as 'statistic'.",
            in_yaml=f"That is, statistic: {text}",
        )
    return None
