"""The fields of the form, and what the page says beside them."""
