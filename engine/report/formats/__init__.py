"""The formats that are made from the HTML page."""
