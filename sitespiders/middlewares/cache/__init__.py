"""The page cache and the result cache, which share one file."""
