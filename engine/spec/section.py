"""What every mapping in a spec has in common, and how its problems are worded."""

from collections.abc import Callable, Iterable, Iterator
from functools import cache
from typing import Annotated, Any, Self, TypeVar

from pydantic import (
    BaseModel,
    ConfigDict,
    PlainValidator,
    TypeAdapter,
    ValidationError,
    ValidatorFunctionWrapHandler,
    model_validator,
)

from ..errors import InputError, Problem, Problems
from ..text import name_key, suggest
from .pasted import pasted

Names = TypeVar("Names", bound=Iterable[str])

T = TypeVar("T")

# Marks a field that changes no number and no decision. A lock covers every other field.
COSMETIC = "cosmetic"
Cosmetic = Annotated[T, COSMETIC]

_SHAPES = {
    "dict_type": "expected key: value pairs here",
    "model_type": "expected key: value pairs here",
    "list_type": "expected a list here",
}
_SHAPE_HINT = "Check the indentation, and that a space follows each colon."


class Section(BaseModel):
    """A mapping with fixed keys."""

    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True)

    @model_validator(mode="wrap")
    @classmethod
    def _known_keys(cls, value: Any, handler: ValidatorFunctionWrapHandler) -> Any:
        if not isinstance(value, dict):
            return handler(value)
        keys = [field.alias or name for name, field in cls.model_fields.items()]
        problems = Problems()
        with problems.collect():
            refuse_unknown(value, keys)
        given = {key: item for key, item in value.items() if key in keys and is_given(key, item)}
        # A key that is missing because it is misspelt is one mistake, not two.
        hints = " ".join(problem.hint for problem in problems.collected)
        guessed = {key for key in keys if f"'{key}'?" in hints or f"colon: {key}: " in hints}
        section = None
        try:
            section = handler(given)
        except ValidationError as error:
            excused = {(key,) for key in guessed - given.keys()}
            problems.collected += [p for p in _problems(error) if p.path not in excused]
        problems.raise_any()
        return section

    @classmethod
    def read(cls, value: object) -> Self:
        """Validate `value`, raising every problem in it at once."""
        section: Self = _validated(cls, value)
        return section


def is_given(key: str, value: object) -> bool:
    """YAML's words for "nothing" mean absent, except where they could name a group."""
    if isinstance(value, str) and value in ("null", "~"):
        return key == "higher"
    return value is not None


def refuse_unknown(given: Iterable[str], keys: list[str]) -> None:
    problems = Problems()
    for key in given:
        if key not in keys:
            hint = suggest(key, keys, "keys here")
            if ":" in key:
                hint = f"Put a space after the colon: {key.replace(':', ': ', 1)}"
            problems.add(f"unknown key '{key}'", hint, key, on_key=True)
    problems.raise_any()


def either(shape: Any, choose: Callable[[Any], Any]) -> PlainValidator:
    """Validate a union as the one member that `choose` picks, so errors concern only that one."""
    return PlainValidator(
        lambda value: _validated(choose(value), value), json_schema_input_type=shape
    )


def mapping_or(mapping: Any, other: Any) -> PlainValidator:
    """`mapping` if the value is key: value pairs, and `other` if not."""
    return either(mapping | other, lambda value: mapping if isinstance(value, dict) else other)


def distinct_names(named: Names) -> Names:
    """Refuse keys that differ only in letter case or spacing."""
    problems, seen = Problems(), dict[str, str]()
    for name in named:
        if (first := seen.get(name_key(name))) is not None:
            hint = "Names match whatever their letter case and spacing. Rename one of them."
            problems.add(f"'{name}' and '{first}' are the same name", hint, name, on_key=True)
        seen.setdefault(name_key(name), name)
    problems.raise_any()
    return named


_adapter: Callable[[Any], TypeAdapter[Any]] = cache(TypeAdapter)


def _validated(kind: Any, value: object) -> Any:
    try:
        return _adapter(kind).validate_python(value)
    except ValidationError as error:
        raise InputError(*_problems(error)) from None


def _problems(error: ValidationError) -> Iterator[Problem]:
    for detail in error.errors():
        path = detail["loc"]
        cause = detail.get("ctx", {}).get("error")
        if isinstance(cause, InputError):
            yield from (p.under(*path) for p in cause.problems)
        elif detail["type"] == "missing":
            yield Problem(f"'{path[-1]}' is missing", f"Add '{path[-1]}:' with its value.", path)
        elif detail["type"] in _SHAPES:
            text = detail["input"] if detail["type"] != "list_type" else None
            if isinstance(text, str) and (cause := pasted(text)):
                yield cause.problems[0].under(*path)
                continue
            yield Problem(_SHAPES[detail["type"]], _SHAPE_HINT, path)
        else:
            yield Problem(detail["msg"], "", path)
