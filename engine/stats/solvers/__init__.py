"""The distance from a set of means to a hypothesis: one general solver, and fast routes."""
