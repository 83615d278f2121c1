"""Sizes past which input is refused quickly. docs/spec.md lists them for users."""

GROUPS = 64
CONSTRAINTS = 256
HYPOTHESES = 64
# Also of controls.
OUTCOMES = 16
HYPOTHESIS_CHARACTERS = 100_000
RESULT_CHARACTERS = 500
NESTING = 32
FORMULA_CHARACTERS = 2000
FORMULA_DEPTH = 100
SPEC_BYTES = 2**20
SAMPLE_SIZE = 10**9
DATA_BYTES = 500 * 2**20
WEIGHTED_PEOPLE = 10**7
PLANNED_SITES = 1000
# With fewer per group at each site, a plan would overstate its power.
SMALLEST_SITE = 10
REPLICATIONS = 100_000
# All the random effects of a mixed model, times those that are not of its largest unit.
MIXED_MODEL_ENTRIES = 3 * 10**7

# Squares and sums of squares of numbers in this range stay within double precision.
LARGEST_NUMBER = 1e100
SMALLEST_SPREAD = 1e-100
