"""Collect a person's labels, on a local page or in a spreadsheet."""
