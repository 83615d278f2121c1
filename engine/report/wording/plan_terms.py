"""What a pre-registration has to say of each hypothesis, and of the size. Templates word it."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal

from ... import formatting as fmt
from ...limits import SMALLEST_SITE
from ...notes import Note
from ...result.constraints import ConstraintResult
from ...result.hypotheses import HypothesisResult
from ...result.lock_status import RuleInWords
from ...result.replication import ReplicationResult
from ...result.whole import Numbered, WholeResult
from ...spec.outcomes import in_words
from ...spec.plan import Basis
from ...text import name_key
from ...verdicts import Verdict
from .plan_words import BASIS_NAMES, sample, whole_sample

Reason = Literal["shrinkage", "room", "uncertainty"]


@dataclass(frozen=True, eq=False)
class Terms:
    """The terms on which one hypothesis is tested and judged."""

    entry: HypothesisResult
    result: ReplicationResult

    @property
    def parts(self) -> list[ConstraintResult]:
        """The key parts, with those that say the same as another."""
        return [constraint for constraint in self.entry.constraints if constraint.key_part]

    @property
    def is_one(self) -> bool:
        return self.entry.key_part_count == 1

    @property
    def is_two(self) -> bool:
        return self.entry.key_part_count == 2

    @property
    def asks_for_less(self) -> bool:
        """Whether the claim has more to it than the key parts."""
        parts = self.parts
        return len(parts) < len(self.entry.constraints) or any(c.only_direction for c in parts)

    @property
    def has_other_inequalities(self) -> bool:
        """Whether the claim can be broken although every key part is shown."""
        inequalities = (c for c in self.entry.constraints if c.relation != "=")
        return any(c.only_direction or not c.key_part for c in inequalities)

    @property
    def is_from_bounds(self) -> bool:
        """Whether shares of the original's effect count from a bound other than no effect."""
        none = self.result.kind.scale.shown(0)
        return any(c.bound not in (0, none) for c in self.parts if not c.only_direction)

    def shrinks_a_margin(self, basis: Basis) -> bool:
        """Whether the basis is a share of the distance from such a bound."""
        return self.is_from_bounds and basis in ("three_quarters", "half")

    @property
    def shares_differ(self) -> bool:
        """Whether the outlook's shares are not the bases'. One mean has no effect at its bound."""
        is_one_mean = len(self.result.groups) == 1 and self.result.kind.has_groups
        return self.is_from_bounds and not is_one_mean

    @property
    def can_be_smaller(self) -> bool:
        return bool(self.parts) and self.entry.can_be_smaller

    @property
    def can_be_negligible(self) -> bool:
        return self.can_be_smaller and self.entry.smallest_effect is not None

    @property
    def can_be_partly_replicated(self) -> bool:
        if not self.can_be_smaller:
            return "partly_replicated" in self.entry.possible_conclusions
        return not self.is_one or self.asks_for_less or self.is_from_bounds

    @property
    def has_margin(self) -> bool:
        """Whether it has an equality that is held to the equivalence margin."""
        has_equality = any(c.relation == "=" for c in self.entry.constraints)
        return has_equality and self.result.equivalence_margin is not None

    @property
    def part_alpha(self) -> float:
        """For one part among several to count on its own, and to fall short of the detectable."""
        return self.result.alpha / max(self.entry.key_part_count, 1)

    @property
    def shortfall_alpha(self) -> float:
        """For a part to fall short of the original's."""
        return self.part_alpha / 2

    @property
    def basis(self) -> Basis:
        """The true effects against which its power is stated."""
        assert self.result.plan
        return self.result.plan.stated_basis if self.parts else "equivalence"

    @property
    def power(self) -> float | None:
        return self.entry.powers.get(self.basis)

    @property
    def power_to_show(self) -> float | None:
        """None for a claim of equalities alone."""
        return self.power if self.parts else None

    @property
    def assumes_another_effect(self) -> bool:
        """Than the original found."""
        return self.basis not in ("original", "predictive")

    @property
    def can_state_its_size(self) -> bool:
        """Whether a finished study's sample is known, and short enough for a sentence."""
        return len(self.entry.n) <= 4 and bool(self.result.new and self.result.new.knows_n)

    @property
    def reason(self) -> Reason | None:
        """Why the size rests on less than the original found."""
        assert self.result.plan
        if self.result.plan.basis in ("three_quarters", "half"):
            return "shrinkage" if self.entry.can_be_smaller else "room"
        return "uncertainty" if self.basis in ("safeguard", "predictive") else None

    @property
    def needed_n(self) -> dict[str, int] | None:
        """The size that it asks for on the plan's basis, if the size was worked out."""
        plan = self.result.plan
        size = self.entry.sizes.get(plan.basis) if plan and plan.basis else None
        return size.n if size else None

    def is_planned_on(self, basis: Basis) -> bool:
        plan, size = self.result.plan, self.entry.sizes[basis]
        return bool(plan and size.n and (basis, size.n) == (plan.basis, plan.n))

    def total_on(self, basis: Basis) -> float | None:
        """The participants that a basis asks for."""
        n = self.entry.sizes[basis].n
        return self.result.as_sampled.kind.design.total(n.values()) if n else None

    def power_on(self, basis: Basis) -> float | None:
        """At the planned size."""
        if not self.planned_n:
            return None
        return self.entry.power if basis == "check" else self.entry.powers.get(basis)

    @property
    def planned_n(self) -> dict[str, int] | None:
        return self.result.plan.n if self.result.plan else None

    @property
    def justification(self) -> Literal["telescopes", "check"] | None:
        """What justifies the size, beside any power to show the claim."""
        plan = self.result.plan
        assert plan
        if plan.basis == "telescopes":
            return plan.basis
        return "check" if "check" in (plan.basis, plan.asked_basis) or self.power is None else None

    @property
    def is_checked_both_ways(self) -> bool:
        """Whether the check has to reject with pooled and with separate variances."""
        return self.result.test == "welch"

    @property
    def is_planned_apart_from_the_check(self) -> bool:
        search = self.entry.plan
        return bool(search and self.planned_n and self.planned_n != search.smallest_n)

    @property
    def check_has_power(self) -> bool:
        return self.entry.power >= self.result.target_power

    @property
    def small_misfit(self) -> Verdict | None:
        """The verdict on an F̄ above 0 that does not reject. None if any such F̄ rejects."""
        if self.entry.rejects_any_misfit:
            return None
        return "not_rejected" if self.check_has_power else "inconclusive"

    @property
    def share_of_the_sample(self) -> float:
        """How much of the planned sample it needs."""
        return min(self.needed_n.values()) / min(self.entry.n.values()) if self.needed_n else 0.0

    @property
    def rejection_without_an_effect(self) -> float | None:
        """The chance that an effect which does not exist is called not replicated."""
        chances = self.entry.chances_by_share.get(0)
        return chances["not_replicated"] if chances and self.can_be_smaller else None

    @property
    def false_replication(self) -> str:
        """The most that its chance of being called replicated can be."""
        return f"{100 * self.result.alpha / self.result.sides:.3g}%"

    @property
    def has_smallest_sites(self) -> bool:
        """Whether the size that was worked out for each site is the least that is allowed."""
        plan = self.result.plan
        if not (plan and plan.basis and plan.sites and plan.sites.has_count and plan.sites.n):
            return False
        return min(plan.sites.n.values()) == SMALLEST_SITE


def _terms(one: Numbered) -> Terms:
    return Terms(one.entry, one.result)


def setting_the_size(whole: WholeResult) -> Numbered | None:
    """The hypothesis that needs the largest sample. None if the size was not worked out."""
    needing = [one for one in whole.hypotheses if _terms(one).needed_n]
    return max(needing, key=lambda x: _terms(x).share_of_the_sample, default=None)


def sets_the_size(one: Numbered, whole: WholeResult) -> bool:
    return one == setting_the_size(whole)


def justified_by(whole: WholeResult) -> Numbered:
    """The hypothesis that sets the size or, if none does, the one with the least power."""
    weakest = min(whole.hypotheses, key=lambda x: _terms(x).power or 2)
    return setting_the_size(whole) or weakest


def other_powers(whole: WholeResult) -> list[tuple[Numbered, float]]:
    """Of the hypotheses that the justification does not go into."""
    powers = [(one, _terms(one).power) for one in whole.hypotheses]
    return [(one, power) for one, power in powers if power and one != justified_by(whole)]


def why_no_size(whole: WholeResult) -> Literal["locked", "too_few_sites", "out_of_reach"]:
    plan = whole.first.plan
    assert plan
    if plan.locked:
        return "locked"
    return "too_few_sites" if plan.sites and plan.sites.fewest else "out_of_reach"


def bases(whole: WholeResult) -> list[Basis]:
    """Those that apply to any hypothesis."""
    return [x for x in BASIS_NAMES if any(x in one.entry.sizes for one in whole.hypotheses)]


def size_in_tables(whole: WholeResult) -> str:
    """The planned size or, without one, that at which each hypothesis is described."""
    if whole.planned_n:
        return whole_sample(whole.planned_n, whole)
    sizes = [(one.title, sample(one.entry.n, one.result)) for one in whole.hypotheses]
    return fmt.series(f"{n} for {title}" if whole.has_several else n for title, n in sizes)


def outlook_shares(whole: WholeResult) -> list[float]:
    return list(dict.fromkeys(case.share for one in whole.hypotheses for case in one.entry.outlook))


def shares_differ(whole: WholeResult) -> bool:
    return any(_terms(one).shares_differ for one in whole.hypotheses)


def further_check_cautions(whole: WholeResult) -> list[tuple[Numbered, Note]]:
    """Those that a table of the checks' critical values and powers does not give."""
    notes = [(one, note) for one in whole.hypotheses for note in one.entry.check_cautions]
    return [(one, note) for one, note in notes if note.code != "any_violation_rejects"]


def control_text(text: list[str] | dict[str, str], name: str) -> str:
    """A text for all rows is about the claims, and so is not a control's."""
    return author_text(text, name) if isinstance(text, dict) else ""


def author_text(text: list[str] | dict[str, str], *names: str) -> str:
    """What the author wrote under the first of these names that has a text, or for all."""
    if isinstance(text, list):
        return " ".join(text)
    written = {name_key(name): entry for name, entry in text.items()}
    return next((written[key] for key in map(name_key, names) if key in written), "")


def data_rules(whole: WholeResult) -> list[RuleInWords]:
    """Each rule once: first those that hold for all, then the others with what they hold for."""
    rules = {name: result.registration.data_rules for name, result in whole.outcomes.items()}
    own = [*rules.items(), *((name, x.data_rules) for name, x in whole.controls.items())]
    users: dict[tuple[str, str], list[str]] = {}
    for name, listed in own:
        for rule in listed:
            users.setdefault((rule.what, rule.rule), []).append(in_words(name) or "the claim")
    return [
        RuleInWords(what=what if len(of) == len(own) else f"{what} ({fmt.series(of)})", rule=rule)
        for (what, rule), of in sorted(users.items(), key=lambda item: len(item[1]) < len(own))
    ]


FILTERS: dict[str, Callable[..., Any]] = {
    function.__name__: function
    for function in (
        *(sets_the_size, justified_by, other_powers, why_no_size),
        *(bases, size_in_tables, outlook_shares, shares_differ, further_check_cautions),
        *(author_text, control_text, data_rules),
    )
} | {"terms": Terms}
