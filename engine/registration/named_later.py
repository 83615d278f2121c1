"""A plan about a published result, whose comparison gets its names only once the data are in.

The plan could not know the new study's groups, so that is no deviation. It is a choice, though.
"""

from dataclasses import replace

from ..analysis.prepare import Replication, ask
from ..errors import InputError
from ..studies.forms.form import Context
from ..studies.sizing import read_sizing
from ..text import name_key
from .decisions import Decisions


def without_its_names(registered: Decisions, replication: Replication) -> Replication | None:
    """The replication with `same order` as its claim, if that is all that its claim adds."""
    original, (question, *others) = replication.original, replication.questions
    constraint, *more = question.hypothesis.constraints
    is_a_direction = not (others or more or constraint.constant or constraint.relation == "=")
    has_names = original.contrast is not None or not original.anonymous
    if not (original.published and replication.new and has_names and is_a_direction):
        return None
    plain = replication.spec.original.evidence(Context(replication.locate))
    was_nameless = registered.groups == sorted(map(name_key, plain.names))
    if original.published.names or registered.contrast or not was_nameless:
        return None
    try:
        asked = ask(replace(question.spec, constraints=["same order"]), plain, None)
        sizing, chosen_n = read_sizing(replication.spec.plan, plain)
    except InputError:
        return None
    return replace(
        replication,
        original=plain,
        questions=[asked],
        sizing=sizing,
        chosen_n=chosen_n,
        alike=False,
    )
