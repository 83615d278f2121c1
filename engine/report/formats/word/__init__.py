"""A page as a Word document, with python-docx."""
