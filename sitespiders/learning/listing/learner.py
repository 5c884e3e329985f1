"""Learns a description from one page of results: chooses the list, then tries the rules."""

import re
from collections import Counter
from collections.abc import Container, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

from pydantic import PrivateAttr
from scrapy.http import TextResponse

from sitespiders.description.model import Description
from sitespiders.description.rules import normalize_field_name
from sitespiders.description.yaml_loader import load_description
from sitespiders.errors import InputError
from sitespiders.extraction.rules.field_values import FieldReader
from sitespiders.extraction.rules.offers import extract
from sitespiders.items import FIELDS, SOLD_OUT, Offer
from sitespiders.learning.confidence import (
    DOUBT_WEIGHTS,
    Doubt,
    compute_confidence,
    list_sentences,
)
from sitespiders.learning.listing.hints import Example, Hints, compact_text
from sitespiders.learning.listing.html_lists import HtmlList, draft_split_policy, find_html_list
from sitespiders.learning.listing.induction import DraftPolicy, unwrap_single
from sitespiders.learning.listing.json_lists import JsonList, find_json_list
from sitespiders.learning.listing.pager import learn_next_rules
from sitespiders.learning.listing.unusable_pages import (
    FULL_PAGE,
    check_are_results,
    check_is_readable,
    explain_no_list,
)
from sitespiders.learning.search.addresses import find_query
from sitespiders.learning.shop_name import find_shop_name
from sitespiders.page.class_names import names_say
from sitespiders.page.document import MAX_MAIN_TEXT, Page
from sitespiders.page.shown_text import get_spaced_text
from sitespiders.prices.currencies import THREE_DECIMALS
from sitespiders.urls import is_web_url, without_secrets

EVERY_PAGE = "."
# So few rows in the HTML may be teasers, with the results in the page's JSON.
MAX_TEASERS = 6
MIN_PRICED_ROWS = 3
MIN_ROWS_FOR_SURE_RULES = 4
# How many times as long another list must be to replace the one with currency signs in the HTML.
LENGTH_RATIOS = {"in JSON": 1.5, "without currency signs": 2.0}
MAX_SHARE_LACKING_FIELD = 0.1

_EXAMPLE_FIELDS = ("name", "price", "regular_price")
# One locale for each way to mark decimals.
_FALLBACK_LOCALES = ("de", "en")
_OTHER_DOLLARS = re.compile(r"\b(AUD|CAD|NZD|SGD|HKD|MXN|GST|HST)\b")
_US_DOLLARS = Doubt(
    'The page says only "$", which was taken as USD; if not, change CURRENCY.',
    DOUBT_WEIGHTS["the currency is unknown or guessed"],
)
NO_CURRENCY = Doubt(
    "The page doesn't tell its currency; add CURRENCY.",
    DOUBT_WEIGHTS["the currency is unknown or guessed"],
)
_NO_SIGNS = Doubt(
    "The numbers taken as prices have no currency sign; check them.",
    DOUBT_WEIGHTS["prices have no currency sign"],
)


@dataclass(frozen=True)
class LearntListing:
    """A description's keys, and what they make of the page that they were learnt from."""

    written: dict[str, Any]
    description: Description
    offers: list[Offer]
    confidence: float
    doubts: list[str]


class LearntDescription(Description):
    """A description with no file to keep a sample beside. It holds its offers for `repair`."""

    _offers: list[Offer] = PrivateAttr(default_factory=list)

    @classmethod
    def from_listing(cls, listing: LearntListing) -> "LearntDescription":
        description = cls.model_validate(listing.written).with_source(None, None, listing.written)
        description._offers = listing.offers
        return description

    @property
    def offers(self) -> list[Offer]:
        return self._offers


def learn(response: TextResponse) -> Description:
    """Return a description that reads this page of results, and others like it.

    Raises InputError, with the cause, where the page has no list of products.
    """
    return LearntDescription.from_listing(learn_listing(response))


def learn_listing(
    response: TextResponse,
    examples: Mapping[str, str] | None = None,
    query: str | None = None,
    empty_result: TextResponse | None = None,
) -> LearntListing:
    """Learn a page of results.

    `examples` are one product's name, price or regular_price, as the page shows them.
    `empty_result` is the shop's answer to a query that finds nothing.
    """
    check_is_readable(response)
    page = Page(response)
    hints = Hints(query or find_query(response.url), _parse_example(page, examples or {}))
    if empty_result and (empty_page := Page(empty_result)).is_html:
        hints = replace(hints, empty_page=empty_page)
    listing = _learn_page(page, hints)
    if listing and not page.is_json and _has_odd_decimals(listing):
        listing = _learn_in_other_locale(page, hints, examples or {}) or listing
    if not listing or not listing.offers:
        raise explain_no_list(page, hints)
    if not examples and len(listing.offers) < FULL_PAGE:
        check_are_results(page, hints, listing.offers)
    return listing


def _parse_example(page: Page, examples: Mapping[str, str]) -> Example:
    given: dict[str, Any] = {}
    for written, value in examples.items():
        field = normalize_field_name(written)
        if field not in _EXAMPLE_FIELDS:
            raise InputError(f"an example is one of {', '.join(_EXAMPLE_FIELDS)}, not {written!r}")
        given[field] = value.strip() if field == "name" else FieldReader(page).read_amount(value)
        if not given[field]:
            raise InputError(f"the example's {field} can't be {value!r}")
    return Example(**given)


def _learn_page(page: Page, hints: Hints) -> LearntListing | None:
    results, draft = find_results(page, hints), None
    if not (page.is_json or isinstance(results, JsonList) or hints.example.name):
        rows_found = results.priced_row_count if results and not results.is_in_side_box else 0
        draft = draft_split_policy(page, hints, min_products=rows_found)
    draft = draft or (results.draft_policy() if results else None)
    return _build_listing(page, draft, hints) if draft else None


def _learn_in_other_locale(
    page: Page, hints: Hints, examples: Mapping[str, str]
) -> LearntListing | None:
    """Try the other decimal mark: a template that misstates its language would shrink 1.299 €."""
    for locale in _FALLBACK_LOCALES:
        other = Page(page.response, locale=locale, currency=page.currency)
        listing = _learn_page(other, replace(hints, example=_parse_example(other, examples)))
        if listing and listing.offers and not _has_odd_decimals(listing):
            return listing
    return None


def _has_odd_decimals(listing: LearntListing) -> bool:
    """Tell whether thousands seem to have been read as three decimals.

    Screws do cost 1.125, but then others on the page cost less than 1 or have cents.
    """
    offers = (offer for offer in listing.offers if offer.currency not in THREE_DECIMALS)
    prices = [offer.price for offer in offers if offer.price]
    exponents = Counter(price.as_tuple().exponent for price in prices)
    return exponents[-3] > exponents[-2] and min(prices) >= 1


# Choosing between the list in the HTML and one in JSON


def find_results(page: Page, hints: Hints, whole_cards: bool = False) -> HtmlList | JsonList | None:
    """Find the page's results. What the shopper sees wins, unless it is only a few teasers."""
    shown = None if page.is_json else find_html_list(page, hints, whole_cards)
    if shown and shown.priced_row_count > MAX_TEASERS and not shown.is_contested:
        return shown
    in_json = find_json_list(page, _add_shown_prices(hints, shown))
    if in_json and (not shown or _is_better(in_json, shown)):
        return in_json
    if page.is_json or (shown and not _is_weak(shown)):
        return shown
    return _find_unsigned_list(page, hints, whole_cards, shown) or shown


def _add_shown_prices(hints: Hints, shown: HtmlList | None) -> Hints:
    """Add the prices of the few shown rows, which tell which of the JSON's a shopper sees."""
    if hints.known or not shown or shown.is_in_side_box:
        return hints
    prices = (row.current[0].amount for row in shown.fields.prices if row.current)
    return replace(hints, shown_prices=frozenset(prices))


def _is_better(in_json: JsonList, shown: HtmlList) -> bool:
    is_longer = in_json.fields.row_count > LENGTH_RATIOS["in JSON"] * len(shown.fields.rows)
    return shown.is_in_side_box or (is_longer and not names_say(in_json.path, "variants_key"))


def _is_weak(shown: HtmlList) -> bool:
    enough = max(MIN_PRICED_ROWS, len(shown.fields.rows) / 2)
    return shown.is_in_side_box or shown.priced_row_count < enough


def _find_unsigned_list(
    page: Page, hints: Hints, whole_cards: bool, signed: HtmlList | None
) -> HtmlList | None:
    """Find a fuller list whose prices have no currency sign."""
    found = find_html_list(page.with_unsigned_prices(), hints, whole_cards)
    if not found or _is_weak(found):
        return None
    rows_to_beat = signed.priced_row_count if signed and not signed.is_in_side_box else 0
    if found.priced_row_count < LENGTH_RATIOS["without currency signs"] * rows_to_beat:
        return None
    return replace(found, doubts=[*found.doubts, _NO_SIGNS])


# From a policy to a description


def _build_listing(page: Page, draft: DraftPolicy, hints: Hints) -> LearntListing:
    response = page.response
    policy = {"POLICY": {EVERY_PAGE: draft.rules}}
    currencies = Counter(offer.currency for offer in extract(load_description(policy), response))
    currency = next((code for code, _ in currencies.most_common() if code), None)
    is_usd_guessed = not currency and _is_in_plain_dollars(page)
    next_rules = draft.next_rules or ([] if page.is_json else learn_next_rules(page))
    keys: dict[str, Any] = {
        "NAME": find_shop_name(page),
        "QHANDL": without_secrets(response.url) if is_web_url(response.url) else None,
        "METHOD": "PLAIN",
        "LOCALE": page.locale if _is_valid_locale(page.locale) else None,
        "CURRENCY": "USD" if is_usd_guessed else currency,
        "NEXT": [[EVERY_PAGE, unwrap_single(next_rules)]] if next_rules else None,
    }
    written = {key: value for key, value in keys.items() if value} | policy
    description = load_description(written)
    offers = extract(description, response)
    doubts = [*draft.doubts, *iter_offer_doubts(offers, page)]
    if not any(_is_as_in_example(offer, hints.example) for offer in offers):
        weight = DOUBT_WEIGHTS["no row is as the example says"]
        doubts.append(Doubt("No row came out as the example says.", weight))
    if is_usd_guessed:
        doubts.append(_US_DOLLARS)
    confidence = compute_confidence(doubts)
    return LearntListing(written, description, offers, confidence, list_sentences(doubts))


def _is_in_plain_dollars(page: Page) -> bool:
    """Tell whether an English page has dollars, and names no country and no other dollar."""
    if page.is_json or page.locale not in (None, "en"):
        return False
    signs = [tag.sign for tag in page.get_price_tags(page.root) if tag.has_sign]
    is_mostly_dollars = signs.count("$") > len(signs) / 2
    return is_mostly_dollars and not _OTHER_DOLLARS.search(
        get_spaced_text(page.root, MAX_MAIN_TEXT)
    )


def _is_valid_locale(locale: str | None) -> bool:
    """Tell whether LOCALE takes it. Pages claim languages that don't exist, such as "jp"."""
    try:
        load_description({"LOCALE": locale})
    except InputError:
        return False
    return not str(locale).startswith("und")


def iter_offer_doubts(
    offers: list[Offer], page: Page, fields: Container[str] = FIELDS
) -> Iterator[Doubt]:
    """Yield what looks wrong with these `fields` of the offers that rules gave."""
    page_url = without_secrets(page.url)
    lacking = {
        "name": sum(not offer.name for offer in offers),
        "url": sum(offer.url == page_url for offer in offers),
        "price": sum(not offer.price and offer.availability not in SOLD_OUT for offer in offers),
    }
    for field, count in lacking.items():
        if field in fields and count > MAX_SHARE_LACKING_FIELD * len(offers):
            weight = DOUBT_WEIGHTS[f"no {field} in all rows"] * count / len(offers)
            yield Doubt(f"{count} of {len(offers)} rows have no {field}.", weight)
    if "name" in fields and len({offer.name for offer in offers}) < len(offers) / 2:
        weight = DOUBT_WEIGHTS["rows share their names"]
        yield Doubt("Most rows have the same name as another.", weight)
    if len(offers) < MIN_ROWS_FOR_SURE_RULES:
        sentence = f"The page has only {len(offers)} rows; a fuller one gives surer rules."
        yield Doubt(sentence, DOUBT_WEIGHTS["few rows"])
    if any(offer.price and not offer.currency for offer in offers):
        yield NO_CURRENCY


def _is_as_in_example(offer: Offer, example: Example) -> bool:
    return (
        compact_text(example.name) in compact_text(offer.name)
        and example.price in (None, offer.price)
        and example.regular_price in (None, offer.regular_price)
    )
