from decimal import Decimal

import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st

from sitespiders.extraction.quantities import Quantity, quantity_of


@pytest.mark.parametrize(
    ("title", "amount", "unit"),
    [
        ("Cola 6 x 330 ml", "1.98", "l"),
        ("Cola 330mlx24", "7.92", "l"),
        ("Cola 0,33 l, 6er Pack", "1.98", "l"),
        ("Cola 6 x 330 ml (1.98 L)", "1.98", "l"),
        ("6x Evian 1.5L", "9", "l"),
        ("Coffee 1.000 g", "1", "kg"),
        ("Flour 1,250 kg", "1.25", "kg"),
        ("Peanut Butter 16 oz (454 g)", "0.454", "kg"),
        ("Молоко 3,2%, 0,95л", "0.95", "l"),
        ("생수 500ml 20병", "10", "l"),
        ("AA Batteries, Pack of 12", "12", "piece"),
        ("Ibuprofen 200mg 16 Tablets", "16", "piece"),
        ("Bin Liners 50 L, 20 pack", "20", "piece"),
    ],
)
def test_quantities(title, amount, unit):
    found = quantity_of(title)
    assert (str(found.amount), found.unit) == (amount, unit)


@pytest.mark.parametrize(
    "title",
    [
        None,
        "Galaxy A55 5G 256 GB",
        'Bravia KD-55X85L 55" 4K',
        "GeForce RTX 4060 8G",
        "Ryzen 5 5600G",
        "Jug Kettle 1.7 L",
        "Washing Machine 9 kg",
        "Copy Paper 80 g/m²",
        "Chicken 1.2-1.5 kg",
        "Cream 1/2 l",
        "Shampoo 250 ml + 50 ml free",
        "Tea, 80 bags, 250 g",
        "Bar with 20g protein",
        "Компас 1985 г",
        "Sample 0 ml",
    ],
)
def test_none_where_there_is_none_or_it_is_doubtful(title):
    assert quantity_of(title) is None


UNITS = {"g": ("0.001", "kg"), "kg": ("1", "kg"), "ml": ("0.001", "l"), "L": ("1", "l")}


@seed(0)
@settings(max_examples=200, deadline=None)
@given(
    count=st.integers(2, 48),
    amount=st.decimals("7", "999", places=1),
    unit=st.sampled_from(sorted(UNITS)),
    point=st.sampled_from(".,"),
    space=st.sampled_from(["", " ", "\u00a0"]),
    form=st.sampled_from(["{} x {}", "{}×{}", "{1} x {0}", "{1} (Pack of {0})"]),
)
def test_a_multipack_is_its_count_times_its_amount(count, amount, unit, point, space, form):
    title = "Oat Flakes " + form.format(count, str(amount).replace(".", point) + space + unit)
    worth, base = UNITS[unit]
    assert quantity_of(title) == Quantity(count * amount * Decimal(worth), base)


@seed(0)
@settings(max_examples=300, deadline=None)
@given(st.text() | st.text("0159.,x kgml-/+²٣"))
def test_any_text_gives_none_or_a_positive_amount(title):
    found = quantity_of(title)
    assert found is None or found.amount > 0
