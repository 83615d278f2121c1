"""Recomputing a result by a route that shares no numerics with the engine."""
