"""Bringing an original and a new study to the same terms."""
