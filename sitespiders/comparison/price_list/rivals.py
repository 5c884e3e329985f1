"""Finding the shops' offers for each line of the user's price list."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from decimal import Decimal

from sitespiders.comparison.matching import Overrides, group_offers
from sitespiders.comparison.matching.conflicts import details_differ, find_any_conflict
from sitespiders.comparison.matching.titles import Title
from sitespiders.comparison.price_list.queries import queries_for
from sitespiders.comparison.products import CheckedLine, PriceListLine, Product, RankedOffer
from sitespiders.comparison.ranking import ComparisonOptions, in_order, judge
from sitespiders.extraction.title_facts import find_price_unit
from sitespiders.extraction.title_words import title_words
from sitespiders.items import Offer
from sitespiders.outcomes import SiteOutcome
from sitespiders.prices.currencies import currency_of_sign

# The `site` by which the match file names a line of the list.
OWN_SITE = "price-list"


def check_lines(
    lines: Sequence[PriceListLine],
    products: list[Product],
    options: ComparisonOptions,
    overrides: Overrides | None,
) -> list[CheckedLine]:
    """Find each line's rivals among the products.

    The lines are matched in a round of their own, so that they change no product's id.
    """
    by_offer = {id(ranked.offer): ranked for product in products for ranked in product.offers}
    homes = {id(ranked.offer): product for product in products for ranked in product.offers}
    own = [_as_offer(line) for line in lines]
    groups = group_offers([*(ranked.offer for ranked in by_offer.values()), *own], overrides)
    mates = {id(offer): group.offers for group in groups for offer in group.offers}
    codes = _by_code(products)
    checked = []
    for line, offer in zip(lines, own, strict=True):
        matched = [by_offer[id(mate)] for mate in mates[id(offer)] if id(mate) in by_offer]
        rivals = matched or _with_same_code(line, codes)
        if any(ranked.suspicious for ranked in rivals):
            home = homes[id(rivals[0].offer)]
            own_price = _total(replace(line, shipping=None), options)
            home.offers = judge(home.offers, options, own_price)
        rivals = in_order(rivals)
        product_id = homes[id(rivals[0].offer)].id if rivals else None
        total = _total(line, options)
        checked.append(CheckedLine(own=line, total=total, rivals=rivals, product_id=product_id))
    return checked


def find_unread_sites(line: CheckedLine, outcomes: Iterable[SiteOutcome]) -> list[str]:
    """Return the sites that may sell the line's product although they show no offer for it."""
    queries = {query.casefold() for query in queries_for([line.own])}
    return [
        outcome.site
        for outcome in outcomes
        if outcome.may_lack_offers
        and line.at(outcome.site) is None
        and not queries <= {query.casefold() for query in outcome.whole_queries}
    ]


def with_currency(line: PriceListLine, compared_in: str | None) -> PriceListLine:
    """Settle the currency of a line that has only a sign.

    `$20` is in the comparison's currency if that is a dollar, and otherwise in US dollars.
    """
    if line.currency or not line.sign:
        return line
    return replace(line, currency=currency_of_sign(line.sign, compared_in, None))


def _total(line: PriceListLine, options: ComparisonOptions) -> Decimal | None:
    currency = line.currency if line.sign else line.currency or options.currency
    cost = line.price and line.price + (line.shipping or 0)
    return cost and options.rates.convert(cost, currency, options.currency)


def _as_offer(line: PriceListLine) -> Offer:
    """Turn a line into an offer for the matcher.

    Without its price: a line far dearer than its rivals is the one that most needs finding.
    """
    return Offer(
        site=OWN_SITE,
        url=f"line:{line.line}",
        name=line.name,
        brand=line.brand,
        gtin=line.gtin,
        mpn=line.mpn,
        sku=line.sku,
        price_per=find_price_unit(line.name or ""),
    )


def _by_code(products: list[Product]) -> dict[str, list[tuple[Product, Offer]]]:
    found: defaultdict[str, list[tuple[Product, Offer]]] = defaultdict(list)
    for product in products:
        for offer in (ranked.offer for ranked in product.offers):
            for code in _codes(offer):
                found[code].append((product, offer))
    return found


def _with_same_code(
    line: PriceListLine, codes: dict[str, list[tuple[Product, Offer]]]
) -> list[RankedOffer]:
    """Find the one product that has the line's MPN or SKU.

    Price lists seldom give the brand that makes a code unique, so the name must vouch for it.
    """
    products = {
        product.id: product
        for code in _codes(line)
        for product, offer in codes.get(code, ())
        if _name_confirms(line, offer, code) and not _gtins_differ(line, product)
    }
    return products.popitem()[1].offers if len(products) == 1 else []


def _codes(thing: Offer | PriceListLine) -> set[str]:
    return {_bare(code) for code in (thing.mpn, thing.sku)} - {""}


def _bare(code: str | None) -> str:
    return re.sub(r"[\W_]", "", code or "").casefold()


def _name_confirms(line: PriceListLine, offer: Offer, code: str) -> bool:
    ours, theirs = (Title.parse(name or "", "", "") for name in (line.name, offer.full_name))
    if details_differ(ours, theirs):
        return False
    is_makers = code in (_bare(line.mpn), _bare(offer.mpn))
    if is_makers and len(code) >= 6 and not code.isdigit():
        return True
    if find_any_conflict(ours, theirs):
        return False
    own = set(title_words(line.name or ""))
    shared = own & set(title_words(f"{offer.brand or ''} {offer.name or ''}"))
    return len(shared) * 2 >= len(own) if own else len(code) >= 6


def _gtins_differ(line: PriceListLine, product: Product) -> bool:
    gtins = {ranked.offer.gtin.zfill(14) for ranked in product.offers if ranked.offer.gtin}
    return bool(line.gtin and gtins and line.gtin.zfill(14) not in gtins)
