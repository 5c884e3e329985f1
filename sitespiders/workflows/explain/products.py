"""Says what the product reader found in markup and on the page, and what it decided."""

from collections.abc import Iterator
from itertools import islice

from sitespiders.extraction.product.price_evidence import ENOUGH_FOR_A_PRICE, WEIGHTS
from sitespiders.extraction.product.product_signs import ENOUGH_FOR_A_PRODUCT, SIGNS_OF_A_PRODUCT
from sitespiders.extraction.product.reader import ProductReader
from sitespiders.extraction.product.sources import ProductSources
from sitespiders.extraction.product.stock_notices import list_notices
from sitespiders.items import Offer
from sitespiders.page.elements import iter_lineage
from sitespiders.page.price_tags import PriceTag
from sitespiders.page.visibility import is_hidden, is_outside_product
from sitespiders.workflows.explain.one_page import ReadPage
from sitespiders.workflows.explain.wording import Wording

MAX_LISTED = 12


def explain_product(read: ReadPage, words: Wording) -> Iterator[str]:
    found = read.trace.product
    if found is None or found.reader is None:
        return
    reader = found.reader
    sections = {
        "Name": _describe_name(reader, words),
        "Markup": _limit(list(_describe_markup(reader, words))),
        f"Amounts near the name (a price needs {ENOUGH_FOR_A_PRICE:g})": _describe_candidates(
            reader, words
        ),
        "Amounts that were not weighed": _limit(list(_describe_unread(reader, words))),
        "Stock": _describe_stock(reader, words),
        f"Signs of a product's page (it needs {ENOUGH_FOR_A_PRODUCT})": (
            () if found.offers else _describe_signs(reader)
        ),
        "Decisions": (*reader.settler.notes, *read.trace.notes),
        "Offers": _describe_offers(read, reader, found.offers, words),
    }
    gap: list[str] = []
    for heading, lines in sections.items():
        if indented := [f"  {line}" for line in lines]:
            yield from (*gap, heading, *indented)
            gap = [""]


def _limit(lines: list[str]) -> list[str]:
    more = len(lines) - MAX_LISTED
    return [*lines[:MAX_LISTED], f"and {more} more"] if more > 1 else lines


def _describe_name(reader: ProductReader, words: Wording) -> Iterator[str]:
    if heading := reader.sources.heading:
        yield f"{words.quote(heading.text)} in <{heading.element.tag}>"
    else:
        yield "no element names the product, so the page is read from its top"


def _describe_markup(reader: ProductReader, words: Wording) -> Iterator[str]:
    # The reader has changed the offers that it took, so these are parsed afresh.
    used, fresh = reader.sources, ProductSources(reader.sources.page)
    for syntax, products, as_stated in (
        ("json-ld", used.json_ld, fresh.json_ld),
        ("microdata", used.microdata, fresh.microdata),
    ):
        for product, stated in zip(products, as_stated, strict=True):
            remarks = {
                "another product's, so left out": product not in reader.products,
                f"the lowest of a range up to {stated.highest_price}": stated.highest_price,
                "past its date": stated.has_expired,
            }
            remark = "".join(f" ({text})" for text, is_so in remarks.items() if is_so)
            for offer in stated.offers:
                if words.is_wanted(line := f"{syntax}: {words.offer(offer)}{remark}"):
                    yield line
    if fresh.opengraph.price or fresh.opengraph.availability:
        yield f"opengraph: {words.offer(fresh.opengraph)}"


def _describe_candidates(reader: ProductReader, words: Wording) -> Iterator[str]:
    for candidate in reader.candidates[:MAX_LISTED]:
        role = f" ({candidate.role})" if candidate.role else ""
        yield f"{_describe_tag(candidate.tag, words)}{role} scores {candidate.score:g}"
        yield from (f"  {WEIGHTS[sign]:+4g}  {sign}" for sign in candidate.evidence)
    if rest := reader.candidates[MAX_LISTED:]:
        yield f"and {len(rest)} more, of which the best scores {rest[0].score:g}"
    if not reader.candidates:
        yield "none"


def _describe_unread(reader: ProductReader, words: Wording) -> Iterator[str]:
    page = reader.sources.page
    read = {holder for line in reader.around.lines for _, holder in line.pieces}
    weighed = {candidate.amount for candidate in reader.candidates}
    lines = {}
    for tag in page.get_price_tags(page.root):
        if tag.amount in weighed or not tag.line.text:
            continue
        boxes = reader.around.get_boxes(tag.element)
        aside = next(filter(is_outside_product, boxes), None)
        if any(is_hidden(box, page.styles) for box in iter_lineage(tag.element)):
            reason = "it is hidden"
        elif aside is not None:
            names = words.shorten(aside.get("class") or aside.get("id") or "")
            reason = f"it is beside the product, in <{aside.tag}> {names}".rstrip()
        elif read.isdisjoint(tag.element.iter()):
            reason = "it is too far from the name"
        else:
            reason = "it is too far down, or in a long text"
        lines[f"{_describe_tag(tag, words)}: {reason}"] = reason
    yield from sorted(lines, key=lambda line: lines[line] != "it is hidden")


def _describe_tag(tag: PriceTag, words: Wording) -> str:
    return f"{words.value(tag.price)} in {words.quote(tag.line.text)}"


def _describe_stock(reader: ProductReader, words: Wording) -> Iterator[str]:
    around = reader.around_buy_box
    for state, line in islice(list_notices(around), MAX_LISTED):
        yield f"{words.quote(line.text)} says {state}"
    for line in around.buy_buttons[:1]:
        yield f"{words.quote(line.text)} is a buy button"


def _describe_signs(reader: ProductReader) -> Iterator[str]:
    signs = reader.list_signs()
    yield from (f"{SIGNS_OF_A_PRODUCT[sign]:+d}  {sign}" for sign in signs) if signs else ["none"]


def _describe_offers(
    read: ReadPage, reader: ProductReader, as_read: list[Offer], words: Wording
) -> Iterator[str]:
    selection = reader.settler.selection
    # Rules beside `auto` may add offers, or rows stand before them. These keep their order.
    own = [offer for offer in read.content.offers if not _is_of_a_row(offer, read)]
    befores = read.trace.adopted if len(read.trace.adopted) == len(own) else own
    for offer, before, original in zip(own, befores, as_read, strict=False):
        if not words.is_wanted(line := words.offer(offer), offer.url):
            continue
        is_kept = any(offer is kept for kept in read.offers)
        yield line if is_kept else f"{line} (dropped: a repeat, or it doesn't fit the query)"
        notes = [f"at {words.address(offer.url)}"]
        if selection:
            is_selected = selection.holds(original)
            notes.append("the address selects it" if is_selected else "a watch leaves it out")
        if offer.price:
            notes += [f"the price is from: {offer.source}", _explain_currency(offer, reader, words)]
        yield from (f"  {note}" for note in (*notes, *words.explain_changes(before, offer)))


def _is_of_a_row(offer: Offer, read: ReadPage) -> bool:
    return any(offer is row.offer for row in read.trace.rows)


def _explain_currency(offer: Offer, reader: ProductReader, words: Wording) -> str:
    tags = (candidate.tag for candidate in reader.candidates if candidate.is_own)
    sign = next((tag.sign for tag in tags if tag.sign and tag.currency == offer.currency), None)
    stated_by = None
    if offer.currency and offer.currency == reader.stated_currency:
        stated_by = "markup"
    elif offer.currency and not reader.currency:
        is_announced = offer.currency == reader.sources.announced_currency
        stated_by = "a note on the page" if is_announced else None
    return words.explain_currency(offer, sign, stated_by)
