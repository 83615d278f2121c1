"""Every input gives a result or a located error."""

import os
from dataclasses import replace

import numpy as np
import yaml
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import replicheck
from replicheck.analysis.prepare import prepare
from replicheck.spec.document import Document
from replicheck.studies.forms.groups import Group
from support import FISCHER, ROOT

# Set REPLICHECK_FUZZ to a number of examples for a longer, unseeded hunt.
EXAMPLES = os.environ.get("REPLICHECK_FUZZ")
fuzz = settings(
    max_examples=int(EXAMPLES or 250),
    derandomize=not EXAMPLES,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)

TOKENS = [
    *("low", "high", "ego", "d", "d(", "r", "`low`", "`x`", "same order", "same means", " and "),
    *("0", "1", "2", ".5", "1e3", "1e-99", "2low", ">=", *"()(),>><=≥+-−*/&` \n"),
]
claims = st.lists(st.sampled_from(TOKENS), max_size=14).map("".join) | st.text(max_size=20)
SPECS = [FISCHER, *(path.read_text("utf-8") for path in sorted((ROOT / "specs").glob("*.yaml")))]
KEYS = [*Group.model_fields, "groups", "means", "h_a", "claim", "constraints", "value", "low", "r"]
scalars = claims | st.sampled_from(
    ["", "0", "1", "2", "4", "-1", "1e9", "1e100", "1e-100", "1e-9999", "0.999999999999", "null"]
)
values = st.recursive(
    scalars,
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(KEYS), inner, max_size=3)
    ),
    max_leaves=5,
)


def valid_or_located(text):
    try:
        replication = prepare(
            replace(Document.from_text(text, "s.yaml"), path=ROOT / "specs" / "s.yaml")
        )
    except replicheck.InputError as error:
        assert error.problems
        assert all(p.location and p.message and str(p) for p in error.problems)
    else:
        assert all(
            np.isfinite(q.alternative.population.centre).all() for q in replication.questions
        )


@fuzz
@given(claims)
def test_hypothesis_reader(text):
    try:
        found = replicheck.parse_hypothesis(text, ["low", "high", "ego", "d"])
    except replicheck.InputError as error:
        assert all(
            p.span is None or 0 <= p.span[0] < p.span[1] <= len(text) for p in error.problems
        )
    else:
        assert np.isfinite(found.rows.A).all()
        assert found.rows.A.any(axis=1).all()


@fuzz
@given(st.sampled_from(SPECS), st.data())
def test_spec_with_its_text_changed(text, data):
    start = data.draw(st.integers(0, len(text)))
    inserted = data.draw(st.text("{}[]:,&*!|>'\"#-?<%`\n\t a0.", max_size=4) | st.text(max_size=2))
    valid_or_located(text[:start] + inserted + text[start + data.draw(st.integers(0, 6)) :])


@fuzz
@given(st.sampled_from(SPECS), st.data())
def test_spec_with_a_value_changed(text, data):
    tree = place = yaml.load(text, yaml.BaseLoader)
    while True:
        key = data.draw(st.sampled_from([*place, *place, *place, "h_a", "plan", "n"]))
        if not isinstance(place.get(key), dict) or data.draw(st.integers(0, 5)) == 5:
            break
        place = place[key]
    place[key] = data.draw(values)
    valid_or_located(yaml.safe_dump(tree, allow_unicode=True))
