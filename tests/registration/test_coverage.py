"""Every key of a spec is either covered by the lock or declared cosmetic."""

import copy
from typing import get_args

import pandas as pd
import pytest

from replicheck.analysis.prepare import prepare
from replicheck.data.disclosure import Disclosure
from replicheck.registration.coverage import as_typed, settings
from replicheck.registration.decisions import Decisions, decide
from replicheck.registration.rules import plain_rules
from replicheck.registration.statements import describe_rules
from replicheck.schema import Spec
from replicheck.spec.document import Document
from replicheck.spec.plan import (
    PlannedClusters,
    PlannedStimuli,
    PlanSpec,
    SitesPlan,
    SmallestEffect,
)
from replicheck.spec.prose import Registration
from replicheck.spec.scalars import Text
from replicheck.spec.scores import Score
from replicheck.spec.section import COSMETIC, Cosmetic, Section
from replicheck.spec.sources import Condition, DataRules, EffectTable, ForEach
from replicheck.studies.forms.registry import FORMS
from support import groups

# Whatever key these gain is locked as it was typed, which the last tests show.
LOCKED_AS_TYPED = (
    PlannedClusters,
    PlannedStimuli,
    SitesPlan,
    Spec,
    PlanSpec,
    SmallestEffect,
    Registration,
    DataRules,
    Condition,
    Score,
)
# A spec that stands for a table of replications cannot be locked.
NEVER_LOCKED = (ForEach,)

TWO = groups(a=(20, 1, 1), b=(20, 0, 1))
NO_N = {"groups": {"a": {"mean": 1, "se": 1}, "b": {"mean": 0, "ci": [-1, 1]}}, "total_n": 40}
T = {"statistic": {"test": "F(1, 38) = 5", "n": {"a": 20, "b": 20}, "higher": "a"}}
TABLED = {"statistic": {"kind": "d", "value": 0.5, "n": 40}}
BARE_T = {"statistic": {"test": "t = 3", "n": 40}}
CI = {"estimates": {"a": {"value": 2, "ci": [1.01, 2.99]}}, "n": 50}
R = {"correlation": {"r": 0.4, "n": 50}}
B = {"estimates": {"a": {"value": 2, "se": 1}, "b": {"value": 1, "se": 1}}, "n": 50}
TABLE = pd.DataFrame(
    {"group": ["a", "b"], "n": [9, 9], "mean": [1, 0], "sd": [1, 1], "x": [4, 3], "g": ["b", "a"]}
)
ROWS = pd.DataFrame({"group": list("aabb"), "y": [3, 4, 1, 2]})
SUMMARIES = {"summaries": {"file": TABLE}}
SIDES = {name: {"n": "n", "mean": name, "sd": "sd"} for name in "ab"}
WIDE = {"summaries": {"file": TABLE.assign(a=[2, 3], b=[0, 1]), "groups": SIDES}}
RAW = {"data": {"file": ROWS, "outcome": "y", "group": "group"}}
COUNTED = {"groups": {"a": {"n": 20, "events": 15}, "b": {"n": 20, "proportion": 0.25}}}
CORRELATED = {"groups": {"a": {"n": 20, "r": 0.5}, "b": {"n": 20, "r": 0.1}}}
CELLS = groups(a_x=(20, 3, 1), a_y=(20, 2, 1), b_x=(20, 1, 1), b_y=(20, 0, 1))
PAIRED = CELLS | {"within": {"correlation": 0.5}}

# For each other key: an original, and the place and new value of a change to that key.
CHANGES = {
    "TypedGroups.groups": (TWO, "original.groups.c", {"n": 9, "mean": -1, "sd": 1}),
    "TypedGroups.total_n": (NO_N, "original.total_n", 60),
    "Group.n": (TWO, "original.groups.a.n", 21),
    "Group.mean": (TWO, "original.groups.a.mean", 2),
    "Group.sd": (TWO, "original.groups.a.sd", 2),
    "Group.se": (NO_N, "original.groups.a.se", 2),
    "Group.ci": (NO_N, "original.groups.b.ci", [-2, 2]),
    "Group.events": (COUNTED, "original.groups.a.events", 16),
    "Group.proportion": (COUNTED, "original.groups.b.proportion", 0.3),
    "Group.r": (CORRELATED, "original.groups.a.r", 0.6),
    "Within.correlation": (PAIRED, "original.within.correlation", 0.6),
    "Within.conditions": (PAIRED, "original.within.conditions", ["x", "y"]),
    "PublishedTest.test": (T, "original.statistic.test", "F(1, 38) = 6"),
    "PublishedTest.n": (T, "original.statistic.n", {"a": 10, "b": 30}),
    "PublishedTest.higher": (T, "original.statistic.higher", "b"),
    "PublishedTest.kind": (TABLED, "original.statistic.kind", "r"),
    "PublishedTest.value": (TABLED, "original.statistic.value", 0.4),
    "PublishedTest.design": (TABLED, "original.statistic.design", "one sample"),
    "PublishedTest.df": (BARE_T, "original.statistic.df", 30),
    "Statistic.statistic": ({"statistic": "t(38) = 3"}, "original.statistic", "t(39) = 3"),
    "Estimated.ci": (CI, "original.estimates.a.ci", [0.5, 3.5]),
    "Estimated.scale": (CI, "original.estimates.a.scale", "ratio"),
    "Estimates.scale": (CI, "original.scale", "ratio"),
    "Correlated.r": (R, "original.correlation.r", 0.5),
    "Correlated.n": (R, "original.correlation.n", 51),
    "Estimated.value": (B | {"covariance": {}}, "original.estimates.a.value", 3),
    "Estimated.se": (B | {"covariance": {}}, "original.estimates.a.se", 2),
    "Estimates.n": (B | {"covariance": {}}, "original.n", 51),
    "Estimates.covariance": (B | {"covariance": {}}, "original.covariance.a", {"b": 0.2}),
    "Estimates.estimate_correlations": (
        B | {"estimate_correlations": {}},
        "original.estimate_correlations.a",
        {"b": 0.2},
    ),
    "TableFile.file": (RAW, "original.data.file", ROWS.assign(y=[3, 5, 1, 2])),
    "SummaryTable.group": (SUMMARIES, "original.summaries.group", "g"),
    "SummaryTable.n": (SUMMARIES, "original.summaries.n", "x"),
    "SummaryTable.mean": (SUMMARIES, "original.summaries.mean", "x"),
    "SummaryTable.sd": (SUMMARIES, "original.summaries.sd", "x"),
    "GroupColumns.n": (WIDE, "original.summaries.groups.a.n", "x"),
    "GroupColumns.mean": (WIDE, "original.summaries.groups.a.mean", "x"),
    "GroupColumns.sd": (WIDE, "original.summaries.groups.a.sd", "x"),
    "Described.constraints": (TWO, "h_rf.constraints", "a > b + 0.1"),
    "Described.claim": (TWO, "h_rf.claim", "Priming works"),
    "Described.h_a": (TWO, "h_rf.h_a", "reversed"),
    "TypedAlternative.means": (TWO, "h_a.means", {"a": 0, "b": 1}),
    "TypedAlternative.sd": (TWO, "h_a.sd", 3),
}
# They say how to get at the table, as `file` does.
LIKE_ANOTHER = {"TableFile.sheet", "TableFile.encoding", "TableFile.decimal"}
# They are part of a result, which no plan has yet.
OF_NEW_STUDIES = {"PublishedTest.direction", "PublishedTest.unsigned"}
OF_NEW_STUDIES |= {f"EffectTable.{key}" for key in EffectTable.model_fields}


def sections_in(annotation):
    if isinstance(annotation, type) and issubclass(annotation, Section):
        return [annotation]
    return [found for part in get_args(annotation) for found in sections_in(part)]


def open_keys(section):
    """The keys from here down that hold a value, and are not cosmetic or locked as typed."""
    for name, field in section.model_fields.items():
        owner = next(cls for cls in section.__mro__ if name in vars(cls).get("__annotations__", ()))
        inner = [s for s in sections_in(field.annotation) if s not in NEVER_LOCKED]
        as_typed = any(issubclass(locked, owner) for locked in LOCKED_AS_TYPED)
        if not (inner or as_typed or COSMETIC in field.metadata):
            yield f"{owner.__name__}.{name}"
        for nested in inner:
            yield from open_keys(nested)


def decisions(spec):
    return decide(prepare(Document.from_mapping(spec)), None)


def test_no_key_is_neither_locked_nor_cosmetic():
    found = {key for section in (Spec, *FORMS.values()) for key in open_keys(section)}
    assert "Group.mean" in found
    assert found - CHANGES.keys() - LIKE_ANOTHER - OF_NEW_STUDIES == set()


@pytest.mark.parametrize("key", CHANGES)
def test_a_change_to_the_key_changes_the_fingerprint(key):
    original, place, value = CHANGES[key]
    spec = {"original": original, "h_rf": {"constraints": "same order"}, "h_a": {"means": "equal"}}
    changed = section = copy.deepcopy(spec)
    *parents, last = place.split(".")
    for parent in parents:
        section = section[parent]
    section[last] = value
    assert decisions(changed).fingerprint != decisions(spec).fingerprint


def test_a_later_key_is_locked_unless_it_is_cosmetic_or_at_its_default():
    class Later(Spec):
        rule: Text = "usual"
        colour: Cosmetic[Text] = "blue"

    def locked(**more):
        return settings(
            Later.read(Document.from_mapping({"original": TWO, "h_rf": "a > b"} | more).tree)
        )

    assert locked() == locked(rule="usual", colour="red") == {}
    assert locked(rule="other") == {"rule": "other"}


def test_a_later_rule_for_data_is_locked_and_described():
    class Later(DataRules):
        trim: Text | None = None

    assert as_typed(Later.read({})) == {}
    rules = plain_rules(Later.read({"trim": "10%"}))
    assert [rule.text for rule in describe_rules(rules, Disclosure()).values()] == ["10%"]


def test_a_later_field_of_the_lock_leaves_fingerprints_alone_while_it_holds_its_default():
    class Later(Decisions):
        more: int = 0

    before = decisions({"original": TWO, "h_rf": "a > b"})
    assert Later(**before.model_dump()).fingerprint == before.fingerprint
    assert Later(**before.model_dump(), more=1).fingerprint != before.fingerprint
