"""The ways to give a study in a spec, each with its reader."""
