"""From the offers of many shops to a comparison of products."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import UTC, datetime

from sitespiders.comparison.matching import Group, Overrides, group_offers
from sitespiders.comparison.model import Comparison, ListLine, Product
from sitespiders.comparison.ranking import Terms, is_used, rank
from sitespiders.comparison.rates import Rate, Rates
from sitespiders.comparison.relevance import by_relevance
from sitespiders.comparison.rivals import check_lines, with_currency
from sitespiders.extraction.title_words import title_words
from sitespiders.items import Offer, identity
from sitespiders.outcomes import SiteOutcome

_NEVER = datetime.min.replace(tzinfo=UTC)


def compare(
    offers: Sequence[Offer],
    terms: Terms,
    *,
    outcomes: Iterable[SiteOutcome] = (),
    queries: Iterable[str] = (),
    overrides: Overrides | None = None,
    price_list: Sequence[ListLine] | None = None,
) -> Comparison:
    distinct = latest(offers)
    terms = replace(terms, currency=terms.currency or _commonest_currency(distinct, terms.rates))
    price_list = [with_currency(line, terms.currency) for line in price_list or ()]
    asked = list(dict.fromkeys(filter(None, (*queries, *(offer.query for offer in offers)))))
    found_by = _queries_by_identity(offers)
    products = [_product(group, terms) for group in group_offers(distinct, overrides)]
    products = by_relevance(products, asked, lambda offer: found_by.get(identity(offer), ()))
    currencies = {offer.currency for offer in distinct if offer.price}
    currencies |= {line.currency for line in price_list}
    return Comparison(
        products=products,
        sites=list(outcomes),
        queries=asked,
        currency=terms.currency,
        rates=_rates_used(currencies, terms),
        made_at=datetime.now(UTC),
        price_list=check_lines(price_list, products, terms, overrides) if price_list else None,
    )


def latest(offers: Iterable[Offer]) -> list[Offer]:
    """Each offer once, as it was last seen."""
    kept: dict[str, Offer] = {}
    for offer in offers:
        key = _identity_in_any_feed(offer)
        if key not in kept or (offer.seen_at or _NEVER) >= (kept[key].seen_at or _NEVER):
            kept[key] = offer
    return list(kept.values())


def _identity_in_any_feed(offer: Offer) -> str:
    """A spreadsheet drops a code's leading zeros, and its old price must not pass for a rival's."""
    code = offer.sku or offer.gtin or ""
    return identity(replace(offer, sku=code.lstrip("0")) if code.startswith("0") else offer)


def _queries_by_identity(offers: Iterable[Offer]) -> dict[str, set[str]]:
    queries: defaultdict[str, set[str]] = defaultdict(set)
    for offer in offers:
        if offer.query:
            queries[identity(offer)].add(offer.query)
    return queries


def _commonest_currency(offers: Iterable[Offer], rates: Rates) -> str | None:
    counts = Counter(offer.currency for offer in offers if offer.price and offer.currency)
    return min(counts, key=lambda code: (-counts[code], not rates.get(code), code), default=None)


def _rates_used(currencies: set[str | None], terms: Terms) -> dict[str, Rate]:
    converted = {code for code in currencies - {terms.currency} if terms.rates.get(code)}
    if not converted or not terms.rates.get(terms.currency):
        return {}
    codes = sorted(filter(None, {*converted, terms.currency} - {"EUR"}))
    return {code: rate for code in codes if (rate := terms.rates.get(code))}


def _product(group: Group, terms: Terms) -> Product:
    offers = rank(group.offers, terms)
    return Product(id=group.id, name=_name(group.offers), offers=offers, reasons=group.reasons)


def _name(offers: list[Offer]) -> str:
    """The title with most of what the shops agree on, and least of one shop's sales talk."""
    named = [offer for offer in offers if offer.name]
    names = sorted({offer.name or "" for offer in [o for o in named if not is_used(o)] or named})
    if len(names) < 2:
        return names[0] if names else next(filter(None, offers[0].extra.values()), offers[0].url)
    words = {name: set(title_words(name)) for name in names}
    uses = Counter(word for each in words.values() for word in each)

    def merit(name: str) -> tuple[int, ...]:
        agreement = sum(2 if uses[word] > 1 else -1 for word in words[name])
        return not name.isupper(), agreement, -sum(map(str.isupper, name.split()))

    return max(names, key=merit)
