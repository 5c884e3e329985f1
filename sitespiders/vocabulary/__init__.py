"""What we know of each language, one data file a language."""
