"""Writes, checks and repairs descriptions from pages."""
