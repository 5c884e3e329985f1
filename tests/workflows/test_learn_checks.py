"""What `learn` tries before it says "sure", and what a watch makes of a learnt brand."""

import pytest

from tests.crawls import ask
from tests.loopback import Reply
from tests.workflows.shops import CARD, REDESIGNED, STOCK, cards, page

NOTHING = "<h1>No results found.</h1>"
SOFAS = cards([(f"Sofa {name[:5]}", price) for name, price in STOCK[:4]])


def shop(empty=NOTHING, show=lambda query, found: cards(found)):
    def search(visit):
        query = visit.params["q"].lower()
        found = [row for row in STOCK if set(query.split()) <= set(row[0].lower().split())]
        content = show(query, found) if found else empty
        return page(content) if isinstance(content, str) else content

    return {"/search": search}


@pytest.fixture
def learn(serve, command):
    return lambda routes: command("learn", f"{serve(routes).url}/search?q=kettle", "--name", "shop")


def test_sure_says_what_was_tried(learn):
    out = learn(shop()).out
    assert "Also read rightly: a second query, 'steel'; a query that finds nothing." in out
    assert "100% (sure)" in out


@pytest.mark.parametrize(
    ("routes", "doubt"),
    [
        ({"/search": page(cards())}, "the same rows for any query"),
        (shop(empty=SOFAS), "the rules read them as results"),
        (shop(empty="<p><b>£9.99</b> <b>£5.49</b></p>"), 'reported as "layout changed'),
        (shop(empty=Reply("", 400)), "will count as a failure"),
        (
            shop(show=lambda query, found: cards(found) if query == "kettle" else NOTHING),
            "'glass', the rules find no results",
        ),
        (
            shop(show=lambda query, found: cards(found) if query == "kettle" else SOFAS),
            "'steel', no row that the rules find has that word",
        ),
    ],
)
def test_rules_that_fail_a_check_are_written_but_not_sure(learn, folder, routes, doubt):
    result = learn(routes)
    assert (result.code, "not sure" in result.out) == (0, True)
    assert doubt in result.err
    assert doubt in (folder / "shop.yaml").read_text()
    assert "--example" not in result.err


def test_rows_are_narrowed_to_leave_out_an_empty_results_suggestions(learn, folder):
    routes = shop(NOTHING + SOFAS, lambda query, found: f'<div id="results">{cards(found)}</div>')
    assert "(sure)" in learn(routes).out
    assert ask(folder / "shop.yaml", "unicorn").offers == []


@pytest.mark.parametrize(
    "other_card",
    [
        REDESIGNED,
        CARD.replace(
            '<span class="price">£{price}</span>',
            '<span class="price">RRP £199.00</span> <b class="deal">£{price}</b>',
        ),
    ],
    ids=["another view", "rows on sale"],
)
def test_a_second_query_with_other_markup_adds_its_rules(learn, folder, other_card):
    routes = shop(show=lambda query, found: cards(found, CARD if query == "kettle" else other_card))
    assert "(sure)" in learn(routes).out
    for query in ("kettle", "travel"):
        offers = ask(folder / "shop.yaml", query).offers
        wanted = [row for row in STOCK if query in row[0]]
        assert sorted((offer.name, str(offer.price)) for offer in offers) == wanted


def test_a_saved_page_is_never_sure(command, tmp_path):
    (tmp_path / "saved.html").write_text(page(cards()))
    result = command("learn", tmp_path / "saved.html")
    assert "75% (not sure" in result.out
    assert "learn from the shop's address" in result.err


def test_a_watch_finds_a_product_by_its_learnt_brand(learn, command, tmp_path):
    def show(query, found):
        row = '<li><i class="maker">{}</i><h2><a href="/p/{}">{}</a></h2><b>£{}</b></li>'
        parts = ((name.partition(" "), price) for name, price in found)
        return "".join(row.format(maker, maker, model, price) for (maker, _, model), price in parts)

    assert "Brand" in learn(shop(show=show)).out
    watches = tmp_path / "watches.yaml"
    watches.write_text("watches:\n  - {query: dalby steel kettle, under: 50 GBP}\n")
    result = command("watch", watches, "-s", f"HISTORY_URL=sqlite:///{tmp_path}/history.db")
    assert (result.code, "£40.35" in result.out) == (0, True), result.err
