from decimal import Decimal

from itemadapter import ItemAdapter

from sitespiders import Offer
from sitespiders.items import offer_key, tell_apart

URL = "https://a.example/p"


def test_look_alikes_are_known_by_price_in_any_order():
    def page(*prices):
        offers = [Offer(site="a", url=URL, name="Tea", price=Decimal(price)) for price in prices]
        tell_apart(offers)
        return {offer.price: offer_key(offer) for offer in offers}

    assert page(5, 3) == page(3, 5)
    assert len(set(page(5, 3).values())) == 2


def test_variants_that_share_a_code_are_known_by_name_in_any_order():
    def page(*names):
        offers = [Offer(site="a", url=URL, sku="S1", name=name) for name in names]
        tell_apart(offers)
        return {offer.name: offer_key(offer) for offer in offers}

    assert page("red", "blue") == page("blue", "red")
    assert len(set(page("red", "blue").values())) == 2


def test_variants_that_share_a_name_are_known_by_variant_in_any_order():
    def page(*variants):
        offers = [Offer(site="a", url=URL, name="Tea", variant=variant) for variant in variants]
        tell_apart(offers)
        return {offer.full_name: offer_key(offer) for offer in offers}

    assert page("S", "M") == page("M", "S")
    assert page("S", "M").keys() == {"Tea - S", "Tea - M"}


def test_the_full_name_says_the_variant_once():
    def full_name(name, variant):
        return Offer(site="a", url=URL, name=name, variant=variant).full_name

    assert full_name("Mug, blue (M)", "M / Blue") == "Mug, blue (M)"
    assert full_name("Mug", "M") == "Mug - M"


def test_the_adapter_shows_own_fields_beside_the_rest():
    offer = Offer(site="a", url=URL)
    adapter = ItemAdapter(offer)
    adapter["price"], adapter["Colour"] = Decimal(2), "red"
    assert (offer.price, offer.extra) == (2, {"Colour": "red"})
    assert adapter.asdict().items() >= {"price": 2, "Colour": "red", "sku": None}.items()
