"""Fill `affiliate_url` from the AFFILIATE setting."""

from collections.abc import Mapping
from typing import Any, Self
from urllib.parse import parse_qsl, unquote_plus, urlencode, urlsplit

from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured

from sitespiders.errors import InputError
from sitespiders.items import Offer
from sitespiders.spiders.arguments import mapping_setting


class AffiliatePipeline:
    def __init__(self, rules: Mapping[str, Any], tag: str | None = None) -> None:
        self.rules = {
            host.lower().strip("."): _parameters(host, rule, tag) for host, rule in rules.items()
        }

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        if not (rules := mapping_setting(crawler.settings, "AFFILIATE")):
            raise NotConfigured
        return cls(rules, getattr(crawler.spider, "tag", None))

    def process_item(self, item: Any) -> Any:
        if isinstance(item, Offer) and (parameters := self._rule_for(item.url)):
            url = urlsplit(item.url)
            pairs = filter(None, url.query.split("&"))
            kept = [pair for pair in pairs if unquote_plus(pair.split("=")[0]) not in parameters]
            query = "&".join([*kept, urlencode(parameters, doseq=True)])
            item.affiliate_url = url._replace(query=query).geturl()
        return item

    def _rule_for(self, url: str) -> dict[str, Any] | None:
        """Find the rule of the longest suffix of the host, cut at a dot."""
        labels = (urlsplit(url).hostname or "").rstrip(".").split(".")
        suffixes = (".".join(labels[start:]) for start in range(len(labels)))
        return next((self.rules[suffix] for suffix in suffixes if suffix in self.rules), None)


def _parameters(host: str, rule: Any, tag: str | None) -> dict[str, Any]:
    try:
        pairs = parse_qsl(rule.lstrip("?"), strict_parsing=True) if isinstance(rule, str) else rule
        parameters = dict(pairs or {})
    except (TypeError, ValueError):
        raise InputError(f'AFFILIATE: {host} needs parameters, like {{"tag": "me"}}') from None
    if tag and len(parameters) == 1:
        return dict.fromkeys(parameters, tag)
    return {name: value for name, value in parameters.items() if value not in (None, "")}
