import pytest

from sitespiders import Offer
from sitespiders.extraction.query_fit import fits_query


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
