"""`learn` finds how an API leads to its next page."""

import pytest

from sitespiders import load_description
from tests.crawls import ask
from tests.loopback import Reply

TOKENS = ["", "/eyJh/Yg==", "x9.abc"]
LAMPS = [
    {"name": f"Wexley Lamp {n}", "url": f"/p/{n}", "price": 10.5 + n, "currency": "GBP"}
    for n in range(15)
]


def with_cursor(parameter, dress):
    def answer(visit):
        page = TOKENS.index(visit.params.get(parameter, ""))
        return dress(LAMPS[5 * page :][:5], [*TOKENS, None][page + 1])

    return answer


def connection(rows, end):
    info = {"startCursor": "s", "endCursor": end or "last", "hasNextPage": bool(end)}
    return {"data": {"edges": [{"node": row} for row in rows], "pageInfo": info}}


def with_link(rows, end):
    return Reply(rows, headers={"Link": end and f'</api?q=lamp&info={end}>; rel="next"'})


def by_offset(visit):
    offset = int(visit.params.get("offset", 0))
    return {"items": LAMPS[offset:][:5], "meta": {"offset": offset, "limit": 5}}


def beside_rows(key):
    return lambda rows, end: {"items": rows, key: end}


def in_header(rows, end):
    return Reply(rows, headers={"X-Next-Cursor": end})


APIS = {
    "an empty parameter": ("&c=", with_cursor("c", beside_rows("next_cursor"))),
    "a later page": ("&cursor=" + TOKENS[1], with_cursor("cursor", beside_rows("next"))),
    "the key's name": ("", with_cursor("pageToken", beside_rows("nextPageToken"))),
    "a connection": ("", with_cursor("after", connection)),
    "a header": ("", with_cursor("cursor", in_header)),
    "a Link header": ("", with_cursor("info", with_link)),
    "an offset in the answer": ("", by_offset),
    "an offset in the address": ("&offset=5&limit=50", by_offset),
    "pages from 0": ("", lambda visit: LAMPS[5 * int(visit.params.get("page", 0)) :][:5]),
}


@pytest.mark.parametrize("kind", APIS)
def test_all_pages_come_after_learning(serve, command, folder, kind):
    parameters, answer = APIS[kind]
    server = serve({"/api": answer})
    command("learn", f"{server.url}/api?q=lamp{parameters}", "--query", "lamp", "--name", "a")
    outcome = ask(folder / "a.yaml", "lamp").outcome
    assert (outcome.offers, outcome.whole_queries) == (15, ["lamp"])


def test_a_cursor_that_fits_no_parameter_is_admitted(serve, command, folder):
    server = serve({"/api": {"items": LAMPS, "next_cursor": "k7"}})
    done = command("learn", f"{server.url}/api?q=lamp", "--name", "a")
    assert "not how to ask for it" in done.err
    assert load_description(folder / "a.yaml").pages is None
