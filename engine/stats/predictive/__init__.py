"""The prior predictive check: the distribution of F̄, its p, power and sensitivity."""
