"""Crawls of the demo shops, well-behaved and hostile."""

import pytest

from sitespiders.demo import LASTING, QUERY, Hostility, running_shops
from sitespiders.items import offer_key
from sitespiders.outcomes import Status
from tests.crawls import run


def search(shops, query, **settings):
    settings |= {"DESCRIPTIONS_DIR": shops.descriptions_dir, "ALLOW_PRIVATE": shops.allow_private}
    return run("site", settings, query=query)


def prices(offers, site):
    return sorted((offer.url, offer.price) for offer in offers if offer.site == site)


def assert_nothing_lost_in_silence(result, truth):
    assert len(set(map(offer_key, result.offers))) == len(result.offers)
    for outcome in result.outcomes:
        found, wanted = prices(result.offers, outcome.site), prices(truth, outcome.site)
        assert set(found) <= set(wanted)
        assert len(set(found)) == len(found)
        if outcome.status == Status.OK or outcome.whole_queries:
            assert found == wanted
        else:
            assert outcome.failed_pages or "MAX_PAGES" in outcome.cause


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_transient_faults(seed):
    hostile = Hostility(seed, retry_after=0, slow_seconds=3)
    with running_shops(hostile=hostile, free_ports=True) as shops:
        result = search(shops, "*", TIMEOUT=1)
        assert_nothing_lost_in_silence(result, shops.true_offers("*"))
    assert result.stats["retry/count"] > 0
    assert sum(outcome.status == Status.OK for outcome in result.outcomes) >= 2


@pytest.mark.parametrize("fault", LASTING)
def test_lasting_faults(fault):
    with running_shops(hostile=Hostility(1, 1, (fault,)), free_ports=True) as shops:
        for path in shops.descriptions_dir.glob("*.yaml"):
            path.write_text(f"{path.read_text(encoding='utf-8')}\nMAX_PAGES: 15", encoding="utf-8")
        result = search(shops, QUERY, PAGE_MAX_BYTES=1_000_000)
        assert_nothing_lost_in_silence(result, shops.true_offers(QUERY))
    statuses = {outcome.status for outcome in result.outcomes}
    assert Status.NO_RESULTS not in statuses
    assert fault != "wrong_type" or statuses == {Status.OK}
