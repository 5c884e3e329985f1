"""Finds the SKU, GTIN, part number and brand in labelled rows and in the address."""

import re
from collections.abc import Iterator
from urllib.parse import parse_qsl, unquote, urlsplit

from sitespiders import vocabulary
from sitespiders.extraction.codes import clean_gtin
from sitespiders.extraction.product.schema_org import clean_markup_text
from sitespiders.extraction.product.sources import ProductSources, find_state_codes
from sitespiders.extraction.product.surroundings import Surroundings
from sitespiders.items import Offer
from sitespiders.page.class_names import get_names
from sitespiders.page.document import Page
from sitespiders.page.lines import Line

# Of labels that start at the same place, the one listed first wins.
_LABELS = {field: f"{field}_label" for field in ("gtin", "mpn", "sku", "brand")}
_BEFORE_LABEL = re.compile(r"[|•(] ?|\d ")
_AFTER_LABEL = re.compile(r"(?![^\W\d])[ .:#°]*(?:- )?")
MAX_BARE_LABEL_LENGTH = 28
_DIGIT_OR_COLON = re.compile(r"[\d:]")
_CODE = re.compile(r"(?=[A-Za-z_./-]*\d)[A-Za-z0-9][\w./-]{1,38}[A-Za-z0-9](?: \d{2,4}\b)*")
_LETTER_CODE = re.compile(r"[A-Z][A-Z_-]{3,30}$")
_ID_PARAMETER = re.compile(
    r"(?:child)?sku|pid|(?:product|prod|item|goods|article)s?[_-]?(?:id|no)|id"
)
_ID_IN_PATH = re.compile(r"(?<![A-Za-z0-9])(?=[A-Z]*\d)[A-Z][A-Z0-9]{7,15}(?![A-Za-z0-9])|\d{5,}")


def find_labelled_codes(around: Surroundings) -> dict[str, str]:
    """Find the first value after each kind of label, such as `EAN: …`, on its line or the next."""
    codes: dict[str, str] = {}
    labelled = {line.place for line in around.sift_lines(*_LABELS.values())}
    for line in around.lines:
        is_possible = line.place in labelled or " " not in line.text
        if not is_possible or line.place <= -12 or len(line.text) > 100:
            continue
        if len(line.text) > MAX_BARE_LABEL_LENGTH and not _DIGIT_OR_COLON.search(line.text):
            continue
        if "sku" not in codes and _is_named_sku(line) and not around.is_neighbour(line.holder):
            codes["sku"] = line.text
        if line.place not in labelled:
            continue
        for field, label, gap in _find_labels(vocabulary.lower(line.text)):
            rest = line.text[gap.end() :]
            if field == "brand" and rest and ":" not in gap[0]:
                continue
            value = _parse_value(field, label, rest or around.get_text_below(line))
            if value and field not in codes and not around.is_neighbour(line.holder):
                codes[field] = value
    return codes


def _find_number_in_url(sources: ProductSources) -> str | None:
    """Find the product's number in its address, where the page has it as a value too."""
    return next((n for n in _list_numbers_in(sources.url) if _is_a_value(n, sources.page)), None)


def _list_numbers_in(url: str) -> Iterator[str]:
    parts = urlsplit(url)
    for key, value in parse_qsl(parts.query):
        if _ID_PARAMETER.fullmatch(key.lower()) and _CODE.fullmatch(value):
            yield value
    for segment in reversed(unquote(parts.path).split("/")):
        if numbers := _ID_IN_PATH.findall(segment):
            yield from sorted(numbers, key=len)[::-1]
            return


def _is_a_value(number: str, page: Page) -> bool:
    """Tell whether the number stands by itself in a text, an attribute or a script, not a link.

    Shop software also names the page's body after its product, as in `postid-77431`.
    """
    if any(number in body.get("class", "") for body in page.root.iterfind("body")):
        return True
    body, wanted = page.response.body, number.encode()
    at = body.find(wanted)
    while at > 0:
        if body[at - 1] in b"\"'>: #([;" and body[at + len(wanted) :][:1] in b"\"'<, \r\n)]};.\\&":
            return True
        at = body.find(wanted, at + 1)
    return False


def _find_labels(text: str) -> Iterator[tuple[str, str, re.Match[str]]]:
    """Yield the field and the words of each label, and the gap that follows it.

    A label opens the line, or follows a separator or another label's number.
    """
    if not vocabulary.pattern(*_LABELS.values()).search(text):
        return
    for start in (0, *(found.end() for found in _BEFORE_LABEL.finditer(text))):
        for field, concept in _LABELS.items():
            ends = (found.end() for found in vocabulary.pattern(concept).match_each(text, start))
            gaps = (_AFTER_LABEL.match(text, end) for end in sorted(ends, reverse=True))
            if gap := next(filter(None, gaps), None):
                yield field, text[start : gap.start()], gap
                break


def _is_named_sku(line: Line) -> bool:
    if " " in line.text or not _CODE.fullmatch(line.text):
        return False
    is_named = any(name.endswith("sku") for name in get_names(line.holder).lower().split())
    return is_named and not any(_find_labels(vocabulary.lower(line.text)))


def _parse_value(field: str, label: str, text: str) -> str | None:
    text = text.lstrip(" :#")
    if field == "brand":
        return clean_markup_text(text) if len(text) <= 40 and ":" not in text else None
    if field == "gtin":
        digits = re.match(r"[\d -]+X?", text)
        prefix = "ISBN " if "isbn" in label.lower() else ""
        return digits and (clean_gtin(prefix + digits[0].strip()) or clean_gtin(text.split()[0]))
    code = _CODE.match(text) or _LETTER_CODE.match(text)
    return code[0] if code else None


def add_codes(
    offer: Offer,
    sources: ProductSources,
    around: Surroundings,
    labelled: dict[str, str],
    number: str | None,
) -> None:
    """Add the codes to a page's only offer. `number` is the markup's productID."""
    if offer.sku and (shown := labelled.get("sku")):
        is_shown = any(offer.sku in line.text for line in around.lines)
        # Shoppers quote the code that they can see, so it wins over an internal one.
        if not is_shown or (shown in sources.url and shown not in offer.sku):
            offer.sku = shown
    _fill_codes(offer, labelled)
    if not (offer.sku and offer.gtin and offer.brand) and offer.name:
        _fill_codes(offer, find_state_codes(sources.page.scripts, offer.name))
    kind, _, code = (number or "").rpartition(":")
    if kind.lower() in ("isbn", "ean", "upc", "gtin"):
        offer.gtin, code = offer.gtin or clean_gtin(code), ""
    spare = sources.opengraph.sku or (code if " " not in code.strip() else None)
    # A barcode is the maker's number for the product, so the shop's own is preferred.
    own = None if clean_gtin(spare) else spare
    offer.sku = offer.sku or own or _find_number_in_url(sources) or spare or None


def _fill_codes(offer: Offer, codes: dict[str, str]) -> None:
    for field, value in codes.items():
        if not getattr(offer, field):
            setattr(offer, field, value)
