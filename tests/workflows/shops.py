"""A small shop that can be redesigned, and the commands run in the test's own process."""

import os
from types import SimpleNamespace
from unittest.mock import patch

import pytest

from sitespiders.__main__ import main
from tests.crawls import SETTINGS

STOCK = [
    (f"{maker} {kind} kettle {size} l", f"{19 + 7 * number}.{number}5")
    for number, (maker, kind, size) in enumerate(
        zip(
            ["Aldra", "Brenno", "Corvid", "Dalby", "Eskel", "Fenner", "Garrow", "Hollis", "Ibex"],
            ["steel", "glass", "travel"] * 3,
            ["1.7", "1.5", "0.6"] * 3,
            strict=True,
        )
    )
]
CARD = (
    '<li class="card"><img src="/i/{n}.jpg"><h2><a href="/p/{n}">{name}</a></h2>'
    '<span class="price">£{price}</span> <span class="colour">{colour}</span></li>'
)
REDESIGNED = (
    '<li class="tile"><div class="box"><p class="cost">£{price}</p><img src="/i/{n}.jpg">'
    '<a class="title" href="/p/{n}">{name}</a> <i class="shade">{colour}</i></div></li>'
)
FORM = '<form action="/search"><input name="q"><button>Search</button></form>'
WALL = "<title>Robot check</title><h1>Are you a human?</h1><p>Please solve the captcha.</p>"


def page(content, head=""):
    return f'<html lang="en-GB"><head>{head}</head><body>{content}</body></html>'


def cards(stock=STOCK, card=CARD):
    rows = "".join(
        card.format(n=name[:3], name=name, price=price, colour=("Red", "Blue")[len(name) % 2])
        for name, price in stock
    )
    return f"<ul>{rows}</ul>"


class Shop:
    """Six results to a page. Set `card` for a redesign."""

    card = CARD

    def results(self, visit):
        query, number = visit.params.get("q", ""), int(visit.params.get("page", 1))
        found = [product for product in STOCK if query and query.lower() in product[0].lower()]
        if not found:
            return page(f"{FORM}<p>No results found.</p>")
        more = f'<a rel="next" href="/search?q={query}&page={number + 1}">Next</a>'
        shown = found[6 * number - 6 : 6 * number]
        return page(FORM + cards(shown, self.card) + (more if found[6 * number :] else ""))

    @property
    def routes(self):
        return {"/": page(FORM), "/search": self.results}


def run_command(name, args, folder, capsys):
    """Run the real command line in this process, which spares each call the imports."""
    settings = SETTINGS | {"DESCRIPTIONS_DIR": folder, "LOG_INSTALL_ROOT_HANDLER": False}
    options = [f"--set={setting}={value}" for setting, value in settings.items()]
    with patch.dict(os.environ), pytest.raises(SystemExit) as exited:
        main(["sitespiders", name, *options, *map(str, args)])
    out, err = capsys.readouterr()
    return SimpleNamespace(code=exited.value.code, out=out, err=err)
