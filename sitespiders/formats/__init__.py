"""The user's files in and out: text, tables, workbooks, YAML, and the values in feeds."""
