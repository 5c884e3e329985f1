"""From one page of results to a description of its shop."""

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
from sitespiders.learning.listing.choice import results_of
from sitespiders.learning.listing.drafts import CannotLearn, Doubt, Draft, confidence_despite
from sitespiders.learning.listing.hints import Example, Hints, folded, query_in
from sitespiders.learning.listing.induction import as_written
from sitespiders.learning.listing.markup import ShownList
from sitespiders.learning.listing.pager import next_rules
from sitespiders.learning.listing.refusals import (
    FULL_PAGE,
    refuse_suggestions,
    refuse_wall,
    why_no_list,
)
from sitespiders.learning.listing.scripted import ScriptedList
from sitespiders.learning.listing.split_rows import split_draft
from sitespiders.page.document import MAX_MAIN_TEXT, Page
from sitespiders.page.shown_text import get_spaced_text
from sitespiders.prices.currencies import THREE_DECIMALS
from sitespiders.urls import is_web_url, site_of, without_secrets

EVERY_PAGE = "."
_EXAMPLE_FIELDS = ("name", "price", "regular_price")
_US_DOLLARS = Doubt(
    'The page says only "$", which was taken as USD; if not, change CURRENCY.', 0.05
)
_OTHER_DOLLARS = re.compile(r"\b(AUD|CAD|NZD|SGD|HKD|MXN|GST|HST)\b")


@dataclass(frozen=True)
class Lesson:
    written: dict[str, Any]
    description: Description
    offers: list[Offer]
    confidence: float
    doubts: list[str]


class Learnt(Description):
    """Having no file to keep a sample beside, it keeps its first offers for `repair` itself."""

    _offers: list[Offer] = PrivateAttr(default_factory=list)

    @classmethod
    def of(cls, lesson: Lesson) -> "Learnt":
        learnt = cls.model_validate(lesson.written).with_source(None, None, lesson.written)
        learnt._offers = lesson.offers
        return learnt

    @property
    def offers(self) -> list[Offer]:
        return self._offers


def learn(response: TextResponse) -> Description:
    """A description that reads this page of results, and others like it.

    Raises InputError, with the cause, where the page has no list of products.
    """
    return Learnt.of(learn_listing(response))


def learn_listing(
    response: TextResponse, examples: Mapping[str, str] | None = None, query: str | None = None
) -> Lesson:
    """`examples` are the name, price or regular_price of one product, as the page shows them."""
    refuse_wall(response)
    page = Page(response)
    hints = Hints(query or query_in(response.url), _example(page, examples or {}))
    lesson = _read(page, hints)
    if lesson and not page.is_json and _has_odd_decimals(lesson):
        lesson = next(_in_other_locales(page, hints, examples or {}), lesson)
    if not lesson or not lesson.offers:
        raise CannotLearn(why_no_list(page, hints))
    if not examples and len(lesson.offers) < FULL_PAGE:
        refuse_suggestions(page, hints, [offer.name for offer in lesson.offers])
    return lesson


def _read(page: Page, hints: Hints) -> Lesson | None:
    results = results_of(page, hints)
    may_be_split = not (page.is_json or isinstance(results, ScriptedList) or hints.example.name)
    draft = split_draft(page, hints, _size(results)) if may_be_split else None
    draft = draft or (results.draft() if results else None)
    return _lesson(page, draft, hints) if draft else None


def _size(results: ShownList | ScriptedList | None) -> int:
    return results.priced_rows if isinstance(results, ShownList) and not results.at_the_side else 0


def _in_other_locales(page: Page, hints: Hints, examples: Mapping[str, str]) -> Iterator[Lesson]:
    """A template that misstates its language would turn 1.299 € into little more than one."""
    for locale in ("de", "en"):
        other = Page(page.response, locale=locale, currency=page.currency)
        lesson = _read(other, replace(hints, example=_example(other, examples)))
        if lesson and lesson.offers and not _has_odd_decimals(lesson):
            yield lesson


def _has_odd_decimals(lesson: Lesson) -> bool:
    """Screws do cost 1.125, but then others on the page cost less than 1 or have cents."""
    prices = [e.price for e in lesson.offers if e.price and e.currency not in THREE_DECIMALS]
    places = Counter(price.as_tuple().exponent for price in prices)
    return places[-3] > places[-2] and min(prices) >= 1


def _example(page: Page, examples: Mapping[str, str]) -> Example:
    given: dict[str, Any] = {}
    for written, value in examples.items():
        field = normalize_field_name(written)
        if field not in _EXAMPLE_FIELDS:
            raise InputError(f"an example is one of {', '.join(_EXAMPLE_FIELDS)}, not {written!r}")
        given[field] = value.strip() if field == "name" else FieldReader(page).read_amount(value)
        if not given[field]:
            raise InputError(f"the example's {field} can't be {value!r}")
    return Example(**given)


def _lesson(page: Page, draft: Draft, hints: Hints) -> Lesson:
    response = page.response
    policy = {"POLICY": {EVERY_PAGE: draft.policy}}
    currencies = Counter(offer.currency for offer in extract(load_description(policy), response))
    currency = next((code for code, _ in currencies.most_common() if code), None)
    guessed = [] if currency or not _is_in_plain_dollars(page) else [_US_DOLLARS]
    pager = draft.next or ([] if page.is_json else next_rules(page))
    keys: dict[str, Any] = {
        "NAME": _shop_name(page),
        "QHANDL": without_secrets(response.url) if is_web_url(response.url) else None,
        "METHOD": "PLAIN",
        "LOCALE": _writable(page.locale),
        "CURRENCY": "USD" if guessed else currency,
        "NEXT": [[EVERY_PAGE, as_written(pager)]] if pager else None,
    }
    written = {key: value for key, value in keys.items() if value} | policy
    description = load_description(written)
    offers = extract(description, response)
    doubts = [*draft.doubts, *offer_doubts(offers, page), *_example_doubts(offers, hints.example)]
    doubts += guessed
    sentences = [doubt.sentence for doubt in sorted(doubts, key=lambda each: -each.weight)]
    return Lesson(written, description, offers, confidence_despite(doubts), sentences)


def _is_in_plain_dollars(page: Page) -> bool:
    """An English page that names no country and no other dollar is most likely American."""
    if page.is_json or page.locale not in (None, "en"):
        return False
    signed = [tag for tag in page.get_price_tags(page.root) if tag.has_sign]
    in_dollars = sum("$" in tag.element.xpath("string()") for tag in signed)
    words = get_spaced_text(page.root, MAX_MAIN_TEXT)
    return in_dollars > len(signed) / 2 and not _OTHER_DOLLARS.search(words)


def _writable(locale: str | None) -> str | None:
    """Pages claim languages that don't exist, such as "jp", and LOCALE refuses those."""
    try:
        load_description({"LOCALE": locale})
    except InputError:
        return None
    return None if str(locale).startswith("und") else locale


def _shop_name(page: Page) -> str:
    stated = page.meta.get("og:site_name", "")
    return re.sub(r"[\s\x00-\x1f\x7f-\x9f]+", " ", stated)[:60].strip() or site_of(page.url)


def offer_doubts(
    offers: list[Offer], page: Page, fields: Container[str] = FIELDS
) -> Iterator[Doubt]:
    """What looks wrong in the offers that rules gave."""
    on_sale = [offer for offer in offers if offer.availability not in SOLD_OUT]
    lacking = {
        "name": sum(not offer.name for offer in offers),
        "url": sum(offer.url == without_secrets(page.url) for offer in offers),
        "price": sum(offer.price is None for offer in on_sale),
    }
    for field, count in lacking.items():
        if field in fields and count > len(offers) / 10:
            weight = count / len(offers) * (0.3 if field == "url" else 0.7)
            yield Doubt(f"{count} of {len(offers)} rows have no {field}.", weight)
    if "name" in fields and len({offer.name for offer in offers}) < len(offers) / 2:
        yield Doubt("Most rows have the same name as another.", 0.3)
    if len(offers) < 4:
        yield Doubt(f"The page has only {len(offers)} rows; a fuller one gives surer rules.", 0.2)
    if any(offer.price and not offer.currency for offer in offers):
        yield Doubt("The page doesn't tell its currency; add CURRENCY.", 0.05)


def _example_doubts(offers: list[Offer], example: Example) -> Iterator[Doubt]:
    if not any(
        folded(example.name or "") in folded(offer.name or "")
        and example.price in (None, offer.price)
        and example.regular_price in (None, offer.regular_price)
        for offer in offers
    ):
        yield Doubt("No row came out as the example says.", 0.7)
