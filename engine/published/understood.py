"""What was understood of a result, in words, for showing beside it as it is typed."""

from ..errors import InputError
from ..notes import Note
from .convert import convert, lead_of
from .sample import Given
from .sentences import read_sentence


def understood(text: str, alone: bool = True) -> str:
    """Whole sentences, as plain text. Raises InputError, with a span, if the text is no result.

    A result that still needs its n or df is understood, and the sentences say what it needs.
    If the text is not `alone`, other keys may supply that or change the effect, so neither is said.
    """
    printed = read_sentence(text)
    lead = lead_of(printed, has_n=not printed.df or bool(printed.n))
    result, needs = None, ""
    try:
        result = convert(printed, Given())
    except InputError as error:
        if error.problems[0].path not in (("n",), ("df",)) or (printed.n and printed.df):
            raise
        needs = str(error.problems[0].path[0])
    note = Note.of("understood", printed=printed, lead=lead, found=result, needs=needs, alone=alone)
    return note.text
