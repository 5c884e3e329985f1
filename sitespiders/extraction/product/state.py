"""Read the product from the state that a page's scripts carry."""

import re
from collections.abc import Iterator, Sequence
from decimal import Decimal

from sitespiders.extraction.cleaning import clean_gtin
from sitespiders.extraction.product.things import clean_text
from sitespiders.page.elements import Element
from sitespiders.prices.parsing import machine_amount

_STATE_KEYS = {
    "sku": r"(?:product_?)?sku",
    "gtin": r"gtin(?:8|1[234])?|ean(?:13)?|upc|barcode",
    "mpn": r"mpn",
    "brand": r"brand(?:_?name)?|vendor",
}
_STATE_PAIR = re.compile(
    r'"(?:'
    + "|".join(f"(?P<{field}>{keys})" for field, keys in _STATE_KEYS.items())
    + r')\\?" ?: ?(?:\{\\?"name\\?": ?)?(?:\\?"(?P<text>[^"\\]{1,60})\\?"|(?P<digits>\d{3,14})\b)',
    re.I,
)
_STATE_REACH = 1_500
_PRICE_PAIR = re.compile(
    r'"(?:sale_?|current_?|final_?)?price\\?" ?: ?(?:\{\\?"(?:amount|value)\\?": ?)?\\?"?([\d.]+)',
    re.I,
)


def state_codes(scripts: Sequence[Element], name: str) -> dict[str, str]:
    """Codes in the page's scripts, from the object that carries the product's name."""
    codes: dict[str, str] = {}
    for text in _objects_naming(scripts, name):
        values: dict[str, set[str]] = {}
        for pair in _STATE_PAIR.finditer(text):
            field = next(name for name in _STATE_KEYS if pair[name])
            stated = pair["text"] or pair["digits"]
            if value := clean_gtin(stated) if field == "gtin" else clean_text(stated):
                values.setdefault(field, set()).add(value)
        codes = {field: each.pop() for field, each in values.items() if len(each) == 1} | codes
    return codes


def state_price(scripts: Sequence[Element], name: str) -> Decimal | None:
    """The one price that scripts give the product. A whole number may be cents, and is none."""
    stated = {text for each in _objects_naming(scripts, name) for text in _PRICE_PAIR.findall(each)}
    amounts = set(map(machine_amount, stated))
    return amounts.pop() if len(amounts) == 1 and any("." in text for text in stated) else None


def _objects_naming(scripts: Sequence[Element], name: str) -> Iterator[str]:
    """The text of each script object with `name` as a value."""
    # Scripts escape quotes and accents in many ways, so only a plain stretch is looked for.
    plain = max(re.findall(r"[\w .,-]+", name, re.A), key=len, default="")
    if len(plain) < 6:
        return
    opening, closing = '"' * name.startswith(plain), r'\\?"' * name.endswith(plain)
    for script in scripts:
        text = script.text or ""
        if plain not in text or "ld+json" in script.get("type", ""):
            continue
        if found := re.search(f"{opening}{re.escape(plain)}{closing}", text):
            yield _enclosing_object(text, found.start())


def _enclosing_object(text: str, at: int) -> str:
    start, depth = max(at - _STATE_REACH, 0), 0
    for brace in reversed(list(re.finditer(r"[{}]", text[start:at]))):
        depth += 1 if brace[0] == "}" else -1
        if depth < 0:
            start += brace.start()
            break
    end, depth = at + 2 * _STATE_REACH, 0
    for brace in re.finditer(r"[{}]", text[at:end]):
        depth += 1 if brace[0] == "{" else -1
        if depth < 0:
            end = at + brace.end()
            break
    return text[start:end]
