"""A study of several outcomes and controls, as a layer over single replications."""
