"""Columns that the spec makes from those of the file: recoded, scored or computed."""
