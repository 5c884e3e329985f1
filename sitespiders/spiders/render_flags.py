"""What a rendered page may lack, as flags on its response, and what a crawl says about that."""

from dataclasses import replace

from scrapy.http import Response

from sitespiders.extraction.page_content import PageContent
from sitespiders.outcomes import PageError, Status
from sitespiders.page.diagnosis import BLANK_WHEN_RENDERED
from sitespiders.spiders.state import CrawlState

MORE_LEFT = "more left"
SCROLLS_ON = "scrolls on"
BROKE_OFF = "broke off"
# One of the page's own requests failed. The request's meta holds that PageError, under this name.
UNSETTLED = "unsettled"


def with_shortfalls(content: PageContent, response: Response, state: CrawlState) -> PageContent:
    """Add a rendered page's flags to its content, so that it never passes for whole or empty."""
    flags, render = response.flags, response.meta.get("render")
    if UNSETTLED in flags and (BROKE_OFF in flags or not (content.offers or content.links)):
        return replace(content, error=response.meta[UNSETTLED])
    if content.error == BLANK_WHEN_RENDERED and response.meta.get("page"):
        return replace(content, error=PageError(Status.NO_RESULTS, ""))  # past the last page
    if render and MORE_LEFT in flags and not content.error:
        cause = f'"more" was still there after RENDER\'s clicks ({render.clicks})'
        return replace(content, error=PageError(Status.PARTIAL, cause))
    if render and SCROLLS_ON in flags and content.is_listing:
        state.mark_cut_off(f"the page still grew at RENDER's last scroll ({render.scroll})")
    return content
