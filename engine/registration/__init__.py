"""Freezing a plan in a lock, and comparing a later analysis with it."""
