"""The `site` spider for a long list: it asks each shop only what the shop's plan still needs."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from http import HTTPStatus

from rapidfuzz.distance import Prefix
from scrapy import Request
from scrapy.http import TextResponse
from scrapy.utils.request import request_from_dict
from twisted.python.failure import Failure

from sitespiders.comparison.basket.orders import BasketRequest
from sitespiders.comparison.lookup.finder import LineFinder, Sighting
from sitespiders.comparison.lookup.plan import ShopPlan
from sitespiders.comparison.lookup.queries import QueryKind
from sitespiders.description.model import Description
from sitespiders.extraction.cleaning import clean
from sitespiders.extraction.page_content import PageContent, read_without_description
from sitespiders.extraction.rules.offers import add_charges, get_policies
from sitespiders.extraction.rules.policies import is_listing
from sitespiders.items import Offer, OfferAdapter
from sitespiders.outcomes import SiteOutcome
from sitespiders.spiders import arguments
from sitespiders.spiders.base import Output, Progress, ShopSpider
from sitespiders.spiders.link_rules import get_asked_url, page_key
from sitespiders.spiders.options import DescribedShop
from sitespiders.spiders.paging import FURTHER_PAGE
from sitespiders.spiders.site import SiteSpider
from sitespiders.spiders.state import CrawlState
from sitespiders.urls import has_secrets, site_and_port
from sitespiders.workflows.list_search.hints import HintStore
from sitespiders.workflows.list_search.state import Held, SearchState, ShopState

# A product's page stands in for its row only if it gives these wherever the row has a rule.
_DECIDING_FIELDS = ("price", "availability", "condition", "shipping", "seller", "variant")
_GONE = (HTTPStatus.NOT_FOUND, HTTPStatus.GONE)


class ListSpider(SiteSpider):
    """Looks up the lines of `finder` in each shop, beside any plain queries."""

    finder: LineFinder
    # What the comparison is to make orders of, if the lines are a shopping list's.
    basket_request: BasketRequest | None = None
    # For a watch, whose crawls have no history of their own: the one that keeps the hints.
    hints_url: str | None = None

    def prepare(self) -> None:
        super().prepare()
        # JOBDIR refuses another list by this.
        self.given = self.finder.queries, [line.urls for line in self.finder.lines]
        self._addresses: defaultdict[str, dict[int, list[str]]] = defaultdict(dict)
        for place, line in enumerate(self.finder.lines):
            for url in line.urls:
                site = self._find_site(url)
                self._addresses[site].setdefault(place, []).append(url)
                (self.secrets[site].add_address if site in self.shops else self.add_address)(url)
        if self.basket_request:
            terms = {site: shop.description.shipping for site, shop in self.shops.items()}
            stated = {site: shipping for site, shipping in terms.items() if shipping}
            self.basket_request = replace(self.basket_request, shipping=stated)
        self._hints = HintStore(self.crawler, self.shops, self._get_plan, self.hints_url)

    def select_descriptions(self) -> dict[str, Description]:
        """A list with rivals' addresses needs no description."""
        has_none = not (self.sites or arguments.catalog_from(self.settings).paths())
        has_addresses = any(line.urls for line in self.finder.lines)
        return {} if has_none and has_addresses else super().select_descriptions()

    @property
    def has_queries(self) -> bool:
        return True

    def new_states(self) -> Iterable[CrawlState]:
        for site in dict.fromkeys([*self.shops, *self._addresses]):
            shop, addresses = self.shops.get(site), self._addresses.get(site, {})
            plan = ShopPlan(self.finder, addresses, _choose_first_way(shop), self.limit)
            yield ShopState(site, shop=shop.description.name if shop else None, plan=plan)
        yield from super().new_states() if self.queries else ()

    def get_shop_state(self, site: str) -> ShopState:
        state = self.crawl_states[site,]
        assert isinstance(state, ShopState)
        return state

    def get_limit(self, state: CrawlState) -> int | None:
        return None if isinstance(state, SearchState) else super().get_limit(state)

    def list_progress(self) -> dict[str, Progress]:
        shops = {site: self._get_plan(site).lines for site in (*self.shops, *self._addresses)}
        return {
            site: Progress(len(lines.places) - len(lines.open), len(lines.places), "lines")
            for site, lines in shops.items()
        }

    def outcomes(self) -> list[SiteOutcome]:
        return [
            self.get_shop_state(outcome.site).add_lines(outcome, self.limit_note)
            for outcome in super().outcomes()
        ]

    def start_queries(self, states: list[CrawlState]) -> Iterator[Request]:
        yield from super().start_queries(states)
        if not self.has_session(states[0]) or all(state.is_finished for state in states):
            yield from self._start_searches(states[0].site)

    def parse_page(self, response: TextResponse, state: CrawlState) -> Output:
        if isinstance(state, SearchState) and state.search.way is QueryKind.ADDRESS:
            if state.search.url and response.url != state.search.url:
                self.get_shop_state(state.site).redirects[state.search.url] = response.url
            return self._parse_address(response, state)
        return super().parse_page(response, state)

    def extract_content(
        self,
        response: TextResponse,
        state: CrawlState,
        extract: Callable[[], PageContent],
        recipe: tuple[object, ...],
    ) -> PageContent:
        content = super().extract_content(response, state, extract, recipe)
        rows = response.meta.get("rows")
        if rows and _stands_alone(content, rows, self.shops[state.site]):
            self.get_shop_state(state.site).standalone.add(page_key(get_asked_url(response)))
        return content

    def handle_failure(self, request: Request, state: CrawlState, failure: Failure) -> Output:
        response = getattr(failure.value, "response", None)
        if isinstance(state, SearchState) and not state.pages:
            state.is_unanswered = response is None or response.status >= 500
            state.is_gone = response is not None and response.status in _GONE
        if state.site not in self.shops:  # a rival's address, with no rules for its failure
            return ShopSpider.handle_failure(self, request, state, failure)
        return super().handle_failure(request, state, failure)

    def last_output(self, state: CrawlState) -> Output:
        return super().last_output(state) if state.site in self.shops else iter(())

    def steer(
        self, produced: list[Offer | Request], request: Request, state: CrawlState
    ) -> list[Offer | Request]:
        if not isinstance(state, SearchState):
            return produced
        search, shop = state.search, self.get_shop_state(state.site)
        seen, rows = self._hold(produced, state)
        if state.waiting == 1 and state.deferred_links:
            self._hold(self.last_output(state), state)
        if not request.meta.get("rows"):
            search.add_page([*seen, *rows], _is_results_page(request), state.was_announced)
        if not (_is_results_page(request) or search.url or search.way is QueryKind.CATALOGUE):
            shop.fetched[page_key(request.meta.get("redirect_urls", [request.url])[0])] = seen
        search.add_offers(seen)
        state.has_gaps |= any(offer.doubt or offer.repaired for offer, _, _ in seen)
        finished = zip((item for item in produced if isinstance(item, Offer)), seen, strict=True)
        offers = [offer for offer, sighting in finished if self._keeps(offer, sighting, state)]
        held = self._let_go(state, shop)
        state.waiting += len(held)
        state.requested += len(held)
        return [*offers, *(request_from_dict(saved, spider=self) for saved in held)]

    def after_finishing(self, state: CrawlState) -> Iterator[Request]:
        if not isinstance(state, SearchState):
            yield from super().after_finishing(state)
            return
        search, shop = state.search, self.get_shop_state(state.site)
        pages = self._list_standalone_pages(state, shop)
        if search.way is QueryKind.ADDRESS and state.has_faults and not state.is_gone:
            shop.unread_addresses.update(search.places)
        shop.plan.finish(
            search, not state.has_faults, state.waiting_rows, state.is_shop_down, pages
        )
        shop.address = shop.address or state.address
        state.held_rows, state.held_pages, state.held_links = [], [], []
        if search.is_a_guess and not shop.plan.has_given_up:
            state.forget_faults()
        yield from self._start_searches(state.site)

    def _get_plan(self, site: str) -> ShopPlan:
        return self.get_shop_state(site).plan

    def _find_site(self, url: str) -> str:
        """Return the id of the description nearest to an address, or else its host."""
        host = site_and_port(url)
        shops = {id: shop for id, shop in self.shops.items() if site_and_port(shop.address) == host}

        def nearness(site: str) -> tuple[bool, int]:
            shared = Prefix.similarity(page_key(url), page_key(shops[site].address))
            return bool(get_policies(shops[site].description, url)), shared

        return max(shops, key=nearness, default=host)

    def _start_searches(self, site: str) -> Iterator[Request]:
        shop, described = self.get_shop_state(site), self.shops.get(site)
        at_once = 1 if self.has_session(shop) else self.concurrency(site)
        for search in shop.plan.start_searches(at_once):
            state = SearchState(
                site,
                search.query,
                shop.shop,
                {site_and_port(described.address) if described else site},
                address=shop.address,
                can_be_whole=bool(search.query and not search.url),
                search=search,
                number=len(shop.searches),
            )
            shop.searches.append(state)
            self.crawl_states[state.key] = state
            (request,) = self._request_page(state) if search.url else self.first_requests(state)
            if search.is_a_guess:
                request.meta["max_retry_times"] = 0
            yield request

    def _request_page(self, state: SearchState) -> Iterator[Request]:
        url = state.search.url or ""
        if shop := self.shops.get(state.site):
            options = shop.options(url, state.home_sites)
            yield self.build_request(url, state, shop.download_options, **options)
        else:
            secrets = state.site if state.site in self.secrets else None
            yield self.build_request(url, state, replace(self.download_options, secrets=secrets))

    def _parse_address(self, response: TextResponse, state: CrawlState) -> Output:
        """Read a rival's page by its shop's rules if they give a price, or else with none."""
        shop = self.shops.get(state.site)
        policies = get_policies(shop.description, response.url) if shop else []
        content = PageContent()
        if shop and any("price" in policy and not is_listing(policy) for policy in policies):
            content = self.extract_with(response, state, shop.description)
        if not any(offer.name for offer in content.offers):
            stated = shop.description.currency if shop else None
            currency = stated or arguments.default_currency(self.settings)
            recipe = currency, False, get_asked_url(response), True
            extract = partial(read_without_description, response, *recipe)
            content = self.extract_content(response, state, extract, recipe)
        if content.error:
            state.add_failure(get_asked_url(response), content.error)
        first = self.get_shop_state(state.site)
        for offer in content.offers:
            offer.shop = first.shop = first.shop or offer.shop
            if shop:
                add_charges(offer, shop.description)
            yield offer

    def _hold(
        self, produced: Iterable[Offer | Request], state: SearchState
    ) -> tuple[list[Sighting], list[Sighting]]:
        """Hold the requests back. Returns the finished offers, and the rows that wait for pages."""
        seen, waiting = [], []
        for item in list(produced):
            if isinstance(item, Offer):
                seen.append(self._examine(item))
                continue
            state.waiting -= 1
            state.requested -= 1
            held = item.to_dict(spider=self)
            if rows := list(map(self._examine, item.meta.get("rows") or ())):
                state.held_rows.append((rows, held))
                waiting += rows
            else:
                (state.held_pages if _is_results_page(item) else state.held_links).append(held)
        return seen, waiting

    def _examine(self, offer: Offer) -> Sighting:
        """Judge an offer as the comparison will get it: a pipeline finds its condition, for one."""
        shop, copy = self.shops.get(offer.site), replace(offer, extra=dict(offer.extra))
        clean(copy, shop.description.locale if shop else None, None)
        return self.finder.examine(copy)

    def _keeps(self, offer: Offer, sighting: Sighting, state: SearchState) -> bool:
        """File an offer under its line. One of no line is kept as a plain search would keep it."""
        search = state.search
        offer.query = search.choose_query(sighting)
        state.finished_offers += 1
        has_room = self.limit is None or state.finished_offers <= self.limit
        if sighting.near or search.way is QueryKind.ADDRESS or (search.is_for_one and has_room):
            return True
        state.can_be_whole = False
        return False

    def _let_go(self, state: SearchState, shop: ShopState) -> list[Held]:
        search = state.search
        if search.way is QueryKind.CATALOGUE:
            held = state.take_for_catalogue()
            for row in state.waiting_rows:
                shop.skipped_queries.update(search.list_fitted_queries(row))
            state.held_rows = []
            return held
        if search.url or state.waiting > 1:
            return []
        state.use_fetched(shop.fetched)
        return state.choose_next(self.shops[state.site].is_detail)

    def _list_standalone_pages(self, state: SearchState, shop: ShopState) -> dict[int, str]:
        """Return, by an offer's `id`, the page that a later run may read in place of a search."""
        if not shop.standalone or self.shops[state.site].description.is_private:
            return {}
        return {
            id(offer): offer.url
            for offer, _, _ in state.search.seen
            if page_key(offer.url) in shop.standalone and not has_secrets(offer.url)
        }


def _choose_first_way(shop: DescribedShop | None) -> QueryKind | None:
    if shop is None:
        return None
    description = shop.description
    if not (description.needs_query or description.has_query_in_next):
        return QueryKind.CATALOGUE
    return QueryKind.WORD if description.phrase_search else QueryKind.NAME


def _is_results_page(request: Request) -> bool:
    return request.meta.get("page") is not None or FURTHER_PAGE in request.meta


def _stands_alone(content: PageContent, rows: Sequence[Offer], shop: DescribedShop) -> bool:
    """Tell whether a product's page says all that its row does, and will when the stock changes."""
    if content.error or content.links or not content.offers or content.is_listing:
        return False
    listings = (policy for _, policy in shop.description.policy if is_listing(policy))
    needed = {name for policy in listings for name in _DECIDING_FIELDS if name in policy}
    needed |= {name for row in rows for name, value in OfferAdapter(row).items() if value}
    offers = map(OfferAdapter, content.offers)
    return all(offer.get(name) is not None for offer in offers for name in needed | {"name"})
