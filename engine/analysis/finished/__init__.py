"""The parts of a result that need the new study's data."""
