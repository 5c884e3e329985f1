"""The Search, and what an address tells of one: where its query and its page number are."""

import re
from collections.abc import Container, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import Any
from urllib.parse import parse_qsl, unquote, unquote_plus, urldefrag, urlsplit

from scrapy.http import TextResponse

from sitespiders import vocabulary
from sitespiders.description.model import QUERY
from sitespiders.page.document import get_html_root
from sitespiders.urls import clean_url, is_web_url

Pairs = Sequence[tuple[str, str]]

# The parts of addresses that shop software uses. {search}, {term} and {page} stand for the
# vocabulary's words.
_PATTERNS = {
    "query parameter": r"[qsk]|kw|qs|st|ntt|_nkw|query\w*|text|terms?|words?|key_?words?"
    r"|field-keywords|phrase|{search}[a-z]?[a-z]?[a-z]?[-_]?(?:q|{term})?",
    "search word": "{search}",
    "search folder": r"[sq]|find|results?|query|(?:key)?words?|\w*{search}\w*",
    "page parameter": r"p|pg|paged|(?:current_?)?{page}(?:_?(?:no|num|number))?",
    "offset parameter": r"(?:\w+[-_])?offset|start(?:_?(?:index|at|row))?|skip|from",
    "page size parameter": r"limit|size|count|rows|take|num|sz|(?:page|max)[-_]?(?:size|results)"
    r"|(?:hits|items|results)?_?per[-_]?page",
    "possible page parameter": r"p|pg|(?!.*(?:size|per|limit)).*(?:{page}|offset|start).*",
    "page in a path": r"(?:{page}|/p)[-_/=]?(\d+)",
}
_NOT_A_QUERY = re.compile(
    r"(?:results?|index|search|products?|all)(?:\.\w+)?|.*\.(?:php|aspx?|cgi)"
)
_PAGE_FOLDER = re.compile(r"/page/\d+(?=/|$)")
_LANGUAGE_FOLDER = re.compile("..")
_HOME = re.compile(r"(?:/[a-z]{2}(?:[-_][a-z]{2})?)?(?:/|/(?:index|home|default)(?:\.\w+)?)?", re.I)
_SAVED_FROM = re.compile(r"<!--\s*(?:saved from url=\(\d+\)|Page saved with \w+\s+url: )(\S+)")
_OWN_ADDRESS = "//link[@rel='canonical']/@href | //meta[@property='og:url']/@content"
# A browser's note stands within so many characters of a saved page's start.
MAX_NOTE_POSITION = 2000


@dataclass(frozen=True)
class Search:
    """One way to send a query, which goes wherever `address` or a parameter's value has {query}."""

    found_in: str
    address: str
    parameters: Pairs = ()
    method: str = "GET"
    encoding: str | None = None
    # A form's fields that probably last for one visit only. They are not among `parameters`.
    tokens: Pairs = ()
    # The steps that must come before it.
    session: Sequence[dict[str, Any]] = ()

    def to_keys(self) -> dict[str, Any]:
        """Return the keys that describe this search."""
        carriers = [pair for pair in self.parameters if QUERY in pair[1]]
        has_key = len(carriers) == 1 and carriers[0][1] == QUERY and QUERY not in self.address
        fixed = [pair for pair in self.parameters if not (has_key and pair in carriers)]
        keys = {
            "QHANDL": self.address,
            "METHOD": self.method != "GET" and self.method,
            "KEY": has_key and carriers[0][0],
            "PARAM": dict(fixed) if len(dict(fixed)) == len(fixed) else list(map(list, fixed)),
            "ENCODING": self.encoding,
            "SESSION": list(self.session),
        }
        return {key: value for key, value in keys.items() if value}


@dataclass(frozen=True)
class ResultsUrl:
    """A results address, taken apart."""

    search: Search
    query: str
    # False for /c/kettle, which may be a category that happens to be named like the query.
    is_certain: bool = True


def parse_results_url(
    url: str, query: str | None, box_names: Container[str] = (), encoding: str | None = None
) -> ResultsUrl | None:
    """Find the search and the query in an address.

    `box_names` are those of the page's search boxes; `encoding` is the page's, if not UTF-8.
    """
    parts = urlsplit(clean_url(url))
    # A Latin-1 page may have been asked in UTF-8 all the same.
    if not unquote(url).isascii() and "\ufffd" not in unquote(url):
        encoding = None
    address = f"{parts.scheme}://{parts.netloc}{_PAGE_FOLDER.sub('', parts.path) or '/'}"
    pairs = [
        (name, value)
        for name, value in parse_qsl(parts.query, True, encoding=encoding or "utf-8")
        if not _is_paging(name, value) or _is_same_query(value, query)
    ]
    search = Search("the address", address, pairs, encoding=encoding)
    if typed := _find_query_in_parameters(search, query, box_names):
        parameters = [(name, QUERY if value == typed else value) for name, value in pairs]
        return ResultsUrl(replace(search, parameters=parameters), typed)
    return _find_query_in_path(search, query)


def find_query(url: str) -> str | None:
    """Return the query that an address evidently holds."""
    parsed = parse_results_url(url, None)
    return parsed.query if parsed else None


def is_query_name(name: str) -> bool:
    """Tell whether a parameter or a form's box is named like one that takes a query."""
    return bool(_compile("query parameter").fullmatch(name))


def mentions_search(text: str) -> bool:
    return bool(_compile("search word").search(text))


def _find_query_in_parameters(
    search: Search, query: str | None, box_names: Container[str]
) -> str | None:
    filled = [(name, value) for name, value in search.parameters if value.strip()]
    worded = [value for _, value in filled if any(map(str.isalpha, value))]
    candidates = (
        *(value for _, value in filled if _is_same_query(value, query)),
        *(value for name, value in filled if name in box_names),
        *(value for name, value in filled if is_query_name(name) and value in worded),
        *(worded if len(worded) == 1 and mentions_search(urlsplit(search.address).path) else ()),
    )
    return next(iter(candidates), None)


def _find_query_in_path(search: Search, query: str | None) -> ResultsUrl | None:
    path = urlsplit(search.address).path
    origin, folders = search.address.removesuffix(path), path.split("/")
    for index in reversed(range(1, len(folders))):
        before, folder, after = folders[:index], folders[index], folders[index + 1 :]
        stem, suffix = re.split(r"(?=(?:\.html?|\.json)?$)", folder, maxsplit=1)
        words = unquote_plus(stem, search.encoding or "utf-8")
        is_language = _LANGUAGE_FOLDER.fullmatch(stem) and any(after)
        is_certain = bool(_compile("search folder").fullmatch(before[-1])) and not (
            is_language or _NOT_A_QUERY.fullmatch(folder)
        )
        is_given = _is_same_query(words.replace("-", " "), query) or _is_same_query(words, query)
        if words and (is_certain or is_given):
            address = origin + "/".join([*before, QUERY + suffix, *after])
            return ResultsUrl(replace(search, address=address), words, is_certain)
    return None


def _is_same_query(value: str, query: str | None) -> bool:
    return query is not None and value.casefold().split() == query.casefold().split()


@cache
def _compile(pattern: str) -> re.Pattern[str]:
    concepts = {"search": "search_stem", "term": "search_term", "page": "page_in_url"}
    choices = {
        slot: f"(?:{'|'.join(map(re.escape, sorted(vocabulary.words(concept))))})"
        for slot, concept in concepts.items()
    }
    return re.compile(_PATTERNS[pattern].format_map(choices), re.IGNORECASE)


# Page numbers


def find_page_number(url: str) -> int | None:
    """Return the number or offset by which a link seems to name a page."""
    parts = urlsplit(url)
    for name, value in parse_qsl(parts.query):
        if _compile("possible page parameter").fullmatch(name) and re.fullmatch(
            "[0-9]{1,6}", value
        ):
            return int(value)
    in_path = _compile("page in a path").search(parts.path)
    return int(in_path[1]) if in_path else None


def drop_page_number(url: str) -> str:
    address, _, query = clean_url(urldefrag(url).url).partition("?")
    kept = [pair for pair in query.split("&") if pair and not _is_paging(*pair.partition("=")[::2])]
    return _PAGE_FOLDER.sub("", address) + (f"?{'&'.join(kept)}" if kept else "")


def find_pages_key(pairs: Pairs, rows_on_page: int) -> dict[str, Any] | None:
    """Return the value for PAGES, if one of an address's or an answer's pairs counts pages or rows.

    A shop may give fewer rows than it is asked for, and a row may make several offers. So an
    offset grows by the smaller of the two: pages that overlap lose nothing.
    """
    sizes = (value for name, value in pairs if _compile("page size parameter").fullmatch(name))
    size = next((int(value) for value in sizes if value.isdecimal() and int(value)), rows_on_page)
    for name, value in pairs:
        if not _is_paging(name, value):
            continue
        if _compile("offset parameter").fullmatch(name):
            return {"parameter": name, "start": int(value == "1"), "step": min(size, rows_on_page)}
        return {"parameter": name} | ({"start": 0} if value == "0" else {})
    return None


def _is_paging(name: str, value: str) -> bool:
    kinds = ("page parameter", "offset parameter")
    return value.isdecimal() and any(_compile(kind).fullmatch(name) for kind in kinds)


# Home pages and saved pages


def is_home(url: str) -> bool:
    parts = urlsplit(clean_url(url))
    return bool(_HOME.fullmatch(parts.path)) and not parts.query


def list_possible_homes(url: str) -> list[str]:
    """List where the page's shop may be installed: a language's folder, the root, a folder."""
    parts = urlsplit(clean_url(url))
    root, folder = f"{parts.scheme}://{parts.netloc}/", parts.path.lstrip("/").partition("/")[0]
    if not folder or "." in folder:
        return [root]
    return [f"{root}{folder}/", root] if is_home(root + folder) else [root, f"{root}{folder}/"]


def find_original_url(saved: TextResponse) -> str | None:
    """Return the address of a saved page, by the browser's note or the page's own tags."""
    root = get_html_root(saved)
    stated = [
        *_SAVED_FROM.findall(saved.text[:MAX_NOTE_POSITION]),
        *([] if root is None else root.xpath(_OWN_ADDRESS)),
    ]
    return next((str(url).strip() for url in stated if is_web_url(url.strip())), None)
