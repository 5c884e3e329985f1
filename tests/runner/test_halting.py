import socket
from contextlib import suppress

from sitespiders.outcomes import PageError, Status
from sitespiders.runner.configuration import load_settings
from sitespiders.runner.halting import enable_halting
from sitespiders.runner.live import LiveCrawl
from sitespiders.runner.result import CrawlResult
from sitespiders.spiders.site import SiteSpider
from tests.crawls import ROWS, SETTINGS, listing, shop


def test_a_halt_hangs_up_and_keeps_the_rows_that_waited(serve):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        silent.settimeout(30)
        page = listing("a").replace("/p/", f"http://127.0.0.1:{silent.getsockname()[1]}/p/")
        keys = {"NEXT": [["/search", "/p/"]], "OFFSITE": True, "TIMEOUT": 600, "ROBOTS": "ignore"}
        policy = {"/search": ROWS, "/p/": {"sku": {"css": "h1"}}}
        arguments = {"query": "tea", "sites": shop(serve({"/search": page}), POLICY=policy, **keys)}
        settings = load_settings(SETTINGS)
        enable_halting(settings)
        crawl = LiveCrawl(SiteSpider, settings, arguments, CrawlResult())
        connection, _ = silent.accept()
        with connection:
            connection.settimeout(30)
            assert connection.recv(65_536).startswith(b"GET /p/a")
            crawl.halt(PageError(Status.TIMED_OUT, "time is up"))
            crawl.ended.result(30)
            with suppress(ConnectionResetError):
                assert connection.recv(65_536) == b""
    assert [offer.name for offer in crawl.result.offers] == ["a"]
    assert crawl.result.outcomes[0].cause == "1 page: time is up"
