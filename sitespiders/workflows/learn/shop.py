"""From a shop's address to a description of it that has been tried."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any
from urllib.parse import urljoin

from scrapy.http import TextResponse

from sitespiders.description.yaml_loader import load_description
from sitespiders.errors import InputError, SearchError
from sitespiders.learning.listing import CannotLearn, learn_listing
from sitespiders.learning.platforms import platforms_of
from sitespiders.learning.search.addresses import Asked, asked_in, is_home, possible_homes
from sitespiders.learning.search.declared import opensearch_link, opensearches, search_actions
from sitespiders.learning.search.forms import box_names, legacy_encoding, search_forms
from sitespiders.learning.search.methods import QUERY, Search
from sitespiders.page.diagnosis import find_block
from sitespiders.page.document import Page
from sitespiders.runner.fetcher import PageFetcher
from sitespiders.urls import registered_domain, site_of, without_secrets
from sitespiders.workflows.learn.paging import with_paging
from sitespiders.workflows.learn.proposal import Proposal

MAX_SEARCHES_TRIED = 4
_GIVE_RESULTS = "Search the shop in a browser, and give learn the address of the results"
_HYPHENS = "The shop may want the words of a query joined by hyphens; try one of several words."
_NO_SESSIONS = "The search may need a session's cookie or token, which a description can't get"


@dataclass(frozen=True)
class ShopLearner:
    fetcher: PageFetcher
    query: str | None
    examples: Mapping[str, str]
    render: bool

    def learn(self, url: str) -> Proposal:
        try:
            page = self.fetcher.page(url, self.render)
        except SearchError:
            if proposal := self._by_platform_at_home(url):
                return proposal
            raise
        if error := find_block(Page(page)):
            raise SearchError(f"{without_secrets(url)}: {error.status}: {error.cause}")
        asked = asked_in(url, self.query, box_names(page), legacy_encoding(page))
        query = self.query or (asked.query if asked else None)
        return self._by_platform(page, query) or with_paging(
            self._by_rules(page, asked), self.fetcher
        )

    def _by_platform_at_home(self, url: str) -> Proposal | None:
        """A platform's robots.txt may forbid the results page, and allow its catalogue."""
        if asked := asked_in(url, self.query):
            with suppress(SearchError):
                return self._by_platform(self.fetcher.page(urljoin(url, "/")), asked.query)
        return None

    def _by_platform(self, page: TextResponse, query: str | None) -> Proposal | None:
        """None unless the platform's API really gives prices."""
        if self.examples or self.render:
            return None
        for keys in platforms_of(page):
            for home in possible_homes(page.url):
                if proposal := self._try_platform(keys | {"QHANDL": home}, page, query):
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
        except SearchError:
            return None
        basis = f"The shop runs on {keys['EXTENDS']}."
        proposal = Proposal(keys, page, query, basis).plus({"NAME": _shop_name(home)})
        priced = [offer for offer in proposal.offers if offer.price]
        if any(not offer.currency for offer in priced):
            return proposal.doubting("The shop doesn't tell its currency; add CURRENCY.", 0.05)
        return proposal if priced else None

    def _by_rules(self, page: TextResponse, asked: Asked | None) -> Proposal:
        if asked and asked.is_certain:
            return self._from_results(asked.search, page, asked.query)
        if not self.query and is_home(page.url) and _has_search(page):
            raise InputError("this is a home page; add --query with something that the shop sells")
        if self.query and (proposal := self._by_search(page, self.query)):
            return proposal
        if asked:
            return self._from_results(asked.search, page, asked.query)
        return self._as_catalogue(page)

    def _by_search(self, home: TextResponse, query: str) -> Proposal | None:
        """None if the page offers no search. If it does and none works, the first one's error."""
        errors, doubtful = [], []
        for search in islice(self._searches(home), MAX_SEARCHES_TRIED):
            for attempt in _attempts(search):
                try:
                    proposal = self._tried(attempt, home, query)
                except (CannotLearn, SearchError) as error:
                    errors.append(_explained(error, search, home))
                    continue
                if proposal.answers_query:
                    return proposal
                doubtful.append(proposal)
        if errors and not doubtful:
            raise SearchError(errors[0])
        return next(iter(doubtful), None)

    def _searches(self, home: TextResponse) -> Iterator[Search]:
        forms = [form for form in search_forms(home) if _same_owner(form.address, home.url)]
        yield from forms[:2]
        yield from search_actions(home)
        if link := opensearch_link(home):
            with suppress(SearchError):
                yield from opensearches(self.fetcher.page(link))

    def _tried(self, search: Search, home: TextResponse, query: str) -> Proposal:
        page = self.fetcher.results(load_description(self._keys(search)), query)
        if not legacy_encoding(page) and not page.body.isascii():
            search = replace(search, encoding=None)  # ENCODING would garble these results
        proposal = self._from_results(search, page, query).plus({"NAME": _shop_name(home, page)})
        if search.tokens and search.tokens[0] in search.parameters:
            names = ", ".join(name for name, _ in search.tokens)
            return proposal.doubting(f"The search needs {names}, which may expire.", 0.3)
        return proposal

    def _from_results(self, search: Search, page: TextResponse, query: str) -> Proposal:
        lesson = learn_listing(page, self.examples, query)
        basis = f"The search was taken from {search.found_in}."
        proposal = Proposal.of(lesson, self._keys(search), page, query, basis)
        if QUERY in search.address and "-" in query:
            proposal = proposal.doubting(_HYPHENS)
        if not proposal.answers_query:
            doubt = f"No name holds {query!r}; check that these rows answer the query."
            return proposal.doubting(doubt, 0.3)
        return proposal

    def _as_catalogue(self, page: TextResponse) -> Proposal:
        try:
            lesson = learn_listing(page, self.examples, self.query)
        except CannotLearn as error:
            if self.query:
                raise SearchError(f"the page has no search, and {error}. {_GIVE_RESULTS}") from None
            advice = ". To use the page's search, add --query" if _has_search(page) else ""
            raise CannotLearn(f"{error}{advice}") from None
        proposal = Proposal.catalogue(lesson, page, self.query).plus(self._rendering)
        if self.query:
            return proposal.doubting(f"No search was found on the page. {_GIVE_RESULTS}.", 0.3)
        return proposal

    def _keys(self, search: Search) -> dict[str, Any]:
        return search.keys() | self._rendering

    @property
    def _rendering(self) -> dict[str, Any]:
        return {"RENDER": True} if self.render else {}


def _has_search(page: TextResponse) -> bool:
    return bool(search_forms(page) or list(search_actions(page)) or opensearch_link(page))


def _attempts(search: Search) -> list[Search]:
    """Without the form's tokens first: a description that needs none goes on working."""
    whole = replace(search, parameters=[*search.parameters, *search.tokens])
    return [search, whole] if search.tokens else [search]


def _explained(error: Exception, search: Search, home: TextResponse) -> str:
    cause = f"{search.found_in} was tried, but {error}"
    has_session = search.tokens or b"Set-Cookie" in home.headers
    return f"{cause}. {_NO_SESSIONS}" if has_session and "robots.txt" not in cause else cause


def _same_owner(url: str, other: str) -> bool:
    """A form may lead to search.shop.example, but not to a search engine."""
    return registered_domain(url) == registered_domain(other)


def _shop_name(*pages: TextResponse) -> str:
    stated = next(filter(None, (Page(page).meta.get("og:site_name") for page in pages)), "")
    return " ".join(stated.split())[:60] or site_of(pages[0].url)
