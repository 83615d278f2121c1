"""Numerical tools that know nothing of replications."""
