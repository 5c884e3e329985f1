"""Signals between this project's own Scrapy components."""

# Something went wrong that the closing summary must tell.
# Arguments: `message`, and `fatal` (true makes the exit status non-zero).
run_problem = object()

# The compare pipeline has ranked the crawl's offers. Argument: `comparison`.
comparison_ready = object()
