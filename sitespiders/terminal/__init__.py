"""What the commands share: their base classes, tables and the progress display."""
