"""The site and product spiders, with their arguments, state and queue."""
