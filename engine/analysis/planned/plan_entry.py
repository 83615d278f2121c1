"""The plan of a study that has not been run: one size, and what to expect of it."""

from collections.abc import Iterator

from ...notes import Note
from ...result.hypotheses import HypothesisResult
from ...result.plans import StudyPlan
from ...spec.plan import Basis
from ...stats.inference.key_parts import KeyParts
from ..few_counts import exact_power
from ..hypothesis_entry import planned
from ..prepare import Question, Replication
from .powers import Units, add_outlook, add_powers, add_sizes
from .sample_size import RequiredSizes
from .sampling import sampling_notes
from .site_plans import power_by_tau, sized_for

# A key part's chance must cost this much before a reader is warned of it.
_NOTABLE_LOSS = 0.03


def describe_planned(
    replication: Replication, question: Question, needs: RequiredSizes, plan: StudyPlan
) -> HypothesisResult:
    replication = sized_for(replication, question)
    sizes, key = list(plan.n.values()) if plan.n else None, needs.assumptions.power.key
    entry = planned(replication, question, needs.check, sizes)
    design = replication.sizing.design(sizes) if sizes else None
    units = Units(replication, question, key)
    add_sizes(entry, replication, needs)
    add_powers(entry, needs.assumptions, units, design)
    if design and needs.equivalence:
        entry.powers["equivalence"] = needs.equivalence.at(design)
    entry.power_by_tau = power_by_tau(replication, needs.assumptions, plan)
    if sizes and key.k == 1 and design and not design.participants_only:
        entry.exact_power = _exact_power(replication, needs, plan.stated_basis, sizes)
    if design:
        add_outlook(entry, replication, key, units, design)
    entry.notes = [
        *sampling_notes(replication, needs, plan),
        *_cautions(entry, replication, key, plan),
        *entry.notes,
    ]
    return entry


def _exact_power(
    replication: Replication, needs: RequiredSizes, basis: Basis, sizes: list[int]
) -> float | None:
    key, truth = needs.assumptions.power.key, needs.assumptions.truths.get(basis)
    if truth is None or truth.uncertain or key.parts.standardised[0]:
        return None
    bound, standards = float(key.parts.b[0]), key.standards
    true = bound + float(truth.margins[0])
    original, weights = replication.original, key.parts.A[0]
    return exact_power(weights, bound, true, original, sizes, standards.alpha, standards.sides)


def _cautions(
    entry: HypothesisResult, replication: Replication, key: KeyParts, plan: StudyPlan
) -> Iterator[Note]:
    spec = replication.spec
    power = entry.powers.get(plan.stated_basis if key.k else "equivalence", 1)
    if power < spec.target_power:
        yield Note.of("showing_underpowered", power=power, target=spec.target_power)
    if not key.k:
        if spec.equivalence_margin is None:
            yield Note.of("equalities_need_margin")
        return
    if not key.original_showed and plan.stated_basis != "smallest_effect":
        yield Note.of("original_showed_nothing", alpha=2 * key.standards.original_tail)
    inequalities = [c for c in entry.constraints if c.relation != "="]
    unshown = [c.text for c in inequalities if c.only_direction or not c.key_part]
    if unshown and entry.outlook:
        chances = entry.outlook[0].chances
        replicated = chances["replicated"] + chances["replicated_smaller"]
        if replicated < entry.powers["original"] - _NOTABLE_LOSS:
            yield Note.of("may_break_by_chance", constraints=unshown, replicated=replicated)
