"""Reading both studies of a spec, and matching their groups by name."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from ...errors import Answer, InputError, Problem, Problems, refuse, within
from ...spec.document import Locate
from ...spec.sources import DataRules
from ...text import name_key
from ..evidence import Evidence
from ..forms.form import Context, Form
from .comparing import in_terms_of
from .naming import against_a_value, named
from .same_design import ask_if_open
from .units import ask_about_log_odds, require_in_range


@dataclass(frozen=True, eq=False)
class Studies:
    """A study that is absent or cannot be read is None."""

    original: Evidence | None = None
    # In the original's names and order.
    new: Evidence | None = None
    # In place of `new`: a study of another kind, which has yet to be put on one scale with it.
    unlike: Evidence | None = None


def read_both(
    forms: tuple[Form, Form | None],
    claims: Sequence[Sequence[str]],
    planned: DataRules | None,
    locate: Locate,
    problems: Problems,
    other_groups: Sequence[str],
    as_printed: bool = False,
) -> Studies:
    """`claims` holds each hypothesis's texts. What cannot be read adds to `problems`."""
    first, second = forms
    original = None
    with problems.collect("original"):
        study = first.evidence(Context(locate, second.group_names() if second else None))
        _require_one_sample(study, first)
        original = study
        require_in_range(original, first)
    texts = [text for hypothesis in claims for text in hypothesis]

    def read_second(second: Form, names: Sequence[str] | None = None) -> Evidence | None:
        try:
            form = second.under(planned) if planned else second
            return read_new(form, original, locate, texts, other_groups, names)
        except InputError as error:
            problems.collected += [_where_typed(x, second, planned) for x in error.problems]
            return None

    new = read_second(second) if second else None
    if original is None:
        return Studies(new=new)
    if original.published and (new or not second):
        with problems.collect("original", first.key):
            _check_published(original, new)
    # A new study that cannot be read may well have the claim's names.
    new_has_names = second is not None and not (new and new.stands_alone)
    if original.published or (original.stands_alone and new_has_names):
        as_read, original = original, None
        with problems.collect("original", first.key):
            original = _with_the_claim(as_read, claims, new_has_names, second is None, as_printed)
        if original is None:
            return Studies(new=new)
    if second and new and (names := _groups_to_look_for(original, new)):
        new = read_second(second, names)
    if second and new:
        with problems.collect():
            ask_about_log_odds(original, new, second)
        with problems.collect("new"):
            if second.units == "different" and original.kind.own_units:
                return Studies(original, unlike=new)
            alike = in_terms_of(original, new, second.names_at or (second.key,))
            if alike is None or against_a_value(original, new, claims):
                return Studies(original, unlike=new)
            return Studies(original.labelled(alike.naming.labels | original.naming.labels), alike)
    return Studies(original)


def read_new(
    new: Form,
    original: Evidence | None,
    locate: Locate,
    claims: Sequence[str],
    other_groups: Sequence[str],
    names: Sequence[str] | None = None,
) -> Evidence:
    """In its own terms. A file is to hold the groups `names`, or else the original's."""
    if original and not names:
        printed = original.published.names if original.published else ()
        names = printed if original.naming.anonymous else original.names
    with within("new"):
        study = new.evidence(Context(locate, names or None, original, claims, other_groups))
        require_in_range(study, new)
    return study


def _groups_to_look_for(original: Evidence, new: Evidence) -> Sequence[str]:
    """The groups that the claim gave a published result, if the new study's file lacks one."""
    if not (original.published and new.file.source and new.kind.has_groups and len(new.names) > 1):
        return ()
    if original.naming.anonymous and not original.naming.contrast:
        return ()
    names = original.naming.contrast.used if original.naming.contrast else original.names
    is_lacking = not set(map(name_key, names)) <= set(map(name_key, new.names))
    return names if is_lacking and len(names) > 1 else ()


def _with_the_claim(
    original: Evidence,
    claims: Sequence[Sequence[str]],
    new_has_names: bool,
    is_plan: bool,
    as_printed: bool,
) -> Evidence:
    original = named(original, claims, new_has_names, as_printed)
    claim, published = original.naming.contrast, original.published
    if is_plan and claim and len(claim.used) > 1:
        ask_if_open(original, claim)
    if published and published.higher and original.naming.anonymous and not claim:
        hint = "Name the groups in the claim, or give 'n' for each of the two."
        raise refuse("higher chooses between named groups", hint, "higher")
    return original


def _require_one_sample(original: Evidence, form: Form) -> None:
    has_moderators = original.file.source and original.file.source.moderators
    if original.has_random_sites or has_moderators or original.form == "effects":
        raise refuse(
            "only the new study can have random sites, moderators or a table of effects",
            "An original's sites are combined as one study. Give a meta-analysis as its pooled "
            "result, under 'statistic' or 'estimates'.",
            form.key,
        )


def _check_published(original: Evidence, new: Evidence | None) -> None:
    assert original.published
    published, names = original.published, original.names
    if published.direction:
        hint = "Move it to the new study. To name the original's higher group, use 'higher'."
        raise refuse("direction says how the new study stands to this one", hint, "direction")
    if published.converted.printed.is_against_prediction and not published.has_direction:
        message = "a one-tailed p above .5 is of an effect that went against the prediction"
        raise refuse(message, "Give the test statistic with its sign.", "test")
    follows = new is not None and (new.published is not None or new.kind != original.kind)
    if not (original.naming.anonymous or published.has_direction or follows):
        message = f"{published.measure.symbol} does not say which group is higher"
        answers = tuple(Answer(f"It is {name}", ("higher",), name) for name in names)
        raise InputError(Problem(message, path=("test",), answers=answers))


def _where_typed(problem: Problem, new: Form, planned: DataRules | None) -> Problem:
    """A rule that `new.data` inherits stands under `plan`."""
    if planned and problem.path[:3] in {("new", new.key, key) for key in new.inherited(planned)}:
        return replace(problem, path=("plan", "data", *problem.path[2:]))
    return problem
