"""Figures, wording and documents, all rendered from a result."""
