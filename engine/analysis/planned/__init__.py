"""The parts of a result that concern a study's size."""
