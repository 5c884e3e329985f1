from dataclasses import replace
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sitespiders.history.likeness import NameLikeness, compare_names
from sitespiders.history.store import load_changes, load_price_histories, load_trends
from sitespiders.items import Offer, offer_key, tell_apart
from sitespiders.outcomes import SiteOutcome, Status
from tests.history.samples import day, dump, record_offers

LAMP = "Wexley Arc Lamp"
SHOP = "https://shop.example"


def row(link="/p/1", price=40, name=LAMP, aliases=(), **fields):
    fields = {"query": "lamp", "currency": "GBP", "aliases": [SHOP + x for x in aliases]} | fields
    return Offer(site="shop", url=SHOP + link, name=name, price=Decimal(price), **fields)


def play(url, *days):
    """Record each day's rows, and return their identities."""
    identities = []
    for number, rows in enumerate(days):
        offers = [replace(offer, seen_at=day(number)) for offer in rows]
        tell_apart(offers)
        recorded = record_offers(url, offers)
        by_offer = {id(offer): key for key, offer in (*recorded.sound, *recorded.held)}
        identities.append([by_offer[id(offer)] for offer in offers])
    return identities


SAME = {
    "a rank": (row("/p/arc?position=1"), row("/p/arc?position=2", 20)),
    "a token": (row("/p/arc?zz=9f8e7d6c"), row("/p/arc?zz=1a2b3c4d", 20)),
    "a token beside an id": (row("/item?id=1&t=1767000000"), row("/item?id=1&t=1767090000", 20)),
    "a token of letters": (row("/p/arc?t=kqZpWmxYtrAb"), row("/p/arc?t=QwErTyUiOpAs", 20)),
    "a count of stock": (row(name=f"{LAMP} (5 left)"), row("/p/1", 30, f"{LAMP} (2 left)")),
    "a short number": (row("/p/arc?n=1"), row("/p/arc?n=2")),
    "the page of a row without a link": (row("/find?q=lamp"), row("/find?q=arc&page=2", 20)),
    "sales talk": (row(), row("/p/1", 20, f"SALE! {LAMP} - 50% off, free delivery")),
    "sales talk in German": (row(), row("/p/1", 20, f"Sonderangebot: {LAMP}")),
    "a word that we don't know": (row(), row("/p/1", 30, f"Fabulous {LAMP}")),
    "a label, at a clearance": (row(), row("/p/1", 12, f"{LAMP} - Mega Week")),
    "another label": (row(name=f"Staff pick: {LAMP}"), row("/p/1", 12, f"[Weekend only] {LAMP}")),
    "a detail": (row(), row("/p/1", 30, f"{LAMP}, brass (2026 model)")),
    "a cut title": (row(), row("/p/1", 30, "Wexley Arc La…")),
    "new words at the old price": (row(), row("/p/1", 40, "Wexley Arc Light")),
    "a title in the path": (row("/lamp-p50412"), row("/lamp-20-off-p50412", 20, f"Sale {LAMP}")),
    "a title beside a short id": (row("/12-arc.html"), row("/12-wexley-arc-lamp.html", 20)),
    "a rank in German": (row("/a.php?nr=2&treffer=3"), row("/a.php?nr=2&treffer=4", 20)),
    "a session in the path": (row("/(S(lit3py0))/p.aspx?id=9"), row("/(S(x55z))/p.aspx?id=9", 20)),
    "a collection": (row("/products/arc"), row("/collections/new/products/arc", 20)),
    "a sale's category": (row("/lamps/arc-lamp.html"), row("/sale/arc-lamp.html", 20)),
    "a click's token": (row("/click/a9Xk2Lm0Qw"), row("/click/Zp81nVb3Tr", 20)),
    "an extra that is added": (row(), row("/p/1", 30, f"{LAMP} with Bulb")),
    "a SKU": (row("/a.html", sku="W1"), row("/products/9", 20, sku="W1")),
    "a GTIN": (row("/a", gtin="036000291452"), row("/b", 20, gtin="0036000291452")),
    "a SKU and new words": (row(sku="W1"), row("/p/1", 30, "Wexley Arc Light", sku="W1")),
    "a SKU that appears": (row(), row("/p/1", 30, sku="W1")),
    "a SKU that goes": (row(sku="W1"), row("/p/1", 30)),
    "a variant that appears": (row(sku="W1"), row("/p/1", 30, sku="W1", variant="Red")),
    "a page that moved": (row("/old"), row("/new", 30, aliases=["/old"])),
    "a new canonical link": (row("/b", aliases=["/a"]), row("/c", 30, aliases=["/a"])),
}
APART = {
    "an id": (row("/item.php?id=1"), row("/item.php?id=2")),
    "an id that we don't know": (row("/item?k=1a2b3c4d"), row("/item?k=9f8e7d6c", 30)),
    "a parameter that we don't know": (row("/p/arc?v=1"), row("/p/arc?v=2", 30)),
    "links that a user gave": (row("/p/arc?v=1", query=None), row("/p/arc?v=2", query=None)),
    "a model's number": (row("/9-arc", name="Arc 9 Lamp"), row("/9-arc-b", 30, "Arc 9 Lamp")),
    "a seller's folder": (row("/acme/arc-lamp"), row("/bolt/arc-lamp", 30)),
    "a counter's id": (row("/click/41"), row("/click/42", 30)),
    "a bundle": (row(name=f"{LAMP} with Bulb and Dimmer"), row("/p/1", 28)),
    "a bundle with a sign": (row(name=f"{LAMP} + Dimmer"), row("/p/1", 28)),
    "a pair": (row(name=f"{LAMP}, Pair"), row("/p/1", 22)),
    "only the base": (row(), row("/p/1", 28, f"{LAMP} - Base Only")),
    "a choice in words": (row("/p/arc?f=oakWithBrassTrim"), row("/p/arc?f=ashWithSteelTrim", 30)),
    "a path": (row("/p/1"), row("/p/2")),
    "a variant's parameter": (row("/p?variant=1", sku="W"), row("/p?variant=2", 30, sku="W")),
    "a colour's page": (row("/lamp-red", sku="W"), row("/lamp-blue", 30, sku="W")),
    "one canonical link": (row(aliases=["/lamp-red"]), row("/p/1", 30, aliases=["/lamp-blue"])),
    "a variant": (row(sku="W", variant="S"), row(sku="W", variant="M")),
    "a SKU": (row(sku="W1"), row(sku="W2")),
    "a seller": (row(sku="W", seller="Al"), row(sku="W", seller="Bo")),
    "the shop and a seller": (row(), row(seller="Bo")),
    "a condition": (row(sku="W"), row("/p/1", 30, sku="W", condition="used")),
    "other goods": (row(), row("/p/1", 30, "Pellin Bulb")),
    "other goods under the address's SKU": (row(sku="1"), row("/p/1", 30, "Pellin Bulb", sku="1")),
    "a SKU that all goods have": (row(sku="-"), row("/p/2", 30, "Wexley Desk Lamp", sku="-")),
    "another maker": (row(name="Orsa - Arc Floor Lamp"), row("/p/1", 30, "Tor - Arc Floor Lamp")),
    "another ending": (row(name=f"{LAMP}, pewter"), row("/p/1", 30, f"{LAMP}, walnut")),
    "a detail at under half the price": (row(), row("/p/1", 12, f"{LAMP}, 20 cm")),
    "a copy of a listing": (row("/lamp-p50412"), row("/lamp-p50412-2", 30)),
    "another model": (row(name="Arc 9 Lamp"), row(name="Arc 7 Lamp")),
    "another size": (row(name="Beans 1 kg", sku="B"), row("/p/1", 25, "Beans 500 g", sku="B")),
    "another edition": (row(), row("/p/1", 30, "Wexley Arc Mini Lamp")),
    "a part": (row(), row("/p/1", 30, f"{LAMP} Shade")),
    "an accessory": (row(sku="1"), row("/p/1", 30, f"Cover for {LAMP}", sku="1")),
    "second hand": (row(), row("/p/1", 30, f"{LAMP} (refurbished)")),
}


@pytest.mark.parametrize("change", SAME)
def test_an_offer_keeps_its_identity(sqlite_url, change):
    before, after = SAME[change]
    first, second, third = play(sqlite_url, [before], [after], [after])
    assert first == second == third


@pytest.mark.parametrize("difference", APART)
def test_offers_stay_apart(sqlite_url, difference):
    one, other = APART[difference]
    first, second, both = play(sqlite_url, [one], [other], [other, one])
    assert first != second
    assert both == second + first


def test_a_code_that_two_offers_have_recognises_neither(url):
    first, second = play(
        url, [row("/a", sku="W"), row("/b", 50, sku="W")], [row("/c", 30, sku="W")]
    )
    assert second[0] not in first


def test_rows_without_links_are_not_taken_for_each_other(url):
    rows = [row("/find", 40, "Wexley Lamp"), row("/find", 9, "Mug")]
    first, second = play(url, rows, [row("/find", 30, "Wexley Floor Lamp"), rows[1]])
    assert (second[0] in first, second[1]) == (False, first[1])


@pytest.mark.parametrize(
    ("prices", "changes"),
    [
        ([30, 50], []),
        ([30], []),
        ([20, 50], [(30, 20)]),
        ([27, 45], [(30, 27), (50, 45)]),
        ([40], [(30, 40)]),
        ([20, 50, 30], []),
    ],
)
def test_look_alikes_are_told_apart_by_price_never_by_order(url, prices, changes):
    play(url, [row(price=50), row(price=30)], [row(price=price) for price in prices])
    moves = [(x.old_price, x.price) for x in load_changes(url, "", day(1)) if x.kind != "new"]
    assert sorted(moves) == changes


def test_a_shop_that_moves_all_its_links_keeps_its_offers(url):
    def shop(path, first_price):
        return [row(f"{path}{n}", 50 if n else first_price, f"Lamp {n}") for n in range(4)]

    first, second = play(url, shop("/p/", 40), shop("/products/x", 30))
    assert first == second


def test_a_parameter_that_changes_for_many_offers_is_noise(url):
    def shop(session, first_price):
        links = (f"/item.php?id={n}&s={session}" for n in range(4))
        return [row(link, 50 if n else first_price, f"Lamp {n}") for n, link in enumerate(links)]

    first, second = play(url, shop(17, 40), shop(23, 30))
    assert first == second


def test_new_words_on_a_day_without_prices_wait_for_the_price(url):
    reworded = row(name="Wexley Arc Light", availability="InStock")
    for on, offer in enumerate([row(), replace(reworded, price=None), reworded]):
        record_offers(url, [replace(offer, seen_at=day(on))])
    assert len(dump(url)["offers"]) == 1


def test_offers_that_were_out_of_sight_during_a_move_follow_it(url):
    before = [row(f"/item.php?id={n}", 40 + n, f"Wexley Lamp {n}") for n in range(8)]
    after = [replace(offer, url=f"{SHOP}/goods/{n}") for n, offer in enumerate(before)]
    after[7] = replace(after[7], name="SALE Wexley Lamp 7", price=Decimal(30))
    first, _, third = play(url, before, after[:6], after)
    assert first == third


def test_look_alikes_that_a_move_found_on_two_days_are_not_swapped(url):
    others = [row(f"/p/{n}", 9, f"Mug {n}") for n in range(2, 6)]
    moved = [replace(offer, url=offer.url.replace("/p/", "/goods/")) for offer in others]
    before, _, after = play(
        url,
        [row(price=15), row(price=25), *others],
        [row("/goods/1", 15), *moved],
        [row("/goods/1", 19), row("/goods/1", 25), *moved],
    )
    assert before == after


def test_a_look_alike_on_a_page_that_failed_is_no_drop(url):
    twins = [row("/p/2", 8, "Mug"), row("/p/2", 9, "Mug", twin="#1")]
    partial = SiteOutcome(site="shop", status=Status.PARTIAL)
    for on, prices in enumerate([[50], [30], [30, 50]]):
        rows = [*twins, *(row(price=price, twin=str(price)) for price in prices)]
        record_offers(url, [replace(x, seen_at=day(on)) for x in rows], *[partial] * (on < 2))
    assert {change.kind for change in load_changes(url, "", day(0))} == {"new"}


def test_partial_reads_never_guess_which_look_alike_has_changed(url):
    partial = SiteOutcome(site="shop", status=Status.PARTIAL)
    for on, prices in enumerate([[30, 50], [40], [40], [30, 40]]):
        rows = [row(price=price, twin=str(price), seen_at=day(on)) for price in prices]
        record_offers(url, rows, *[partial] * (len(prices) == 1))
    assert [(x.old_price, x.price) for x in load_changes(url, "", day(1))] == [(50, 40)]


def test_two_queries_with_their_own_tokens_find_one_offer(url):
    rows = [row("/p/arc?zz=9f8e7d6c"), row("/p/arc?zz=1a2b3c4d", query="arc")]
    later = [replace(offer, url=offer.url + "0", price=Decimal(30)) for offer in rows]
    assert len({key for keys in play(url, rows, later) for key in keys}) == 1


def test_an_address_that_its_offer_has_left_begins_another_history(url):
    moved = row("/b", sku="W")
    first, _, (new, old) = play(url, [row("/a", sku="W")], [moved], [row("/a", 30, sku="W"), moved])
    assert ([old], new == old) == (first, False)


def test_trends_and_searches_recognise_an_offer_too(url):
    play(url, [row("/p/arc?position=1", aliases=["/old"])])
    today = row("/p/arc?position=2", 30, f"SALE {LAMP}")
    assert load_trends(url, [today])[offer_key(today)].high == 40
    for link in ("/p/arc", "/p/arc?position=9", "/old"):
        assert len(load_price_histories(url, SHOP + link)) == 1


WORDS = ["Arc", "9", "red", "blue", "for", "Pro", "SALE", "-20%", "…", ",", "1kg", "電"]
NAMES = st.lists(st.sampled_from(WORDS)).map(" ".join)


@given(NAMES, NAMES)
def test_names_compare_the_same_both_ways(one, other):
    assert compare_names(one, other) == compare_names(other, one)
    assert compare_names(one, one) is NameLikeness.SAME
