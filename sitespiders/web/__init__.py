"""The search page and the HTTP API of `scrapy serve`."""
