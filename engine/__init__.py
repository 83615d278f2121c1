"""Plan, pre-register and report a replication."""
