"""Finding the shops' offers for each line of the user's price list."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from decimal import Decimal

from sitespiders.comparison.lookup.queries import queries_for
from sitespiders.comparison.matching import Group, Overrides, find_near_misses, group_offers
from sitespiders.comparison.matching.conflicts import details_differ, find_any_conflict
from sitespiders.comparison.matching.corrections import OfferNamer
from sitespiders.comparison.matching.match_file import OWN_SITE, Rulings
from sitespiders.comparison.matching.titles import Title
from sitespiders.comparison.price_list.lines import CheckedLine, PriceListLine
from sitespiders.comparison.products import Match, Product
from sitespiders.comparison.ranking import ComparisonOptions, in_order, judge
from sitespiders.extraction.codes import code_key, gtin_key, mpn_key
from sitespiders.extraction.query_fit import (
    Fit,
    QueryJudge,
    fits_query,
    share_in_text,
    share_of_query,
)
from sitespiders.extraction.title_facts import find_price_unit
from sitespiders.extraction.title_words import title_words
from sitespiders.items import Offer
from sitespiders.outcomes import ListOutcome, SiteOutcome
from sitespiders.prices.currencies import currency_of_sign
from sitespiders.urls import address_key, site_and_port, without_secrets

# A rule finds these, not the matcher, so the figure is set and not measured.
_SAME_CODE = Match(0.8, "same MPN or SKU")
_CONFIRMED = Match(1.0, "listed as the same in your match file")
_AT_ADDRESS = Match(1.0, "its address is in your list")
# It may be another brand's equivalent, or other goods that the shop has put in its place.
_UNLIKE_AT_ADDRESS = Match(0.6, "its address is in your list, but its title is unlike the line's")


def find_rivals(
    lines: Sequence[PriceListLine],
    products: list[Product],
    options: ComparisonOptions,
    overrides: Overrides | None,
) -> list[CheckedLine]:
    """Find each line's rivals among the products, or else its nearest misses.

    The lines are matched in a round of their own, so that they change no product's id.
    """
    by_offer = {id(ranked.offer): ranked for product in products for ranked in product.offers}
    homes = {id(ranked.offer): product for product in products for ranked in product.offers}
    offers, own = [ranked.offer for ranked in by_offer.values()], list(map(_as_offer, lines))
    groups = _group_by_member([*offers, *own], overrides)
    codes = _by_code([ranked.offer for ranked in product.offers] for product in products)
    addresses = _Addresses(lines, offers)
    rulings, namer = Rulings([*offers, *own], overrides), OfferNamer([*offers, *own])
    results, checked = _by_query(products), []
    for line, offer in zip(lines, own, strict=True):
        matches = _find_matches(offer, groups[id(offer)]) or _with_same_code(line, codes)
        addressed = {
            id(rival): _AT_ADDRESS
            if id(rival) in matches or not line.name or share_of_query(rival, line.name)
            else _UNLIKE_AT_ADDRESS
            for rival in addresses.list_offers(line)
        }
        matches |= addressed
        for key, match in list(matches.items()):
            rival = by_offer[key].offer
            if (is_same := rulings.are_same(offer, rival)) is False:
                del matches[key]
            elif is_same:
                matches[key] = _CONFIRMED
            elif match.is_doubtful:
                matches[key] = match._replace(pair=namer.name_pair(offer, rival))
        kept = _drop_siblings(line, matches, homes, results)
        rivals = [by_offer[key] for key in matches if key in kept or key in addressed]
        if any(ranked.suspicious for ranked in rivals):
            home = homes[id(rivals[0].offer)]
            own_price = _total(replace(line, shipping=None), options)
            home.offers = judge(home.offers, options, own_price)
        rivals = in_order(rivals)
        checked.append(
            CheckedLine(
                own=line,
                total=_total(line, options),
                rivals=rivals,
                matches=[matches[id(ranked.offer)] for ranked in rivals],
                product_id=homes[id(rivals[0].offer)].id if rivals else None,
            )
        )
    _add_near_misses([line for line in checked if not line.rivals], offers)
    return checked


def match_offers(
    lines: Sequence[PriceListLine], offers: Sequence[Offer], overrides: Overrides | None
) -> list[list[Offer]]:
    """Return each line's offers among a few, as `find_rivals` would if they were all."""
    own, by_id = list(map(_as_offer, lines)), {id(offer): offer for offer in offers}
    groups = _group_by_member([*offers, *own], overrides)
    found = dict.fromkeys(groups[key] for key in by_id)
    codes = _by_code([offer for offer in group.offers if id(offer) in by_id] for group in found)
    matches = (
        _find_matches(offer, groups[id(offer)]) or _with_same_code(line, codes)
        for line, offer in zip(lines, own, strict=True)
    )
    return [[by_id[key] for key in keys] for keys in matches]


def choose_at_address(line: PriceListLine, offers: Sequence[Offer]) -> list[Offer]:
    """Choose the line's offers among those at a rival's address that the list gives for it.

    The user's word stands, unless the page now has another size or colour. Of several variants,
    the line must have the barcode or the words of one.
    """
    ours, gtin = Title.parse(line.name or ""), gtin_key(line.gtin)
    if same := [offer for offer in offers if gtin and gtin_key(offer.gtin) == gtin]:
        return same
    alike = [
        offer for offer in offers if not details_differ(ours, Title.parse(offer.full_name or ""))
    ]
    if len({offer.full_name for offer in offers}) == 1:
        return alike
    named = [
        offer
        for offer in alike
        if offer.variant and share_in_text(line.name or "", offer.variant) == 1
    ]
    return named if len({offer.variant for offer in named}) == 1 else []


def find_more_offers(
    lines: Sequence[CheckedLine], offers: Sequence[Offer], overrides: Overrides | None
) -> list[list[Offer]]:
    """Return, for each line, the further offers at its addresses, or like it or its rivals."""
    if not offers:
        return [[] for _ in lines]
    known = [[_as_offer(line.own), *(ranked.offer for ranked in line.rivals)] for line in lines]
    distinct = {id(offer): offer for members in known for offer in members}
    groups = _group_by_member([*distinct.values(), *offers], overrides)
    addresses = _Addresses((line.own for line in lines), offers)
    by_id = {id(offer): offer for offer in offers}
    found = []
    for line, members in zip(lines, known, strict=True):
        mates = (id(mate) for offer in members for mate in groups[id(offer)].offers)
        keys = dict.fromkeys([*mates, *map(id, addresses.list_offers(line.own))])
        found.append([by_id[key] for key in keys if key in by_id])
    return found


def find_unread_sites(line: CheckedLine, outcomes: Iterable[SiteOutcome]) -> list[str]:
    """Return the sites that may sell the line's product although they show no offer for it."""
    return [
        outcome.site
        for outcome in outcomes
        if is_unread(line.own, outcome) and line.at(outcome.site) is None
    ]


def is_unread(line: PriceListLine, outcome: SiteOutcome) -> bool:
    """Tell whether a shop is known not to have been read whole for a line."""
    if isinstance(outcome, ListOutcome):
        return line.line in outcome.unread_lines
    if not outcome.may_lack_offers:
        return False
    whole = {query.casefold() for query in outcome.whole_queries}
    return any(query.casefold() not in whole for query in queries_for([line]))


def with_currency(line: PriceListLine, compared_in: str | None) -> PriceListLine:
    """Settle the currency of a line that has only a sign.

    `$20` is in the comparison's currency if that is a dollar, and otherwise in US dollars.
    """
    if line.currency or not line.sign:
        return line
    return replace(line, currency=currency_of_sign(line.sign, compared_in, None))


def _group_by_member(offers: Sequence[Offer], overrides: Overrides | None) -> dict[int, Group]:
    return {id(offer): group for group in group_offers(offers, overrides) for offer in group.offers}


def _find_matches(own: Offer, group: Group) -> dict[int, Match]:
    """Return the match of each shop's offer in the line's group, by the offer's `id`.

    It is as sure as the less sure of the two is to belong to the group, unless a GTIN ties them.
    A sibling of the model that the line names is no rival on its title alone.
    """
    matches, ours, asked = {}, group.get_evidence(own), QueryJudge(own.name or "")
    for offer, theirs in zip(group.offers, group.evidence, strict=True):
        if offer.site == OWN_SITE:
            continue
        if own.gtin and offer.gtin and gtin_key(own.gtin) == gtin_key(offer.gtin):
            matches[id(offer)] = Match(1.0, f"same GTIN {own.gtin}")
        else:
            weaker = min(filter(None, (ours, theirs)), key=lambda evidence: evidence.confidence)
            is_vouched_for = any(one and one.is_by_identifier for one in (ours, theirs))
            if is_vouched_for or not asked.is_sibling(offer):
                matches[id(offer)] = Match(weaker.confidence, weaker.reason)
    return matches


def _drop_siblings(
    line: PriceListLine,
    matches: dict[int, Match],
    homes: dict[int, Product],
    results: dict[str | None, list[Offer]],
) -> dict[int, Match]:
    """Drop the products that the line's results show to be another thing than its name says.

    One is if it has all the words and is a sibling, or if it lacks some and the matcher doubts it.
    The whole name judges: to the shorter query that found it, the line's own Ti is a sibling.
    """
    unsure = {id(homes[key]): homes[key] for key, match in matches.items() if match.confidence < 1}
    if not (line.name and unsure):
        return matches
    found = [offer for query in queries_for([line]) for offer in results.get(query, ())]
    judge, name = QueryJudge(line.name, found), line.name
    is_sibling: dict[int, bool | None] = {}
    for key, product in unsure.items():
        fitting = [ranked.offer for ranked in product.offers if fits_query(ranked.offer, name)]
        is_sibling[key] = (
            2 * sum(map(judge.is_sibling, fitting)) > len(fitting) if fitting else None
        )

    def is_other(key: int, match: Match) -> bool:
        if (verdict := is_sibling[id(homes[key])]) is not None:
            return verdict
        return match.is_doubtful and any(judge.grade(offer) is Fit.MATCH for offer in found)

    return {k: m for k, m in matches.items() if m.confidence == 1 or not is_other(k, m)}


def _by_query(products: Iterable[Product]) -> dict[str | None, list[Offer]]:
    found: defaultdict[str | None, list[Offer]] = defaultdict(list)
    for product in products:
        for ranked in product.offers:
            for query in {product.query, ranked.offer.query}:
                found[query].append(ranked.offer)
    return found


def _add_near_misses(lines: Sequence[CheckedLine], offers: Sequence[Offer]) -> None:
    if lines and offers:
        found = find_near_misses([_as_offer(line.own) for line in lines], offers)
        for line, misses in zip(lines, found, strict=True):
            line.near_misses = misses


def _total(line: PriceListLine, options: ComparisonOptions) -> Decimal | None:
    currency = line.get_currency(options.currency)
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


class _Addresses:
    """Finds the offers at the rivals' addresses that a list gives."""

    def __init__(self, lines: Iterable[PriceListLine], offers: Iterable[Offer]) -> None:
        listed = {key for line in lines for url in line.urls for key in _list_keys(url)}
        self._pages: defaultdict[str, list[Offer]] = defaultdict(list)
        # The offers at no listed address, by site and query.
        self._others: defaultdict[tuple[str, str | None], list[Offer]] = defaultdict(list)
        for offer in offers if listed else ():
            keys = listed.intersection(map(address_key, (offer.url, *offer.aliases)))
            for key in keys:
                self._pages[key].append(offer)
            if not keys and offer.query:
                self._others[offer.site, offer.query].append(offer)

    def list_offers(self, line: PriceListLine) -> list[Offer]:
        return [
            offer for url in line.urls for offer in choose_at_address(line, self._find(url, line))
        ]

    def _find(self, url: str, line: PriceListLine) -> list[Offer]:
        if offers := next(filter(None, (self._pages[key] for key in _list_keys(url))), None):
            return offers
        # A saved feed doesn't say where an address led. But a shop with no description has its
        # host for an id, and only an address can have filed its offer under the line's query.
        return self._others[site_and_port(url), next(iter(queries_for([line])), None)]


def _list_keys(url: str) -> list[str]:
    """A fragment may select a variant, or just a place on the page."""
    url = without_secrets(url)
    return [address_key(url), address_key(url.partition("#")[0])]


def _by_code(products: Iterable[list[Offer]]) -> dict[str, list[tuple[list[Offer], Offer]]]:
    """Index products, each the list of its offers, by the MPN and SKU of each offer."""
    found: defaultdict[str, list[tuple[list[Offer], Offer]]] = defaultdict(list)
    for product in products:
        for offer in product:
            for code in _codes(offer):
                found[code].append((product, offer))
    return found


def _with_same_code(
    line: PriceListLine, codes: dict[str, list[tuple[list[Offer], Offer]]]
) -> dict[int, Match]:
    """Find the one product that has the line's MPN or SKU.

    Price lists seldom give the brand that makes a code unique, so the name must vouch for it.
    """
    products = {
        id(product): product
        for code in _codes(line)
        for product, offer in codes.get(code, ())
        if _name_confirms(line, offer, code) and not _gtins_differ(line, product)
    }
    found = products.popitem()[1] if len(products) == 1 else []
    return dict.fromkeys(map(id, found), _SAME_CODE)


def _codes(thing: Offer | PriceListLine) -> set[str]:
    return {mpn_key(thing.mpn), code_key(thing.sku)} - {""}


def _name_confirms(line: PriceListLine, offer: Offer, code: str) -> bool:
    ours, theirs = (Title.parse(name or "", "", "") for name in (line.name, offer.full_name))
    if details_differ(ours, theirs):
        return False
    is_makers = code in (mpn_key(line.mpn), mpn_key(offer.mpn))
    if is_makers and len(code) >= 6 and not code.isdigit():
        return True
    if find_any_conflict(ours, theirs):
        return False
    own = set(title_words(line.name or ""))
    shared = own & set(title_words(f"{offer.brand or ''} {offer.name or ''}"))
    return len(shared) * 2 >= len(own) if own else len(code) >= 6


def _gtins_differ(line: PriceListLine, product: list[Offer]) -> bool:
    gtins = {gtin_key(offer.gtin) for offer in product if offer.gtin}
    return bool(line.gtin and gtins and gtin_key(line.gtin) not in gtins)
