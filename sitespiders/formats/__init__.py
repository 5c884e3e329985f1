"""The user's files in and out: text, tables, lists, YAML, and the values in feeds."""
