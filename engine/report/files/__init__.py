"""Writing documents safely."""
