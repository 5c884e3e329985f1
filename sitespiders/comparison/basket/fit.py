"""Which offers fit a line of a shopping list, and which of those can be bought."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence

from sitespiders.comparison.basket.orders import BasketLine, LineOffers
from sitespiders.comparison.lookup.finder import LineFinder, Sighting, parse_offer
from sitespiders.comparison.matching.conflicts import details_differ
from sitespiders.comparison.matching.records import get_price_unit
from sitespiders.comparison.matching.titles import FILLER, NAME, WITH_DIGITS, Pair, Title
from sitespiders.comparison.price_list.lines import PriceListLine
from sitespiders.comparison.price_list.rivals import is_unread
from sitespiders.comparison.products import Product, RankedOffer
from sitespiders.comparison.ranking import in_order, is_used
from sitespiders.extraction.codes import clean_gtin, gtin_key
from sitespiders.extraction.query_fit import Fit, QueryJudge
from sitespiders.extraction.title_words import known_words
from sitespiders.items import Offer, offer_key
from sitespiders.outcomes import SiteOutcome


def can_buy(ranked: RankedOffer) -> bool:
    """Tell whether an offer is sound, new and in stock, at a price for one piece."""
    offer = ranked.offer
    return ranked.is_sound_rival and not is_used(offer) and not get_price_unit(offer)


class BasketFinder(LineFinder):
    """Knows a shopping list's lines. A line takes any product that fits its query."""

    takes_any_product = True

    def __init__(self, lines: Sequence[BasketLine]) -> None:
        super().__init__(list(map(_as_list_line, lines)))
        self._asked = [line.query for line in lines]

    def match(self, places: Collection[int], seen: Sequence[Sighting]) -> dict[int, list[Offer]]:
        near: defaultdict[int, list[Offer]] = defaultdict(list)
        for sighting in seen:
            for place in places if len(places) == 1 else sighting.near:
                near[place].append(sighting.offer)
        found = {place: self.choose_fitting(place, near[place]) for place in places}
        return {place: offers for place, offers in found.items() if offers}

    def may_be(self, place: int, row: Offer) -> bool:
        judge = QueryJudge(self._asked[place])
        return judge.grade(row) is not Fit.ACCESSORY and not judge.is_something_else(row)

    def choose_fitting(self, place: int, offers: Sequence[Offer]) -> list[Offer]:
        judge = QueryJudge(self._asked[place], offers)
        return [
            offer
            for offer in offers
            if judge.grade(offer) is Fit.MATCH
            or (self.titles[place].codes and self._is_worded_otherwise(place, offer, judge))
        ]

    def add_mates(self, place: int, product: Product, fitting: set[int]) -> list[RankedOffer]:
        """Return a product's fitting offers, by `id`, with those that word it in another way."""
        offers = (ranked.offer for ranked in product.offers)
        gtins = {gtin_key(offer.gtin) for offer in offers if id(offer) in fitting} - {""}
        return [
            ranked
            for ranked in product.offers
            if id(ranked.offer) in fitting
            or gtin_key(ranked.offer.gtin) in gtins
            or self._is_worded_otherwise(place, ranked.offer, QueryJudge(self._asked[place]), True)
        ]

    def _is_worded_otherwise(
        self, place: int, offer: Offer, judge: QueryJudge, is_matched: bool = False
    ) -> bool:
        """Tell whether a title has the query's model, sizes and colours, if not all its words.

        Only a word for the kind of thing may be missing, or any plain word if the matcher has
        found the offer to be a product that fits.
        """
        ours, theirs = self.titles[place], parse_offer(offer)
        grade = judge.grade(offer)
        if grade in (Fit.ACCESSORY, Fit.MATCH) or judge.is_something_else(offer):
            return grade is Fit.MATCH and is_matched
        kinds = known_words().product_kinds
        return not details_differ(ours, theirs) and all(
            ours.kinds[word] == FILLER or word in kinds or (is_matched and ours.kinds[word] == NAME)
            for word in Pair(ours, theirs).sides[0].unshared
        )

    def _say_the_same(self, ours: Title, theirs: Title) -> bool:
        """A query that names no model may be any title's beginning, and the whole of one."""
        has_model = not WITH_DIGITS.isdisjoint(ours.kinds.values())
        return has_model and super()._say_the_same(ours, theirs)


def find_offers(
    lines: Sequence[BasketLine],
    products: Sequence[Product],
    found_by: Mapping[str, Iterable[str]],
    outcomes: Sequence[SiteOutcome],
) -> list[LineOffers]:
    """Find each line's offers. `found_by` has the queries that found each `offer_key`."""
    finder = BasketFinder(lines)
    places = {line.query: place for place, line in enumerate(lines)}
    homes = {id(ranked.offer): product for product in products for ranked in product.offers}
    near: list[list[Offer]] = [[] for _ in lines]
    for offer in (ranked.offer for product in products for ranked in product.offers):
        asked = (places[query] for query in found_by.get(offer_key(offer), ()) if query in places)
        for place in {*asked, *finder.examine(offer).near}:
            near[place].append(offer)
    found = []
    for place, line in enumerate(lines):
        fitting = dict.fromkeys(map(id, finder.choose_fitting(place, near[place])))
        fitted = {id(homes[key]): homes[key] for key in fitting}.values()
        by_product = [finder.add_mates(place, product, set(fitting)) for product in fitted]
        found.append(
            LineOffers(
                own=line,
                offers=in_order(ranked for offers in by_product for ranked in offers),
                products=sum(any(map(can_buy, offers)) for offers in by_product),
                unread_sites=[
                    outcome.site for outcome in outcomes if is_unread(finder.lines[place], outcome)
                ],
            )
        )
    return found


def _as_list_line(line: BasketLine) -> PriceListLine:
    if line.query.isdigit() and (gtin := clean_gtin(line.query)):
        return PriceListLine(line=line.line, gtin=gtin)
    return PriceListLine(line=line.line, name=line.query)
