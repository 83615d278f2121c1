"""What a report may say of a finished hypothesis. Templates only word what is decided here.

A `Statement`'s code names the macro that words it, in templates/conclusion/sentences.html for the
first screen and in templates/paper/sentences.html for the Results paragraph.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from ..verdicts import HEADLINES, Finding
from .conclusions import ComparisonResult, Grounds, Shortfall
from .constraints import ConstraintResult

# The comparisons that a first screen has room for.
_MOST_LEADING = 4
# The parts that a sentence can name, and the shortfalls whose statistics it can give.
_MOST_NAMED, _MOST_TESTS = 3, 2


@dataclass(frozen=True, slots=True)
class Statement:
    code: str
    constraints: Sequence[ConstraintResult] = ()
    others: Sequence[ConstraintResult] = ()

    @property
    def total(self) -> int:
        return len(self.constraints) + len(self.others)


@dataclass(frozen=True)
class Statements:
    grounds: Grounds
    constraints: list[ConstraintResult]

    @cached_property
    def finding(self) -> Finding:
        """The line of the rule, told apart as far as the numbers allow."""
        grounds, line = self.grounds, self.grounds.line
        if grounds.no_fair_test:
            return "no_fair_test"
        if line == "rejected":
            return "contradicted" if grounds.opposed else self._rejection
        if line == "negligible":
            return "negligible" if self._unshown else "shown_negligible"
        if line == "smaller":
            if grounds.opposed:
                return "smaller_opposed"
            references = {test.reference for _, test in self.shortfalls}
            if references == {"detectable"}:
                return "undetectable"
            return "smaller" if "original" in references or not references else "partly_negligible"
        if line == "open":
            return self._indecision
        if line == "shown" and not grounds.whole_claim_shown:
            return "key_parts_shown" if grounds.original_showed else "direction_shown"
        return "newly_shown" if line == "shown" and self._original_failed else line

    @property
    def headline(self) -> str:
        headline = HEADLINES[self.finding]
        if self.grounds.fixed_sites:
            return re.sub("(?=[:,])", " at these sites", headline, count=1)
        return headline

    @cached_property
    def effects(self) -> list[ComparisonResult]:
        """For the first screen: every comparison or, of many, their average and the worst."""
        overall = [effect for effect in self.grounds.effects if not effect.constraints]
        if not self.omits_effects:
            return overall * self._rests_on_overall + self._comparisons
        failed = [e for e in self._comparisons if any(c.is_broken for c in self._stating(e))]
        unshown = [e for e in self._comparisons if any(c.is_lacking for c in self._stating(e))]
        worst = sorted(failed or unshown, key=self._support)[: _MOST_LEADING - len(overall)]
        return overall + worst or self._comparisons[:1]

    @property
    def omits_effects(self) -> bool:
        listed = sum(len(effect.constraints) for effect in self._comparisons)
        return len(self._comparisons) > _MOST_LEADING or listed < len(self.constraints)

    @property
    def lists_the_worst(self) -> bool:
        stating = (c for effect in self.effects for c in self._stating(effect))
        return self.omits_effects and any(c.is_broken or c.is_lacking for c in stating)

    @property
    def paper_effects(self) -> list[ComparisonResult]:
        """Of many comparisons, a paragraph has room for their average and the worst."""
        return self.effects[:2] if self.omits_effects else self.effects

    @cached_property
    def shortfalls(self) -> list[tuple[ComparisonResult, Shortfall]]:
        """Each effect that is smaller, with the one test that best says so. The clearest first."""
        order = ["original", "detectable", "smallest_effect"]
        if self.grounds.line == "negligible":
            order.reverse()
        firsts = [
            (effect, min(significant, key=lambda test: order.index(test.reference)))
            for effect in self._comparisons
            if (significant := [test for test in effect.shortfalls if test.significant])
        ]
        return sorted(firsts, key=lambda pair: (order.index(pair[1].reference), pair[1].p_value))

    @property
    def cited_shortfalls(self) -> list[tuple[ComparisonResult, Shortfall]]:
        return self.shortfalls[:_MOST_TESTS]

    @property
    def uncited_shortfalls(self) -> int:
        return len(self.shortfalls[_MOST_TESTS:])

    @property
    def names_comparisons(self) -> bool:
        """With only one, "the effect" is clear enough."""
        return len(self.constraints) > len(self._comparisons[0].constraints)

    @property
    def smaller(
        self,
    ) -> Literal["inapplicable", "yes", "no_drop", "within_chance", "no_single_part"]:
        """The answer to "Smaller than predicted?"."""
        if not self.grounds.claims_an_effect:
            return "inapplicable"
        if any(c.smaller for c in self.constraints):
            return "yes"
        tests = [test.statistic for effect in self._comparisons for test in effect.shortfalls]
        drops = [statistic < 0 for statistic in tests if statistic is not None]
        if drops and not any(drops):
            return "no_drop"
        # Their average, which a reader may have before them, is not tested.
        return "no_single_part" if len(drops) > 1 else "within_chance"

    def shown_answer(self, has_margin: bool) -> list[Statement]:
        """The answer to "Shown by the new study?"."""
        if self.grounds.key_parts:
            said = [*self._what_is_shown(), *self._what_is_excused()]
        elif has_margin:
            answer = "yes" if not self._unshown else "in_part" if self._shown else "no"
            code = "not_within_margin" if self._unshown else "within_margin"
            said = [Statement(answer), Statement(code, self._unshown or self._shown)]
        else:
            said = [Statement("no_margin")]
        if self.grounds.opposed and not self._is_reversed:
            said.append(Statement("against", [self.constraints[i] for i in self.grounds.opposed]))
        return said

    @property
    def concluding(self) -> list[Statement]:
        """The paragraph's last sentences."""
        grounds, shown, unshown = self.grounds, self._shown, self._unshown
        if grounds.line == "partly_shown":
            return [Statement(self._part_shown, shown, unshown)]
        if grounds.line not in ("shown", "shown_smaller"):
            return [Statement(self.finding)]
        if not grounds.key_parts:
            return [Statement("equivalent")]
        said = [Statement("whole_claim" if grounds.whole_claim_shown else "key_parts", shown)]
        inequalities = self._inequalities
        if held := [c for c in inequalities if not c.shown]:
            said.append(Statement("only_held" if len(held) <= _MOST_NAMED else "many_held", held))
        if not grounds.whole_claim_shown and any(c.only_direction for c in inequalities):
            said.append(Statement("not_the_minimum"))
        if len(inequalities) < len(self.constraints):
            said.append(Statement("equality_missed" if grounds.opposed else "equality_unshown"))
        return said + [self._of_the_original] * self._original_failed

    def _what_is_shown(self) -> Iterator[Statement]:
        grounds, shown, unshown = self.grounds, self._shown, self._unshown
        broken = [c for c in self._inequalities if c.is_broken]
        directions = [c for c in unshown if c.direction_shown]
        all_are_key = len(shown) + len(unshown) == len(self.constraints)
        if not unshown and not broken and not grounds.opposed:
            yield Statement("yes")
        else:
            yield Statement("in_part" if shown or directions or grounds.overall_shown else "no")
        if all_are_key and not unshown and not any(c.only_direction for c in shown):
            yield Statement("all_on_the_claimed_side", shown)
        elif shown:
            yield Statement("shown", shown)
        if directions:
            yield Statement("shown_without_minimum", directions)
        if self._is_reversed:
            yield Statement("on_the_opposite_side")
        elif all_are_key and not shown and not directions:
            yield Statement("none_on_the_claimed_side", unshown)
        elif unshown:
            yield Statement("not_shown", unshown)
        if self._rests_on_overall:
            yield Statement("shown_together")
        elif (
            (shown or directions)
            and grounds.line in ("smaller", "open")
            and grounds.claims_an_effect
        ):
            yield Statement("too_little")
        if broken and not unshown:
            yield Statement("broken", broken)

    def _what_is_excused(self) -> Iterator[Statement]:
        inequalities = self._inequalities
        if not self.grounds.original_showed:
            yield self._of_the_original
        else:
            if excused := [c for c in inequalities if not c.key_part and not c.is_broken]:
                yield Statement("need_only_hold", excused)
            if any(c.only_direction for c in inequalities):
                yield Statement("minimum_excused")
        if len(inequalities) < len(self.constraints):
            yield Statement("equality_excused")

    @property
    def _rejection(self) -> Finding:
        """Where no interval lies wholly on the wrong side."""
        broken = [(c, e) for e in self._comparisons for c in self._stating(e) if c.is_broken]
        sides = [_sides(constraint, effect) for constraint, effect in broken]
        if not (self.grounds.claims_an_effect and sides) or any(side is None for side in sides):
            return "departs"
        if all(sides):
            return "short_of_minimum"
        wrong = {id(effect) for (_, effect), side in zip(broken, sides, strict=True) if not side}
        return "no_sign" if len(wrong) == len(self._comparisons) else "no_sign_of_part"

    @property
    def _indecision(self) -> Finding:
        if self.grounds.opposed:
            return "open_opposed"
        if not self.grounds.claims_an_effect:
            return "open_without_effect"
        key = [e for e in self._comparisons if any(c.key_part for c in self._stating(e))]
        return (
            "fits_both" if all(e.fits_no_effect and e.fits_original for e in key) else "imprecise"
        )

    @property
    def _part_shown(self) -> str:
        shown, unshown = self._shown, self._unshown
        if shown and unshown:
            return "some_shown" if len(shown) + len(unshown) <= _MOST_NAMED else "count_shown"
        if shown:
            return "shown_but_broken"
        return "direction_only" if any(c.direction_shown for c in unshown) else "pattern_only"

    @property
    def _rests_on_overall(self) -> bool:
        has_more = any(c.shown or c.direction_shown for c in self._key)
        return bool(self.grounds.overall_shown) and not has_more

    @property
    def _original_failed(self) -> bool:
        return bool(self.grounds.key_parts) and not self.grounds.original_showed

    @property
    def _of_the_original(self) -> Statement:
        """One that did not show an upper limit may well have been significant."""
        return Statement("original_failed" if self.grounds.claims_an_effect else "original_unshown")

    @property
    def _is_reversed(self) -> bool:
        return bool(self.grounds.opposed) and len(self.constraints) == len(self._inequalities) == 1

    @property
    def _inequalities(self) -> list[ConstraintResult]:
        return [c for c in self.constraints if c.sign]

    @property
    def _key(self) -> list[ConstraintResult]:
        return [c for c in self.constraints if c.key_part] or self.constraints

    @property
    def _shown(self) -> list[ConstraintResult]:
        return [c for c in self._key if c.shown]

    @property
    def _unshown(self) -> list[ConstraintResult]:
        return [c for c in self._key if not c.shown]

    @cached_property
    def _comparisons(self) -> list[ComparisonResult]:
        return [effect for effect in self.grounds.effects if effect.constraints]

    def _stating(self, effect: ComparisonResult) -> list[ConstraintResult]:
        return [self.constraints[row] for row in effect.constraints]

    def _support(self, effect: ComparisonResult) -> float:
        """Its statistic, which is positive on the claimed side."""
        t = effect.test.statistic if effect.test else 0.0
        sign = self._stating(effect)[0].sign
        return sign * t if sign else -abs(t)


def _sides(constraint: ConstraintResult, effect: ComparisonResult) -> bool | None:
    """Whether a broken constraint's direction holds; None for an equality or an upper limit."""
    null, sign = effect.test.null if effect.test else 0.0, constraint.sign
    if constraint.new is None or not sign or sign * (constraint.bound - null) < 0:
        return None
    return sign * (constraint.new.estimate - null) > 0
