"""Carries what found each line of a list from one run to the next.

The history and the cache each keep a copy, so that either may be off. A hint only says what to ask
first, so one that is stale or lost costs requests and no answer.
"""

import json
from collections.abc import Callable, Mapping
from contextlib import suppress
from datetime import UTC, datetime
from hashlib import blake2b

from scrapy import signals
from scrapy.crawler import Crawler
from scrapy.utils.asyncio import run_in_thread

from sitespiders import limits
from sitespiders.comparison.lookup.plan import Hint, ShopPlan
from sitespiders.history.location import HistoryError, get_history_url
from sitespiders.middlewares.cache.page_cache import CacheMiddleware
from sitespiders.middlewares.cache.storage import CacheStorage, Slot
from sitespiders.spiders.options import DescribedShop
from sitespiders.urls import site_and_port

# By a line's key: its hint, and the day on which a search last gave that.
Stored = dict[str, tuple[Hint, int]]


class HintStore:
    """Gives each shop's plan the hints of earlier runs, and stores the plan's own at the end."""

    def __init__(
        self,
        crawler: Crawler,
        shops: Mapping[str, DescribedShop],
        get_plan: Callable[[str], ShopPlan],
        history_url: str | None,
    ) -> None:
        self._crawler, self._shops, self._get_plan = crawler, shops, get_plan
        self._url = history_url or get_history_url(crawler.settings)
        self._today = datetime.now(UTC).toordinal()
        # Two projects may give one id to different shops.
        self._keys = {site: _digest(site, site_and_port(s.address)) for site, s in shops.items()}
        self._stored: dict[str, Stored] = {}
        crawler.signals.connect(self._load, signals.spider_opened)
        crawler.signals.connect(self._save, signals.spider_closed)

    async def _load(self) -> None:
        texts = await run_in_thread(self._read_history)
        for site, key in self._keys.items():
            cache, plan = self._get_cache(site), self._get_plan(site)
            saved = texts.get(key) or (cache.get(Slot(key.encode())) if cache else None)
            self._stored[site] = stored = {
                line: (Hint(*hint), day)
                for line, (hint, day) in json.loads(saved or "{}").items()
                if self._today - day <= limits.SEARCH_HINT_DAYS
            }
            lines = enumerate(_list_line_keys(plan))
            plan.remember({place: stored[line][0] for place, line in lines if line in stored})

    async def _save(self) -> None:
        texts = {}
        for site, stored in self._stored.items():
            plan, key = self._get_plan(site), self._keys[site]
            lines = _list_line_keys(plan)
            for place, hint in plan.hints.items():
                # A page that stood in for a search is left to expire, so that the search is sent.
                if not (hint.url and lines[place] in stored and stored[lines[place]][0] == hint):
                    stored[lines[place]] = hint, self._today
            if stored:
                texts[key] = json.dumps(stored)
                if cache := self._get_cache(site):
                    cache.put(Slot(key.encode()), texts[key].encode())
        await run_in_thread(self._write_history, texts)

    def _read_history(self) -> dict[str, str]:
        if self._url and self._keys:
            from sitespiders.history.search_hints import load_hints

            with suppress(HistoryError):  # whoever records the prices tells the user
                return load_hints(self._url, self._keys.values())
        return {}

    def _write_history(self, texts: dict[str, str]) -> None:
        if self._url and texts:
            from sitespiders.history.search_hints import save_hints

            with suppress(HistoryError):
                save_hints(self._url, texts)

    def _get_cache(self, site: str) -> CacheStorage | None:
        cache = self._crawler.get_downloader_middleware(CacheMiddleware)
        return cache.storage if cache and not self._shops[site].description.is_private else None


def _list_line_keys(plan: ShopPlan) -> list[str]:
    finder = plan.lines.finder
    kind = finder.takes_any_product
    return [_digest(kind, line.name, line.gtin, line.mpn, line.sku) for line in finder.lines]


def _digest(*parts: object) -> str:
    return blake2b(ascii(parts).encode(), digest_size=12).hexdigest()
