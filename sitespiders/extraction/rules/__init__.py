"""Runs a description's rules on a page."""
