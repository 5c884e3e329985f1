"""Turns responses into offers."""
