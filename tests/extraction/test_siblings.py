"""The model that a query names, against its siblings. The cases are model-labelled."""

import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st

from sitespiders import Offer
from sitespiders.extraction.query_fit import Fit, QueryJudge

# Each query, the titles of one shop that it asks for, and those that it doesn't.
ALONE = [
    (
        "rtx 5070",
        ["MSI RTX 5070 Ventus 2X OC", "Palit RTX5070 OC 12GB"],
        ["MSI RTX 5070 Ti Ventus", "Palit RTX5070Ti"],
    ),
    ("rtx5070", ["MSI RTX 5070 Ventus"], ["MSI RTX 5070 Super"]),
    ("rtx 5070 ti", ["Palit RTX5070Ti White", "MSI RTX 5070 Ti"], ["MSI RTX 5070 Ti Super"]),
    ("iphone 15", ["iPhone 15 128GB Blue", "iPhone15 (256 GB)"], ["iPhone 15 Pro", "iPhone15Plus"]),
    ("iphone 15 pro", ["Apple iPhone 15 Pro 1TB"], ["Apple iPhone 15 Pro Max 1TB"]),
    ("galaxy s24 256", ["Galaxy S24 5G 256GB"], ["Galaxy S24+ 256GB", "Galaxy S24 FE 256GB"]),
    ("ryzen 5 5600", ["AMD Ryzen 5 5600"], ["AMD Ryzen 5 5600G"]),
    ("redmi note 13", ["Redmi Note 13 256 ГБ"], ["Redmi Note 13 Про 256 ГБ"]),
    ("maxtra 6 stück", ["Maxtra Filter 6 Stück"], ["Maxtra Filter 12 Stück"]),
    ("pixel 8", ["Pixel 8 6.2 inch", "Pixel 8, 8 GB"], ["Pixel 8a", "Pixel 8 Pro"]),
    ("eos r6", ["Canon EOS R6 Body"], ["Canon EOS R6 Mark II", "Canon EOS R6 II Body"]),
    ("i5 13600k", ["Core i5-13600K Box"], ["Core i5-13600KF Box"]),
    ("forerunner 265", ["Forerunner 265 Silver"], ["Forerunner 265S Silver"]),
    ("hp 305", ["HP 305 Black Ink"], ["HP 305XL Black Ink", "HP 305 XL Black Ink"]),
    ("sony xm5", ["Sony WH-1000XM5 Premium Headphones", "Sony WH1000XM5B Black"], []),
    (
        "brewick k170",
        ["Brewick K-170 Kettle", "Brewick K170BK Black", "Brewick K170 2 Cup Kettle"],
        ["Brewick K 170 Mini"],
    ),
    ("ue55nu7100", ["Samsung UE55NU7100KXXU", "Samsung UE55 NU7100 Ultra Slim TV"], []),
    ("lg 55c2", ["LG 55C2 OLED TV"], []),
    ("norvik p3 1tb", ["Norvik P3 1TB Ultra Fast SSD"], ["Norvik P3 Plus 1TB"]),
    (
        "cola 330 ml",
        ["Cola 330ml Can", "Cola Zero 0.33 l"],
        ["Cola 6 x 330 ml", "Cola 330ml, 24 Pack"],
    ),
    ("tea 250g", ["Tea, 80 bags, 250 g"], ["Tea 250g x 2"]),
    ("macbook m3", ["MacBook Air M3"], ["MacBook Pro M3 Max"]),
    ("4k tv", ["4K Pro TV", "4K Ultra Slim TV"], []),
    ("portable ssd", ["Norvik P3 Pro Portable SSD", "Norvik Portable SSD Pro, 2 Pack"], []),
]
BESIDE_THE_PLAIN_ONE = [
    (
        "rtx 5070 gaming trio",
        ["MSI RTX 5070 Gaming Trio 12GB", "MSI RTX 5070 Gaming Trio · Occasion"],
        ["MSI RTX 5070 Gaming Trio White", "MSI RTX 5070 Gaming Trio OC"],
    ),
    ("rtx 5070", ["MSI RTX 5070 Trio", "MSI RTX 5070 Trio White", "Asus Prime RTX 5070 OC"], []),
    ("sony wh-1000xm5", ["Sony WH-1000XM5", "Sony WH-1000XM5 Black", "Sony WH-1000XM5 Silver"], []),
    ("oro 250g", ["Oro 250 g", "Oro 250 g, 36 pods"], ["Oro 250 g Doppelpack", "Oro 250g 4-pack"]),
    ("dyson airwrap complete", ["Dyson Airwrap Complete"], ["Dyson Airwrap Complete Long"]),
    ("desk lamp", ["Desk Lamp", "Desk Lamp Pro"], []),
    ("black desk lamp", ["Black Desk Lamp", "Black Desk Lamp Pro"], []),
    ("ipad 11", ["Apple iPad 11"], ["Apple iPad Pro 11"]),
    (
        "samsung 990 pro",
        ["Samsung 990 Pro 1TB", "Samsung 990 PRO 2TB (MZ-V9P2T0BW)"],
        ["Samsung 990 Pro 1TB Heatsink"],
    ),
    ("brewick f20", ["Brewick F20"], ["Brewick F20, Pack of 3"]),
]


def offers_of(titles, site="a"):
    return [Offer(site=site, url=title, name=title) for title in titles]


def list_matches(judge, offers):
    return [offer.name for offer in offers if judge.grade(offer) is Fit.MATCH]


@pytest.mark.parametrize(("query", "wanted", "siblings"), ALONE)
def test_a_title_alone_shows_a_sibling(query, wanted, siblings):
    assert list_matches(QueryJudge(query), offers_of(wanted + siblings)) == wanted


@pytest.mark.parametrize(("query", "wanted", "siblings"), BESIDE_THE_PLAIN_ONE)
def test_the_other_results_show_a_sibling(query, wanted, siblings):
    offers = offers_of(wanted + siblings)
    assert list_matches(QueryJudge(query, offers), offers) == wanted


def test_only_a_shop_with_both_shows_that_a_colour_is_another_model():
    plain, white = "Brewick K170 Kettle", "Brewick K170 Kettle, White"
    apart = [*offers_of([plain]), *offers_of([white], "b")]
    assert list_matches(QueryJudge("brewick k170", apart), apart) == [plain, white]
    assert list_matches(QueryJudge("brewick k170", apart + offers_of([white])), apart) == [plain]


WORDS = st.lists(st.sampled_from(["p3", "15", "pro", "ii", "s", "1 kg", "x 2", ",", "white", "²"]))


@seed(0)
@settings(max_examples=200, deadline=None)
@given(WORDS.map(" ".join) | st.text(max_size=20), WORDS.map(" ".join))
def test_no_title_is_its_own_sibling(title, other):
    offers = offers_of([title, other])
    judge = QueryJudge(title, offers)
    assert not judge.is_sibling(offers[0])
    assert judge.grade(offers[1]) in Fit
