"""Outcome-neutral tests, such as manipulation checks. They have no original to compare with."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from ...errors import InputError, refuse, within
from ...hypothesis.matrices import Hypothesis, is_level
from ...hypothesis.parse import names_in, parse
from ...schema import ControlOnItsOwn
from ...spec.document import Locate
from ...spec.sources import DataRules
from ...studies.evidence import Evidence
from ...studies.forms.form import Context, Form
from ...text import name_key
from ..claim_reading import about, read_constraints


@dataclass(frozen=True, eq=False)
class Control:
    spec: ControlOnItsOwn
    # As it was typed, in the names that it may use.
    claim: Hypothesis
    labels: dict[str, str]
    new: Evidence | None
    # The claim on the scale of the new study's analysis.
    tested: Hypothesis | None
    context: Context

    @property
    def rules(self) -> DataRules:
        return self.spec.plan.data or DataRules()

    def with_new_form(self, form: Form) -> "Control":
        new = form.evidence(self.context)
        return replace(self, new=new, tested=read_constraints(self.spec.claim, new, None))


def read_control(spec: ControlOnItsOwn, originals: Sequence[Evidence], locate: Locate) -> Control:
    """`originals` are those of the study's outcomes, which know its groups."""
    rules, groups = spec.plan.data or DataRules(), groups_in(originals)
    with within("claim"):
        used = names_in(spec.claim)
    are_groups = set(map(name_key, used)) <= set(map(name_key, groups))
    new = None
    context = Context(locate, groups if are_groups and rules.group else None, None, spec.claim)
    if spec.new:
        with within("new"):
            new = spec.new.under(rules).evidence(context)
            if new.published and new.naming.anonymous and not set(used) <= set(new.names):
                hint = "Give 'n' for each group, and the 'higher' one. Or give means and SDs."
                raise refuse("this result does not name the claim's groups", hint, spec.new.key)
    with within("claim"):
        tested = read_constraints(spec.claim, new, None) if new else None
        claim = parse(spec.claim, new.names if new else _names(rules, groups) or used)
        for constraint in claim.constraints:
            if constraint.relation == "=":
                hint = "Give the limits that must hold, as in a - b < 0.5 & b - a < 0.5."
                raise InputError(about(constraint, "a control cannot show an equality", hint))
    if spec.expect:
        _require_one_difference(claim, rules)
    labels = {name_key(k): v for x in (*originals, new) if x for k, v in x.naming.labels.items()}
    own = {name: labels[name_key(name)] for name in claim.groups if name_key(name) in labels}
    return Control(spec, claim, own, new, tested, context)


def groups_in(originals: Sequence[Evidence]) -> list[str]:
    """The separate groups of people that these originals name."""
    names: dict[str, str] = {}
    for original in originals:
        design = original.kind.design
        if original.naming.contrast and not original.kind.own_units:
            own = list(original.naming.contrast.names)
        elif design.separate_samples and not original.naming.anonymous:
            own = list(design.by_group(dict.fromkeys(original.names, 0)))
        else:
            continue
        names = {name_key(name): name for name in own} | names
    return list(names.values())


def _names(rules: DataRules, groups: list[str]) -> list[str]:
    """What a claim can compare, if that can be told before there are data."""
    if rules.within or rules.correlate or rules.predictors or (rules.conditions and rules.group):
        return []
    return list(rules.conditions) or (groups if rules.group else [])


def _require_one_difference(claim: Hypothesis, rules: DataRules) -> None:
    first, *others = claim.constraints
    is_of_means = not (rules.event or rules.correlate or rules.predictors)
    if others or first.constant or is_level(first.coefficients) or not is_of_means:
        hint = "Claim one difference of means, such as a > b, or leave 'expect' out."
        raise refuse("an expected d gives the power of one difference only", hint, "expect")
