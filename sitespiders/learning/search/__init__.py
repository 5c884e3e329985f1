"""Finds out how to send a shop a query: from a results address, a form or a declaration."""
