import asyncio
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise

import pytest

import sitespiders
from tests.crawls import SETTINGS, listing, shop


def names(query, sites):
    return [offer.name for offer in sitespiders.search(query, sites, SETTINGS)]


def test_every_public_name_is_there():
    assert all(callable(getattr(sitespiders, name)) for name in sitespiders.__all__)


def test_search_from_threads_keeps_the_delay_between_them(serve):
    server = serve({"/search": lambda visit: listing(visit.params["q"])})
    with ThreadPoolExecutor() as pool:
        found = list(pool.map(names, "abcd", [shop(server, DELAY=0.4)] * 4))
    assert found == [["a"], ["b"], ["c"], ["d"]]
    assert sum(b.time - a.time for a, b in pairwise(server.pages)) > 0.5


def test_search_inside_a_running_loop_as_in_a_notebook(serve):
    async def cell():
        return names("a", [shop(serve({"/search": listing("a")}))])

    with ThreadPoolExecutor() as pool:
        assert pool.submit(asyncio.run, cell()).result() == ["a"]


def test_a_failed_shop_is_a_warning_and_no_shop_an_error(serve, caplog):
    broken = shop(serve({}))
    with pytest.raises(sitespiders.SearchError, match="HTTP 404"):
        names("a", broken)
    working = serve({"/search": listing("a")}, host="127.0.0.2")
    offers = sitespiders.search("a", [broken, shop(working)], SETTINGS | {"ALLOW_PRIVATE": True})
    assert len(offers) == 1
    assert "127.0.0.1: failed: HTTP 404" in caplog.text
