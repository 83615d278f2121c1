"""Templates format. They may ask whether a thing is there, whether there is one of it or several,
where a loop stands, and which of some codes Python chose. Anything else is Python's to decide.
"""

import pytest
from jinja2 import Environment, nodes

from replicheck.resources import packaged

FOLDER = packaged("templates")
TEMPLATES = [path for pattern in ("*.html", "*.txt", "starter*") for path in FOLDER.rglob(pattern)]

ARITHMETIC = (nodes.Add, nodes.Sub, nodes.Mul, nodes.Div, nodes.FloorDiv, nodes.Mod, nodes.Pow)
CALCULATING = {"abs", "sum", "min", "max", "sort", "dictsort", "groupby"}
SELECTING = {"select", "reject", "selectattr", "rejectattr"}
PRESENCE = {"none", "defined", "undefined", "mapping"}


def is_of_the_loop(node):
    return isinstance(node, nodes.Getattr) and getattr(node.node, "name", None) == "loop"


def is_allowed(comparison):
    if isinstance(comparison, nodes.Test):
        return comparison.name in PRESENCE
    left, (operand, *chained) = comparison.expr, comparison.ops
    if chained:
        return False
    if is_of_the_loop(left):
        return True
    if operand.op in ("in", "notin"):
        return not any(isinstance(side, nodes.Literal) for side in (left, operand.expr))
    value = operand.expr.value if isinstance(operand.expr, nodes.Const) else None
    if operand.op in ("eq", "ne"):
        return value == 1 or isinstance(value, str)
    return (getattr(left, "name", None), operand.op, value) == ("length", "gt", 1)


def facts(condition):
    """How many things it asks of the result."""
    if isinstance(condition, nodes.And | nodes.Or | nodes.Not):
        return sum(map(facts, condition.iter_child_nodes()))
    return not is_of_the_loop(getattr(condition, "expr", condition))


def decisions(source):
    for node in Environment().parse(source).find_all(nodes.Expr):
        name = node.name if isinstance(node, nodes.Filter) else None
        if isinstance(node, ARITHMETIC) or name in CALCULATING:
            yield node.lineno, "calculates"
        elif isinstance(node, nodes.Slice) or name in SELECTING:
            yield node.lineno, "selects"
        elif isinstance(node, nodes.Compare | nodes.Test) and not is_allowed(node):
            yield node.lineno, "compares"
        elif isinstance(node, nodes.And | nodes.Or) and facts(node) > 2:
            yield node.lineno, "combines"


def test_no_template_calculates_or_decides():
    found = [
        f"{path.relative_to(FOLDER)}:{line} {what}"
        for path in TEMPLATES
        for line, what in decisions(path.read_text(encoding="utf-8"))
    ]
    assert FOLDER / "report.html" in TEMPLATES
    assert found == []


@pytest.mark.parametrize(
    ("expression", "what"),
    [
        ("1 - h.power", "calculates"),
        ("[p, 0.9999]|min", "calculates"),
        ("h.sites[:12]", "selects"),
        ("h.sites|selectattr('rejects')", "selects"),
        ("p < result.alpha", "compares"),
        ("p is lt 0.05", "compares"),
        ("h.f_bar == 0", "compares"),
        ("low != high", "compares"),
        ("h.sites|length > 12", "compares"),
        ("c.kind in ('score', 'contrast')", "compares"),
        ("lock and (result.new or not lock.deviations)", "combines"),
    ],
)
def test_each_way_of_deciding_is_noticed(expression, what):
    assert [found for _, found in decisions(f"{{{{ {expression} }}}}")] == [what]
