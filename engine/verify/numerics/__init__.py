"""The statistics of verify, written apart from the engine's."""
