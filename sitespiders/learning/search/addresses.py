"""What an address tells: where its query and its page number are."""

import re
from collections.abc import Container
from dataclasses import dataclass, replace
from typing import Any
from urllib.parse import parse_qsl, unquote, unquote_plus, urldefrag, urlsplit

from scrapy.http import TextResponse

from sitespiders.learning.search.methods import QUERY, Pairs, Search
from sitespiders.page.document import get_html_root
from sitespiders.urls import clean_url, is_web_url

SEARCH_WORDS = (
    "search|such|recherch|cherch|busca|busqu|búsqu|cerca|zoek|szuk|hleda|pesquis|s[öø]k|søg|haku"
    "|поиск|poisk|検索|搜索|검색"
)
QUERY_NAME = re.compile(
    rf"[qsk]|kw|qs|st|ntt|_nkw|query\w*|text|terms?|words?|key_?words?|field-keywords|phrase"
    rf"|(?:{SEARCH_WORDS})[a-z]{{0,3}}[-_]?"
    rf"(?:q|query|terms?|text|string|key(?:words?)?|words?|param|for|begriff)?",
    re.IGNORECASE,
)
_SEARCH_FOLDER = re.compile(
    rf"[sq]|find|results?|query|(?:key)?words?|\w*(?:{SEARCH_WORDS})\w*", re.IGNORECASE
)
_NOT_A_QUERY = re.compile(
    r"(?:results?|index|search|products?|all)(?:\.\w+)?|.*\.(?:php|aspx?|cgi)"
)
_PAGE_NAME = re.compile(r"p|pg|(?:current_?)?page(?:_?(?:no|num|number))?|paged|pagina|seite", re.I)
_OFFSET_NAME = re.compile(r"offset|start|skip|from", re.IGNORECASE)
_PAGE_FOLDER = re.compile(r"/page/\d+(?=/|$)")
_HOME = re.compile(r"(?:/[a-z]{2}(?:[-_][a-z]{2})?)?(?:/|/(?:index|home|default)(?:\.\w+)?)?", re.I)
_SAVED_FROM = re.compile(r"<!--\s*(?:saved from url=\(\d+\)|Page saved with \w+\s+url: )(\S+)")
_OWN_ADDRESS = "//link[@rel='canonical']/@href | //meta[@property='og:url']/@content"


@dataclass(frozen=True)
class Asked:
    """A results address, taken apart."""

    search: Search
    query: str
    # False for /c/kettle, which may be a category that happens to be named like the query.
    is_certain: bool = True


def asked_in(
    url: str, query: str | None, form_keys: Container[str] = (), encoding: str | None = None
) -> Asked | None:
    """`form_keys` name the page's search boxes; `encoding` is the page's, if it is not UTF-8."""
    address, pairs, encoding = _parts(url, encoding)
    pairs = [pair for pair in pairs if not _is_paging(*pair) or _same(pair[1], query)]
    if typed := _query_among(pairs, query, form_keys, address):
        parameters = [(name, QUERY if value == typed else value) for name, value in pairs]
        return Asked(Search("the address", address, parameters, encoding=encoding), typed)
    return _asked_in_path(Search("the address", address, pairs, encoding=encoding), query)


def first_page_of(url: str) -> str:
    """The address without its page number."""
    address, _, query = clean_url(urldefrag(url).url).partition("?")
    kept = [pair for pair in query.split("&") if pair and not _is_paging(*pair.partition("=")[::2])]
    return _PAGE_FOLDER.sub("", address) + (f"?{'&'.join(kept)}" if kept else "")


def paging_in(url: str, rows_on_page: int) -> dict[str, Any] | None:
    """PAGES, if a parameter of the address counts pages or rows."""
    for name, value in parse_qsl(urlsplit(url).query):
        if _is_paging(name, value) and _OFFSET_NAME.fullmatch(name):
            return {"parameter": name, "start": 0, "step": rows_on_page}
        if _is_paging(name, value):
            return {"parameter": name} | ({"start": 0} if value == "0" else {})
    return None


def is_home(url: str) -> bool:
    parts = urlsplit(clean_url(url))
    return bool(_HOME.fullmatch(parts.path)) and not parts.query


def possible_homes(url: str) -> list[str]:
    """Where the shop of this page may be installed: a language's folder, the root, a folder."""
    parts = urlsplit(clean_url(url))
    root, folder = f"{parts.scheme}://{parts.netloc}/", parts.path.lstrip("/").partition("/")[0]
    if not folder or "." in folder:
        return [root]
    return [f"{root}{folder}/", root] if is_home(root + folder) else [root, f"{root}{folder}/"]


def saved_from(page: TextResponse) -> str | None:
    """The address of a saved page, by the browser's note or the page's own tags."""
    root = get_html_root(page)
    stated = [
        *_SAVED_FROM.findall(page.text[:2000]),
        *([] if root is None else root.xpath(_OWN_ADDRESS)),
    ]
    return next((str(url).strip() for url in stated if is_web_url(url.strip())), None)


def _parts(url: str, encoding: str | None) -> tuple[str, Pairs, str | None]:
    """A Latin-1 page may have been asked in UTF-8 all the same."""
    parts = urlsplit(clean_url(url))
    if not unquote(url).isascii() and "\ufffd" not in unquote(url):
        encoding = None
    pairs = parse_qsl(parts.query, keep_blank_values=True, encoding=encoding or "utf-8")
    path = _PAGE_FOLDER.sub("", parts.path) or "/"
    return f"{parts.scheme}://{parts.netloc}{path}", pairs, encoding


def _asked_in_path(search: Search, query: str | None) -> Asked | None:
    folders = search.address.split("/")
    for index in range(len(folders) - 1, 2, -1):
        stem, suffix = re.split(r"(?=(?:\.html?|\.json)?$)", folders[index], maxsplit=1)
        words = unquote_plus(stem, search.encoding or "utf-8")
        is_language = len(stem) == 2 and any(folders[index + 1 :])
        is_evident = index > 3 and bool(_SEARCH_FOLDER.fullmatch(folders[index - 1]))
        is_evident = is_evident and not (is_language or _NOT_A_QUERY.fullmatch(folders[index]))
        if words and (is_evident or _same(words.replace("-", " "), query) or _same(words, query)):
            address = "/".join([*folders[:index], QUERY + suffix, *folders[index + 1 :]])
            return Asked(replace(search, address=address), words, is_evident)
    return None


def _query_among(
    pairs: Pairs, query: str | None, form_keys: Container[str], address: str
) -> str | None:
    given = [(name, value) for name, value in pairs if value.strip()]
    wordy = [value for _, value in given if any(map(str.isalpha, value))]
    candidates = (
        *(value for _, value in given if _same(value, query)),
        *(value for name, value in given if name in form_keys),
        *(value for name, value in given if QUERY_NAME.fullmatch(name) and value in wordy),
        *(wordy if len(wordy) == 1 and re.search(SEARCH_WORDS, urlsplit(address).path) else ()),
    )
    return next(iter(candidates), None)


def _is_paging(name: str, value: str) -> bool:
    return value.isdecimal() and bool(_PAGE_NAME.fullmatch(name) or _OFFSET_NAME.fullmatch(name))


def _same(value: str, query: str | None) -> bool:
    return query is not None and value.casefold().split() == query.casefold().split()
