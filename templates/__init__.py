"""The Jinja templates and CSS of every document."""
