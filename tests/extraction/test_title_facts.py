"""Conditions and units of price: from titles, rules, markup and what a page shows."""

import json
from decimal import Decimal

import pytest
from scrapy.http import HtmlResponse

from sitespiders import Offer, extract, load_description, match, read_product
from sitespiders.comparison.ranking import ComparisonOptions, rank
from sitespiders.comparison.saved_feeds import read_feed
from sitespiders.extraction.cleaning import clean
from sitespiders.formats.feed_values import offer_to_record
from sitespiders.items import offer_key
from sitespiders.scrapyd.job import offer_from_line, offer_to_line

CONDITIONS = {
    "used": [
        *("Zenit X2 Lens · Occasion", "Vélo pliant d'occasion", "Canapé en cuir occasion"),
        *(
            "Used Zenit X2",
            "Zenit X2 used body",
            "Oak table (Used - Like New)",
            "Zenit X2 Open Box",
        ),
        *("Zenit X2 gebraucht", "B-Ware Zenit X2", "Телефон Зенит б/у", "【中古】ゼニット X2"),
        *("Zenit X2 İKİNCİ EL", "ZENİT X2 KULLANILMIŞ", "Zenit X2 usado", "Zenit X2 rozbaleno"),
        *("Second Hand Oak Table", "Zenit X2 używany", "Laptop Zenit bekas"),
    ],
    "refurbished": [
        *("Zenit X2 (Renewed)", "Zenit Refurbished Phone", "Zenit X2 reconditionné Grade A"),
        *("Восстановленный смартфон Зенит", "Zenit X2 generalüberholt", "Yenilenmiş Zenit X2"),
    ],
    "damaged": ["Zenit X2 for parts", "Zenit X2 defekt", "Oak table - damaged"],
    None: [
        *("Zenit X2, unused", "Brush used for cleaning", "Hook, can be used outdoors"),
        *("Zenit X2 never used", "Jeans im Used-Look", "Widely used X2 adapter", "Focused Zenit"),
        *("Occasion Dress", "Card for any occasion", "Satin Occasion Midi Skirt"),
        *("Shampoo for Damaged Hair", "Mask, dry and damaged", "Clock with second hand"),
        *(
            "Сок яблочный восстановленный 1 л",
            "Шампунь Восстановление",
            "Battery Reconditioning Kit",
        ),
        *("Lepidlo pro vnitřní použití", "Cepillo usado para limpiar", "Krim bekas jerawat"),
        *("털 슬리퍼 X2", "Drive ST3100AS New", "Zenit X2, no open box returns"),
        *("Zenit X2 Defect Detector", "Zenit X2 ungebraucht", "Gebrauchtwagen-Ratgeber"),
    ],
}


def cleaned(name, **fields):
    offer = Offer(**{"site": "a", "url": "https://a.example/1", "name": name} | fields)
    clean(offer, None, "GBP")
    return offer


def response(body):
    return HtmlResponse("https://a.example/p", body=body, encoding="utf-8")


@pytest.mark.parametrize(
    ("title", "condition"),
    [(title, condition) for condition, titles in CONDITIONS.items() for title in titles],
)
def test_a_title_gives_the_condition(title, condition):
    assert cleaned(title).condition == condition


def test_a_title_outweighs_only_a_stated_new():
    assert cleaned("Zenit X2 (Renewed)", condition="new").condition == "refurbished"
    assert cleaned("Zenit X2 (Renewed)", condition="used").condition == "used"


def test_an_inferred_condition_leaves_the_identity_that_history_knows(tmp_path):
    offer = cleaned("Zenit X2 gebraucht")
    stored = offer_key(Offer(site="a", url=offer.url, name=offer.name))
    feed = tmp_path / "feed.json"
    for record in (offer_to_record(offer), offer_to_record(offer) | {"condition": None}):
        feed.write_text(json.dumps([record]))
        [read] = read_feed(feed).offers
        assert (read.condition, offer_key(read)) == ("used", stored)
    assert offer_key(offer_from_line(offer_to_line(offer, with_identity=True))) == stored


@pytest.mark.parametrize(
    ("row", "rule", "unit"),
    [
        ("<b>£12.00/kg</b>", "b", "kg"),
        ("<b>£12.00 per 100g</b>", "b", "100 g"),
        ("<b>Preis pro kg: 12,00 €</b>", "b", "kg"),
        ("<b>12,00 € le litre</b>", "b", "l"),
        ("<b>12 ₽ за 1 кг</b>", "b", "kg"),
        ("<b>$12.00 / sq. ft.</b>", "b", "sqft"),
        ("<b>£12.00<small>/m²</small></b>", "b", "m2"),
        ("<b>£12.00<small>/lb</small></b>", "b::text", "lb"),
        ("<b>£12.00</b> / kg", "b", "kg"),
        ("<b>£12.00</b> <span>per kg</span>", "b::text", "kg"),
        ("<b>£12.00 (£24.00/kg)</b>", "b", None),
        ("<b>£24.00/kg £12.00</b>", "b", None),
        ("<b>£12.00 (£12.00/kg)</b>", "b", None),
        ("<b>£12.00</b><span>£24.00/kg</span>", "b", None),
        ("<b>£12.00</b><span>per kg £24.00</span>", "b", None),
        ("<b>£12.00</b> <span>per kg:</span> <i>£24.00</i>", "b", None),
        ("<b>£12.00/each</b>", "b", None),
    ],
)
def test_a_price_rule_reads_the_unit(row, rule, unit):
    policy = {"ROWS": {"css": "li"}, "name": {"css": "a"}, "price": {"css": rule}}
    [offer] = extract(load_description({"POLICY": {".": policy}}), response(f"<li><a>Ham</a>{row}"))
    assert (offer.price, offer.price_per) == (12, unit)


def test_a_filter_that_keeps_only_the_number_loses_no_unit():
    policy = {"price": {"css": "b", "filter": {"regex": "[0-9.]+"}}}
    [offer] = extract(load_description({"POLICY": {".": policy}}), response("<b>£3.50/kg</b>"))
    assert (offer.price, offer.price_per) == (Decimal("3.50"), "kg")


@pytest.mark.parametrize(
    ("text", "unit"),
    [
        ("KGM", "kg"),
        ("pro 100 ml", "100 ml"),
        ("€ / 100 g", "100 g"),
        ("each", None),
        ("£6.00/kg", None),
        ("0,60 € pro 100 g", None),
    ],
)
def test_a_rule_of_its_own_gives_the_unit(text, unit):
    policy = {"price": {"css": "b"}, "price_per": {"css": "i"}}
    page = response(f"<i>{text}</i><b>£3</b>")
    assert extract(load_description({"POLICY": {".": policy}}), page)[0].price_per == unit


KILO = {"price": 12, "referenceQuantity": {"value": 1, "unitCode": "KGM"}}
BOTTLE = {"value": 750, "unitCode": "MLT", "valueReference": {"value": 1, "unitCode": "LTR"}}


@pytest.mark.parametrize(
    ("stated", "shown", "unit"),
    [
        ({"priceSpecification": KILO}, "", "kg"),
        ({"price": 12, "priceSpecification": KILO}, "", "kg"),
        ({"priceSpecification": {"price": 12, "unitText": "m²"}}, "", "m2"),
        ({"price": 12, "priceSpecification": KILO | {"price": 24}}, "", None),
        ({"priceSpecification": {"price": 12, "referenceQuantity": BOTTLE}}, "", None),
        ({"price": 12}, "£12.00 per kg", "kg"),
        ({"price": 12}, "£12.00 (£12.00/kg)", None),
        (None, "£12.00/kg", "kg"),
        (None, "Now £12.00/kg", "kg"),
        (None, "Kilopreis: £12.00", "kg"),
        (None, "£12.00 lb", "lb"),
        (None, "£12.00 <small>£24.00/kg</small>", None),
    ],
)
def test_a_product_page_gives_the_unit(stated, shown, unit):
    product = {"@type": "Product", "name": "Smoked Ham", "offers": stated}
    markup = f'<script type="application/ld+json">{json.dumps(product)}</script>' * bool(stated)
    body = f'<h1>Smoked Ham</h1><p class="price">{shown}</p><button>Add to basket</button>'
    [offer] = read_product(response(f"<title>Smoked Ham</title>{markup}{body}"))
    assert (offer.price, offer.price_per) == (12, unit)


@pytest.mark.parametrize(
    ("title", "unit"),
    [("Carrots (per kg)", "kg"), ("Ham 200 g (9,95 €/kg)", None), ("Shirt Black/L", None)],
)
def test_a_title_gives_the_unit(title, unit):
    assert cleaned(title, price=Decimal(2)).price_per == unit


@pytest.mark.parametrize(
    ("price", "unit_price", "unit"),
    [
        ("£12/kg", "12", "kg"),
        ("£1.20/100g", "12", "kg"),
        ("£1/lb", "2.2", "kg"),
        ("£4/m", "4", "m"),
    ],
)
def test_a_price_for_a_unit_is_not_divided_by_the_weight(price, unit_price, unit):
    [ranked] = rank([cleaned("Ham 2.5 kg", price=price)], ComparisonOptions(currency="GBP"))
    assert (ranked.unit_price, ranked.unit) == (Decimal(unit_price), unit)


@pytest.mark.parametrize(("title", "products"), [("Hill Ham 2.5 kg", 2), ("Hill Ham 1 kg", 1)])
def test_the_price_of_a_kilo_competes_with_no_other_amounts(title, products):
    prices = {"a": "£12/kg", "b": "£28"}
    offers = [cleaned(title, site=site, price=price) for site, price in prices.items()]
    assert len(match(offers)) == products
