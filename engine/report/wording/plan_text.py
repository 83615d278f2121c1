"""A plan as plain text: its table of sizes, and the advice that has no place in a document."""

from ... import formatting as fmt
from ...result.hypotheses import HypothesisResult
from ...result.replication import ReplicationResult
from ...result.whole import Numbered, WholeResult
from .plan_terms import justified_by
from .plan_words import RECIPE_HEADINGS, amount, planned_size, power_text, sample

_CAN_WAIT = ("links", "limitations")


def summary(whole: WholeResult) -> list[str]:
    """The planned size, then each hypothesis's table and cautions, and the controls' power."""
    leading = justified_by(whole)
    plan, why = leading.result.plan, ""
    assert plan is not None
    if plan.n and plan.basis:
        why = f", on the basis {plan.basis}" + f" for {leading.name}" * whole.has_several
    elif plan.n and plan.locked:
        why = ", as locked"
    lines = [f"{planned_size(whole)}{why}."]
    for one in whole.hypotheses:
        if whole.has_several:
            lines.append(f"{one.name}:")
        lines += [f"  {line}" for line in _size_table(one.entry, one.result)]
        if powers := one.entry.power_by_tau:
            by_tau = (f"{fmt.plain(tau)}: {power_text(p, one.result)}" for tau, p in powers)
            lines.append(f"  Power by τ, the SD between sites.  {'   '.join(by_tau)}")
        lines += [f"  - {note.text}" for note in one.entry.cautions]
    for name, control in whole.controls.items():
        if control.power:
            lines.append(f"Control {name}: power {power_text(control.power, whole.first)}")
    return lines


def _size_table(entry: HypothesisResult, result: ReplicationResult) -> list[str]:
    """A line per basis."""
    table = [["Basis", "True effect", "Sample", "Power"]]
    for basis, size in entry.sizes.items():
        effect, power = "", ""
        if assumed := entry.assumed_effects.get(basis):
            effect = amount(assumed, entry.key_constraints[0], result)
            effect += ", uncertain" if basis == "predictive" else ""
        if size.power is not None:
            power = power_text(size.power, result)
        if size.n is None:
            table.append([basis, effect, "out of reach", power and f"at best {power}"])
        else:
            table.append([basis, effect, sample(size.n, result), power])
    columns = [column for column in zip(*table, strict=True) if any(column[1:])]
    padded = [[cell.ljust(max(map(len, column))) for cell in column] for column in columns]
    return ["   ".join(cells).rstrip() for cells in zip(*padded, strict=True)]


def advice(whole: WholeResult, amending: str) -> list[str]:
    """What the author might still change in the spec. Empty for a finished study.

    `amending` says how this reader amends a lock.
    """
    if (plan := justified_by(whole).result.plan if whole.is_plan else None) is None:
        return []
    lines = []
    if plan.n is None and plan.locked:
        lines.append(f"The lock holds no sample size. To add one, {amending}")
    elif plan.sites and plan.sites.fewest:
        lines.append(
            f"With {plan.sites.count} sites, no size per site reaches the target power. It takes "
            f"at least {plan.sites.fewest}: raise their 'count', or give their 'n' in its place."
        )
    elif plan.n is None:
        lines.append("For a size, choose another 'basis', raise 'max_n' or give 'n' under 'plan'.")
    elif not whole.is_well_powered and plan.locked:
        lines.append(
            "The size is the lock's. To change it, give 'n' or 'basis' and amend the lock."
        )
    elif plan.smallest_effect and plan.basis not in (None, "smallest_effect"):
        lines.append("To plan for the smallest effect of interest, set 'basis' to smallest_effect.")
    if whole.has_several and whole.correction == "none":
        count = len(whole.hypotheses)
        lines.append(f"Each of the {count} hypotheses is tested at 'alpha', with no 'correction'.")
    for name, control in whole.controls.items():
        if control.expected_d is None:
            lines.append(f"For the power of the control {name}, give it 'expect'.")
    for one in whole.hypotheses:
        entry = one.entry
        if entry.plan and entry.plan.limit == "alternative" and entry.power_curves:
            lines.append(f"For the check to have power for {one.name}, 'h_a' must break it.")
        if "equalities_need_margin" in (note.code for note in entry.notes):
            lines.append(f"Set 'equivalence_margin', so that {one.name} can be shown.")
    text = whole.registration
    empty = [key for key in RECIPE_HEADINGS if not getattr(text, key) and key not in _CAN_WAIT]
    if empty := empty + [key for key in ("question", "theory", "date") if not getattr(text, key)]:
        keys = fmt.series(f"'{key}'" for key in empty)
        lines.append(f"Still empty under 'registration' (the Replication Recipe): {keys}.")
    return lines


def remedy_lines(one: Numbered, whole: WholeResult) -> list[str]:
    """The lines of YAML with which the check would reach the target power."""
    entry, result = one.entry, one.result
    if entry.plan is None or not entry.plan.remedies:
        return []
    name = f" of {one.name}" if whole.has_several else ""
    lines = [
        f"The check{name} would reach the target with one of these changes.",
        "Showing the claim needs none: make one only if it is what the original claimed.",
    ]
    for remedy in entry.plan.remedies:
        first, *rest = remedy.yaml.splitlines()
        lines.append(f"  {first}   # the check needs {sample(remedy.n, result)}")
        lines += [f"  {line}" for line in rest]
    return lines
