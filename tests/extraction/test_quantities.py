from decimal import Decimal

import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st

from sitespiders.extraction.quantities import Quantity, measures_in, quantity_of
from sitespiders.vocabulary import fold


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
        ("Гречка 250г*4", "1", "kg"),
        ("Рис 800 гр. х 3 шт.", "2.4", "kg"),
        ("Мюсли 2шт х 400г", "0.8", "kg"),
        ("Мюсли 2штх400г", "0.8", "kg"),
        ("Грецкий орех 500 г", "0.5", "kg"),
        ("Чай 25 пакетиков по 2 г", "0.05", "kg"),
        ("Yaourt 4 pots de 125 g", "0.5", "kg"),
        ("Saft 6 Flaschen à 0,5 l", "3", "l"),
        ("Ryż 4 szt. x 100 g", "0.4", "kg"),
        ("Rice 4*100g", "0.4", "kg"),
        ("Γάλα 1 λίτρο", "1", "l"),
        ("大米 500克装", "0.5", "kg"),
        ("緑茶 500ml×24本", "12", "l"),
        ("Süt 200 ml 6'lı", "1.2", "l"),
        ("Milk 1 Gallon", "3.785411784", "l"),
        ("Milk, Half Gallon", "1.892705892", "l"),
        ("Milk ½ gal", "1.892705892", "l"),
        ("Motor Oil 5 Quart", "4.73176473", "l"),
        ("Milk 4 Pints (2.272 L)", "2.272", "l"),
        ("Trash Bags 13 Gallon, 40 Count", "40", "piece"),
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
        "Instant Pot Duo 6 Quart",
        "Milk 2 Pints",
        "Atlas 21st Edition",
        "Half Price Sale",
        "Shampoo Doppelpack 250 ml",
        "Oil, 6 flasks of 1 l",
        "Ásványvíz 6 db 1,5 l",
    ],
)
def test_none_where_there_is_none_or_it_is_doubtful(title):
    assert quantity_of(title) is None


@pytest.mark.parametrize(
    ("title", "currency", "litres"),
    [("2 pints", "GBP", "1.137"), ("2 pints", "USD", "0.946"), ("1 gallon", "GBP", "4.546")],
)
def test_the_currency_tells_british_measures_from_american(title, currency, litres):
    assert round(quantity_of(f"Milk {title}", currency).amount, 3) == Decimal(litres)


@pytest.mark.parametrize(
    ("title", "gigabytes"),
    [
        ("SSD Norvik 2 To NVMe", [2000]),
        ("SSD 1 To 2,5 pouces", [1000]),
        ("Disque dur 4To avec câble", [4000]),
        ("Téléphone 12 Go 1 To noir", [12, 1000]),
        ("Console Zenit 1 To blanche", [1000]),
        ("Boîtier 8 To (noir)", [8000]),
        ("Накопитель 2 ТБ, 512 ГБ", [2000, 512]),
        ("Puhelin 128 Gt", [128]),
        ("Game for 2 to 4 players", []),
        ("USB 3 to SATA SSD adapter", []),
        ("M.2 to USB SSD enclosure", []),
        ("2.5 to 3.5 SSD bracket", []),
        ("Type 2 to Type 2 cable", []),
        ("SSD bay for 1 to 2 TB", [2000]),
        ("Floor mats 208 GT", []),
        ("Bodysuit 12 mo", []),
    ],
)
def test_capacities(title, gigabytes):
    measures = measures_in(fold(title))
    assert [measure.amount for measure in measures if measure.unit == "gb"] == gigabytes


UNITS = {"g": ("0.001", "kg"), "kg": ("1", "kg"), "ml": ("0.001", "l"), "L": ("1", "l")}


@seed(0)
@settings(max_examples=200, deadline=None)
@given(
    count=st.integers(2, 48),
    amount=st.decimals("7", "999", places=1),
    unit=st.sampled_from(sorted(UNITS)),
    point=st.sampled_from(".,"),
    space=st.sampled_from(["", " ", "\u00a0"]),
    form=st.sampled_from(
        ["{} x {}", "{}×{}", "{1} x {0}", "{1} (Pack of {0})", "{1}*{0}", "{} шт. х {}"]
    ),
)
def test_a_multipack_is_its_count_times_its_amount(count, amount, unit, point, space, form):
    title = "Oat Flakes " + form.format(count, str(amount).replace(".", point) + space + unit)
    worth, base = UNITS[unit]
    assert quantity_of(title) == Quantity(count * amount * Decimal(worth), base)


@seed(0)
@settings(max_examples=300, deadline=None)
@given(st.text() | st.text("0159.,x kgml-/+²٣*хto"))
def test_any_text_gives_none_or_a_positive_amount(title):
    found = quantity_of(title)
    assert found is None or found.amount > 0
