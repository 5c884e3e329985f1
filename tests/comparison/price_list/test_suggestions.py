from datetime import timedelta
from decimal import Decimal
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sitespiders import InputError
from sitespiders.comparison.comparing import compare
from sitespiders.comparison.exchange_rates import parse_rates
from sitespiders.comparison.price_list.lines import CheckedLine, PriceListLine
from sitespiders.comparison.price_list.suggestions import PricingRules, parse_rules, suggest_price
from sitespiders.comparison.products import Match
from sitespiders.comparison.ranking import ComparisonOptions, rank
from sitespiders.outcomes import SiteOutcome, Status
from tests.comparison.market import NOW, XM5, offer

BLOCKED = SiteOutcome(site="fir", shop="Fir Mart", status=Status.BLOCKED)


def check(rivals, rules=(), outcomes=(), currency=None, condition=None, **amounts):
    """A rival is its price, or its fields."""
    fields = [{"price": rival} if isinstance(rival, str) else rival for rival in rivals]
    offers = [offer(f"s{n}", gtin=XM5, **given) for n, given in enumerate(fields)]
    amounts = {name: Decimal(amount) for name, amount in amounts.items()}
    line = PriceListLine(line=2, gtin=XM5, currency=currency, condition=condition, **amounts)
    options = ComparisonOptions(rates=parse_rates("USD=1.1,JPY=160,KWD=0.33"))
    comparison = compare(
        offers, options, outcomes=outcomes, price_list=[line], rules=parse_rules(*rules)
    )
    return comparison.price_list[0]


@pytest.mark.parametrize(
    ("rules", "own", "price", "why"),
    [
        ((), {}, "99.98", "€0.01 under s0 at €99.99"),
        (("1%",), {}, "98.99", "1% under s0"),
        (("0,50",), {}, "99.49", "€0.50 under s0"),
        ((0,), {}, "99.99", "level with s0"),
        (("0",), {"shipping": "4.95"}, "95.04", "less your €4.95 shipping"),
        (("1%", "10%", "20%"), {"cost": "76"}, "101.34", "held at your 10% margin"),
        (("1%", "10", "0.2"), {"cost": "75"}, "100.00", "held at your 10% margin"),
        ((), {"cost": "101"}, "101.00", "held at your cost"),
        ((None, None, "20%"), {"cost": "101", "vat": "0"}, "101.00", "held at your cost"),
        ((), {"min_price": "104.991"}, "105.00", "held at your min_price; s0 asks €99.99"),
        ((), {"max_price": "95.009"}, "95.00", "held at your max_price"),
        ((), {"cost": "96", "max_price": "95"}, None, "your cost needs €96.00, which is above"),
        (("200",), {}, None, "nothing is left"),
        (("1%", "10%"), {}, "98.99", "it has no cost"),
        (("1%",), {"currency": "JPY"}, "15838", "1% under s0 at ¥15,998"),
        ((), {"currency": "KWD"}, "32.996", "KWD 0.001 under"),
        ((), {"currency": "TWD"}, None, "no rate converts to TWD"),
        ((), {"condition": "used"}, None, "yours is not new"),
    ],
)
def test_the_suggestion_and_its_reason(rules, own, price, why):
    suggestion = check(["99.99", "120"], rules, price="110", **own).suggestion
    assert (suggestion.price and str(suggestion.price)) == price
    assert why in suggestion.why


def test_position_margin_and_room_to_raise():
    line = check(["90", "96", "120"], ("1", None, "20%"), price="96", cost="60")
    assert (line.position, line.margin_percent, line.actions) == (2, 25, [])
    assert line.suggestion.margin_percent == Decimal("19.1")
    line = check(["90", "96"], price="80")
    assert (line.position, line.suggestion.price) == (1, Decimal("89.99"))
    assert line.actions == ["room to raise"]
    assert check(["90"], price="80", min_price="95").actions == ["below floor"]


@pytest.mark.parametrize(
    "flaw",
    [
        {"availability": "OutOfStock"},
        {"availability": "PreOrder"},
        {"condition": "used"},
        {"doubt": "the page broke off"},
        {"seen_at": NOW - timedelta(days=8)},
        {"price": "9"},
    ],
)
def test_only_a_sound_rival_counts(flaw):
    line = check([{"price": "80"} | flaw, "100", "101"], ("0",), price="90")
    assert (line.suggestion.price, line.position, line.status) == (100, 1, "cheaper")


def test_no_rival_means_no_suggestion():
    line = check([{"price": "80", "availability": "OutOfStock"}], price="90", min_price="95")
    assert (line.suggestion.price, line.position) == (None, None)


@pytest.mark.parametrize(
    ("own", "price"),
    [({"price": "90"}, 90), ({"price": "110"}, 100), ({"price": "90", "min_price": "95"}, None)],
)
def test_a_shop_that_failed_holds_back_a_raise_but_no_cut(own, price):
    assert check(["100"], ("0",), [BLOCKED], **own).suggestion.price == price


def test_a_rival_whose_price_has_no_rate_holds_back_a_raise():
    rivals = ["100", "100", {"price": "80", "currency": "XOF"}]
    assert [check(rivals, ("0",), price=own).suggestion.price for own in (90, 110)] == [90, 100]


@pytest.mark.parametrize(
    ("own", "other", "price", "why"),
    [
        ("108", "110", 105, "level with s0 at €105.00 with estimated shipping"),
        ("102", "110", 102, "no raise, as s0 asks €100.00 plus unknown shipping"),
        ("90", "110", 100, "level with s0 at €100.00 plus unknown shipping"),
        ("90", "98", 100, "level with s0 at €100.00 plus unknown shipping"),
    ],
)
def test_unknown_shipping_is_not_free_and_lifts_no_price(own, other, price, why):
    suggestion = check(["100", {"price": other, "shipping": "5"}], ("0",), price=own).suggestion
    assert (suggestion.price, suggestion.why) == (price, why)
    assert bool(suggestion.action) == (price > int(own))


@pytest.mark.parametrize(
    "rules",
    [("-1",), ("100%",), ("a lot",), ("1e9",), (0, "100%"), (0, "0.1"), (0, 0, "120"), (0, 0, "x")],
)
def test_a_bad_rule_is_refused(rules):
    with pytest.raises(InputError, match=f"^--.*'{rules[-1]}'"):
        parse_rules(*rules)


amounts = st.decimals("0.001", 500, places=3)


@given(
    st.sampled_from([("EUR", "0.01"), ("JPY", "1"), ("KWD", "0.001")]),
    st.lists(amounts, min_size=1, max_size=3),
    st.fixed_dictionaries(
        dict.fromkeys(("price", "cost", "min_price", "max_price"), st.none() | amounts)
        | {"vat": st.decimals(0, 27, places=1), "shipping": st.decimals(0, 9, places=2)}
    ),
    st.builds(
        PricingRules,
        undercut=st.decimals(0, 30, places=2),
        undercut_is_percent=st.booleans(),
        min_margin=st.decimals(0, 80, places=1),
    ),
    st.booleans(),
)
def test_a_suggestion_keeps_every_bound(money, prices, own, rules, has_unread):
    currency, unit = money[0], Fraction(money[1])
    options = ComparisonOptions(currency=currency)
    rivals = rank([offer(price=price, currency=currency) for price in prices], options)
    line = CheckedLine(
        own=PriceListLine(line=2, currency=currency, **own),
        total=own["price"],
        rivals=rivals,
        matches=[Match(1, "")] * len(rivals),
        product_id=None,
        unread_rivals=["Fir Mart"] * has_unread,
    )
    suggestion = suggest_price(line, rules, options)
    assert suggestion.why
    if not line.cheapest:
        assert suggestion.price is None
        return
    exact = {name: Fraction(amount) for name, amount in own.items() if amount is not None}
    rival, step = Fraction(line.cheapest.total), Fraction(rules.undercut)
    target = rival - step * (rival / 100 if rules.undercut_is_percent else 1) - exact["shipping"]

    def is_over_floor(price):
        net = price / (1 + exact["vat"] / 100)
        keeps_margin = net - exact.get("cost", -net) >= net * Fraction(rules.min_margin) / 100
        return price > 0 and price >= exact.get("min_price", 0) and keeps_margin

    def is_under_ceiling(price):
        is_raise = price > exact.get("price", price)
        return price <= exact.get("max_price", price) and not (has_unread and is_raise)

    if suggestion.price is None:
        nearest = target // unit * unit
        assert not (is_over_floor(nearest) and is_under_ceiling(nearest))
        return
    price = Fraction(suggestion.price)
    assert (price % unit, is_over_floor(price), is_under_ceiling(price)) == (0, True, True)
    # No allowed price is nearer to the target.
    assert price <= target or not is_over_floor(price - unit)
    assert price + unit > target or not is_under_ceiling(price + unit)
