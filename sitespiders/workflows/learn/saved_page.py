"""From a saved page of results to a description, with no request to the shop."""

from collections.abc import Mapping
from pathlib import Path
from urllib.parse import unquote

from scrapy.http import TextResponse

from sitespiders.learning.listing import learn_listing
from sitespiders.learning.search.addresses import asked_in, saved_from
from sitespiders.learning.search.declared import search_actions
from sitespiders.learning.search.forms import box_names, legacy_encoding, search_forms
from sitespiders.urls import site_of
from sitespiders.workflows.learn.paging import with_paging
from sitespiders.workflows.learn.proposal import Proposal

# Links need some address to be resolved against.
STAND_IN = "https://shop.example/search"
_FILL_IN = (
    "The file doesn't say where it came from. Put the shop's search address in QHANDL "
    "in place of shop.example, and the name of the query's parameter in KEY."
)


def learn_saved(saved: TextResponse, query: str | None, examples: Mapping[str, str]) -> Proposal:
    address = saved_from(saved)
    page = saved.replace(url=address or STAND_IN)
    asked = asked_in(page.url, query, box_names(page), legacy_encoding(page))
    query = query or (asked.query if asked else None)
    lesson = learn_listing(page, examples, query)
    searches = [*search_forms(page), *search_actions(page)]
    if asked:
        searches.insert(0 if asked.is_certain else len(searches), asked.search)
    if searches:
        basis = f"The search was taken from {searches[0].found_in}, and has not been tried."
        proposal = Proposal.of(lesson, searches[0].keys(), page, query, basis)
    elif address:
        proposal = Proposal.catalogue(lesson, page, query)
    else:
        proposal = Proposal.of(lesson, {"QHANDL": STAND_IN, "KEY": "q"}, page, query, "")
    if site_of(proposal.written["QHANDL"]) == site_of(STAND_IN) and not address:
        proposal = proposal.doubting(_FILL_IN)
    if proposal.written.get("NAME") == site_of(STAND_IN) and not address:
        proposal = proposal.plus({"NAME": Path(unquote(saved.url)).name.partition(".")[0]})
    return with_paging(proposal, None)
