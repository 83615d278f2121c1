"""The two papers' tables and figures, recomputed beside the published values."""
