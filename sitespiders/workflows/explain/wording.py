"""Puts values, rules and an offer's last changes into words."""

from collections.abc import Iterator
from decimal import Decimal
from typing import Any

from sitespiders.comparison.report.wording import count
from sitespiders.description.rules import KINDS, Rule
from sitespiders.items import Offer
from sitespiders.prices.currencies import currency_of_sign
from sitespiders.prices.locales import conventions
from sitespiders.prices.parsing import Price
from sitespiders.urls import without_secrets
from sitespiders.workflows.explain.one_page import ReadPage

MAX_QUOTE_LENGTH = 70


class Wording:
    """Writes about one page. Secrets are hidden before a text is cut, which could leave a part."""

    count = staticmethod(count)

    def __init__(self, read: ReadPage, find: str | None) -> None:
        self._read = read
        self._wanted = (find or "").casefold().split()
        self.is_narrowed = bool(self._wanted)

    def is_wanted(self, *texts: object) -> bool:
        text = " ".join(str(text) for text in texts if text).casefold()
        return all(word in text for word in self._wanted)

    def shorten(self, text: str) -> str:
        text = " ".join(self._read.redact(text).split())
        return text if len(text) <= MAX_QUOTE_LENGTH else f"{text[: MAX_QUOTE_LENGTH - 1]}…"

    def quote(self, text: str) -> str:
        return f'"{self.shorten(text)}"'

    def address(self, url: str) -> str:
        return without_secrets(self._read.redact(url))

    def value(self, value: Any) -> str:
        if isinstance(value, Price):
            return self.money(value.amount, value.currency, value.per)
        if isinstance(value, str):
            return self.address(value) if value.startswith("http") else self.quote(value)
        return "nothing" if value is None else str(value)

    def money(self, amount: Decimal | None, currency: str | None, per: str | None = None) -> str:
        if amount is None:
            return "no price"
        return " ".join(filter(None, (f"{amount:f}", currency, per and f"per {per}")))

    def rule(self, rule: Rule) -> str:
        given = {kind: getattr(rule, "json_path" if kind == "json" else kind) for kind in KINDS}
        kind, argument = next(pair for pair in given.items() if pair[1] is not None)
        text = getattr(argument, "pattern", None) or getattr(argument, "__name__", argument)
        more = "".join(f", {key}: …" for key in ("vary", "then", "filter") if getattr(rule, key))
        return f"{{{kind}: {self.shorten(str(text))}{more}}}"

    def offer(self, offer: Offer) -> str:
        was = offer.regular_price and f"was {offer.regular_price:f}"
        shipping = offer.shipping is not None and f"shipping {offer.shipping:f}"
        sku = offer.sku and f"sku {offer.sku}"
        seller = offer.seller and f"sold by {offer.seller}"
        price = self.money(offer.price, offer.currency, offer.price_per)
        facts = (price, was, shipping, offer.availability, offer.condition, seller, sku)
        name = self.quote(offer.full_name) if offer.full_name else "no name"
        return f"{name}: {', '.join(fact for fact in facts if fact)}"

    def explain_currency(self, offer: Offer, sign: str | None, stated_by: str | None) -> str:
        """Say where the currency is from. `stated_by` names a rule or markup that gave it."""
        page, code = self._read.trace.page, offer.currency
        shared = f'"{sign}" stands for several, and ' if sign else ""
        if not code:
            return f"no currency: {shared}nothing says which; set CURRENCY or DEFAULT_CURRENCY"
        if stated_by:
            return f"{code} is from {stated_by}"
        if sign and currency_of_sign(sign, None, None) == code:
            return f'{code} is from "{sign}" beside the amount'
        if page and page.currency == code:
            return f"{shared}{code} is from {page.currency_source}"
        if sign and page and conventions(page.locale).currency == code:
            return f"{shared}{code} is that of {page.locale}"
        return f"{shared}{code} is from DEFAULT_CURRENCY"

    def explain_changes(self, before: Offer, offer: Offer) -> Iterator[str]:
        """Say what the description, the crawl and the pipelines did to an offer as it was read."""
        if before.price and not offer.price:
            yield "the price was left out, as it is far from the one in the site's sample"
        if offer.tax_added:
            yield f"TAX adds {offer.tax_added:f}% to {before.price:f}"
        if offer.shipping is not None and before.shipping is None:
            yield "shipping is from SHIPPING"
        if offer.condition != before.condition:
            yield f"the name says that it is {offer.condition}"
        if offer.price_per and not before.price_per:
            yield f"the name says that the price is per {offer.price_per}"
        if offer.doubt:
            yield f"in doubt, so it sets off no alert and enters no history: {offer.doubt}"
        if url := self._read.find_detail_page(offer):
            yield f"a crawl also reads this page, whose values win: {self.address(url)}"
