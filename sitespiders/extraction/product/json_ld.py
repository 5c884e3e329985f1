"""Read JSON-LD, including the broken JSON that shops publish."""

import html
import json
import re
from collections.abc import Iterator, Sequence
from decimal import Decimal
from typing import Any

from sitespiders.extraction.product.things import Thing, short_name
from sitespiders.page.elements import Element

_MAX_DEPTH = 30
# json_repair's time grows steeply with length and with brackets left open.
_LONGEST_REPAIR = 40_000
MAX_UNCLOSED = 8
# Bulky, and never about the offer.
_SKIPPED_KEYS = frozenset({"review", "reviews", "description", "@context", "aggregaterating"})
_WRAPPERS = re.compile(r"^(?:\s|\ufeff|//|/\*|\*/|<!\[CDATA\[|<!--)++")
_TRAILING_COMMA = re.compile(r",\s*(?=[}\]])")
_DECIMAL_COMMA = re.compile(r"""(rice"\s*:\s*)(\d[\d.]*,\d[\d.]*)""")
_NEXT_VALUE = re.compile(r"[\s;,]*(?=[{\[])")
_DECODER = json.JSONDecoder(strict=False, parse_float=Decimal)


def json_ld_things(scripts: Sequence[Element]) -> list[Thing]:
    """The top nodes of every block, with references by @id filled in."""
    every_node: list[Thing] = []
    blocks = [
        _normalised(value, every_node, _MAX_DEPTH)
        for script in scripts
        if "ld+json" in script.get("type", "").lower()
        for value in _values(script.text or "")
    ]
    _resolve_references(every_node)
    tops = (top for block in blocks for top in (block if isinstance(block, list) else [block]))
    return [top for top in tops if isinstance(top, dict)]


def _values(text: str) -> list[Any]:
    text = _WRAPPERS.sub("", text).strip()
    if escaped := re.match(r"[\s{\[]*&(amp;)?(?:quot|#0?34|#x22);", text):
        text = html.unescape(html.unescape(text) if escaped[1] else text)
    try:
        return list(_decoded(text))
    except (ValueError, ArithmeticError, RecursionError):
        return _repaired(text)


def _decoded(text: str) -> Iterator[Any]:
    """Each value in `text`: templates print several in one block, or a semicolon after one."""
    value, end = _DECODER.raw_decode(text)
    yield value
    while following := _NEXT_VALUE.match(text, end):
        value, end = _DECODER.raw_decode(text, following.end())
        yield value


def _repaired(text: str) -> list[Any]:
    if not re.search("product|offer", text, re.I):
        return []
    text = text[max(text.find("{"), 0) :] if text[0] not in "{[" else text
    # What follows the last brace may be half a price.
    text = _DECIMAL_COMMA.sub(r'\1"\2"', _TRAILING_COMMA.sub("", text[: text.rfind("}") + 1]))
    try:
        return list(_decoded(text))
    except (ValueError, ArithmeticError, RecursionError):
        unclosed = sum(map(text.count, "{[")) - sum(map(text.count, "}]"))
        if len(text) > _LONGEST_REPAIR or unclosed > MAX_UNCLOSED:
            return []
    from json_repair import loads

    try:
        return [loads(text)]
    except (ValueError, RecursionError):
        return []


def _normalised(value: Any, every_node: list[Thing], depth: int) -> Any:
    if not isinstance(value, list | dict):
        return value
    if not depth:
        return None
    if isinstance(value, list):
        return [_normalised(item, every_node, depth - 1) for item in value]
    node = {
        name: _normalised(item, every_node, depth - 1)
        for key, item in value.items()
        if (name := short_name(str(key))) not in _SKIPPED_KEYS
    }
    if "@type" not in node and "type" in node:
        node["@type"] = node["type"]
    every_node.append(node)
    return node


def _resolve_references(nodes: list[Thing]) -> None:
    """Give each mere reference the properties of its node. The result may hold cycles."""
    named = [node for node in nodes if isinstance(node.get("@id"), str)]
    fullest = {node["@id"]: node for node in sorted(named, key=len)}
    for node in named:
        if node.keys() <= {"@id", "@type"}:
            node.update(fullest[node["@id"]])
    for node in nodes:
        for key in ("offers", "brand", "seller", "isvariantof"):
            if isinstance(node.get(key), str):
                node[key] = fullest.get(node[key], node[key])
