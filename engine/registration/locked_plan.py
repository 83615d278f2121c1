"""The plan of one replication, as a lock holds it."""

from __future__ import annotations

from pathlib import Path

from ..analysis.prepare import Replication, prepare, with_new_form
from ..analysis.whole_study.controls import Control
from ..formatting import plain
from ..spec.sources import AcrossSites, DataRules
from ..studies.evidence import Evidence
from ..studies.forms.form import Form
from ..text import name_key
from .decisions import Decisions, Stored, decide

RULE = "0.3"
LOCK_SUFFIX = ".lock.json"


class LockedPlan(Stored):
    fingerprint: str
    # Whether the spec already held the new study's data.
    data_seen: bool
    # Whether the planned size was given in the spec, and not left to the search.
    size_chosen: bool
    # A lock of version 0.1.0 is silent on the words for the claim and the outcome.
    covers_words: bool = False
    # The version whose rule for the conclusion it registered, from 0.3 on.
    rule: str | None = None
    # Whether it amends a plan from before that, and so keeps a published test as its r.
    keeps_r: bool = False
    decisions: Decisions
    # Each hypothesis as it was typed. It serves messages, and is no part of the fingerprint.
    wording: dict[str, str]
    # Likewise the original, if it is a published result.
    printed: str | None = None

    @property
    def covers_conclusion(self) -> bool:
        """Version 0.1.0, which left out the words, also registered no more than the check."""
        return self.covers_words

    @property
    def across_sites(self) -> AcrossSites | None:
        """None if it leaves that to their number, as a plan does that only names their column.

        A plan without sites states the test of one study. Before 0.3 no plan could say otherwise.
        """
        rules = self.decisions.data
        if "plan.sites" in self.decisions.settings:
            return "random"
        stated: AcrossSites | None = rules.get("across_sites")
        return stated or (None if "site" in rules or not self.rule else "fixed")

    @property
    def is_as_printed(self) -> bool:
        """Before 0.3, a published test was planned as an r whatever its design, and so it stays."""
        return self.keeps_r or not self.rule

    @property
    def sides(self) -> int:
        return int(self.decisions.settings.get("sides", 2))

    @property
    def variances(self) -> str:
        """Version 0.2.0 pooled them, except in a mixed design with several scores per person."""
        decisions = self.decisions
        if self.rule or not self.covers_conclusion:
            return str(decisions.settings.get("variances", "separate"))
        cells = decisions.original_study().design.cells
        claims = (locked.rows(decisions.groups).A for locked in decisions.hypotheses.values())
        has_several_scores = cells and not all(map(cells.is_one_difference_score, claims))
        return "separate" if has_several_scores else "pooled"

    @classmethod
    def of(cls, replication: Replication, planned_n: dict[str, int] | None) -> LockedPlan:
        decisions = decide(replication, planned_n)
        return cls(
            fingerprint=decisions.fingerprint,
            data_seen=replication.new is not None,
            size_chosen=replication.chosen_n is not None,
            covers_words=True,
            rule=RULE,
            printed=_printed(replication.original),
            decisions=decisions,
            wording={
                name_key(q.spec.name): " & ".join(c.text for c in q.hypothesis.constraints)
                for q in replication.questions
            },
        )


def _printed(original: Evidence) -> str | None:
    published = original.published
    if published is None:
        return None
    sample, parts = published.converted.sample, [published.text]
    if published.names:
        sizes = zip(published.names, sample.groups, strict=True)
        parts.append(", ".join(f"{size:,} in {name}" for name, size in sizes))
    elif sample.n:
        parts.append(f"{plain(sample.n)} participants")
    if published.higher and published.names:
        parts.append("against that order" if original.value < 0 else "in that order")
    return "; ".join([*parts, *filter(None, [sample.design])])


def with_locked_test(replication: Replication, plan: LockedPlan) -> Replication:
    """A spec that is silent on its variances or its sites has the test that was registered."""
    original = replication.as_given.original
    is_reread = original.published and original.kind.name != plan.decisions.design
    if plan.is_as_printed and is_reread:
        replication = prepare(replication.document, as_printed=True)
    if form := _with_random_sites(replication.as_given, plan):
        replication = with_new_form(replication, form)
    is_silent = "variances" not in replication.spec.model_fields_set
    if is_silent and plan.variances == "pooled":
        return replication.with_pooled_variances()
    return replication


def with_locked_sites(control: Control, plan: LockedPlan) -> Control:
    form = _with_random_sites(control, plan)
    return control.with_new_form(form) if form else control


def _with_random_sites(tested: Replication | Control, plan: LockedPlan) -> Form | None:
    """The new study's form with random sites, if they were planned and too few are left for that.

    Sites that the spec itself calls fixed stay so.
    """
    form, new, rules = tested.spec.new, tested.new, tested.spec.plan.data or DataRules()
    is_random = plan.across_sites == "random"
    if form and new and is_random and len(new.sites) > 1 and not new.has_random_sites:
        return form.under(rules).under(DataRules(across_sites="random"))
    return None


def lock_path(spec: Path) -> Path:
    return spec.with_name(spec.stem + LOCK_SUFFIX)
