"""Learns a description from a saved page of results, with no request to the shop."""

from collections.abc import Mapping
from pathlib import Path
from urllib.parse import unquote

from scrapy.http import TextResponse

from sitespiders.learning.confidence import DOUBT_WEIGHTS, Doubt
from sitespiders.learning.listing import learn_listing
from sitespiders.learning.search.addresses import find_original_url, parse_results_url
from sitespiders.learning.search.declared import iter_search_actions
from sitespiders.learning.search.forms import (
    find_box_names,
    find_legacy_encoding,
    find_search_forms,
)
from sitespiders.urls import site_of
from sitespiders.workflows.learn.paging import add_paging
from sitespiders.workflows.learn.proposal import Proposal

# Links need some address to be resolved against.
PLACEHOLDER_URL = "https://shop.example/search"
_NOT_TRIED = Doubt(
    "The rules have met this page only, and no second query or empty result. "
    "To have those tried, learn from the shop's address.",
    DOUBT_WEIGHTS["the shop was not asked"],
)
_FILL_IN = Doubt(
    "The file doesn't say where it came from. Put the shop's search address in QHANDL "
    "in place of shop.example, and the name of the query's parameter in KEY."
)


def learn_saved_page(
    saved: TextResponse, query: str | None, examples: Mapping[str, str]
) -> Proposal:
    address = find_original_url(saved)
    page = saved.replace(url=address or PLACEHOLDER_URL)
    results_url = parse_results_url(
        page.url, query, find_box_names(page), find_legacy_encoding(page)
    )
    query = query or (results_url.query if results_url else None)
    listing = learn_listing(page, examples, query)
    searches = [*find_search_forms(page), *iter_search_actions(page)]
    if results_url:
        searches.insert(0 if results_url.is_certain else len(searches), results_url.search)
    if searches:
        explanation = f"The search was taken from {searches[0].found_in}, and has not been tried."
        proposal = Proposal.for_search(listing, searches[0].to_keys(), page, query, explanation)
    elif address:
        proposal = Proposal.for_catalogue(listing, page, query)
    else:
        proposal = Proposal.for_search(
            listing, {"QHANDL": PLACEHOLDER_URL, "KEY": "q"}, page, query, ""
        )
    if site_of(proposal.written["QHANDL"]) == site_of(PLACEHOLDER_URL) and not address:
        proposal = proposal.with_doubt(_FILL_IN)
    if proposal.written.get("NAME") == site_of(PLACEHOLDER_URL) and not address:
        proposal = proposal.with_keys({"NAME": Path(unquote(saved.url)).name.partition(".")[0]})
    return add_paging(proposal, None).with_doubt(_NOT_TRIED)
