"""Finding the result in a whole sentence from a paper."""

import re
from collections.abc import Iterator

from ..errors import Answer, InputError, Problem, refuse
from .design_words import PHRASES, design_in
from .measures import Role
from .printed import ONE_TAILED, Printed, read

# A result starts at a word that is soon followed by a number, and ends at a number or a bracket.
_START = re.compile(r"(?<![\w²'’-])(?=[^\W\d][^\d=<>,;]{0,30},?\s?[\d=<>])")
_END = re.compile(r"(?<=[\d\]])(?![.,]*\d)|(?<=\d\))")
_LONGEST_RESULT = 200
_LONGEST_SENTENCE = 1500
# What may be another result, or a part of this one.
_UNREAD = re.compile(r"[=<>]|\.\d")
_WORD = re.compile(r"\b[^\W\d]{2,}\b")
_COUNTS = re.compile(r"\d\s*(?:out of|of|/)\s*\d|\d\s*%(?!\s*(?:CI|conf))")
_EFFECTS = (Role.TEST, Role.DIFFERENCE, Role.ASSOCIATION, Role.ESTIMATE, Role.P_VALUE)


def read_sentence(text: str) -> Printed:
    """A result by itself, or the only one in a sentence. Of several, it asks which is meant."""
    try:
        return read(text)
    except InputError as error:
        unread = error
    if len(text) > _LONGEST_SENTENCE:
        raise unread
    parts = list(_parts_of(text))
    results = [(start, part) for start, part in parts if part.having(*_EFFECTS)]
    rest = text
    for start, part in parts:
        rest = rest[:start] + " " * len(part.typed) + rest[start + len(part.typed) :]
    # Without words around it, it is a result with a mistake, and a part of that would mislead.
    is_sentence = len(_WORD.findall(rest)) >= 2 or design_in(rest)
    if not results:
        _refuse_summaries(text, [part for _, part in parts])
    if not results or not is_sentence:
        raise unread
    start, first = results[0]
    if len(results) == 1 and not _UNREAD.search(rest) and _is_whole(first, text[:start]):
        return read(text, (start, start + len(first.typed)))
    raise _which(text, [part for _, part in results])


def _parts_of(text: str) -> Iterator[tuple[int, Printed]]:
    """The longest parts that can be read, from left to right, each with its start."""
    done = 0
    for start in (match.start() for match in _START.finditer(text)):
        part = _longest(text[start:]) if start >= done else None
        # In "a mean of 3 or 4", "or 4" is no odds ratio.
        if part and re.search("[=<>]|CI", part.typed):
            done = start + len(part.typed)
            yield start, part


def _longest(text: str) -> Printed | None:
    """The longest beginning of the text that is a result."""
    mistake_ends = _LONGEST_RESULT
    for end in reversed([match.start() for match in _END.finditer(text)]):
        if end < mistake_ends and text.count("(", 0, end) == text.count(")", 0, end):
            try:
                return read(text[:end])
            except InputError as error:
                mistake_ends = (error.problems[0].span or (0, end))[1]
    return None


def _is_whole(result: Printed, before: str) -> bool:
    """Whether the words before it cannot be part of its name, as in "multiple correlation"."""
    first = result.terms[0].measure
    return first.role == Role.TEST or first.ratio or not before.rstrip()[-1:].isalpha()


def _which(text: str, results: list[Printed]) -> InputError:
    """Each answer keeps what the sentence says of the design and the tails."""
    design, answers = design_in(text), []
    for result in results:
        kept = [result.typed]
        if design and not result.design:
            kept.append(f"({PHRASES[design]})")
        if ONE_TAILED.search(text) and not result.one_tailed:
            kept.append("one-tailed")
        answers.append(Answer(f"Use {result.typed}", ("test",), " ".join(kept)))
    which = "which of these results" if len(results) > 1 else "is this the result that"
    return InputError(Problem(f"{which} tests the claim?", answers=tuple(answers)))


def _refuse_summaries(text: str, parts: list[Printed]) -> None:
    if parts and (means := parts[0].having(Role.DESCRIPTIVE)):
        raise refuse("this text gives the groups' means, and no test", means[0].measure.instead)
    if len(_COUNTS.findall(text)) > 1:
        hint = "Give each group's n and its number of events under 'groups'."
        raise refuse("this text gives the groups' counts, and no test", hint)
