"""The Scrapy add-on, which puts our components and defaults beside a project's own."""

import os
from collections.abc import Iterable, Mapping
from typing import Any

from scrapy.settings import BaseSettings, Settings
from scrapy.settings import default_settings as scrapy_defaults
from scrapy.utils.python import global_object_name

from sitespiders import default_settings

SPIDER_MODULE = "sitespiders.spiders"

_DEFAULTS = {name: value for name, value in vars(default_settings).items() if name.isupper()}
_OWN_SETTINGS = [name for name in _DEFAULTS if not hasattr(scrapy_defaults, name)]
_OUTPUT_SETTINGS = ["ITEM_PIPELINES", "FEED_EXPORTERS", "FEED_STORAGES", "EXTENSIONS"]
# Our spiders count depth and judge links themselves, and these would overrule them.
_REPLACED_SPIDER_MIDDLEWARES = (
    "scrapy.spidermiddlewares.depth.DepthMiddleware",
    "scrapy.spidermiddlewares.metacopy.MetaCopyDetectionMiddleware",
    "scrapy.spidermiddlewares.urllength.UrlLengthMiddleware",
)
_CONSOLES = {
    "REMOTE_CONTROL_ENABLED": "scrapy.extensions.remote_control.RemoteControl",
    "TELNETCONSOLE_ENABLED": "scrapy.extensions.telnet.TelnetConsole",
}


class Addon:
    """Adds the `site` and `product` spiders, and our pipelines and feed formats for all spiders.

    A project's own spiders download as before, unless it sets GUARD_ALL_SPIDERS.
    """

    @classmethod
    def update_pre_crawler_settings(cls, settings: BaseSettings) -> None:
        # First, so that a project's own spider of the same name wins.
        modules = dict.fromkeys([SPIDER_MODULE, *settings.getlist("SPIDER_MODULES")])
        settings.set("SPIDER_MODULES", list(modules), settings.getpriority("SPIDER_MODULES") or 0)
        _add_defaults(settings, _OWN_SETTINGS)

    def update_settings(self, settings: Settings) -> None:
        _add_defaults(settings, [*_OWN_SETTINGS, *_OUTPUT_SETTINGS])
        if settings.getbool("GUARD_ALL_SPIDERS"):
            add_all_defaults(settings)


def add_all_defaults(settings: BaseSettings) -> None:
    """Add every component and default of ours, those about downloading too."""
    _add_defaults(settings, _DEFAULTS)
    # Cookie handling would otherwise download a list of public suffixes.
    os.environ.setdefault("TLDEXTRACT_PUBLIC_SUFFIX_LIST_URLS", "")
    for switch, extension in _CONSOLES.items():
        if not settings.getbool(switch):
            # Scrapy imports even a disabled extension, and these take a tenth of a short crawl.
            settings["EXTENSIONS_BASE"].pop(extension, None)


def configure_shop_spider(settings: BaseSettings) -> None:
    """Give one of our spiders all that it needs, whichever project runs it."""
    add_all_defaults(settings)
    for middleware in _REPLACED_SPIDER_MIDDLEWARES:
        settings["SPIDER_MIDDLEWARES"].set(middleware, None, "cmdline")
    settings.set("SCHEDULER_PRIORITY_QUEUE", "sitespiders.spiders.queue.ShopQueue", "spider")
    if settings["JOBDIR"]:
        settings.set("SCHEDULER", "sitespiders.spiders.queue.MemoryScheduler", "spider")
        settings["EXTENSIONS"].set("scrapy.extensions.spiderstate.SpiderState", None, "cmdline")


def _add_defaults(settings: BaseSettings, names: Iterable[str]) -> None:
    for name in names:
        if isinstance(table := settings[name], BaseSettings):
            _add_entries(table, _DEFAULTS[name])
        else:
            settings.set(name, _DEFAULTS[name], "addon")


def _add_entries(table: BaseSettings, entries: Mapping[str, Any]) -> None:
    """Add to a table of components those that the project doesn't name, by path or by class."""
    named = {key if isinstance(key, str) else global_object_name(key) for key in table}
    for key, value in entries.items():
        if key not in named:
            table.set(key, value, "addon")
