"""How the CPU time of `learn` grows with the rows on a page."""

import random
import time

from scrapy.http import HtmlResponse

from sitespiders import extract, learn

SEED = 1
SIZES = (1_000, 10_000)
CARD = (
    '<li class="result"><a href="/p/{number}"><img src="/i/{number}.jpg"></a>'
    '<h2><a href="/p/{number}">{name}</a></h2><p class="price">{price}</p>'
    "<button>Add to basket</button></li>"
)


def measure() -> dict[str, float]:
    learn(build_page(10))  # compiles the vocabulary
    seconds = {rows: _time_learning(rows) for rows in SIZES}
    figures = {f"CPU seconds for {rows:,} rows": spent for rows, spent in seconds.items()}
    return figures | {"ratio": seconds[SIZES[1]] / seconds[SIZES[0]]}


def build_page(rows: int) -> HtmlResponse:
    """Build a page of results with invented names, on which every fourth row is reduced."""
    dice, cards = random.Random(SEED), []
    for number in range(rows):
        words = ("".join(dice.choices("aeioubdglmnrst", k=6)).title() for _ in range(2))
        price = f"£{dice.randrange(10, 300)}.99"
        if number % 4 == 0:
            price = f"<del>£{dice.randrange(400, 500)}.00</del> <ins>{price}</ins>"
        cards.append(CARD.format(number=number, name=f"{' '.join(words)} Kettle", price=price))
    body = f"<main><ul>{''.join(cards)}</ul></main>"
    return HtmlResponse("https://shop.example/search?q=kettle", body=body, encoding="utf-8")


def _time_learning(rows: int) -> float:
    page = build_page(rows)
    start = time.process_time()
    description = learn(page)
    seconds = time.process_time() - start
    if sum(bool(offer.price) for offer in extract(description, page)) != rows:
        raise SystemExit(f"the rules learnt from {rows} rows lose some")
    return seconds
