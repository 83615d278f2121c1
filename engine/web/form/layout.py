"""The fields of the form, generated from the spec's JSON Schema.

A field has a `kind`, and a `title` and `help` from its model. A `text` or `choice` holds one
value, a `list` several of its `item`, and a `map` one `item` for each `name`. A `section` has
`fields` by key. An `either` has `options`, of which a `fixed` one stands for a `value`.
templates/web/arrangement.yaml adds what a schema cannot say.
"""

import hashlib
import json
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

import yaml

from ...resources import packaged
from ...schema import WholeSpec
from ...stored import Json
from ...studies.forms.registry import FORMS

# The kinds of field, in the order in which they are offered, with their words in such a list.
_KINDS = {
    "choice": "Picked from a list",
    "text": "One value",
    "list": "One or more values",
    "section": "In detail",
    "map": "One for each name",
}
_FORM_KEYS = {form.__name__: key for key, form in FORMS.items()}


def arrangement() -> Json:
    text = (packaged("templates") / "web" / "arrangement.yaml").read_text(encoding="utf-8")
    return dict(yaml.safe_load(text))


@cache
def layout() -> Json:
    """The section of the whole spec, with its `steps`, and a `stamp` that changes with it."""
    arranged, schema = arrangement(), WholeSpec.model_json_schema()
    whole = _Builder(schema["$defs"], arranged["models"]).field(schema, {})
    steps = arranged["steps"]
    placed = [key for step in steps for key in step["keys"]]
    takes_the_rest = next(step for step in steps if step.get("rest"))
    takes_the_rest["keys"] += [key for key in whole["fields"] if key not in placed]
    whole["steps"] = steps
    return whole | {"stamp": hashlib.sha256(json.dumps(whole).encode()).hexdigest()}


@dataclass(frozen=True)
class _Builder:
    definitions: Json
    # The arrangement of each model, by its name.
    models: Json

    def field(self, schema: Json, arranged: Json, title: str = "") -> Json:
        words = {"title": schema.get("title", title), "help": schema.get("description", "")}
        shapes = sorted(self._shapes(schema), key=lambda shape: list(_KINDS).index(_kind(shape)))
        options = [self._option(shape, arranged, words["title"]) for shape in shapes]
        options = _without_repeats(options)
        if len(options) == 1:
            control = options[0] | words | _default(options[0], schema)
        else:
            control = words | _either(options, arranged)
        return control | _own(arranged)

    def _shapes(self, schema: Json) -> Iterator[Json]:
        """Each shape that a value can have, apart from none and the $column of `for_each`."""
        if "$ref" in schema:
            yield from self._shapes(self.definitions[schema["$ref"].rpartition("/")[2]])
        elif "anyOf" in schema:
            for one in schema["anyOf"]:
                yield from self._shapes(one)
        elif schema.get("type") != "null" and schema.get("pattern") != r"\$":
            yield schema

    def _option(self, shape: Json, outer: Json, title: str) -> Json:
        kind = _kind(shape)
        arranged = outer | outer.get(kind, {})
        option: Json = {"kind": kind, "title": _KINDS[kind]}
        if kind == "section":
            option |= self._section(shape)
        elif kind == "choice":
            values = map(str, shape.get("enum", [shape.get("const")]))
            words = arranged.get("words", {})
            option["choices"] = [[v, words.get(v, v.replace("_", " "))] for v in values]
        elif kind == "text":
            option["number"] = shape.get("type") in ("number", "integer")
        else:
            inner = shape["items" if kind == "list" else "additionalProperties"]
            option["item"] = self.field(inner, arranged.get("item", {}), title)
        if kind == "map":
            option["name"] = {"kind": "text", "title": "Name"} | arranged.get("name", {})
        return option | _own(outer.get(kind, {}))

    def _section(self, shape: Json) -> Json:
        key = _FORM_KEYS.get(shape["title"])
        arranged = self.models.get(shape["title"], {})
        own = arranged.get("fields", {})
        if key:
            own = {key: {}} | own | self.models["Form"]["fields"]
        properties = shape["properties"]
        fields = {}
        for name in [*(name for name in own if name in properties), *properties]:
            if name not in fields and name not in arranged.get("leaves_out", ()):
                needed = {"main": name in shape.get("required", ()), "plain": name == key}
                fields[name] = needed | self.field(properties[name], own.get(name, {}), name)
        section = {"model": shape["title"], "fields": fields} | _own(arranged)
        if key:
            section |= {"key": key, "title": fields[key]["title"], "help": fields[key]["help"]}
        return section


def _kind(shape: Json) -> str:
    if "enum" in shape or "const" in shape:
        return "choice"
    if "properties" in shape:
        return "section"
    return {"array": "list", "object": "map"}.get(str(shape.get("type")), "text")


def _own(arranged: Json) -> Json:
    """What an arrangement says of the field itself, and not of its parts."""
    parts = {*_KINDS, "item", "name", "fields", "fixed", "order", "words", "leaves_out"}
    return {key: value for key, value in arranged.items() if key not in parts}


def _without_repeats(options: list[Json]) -> list[Json]:
    """A list also takes a `bare` item, and a section its `shorthand` key's value alone."""
    if any("shorthand" in option for option in options):
        return [option for option in options if option["kind"] in ("section", "map")]
    if {"text", "list"} <= {option["kind"] for option in options}:
        others = [option for option in options if option["kind"] != "text"]
        return [option | {"bare": option["kind"] == "list"} for option in others]
    return options


def _either(options: list[Json], arranged: Json) -> Json:
    options = [x for x in options if x.get("key") not in arranged.get("leaves_out", ())]
    order = arranged.get("order", [])
    rank = {name: at for at, name in enumerate(order)}
    options.sort(key=lambda option: rank.get(option.get("key", option["kind"]), len(order)))
    fixed = [{"kind": "fixed"} | option for option in arranged.get("fixed", [])]
    return {"kind": "either", "options": fixed + options, "start": 0}


def _default(field: Json, schema: Json) -> Json:
    """What a blank control says."""
    default = schema.get("default")
    if field["kind"] == "choice":
        words = dict(field["choices"]).get(str(default))
        return {"blank": f"Default: {words}"} if words else {}
    if field["kind"] == "text" and default is not None:
        return {"placeholder": str(default)}
    return {}
