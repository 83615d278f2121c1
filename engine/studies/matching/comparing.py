"""Bringing two studies to the same terms: those of the original, or else r."""

from dataclasses import replace

from ...errors import InputError, Problem, refuse, within
from ...hypothesis.syntax import spell
from ...notes import Note
from ...published.designs import BETWEEN
from ...text import listing, name_key
from ..contrast import Contrast
from ..evidence import Evidence, per_group
from .conversion import along, as_printed
from .signs import directed


def in_terms_of(original: Evidence, new: Evidence, names_at: tuple[str, ...]) -> Evidence | None:
    """The new study with the original's names and order, or None if it is of another kind."""
    named = set(map(name_key, original.names))
    if new.model and new.kind.own_units and named <= set(map(name_key, new.names)):
        # A published estimate has its name only from the claim. The rest are adjusted for.
        new = new.in_order_of(original.names)
    if not _of_one_kind(original, new):
        return None
    if new.anonymous or original.anonymous:
        labels = {} if new.anonymous else dict(zip(original.names, new.names, strict=True))
        new = replace(new.renamed(original.names), labels=labels)
    with within(*names_at):
        per_group(dict.fromkeys(new.names), original.names, "results, or remove it there")
    new = new.in_order_of(original.names)
    if not (new.stands_alone or original.anonymous):
        return new
    if new.kind.has_groups and not new.stands_alone:
        new = new.noting(Note.of("against_zero"))
    _refuse_other_names(original, new)
    with within(new.form):
        return directed(new, original)


def both_as_r(original: Evidence, new: Evidence, claim: Contrast) -> tuple[Evidence, Evidence]:
    """Each reduced to the t of the claim's contrast. Problems have paths from the spec's top."""
    claim = original.contrast or claim
    # The stand-in name of a coefficient, b, may by chance be that of a group.
    same_sort = original.kind.has_groups == new.kind.has_groups
    in_new_names = same_sort and not new.stands_alone and not claim.lacking(new.names)
    if original.anonymous and not original.contrast and not in_new_names:
        if not new.stands_alone and len(new.names) > 1:
            raise _needs_names(original, new)
        if not new.stands_alone and new.kind.has_groups and _declared_between(original) is None:
            raise _has_one_group(new)
        with within("original"):
            before = as_printed(original)
    elif original.contrast:
        with within("original"):
            before = as_printed(original).standing_for(claim)
    else:
        with within("h_rf"):
            before = along(original, claim, "original")
    with within("new", new.form):
        _refuse_other_designs(original, new, claim)
    if before.contrast and not new.stands_alone:
        with within("h_rf"):
            after = along(new, claim, "new study")
    else:
        with within("new", new.form):
            _refuse_other_names(before, new)
            after = directed(as_printed(new), before)
    return before, after


def _of_one_kind(original: Evidence, new: Evidence) -> bool:
    if original.kind.name != new.kind.name:
        return False
    if not (original.published or new.published):
        return True
    designs = {_declared_between(study) for study in (original, new)}
    if designs == {True, False}:
        return False
    if original.kind.own_units and not _in_one_unit(original, new):
        return False
    if new.stands_alone:
        # Two named groups against a third name is a slip, which the names' own check reports.
        return len(new.names) == len(original.names)
    if original.contrast or len(new.names) != len(original.names):
        return False
    return len(new.names) == 1 or not original.anonymous


def _in_one_unit(original: Evidence, new: Evidence) -> bool:
    """b is not β, nor OR HR. Typed or fitted estimates are taken to be unstandardised."""
    symbols = [s.published.converted.lead.measure.symbol for s in (original, new) if s.published]
    if any(s.model and s.kind.scale.name for s in (original, new)):
        symbols.append("OR")
    return len(set(symbols)) == 1 and (len(symbols) == 2 or symbols != ["β"])


def _refuse_other_designs(original: Evidence, new: Evidence, claim: Contrast) -> None:
    first, second = (_is_between(study, claim) for study in (original, new))
    if None not in (first, second) and first != second:
        words = {True: "compares separate groups", False: "is paired or of one sample"}
        raise refuse(
            f"the original {words[bool(first)]} and the new study {words[bool(second)]}, so "
            "their effects are not on one scale",
            "If both are paired, say so in both: with 'design' for a statistic, and with 'within' "
            "for groups. If the designs do differ, the two effects cannot be compared.",
        )


def _declared_between(study: Evidence) -> bool | None:
    declared = study.published.converted.sample.design if study.published else None
    return declared == BETWEEN if declared else None


def _is_between(study: Evidence, claim: Contrast) -> bool | None:
    """None where the study does not say."""
    if study.published:
        return _declared_between(study)
    design = study.study.design
    if not design.has_groups:
        return None
    used = claim.over(study.names) != 0
    if used.sum() < 2 or not claim.is_difference:
        return False if used.sum() < 2 else None
    if design.sharing is None:
        return True
    # An interaction of a mixed design is both.
    return False if len(set(design.sharing.group[used])) == 1 else None


def _refuse_other_names(original: Evidence, new: Evidence) -> None:
    names = new.published.names if new.published else ()
    if names and original.contrast and (lacking := original.contrast.lacking(names)):
        hint = f"Its n names: {listing(names)}."
        raise refuse(f"the claim's '{lacking[0]}' has no n in the new study", hint, "n")


def _needs_names(original: Evidence, new: Evidence) -> InputError:
    first, second = new.names[:2]
    message = (
        f"the new study is given as {new.kind.words.given_as}, and the claim does not say which "
        "comparison of them the original's result is"
    )
    hint = (
        f"Claim what the original found, such as {spell(first)} > {spell(second)} or the reverse. "
        "Or give both studies in the same terms."
    )
    return InputError(Problem(message, hint, ("h_rf",)))


def _has_one_group(new: Evidence) -> InputError:
    """Most often a file whose group column is not named yet. Its ratings would all be above 0."""
    give = "Name the column of its groups under 'group'." if new.source else "Give its groups."
    return refuse(
        "the new study has only one group, and the claim does not say what to compare it with",
        f"{give} If the original too tested one group against a value, claim that, as in "
        f"{spell(new.names[0])} > 0.",
        "new",
        new.form,
        *(["group"] if new.source else []),
    )
