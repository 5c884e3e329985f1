"""One crawl's hold on the cache."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Self

from platformdirs import user_cache_path
from scrapy import signals
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured
from scrapy.http import TextResponse

from sitespiders import limits
from sitespiders.extraction.content import PageContent
from sitespiders.middlewares.cache import results
from sitespiders.middlewares.cache.store import Slot, Store
from sitespiders.outcomes import Status
from sitespiders.spiders.arguments import number

# In a request's meta: the slots of its page, and of the redirects that led to it.
TRAIL = "cache_trail"


class Cache:
    def __init__(self, crawler: Crawler) -> None:
        settings = crawler.settings
        self.stats = crawler.stats
        folder = settings["HTTPCACHE_DIR"] or user_cache_path("sitespiders", appauthor=False)
        size = number("HTTPCACHE_MAX_BYTES", settings["HTTPCACHE_MAX_BYTES"], int, least=1)
        self.store = Store(Path(folder).expanduser(), size or limits.HTTPCACHE_MAX_BYTES)
        # By id(), with the recipe itself held so that its id is not used again.
        self._recipes: dict[int, tuple[object, bytes | None]] = {}
        crawler.signals.connect(self.store.close, signals.engine_stopped)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        if not crawler.settings.getbool("HTTPCACHE_ENABLED"):
            raise NotConfigured
        return cls(crawler)

    def content(
        self, response: TextResponse, read: Callable[[], PageContent], recipe: tuple[object, ...]
    ) -> PageContent:
        """What `read` gives, or gave before. `recipe` is all that it uses besides the page."""
        keys = [self._recipe_key(part) for part in recipe]
        slot = Slot(results.result_key(b"".join(filter(None, keys)), response))
        if all(keys) and (stored := self.store.get(slot)):
            self.stats.inc_value("resultcache/hit")
            return results.from_bytes(stored)
        self.stats.inc_value("resultcache/miss")
        content = read()
        if content.error and content.error.status in (Status.BLOCKED, Status.FAILED):
            # Only reading shows that an answer is broken JSON, say, or a soft 404.
            self.forget(response.meta.get(TRAIL, ()))
        elif all(keys):
            with suppress(TypeError):
                self.store.put(slot, results.to_bytes(content))
        return content

    def forget(self, trail: tuple[Slot, ...]) -> None:
        for slot in trail:
            self.store.delete(slot)

    def _recipe_key(self, part: object) -> bytes | None:
        if id(part) not in self._recipes:
            self._recipes[id(part)] = part, results.recipe_key(part)
        return self._recipes[id(part)][1]
