"""Tries learnt rules on a query that finds nothing and on a second one, before calling them sure.

Where either page shows a fault that better rules would avoid, the rules are learnt again.
"""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from scrapy.http import TextResponse

from sitespiders import vocabulary
from sitespiders.description.field_types import to_list
from sitespiders.description.search_request import build_search_request
from sitespiders.errors import SearchError
from sitespiders.extraction.page_content import PageContent, read_with_description
from sitespiders.extraction.query_fit import fits_query
from sitespiders.extraction.rules.offers import extract
from sitespiders.items import Offer
from sitespiders.learning.confidence import DOUBT_WEIGHTS, SURE, Doubt
from sitespiders.learning.listing import CannotLearn, LearntListing, learn_listing
from sitespiders.learning.listing.induction import unwrap_single
from sitespiders.learning.listing.learner import EVERY_PAGE
from sitespiders.outcomes import Status
from sitespiders.runner.fetcher import PageFetcher
from sitespiders.urls import without_secrets
from sitespiders.workflows.learn.proposal import Proposal

QUERY_WITHOUT_RESULTS = "qzxjvkwq"
MAX_SECOND_QUERIES = 2
# Two sets of rules agree on a page if the one finds at least this share of the other's prices.
MIN_SHARE_OF_PRICES = 0.8
# Shops pass over shorter words.
MIN_WORD_LENGTH = 4

_WORD = re.compile(r"[^\W\d_]{2,}")


@dataclass(frozen=True)
class SearchChecker:
    fetcher: PageFetcher
    examples: Mapping[str, str]

    def check(self, proposal: Proposal) -> Proposal:
        """Return the proposal with better rules or more doubts. A catalogue is sent no query."""
        if not proposal.description.needs_query:
            return proposal
        try:
            empty_page = self.fetcher.results(proposal.description, QUERY_WITHOUT_RESULTS)
        except SearchError as error:
            fault = f"A query that finds nothing will count as a failure: {error}."
            return _add_empty_doubt(self._check_second_query(proposal), fault)
        proposal = self._check_second_query(self._avoid_suggestions(proposal, empty_page))
        if empty_fault := _find_empty_fault(proposal, empty_page):
            return _add_empty_doubt(proposal, empty_fault)
        return proposal.with_check("a query that finds nothing")

    def _avoid_suggestions(self, proposal: Proposal, empty_page: TextResponse) -> Proposal:
        """Narrow ROWS if it finds the products that the shop shows in place of results."""
        if not proposal.listing or not extract(proposal.description, empty_page):
            return proposal
        try:
            listing = learn_listing(proposal.page, self.examples, proposal.query, empty_page)
        except CannotLearn:
            return proposal
        narrowed = replace(proposal, listing=listing).with_keys(
            {"POLICY": listing.written["POLICY"]}
        )
        is_better = not extract(narrowed.description, empty_page)
        return narrowed if is_better and _are_same(narrowed.offers, proposal.offers) else proposal

    def _check_second_query(self, proposal: Proposal) -> Proposal:
        fault = "The names give no word to try as a second query."
        for query in _list_second_queries(proposal)[:MAX_SECOND_QUERIES]:
            try:
                page = self.fetcher.results(proposal.description, query)
            except SearchError as error:
                fault = f"A second query, {query!r}, failed: {error}."
                break
            content = _read_first_page(proposal, page, query)
            if content.single_hit:
                fault = f"A second query, {query!r}, led to one product and not to a list."
                continue
            problem = _find_problem(proposal, content, page, query)
            relearnt = self._relearn(proposal, page, query)
            if relearnt and (problem or _disagree(content.offers, relearnt.offers)):
                if merged := _merge_rules(proposal, relearnt, page):
                    return merged.with_check(f"a second query, {query!r}")
                problem = problem or "the rules seem to miss rows or misread prices"
            if not problem:
                return proposal.with_check(f"a second query, {query!r}")
            fault = f"For a second query, {query!r}, {problem}."
            # Only a word that the shop doesn't search by is worth replacing.
            if content.offers or not _is_no_results(content):
                break
        return proposal.with_doubt(Doubt(fault, DOUBT_WEIGHTS["a second query was not read"]))

    def _relearn(self, proposal: Proposal, page: TextResponse, query: str) -> LearntListing | None:
        """Learn the second page by itself, for a second opinion. The user's example needs none."""
        if not proposal.listing or self.examples:
            return None
        try:
            listing = learn_listing(page, query=query)
        except CannotLearn:
            return None
        fits = any(fits_query(offer, query) for offer in listing.offers)
        return listing if fits and listing.confidence >= SURE else None


def _read_first_page(proposal: Proposal, page: TextResponse, query: str) -> PageContent:
    """Read a search's answer as a crawl would."""
    search_url = build_search_request(proposal.description, query).url
    return read_with_description(proposal.description, page, search_url)


def _is_no_results(content: PageContent) -> bool:
    return content.error is not None and content.error.status == Status.NO_RESULTS


def _are_same(offers: Sequence[Offer], others: Sequence[Offer]) -> bool:
    ours, theirs = (
        [(offer.name, offer.url, offer.price) for offer in side] for side in (offers, others)
    )
    return ours == theirs


# A query that finds nothing


def _find_empty_fault(proposal: Proposal, empty_page: TextResponse) -> str | None:
    content = _read_first_page(proposal, empty_page, QUERY_WITHOUT_RESULTS)
    if [offer.name for offer in content.offers] == [offer.name for offer in proposal.offers]:
        return (
            "The shop gives the same rows for any query. "
            "Check QHANDL and KEY, or add CATALOGUE: true to keep the rows that fit."
        )
    if content.offers:
        return (
            "For a query that finds nothing the shop shows other products, "
            "and the rules read them as results."
        )
    if content.error and not _is_no_results(content):
        said = ": ".join(filter(None, content.error))
        return f'A query that finds nothing will be reported as "{said}".'
    return None


def _add_empty_doubt(proposal: Proposal, fault: str) -> Proposal:
    return proposal.with_doubt(Doubt(fault, DOUBT_WEIGHTS["an empty result was not read"]))


# A second query


def _list_second_queries(proposal: Proposal) -> list[str]:
    """List the words of the names, first those that several rows have but not all."""
    asked = _WORD.findall((proposal.query or "").lower())
    words = (dict.fromkeys(_WORD.findall((offer.name or "").lower())) for offer in proposal.offers)
    rows_with = Counter(word for own in words for word in own if word not in asked)

    def rank(word: str) -> tuple[bool, bool, int]:
        is_plain = len(word) >= MIN_WORD_LENGTH and word not in vocabulary.words("filler")
        return is_plain, 1 < rows_with[word] < len(proposal.offers), rows_with[word]

    return sorted(rows_with, key=rank, reverse=True)


def _find_problem(
    proposal: Proposal, content: PageContent, page: TextResponse, query: str
) -> str | None:
    """Say what is wrong with the offers for a word that the shop is known to have."""
    if _is_no_results(content):
        return "the rules find no results"
    if content.error:
        return content.error.cause
    if not any(fits_query(offer, query) for offer in content.offers):
        return "no row that the rules find has that word"
    if not any(offer.price for offer in content.offers):
        return "the rules find no prices"
    had_links = any(offer.url != without_secrets(proposal.page.url) for offer in proposal.offers)
    if had_links and all(offer.url == without_secrets(page.url) for offer in content.offers):
        return "the rules find no links"
    return None


def _disagree(offers: Sequence[Offer], others: Sequence[Offer]) -> bool:
    """Tell whether two readings of one page differ in a product's price, or much in length."""
    ours, theirs = ([offer for offer in side if offer.price] for side in (offers, others))
    fewer, more = sorted((len(ours), len(theirs)))
    their_urls = {offer.url for offer in theirs}
    their_prices = {(offer.url, offer.price) for offer in theirs}
    return fewer < MIN_SHARE_OF_PRICES * more or any(
        offer.url in their_urls and (offer.url, offer.price) not in their_prices for offer in ours
    )


def _merge_rules(proposal: Proposal, second: LearntListing, page: TextResponse) -> Proposal | None:
    """Make each page's rules the other's alternatives, if both pages then read as by their own."""
    ours, theirs = (written["POLICY"][EVERY_PAGE] for written in (proposal.written, second.written))
    for first, last in ((ours, theirs), (theirs, ours)):
        policy = {}
        for field in ours | theirs:
            rules = list(to_list(first.get(field, [])))
            rules += [rule for rule in to_list(last.get(field, [])) if rule not in rules]
            policy[field] = unwrap_single(rules)
        merged = proposal.with_keys({"POLICY": {EVERY_PAGE: policy}})
        reads_second = _are_same(extract(merged.description, page), second.offers)
        if reads_second and _are_same(merged.offers, proposal.offers):
            return merged
    return None
