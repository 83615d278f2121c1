"""Many replications in one run."""
