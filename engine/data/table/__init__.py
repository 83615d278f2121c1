"""A file as a table: its header, columns and numbers."""
