import random
import re
from dataclasses import replace
from decimal import Decimal
from importlib.resources import files
from pathlib import Path

import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st

from sitespiders import Offer, match
from sitespiders.comparison.matching import find_near_misses, group_offers
from sitespiders.demo.base_shop import load_stock

LINES = Path(__file__).with_name("title_pairs.txt").read_text(encoding="utf-8").splitlines()
PAIRS = [re.split(" ([=!]=) ", line) for line in LINES if not line.startswith("#")]
SHOPS = [
    path.name[:-4]
    for path in files("sitespiders.demo.shops").iterdir()
    if path.name.endswith(".csv") and path.name != "products.csv"
]
GTIN, OTHER_GTIN = "4006381333931", "0036000291452"


def offer(site, name, **fields):
    return Offer(**{"site": site, "name": name, "url": f"https://{site}.example/{name}"} | fields)


def names(offers):
    return sorted(sorted(offer.name for offer in group) for group in match(offers))


def ids(offers):
    return {offer.url: group.id for group in group_offers(offers) for offer in group.offers}


@pytest.mark.parametrize(("one", "verdict", "other"), PAIRS)
def test_two_titles(one, verdict, other):
    assert len(match([offer("a", one), offer("b", other)])) == (1 if verdict == "==" else 2)


def test_different_products_stay_apart_in_a_crowd():
    offers = [
        offer(site, name) for pair in PAIRS for site, name in zip("ab", pair[::2], strict=True)
    ]
    home = ids(offers)
    merged = [
        (one, other)
        for one, verdict, other in PAIRS
        if verdict == "!=" and home[offer("a", one).url] == home[offer("b", other).url]
    ]
    assert merged == []


def test_a_search_of_the_demo_shops_mixes_no_products():
    offers = [
        offer(site, listing.title, extra={"product": listing.product})
        for site in SHOPS
        for listing in load_stock(site)
    ]
    products = [{offer.extra["product"] for offer in group} for group in match(offers)]
    assert all(len(product) == 1 for product in products)
    assert len(products) <= len(set.union(*products)) + 2


def test_a_catalogue_is_matched_through_neighbours():
    offers = [
        offer(site, title, sku=str(number))
        for number in range(100, 250)
        for site, title in (
            ("a", f"Norvik TX-{number}0 Cordless Drill, Blue"),
            ("b", f"NORVIK Drill TX{number}0 blau mit Koffer"),
        )
    ]
    groups = match(offers)
    assert len(groups) == 150
    assert all(one.sku == other.sku for one, other in groups)


def test_an_equal_gtin_settles_it_however_it_is_padded():
    offers = [offer("a", "Red pen", gtin="036000291452"), offer("b", None, gtin=OTHER_GTIN)]
    (group,) = group_offers(offers)
    assert group.reasons == [f"same GTIN {OTHER_GTIN}"]


def test_different_gtins_stay_apart_even_through_an_offer_without_one():
    title = "Stabilo Boss Highlighter"
    offers = [offer("a", title, gtin=GTIN), offer("b", title), offer("c", title, gtin=OTHER_GTIN)]
    assert all(len({offer.gtin for offer in group} - {None}) <= 1 for group in match(offers))


@pytest.mark.parametrize("junk", ["0000000000000", "4006381333932", "n/a"])
def test_an_invalid_gtin_says_nothing(junk):
    assert len(match([offer("a", "Oak table", gtin=junk), offer("b", "Red pen", gtin=junk)])) == 2


@pytest.mark.parametrize(
    ("ours", "theirs", "groups"),
    [
        (("Sony", "WH-1000XM5"), ("SONY Corp.", "wh1000xm5"), 1),
        (("Sony", "X-100"), ("Fujifilm", "X-100"), 2),
        (("Sony", "Does not apply"), ("Sony", "Does not apply"), 2),
    ],
)
def test_brand_and_mpn(ours, theirs, groups):
    one = offer("a", "Flagship cans", brand=ours[0], mpn=ours[1])
    other = offer("b", "Hörlurar med brusreducering", brand=theirs[0], mpn=theirs[1])
    assert len(match([one, other])) == groups


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        ({"brand": "Puget"}, {"brand": "Carapelli"}),
        ({"brand": "Puget", "mpn": "PG-101"}, {"brand": "Puget", "mpn": "PG-205"}),
    ],
)
def test_fields_keep_equal_titles_apart(ours, theirs):
    title = "Olive Oil 500 ml"
    assert len(match([offer("a", title, **ours), offer("b", title, **theirs)])) == 2


def test_an_offer_that_fits_two_variants_joins_neither():
    titles = ["Apple iPhone 15 128GB Black", "Apple iPhone 15 128GB", "Apple iPhone 15 128GB Blue"]
    assert len(match(map(offer, "abc", titles))) == 3


def test_a_shop_may_list_a_product_twice():
    titles = ["Samsung 990 PRO 2TB SSD", "Samsung 990 Pro 2 TB (MZ-V9P2T0BW) - Refurbished"]
    assert len(match([*map(offer, "aa", titles), offer("b", "SSD Samsung 990 Pro 2TB")])) == 1


def test_a_shops_own_variants_go_to_their_own_matches():
    plain, indoor = "Adidas Gazelle Shoes White", "Adidas Gazelle Indoor Shoes White"
    theirs = ["adidas Gazelle Trainers - White", "adidas Gazelle Indoor Sneaker weiß"]
    assert names(map(offer, "aabb", [plain, indoor, *theirs])) == [
        [indoor, theirs[1]],
        [plain, theirs[0]],
    ]


def test_skus_on_one_page_are_variants_although_they_share_a_name():
    assert len(match([offer("a", "Merino Jumper", sku=sku) for sku in ("MJ-S", "MJ-M")])) == 2


def test_no_offers_no_names_and_repeats():
    assert match([]) == []
    nameless, other, named = offer("a", None), offer("b", "???"), offer("a", "Oak table")
    groups = match([nameless, named, other, named, nameless])
    assert groups == [[nameless, nameless], [named, named], [other]]
    assert groups[1][0] is named


def test_reasons_name_what_the_titles_agree_on():
    (group,) = group_offers(map(offer, "ab", ["Lavazza Oro 1 kg", "LAVAZZA Oro Coffee 1000g"]))
    assert group.reasons == ["titles agree on lavazza, oro, 1 kg"]


def test_each_member_has_a_reason_and_a_confidence():
    title = "Norvik Breeze Tower Fan NV-TF420 White"
    offers = [
        *(offer(site, title, gtin=GTIN) for site in "ab"),
        offer("c", "NORVIK Breeze NVTF420 Turmventilator weiß"),
        offer("c", "Oak table"),
    ]
    fan, table = group_offers(offers)
    by_gtin, _, by_title = fan.evidence
    assert (by_gtin.reason, by_gtin.confidence) == (f"same GTIN {GTIN}", 1)
    assert by_title.reason == "titles agree on norvik, breeze, nvtf420, white"
    assert fan.get_evidence(offers[2]) is by_title
    assert 0.5 < fan.confidence == by_title.confidence < 1
    assert (table.evidence, table.confidence) == ([None], 1)


def test_a_code_cut_short_joins_only_where_it_has_one_continuation():
    short, white, black = (f"Norvik NWM84T451{end} Washing Machine" for end in ("", "W", "B"))
    assert len(match(map(offer, "ab", [short, white]))) == 1
    assert len(match(map(offer, "abc", [short, white, black]))) == 3


def test_the_rest_of_a_group_outweighs_one_title_with_a_word_more():
    titles = [
        "Norvik NKF3962XL Fridge Freezer",
        "Norvik NKF3962XL Fridge Freezer Frost Free",
        "NKF3962XL Norvik Fridge Freezer 60 cm",
        "Norvik NKF3962XL 3 Door Fridge Freezer",
        "Norvik NKF3962XL Fridge Freezer with 3 Doors",
    ]
    assert len(match(map(offer, "abcde", titles))) == 1


def test_a_title_that_fits_a_whole_range_joins_none_of_it():
    offers = [
        offer(site, f"Norvik NKF{number}XL Fridge Freezer White")
        for site in "abc"
        for number in (3962, 4170, 5280)
    ]
    groups = match([*offers, offer("d", "Norvik Fridge Freezer in White")])
    assert sorted(map(len, groups)) == [1, 3, 3, 3]


def test_a_marketplace_may_repeat_a_title():
    sellers = [offer("a", "Lavazza Oro Coffee Beans 1 kg", seller=name) for name in "xyz"]
    assert len(match([*sellers, offer("b", "LAVAZZA Oro Kaffeebohnen 1000g")])) == 1


def test_near_misses_say_what_kept_them_away():
    titles = ["Oak table", "Norvik Pebble P3 SSD 2 TB", "Norvik Pebble P3 Pro SSD 1 TB"]
    wanted = [offer("me", "Norvik Pebble P3 SSD 1 TB"), offer("me", None), offer("me", "Red pen")]
    drive, nameless, pen = find_near_misses(wanted, [offer("a", title) for title in titles])
    assert {(miss.offer.name, miss.reason) for miss in drive} == {
        (titles[1], "another capacity"),
        (titles[2], "another edition"),
    }
    assert 1 > drive[0].likeness >= drive[1].likeness
    assert nameless == pen == []
    assert find_near_misses(wanted, []) == [[], [], []]


def test_an_id_outlasts_order_prices_and_any_one_shop():
    titles = [
        "Sony WH-1000XM5 Wireless Headphones, Black",
        "SONY WH1000XM5 Kopfhörer schwarz",
        "Sony WH-1000XM5 Noise Cancelling (Black)",
    ]
    offers = [*map(offer, "abc", titles), offer("a", "Sony WH-1000XM5 Headphones, Silver")]
    before = ids(offers)
    assert len(set(before.values())) == 2
    assert ids([replace(offer, price=Decimal(9)) for offer in reversed(offers)]) == before
    for gone in offers:
        assert ids([member for member in offers if member is not gone]).items() <= before.items()


def test_ids_never_change_between_versions():
    assert group_offers([offer("a", "Red pen", gtin=GTIN)])[0].id == "44fd7328270d2bd2"


WORDS = ["Sony", "XM5", "WH-1000", "pro", "for", "case", "black", "2", "x", "1,5 l", "+", "(A100)"]
TITLES = (
    st.none() | st.text(max_size=30) | st.lists(st.sampled_from(WORDS), max_size=7).map(" ".join)
)
OFFERS = st.builds(
    offer,
    st.sampled_from("abc"),
    TITLES,
    gtin=st.sampled_from([None, None, GTIN, OTHER_GTIN]),
    brand=st.sampled_from([None, "Sony", "-"]),
    mpn=st.sampled_from([None, None, "A-100", "é"]),
)


@seed(0)
@settings(max_examples=150, deadline=None)
@given(st.lists(OFFERS, max_size=10))
def test_any_offers_are_partitioned_the_same_in_any_order(offers):
    def found(offers):
        groups = group_offers(offers)
        assert len({group.id for group in groups}) == len(groups)
        assert all(group.reasons for group in groups if len(group.offers) > 1)
        return {group.id: sorted(map(id, group.offers)) for group in groups}

    groups = found(offers)
    assert sorted(offer_id for group in groups.values() for offer_id in group) == sorted(
        map(id, offers)
    )
    assert found(random.Random(0).sample(offers, len(offers))) == groups
