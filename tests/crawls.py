"""Real crawls, in the test's own process."""

from sitespiders.runner import reactor
from sitespiders.runner.crawl import crawl_async

SETTINGS = {
    "ALLOW_PRIVATE": "127.0.0.1",
    "DOWNLOAD_DELAY": 0,
    "HISTORY_URL": "",
    "HTTPCACHE_ENABLED": False,
}
ROWS = {
    "ROWS": {"css": "li"},
    "name": {"css": "a"},
    "url": {"css": "a::attr(href)"},
    "price": {"css": "b"},
}


def listing(*names, after=""):
    rows = "".join(f'<li><a href="/p/{name}">{name}</a> <b>$10.00</b></li>' for name in names)
    return f"<html><body><ul>{rows}</ul>{after}</body></html>"


def shop(server, **keys):
    """A description of a shop whose /search gives `listing`s."""
    return {"QHANDL": f"{server.url}/search", "KEY": "q", "POLICY": {"/search": ROWS}} | keys


def run(spider="site", settings=None, **arguments):
    """The crawl's result, with its `stats`, its first `outcome` and its offers' `names`."""

    crawlers = []
    crawling = crawl_async(spider, SETTINGS | (settings or {}), arguments, crawlers.append)
    result = reactor.submit(crawling).result(timeout=90)
    result.stats = crawlers[0].stats.get_stats()
    result.outcome = result.outcomes[0]
    result.names = sorted(offer.name or "" for offer in result.offers)
    return result


def ask(description, query="kettle", settings=None, **arguments):
    return run("site", settings, query=query, sites=description, **arguments)
