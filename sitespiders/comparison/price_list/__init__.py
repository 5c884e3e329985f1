"""The user's own price list: reading it, its rivals, what to charge, and what changed."""
