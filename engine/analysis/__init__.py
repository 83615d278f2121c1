"""From a spec to the one result that every format is rendered from."""
