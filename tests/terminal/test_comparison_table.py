import pytest
from rich.cells import cell_len

from sitespiders.comparison.comparing import compare
from sitespiders.comparison.ranking import ComparisonOptions
from sitespiders.terminal.comparison_table import print_comparison
from tests.comparison.market import market, offer, retailer


@pytest.fixture
def printed(capsys, monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    monkeypatch.delenv("FORCE_COLOR", raising=False)

    def lines(comparison):
        print_comparison(comparison)
        return capsys.readouterr().out.splitlines()

    return lines


def squeezed(lines):
    return [" ".join(line.split()) for line in lines]


def test_the_table_fits_80_columns_and_a_pipe_gets_every_link(printed):
    lines = printed(comparison := market())
    assert max(map(cell_len, lines)) <= 80
    assert lines[0].endswith("spread €62.63 (18%)")
    assert squeezed(lines)[1] == "* €283.95 Ash Audio €279.00 + €4.95 shipping · all-time low"
    assert {ranked.offer.url for ranked in comparison.offers} <= set(squeezed(lines))
    for words in ("19% tax added", "automatic repair", "ECB rates of", "Fir Mart (blocked)"):
        assert words in " ".join(lines)


def test_a_terminal_gets_every_link_on_the_shops_name(printed, monkeypatch):
    monkeypatch.setenv("FORCE_COLOR", "1")
    monkeypatch.setenv("TERM", "xterm-256color")
    text = "\n".join(printed(comparison := market()))
    assert all(f";{ranked.offer.url}\x1b\\" in text for ranked in comparison.offers)


def test_the_price_list(printed):
    lines = printed(retailer())
    assert max(map(cell_len, lines)) <= 80
    assert "line 2 €309.00 €283.95 Ash Audio +€25.05 +8.8%" in squeezed(lines)
    assert "charge €283.94: €0.01 under Ash Audio at €283.95" in squeezed(lines)
    assert "Ash Audio: “Sony WH-1000XM5 Headphones Black” · 100% sure" in squeezed(lines)
    assert "Walnut record stand (line 4, €45.00)" in lines


def test_shop_text_stays_text_and_long_links_stay_whole(printed):
    url = "https://ash.example/" + "long/" * 30
    row = offer("店" * 30, "[red]Tea\x1b[2J" + " 緑茶" * 40, None, url=url, extra={"year": "1999"})
    lines = printed(compare([row], ComparisonOptions()))
    assert lines[0].startswith("[red]Tea [2J 緑茶")
    assert [line.strip() for line in lines if cell_len(line) > 80] == [url]
    assert "year: 1999" in " ".join(lines)


def test_variants_are_shown_and_stay_apart(printed):
    offers = [
        offer(
            site,
            "Tarn Jacket TJ-200",
            price,
            url=f"https://{site}.example/j?v={size}",
            variant=size,
        )
        for site in ("ash", "elm")
        for size, price in (("Slim", "40"), ("Tall", "55"))
    ]
    comparison = compare(offers, ComparisonOptions())
    variants = [[ranked.offer.variant for ranked in p.offers] for p in comparison.products]
    assert variants == [["Slim", "Slim"], ["Tall", "Tall"]]
    assert squeezed(printed(comparison))[0].startswith("Tarn Jacket TJ-200 - Slim")
