"""The demo shops, with the settings that point a search at them."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

from scrapy.settings import BaseSettings

from sitespiders.demo.running import Shops, running_shops
from sitespiders.middlewares.browser.executable import NoChromium, find_chromium


@contextmanager
def demo_shops(settings: BaseSettings) -> Iterator[Shops]:
    with running_shops(javascript=_has_chromium(settings)) as shops:
        settings.set("DESCRIPTIONS_DIR", str(shops.descriptions_dir), "cmdline")
        settings.set("ALLOW_PRIVATE", shops.allow_private, "cmdline")
        # Made-up prices stay out of the user's history and cache, unless they ask.
        settings.set("HISTORY_URL", "", "spider")
        settings.set("HTTPCACHE_ENABLED", False, "spider")
        settings.set("HTTPPROXY_ENABLED", False, "spider")
        yield shops


def _has_chromium(settings: BaseSettings) -> bool:
    try:
        find_chromium(settings)
    except NoChromium as missing:
        print(f"Left out glimmerbox, the JavaScript shop: {missing}.", file=sys.stderr)
        return False
    return True
