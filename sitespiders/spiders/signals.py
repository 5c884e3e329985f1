"""Signals between this project's own Scrapy components."""

# Something went wrong that the closing summary must tell.
# Arguments: `message`, and `fatal` (true makes the exit status non-zero).
run_problem = object()

# The spider is about to read a request's page, or to record its failure. Argument: `request`.
request_ended = object()

# A feed of a crawl with a JOBDIR is whole, and waits there. Arguments: `feed` and `file`.
feed_finished = object()

# The compare pipeline has ranked the crawl's offers. Argument: `comparison`.
comparison_ready = object()
