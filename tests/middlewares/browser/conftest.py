import pytest

from sitespiders.runner import reactor
from sitespiders.runner.crawl import crawl

SETTINGS = {"ALLOW_PRIVATE": "127.0.0.1", "HISTORY_URL": "", "DOWNLOAD_DELAY": 0, "RETRY_TIMES": 0}
RULES = {"ROWS": {"css": "li"}, "name": {"css": "b"}, "price": {"css": "i"}}


@pytest.fixture(scope="module")
def warm_browser(chromium):
    """Keeps one Chromium running for a module's crawls."""
    from sitespiders.middlewares.browser.chromium import CHROMIUM

    reactor.submit(CHROMIUM.hold("tests", {"executable_path": chromium})).result()
    yield
    reactor.submit(CHROMIUM.release("tests")).result()


@pytest.fixture
def search():
    """Search a loopback server whose /s is rendered; give the outcome and the offers' names."""

    def run(server, settings=None, query="tea", **keys):
        shop = {"QHANDL": f"{server.url}/s", "KEY": "q", "POLICY": {".": RULES}, "RENDER": "li"}
        result = crawl("site", SETTINGS | (settings or {}), query=query, sites=[shop | keys])
        return result.outcomes[0], [offer.name for offer in result.offers]

    return run
