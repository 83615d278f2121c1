"""The analysis that was registered, run on the data that were collected."""

from contextlib import suppress
from dataclasses import dataclass

from ..analysis.claim_reading import read_claim, why_inapplicable
from ..analysis.comparisons import comparisons, key_parts_of
from ..analysis.finished.concluding import conclude
from ..analysis.one_scale import (
    converted_hypothesis,
    converted_population,
    has_one_odds_ratio,
    one_contrast,
)
from ..analysis.predictive_check import describe_check, run_check
from ..analysis.prepare import Replication
from ..analysis.site_effects import OverSites
from ..analysis.whole_study.control_tests import ControlStandards, tested_control
from ..analysis.whole_study.controls import read_control
from ..analysis.whole_study.prepare_whole import WholeStudy
from ..errors import InputError, refuse
from ..hypothesis.matrices import Constraint, Hypothesis, Kind, Relation, Rows
from ..result.lock_status import RegisteredAnalysis
from ..schema import ControlOnItsOwn
from ..spec.document import Document
from ..spec.sources import ACROSS_SITES, DataRules, GroupColumns
from ..stats.inference.key_parts import KeyParts
from ..stats.model import Population
from ..studies.evidence import Evidence
from ..studies.forms.by_site import TableForm
from ..studies.forms.effect_file import EffectFile
from ..studies.forms.form import Form
from ..studies.forms.raw_file import RawFile
from ..studies.matching.comparing import in_terms_of, on_one_scale
from ..studies.matching.naming import against_a_value
from ..studies.matching.pairing import read_new
from ..text import name_key
from .lock_file import LockedControl
from .locked_plan import LockedPlan, with_locked_sites
from .registered_rule import (
    registered_original,
    registered_parts,
    registered_standards,
    with_registered_test,
)
from .rules import FILE_KEYS, left_open, plain_rules, rules_in_force


@dataclass(frozen=True, eq=False)
class _Registered:
    """A registered hypothesis, and the new study in its terms."""

    rows: Rows
    population: Population
    new: Evidence
    key: KeyParts


def registered_analysis(
    plan: LockedPlan, replication: Replication, new: Evidence
) -> list[RegisteredAnalysis]:
    """An entry per registered hypothesis. Raises InputError if these data do not allow it."""
    registered = plan.decisions
    now = replication.original
    if (registered.groups, registered.design) != (sorted(map(name_key, now.names)), now.kind.name):
        raise refuse("the study no longer has the registered groups")
    original = registered_original(plan, replication)
    new = with_registered_test(plan, _reread(plan, replication, new))
    alike = in_terms_of(original, new, ())
    alpha, target = registered.alpha, registered.target_power
    # A lock holds names in lower case, and the only hypothesis may have been named since.
    spelt = {name_key(q.spec.name): q.spec.name for q in replication.questions}
    if len(spelt) == len(registered.hypotheses) == 1:
        spelt = dict(zip(registered.hypotheses, spelt.values(), strict=True))
    claims = [_as_hypothesis("", x.rows(registered.groups)) for x in registered.hypotheses.values()]
    as_odds = new.has_random_sites and has_one_odds_ratio(claims, original, replication.spec.plan)
    entries = []
    for name, locked in registered.hypotheses.items():
        if alike is None or as_odds or against_a_value(original, new, [[plan.wording[name]]]):
            test = _on_one_scale(plan, name, original, new)
        else:
            rows = locked.rows(registered.groups)
            _refuse_inapplicable(name, rows, alike)
            test = _Registered(
                rows, locked.population, alike, registered_parts(plan, name, replication)
            )
        judged = OverSites(test.new, comparisons(_as_hypothesis(name, test.rows))).judged
        studies = test.key.original, judged.study
        checked = run_check(test.rows, studies, test.population, alpha, target, registered.seed)
        fields = dict(describe_check(checked))
        entry = RegisteredAnalysis(
            name=spelt.get(name, name), alpha=alpha, target_power=target, **fields
        )
        entry.conclusion = conclude(test.key, judged, entry.decides)
        entries.append(entry)
    return entries


def control_standards(plan: LockedPlan) -> ControlStandards:
    registered = plan.decisions
    alpha = registered.uncorrected_alpha or registered.alpha
    return ControlStandards(alpha, plan.sides, plan.variances)


def passes_as_registered(
    name: str, locked: LockedControl, plan: LockedPlan, study: WholeStudy
) -> bool:
    """Of a control, or its test, that has changed since. Raises InputError without its data."""
    controls = {name_key(own): control for own, control in study.controls.items()}
    rules, form = locked.data, study.first.spec.new
    if control := controls.get(name):
        rules = rules | left_open(LockedControl.of(control).data, rules, study.first)
        form = control.spec.new
    typed = {"outcome": locked.outcome, "claim": locked.wording, "plan": {"data": rules}}
    originals = [replication.as_given.original for replication in study.outcomes.values()]
    with suppress(InputError):
        if isinstance(form, RawFile):
            file = form.data.model_dump(include=set(FILE_KEYS), exclude_unset=True)
            form = RawFile.read(Document.from_mapping({"data": file}).tree)
        if control or isinstance(form, RawFile):
            spec = ControlOnItsOwn.read(Document.from_mapping(typed).tree)
            again = read_control(
                spec.model_copy(update={"new": form}), originals, study.first.document.locate
            )
            return bool(
                tested_control(with_locked_sites(again, plan), control_standards(plan)).passed
            )
    raise refuse(f"the spec no longer has the data of the control “{locked.outcome}”")


def _as_hypothesis(name: str, rows: Rows) -> Hypothesis:
    constraints = []
    flags = rows.standardised, rows.equality
    for weights, bound, is_d, is_equality in zip(rows.A, rows.b, *flags, strict=True):
        kind: Kind = "d" if is_d else "raw"
        columns = tuple(weights.nonzero()[0].tolist())
        relation: Relation = "=" if is_equality else ">"
        constraints.append(Constraint(name, tuple(weights), relation, bound, kind, columns=columns))
    return Hypothesis(rows.groups, tuple(constraints))


def _refuse_inapplicable(name: str, rows: Rows, new: Evidence) -> None:
    for constraint in _as_hypothesis(name, rows).constraints:
        if obstacle := why_inapplicable(constraint, new, "new study"):
            raise refuse(f"the hypothesis {obstacle[0]}")


def _on_one_scale(plan: LockedPlan, name: str, original: Evidence, new: Evidence) -> _Registered:
    registered = plan.decisions
    hypothesis = read_claim([plan.wording[name]], original, None)
    contrast = one_contrast([((), hypothesis)], original)
    studies = on_one_scale(original, new, contrast)
    before, after = studies.original, studies.new
    population = registered.hypotheses[name].population
    if studies.conversion:
        hypothesis = converted_hypothesis(contrast, before)
        population = converted_population(population, studies)
    key = key_parts_of(hypothesis.rows, before, registered_standards(plan, before))
    return _Registered(hypothesis.rows, population, after, key)


def _reread(plan: LockedPlan, replication: Replication, new: Evidence) -> Evidence:
    """The new study as the registered rules would have read it."""
    typed, now = replication.spec.new, rules_in_force(replication)
    registered, claims = plan.decisions.data, list(plan.wording.values())

    def study_of(form: Form) -> Evidence:
        locate = replication.document.locate
        return read_new(form, replication.original, locate, claims, replication.other_groups)

    if typed and new.stands_alone and not new.file.source:
        # Its sign has been set beside the original as that is now.
        return study_of(typed)
    # A mixed model's slopes follow the claim, which may have changed too.
    if (now == registered and not new.file.mixed) or not isinstance(typed, RawFile | TableForm):
        return new
    rules = registered | left_open(now, registered, replication)
    table = rules.pop("table", {})
    if plan.across_sites == "random":
        rules = {"site": now.get("site")} | rules
    # Every row of a table of effects is a site, whether or not a column names it.
    is_sited = rules.get("site") or table.get("site") or isinstance(typed, EffectFile)
    rules["across_sites"] = plan.across_sites if is_sited and len(new.sites) > 1 else None
    read = DataRules.read(Document.from_mapping(rules).tree)
    update = {key: rule for key, rule in read if key not in FILE_KEYS}
    if isinstance(typed, TableForm):
        # Of the rules for raw rows, a table has only those that it gave itself.
        own = plain_rules(typed.table, folded=True).get("where", {})
        recoded = "table" not in registered and now.get("rename") != registered.get("rename")
        where = {column: rule for column, rule in update["where"].items() if column in own}
        sets = update["where_any"] if typed.table.where_any else []
        across = {key: update[key] for key in ACROSS_SITES}
        update = {"site": None} | across | table | {"where": where, "where_any": sets}
        if "groups" in table:
            update["groups"] = {name: GroupColumns(**x) for name, x in table["groups"].items()}
        if recoded:
            update["rename"] = registered.get("rename", {})
    typed = typed.under(replication.spec.plan.data or DataRules())
    source = getattr(typed, typed.key).model_copy(update=update)
    return study_of(typed.model_copy(update={typed.key: source}))
