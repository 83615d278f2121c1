"""The version of the program and of the files that it writes."""

GENERATOR = "replicheck"
VERSION = "0.3.0"

# Specs, locks and results carry this number. Raising it takes a tested migration.
FORMAT = 1
