"""The options that a shop's requests are made with."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self

from scrapy.settings import BaseSettings

from sitespiders import limits
from sitespiders.description.field_types import check_proxy
from sitespiders.description.model import Description, Render
from sitespiders.description.search_request import build_search_request
from sitespiders.errors import InputError
from sitespiders.extraction.rules.offers import get_policies
from sitespiders.extraction.rules.policies import is_listing
from sitespiders.formats.scalars import parse_number
from sitespiders.spiders.link_rules import LinkRules
from sitespiders.urls import site_and_port


@dataclass(frozen=True)
class DownloadOptions:
    """Per-site delay, concurrency, timeout, proxy, robots.txt and rendering."""

    delay: float
    concurrency: int
    timeout: float
    proxy: str | None = field(default=None, repr=False)
    obey_robots: bool = True
    render: Render | None = None
    # The key in the spider's `secrets` of the HEADERS, COOKIES, login and SESSION to use.
    secrets: str | None = None
    is_private: bool = False
    # The run's settings that override every description.
    overrides: dict[str, Any] = field(default_factory=dict, repr=False)

    @classmethod
    def from_settings(cls, settings: BaseSettings) -> Self:
        overrides: dict[str, Any] = {}
        if timeout := parse_number("TIMEOUT", settings["TIMEOUT"], float, least=0.001):
            overrides["timeout"] = timeout
        if (proxy := settings["HTTP_PROXY"]) is not None:
            overrides["proxy"] = _checked_proxy(proxy) if proxy else None
        at_once = "CONCURRENT_REQUESTS_PER_DOMAIN"
        defaults = cls(
            delay=parse_number("DOWNLOAD_DELAY", settings["DOWNLOAD_DELAY"], float) or 0,
            concurrency=min(
                parse_number(at_once, settings[at_once], int, 1) or 1, limits.MAX_CONCURRENCY
            ),
            timeout=parse_number("DOWNLOAD_TIMEOUT", settings["DOWNLOAD_TIMEOUT"], float, 0.001)
            or 10,
            overrides=overrides,
        )
        return replace(defaults, **overrides)

    def for_description(self, description: Description) -> Self:
        stated: dict[str, Any] = {
            "delay": description.delay,
            "concurrency": description.concurrency,
            "timeout": description.timeout,
            "proxy": description.http_proxy,
            "obey_robots": description.robots == "obey",
            "render": description.render,
            "secrets": description.site,
            "is_private": description.is_private,
        }
        given = {name: value for name, value in stated.items() if value is not None}
        return replace(self, **given | self.overrides)

    def meta(self, site: str) -> dict[str, Any]:
        meta = {"download_slot": site, "delay": self.delay, "download_timeout": self.timeout}
        optional = {
            "proxy": self.proxy,
            "dont_obey_robotstxt": not self.obey_robots,
            "render": self.render,
            "secrets": self.secrets,
            "dont_cache": self.is_private,
        }
        return meta | {name: value for name, value in optional.items() if value}


def _checked_proxy(url: str) -> str:
    try:
        return check_proxy(url)
    except ValueError as error:
        raise InputError(f"HTTP_PROXY: {error}") from None


@dataclass(frozen=True)
class DescribedShop:
    """A description, with its download options and link rules settled for this run."""

    description: Description
    download_options: DownloadOptions
    link_rules: LinkRules

    @classmethod
    def of(
        cls, description: Description, defaults: DownloadOptions, default_depth: int | None
    ) -> Self:
        depth = default_depth if description.depth is None else description.depth
        rules = LinkRules(description.max_pages, depth, description.exclude, description.offsite)
        return cls(description, defaults.for_description(description), rules)

    @property
    def address(self) -> str:
        return build_search_request(self.description, None).url

    def options(
        self, url: str, home_sites: set[str], page_encoding: str = "utf-8"
    ) -> dict[str, Any]:
        """Build a Request's arguments. A middleware adds HEADERS and COOKIES."""
        description = self.description
        encoding = description.encoding or page_encoding
        options: dict[str, Any] = {"headers": {}, "encoding": encoding}
        if description.locale and site_and_port(url) in home_sites:
            options["headers"]["Accept-Language"] = description.locale.replace("_", "-")
        return options

    @property
    def is_same_for_all_queries(self) -> bool:
        """Is it a catalogue, which many queries need read only once?"""
        description = self.description
        has_query = description.needs_query or description.has_query_in_next
        return description.catalogue and not has_query

    def is_detail(self, url: str) -> bool:
        """Is this a page that some listing's row may yet lead to?"""
        policies = get_policies(self.description, url)
        return self._has_listings and bool(policies) and not any(map(is_listing, policies))

    def may_be_results(self, url: str) -> bool:
        """Is this a listing, or a page that only leads to others?"""
        policies = get_policies(self.description, url)
        if policies:
            return any(map(is_listing, policies))
        return any(entry.on.search(url) for entry in self.description.next)

    @cached_property
    def _has_listings(self) -> bool:
        return any(is_listing(policy) for _, policy in self.description.policy)
