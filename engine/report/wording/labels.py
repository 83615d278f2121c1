"""Formulas with the groups' labels in place of the names that a spec gives them."""

import re

from ...result.replication import ReplicationResult

# A name as it is typed in a hypothesis, but not the d of d(a, b) or the e3 of 1e3.
_NAME = re.compile(r"`([^`]+)`|(?<![0-9.](?=[eE][-+]?[0-9]))([^\W\d][\w.\u0300-\u036f]*+)(?!\()")


def labelled(formula: str, result: ReplicationResult) -> str:
    """Such as "Rounded anchor − Precise anchor" for "lr − lp"."""
    labels = {name: group.label or name for name, group in result.original.groups.items()}
    if len(set(labels.values())) < len(labels):
        labels = {
            name: name if label == name else f"{label} ({name})" for name, label in labels.items()
        }

    def label(match: re.Match[str]) -> str:
        text = labels.get(match[1] or match[2], match[0])
        # Otherwise a label's own commas and signs would read as part of the formula.
        if match[0] != formula and re.search(r"[,<>=+]|\s[-−]\s", text):
            text = f"“{text}”"
        return f" × {text}" if formula[: match.start()][-1:].isdigit() else text

    return _NAME.sub(label, formula).replace(" - ", " − ")
