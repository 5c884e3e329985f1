"""SESSION: the steps before a shop's first page, and renewing a session that has lapsed."""
