"""`replicate verify` passes honest results, catches altered ones, and explains damaged ones."""

import copy
import json
from functools import cache, reduce
from operator import getitem
from pathlib import Path
from typing import get_args

import pytest
import yaml
from kinds import spec_of

import replicheck
from replicheck.result.part import Part
from replicheck.result.replication import ReplicationResult
from replicheck.verify.recompute import recompute
from replicheck.verify.record import Record
from replicheck.verify.unchecked import not_checked, words_for
from replicheck.verify.whole_study import WholeRecord, recompute_whole
from support import FISCHER, ROOT, groups, reference

H = ("hypotheses", 0)
GONE = object()
EXAMPLES = sorted(path.stem for path in (ROOT / "specs").glob("*.yaml"))


@cache
def example(name):
    return replicheck.run(ROOT / "specs" / f"{name}.yaml").to_dict()


def altered(result, changes):
    result = copy.deepcopy(result)
    for (*path, key), value in changes.items():
        parent = reduce(getitem, path, result)
        if value is GONE:
            del parent[key]
        else:
            parent[key] = value(parent[key]) if callable(value) else value
    return result


@pytest.fixture
def verify(command):
    def run(result):
        Path("result.json").write_text(json.dumps(result), encoding="utf-8")
        return command("verify", "result.json")

    return run


@cache
def recomputed(name):
    result = example(name)
    record = (WholeRecord if "outcomes" in result else Record).model_validate(result)
    return record, list(recompute_whole(record, 2**15))


@pytest.mark.parametrize("name", EXAMPLES)
def test_every_example_agrees(name):
    assert [finding for section in recomputed(name)[1] for finding in section.disagreements] == []


def test_a_result_with_later_keys_agrees_and_says_what_was_left_out(verify):
    ran = verify(altered(example("fischer"), {("later",): 1, (*H, "later"): [{}]}))
    assert (ran.status, ran.err) == (0, "")
    for words in ("stored", "recomputed", "tolerance", "critical value", "conclusion", "caveats"):
        assert words in ran.out
    assert "these fields: hypotheses.later, later" in ran.out


def fields_to_account_for(annotation):
    """Each field that holds a value, unless it is inside one that is listed as not checked."""
    if not (isinstance(annotation, type) and issubclass(annotation, Part)):
        return {found for x in get_args(annotation) for found in fields_to_account_for(x)}
    found = set()
    for name, field in annotation.model_fields.items():
        if not words_for(annotation, name):
            found |= fields_to_account_for(field.annotation) | {
                (annotation, name, field.annotation)
            }
    return found


def holds_parts(annotation):
    is_part = isinstance(annotation, type) and issubclass(annotation, Part)
    return is_part or any(map(holds_parts, get_args(annotation)))


def parts_in(value):
    if isinstance(value, Part):
        yield value
        value = dict(value)
    if isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from parts_in(item)


def test_every_field_of_a_result_is_checked_or_listed_as_not_checked():
    untested = {"site": "Lab Z", "verdict": None, "error": "it has no data"}
    with_untested = altered(example("sites"), {(*H, "sites", 0): untested})
    others = [replicheck.run(spec_of(kind, None)).to_dict() for kind in ("counts", "ratio")]
    more = [Record.model_validate(result) for result in (with_untested, *others)]
    checked = set()
    for record, sections in [
        *map(recomputed, EXAMPLES),
        *((x, list(recompute(x, 2**11))) for x in more),
    ]:
        assert not [words for words in not_checked(record, sections) if "these fields" in words]
        classes = {id(part): type(part).__mro__ for part in parts_in(record)}
        covered = [x for section in sections for one in section.findings for x in one.covers]
        checked |= {(owner, field) for part, field in covered for owner in classes[part]}
    neither = {
        f"{owner.__name__}.{name}"
        for owner, name, annotation in fields_to_account_for(ReplicationResult)
        if (owner, name) not in checked and not holds_parts(annotation)
    }
    assert not neither, "Check these in engine/verify, or list them in engine/verify/unchecked.py"


def test_a_design_that_cannot_be_recomputed_does_not_agree(verify):
    ran = verify(altered(example("fischer"), {("design",): "later"}))
    assert (ran.status, "agrees" in ran.out) == (1, False)


def test_a_p_moved_across_alpha_is_caught(analyse, verify):
    new = groups(a=(50, -0.15, 1), b=(50, 0, 1))
    spec = {"original": groups(a=(30, 0.36, 1), b=(30, 0, 1)), "new": new, "h_rf": "a > b"}
    alpha = round(analyse(spec)["hypotheses"][0]["p_value"] + 0.001, 5)
    result = analyse(spec | {"alpha": alpha})
    assert "whether p is below α" not in verify(result).out
    ran = verify(altered(result, {(*H, "p_value"): alpha + 5e-5, (*H, "verdict"): "inconclusive"}))
    assert (ran.status, "just if F-bar > critical value" in ran.out) == (3, True)


def test_a_simulated_p_close_to_alpha_is_said_to_be_unsettled(analyse, verify):
    spec = yaml.safe_load(FISCHER)
    alpha = round(analyse(spec)["hypotheses"][0]["p_value"] + 1e-4, 5)
    assert "whether p is below α" in verify(analyse(spec | {"alpha": alpha})).out


@pytest.mark.parametrize("n", [3, 30, 300, 10**8])
@pytest.mark.parametrize("claim", ["a > b", "a = b"])
def test_the_far_tail_of_one_comparison_is_checked_to_its_digits(n, claim, analyse, disagreements):
    original, new = (groups(a=(n, t * (2 / n) ** 0.5, 1), b=(n, 0, 1)) for t in (1, -12))
    result = analyse({"original": original, "new": new, "h_rf": claim})
    assert disagreements(result, 2**11) == []
    wrong = altered(result, {(*H, "p_value"): lambda p: 1.01 * p})
    assert "p" in [finding.quantity for finding in disagreements(wrong, 2**11)]


@pytest.mark.parametrize("case", reference("conclusions")["cases"], ids=lambda case: case["id"])
def test_the_conclusions_of_the_reference_cases(case, analyse):
    sections = list(recompute(Record.model_validate(analyse(case["spec"])), 2**12))
    findings = [finding for section in sections for finding in section.findings]
    assert [x.recomputed for x in findings if x.quantity == "conclusion"] == [case["conclusion"]]
    assert [finding for finding in findings if not finding.agrees] == []


def test_a_formula_that_is_not_understood_is_listed(verify):
    ran = verify(altered(example("fischer"), {(*H, "h_rf"): ["same order"]}))
    assert (ran.status, "whether the hypothesis as displayed" in ran.out) == (0, True)


@pytest.mark.parametrize("se", [0.0005, 0.5])
def test_a_slightly_wrong_p_is_caught_whatever_error_it_claims(verify, se):
    ran = verify(altered(example("monin"), {(*H, "p_value"): 0.17, (*H, "p_value_se"): se}))
    assert ran.status == 3
    assert any(line.split()[:2] == ["p", "0.17"] and "NO" in line for line in ran.out.splitlines())


@pytest.mark.parametrize(
    ("name", "changes", "caught_by"),
    [
        ("fischer", {(*H, "p_value"): 0.03}, "p"),
        ("fischer", {(*H, "p_value"): 0.03, (*H, "p_value_is_bound"): True}, "p (upper bound)"),
        ("fischer", {(*H, "p_value"): 1e-5, (*H, "p_value_is_bound"): True}, "p (upper bound)"),
        ("fischer", {("alpha",): 0.01}, "critical value"),
        ("monin", {("alpha",): 0.01}, "critical value"),
        ("regression", {("alpha",): 0.01}, "critical value"),
        ("plan", {("alpha",): 0.01}, "critical value"),
        ("fischer", {("target_power",): 0.6}, "verdict"),
        ("fischer", {(*H, "verdict"): "not_rejected"}, "verdict"),
        ("fischer", {(*H, "f_bar"): 3.376}, "F-bar"),
        ("fischer", {(*H, "f_bar"): None}, "F-bar"),
        ("eskine", {(*H, "f_bar"): 1e-12}, "F-bar"),
        ("eskine", {(*H, "p_value"): 0.999}, "p"),
        ("fischer", {(*H, "alpha0"): 0.07, (*H, "alpha0_se"): 1.0}, "alpha0"),
        ("fischer", {(*H, "power"): 0.7, (*H, "power_se"): 1.0}, "power"),
        ("fischer", {(*H, "critical_value"): None}, "critical value"),
        ("fischer", {(*H, "h_a", "means", "low"): 0.0}, "H_a: low"),
        ("fischer", {(*H, "h_a", "kind"): "reversed"}, "H_a: low"),
        ("fischer", {(*H, "n", "low"): 480}, "n is the new study's"),
        ("fischer", {("new", "groups", "ego", "mean"): 0.14}, "F-bar"),
        ("fischer", {("original", "groups", "ego", "sd"): 0.8}, "original: pooled SD"),
        ("eskine", {(*H, "matrices", "r", 0): 0.001}, "matrices match the constraints"),
        ("monin", {(*H, "matrices", "R_kind", 0): "raw"}, "matrices match the constraints"),
        ("correlation", {("new", "groups", "r", "r"): 0.3}, "new: r, r"),
        ("regression", {("new", "covariance", 0, 1): 0.0}, "new: covariance is symmetric"),
        ("sites", {("new", "sites", "Lab A", "control", "mean"): 4.4}, "new: control, mean"),
        ("sites", {(*H, "sites", 0, "p_value"): 0.3}, "p"),
        ("sites", {(*H, "sites", 0, "p_holm"): 0.2}, "Holm's p"),
        ("sites", {(*H, "sites", 1): GONE}, "each site is listed once, with its test"),
        (
            "sites",
            {(*H, "sites", 0): {"site": "Lab A", "verdict": None, "error": "it has no data"}},
            "each site is listed once, with its test",
        ),
        ("sites", {(*H, "sites", 0, "conclusion"): "partly_replicated"}, "conclusion"),
        ("sites", {(*H, "sites", 0, "n"): 1000}, "n"),
        ("fischer", {(*H, "conclusion"): "replicated"}, "conclusion"),
        ("fischer", {(*H, "conclusion"): None}, "conclusion"),
        ("fischer", {(*H, "grounds"): None}, "the conclusion has its grounds"),
        ("fischer", {(*H, "grounds", "line"): "smaller"}, "grounds: line"),
        ("fischer", {(*H, "constraints", 0, "shown"): True}, "low > high: shown"),
        ("fischer", {(*H, "constraints", 0, "new", "low"): 0.1}, "new: low − high, low"),
        (
            "fischer",
            {(*H, "grounds", "effects", 1, "new", "estimate"): 0.5},
            "new effect low − high, estimate",
        ),
        ("fischer", {(*H, "grounds", "effects", 1, "test", "df"): 137}, "test of low − high, df"),
        ("fischer", {("new", "total_n"): 1400}, "new: total n"),
        (
            "fischer",
            {(*H, "h_rf"): ["low < (high, ego)"]},
            "the displayed hypothesis is the one tested",
        ),
        (
            "fischer",
            {(*H, "constraints", 0, "text"): "high > low"},
            "high > low is what was tested",
        ),
        ("plan", {(*H, "n"): lambda n: dict.fromkeys(n, 20)}, "power"),
        (
            "plan",
            {(*H, "plan", "smallest_n"): lambda n: dict.fromkeys(n, 15)},
            "power at smallest n",
        ),
        ("plan", {(*H, "verdict"): "unsuitable"}, "verdict"),
        ("plan", {("plan", "n"): lambda n: dict.fromkeys(n, 20)}, "n is the study's planned n"),
    ],
)
def test_an_altered_result_is_caught(name, changes, caught_by, disagreements):
    found = disagreements(altered(example(name), changes))
    assert caught_by in [finding.quantity for finding in found]


@pytest.mark.parametrize(
    ("name", "changes"),
    [
        ("fischer", {("alpha",): GONE}),
        ("fischer", {("alpha",): 5}),
        ("fischer", {("format",): 99}),
        ("fischer", {("hypotheses",): []}),
        ("fischer", {("groups",): ["low", "low", "ego"]}),
        ("fischer", {("new",): None}),
        ("fischer", {(*H, "p_value"): float("nan")}),
        ("fischer", {(*H, "p_value"): None}),
        ("fischer", {(*H, "power"): "high"}),
        ("fischer", {(*H, "matrices", "R", 0): [1, -1]}),
        ("fischer", {(*H, "matrices", "R", 0): [0, 0, 0]}),
        ("fischer", {(*H, "matrices", "r"): []}),
        ("fischer", {(*H, "matrices"): lambda m: {key: rows * 200 for key, rows in m.items()}}),
        ("fischer", {(*H, "h_a", "means", "low"): GONE}),
        ("fischer", {("new", "groups", "low"): GONE}),
        ("fischer", {("new", "groups", "low", "n"): 10**400}),
        ("fischer", {("new", "groups", "low", "sd"): 1e300}),
        ("fischer", {("new", "groups", "low", "mean"): 1e199}),
        ("fischer", {("new", "groups", g, "sd"): 0 for g in ("low", "high", "ego")}),
        ("fischer", {("new", "groups", g, "n"): 1 for g in ("low", "high", "ego")}),
        ("regression", {("new", "covariance"): [[1, 2], [2, 1]]}),
        ("regression", {("new", "covariance"): [[1]]}),
        ("correlation", {("original", "covariance"): [[-1]]}),
        ("sites", {(*H, "sites", 0, "site"): "Lab Z"}),
        ("sites", {(*H, "sites", 0, "p_holm"): None}),
        ("plan", {(*H, "n"): lambda n: dict.fromkeys(n, 1)}),
    ],
)
def test_a_damaged_result_gets_a_clear_error(name, changes, verify):
    ran = verify(altered(example(name), changes))
    assert (ran.status, ran.out) == (1, "")
    assert ran.err.startswith("result.json: this result ")


@pytest.mark.parametrize("content", [b"", b"[]", b'{"format": 1', b"\x89PNG\x00\xff", None])
def test_a_file_that_is_no_result(content, command):
    if content is not None:
        Path("result.json").write_bytes(content)
    ran = command("verify", "result.json")
    assert ran.status == 1
    assert ran.err.startswith("result.json")


@pytest.mark.parametrize("unit", [1e-9, 1e6])
@pytest.mark.parametrize(("last", "is_tie"), [(0.7, True), (0.699999, False)])
def test_ties_in_any_units(unit, last, is_tie, analyse, disagreements):
    def study(*means):
        return groups(**{g: (20, m * unit, unit) for g, m in zip("abce", means, strict=True)})

    spec = {"original": study(0, 1, 0, 2), "new": study(0.1, 0.4, 0.4, last)}
    result = analyse(spec | {"h_rf": "b - a < e - c"})
    assert (result["hypotheses"][0]["f_bar"] == 0) == is_tie
    assert disagreements(result) == []
