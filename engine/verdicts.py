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
HEADLINES: dict[Line, str] = {
    "rejected": "Not replicated: the new study contradicts the claim",
    "outside_margin": "Not replicated: the difference is larger than the equivalence margin",
    "negligible": "Not replicated: any effect is below the smallest that would matter",
    "shown": "Replicated: the new study shows the claim by itself",
    "shown_smaller": "Replicated, with a smaller effect",
    "partly_shown": "Partly replicated: some effect is shown, but not the whole claim",
    "smaller": "Not replicated: no clear effect, and less than the original predicts",
    "open": "Undecided: the data fit both the original and no effect",
}
# Where the new study is significantly against the claim, and so cannot be said to fit "no effect".
HEADLINES_IF_OPPOSED: dict[Line, str] = {
    "smaller": "Not replicated: against the claim, and less than the original predicts",
    "open": "Undecided: the new study goes against the claim, but no further than the original "
    "allows",
}
# Where the key parts are less than the whole claim.
HEADLINE_OF_KEY_PARTS = "Replicated: the new study shows what the original showed"
HEADLINE_OF_DIRECTIONS = "Replicated: the new study shows the claimed direction"
# For equalities, ranges and upper limits, where "no effect" is no rival to the claim.
HEADLINE_WITHOUT_AN_EFFECT = "Undecided: the new study neither shows nor contradicts the claim"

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
