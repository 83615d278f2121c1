"""What the page says as one types. It puts each problem and remark at the field of its `path`."""

from collections.abc import Iterable, Sequence

from ...analysis.prepare import Validation, validate
from ...analysis.whole_study.prepare_whole import WholeValidation, validate_whole
from ...errors import Location, Problem
from ...formatting import plain
from ...hypothesis.syntax import spell
from ...spec.document import Document
from ...spec.outcomes import Overlay
from ...stored import Json
from ..trees import packed
from .questions import with_questions
from .remarks import remarks


def check(document: Document) -> Json:
    # An empty page is a spec with everything still to fill in.
    document = document if document.tree else Document({"title": None})
    whole = validate_whole(document)
    problems = with_questions(whole.problems.collected, document.tree)
    return {
        "problems": describe(problems),
        "originals": {name: _original(*own) for name, own in whole.outcomes.items()},
        "remarks": _remarks(whole),
    }


def _remarks(whole: WholeValidation) -> list[Json]:
    """Each outcome's, at the fields where it was typed. What they share is said once."""
    listed: list[Json] = []
    for document, validation in whole.outcomes.values():
        earlier = list(listed)
        for remark in remarks(validation, document):
            if isinstance(document, Overlay):
                remark["path"] = document.origin(tuple(remark["path"]))
            if remark not in earlier:
                listed.append(remark)
    return listed


def _original(document: Document, validation: Validation) -> Json:
    """What a claim about this original can be built from."""
    names, original = _names(validation), validation.original
    described: Json = {"groups": [{"name": name, "spelt": spell(name)} for name in names]}
    if original is None:
        return described
    printed = original.published and original.published.converted
    is_r = printed.lead.measure.is_correlation if printed else not original.kind.has_sd
    described["names_groups"] = original.stands_alone and not is_r
    described["no_effect"] = plain(original.kind.scale.shown(0) if original.kind.own_units else 0)
    if "h_rf" in document.tree or not _takes_same_order(document):
        return described
    if len(names) > 1:
        return described | {"same": "Or keep the original's order"}
    if described["names_groups"]:
        return described | {"same": "Or, with no groups, keep its direction"}
    return described | {"same": "An effect in the original's direction"}


def _takes_same_order(document: Document) -> bool:
    tried = validate(Document(document.tree | {"h_rf": "same order"}, finder=document.locate))
    return not any(problem.path[:1] == ("h_rf",) for problem in tried.problems)


def _names(validation: Validation) -> Sequence[str]:
    """What a claim can compare. A result with no groups of its own takes the new study's."""
    original = validation.original
    if original is None or not original.stands_alone:
        return validation.names
    if validation.unlike and len(validation.unlike.names) > 1:
        return validation.unlike.names
    if original.naming.contrast:
        return original.naming.contrast.names
    return validation.names if len(validation.names) > 1 else ()


def describe(problems: Iterable[Problem]) -> list[Json]:
    # What is missing has no line of its own to be sorted by, and the form starts with the original.
    problems = sorted(problems, key=lambda problem: problem.path[:1] != ("original",))
    return list(map(_plain, problems))


def _plain(problem: Problem) -> Json:
    """`hint` is for someone who writes YAML, and `form_hint` for someone who does not."""
    place = problem.location
    in_spec = place and place.line and place.file == "spec"
    return {
        "message": _sentence(problem.message),
        "hint": problem.advice,
        "form_hint": problem.hint,
        "path": problem.path,
        "span": problem.span,
        "on_key": problem.on_key,
        "answers": [
            {"label": answer.label, "path": answer.path, "value": packed(answer.value)}
            for answer in problem.answers
        ],
        "line": place.line if place and in_spec else None,
        "column": place.column if place else None,
        "width": place.width if place else None,
        "elsewhere": _in_words(place) if place and not in_spec else "",
    }


def _sentence(message: str) -> str:
    # A message can start with the name of a file, whose letter case matters.
    if message.partition(" ")[0].isalpha():
        message = message[0].upper() + message[1:]
    return message if message.endswith((".", "?")) else f"{message}."


def _in_words(place: Location) -> str:
    return f"{place.file}, line {place.line}" if place.line else place.file
