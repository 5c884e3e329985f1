import csv
import json
from datetime import timedelta

from sitespiders.formats.feed_values import offer_to_record
from tests.comparison.market import NOW, XM5, offer
from tests.crawls import listing, shop
from tests.workbooks import read_records, save_workbook


def test_feeds_become_one_table_one_report_and_one_feed(cli, tmp_path):
    stale = offer("ash", "=Sony WH-1000XM5", "349", gtin=XM5, seen_at=NOW - timedelta(days=1))
    (tmp_path / "old.json").write_text(json.dumps([offer_to_record(stale)]))
    (tmp_path / "new.csv").write_text(
        "Site;Name;Price;Currency;URL;GTIN;Seen at\n"
        f"ash;'=Sony WH-1000XM5;299,00;EUR;{stale.url};{XM5};02.03.2026 09:30\n"
        "birch;Sony WH-1000XM5;560,00;USD;https://birch.example/5;4,54874E+12;\n",
        encoding="utf-8-sig",
    )
    settings = ["-s", "COMPARE_CURRENCY=eur", "-s", "RATES=USD=2"]
    done = cli("compare", "new.csv", "old.json", "--report", "r.csv", "-O", "all.jl", *settings)
    assert done.returncode == 0, done.stderr
    assert "* €280.00  birch" in done.stdout
    assert "new.csv:3: gtin '4,54874E+12' has lost digits" in done.stderr
    rows = csv.DictReader((tmp_path / "r.csv").read_text().splitlines())
    assert [(row["rank"], row["total"], row["name"]) for row in rows] == [
        ("1", "280.00", "Sony WH-1000XM5"),
        ("2", "299.00", "'=Sony WH-1000XM5"),
    ]
    merged = map(json.loads, (tmp_path / "all.jl").read_text().splitlines())
    assert [record["price"] for record in merged] == ["299.00", "560.00"]


def test_the_report_never_replaces_a_feed(cli, tmp_path):
    (feed := tmp_path / "feed.json").write_text(text := json.dumps([offer_to_record(offer())]))
    done = cli("compare", "feed.json", "--report", "./feed.json")
    assert (done.returncode, done.stdout, feed.read_text()) == (2, "", text)
    assert done.stderr.startswith("error: feed.json: is read by this run")


def test_a_feed_never_replaces_the_price_list(cli, tmp_path):
    (tmp_path / "mine.csv").write_text("name,price\nTea,2\n")
    (tmp_path / "shop.yaml").write_text("QHANDL: http://127.0.0.1/s\nKEY: q\nPOLICY: {/s: auto}\n")
    arguments = ("--sites", "shop.yaml", "--against", "mine.csv", "-O", "mine.csv")
    done = cli("search", *arguments, allow_loopback=False)
    assert (done.returncode, "is the price list" in done.stderr) == (2, True)
    assert (tmp_path / "mine.csv").read_text() == "name,price\nTea,2\n"


def test_workbooks_in_and_out(cli, serve, tmp_path):
    (tmp_path / "a.json").write_text(json.dumps(shop(serve({"/search": listing("kettle")}))))
    save_workbook(tmp_path / "queries.xlsx", [["query"], ["kettle"]])
    first = offer(name="=Tea", price="8.20", gtin="036000291452", sku="007", extra={"Own": "x"})
    (tmp_path / "first.jl").write_text(json.dumps(offer_to_record(first)))
    for command in (
        "compare first.jl -O offers.xlsx",
        "search --sites a.json --queries queries.xlsx -o offers.xlsx -s DOWNLOAD_DELAY=0",
        "compare offers.xlsx -O back.jl --report report.xlsx",
        "history -O history.xlsx",
    ):
        assert (done := cli(*command.split())).returncode == 0, done.stderr
    tea, kettle = read_records(tmp_path / "offers.xlsx")
    assert [tea[name] for name in ("name", "price", "gtin")] == ["=Tea", 8.2, "036000291452"]
    assert json.loads((tmp_path / "back.jl").read_text().splitlines()[0]) == offer_to_record(first)
    assert 8.2 in [row["price"] for row in read_records(tmp_path / "report.xlsx")]
    assert [row["current"] for row in read_records(tmp_path / "history.xlsx")] == [kettle["price"]]
