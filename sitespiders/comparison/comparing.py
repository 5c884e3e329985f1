"""Builds a comparison: groups offers into products, and orders them by how they fit the query."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import replace
from datetime import UTC, datetime
from typing import NamedTuple

from sitespiders.comparison.basket.orders import BasketRequest
from sitespiders.comparison.basket.planning import plan_basket
from sitespiders.comparison.exchange_rates import Rate
from sitespiders.comparison.matching import Group, Overrides, group_offers
from sitespiders.comparison.matching.corrections import OfferNamer
from sitespiders.comparison.price_list.changes import PreviousOffers
from sitespiders.comparison.price_list.checking import check_lines
from sitespiders.comparison.price_list.lines import PriceListLine
from sitespiders.comparison.price_list.rivals import with_currency
from sitespiders.comparison.price_list.suggestions import PricingRules
from sitespiders.comparison.product_history import add_history
from sitespiders.comparison.products import Comparison, Match, Product
from sitespiders.comparison.ranking import (
    ComparisonOptions,
    find_commonest_currency,
    is_used,
    rank,
    with_norms,
)
from sitespiders.comparison.trends import StoredProduct
from sitespiders.extraction.query_fit import (
    MIN_PARTIAL_SHARE,
    Fit,
    QueryJudge,
    share_of_query,
)
from sitespiders.extraction.title_words import title_words
from sitespiders.items import Offer, offer_key
from sitespiders.outcomes import SiteOutcome

_NEVER = datetime.min.replace(tzinfo=UTC)

_FITS = list(Fit)


def compare(
    offers: Sequence[Offer],
    options: ComparisonOptions,
    *,
    outcomes: Iterable[SiteOutcome] = (),
    queries: Iterable[str] = (),
    overrides: Overrides | None = None,
    price_list: Sequence[PriceListLine] | None = None,
    rules: PricingRules | None = None,
    past: PreviousOffers | None = None,
    remember: Callable[[list[Group]], list[StoredProduct] | None] | None = None,
    basket: BasketRequest | None = None,
) -> Comparison:
    """Group offers into ranked products, and check a price list or plan a basket with them.

    `remember` gives what the history knows of each group.
    """
    distinct = latest(offers)
    # How many other rows a shop shows beside a basket's lines is chance, so each shop counts once.
    voters = (
        {(offer.site, offer.currency): offer for offer in distinct if offer.price}.values()
        if basket
        else distinct
    )
    options = replace(
        options, currency=options.currency or find_commonest_currency(voters, options.rates)
    )
    options, outcomes = with_norms(options, distinct), list(outcomes)
    price_list = [with_currency(line, options.currency) for line in price_list or ()]
    asked = list(dict.fromkeys(filter(None, (*queries, *(offer.query for offer in offers)))))
    found_by = _queries_by_key(offers)
    groups = group_offers(distinct, overrides)
    known = (remember and remember(groups)) or [StoredProduct(group.id, [], []) for group in groups]
    products = [_product(*pair, options) for pair in zip(groups, known, strict=True)]
    _add_matches(products, groups, distinct)
    products = _order_by_fit(products, asked, lambda offer: found_by.get(offer_key(offer), ()))
    currencies = {offer.currency for offer in distinct if offer.price}
    currencies |= {line.currency for line in price_list}
    rules, past = rules or PricingRules(), past or PreviousOffers()
    checked = check_lines(price_list, products, outcomes, options, overrides, rules, past)
    # Last, as the price list may tell which of a product's prices are suspicious.
    absent = {own.id: own.absent for own in known}
    for product in products:
        add_history(product, absent[product.id], options)
    return Comparison(
        products=products,
        sites=outcomes,
        queries=asked,
        currency=options.currency,
        rates=_rates_used(currencies, options),
        made_at=datetime.now(UTC),
        price_list=checked or None,
        basket=plan_basket(basket, products, found_by, outcomes, options) if basket else None,
    )


def latest(offers: Iterable[Offer]) -> list[Offer]:
    """Keep each offer once, as it was last seen."""
    kept: dict[str, Offer] = {}
    for offer in offers:
        key = _key_in_any_feed(offer)
        if key not in kept or (offer.seen_at or _NEVER) >= (kept[key].seen_at or _NEVER):
            kept[key] = offer
    return list(kept.values())


def _key_in_any_feed(offer: Offer) -> str:
    """Return an offer's key without the leading zeros of its code.

    A spreadsheet drops a code's leading zeros, and its old price must not pass for a rival's.
    """
    code = offer.sku or offer.gtin or ""
    return offer_key(replace(offer, sku=code.lstrip("0")) if code.startswith("0") else offer)


def _queries_by_key(offers: Iterable[Offer]) -> dict[str, set[str]]:
    queries: defaultdict[str, set[str]] = defaultdict(set)
    for offer in offers:
        if offer.query:
            queries[offer_key(offer)].add(offer.query)
    return queries


def _rates_used(currencies: set[str | None], options: ComparisonOptions) -> dict[str, Rate]:
    converted = {code for code in currencies - {options.currency} if options.rates.get(code)}
    if not converted or not options.rates.get(options.currency):
        return {}
    codes = sorted(filter(None, {*converted, options.currency} - {"EUR"}))
    return {code: rate for code in codes if (rate := options.rates.get(code))}


def _product(group: Group, known: StoredProduct, options: ComparisonOptions) -> Product:
    offers = rank(group.offers, options)
    return Product(
        id=known.id,
        former_ids=known.former_ids,
        name=_name(group.offers),
        offers=offers,
        reasons=group.reasons,
    )


def _add_matches(products: list[Product], groups: list[Group], offers: list[Offer]) -> None:
    """Tell each offer how sure its match is. `offers` are those that were grouped, in order."""
    namer = OfferNamer(offers)
    for product, group in zip(products, groups, strict=True):
        evidence = dict(zip(map(id, group.offers), group.evidence, strict=True))
        for ranked in product.offers:
            if not (found := evidence[id(ranked.offer)]):
                continue
            ranked.match = match = Match(found.confidence, found.reason)
            if match.is_doubtful:
                # The join that brought it in, which may be that of an offer just like it.
                one, other = (offers[record.places[0]] for record in found.records)
                one, other = sorted((one, other), key=offer_key)
                ranked.match = match._replace(pair=namer.name_pair(one, other))


def _name(offers: list[Offer]) -> str:
    """Choose the title with the most words that shops agree on, and the fewest of its own."""
    named = [offer for offer in offers if offer.name]
    names = sorted(
        {
            offer.full_name or ""
            for offer in [offer for offer in named if not is_used(offer)] or named
        }
    )
    if len(names) < 2:
        return names[0] if names else next(filter(None, offers[0].extra.values()), offers[0].url)
    words = {name: set(title_words(name)) for name in names}
    uses = Counter(word for own in words.values() for word in own)

    def merit(name: str) -> tuple[int, ...]:
        agreement = sum(2 if uses[word] > 1 else -1 for word in words[name])
        return not name.isupper(), agreement, -sum(map(str.isupper, name.split()))

    return max(names, key=merit)


class _QueryFit(NamedTuple):
    query: str
    # Of the query's words.
    share: float
    accessory: bool
    # Another model, size or colour than the query names.
    is_something_else: bool


def _order_by_fit(
    products: list[Product], queries: Sequence[str], found_by: Callable[[Offer], Collection[str]]
) -> list[Product]:
    """File each product under the query that it answers best, and order them."""
    places = {query: place for place, query in enumerate(queries)}
    results = defaultdict(list)
    for offer in (ranked.offer for product in products for ranked in product.offers):
        for query in found_by(offer):
            results[query].append(offer)
    judges = {query: QueryJudge(query, found) for query, found in results.items()}
    answers: list[list[_QueryFit]] = []
    for product in products:
        asked = {query for ranked in product.offers for query in found_by(ranked.offer)}
        answers.append(
            [
                _measure_fit(product, judges[query])
                for query in sorted(asked, key=places.__getitem__)
            ]
        )
    best_shares = _best_shares(answers)
    for product, own in zip(products, answers, strict=True):
        if own:
            fits = {answer: _grade(answer, best_shares[answer.query]) for answer in own}
            best = min(own, key=lambda answer: (_FITS.index(fits[answer]), -answer.share))
            product.fit, product.query = fits[best], best.query
    return sorted(
        products, key=lambda product: (places.get(product.query or "", -1), *_sort_key(product))
    )


def _measure_fit(product: Product, judge: QueryJudge) -> _QueryFit:
    offers, query = [ranked.offer for ranked in product.offers], judge.query
    shares = [share_of_query(offer, query) for offer in offers]
    share = max(shares)
    accessories = sum(map(judge.is_accessory, offers))
    nearest = [offer for offer, own in zip(offers, shares, strict=True) if own == share]
    others = sum(map(judge.is_something_else, nearest))
    return _QueryFit(query, share, accessories * 2 > len(offers), others * 2 > len(nearest))


def _best_shares(answers: list[list[_QueryFit]]) -> dict[str, float]:
    """Find the largest share of each query's words that any product has.

    Where no title has all of a query's words, those with the most of them fit it, unless they
    are for something else.
    """
    best: defaultdict[str, float] = defaultdict(float)
    for answer in (answer for own in answers for answer in own if not answer.accessory):
        best[answer.query] = max(best[answer.query], answer.share)
    return best


def _grade(answer: _QueryFit, best_share: float) -> Fit:
    if answer.accessory:
        return Fit.ACCESSORY
    if answer.share >= best_share and not answer.is_something_else:
        return Fit.MATCH
    return Fit.PARTLY if answer.share >= MIN_PARTIAL_SHARE else Fit.OTHER


def _sort_key(product: Product) -> tuple[object, ...]:
    """Put what can be bought first, then what most shops carry, then the cheapest."""
    best = product.best
    shops = len({ranked.offer.site for ranked in product.offers})
    priced = any(ranked.offer.price for ranked in product.offers)
    # Rows without prices keep the order in which the sites gave them.
    cost = ((best and best.total) or 0, product.name) if priced else (0, "")
    return _FITS.index(product.fit), best is None, not priced, -shops, cost
