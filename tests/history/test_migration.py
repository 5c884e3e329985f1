"""Stores that release 820b53a wrote. released_shop.py says how."""

import csv
import sqlite3
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path

import psycopg
from scrapy.http import HtmlResponse
from sqlalchemy import create_engine

from sitespiders import read_product
from sitespiders.history.alerts.watch_list import load_watches
from sitespiders.history.exports import Export
from sitespiders.history.price_history import PriceHistory
from sitespiders.history.store import load_price_histories
from sitespiders.runner.configuration import load_settings
from sitespiders.workflows.watch import WatchRun
from tests.crawls import SETTINGS
from tests.history.released_shop import DESCRIPTION, ORIGIN, WATCHES, build_routes
from tests.history.samples import Runs
from tests.history.test_database import assert_schema_is_todays

HERE = Path(__file__).parent


def restore(url, origin=ORIGIN):
    """Load the dump, moved back to a year that is past on any clock."""
    kind = "sqlite" if url.startswith("sqlite") else "postgres"
    script = (HERE / f"released_{kind}.sql").read_text()
    script = script.replace(ORIGIN, origin).replace("'2026-", "'2020-")
    if kind == "sqlite":
        path = Path(url.removeprefix("sqlite:///"))
        path.parent.mkdir()
        with closing(sqlite3.connect(path)) as connection:
            connection.executescript(script)
    else:
        with psycopg.connect(url) as connection:
            connection.execute(script)


def read_tables(url):
    engine = create_engine(url.replace("postgresql:", "postgresql+psycopg:"))
    with engine.connect() as connection:
        tables = {
            table: connection.exec_driver_sql(f"SELECT * FROM {table} ORDER BY 1, 2")
            .mappings()
            .all()
            for table in ("offers", "prices", "finds", "alerts")
        }
    engine.dispose()
    return tables


def test_every_value_is_kept(url):
    restore(url)
    before = read_tables(url)
    assert_schema_is_todays(url)
    for table, rows in read_tables(url).items():
        assert len(rows) > 10
        assert all(old.items() <= new.items() for old, new in zip(before[table], rows, strict=True))


def test_an_export_is_as_it_was_with_new_columns_last(sqlite_url, tmp_path):
    restore(sqlite_url)
    rows = [history.as_row() for history in load_price_histories(sqlite_url)]
    Export.parse(str(tmp_path / "a.csv"), append=False).write(PriceHistory.COLUMNS, rows)
    released = (HERE / "released_export.csv").read_text().replace("2026-", "2020-")
    old, new = (
        list(csv.reader(text.splitlines())) for text in (released, (tmp_path / "a.csv").read_text())
    )
    assert [row[: len(old[0])] for row in new] == old


def test_a_watch_goes_on_with_the_same_offers_and_repeats_no_alert(url, serve, tmp_path, capsys):
    shop = serve({})
    restore(url, shop.url)
    (tmp_path / "shop.yaml").write_text(DESCRIPTION.format(origin=shop.url))
    (tmp_path / "watch.yaml").write_text(WATCHES.format(origin=shop.url))
    identities = {history.offer.identity for history in load_price_histories(url)}

    def run(day, **prices):
        shop.routes = build_routes(day, **prices)
        WatchRun(url, load_settings(SETTINGS)).check(load_watches(tmp_path / "watch.yaml")[0])
        return sorted(line for line in capsys.readouterr().out.splitlines() if "Lamp: " in line)

    assert run(2) == []
    assert run(3, plain=38, advert=38, token=20, ranked=30, cheap_twin=24, titled=20) == [
        "Arc Lamp: under £50.00",
        *("Desk Lamp: down 33% from £30.00", "Desk Lamp: under £50.00"),
        *("Floor Lamp: down 14% from £35.00", "Floor Lamp: under £50.00"),
        *("Twin Lamp: down 14% from £28.00", "Twin Lamp: under £50.00"),
        *("Wall Lamp: down 20% from £25.00", "Wall Lamp: under £50.00"),
    ]
    assert {history.offer.identity for history in load_price_histories(url)} == identities


def test_a_sold_out_offer_that_only_an_alert_remembered_is_restocked(url):
    restore(url)
    page = HtmlResponse(f"{ORIGIN}/router", body=build_routes(2, router=79)["/router"].encode())
    (offer,) = read_product(page)
    offer.seen_at = datetime.now(UTC)
    assert Runs(url, url=page.url, back_in_stock=True)(offer) == ["back in stock"]
