"""Parts of a result as phrases."""
