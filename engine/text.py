"""Text as people type it: its encoding, names that match loosely, and near misses."""

import codecs
import difflib
import re
import unicodedata
from collections.abc import Iterable

_UNDECODED = re.compile("[\ud800-\udfff]")
_DECIMAL = re.compile(r"(-?[0-9]+)(?:\.|,(?![0-9]{3}$))([0-9]+)")
# Marks of writing direction, soft hyphens and the like. Inside a word, joiners are spelling.
_INVISIBLE = re.compile(
    r"[\xad\u061c\u200b\u200e\u200f\u202a-\u202e\u2060-\u2069\ufeff]"
    r"|^[\u200c\u200d]+|[\u200c\u200d]+$"
)
_ONE_NUMBER = re.compile(r"\[ *(-?[0-9]+(?:\.[0-9]+)?(?:[eE][-+]?[0-9]+)?)? *\]")


def decode(raw: bytes, encoding: str | None = None) -> str:
    """Text in the encoding that its byte-order mark states, or in `encoding`, or in UTF-8.

    Nothing is guessed. A byte that does not fit is kept for `undecoded` to find.
    """
    if raw.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        encoding = "utf-16"
    elif raw.startswith(codecs.BOM_UTF8) or not encoding:
        encoding = "utf-8-sig"
    return raw.decode(encoding, "replicheck")


def undecoded(text: str) -> re.Match[str] | None:
    """The first byte that `decode` could not read."""
    return _UNDECODED.search(text)


def _keep_bytes(error: UnicodeError) -> tuple[str, int]:
    """As Python's surrogateescape, which gives up on the bytes of a broken UTF-16 file."""
    assert isinstance(error, UnicodeDecodeError)
    return chr(0xDC80 | error.object[error.start]), error.start + 1


codecs.register_error("replicheck", _keep_bytes)


def visible(text: str) -> str:
    """Without the characters that come along unseen when text is copied."""
    return text if text.isascii() else _INVISIBLE.sub("", text)


def unlisted(text: str) -> str:
    """A list of one number, such as [612], as that number, and an empty list as nothing."""
    match = text.startswith("[") and _ONE_NUMBER.fullmatch(text)
    return (match[1] or "") if match else text


def name_key(name: str) -> str:
    """What two names share when they are the same but for letter case and spacing."""
    return " ".join(unicodedata.normalize("NFC", visible(name)).casefold().split())


def level_key(name: str) -> str:
    """What two spellings of one level share. 1 is 1.0, but 010 is not 10, nor 1.10 1.1."""
    key = unlisted(name_key(name)).replace("−", "-")
    if match := _DECIMAL.fullmatch(key):
        return f"{match[1]}.{match[2]}" if match[2].strip("0") else match[1]
    return key


def letters(name: str) -> str:
    """What is left of a name without its punctuation, accents and letter case."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", name).casefold()))


def listing(names: Iterable[str], most: int = 12) -> str:
    """Names for a message, cut short when there are many."""
    names = list(names)
    more = f" and {len(names) - most} more" if len(names) > most else ""
    return ", ".join(names[:most]) + more


def suggest(name: str, known: Iterable[str], plural: str) -> str:
    """A hint such as "Did you mean 'control'? The groups are: high, control, low."."""
    by_key = {name_key(candidate): candidate for candidate in known}
    close = difflib.get_close_matches(name_key(name)[:100], by_key, n=1)
    guess = f"Did you mean '{by_key[close[0]]}'? " if close else ""
    return f"{guess}The {plural} are: {listing(by_key.values(), most=20)}."
