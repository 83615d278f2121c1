"""The conclusions and the verdicts of the paper's workflow, and how readers are told them."""

from typing import Literal

Conclusion = Literal[
    "replicated", "replicated_smaller", "partly_replicated", "not_replicated", "undecided"
]
CONCLUSION_NAMES: dict[Conclusion, str] = {
    "replicated": "replicated",
    "replicated_smaller": "replicated, with a smaller effect",
    "partly_replicated": "partly replicated",
    "not_replicated": "not replicated",
    "undecided": "undecided",
}

# The line of the rule that decided.
Line = Literal[
    "rejected",
    "outside_margin",
    "negligible",
    "shown",
    "shown_smaller",
    "partly_shown",
    "smaller",
    "open",
]
# What a key part can fall short of: the original's effect, the one for which the original had a
# power of one third, or the smallest effect of interest.
Reference = Literal["original", "detectable", "smallest_effect"]
# A line of the rule, told apart by what the numbers allow a report to say.
Finding = Literal[
    "contradicted", "short_of_minimum", "no_sign", "no_sign_of_part", "departs", "outside_margin",
    "negligible", "shown_negligible", "partly_negligible", "smaller", "smaller_opposed",
    "undetectable", "shown", "newly_shown", "key_parts_shown", "direction_shown", "shown_smaller",
    "partly_shown", "fits_both", "imprecise", "open_opposed", "open_without_effect",
    "no_fair_test",
]  # fmt: skip
HEADLINES: dict[Finding, str] = {
    "contradicted": "Not replicated: the new study contradicts the claim",
    "short_of_minimum": "Not replicated: the new study falls short of the claimed minimum",
    "no_sign": "Not replicated: no sign of the claimed effect",
    "no_sign_of_part": "Not replicated: no sign of part of the claimed effect",
    "departs": "Not replicated: further from the claim than the original predicts",
    "outside_margin": "Not replicated: the difference is larger than the equivalence margin",
    "negligible": "Not replicated: any effect is below the smallest that would matter",
    "shown_negligible": "Not replicated: an effect, but below the smallest that would matter",
    "partly_negligible": "Not replicated: no clear effect, and in part too small to matter",
    "smaller": "Not replicated: no clear effect, and less than the original predicts",
    "smaller_opposed": "Not replicated: against the claim, and less than the original predicts",
    "undetectable": "Not replicated: no clear effect, and less than the original was likely to "
    "detect",
    "shown": "Replicated: the new study shows the claim by itself",
    "newly_shown": "Replicated: the new study shows the claim, which the original itself did not",
    "key_parts_shown": "Replicated: the new study shows what the original showed",
    "direction_shown": "Replicated: the new study shows the claimed direction",
    "shown_smaller": "Replicated, with a smaller effect",
    "partly_shown": "Partly replicated: some effect is shown, but not the whole claim",
    "no_fair_test": "Undecided: a control failed, so the claim had no fair test",
    "fits_both": "Undecided: the data fit both the original and no effect",
    "imprecise": "Undecided: too imprecise to show the claim or rule it out",
    "open_opposed": "Undecided: the new study goes against the claim, but no further than the "
    "original allows",
    "open_without_effect": "Undecided: the new study neither shows the claim nor rules it out",
}

Verdict = Literal[
    "confirmed",
    "rejected",
    "rejected_low_power",
    "not_rejected",
    "inconclusive",
    "planned",
    "unsuitable",
]

VERDICT_NAMES: dict[Verdict, str] = {
    # On its own, the paper's word would read as "the effect was found".
    "confirmed": "confirmed (claim unbroken, but not thereby shown)",
    "rejected": "rejected",
    "rejected_low_power": "rejected, with low power",
    "not_rejected": "not rejected",
    "inconclusive": "inconclusive",
    "planned": "planned",
    "unsuitable": "target power out of reach",
}
