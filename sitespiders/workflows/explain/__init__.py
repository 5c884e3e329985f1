"""What `explain` does: read one page as a crawl would, and say how each value came about."""

from collections.abc import Iterator

from sitespiders.workflows.explain.one_page import ReadPage, read_one_page
from sitespiders.workflows.explain.products import explain_product
from sitespiders.workflows.explain.rows import explain_rows, sum_up_rules
from sitespiders.workflows.explain.wording import Wording

__all__ = ["explain_page", "read_one_page"]

MAX_LINKS = 5


def explain_page(read: ReadPage, find: str | None = None) -> Iterator[str]:
    """Yield the lines to print. With `find`, only rows and offers that have that text are shown."""
    words = Wording(read, find)
    for lines in (
        _describe_page(read, words),
        explain_rows(read, words),
        explain_product(read, words),
        sum_up_rules(read, words),
    ):
        if section := list(map(read.redact, lines)):
            yield from (*section, "")
    yield from map(read.redact, _describe_result(read, words))


def _describe_page(read: ReadPage, words: Wording) -> Iterator[str]:
    response, page = read.response, read.trace.page
    yield f"Page: {words.address(response.url)}"
    if asked := response.meta.get("redirect_urls"):
        yield f"  redirected from {words.address(asked[0])}"
    if read.file:
        yield f"  read from {read.file}; --url sets the address that it stands for"
    if cached_at := response.meta.get("cached_at"):
        yield f"  from the cache, of {cached_at:%Y-%m-%d %H:%M} UTC; --fresh asks the shop"
    if description := read.description:
        patterns = [p.pattern for p, _ in description.policy if p.search(response.url)]
        matching = ", ".join(patterns) or "none matches this address"
        yield f"  site {description.site}, POLICY: {matching}"
        if any(offer.repaired for offer in read.content.offers):
            yield "  read with an automatic repair of its rules, which are shown as repaired"
    if page:
        source = "LOCALE" if description and description.locale else "the page or its domain"
        locale = f"{page.locale}, from {source}" if page.locale else "not stated"
        yield f"  language and country: {locale}"
    if read.content.single_hit:
        yield f"  a single hit, so it is read as a product page: {read.content.single_hit}"


def _describe_result(read: ReadPage, words: Wording) -> Iterator[str]:
    priced = sum(offer.price is not None for offer in read.offers)
    yield f"Result: {words.count(len(read.offers), 'offer')}, {priced} with a price"
    if words.is_narrowed:
        yield "  --find shows only the rows and offers that have its words"
    if error := read.content.error:
        yield f"  {': '.join(filter(None, error))}"
    yield from (f"  {note}" for note in read.notes)
    links = [request.url for request in read.requests if not request.meta.get("rows")]
    yield from (f"  a crawl goes on to {words.address(link)}" for link in links[:MAX_LINKS])
    if len(links) > MAX_LINKS:
        yield f"  and to {words.count(len(links) - MAX_LINKS, 'more page')}"
