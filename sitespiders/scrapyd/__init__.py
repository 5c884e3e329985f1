"""Scrapyd: what a job leaves on its node, and spreading a search over several nodes."""
