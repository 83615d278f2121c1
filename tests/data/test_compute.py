"""`compute`. Expected values can be worked out by hand, or come from Python's own arithmetic."""

import math

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from replicheck.data.derived.first_values import first_values
from replicheck.data.steps.participants import read_participants
from replicheck.data.table.table import Wanted
from replicheck.errors import InputError
from replicheck.spec.formulas import FUNCTIONS, Node, parse, spelt
from replicheck.spec.sources import RawData

ROW = "x,y,gap,image,key,ok,Reaction time\n4,-2.5,,b03_Left.png,F,TRUE,500\n"
TRIALS = (
    "id,task,dose,key,answer,rt\n1,practice,1,f,j,900\n1,test,1,f,f,500\n1,test,3,j,J,600\n"
    "2,practice,1,f,f,800\n2,test,1,f,j,400\n2,test,2,,j,\n2,test,3,j,j,700\n"
)


@pytest.fixture
def value(tmp_path, save):
    def value(formula, text=ROW, **keys):
        source = RawData.read({"file": save(text), "compute": {"v": formula}} | keys)
        return [row[-1] for row in first_values(source, tmp_path.joinpath, "v", 9).rows]

    return value


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        ("1 + x * 2 - 6 / 3", "7"),
        ("-x^2 + 2^3^2", "496"),
        ("x / 7", "0.571429"),
        ("−1000 / `reaction time`", "-2"),
        ("log(exp(x)) + sqrt(x) + abs(y)", "8.5"),
        ("min(x, y, 0) + max(x, 7)", "4.5"),
        ("round(y) + round(x * 0 + 1.005, 2)", "-1.99"),
        ("x / 40 + 0.2 = 0.3", "1"),
        ("x >= 4 and not y > 0", "1"),
        ("key = 'f' and key != “j” and ok and ok = true", "1"),
        ("missing(gap) or gap > 3", "1"),
        ("gap > 3 and x = 5", "0"),
        ("gap > 3 or x = 5", None),
        ("gap + 1", None),
        ("gap^0", None),
        ("if(y > 0, log(y), 0)", "0"),
        ("if(x > 3, 'high', 'low')", "high"),
        ("if(gap > 3, 1, 0)", None),
        ("left(image, 1)", "b"),
        ("right(left(image, 3), 2) = '03'", "1"),
        ("part(image, '_', 2)", "Left.png"),
        ("part(image, '.', -1)", "png"),
        ("part(image, '_', 3)", None),
        ("contains(image, 'left')", "1"),
        ("number(image) + 1", "4"),
    ],
)
def test_a_formula(value, formula, expected):
    # With x the row is never empty.
    assert value(f"if(x = 4, {formula}, 0)") == ([expected] if expected else [])


@pytest.mark.parametrize(
    ("formula", "first", "second"),
    [
        ("person_mean(key = answer, task = 'test')", 1, 0.5),
        ("person_sd(rt, task = 'test')", 100 / math.sqrt(2), 300 / math.sqrt(2)),
        ("person_count()", 3, 4),
        ("person_count(rt)", 3, 3),
        ("person_count(rt > 550, task = 'test')", 1, 1),
        ("person_count(missing(key))", 0, 1),
        ("person_slope(rt, dose, task = 'test')", 50, 150),
    ],
)
def test_over_a_persons_rows(people, formula, first, second):
    found = people(TRIALS, compute={"v": formula}, outcome="v", participant="id")
    assert found.outcome == pytest.approx([first, second])


def test_a_rule_on_a_computed_column_removes_people(people):
    compute = {"right": "key = answer", "accuracy": "person_mean(right, task = 'test')"}
    where = {"Accuracy": {"min": "0.8"}, "task": "test", "right": "true"}
    found = people(TRIALS, compute=compute, where=where, outcome="rt", participant="id")
    assert found.outcome.tolist() == [550]
    assert found.provenance.flow[1].participants == 1


def test_z_goes_by_the_analysed_people_once_each(people):
    text = "id,age,y\n1,20,1\n1,20,2\n1,20,3\n2,30,1\n3,40,1\n4,90,\n5,17,1\n"
    keys = {"compute": {"a": "z(age)", "c": "centre(age)"}, "where": {"age": {"min": "18"}}}
    further = [Wanted(name, (), True) for name in "ac"]
    found = people(text, None, further, outcome="y", participant="id", **keys)
    assert found.numbers["a"] == pytest.approx([-1, 0, 1])
    assert found.numbers["c"] == pytest.approx([-10, 0, 10])


def test_a_result_stands_wherever_a_column_can(people):
    text = "code,q1,q2\na1x,1,2\na1y,3,4\nb2x,5,6\nb2y,7,9\n"
    compute = {"who": "left(code, 2)", "g": "left(code, 1)", "w": "right(code, 1)"}
    compute |= {"q1": "q1 * 2", "v": "s + 100"}
    keys = {"participant": "who", "group": "g", "within": "w", "outcome": "v"}
    found = people(text, compute=compute, scores={"s": {"sum": "q1..q2"}}, **keys)
    assert found.cells == [["a_x", "a_y"], ["b_x", "b_y"]]
    assert found.outcomes.tolist() == [[104, 110], [116, 123]]


def test_an_impossible_value_is_an_error_unless_a_rule_removes_its_row(people):
    text, keys = "id,rt\n1,1\n1,0\n2,1\n", {"outcome": "v", "participant": "id"}
    with pytest.raises(InputError, match=r"csv:3: in 'v', log\(rt\) takes the log of 0"):
        people(text, compute={"v": "2 * log(rt)"}, **keys)
    keys["where"] = {"rt": {"min": "1"}}
    assert people(text, compute={"v": "2 * log(rt)"}, **keys).outcome.tolist() == [0, 0]
    with pytest.raises(InputError, match=r"csv:3: .*log of 0"):
        people(text, compute={"v": "person_mean(log(rt))"}, **keys)


def test_text_that_no_row_holds_is_noted(people):
    found = people(TRIALS, compute={"v": "task = 'tset'"}, outcome="v", participant="id")
    assert found.notes[0].code == "formula_unmatched"


@pytest.mark.parametrize(
    ("formula", "keys", "cause"),
    [
        ("__import__('os')", {}, "no function '__import__'"),
        ("lg(x)", {}, "Did you mean 'log'"),
        ("left(image", {}, "needs quotes"),
        ("left(image)", {}, r"left\(text, length\)"),
        ("1 < x < 5", {}, "two things at a time"),
        ("Reaction time", {}, "backticks"),
        ("x & y", {}, "in words"),
        ("key = j", {}, "(?s)no column 'j'.*quotes"),
        ("image + 1", {}, "csv:2:4: 'b03_Left.png' in column 'image' is not a number"),
        ("x / (x - 4)", {}, "divides by 0"),
        ("exp(x^9)", {}, "too large"),
        ("(" * 500 + "x" + "+1)" * 500, {}, "longer than"),
        ("-" * 500 + "x", {}, "too many steps"),
        ("person_mean(x)", {}, "whose each row is"),
        ("z(x)", {"where": {"v": {"max": "3"}}}, "within_sd"),
        ("s", {"scores": {"s": {"mean": ["v", "x"]}}}, "made from itself"),
    ],
)
def test_refusals(people, formula, keys, cause):
    with pytest.raises(InputError, match=cause):
        people(ROW, compute={"v": formula}, outcome="v", **keys)


FRAME = pd.DataFrame(
    {"id": [1, 1, 2, 2], "x": [1.5, 0, -3, np.nan], "t": ["a_1", "", "B", "2"], "y": [1, 2, 3, 5]}
)
LEAVES = st.sampled_from(["x", "t", "`y`", "0", "2", "1e99", ".5", "true", "'_'", '""', "'b'"])
OPERATORS = ["+", "-", "*", "/", "^", "=", "!=", "<", ">=", "and", "or"]
FORMULAS = st.recursive(
    LEAVES,
    lambda inner: st.one_of(
        st.builds("({} {} {})".format, inner, st.sampled_from(OPERATORS), inner),
        st.builds("({} {})".format, st.sampled_from(["-", "not"]), inner),
        st.builds(
            "{}({})".format,
            st.sampled_from(list(FUNCTIONS)),
            st.lists(inner, max_size=3).map(", ".join),
        ),
    ),
    max_leaves=8,
)


@settings(max_examples=300, deadline=None)
@given(st.one_of(FORMULAS, st.text("x1 +-*/^()<>=!,.'\"`andortf_é\n", max_size=20), st.text()))
def test_any_text_gives_a_column_or_a_message(text):
    try:
        tree = parse(text)
        assert parse(spelt(tree)) == tree
        keys = {"file": FRAME, "participant": "id", "compute": {"v": text}, "outcome": "v"}
        outcome = read_participants(RawData.read(keys), None, None).outcome
    except InputError as error:
        assert error.problems[0].message
    else:
        assert np.isfinite(outcome).all()


def by_hand(node: Node, x: float) -> float:
    if node.kind != "operator":
        return x if node.kind == "column" else float(node.word)
    a, b = (by_hand(node.arguments[at], x) for at in (0, -1))
    return {"+": a + b, "-": a - b, "*": a * b, "minus": -a}[node.word]


@settings(max_examples=100, deadline=None)
@given(st.lists(st.tuples(st.sampled_from("+-*"), st.sampled_from(["x", "2", "-3", "(x - 1)"]))))
def test_operators_bind_as_in_arithmetic(terms):
    text = "x" + "".join(f" {sign} {term}" for sign, term in terms[:12])
    expected, product = 0, 7
    for sign, term in terms[:12]:
        number = {"x": 7, "2": 2, "-3": -3, "(x - 1)": 6}[term]
        if sign == "*":
            product *= number
        else:
            expected, product = expected + product, number if sign == "+" else -number
    assert by_hand(parse(text), 7) == expected + product
