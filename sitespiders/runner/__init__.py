"""Running a crawl: settings, logging and the reactor, and how the crawl went."""
