"""A comparison as HTML, JSON and CSV, and the wording that the terminal shares."""
