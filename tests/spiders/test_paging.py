"""Cursors, Link headers and offsets, and where a list ends."""

import json
from urllib.parse import quote

import pytest

from sitespiders import InputError, load_description
from sitespiders.description.search_request import build_search_request
from sitespiders.outcomes import Status
from tests.crawls import ROWS, ask, listing, shop
from tests.loopback import Reply

CURSORS = ["", "a/+=1", "b&2"]
ITEMS = {".": {"ROWS": {"json": "items"}} | {name: {"json": name} for name in ("name", "url")}}
AFTER = {"parameter": "after", "cursor": {"json": "info.end"}}


def items(page):
    return [{"name": f"Lamp {n}", "url": f"/p/{n}"} for n in range(2 * page, 2 * page + 2)]


def by_cursor(visit):
    sent = json.loads(visit.body)["variables"] if visit.body else visit.params
    page = CURSORS.index(sent.get("after") or "")
    end = [*CURSORS, None][page + 1]
    answer = {"items": items(page), "info": {"end": end, "hasNextPage": bool(end)}}
    link = f'</first>; rel=first; title="a, rel=next", <?q=a,b&after={quote(end or "", "")}>; rel="last next"'  # noqa: E501
    return Reply(answer, headers={"Link": link, "X-Cursor": end} if end else {})


@pytest.mark.parametrize(
    "keys",
    [
        {"PAGES": AFTER},
        {"PAGES": AFTER | {"cursor": {"header": "x-cursor"}}},
        {"PAGES": AFTER, "KEY": None, "BODY": {"query": "...", "variables": {"q": "{query}"}}},
        {"NEXT": [[".", {"link": "next"}]]},
        {"NEXT": [[".", "after="]]},
    ],
)
def test_each_answer_leads_to_the_next(serve, keys):
    server = serve({"/search": by_cursor})
    outcome = ask(shop(server, POLICY=ITEMS, **keys)).outcome
    assert (outcome.offers, outcome.pages, outcome.whole_queries) == (6, 3, ["kettle"])


@pytest.mark.parametrize(
    ("keys", "first", "later"),
    [
        ({"PARAM": {"after": "*"}}, "?after=%2A", "?after=a%22b"),
        ({"PARAM": {"c": "{cursor}"}}, "", "?c=a%22b"),
        ({"QHANDL": "https://a.example/s/{cursor}"}, "/", "/a%22b"),
        ({"METHOD": "POST"}, "", "after=a%22b"),
        ({"BODY": {"n": 1}}, '{"n": 1}', '{"n": 1, "after": "a\\"b"}'),
        (
            {"BODY": [{"p": {"after": None}}]},
            '[{"p": {"after": null}}]',
            '[{"p": {"after": "a\\"b"}}]',
        ),
        ({"BODY": {}, "PARAM": {"after": ""}}, "?after={}", "?after=a%22b{}"),
        ({"BODY": {"c": "{cursor}"}}, '{"c": null}', '{"c": "a\\"b"}'),
        (
            {"BODY": ['f(after: "{cursor}") {cursor}']},
            '["f(after: null) {cursor}"]',
            json.dumps([r'f(after: "a\"b") {cursor}']),
        ),
    ],
)
def test_where_the_cursor_goes(keys, first, later):
    description = load_description({"QHANDL": "https://a.example/s", "PAGES": AFTER} | keys)
    requests = [build_search_request(description, None, *at) for at in ((0, None), (1, 'a"b'))]
    sent = [
        request.url.removeprefix("https://a.example/s") + request.body.decode()
        for request in requests
    ]
    assert sent == [first, later]


def test_a_cursor_needs_a_place():
    with pytest.raises(InputError, match=r"put \{cursor\} in"):
        load_description(
            {"QHANDL": "https://a.example/?p={page}", "PAGES": {"cursor": {"json": "c"}}}
        )


@pytest.mark.parametrize(
    ("second", "pages", "status", "is_whole"),
    [
        (Reply("", 400), AFTER, Status.PARTIAL, False),
        ({"items": [], "info": {"end": "c", "hasNextPage": True}}, AFTER, Status.OK, False),
        ({"items": [], "info": {"end": "c", "hasNextPage": False}}, AFTER, Status.OK, True),
        ({}, AFTER | {"parameter": "ignored"}, Status.PARTIAL, False),
        ({}, AFTER | {"cursor": {"json": "misspelt"}}, Status.PARTIAL, False),
    ],
)
def test_a_cursor_that_leads_nowhere_reads_no_shop_whole(serve, second, pages, status, is_whole):
    server = serve({"/search": lambda v: second if "after" in v.params else by_cursor(v).body})
    outcome = ask(shop(server, POLICY=ITEMS, PAGES=pages)).outcome
    assert (outcome.offers, outcome.status, bool(outcome.whole_queries)) == (2, status, is_whole)


def test_a_cursor_in_a_header_is_not_taken_from_the_result_cache(serve, tmp_path):
    def answer(visit):
        return Reply({"items": items(len(visit.params.get("after", "")))}, headers=next(headers))

    headers = iter([{"X-Cursor": "a"}, {}, {"X-Cursor": "bb"}, {}])
    pages = AFTER | {"cursor": {"header": "X-Cursor"}}
    description = shop(serve({"/search": answer}), POLICY=ITEMS, PAGES=pages)
    settings = {
        "HTTPCACHE_ENABLED": True,
        "HTTPCACHE_DIR": tmp_path,
        "HTTPCACHE_EXPIRATION_SECS": 0,
    }
    assert [ask(description, settings=settings).names[-1] for _ in "12"] == ["Lamp 3", "Lamp 5"]


@pytest.mark.parametrize(
    "follow",
    [r"q={query}&page=\d", {"regex": r"data-page=(\d)", "filter": {"prefix": "?q={query}&page="}}],
)
def test_the_query_goes_into_next(serve, follow):
    links = (
        '<a href="?q=Gr%c3%bcn+c%2B%2B&page=2" data-page=2>on</a><a href="?q=tea&page=3">tea</a>'
    )

    def answer(visit):
        page = visit.params.get("page", "1")
        return listing(visit.params["q"].lower() + page, after=links * (page == "1"))

    result = ask(shop(serve({"/search": answer}), NEXT=[["q={query}", follow]]), "grün c++")
    assert result.names == ["grün c++1", "grün c++2"]


def endless(rows_of, link="/search?page={}", total=""):
    def answer(visit):
        page = int([*visit.params.values(), "1"][0 if "q" not in visit.params else -1])
        pager = "".join(f'<a href="{link.format(n)}">{n}</a>' for n in (page + 1, page + 2))
        onward = f'<a class=on href="{link.format(page + 1)}">on</a>'
        return listing(*rows_of(page), after=f"<p>{total}</p>{onward}{pager * ('page' in link)}")

    return answer


@pytest.mark.parametrize(
    ("answer", "status"),
    [
        (endless(lambda page: [min(page, 3)]), Status.OK),
        (endless(lambda page: [min(page, 3)], "/search?x={}"), Status.OK),
        (endless(lambda page: [page % 3], "/search?x={}"), Status.OK),
        (endless(lambda page: [page][: page < 4], "/search?x={}"), Status.OK),
        (endless(lambda page: [min(page, 3)], total="9 results"), Status.PARTIAL),
    ],
)
def test_links_are_followed_until_a_page_has_no_new_row(serve, answer, status):
    outcome = ask(shop(serve({"/search": answer}), NEXT=[[".", {"css": "a.on"}]])).outcome
    assert (outcome.offers, outcome.pages, outcome.status) == (3, 4, status)
    assert bool(outcome.whole_queries) == (status == Status.OK)


def test_results_that_only_link_to_their_offers_end_too(serve):
    routes = {f"/p/{n}": f"<h1>Lamp {n}</h1>" for n in (1, 2)}
    server = serve(routes | {"/search": endless(lambda page: [min(page, 2)], "/search?x={}")})
    keys = {"NEXT": [["/search", "/p/|x="]], "POLICY": {"/p/": {"name": {"css": "h1"}}}}
    outcome = ask(shop(server, **keys)).outcome
    assert (outcome.offers, outcome.pages, outcome.status) == (2, 5, Status.OK)


def test_a_category_goes_on_past_rows_that_another_list_had(serve):
    def category(visit):
        page = int(visit.params.get("page", 1))
        return listing("abc"[min(page, 3) - 1], after=f'<a href="/c?page={page + 1}">on</a>')

    server = serve({"/search": listing("a", "b", after='<a href="/c">all</a>'), "/c": category})
    result = ask(shop(server, NEXT=[[".", r"/c\b"]], POLICY={".": ROWS}))
    assert (result.names, result.outcome.pages) == (["a", "b", "c"], 6)


@pytest.mark.parametrize(("total", "status"), [("1 results", Status.OK), ("", Status.PARTIAL)])
def test_a_next_link_to_no_page_is_the_end_only_once_the_total_is_read(serve, total, status):
    first = listing("a", after=f'<p>{total}</p><a rel=next href="/search/2">on</a>')
    assert (
        ask(shop(serve({"/search": first}), NEXT=[[".", {"link": "next"}]])).outcome.status
        == status
    )
