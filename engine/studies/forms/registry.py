"""Every way to give a study, and how a study section finds its own."""

from functools import reduce
from operator import or_
from typing import Annotated, Any

from pydantic import PlainValidator

from ...errors import Problems, refuse
from ...spec.section import is_given, refuse_unknown
from .correlation import Correlation
from .effect_file import EffectFile
from .estimates import Estimates
from .form import Form
from .groups import TypedGroups
from .raw_file import RawFile
from .statistic import Statistic
from .summary_file import SummaryFile

FORMS: dict[str, type[Form]] = {
    form.key: form
    for form in (TypedGroups, Statistic, RawFile, SummaryFile, EffectFile, Correlation, Estimates)
}


def read_form(section: Any) -> Form:
    if not isinstance(section, dict):
        return Form.read(section)
    owners = {key: form for form in reversed(FORMS.values()) for key in form.model_fields}
    section = {key: value for key, value in section.items() if is_given(key, value)}
    given = [key for key in FORMS if key in section]
    if not given:
        refuse_unknown(section, list(owners))
        raise refuse("this study has no results", f"Give one of: {', '.join(FORMS)}.")
    form, problems = FORMS[given[0]], Problems()
    for key in [key for key in section if key in owners and key not in form.model_fields]:
        if key in FORMS:
            problems.add(f"the study is already given as {form.key}", "Keep one of the two.", key)
        elif owners[key].key not in given:
            hint = form.where_n_goes if key == "n" else "Remove it."
            problems.add(f"'{key}' belongs with {owners[key].key}", hint, key, on_key=True)
        del section[key]
    with problems.collect():
        study = form.read(section)
    problems.raise_any()
    return study


def typed_names(section: Any) -> list[str]:
    """The names in a study section, even one that cannot be read."""
    for form in FORMS.values():
        named = section
        for key in form.names_at:
            named = named.get(key) if isinstance(named, dict) else None
        if form.names_at and isinstance(named, dict):
            return list(named)
    return []


StudySection = Annotated[
    Form, PlainValidator(read_form, json_schema_input_type=reduce(or_, FORMS.values()))
]
