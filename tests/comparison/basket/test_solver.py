import random
from decimal import Decimal
from itertools import product

import pytest

from sitespiders.comparison.basket import solver
from sitespiders.comparison.basket.options import Option, Sender


def option(line, sender, cost, shipping=0, **fields):
    return Option(line, sender, Decimal(cost), Decimal(cost), Decimal(shipping), **fields)


def make_options(chance):
    """Few amounts, so that ties and thresholds that are just met are common."""
    senders = [
        Sender(f"site{chance.randrange(5)}", chance.choice([None, *map(Decimal, (0, 10, 20, 35))]))
        for _ in range(chance.randint(1, 5))
    ]
    fees = {sender: chance.choice(("0", "2.99", "5")) for sender in senders}
    options = []
    for line in range(chance.randint(1, 5)):
        for sender in chance.choices(senders, k=chance.randint(1, 4)):
            value = Decimal(chance.choice(("4.99", "5", "5.01", "9.99", "10", "15", "0.0125")))
            shipping = Decimal(chance.choice((fees[sender], fees[sender], "7.50")))
            cost = value * (2 if sender is senders[0] else 1)  # another currency
            options.append(Option(line, sender, cost, value, shipping, chance.random() < 0.85))
    return options


def add_up(chosen):
    total = sum(option.cost for option in chosen)
    for sender in {option.sender for option in chosen}:
        own = [option for option in chosen if option.sender is sender]
        is_free = sender.free_from is not None and sum(o.value for o in own) >= sender.free_from
        total += max(0 if is_free and o.can_ship_free else o.shipping for o in own)
    return total


def count_sites(chosen):
    return len({option.sender.site for option in chosen})


def try_everything(options, max_shops):
    lines = [[None, *(o for o in options if o.line == line)] for line in {o.line for o in options}]
    choices = (list(filter(None, choice)) for choice in product(*lines))
    allowed = (chosen for chosen in choices if count_sites(chosen) <= (max_shops or 99))
    return min((-len(chosen), add_up(chosen)) for chosen in allowed)


@pytest.mark.parametrize("bound", [None, "_MAX_CELLS", "_MAX_TRIES"])
def test_it_agrees_with_trying_everything(bound, monkeypatch):
    if bound:  # the paths of large markets
        monkeypatch.setattr(solver, bound, 1)
    for seed in range(60 if bound else 120):
        chance = random.Random(f"{bound} {seed}")
        options, max_shops = make_options(chance), chance.choice((1, 2, 3, None))
        chosen, is_cheapest = solver.choose_cheapest(options, max_shops)
        assert (-len(chosen), add_up(chosen)) == try_everything(options, max_shops), seed
        assert len({option.line for option in chosen}) == len(chosen)
        assert is_cheapest and count_sites(chosen) <= (max_shops or 99)


def test_a_cent_short_of_a_large_threshold_is_not_free():
    near, far = Sender("near", Decimal(1_000_000)), Sender("far")
    options = [
        *(option(1, near, "999990.00", 50), option(2, near, "9.99", 50)),
        *(option(1, far, "999995.00"), option(2, far, "12"), option(2, near, "70", 50)),
    ]
    assert {o.sender for o in solver.choose_cheapest(options).options} == {far}


@pytest.mark.parametrize("max_shops", [None, 2])
def test_a_tie_goes_to_fewer_orders_and_known_shipping(max_shops):
    a, b, c, d = map(Sender, "abcd")
    options = [option(1, a, 5), option(2, b, 5), option(1, c, 5), option(2, c, 5)]
    assert {o.sender for o in solver.choose_cheapest(options, max_shops).options} == {c}
    options = [option(1, sender, 5, 3, is_unsure=sender is not b) for sender in (a, b, c, d)]
    assert solver.choose_cheapest(options, max_shops).options == [options[1]]
