"""The Page: one response, parsed once."""

import json
import re
from functools import cached_property, lru_cache
from typing import Any

from lxml import etree
from parsel import Selector
from scrapy.http import TextResponse

from sitespiders.page.document import parsed
from sitespiders.page.elements import Element
from sitespiders.urls import absolute_url

_END_TAGS = re.compile(r"</(?:body|html|BODY|HTML)\s*>")
_EARLY_END = re.compile(rf"{_END_TAGS.pattern}\s*(?:<!--[^>]*>\s*)*(?:<[a-zA-Z]|[^<\s\0])")


class Page:
    """A response, parsed once for all the rules that read it."""

    def __init__(self, response: TextResponse, encoding: str | None = None) -> None:
        stated = encoding is None or response.encoding == encoding or "rendered" in response.flags
        self.response = response if stated else response.replace(encoding=encoding)
        self.url = response.url

    @cached_property
    def is_json(self) -> bool:
        """Judged by the body: shops mislabel their content."""
        if not re.match(r"\s*[\[{]", self.response.text):
            return False
        return self._strict_json is not None

    @cached_property
    def _strict_json(self) -> Any:
        try:
            return json.loads(self.response.text, strict=False)
        except (ValueError, RecursionError):
            return None

    @cached_property
    def data(self) -> Any:
        if self.is_json:
            return self._strict_json
        wrapped = re.match(r"\s*(?:/\*\*/\s*)?[\w$.]+\s*[(=]|\)\]\}'", self.response.text)
        return json_in(self.response.text) if wrapped else None

    @cached_property
    def root(self) -> Element:
        if _EARLY_END.search(self.response.text):  # libxml2 would drop the rest; browsers don't
            return parse_html(_END_TAGS.sub("", self.response.text))
        root = parsed(self.response)
        return root if etree.iselement(root) else parse_html(self.response.text)

    @cached_property
    def base_url(self) -> str:
        base = None if self.is_json else self.root.find(".//base[@href]")
        return (base is not None and absolute_url(self.url, base.get("href"))) or self.url


def parse_html(text: str) -> Element:
    return Selector(text=text, type="html").root


@lru_cache(maxsize=2)
def json_in(text: str) -> Any:
    """The JSON in `text`, or the first object or array in the JavaScript that it is."""
    try:
        return json.loads(text, strict=False)
    except (ValueError, RecursionError):
        import chompjs

        try:
            return chompjs.parse_js_object(str(text), loader_kwargs={"strict": False})
        except (ValueError, RecursionError):
            return None
