"""Guided lessons: one Markdown file each, whose steps set the real controls and quote the live result."""
