"""Expected means are worked by hand from the definitions in docs/hypotheses.md."""

import pytest

import replicheck
from replicheck.analysis.prepare import prepare
from replicheck.spec.document import Document
from support import groups

# The weighted grand mean is (10·4 + 30·2 + 10·0)/50 = 2.
ORIGINAL = groups(a=(10, 4, 2), b=(30, 2, 2), c=(10, 0, 2))


@pytest.mark.parametrize(
    ("h_rf", "h_a", "kind", "means", "sd"),
    [
        ("a > b", None, "equal", [2, 2, 2], 2),
        ("a > b", "reversed", "reversed", [0, 2, 4], 2),
        ("a > b", "a = b", "equalities", [2.5, 2.5, 0], 2),
        ("a > b", "d(a, c) = 0.5", "equalities", [2.5, 2, 1.5], 2),
        ("a > b", {"means": {"C": 3, "a": 1, "b": 2}, "sd": 5}, "means", [1, 2, 3], 5),
        ("a > b", {"sd": 3}, "equal", [2, 2, 2], 3),
        ("(a, b) > 1", None, "boundary", [1, 1, 0], 2),
        ("(a, b) > 1", "reversed", "reversed", [-2, 0, 0], 2),
    ],
)
def test_each_form_gives_its_population(h_rf, h_a, kind, means, sd):
    spec = {"original": ORIGINAL, "h_rf": h_rf, "h_a": h_a}
    alternative = prepare(Document.from_mapping(spec)).questions[0].alternative
    assert alternative.kind == kind
    assert alternative.population.centre == pytest.approx(means)
    assert alternative.population.scale == pytest.approx(sd)


def test_a_hypothesis_may_have_its_own_alternative():
    h_rf = {"one": "a > b", "two": {"constraints": "a > c", "h_a": "equal"}}
    spec = {"original": ORIGINAL, "h_rf": h_rf, "h_a": "reversed"}
    questions = prepare(Document.from_mapping(spec)).questions
    assert [q.alternative.kind for q in questions] == ["reversed", "equal"]


def test_d_constraints_too_tight_to_reject_are_noted():
    study = groups(a=(10, 1, 1), b=(10, 0.5, 1), c=(10, 0, 1))
    claim = "d(a, b) > .49 & d(b, c) > .49 & d(a, c) < 1.01"
    (entry,) = replicheck.run({"original": study, "new": study, "h_rf": claim}).to_dict()[
        "hypotheses"
    ]
    assert (entry["critical_value"], entry["power"]) == (None, 0)
    assert "cannot_reject" in [note["code"] for note in entry["notes"]]


@pytest.mark.parametrize(
    ("rest", "code"),
    [
        ({"h_rf": "a > b", "h_a": {"means": {"a": 3, "b": 2, "c": 0}}}, "h_a_inside"),
        ({"h_rf": "(a, b) > 1"}, "h_a_on_boundary"),
        ({"h_rf": "a - b > b - c"}, "original_on_boundary"),
        ({"h_rf": "a = b > c"}, "original_misfit"),
        ({"h_rf": "a > c"}, "any_violation_rejects"),
        ({"h_rf": "b > c"}, "interval_includes_violation"),
    ],
)
def test_caveats(rest, code):
    new = groups(a=(60, 4, 2), b=(60, 2, 2), c=(60, 1.9, 2))
    result = replicheck.run({"original": ORIGINAL, "new": new, **rest}).to_dict()
    assert code in [note["code"] for note in result["hypotheses"][0]["notes"]]
