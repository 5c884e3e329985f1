"""Text for a terminal or a pipe: tables, progress and the closing summary."""
