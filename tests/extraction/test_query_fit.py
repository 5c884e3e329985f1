import pytest
from hypothesis import given
from hypothesis import strategies as st

from sitespiders import Offer
from sitespiders.extraction.query_fit import clean_query, fits_query, is_accessory, share_of_query


@pytest.mark.parametrize(
    ("query", "name", "is_fit"),
    [
        ("kettle steel", "Steel Kettle, 1.7 l", True),
        ("aldra kettles", "Kettle", True),
        ("mug", "Set of Mugs", True),
        ("hoodies", "Hoodie", True),
        ("battery", "AA Batteries", True),
        ("boxes", "Lunch box", True),
        ("mens shirt", "Men’s T-Shirt", True),
        ("wh1000xm5", "WH-1000XM5", True),
        ("airpods", "Air Pods", True),
        ("creme", "Crème", True),
        ("kocher", "Wasserkocher", True),
        ("ケトル", "電気ケトル", True),
        ("", "Anything", True),
        ("black kettles", "Wasserkocher, schwarz", True),
        ("kaffee 1 kg", "Kaffeebohnen 1000g", True),
        ("iphone 15", "iPhone15Pro", True),
        ("iphone 1", "iPhone15", False),
        ("rtx 4070 ti", "GeForce RTX4070Ti", True),
        ("rtx4070", "GeForce RTX 4070", True),
        ("wh 1000 xm5", "WH-1000XM5", True),
        ("xm5", "WH-1000XM5", True),
        ("shirt", "T-Shirt", True),
        ("pixel 8 256", "Pixel 8 256GB", True),
        ("kettle 1.7", "Kettle 1,7 l", True),
        ("pixel 8 256", "Pixel 7 8GB 256GB", False),
        ("k100", "Keyboard K1000", False),
        ("50 ml", "Shampoo 250 ml", False),
        ("pro", "Screen protector", False),
        ("mens shirt", "Womens Shirt", False),
        ("tee", "T-Shirt", False),
        ("forerunner 26", "Forerunner 265", False),
        ("???", "Anything", False),
        ("glass kettle", "Steel Kettle", False),
        ("tea", "Steam iron", False),
        ("rice", "Winter Ice", False),
        ("1000", "Power bank 10000", False),
    ],
)
def test_a_row_fits_if_it_has_every_word(query, name, is_fit):
    assert (
        fits_query(Offer(site="a", url="https://a.example", name=name, brand="Aldra"), query)
        == is_fit
    )


def test_codes_count_and_a_gtin_in_any_length():
    offer = Offer(site="a", url="u", name="Kettle", mpn="K-170", sku="88123", gtin="036000291452")
    assert all(fits_query(offer, query) for query in ("k170", "88123", "kettle 0036000291452"))
    assert not fits_query(offer, "360002")
    assert share_of_query(offer, "glass kettle k170 lid") == 0.5


@given(st.text("abs 15.-/+ßé電x", max_size=20) | st.text(max_size=20), st.text(max_size=20))
def test_any_title_fits_itself_and_any_query_has_a_share(title, query):
    offer = Offer(site="a", url="u", name=title)
    assert fits_query(offer, title)
    assert 0 <= share_of_query(offer, query) <= 1


@pytest.mark.parametrize(
    ("title", "query", "expected"),
    [
        ("Apple iPhone 15 Silicone Case", "iphone 15", True),
        ("Apple iPhone 15 Silicone Case", "iphone 15 case", False),
        ("Screen Protector for iPhone 15", "iphone 15 case", True),
        ("Ohrpolster für Sony WH-1000XM5", "sony wh1000xm5", True),
        ("Logitech Combo Touch for iPad Air", "ipad air", True),
        ("Dyson V15 Filter", "dyson v15", True),
        ("Kettle Descaler 500 ml", "kettle", True),
        ("Apple AirPods Pro with MagSafe Case", "airpods", False),
        ("Apple Watch Series 9 Aluminium Case with Sport Band", "apple watch", False),
        ("KitchenAid Artisan Stand Mixer", "kitchenaid", False),
        ("Melitta Filter Coffee 500 g", "coffee", False),
        ("Duracell AA Batteries", "duracell", False),
        ("Logitech MX Master 3S for Mac", "mx master", False),
        ("Mario Kart 8 for Nintendo Switch", "mario kart switch", False),
        ("", "", False),
    ],
)
def test_is_accessory(title, query, expected):
    assert is_accessory(title, query) is expected


@pytest.mark.parametrize(
    ("pasted", "typed"),
    [
        ("“portable  ssd”", "portable ssd"),
        ("“iphone 15” ‘pro’", "iphone 15 pro"),
        ("„Wasserkocher“ « bouilloire » »kedel« ”kanna”", "Wasserkocher bouilloire kedel kanna"),
        ("“steel kettle", "steel kettle"),
        ("‘Levi’s 501’", "Levi's 501"),
        ("kids’ ’90s jeans", "kids' '90s jeans"),
        ("27” or 32” monitor", '27" or 32" monitor'),
        ("“27” monitor”", '27" monitor'),
        ('"exact phrase"', '"exact phrase"'),
        ("“ ”", ""),
    ],
)
def test_a_pasted_query_is_spelt_as_a_typed_one(pasted, typed):
    assert clean_query(pasted) == typed


@given(st.text("“”„«»‘’‚‹›\"' a7", max_size=12))
def test_cleaning_a_query_twice_changes_nothing(text):
    assert clean_query(clean_query(text)) == clean_query(text)
