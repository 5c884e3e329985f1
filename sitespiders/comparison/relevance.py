"""Products that fit the query before the accessories and noise that shop searches return."""

from collections import defaultdict
from collections.abc import Callable, Collection, Sequence
from typing import NamedTuple

from sitespiders.comparison.model import Fit, Product
from sitespiders.extraction.query_fit import is_accessory, share_of_query
from sitespiders.items import Offer

_FITS = list(Fit)


class _Answer(NamedTuple):
    query: str
    # Of the query's words.
    share: float
    accessory: bool


def by_relevance(
    products: list[Product], queries: Sequence[str], found_by: Callable[[Offer], Collection[str]]
) -> list[Product]:
    """File each product under the query that it answers best, and order them."""
    places = {query: place for place, query in enumerate(queries)}
    answers: list[list[_Answer]] = []
    for product in products:
        asked = {query for each in product.offers for query in found_by(each.offer)}
        answers.append([_answer(product, query) for query in sorted(asked, key=places.__getitem__)])
    best_shares = _best_shares(answers)
    for product, own in zip(products, answers, strict=True):
        if own:
            fits = {each: _fit(each, best_shares[each.query]) for each in own}
            best = min(own, key=lambda each: (_FITS.index(fits[each]), -each.share))
            product.fit, product.query = fits[best], best.query
    return sorted(products, key=lambda each: (places.get(each.query or "", -1), *_place(each)))


def _answer(product: Product, query: str) -> _Answer:
    offers = [each.offer for each in product.offers]
    share = max(share_of_query(offer, query) for offer in offers)
    accessories = sum(is_accessory(offer.name or "", query) for offer in offers)
    return _Answer(query, share, accessories * 2 > len(offers))


def _best_shares(answers: list[list[_Answer]]) -> dict[str, float]:
    """Where no title has all of a query's words, those with the most of them fit it."""
    best: defaultdict[str, float] = defaultdict(float)
    for answer in (each for own in answers for each in own if not each.accessory):
        best[answer.query] = max(best[answer.query], answer.share)
    return best


def _fit(answer: _Answer, best_share: float) -> Fit:
    if answer.accessory:
        return Fit.ACCESSORY
    if answer.share >= best_share:
        return Fit.MATCH
    return Fit.PARTLY if answer.share >= 0.5 else Fit.OTHER


def _place(product: Product) -> tuple[object, ...]:
    """What can be bought, then what most shops carry, then the cheapest."""
    best = product.best
    shops = len({each.offer.site for each in product.offers})
    priced = any(each.offer.price for each in product.offers)
    # Rows without prices keep the order in which the sites gave them.
    cost = ((best and best.total) or 0, product.name) if priced else (0, "")
    return _FITS.index(product.fit), best is None, not priced, -shops, cost
