from dataclasses import replace
from decimal import Decimal

import pytest

from sitespiders import Offer, load_description
from sitespiders.learning.drift import Baseline
from sitespiders.learning.samples import Sample, list_differences

URL = "https://a.example/search"
FIELDS = ("ROWS", "name", "url", "price", "regular_price", "image", "sku", "availability", "stars")
DESCRIPTION = load_description({"POLICY": {"/search": {name: {"css": "a"} for name in FIELDS}}})
THEN = [
    Offer(
        site="a",
        query="kettle",
        name=f"Kettle {letter}",
        url=f"https://a.example/{letter}",
        price=Decimal(20),
        regular_price=Decimal(25),
        image=f"https://a.example/{letter}.jpg",
        sku="123",
        availability="InStock",
        extra={"stars": "4.5"},
    )
    for letter in "abcdef"
]


def drift(offers, url=URL, in_full=True):
    baseline = Baseline(DESCRIPTION, Sample(None, URL, "utf-8", "kettle", THEN))
    return list(baseline.find_drift(offers, url, in_full).changes)


def changed(rows=6, **fields):
    return [replace(offer, **fields) for offer in THEN[:rows]]


@pytest.mark.parametrize(
    ("offers", "said"),
    [
        (changed(price=None), "price has gone empty"),
        (changed(url=URL), "url has gone empty"),
        (changed(image=None), "image has gone empty"),
        (changed(extra={"stars": None}), "stars has gone empty"),
        (changed(5, price=None) + THEN[5:], "price is empty in 5 of 6 rows"),
        (changed(name="£20.00"), "name was text and is now a price"),
        (changed(name="Add to basket"), "name is 'Add to basket' in every row"),
        (changed(extra={"stars": "Compare"}), "stars was a number and is now text"),
        (
            changed(price=Decimal(2000)),
            "the sample's products cost 5 times more or less than they did",
        ),
    ],
)
def test_drift_is_named(offers, said):
    assert drift(offers)[0] == said


@pytest.mark.parametrize(
    "offers",
    [
        changed(regular_price=None),
        changed(price=Decimal(10)),
        changed(sku="AB-12"),
        changed(name="Kettle"),
        changed(availability="OutOfStock", price=None),
        changed(1, price=None, image=None, name="1984"),
        changed(5, image=None) + THEN[5:],
    ],
    ids=["no sale", "half price", "other codes", "many sellers", "sold out", "one row", "a gap"],
)
def test_ordinary_change_is_no_drift(offers):
    assert drift(offers) == []


def test_later_and_other_pages_are_judged_less():
    assert drift(changed(image=None), in_full=False) == []
    assert drift(changed(name=None), in_full=False) == ["name has gone empty"]
    assert drift(changed(name=None), "https://a.example/product") == []


def test_a_lost_row_shifts_no_other():
    found = [replace(THEN[1], price=Decimal("20.00")), replace(THEN[2], name="Pot"), *THEN[3:]]
    assert list_differences(THEN, found) == [
        "row 1 (Kettle a): is missing",
        "row 3 (Kettle c): name: expected 'Kettle c', got 'Pot'",
    ]
    assert list_differences(THEN[1:], THEN) == ["a row that the sample lacks: Kettle a"]
    assert list_differences(THEN, changed(extra={"stars": "4.5", "new": "x"})) == []
