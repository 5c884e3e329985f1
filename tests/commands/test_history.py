import csv
import json
from datetime import UTC, datetime, timedelta
from decimal import Decimal

import pytest
from rich.cells import cell_len

from sitespiders.commands.history import parse_since
from sitespiders.errors import InputError
from sitespiders.history.exports import Export
from sitespiders.terminal.history_table import sparkline
from tests.history.samples import day, record_offers, seen


def test_table_exports_and_changes(cli, tmp_path):
    url = f"sqlite:///{tmp_path}/history.db"
    name = "=[red]Kettle\x1b[2J 電気ケトル " + "long " * 30
    record_offers(
        url, [seen(on, price, name=name) for on, price in enumerate(["1299.00", "999.50"])]
    )
    record_offers(url, [seen(0, "1100", name=name, seen_at=datetime.now(UTC)), seen(0, "5", "K2")])
    options = {"env": {"COLUMNS": "80"}}

    shown = cli(
        "history", "“KETTLE”", "-s", f"HISTORY_URL={url}", "-O", "a.csv", "-O", "a.json", **options
    )
    assert shown.returncode == 0, shown.stderr
    assert "shop €999.50 €1,299.00 €1,100.00" in " ".join(shown.stdout.split())
    assert "█▁▃" in shown.stdout
    assert "[red]" in shown.stdout
    assert "\x1b" not in shown.stdout
    assert max(map(cell_len, shown.stdout.splitlines())) <= 80
    row, _ = csv.DictReader((tmp_path / "a.csv").read_text().splitlines())
    assert (row["name"], row["low"], row["current"]) == (f"'{name}", "999.50", "1100")
    item, _ = json.loads((tmp_path / "a.json").read_text())
    assert item["prices"][0] == {"at": "2026-03-01T00:00:00Z", "price": "1299.00"}

    changed = cli("history", "--since", "1h", "-s", f"HISTORY_URL={url}", **options)
    assert "rise €999.50 €1,100.00 +10.1%" in " ".join(changed.stdout.split())
    assert "K2" not in changed.stdout


def test_appending_keeps_files_valid(tmp_path):
    for name in ("a.csv", "a.jsonl", "a.csv", "a.jsonl", "a.json"):
        Export.parse(str(tmp_path / name), append=True).write(["n"], [{"n": Decimal("-1.5")}])
    assert (tmp_path / "a.csv").read_text() == "n\n-1.5\n-1.5\n"
    assert (tmp_path / "a.jsonl").read_text() == '{"n": "-1.5"}\n' * 2
    Export.parse(str(tmp_path / "a.json"), append=True).write(["m"], [{"m": 1}])
    assert (tmp_path / "a.json").read_text() == '[\n{"n": "-1.5"},\n{"m": 1}\n]\n'
    with pytest.raises(InputError, match="none of these columns"):
        Export.parse(str(tmp_path / "a.csv"), append=True).write(["m"], [{"m": 1}])


def test_since():
    assert parse_since("36h", day(2)) == day(2) - timedelta(hours=36)
    assert parse_since("2026-03-01T01:00+01:00", day(2)) == day(0)
    for bad in ("", "1", "-1d", "yesterday", "99999999999w"):
        with pytest.raises(InputError, match="--since takes"):
            parse_since(bad, day(2))


def test_a_sparkline_shows_the_latest_prices_on_the_scale_of_all():
    assert sparkline([Decimal(8), *[Decimal(1), Decimal(2)] * 5]) == "▁▂" * 5
    assert sparkline([Decimal(5)]) == "▄"
