"""The link to the next page of results."""

import re
from collections.abc import Iterator
from itertools import islice
from urllib.parse import parse_qsl, urlsplit

from sitespiders.learning.listing.induction import Rule
from sitespiders.learning.listing.selectors import index_page
from sitespiders.learning.listing.steps import POSITION, steps_of
from sitespiders.page.class_names import get_name_words, get_name_words_around, names_say
from sitespiders.page.document import Page
from sitespiders.page.elements import Element, iter_lineage
from sitespiders.page.shown_text import get_short_text
from sitespiders.urls import site_of

_NEXT_WORD = re.compile(
    r"\b(next|weiter|nächste|vor|suivante?|siguiente|próxim[ao]|seguinte|successiv[ao]|avanti"
    r"|volgende|nästa|næste|neste|seuraava|następna|dalej|další|ďalšia|következő|sonraki|далее"
    r"|дальше|впер[её]д|следующая|далі|наступна|(load|show|view) more( results| products)?$)\b"
    r"|次へ|次の|下一[页頁]|다음",
    re.IGNORECASE,
)
_ARROW = re.compile(r"[>›→»❯▶]{1,2}")
_NOT_NEXT = re.compile(r"\b(last|prev\w*|first|slide\w*|carousel|swiper|day|delivery)\b", re.I)
_PAGE_PARAMETER = re.compile(
    r"p|pg|(?!.*(size|per|limit)).*(page|pagina|seite|offset|start).*", re.IGNORECASE
)
_PAGE_IN_PATH = re.compile(r"(?:page|pagina|seite|/p)[-_/=]?(\d+)", re.IGNORECASE)


def next_rules(page: Page) -> list[Rule]:
    """Alternatives that go on finding the next page, on later pages too."""
    marked = {
        each.tag: {"css": f'{each.tag}[rel="{each.get("rel")}"]::attr(href)'}
        for each in page.root.iter("a", "link")
        if each.get("rel", "").lower() == "next" and _leads_on(page, each)
    }
    if "a" in marked:
        return [marked["a"]]
    merits = {each: _merit(page, each) for each in page.root.iter("a") if _leads_on(page, each)}
    best = max(merits, key=merits.__getitem__, default=None)
    # Some shops put <link rel="next"> on the first page only.
    if best is not None and merits[best] >= 3 and (rule := _rule_for(page, best)):
        return [*marked.values(), rule]
    return [*marked.values()] or list(islice(_numbered_rules(page, list(merits)), 1))


def page_number(url: str) -> int | None:
    """The number or offset by which an address names a page."""
    parts = urlsplit(url)
    for key, value in parse_qsl(parts.query):
        if _PAGE_PARAMETER.fullmatch(key) and re.fullmatch(r"[0-9]{1,6}", value):
            return int(value)
    in_path = _PAGE_IN_PATH.search(parts.path)
    return int(in_path[1]) if in_path else None


def _leads_on(page: Page, anchor: Element) -> bool:
    url = page.get_link(anchor)
    return url is not None and url != page.url and site_of(url) == site_of(page.url)


def _merit(page: Page, anchor: Element) -> float:
    text = get_short_text(anchor, 30)
    if text is None:
        return 0
    spoken = " ".join([text, *(each.get(name, "") for each, name in _captions(anchor))])
    named = " ".join(
        [get_name_words_around(anchor, 2), *map(get_name_words, anchor.iterdescendants("*"))]
    )
    says_next = bool(_NEXT_WORD.search(spoken.strip()) or re.search(r"\bnext\b", named))
    points_on = bool(_ARROW.fullmatch(text) or (not text and re.search(r"\bright\b", named)))
    if not (says_next or points_on) or _NOT_NEXT.search(f"{spoken} {get_name_words(anchor)}"):
        return 0
    number, own = page_number(page.get_link(anchor) or ""), page_number(page.url) or 1
    if not (_is_in_pager(anchor) or re.search(r"\d|cursor|after", anchor.get("href"))):
        return 0
    return (
        (2 if says_next else 1)
        + 1.0 * _is_in_pager(anchor)
        + (0 if number is None else 2 if number == own + 1 else 1 if number > own else -1)
        + 1.0 * (bool(_NEXT_WORD.fullmatch(text.strip(" >›→»"))) or "page" in spoken.lower())
    )


def _captions(anchor: Element) -> Iterator[tuple[Element, str]]:
    return ((each, name) for each in anchor.iter("*") for name in ("aria-label", "title", "alt"))


def _is_in_pager(anchor: Element) -> bool:
    line = list(iter_lineage(anchor))[:5]
    return any(names_say(f"{get_name_words(e)} {e.get('aria-label', '')}", "pager") for e in line)


def _rule_for(page: Page, anchor: Element) -> Rule | None:
    """Not by position, nor by a class that "previous" will share on the second page."""
    chains = sorted(index_page(page).chains(anchor, reach=4), key=lambda each: each[1])
    for chain, cost in chains:
        says_next = _NEXT_WORD.search(re.sub(r"[\W_]|(?=[A-Z][a-z])", " ", str(chain)))
        is_lasting = says_next and cost < POSITION and not re.search(r"\d", str(chain))
        if is_lasting and set(map(page.get_link, index_page(page).select(chain))) == {
            page.get_link(anchor)
        }:
            return {"css": f"{chain}::attr(href)"}
    for test in _tests(anchor):
        for scope in ("", *_scopes(anchor)):
            xpath = f"{scope}//a[{test}]"
            if {page.get_link(each) for each in page.root.xpath(xpath)} - {None} == {
                page.get_link(anchor)
            }:
                return {"xpath": f"{xpath}/@href"}
    return None


def _tests(anchor: Element) -> Iterator[str]:
    """XPath predicates for what the link says or shows."""
    text = anchor.xpath("normalize-space()")
    if word := _NEXT_WORD.search(text):
        yield f'contains(., "{word[0]}")'
    if text and '"' not in text and not text.isdecimal():
        yield f'normalize-space()="{text}"'
    for element in anchor.iter("*"):
        for name in ("aria-label", "title", "alt", "class"):
            value = element.get(name, "")
            if word := _NEXT_WORD.search(value) or re.search(r"[\w-]*(next|right)", value, re.I):
                test = f'contains(@{name}, "{word[0]}")'
                yield test if element is anchor else f".//*[{test}]"


def _scopes(anchor: Element) -> Iterator[str]:
    for ancestor in list(anchor.iterancestors())[:4]:
        for step in steps_of(ancestor):
            if step.startswith("."):
                yield f'//*[contains(@class, "{step[1:]}")]'


def _numbered_rules(page: Page, anchors: list[Element]) -> Iterator[Rule]:
    """For a pager of bare numbers: the link after the current one, or else all of them."""
    following = str((page_number(page.url) or 1) + 1)
    for anchor in anchors:
        if get_short_text(anchor, 6) not in (following, "2"):
            continue
        if not _is_in_pager(anchor) and page_number(page.get_link(anchor) or "") is None:
            continue
        yield from _after_current(page, anchor)
        for chain, cost in sorted(
            index_page(page).chains(anchor, reach=4), key=lambda each: each[1]
        ):
            texts = [get_short_text(each, 12) for each in index_page(page).select(chain)]
            if cost < POSITION + 2 and "nth-child" not in str(chain) and _are_numbers(texts):
                yield {"css": f"{chain}::attr(href)"}


def _are_numbers(texts: list[str | None]) -> bool:
    return None not in texts and sum(str(text).isdecimal() for text in texts) >= len(texts) / 2


def _after_current(page: Page, anchor: Element) -> Iterator[Rule]:
    for item in list(iter_lineage(anchor))[:2]:
        current = next(item.itersiblings("*", preceding=True), None)
        marks = [] if current is None else list(steps_of(current))
        for mark in (each for each in marks if names_say(each, "current_page")):
            css = f"{mark} + a" if item is anchor else f"{mark} + {item.tag} a"
            outer = (step for up in list(item.iterancestors())[:2] for step in steps_of(up))
            for scoped in (*(f"{step} {css}" for step in outer if names_say(step, "pager")), css):
                if {page.get_link(each) for each in page.root.cssselect(scoped)} == {
                    page.get_link(anchor)
                }:
                    yield {"css": f"{scoped}::attr(href)"}
