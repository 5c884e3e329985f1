"""A doubtful match is corrected with the command that the report shows."""

import json
import shlex

import pytest

from sitespiders.comparison import products
from sitespiders.comparison.report.data import as_data, as_table
from sitespiders.comparison.report.html import render_report
from sitespiders.pipelines.report import compare_offers
from sitespiders.runner.configuration import load_settings
from sitespiders.terminal.comparison_table import print_comparison
from tests.comparison.market import offer

SHORT = offer("ash", "Airwrap Complete Styler", "400", url="https://ash.example/p?a=1&b='$(id)'")
LONG = offer("birch", "Airwrap Complete Multi Styler", "450")


@pytest.fixture
def compare(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    # So that the test holds whatever figure the matcher's weights give.
    monkeypatch.setattr(products, "DOUBTFUL_BELOW", 1)
    return lambda *offers, **settings: compare_offers(offers, [], load_settings(settings))


def run_shown(cli, command, comparison, capsys):
    print_comparison(comparison)
    assert f"if wrong: {command}\n" in capsys.readouterr().out
    assert "matches different" in render_report(comparison)
    done = cli(*shlex.split(command)[1:])
    assert done.returncode == 0, done.stderr


def test_a_product_is_split_and_joined_again_by_its_ids(compare, cli, capsys):
    comparison = compare(SHORT, LONG)
    (product,) = as_data(comparison)["products"]
    run_shown(cli, product["offers"][0]["match_command"], comparison, capsys)
    ids = [own.id for own in compare(SHORT, LONG).products]
    assert len(ids) == 2
    assert "no longer listed as different" in cli("matches", "same", *ids).stdout
    (joined,) = as_data(compare(SHORT, LONG))["products"]
    assert joined["id"] == product["id"]
    assert [(x["match_confidence"], x["match_command"]) for x in joined["offers"]] == [
        (1, None)
    ] * 2


@pytest.mark.parametrize("line", ["Airwrap Complete Styler,A-1", "Dryer,HS05XL9"])
def test_a_line_of_the_price_list_loses_its_rival(compare, cli, capsys, tmp_path, line):
    (tmp_path / "mine.csv").write_text(f"name,sku,price\n{line},420\n")
    (tmp_path / "my matches.yaml").write_text(json.dumps({}))
    settings = {"AGAINST": "mine.csv", "MATCH_FILE": "my matches.yaml"}
    rival = offer("birch", LONG.name, "450", mpn="HS05XL9")
    comparison = compare(rival, **settings)
    command = as_data(comparison)["price_list"][0]["offers"][0]["match_command"]
    assert command in as_table(comparison, "csv").decode()
    run_shown(cli, command, comparison, capsys)
    assert compare(rival, **settings).price_list[0].rivals == []


def test_a_log_is_not_written_over_the_match_file(cli, tmp_path):
    (tmp_path / "matches.yaml").write_text("# mine\n")
    done = cli("matches", "same", SHORT.url, LONG.url, "--logfile", "matches.yaml")
    assert (done.returncode, (tmp_path / "matches.yaml").read_text()) == (2, "# mine\n")
