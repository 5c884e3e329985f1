"""Learns a description from a shop's address, and tries it."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any
from urllib.parse import urljoin

from scrapy.http import TextResponse

from sitespiders.description.model import QUERY
from sitespiders.description.yaml_loader import load_description
from sitespiders.errors import InputError, SearchError
from sitespiders.extraction.page_content import read_with_description
from sitespiders.extraction.page_links import find_api_address
from sitespiders.learning.confidence import DOUBT_WEIGHTS, Doubt
from sitespiders.learning.listing import CannotLearn, NeedsRendering, learn_listing
from sitespiders.learning.listing.learner import NO_CURRENCY
from sitespiders.learning.platforms import iter_platform_keys
from sitespiders.learning.search.addresses import (
    ResultsUrl,
    Search,
    is_home,
    list_possible_homes,
    parse_results_url,
)
from sitespiders.learning.search.declared import (
    find_opensearch_link,
    iter_opensearches,
    iter_search_actions,
)
from sitespiders.learning.search.forms import (
    find_box_names,
    find_legacy_encoding,
    find_search_forms,
)
from sitespiders.learning.search.session_steps import (
    may_hide_token,
    with_changed_as_tokens,
    with_session,
)
from sitespiders.learning.shop_name import find_shop_name
from sitespiders.outcomes import Status
from sitespiders.page.diagnosis import find_block
from sitespiders.page.document import Page
from sitespiders.runner.fetcher import FetchError, PageFetcher
from sitespiders.urls import registered_domain, without_secrets
from sitespiders.workflows.learn.paging import add_paging
from sitespiders.workflows.learn.proposal import Proposal
from sitespiders.workflows.learn.search_checks import SearchChecker

MAX_SEARCHES_TRIED = 4
MAX_FORMS_TRIED = 2
_GIVE_RESULTS = "Search the shop in a browser, and give learn the address of the results"
_NO_SESSIONS = "The search may need a session's cookie or token, which SESSION can get"
_HYPHENS = Doubt(
    "The shop may want the words of a query joined by hyphens; try one of several words."
)
_NO_SEARCH = Doubt(
    f"No search was found on the page. {_GIVE_RESULTS}.", DOUBT_WEIGHTS["no search was found"]
)


@dataclass(frozen=True)
class ShopLearner:
    fetcher: PageFetcher
    query: str | None
    examples: Mapping[str, str]
    render: bool

    def learn(self, url: str) -> Proposal:
        return SearchChecker(self.fetcher, self.examples).check(self._propose(url))

    def _propose(self, url: str) -> Proposal:
        try:
            page = self.fetcher.page(url, self.render)
        except SearchError:
            if proposal := self._learn_platform_from_home(url):
                return proposal
            raise
        if error := find_block(Page(page)):
            raise SearchError(f"{without_secrets(url)}: {error.status}: {error.cause}")
        results_url = parse_results_url(
            url, self.query, find_box_names(page), find_legacy_encoding(page)
        )
        query = self.query or (results_url.query if results_url else None)
        return self._learn_platform(page, query) or add_paging(
            self._learn_rules(page, results_url), self.fetcher
        )

    def _learn_platform_from_home(self, url: str) -> Proposal | None:
        """Try the home page: a platform's robots.txt may forbid results and allow its API."""
        if results_url := parse_results_url(url, self.query):
            with suppress(SearchError):
                return self._learn_platform(self.fetcher.page(urljoin(url, "/")), results_url.query)
        return None

    def _learn_platform(self, page: TextResponse, query: str | None) -> Proposal | None:
        """Extend a platform, if the page has its marker and its API really gives prices."""
        if self.examples or self.render:
            return None
        for keys in iter_platform_keys(page):
            homes = list_possible_homes(page.url)
            stated = find_api_address(load_description(keys | {"QHANDL": homes[0]}), Page(page))
            for address in filter(None, (stated, *homes)):
                if proposal := self._try_platform(keys | {"QHANDL": address}, page, query):
                    return proposal
        return None

    def _try_platform(
        self, keys: dict[str, Any], home: TextResponse, query: str | None
    ) -> Proposal | None:
        description = load_description(keys)
        if description.needs_query and not query:
            return None
        try:
            page = self.fetcher.results(description, query)
            content = read_with_description(description, page)
            if content.links and not content.offers:  # all have their offers behind links
                page = self.fetcher.given(description, content.links[0], content.links[0])
        except SearchError:
            return None
        explanation = f"The shop runs on {keys['EXTENDS']}."
        proposal = Proposal(keys, page, query, explanation).with_keys(
            {"NAME": find_shop_name(Page(home))}
        )
        priced = [offer for offer in proposal.offers if offer.price]
        if any(not offer.currency for offer in priced):
            return proposal.with_doubt(NO_CURRENCY)
        return proposal if priced else None

    def _learn_rules(self, page: TextResponse, results_url: ResultsUrl | None) -> Proposal:
        if results_url and _has_token(results_url.search, page):
            # The token in the address is another visit's.
            home = self.fetcher.page(urljoin(page.url, "/"), self.render)
            if proposal := self._learn_from_searches(home, results_url.query):
                return proposal
        if results_url and results_url.is_certain:
            return self._learn_from_results(results_url.search, page, results_url.query)
        if not self.query and is_home(page.url) and _has_search(page):
            raise InputError("this is a home page; add --query with something that the shop sells")
        if self.query and (proposal := self._learn_from_searches(page, self.query)):
            return proposal
        if results_url:
            return self._learn_from_results(results_url.search, page, results_url.query)
        return self._learn_catalogue(page)

    def _learn_from_searches(self, home: TextResponse, query: str) -> Proposal | None:
        """Try the page's searches, if it has any. If none works, raise the first one's error."""
        errors, doubtful = [], []
        for search in islice(self._iter_searches(home), MAX_SEARCHES_TRIED):
            for attempt in self._iter_attempts(search, home):
                try:
                    proposal = self._try_search(attempt, home, query)
                except (CannotLearn, SearchError) as error:
                    errors.append(_explain_failure(error, search, home))
                    continue
                if proposal.answers_query:
                    return proposal
                doubtful.append(proposal)
        if errors and not doubtful:
            raise errors[0]
        return next(iter(doubtful), None)

    def _iter_searches(self, home: TextResponse) -> Iterator[Search]:
        forms = [
            form for form in find_search_forms(home) if _have_same_owner(form.address, home.url)
        ]
        yield from forms[:MAX_FORMS_TRIED]
        yield from iter_search_actions(home)
        if link := find_opensearch_link(home):
            with suppress(SearchError):
                yield from iter_opensearches(self.fetcher.page(link))

    def _iter_attempts(self, search: Search, home: TextResponse) -> Iterator[Search]:
        """Leave out the form's tokens first, as a search that needs no SESSION is quicker."""
        if may_hide_token(search):
            with suppress(SearchError):
                again = find_search_forms(self.fetcher.page(home.url, self.render))
                search = with_changed_as_tokens(search, again)
        yield search
        if search.tokens or b"Set-Cookie" in home.headers:
            yield with_session(search, home)

    def _try_search(self, search: Search, home: TextResponse, query: str) -> Proposal:
        page = self.fetcher.results(load_description(self._build_keys(search)), query)
        if not find_legacy_encoding(page) and not page.body.isascii():
            search = replace(search, encoding=None)  # ENCODING would garble these results
        name = find_shop_name(Page(home), Page(page))
        return self._learn_from_results(search, page, query).with_keys({"NAME": name})

    def _learn_from_results(self, search: Search, page: TextResponse, query: str) -> Proposal:
        listing = learn_listing(page, self.examples, query)
        explanation = f"The search was taken from {search.found_in}."
        proposal = Proposal.for_search(listing, self._build_keys(search), page, query, explanation)
        if QUERY in search.address and "-" in query:
            proposal = proposal.with_doubt(_HYPHENS)
        if not proposal.answers_query:
            sentence = f"No name holds {query!r}; check that these rows answer the query."
            return proposal.with_doubt(Doubt(sentence, DOUBT_WEIGHTS["no name holds the query"]))
        return proposal

    def _learn_catalogue(self, page: TextResponse) -> Proposal:
        try:
            listing = learn_listing(page, self.examples, self.query)
        except CannotLearn as error:
            if self.query:
                cause = f"the page has no search, and {error}. {_GIVE_RESULTS}"
                raise _restate(error, cause) from None
            advice = ". To use the page's search, add --query" if _has_search(page) else ""
            raise type(error)(f"{error}{advice}") from None
        proposal = Proposal.for_catalogue(listing, page, self.query).with_keys(self._render_keys)
        return proposal.with_doubt(_NO_SEARCH) if self.query else proposal

    def _build_keys(self, search: Search) -> dict[str, Any]:
        return search.to_keys() | self._render_keys

    @property
    def _render_keys(self) -> dict[str, Any]:
        return {"RENDER": True} if self.render else {}


def _has_token(search: Search, page: TextResponse) -> bool:
    tokens = {name for form in find_search_forms(page) for name, _ in form.tokens}
    return not tokens.isdisjoint(dict(search.parameters))


def _has_search(page: TextResponse) -> bool:
    return bool(
        find_search_forms(page) or list(iter_search_actions(page)) or find_opensearch_link(page)
    )


def _explain_failure(error: Exception, search: Search, home: TextResponse) -> Exception:
    """Return the error to raise for a search that was tried and gave no results."""
    cause = f"{search.found_in} was tried, but {error}"
    is_forbidden = isinstance(error, FetchError) and error.status == Status.ROBOTS
    if (search.tokens or b"Set-Cookie" in home.headers) and not is_forbidden:
        cause = f"{cause}. {_NO_SESSIONS}"
    return _restate(error, cause)


def _restate(error: Exception, cause: str) -> Exception:
    return NeedsRendering(cause) if isinstance(error, NeedsRendering) else SearchError(cause)


def _have_same_owner(url: str, other: str) -> bool:
    """Allow a form to lead to search.shop.example, but not to a search engine."""
    return registered_domain(url) == registered_domain(other)
