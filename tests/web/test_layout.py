"""The form is generated from the spec's models, and cannot fall behind them."""

import pytest

from replicheck.report.files.output import FORMATS
from replicheck.schema import WholeSpec
from replicheck.spec.section import Section
from replicheck.studies.forms.registry import FORMS
from replicheck.web.form.layout import arrangement, layout
from replicheck.web.reports import DOWNLOADS


def subclasses(model):
    return [found for own in model.__subclasses__() for found in (own, *subclasses(own))]


def sections(field):
    if field["kind"] == "section":
        yield field
    for inner in (*field.get("fields", {}).values(), *field.get("options", ()), field.get("item")):
        yield from sections(inner) if inner else ()


# The page is for one replication, so it has nothing for for_each.
NAMES = {"Spec", *WholeSpec.model_json_schema()["$defs"]} - {"ForEach"}
MODELS = {model.__name__: model for model in subclasses(Section) if model.__name__ in NAMES}
MODELS["Spec"] = WholeSpec


def keys(model):
    return {field.alias or name for name, field in model.model_fields.items()} - {"for_each"}


@pytest.mark.parametrize("name", sorted(MODELS))
def test_every_field_of_the_spec_has_a_control_and_a_title(name):
    shown = [section for section in sections(layout()) if section["model"] == name]
    assert shown
    assert all(section["fields"].keys() == keys(MODELS[name]) for section in shown)
    untitled = [key for key, field in MODELS[name].model_fields.items() if not field.title]
    assert not untitled, "Give each a Field(title=...) in a psychologist's words."


@pytest.mark.parametrize("study", ["original", "new"])
def test_every_way_to_give_a_study_is_offered(study):
    options = layout()["fields"][study]["options"]
    refused = {"effects"} if study == "original" else set()
    assert {option["key"] for option in options if "key" in option} == FORMS.keys() - refused


def test_every_key_of_a_table_s_rows_is_among_its_columns():
    for field in (field for section in sections(layout()) for field in section["fields"].values()):
        if "table" in field:
            offered = {key for one in field["table"] for key in one["columns"]}
            assert offered == field["item"]["fields"].keys()


def test_every_format_can_be_downloaded():
    assert DOWNLOADS.keys() == set(FORMATS)


def test_every_key_of_the_spec_is_in_one_step():
    placed = [key for step in layout()["steps"] for key in step["keys"]]
    assert sorted(placed) == sorted(keys(WholeSpec))


def test_the_arrangement_names_only_what_exists():
    for name, arranged in arrangement()["models"].items():
        model = FORMS["groups"] if name == "Form" else MODELS[name]
        assert arranged.get("fields", {}).keys() <= keys(model), name
