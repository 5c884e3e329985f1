import re

import pytest
from scrapy.settings import Settings

from sitespiders.errors import InputError
from sitespiders.pipelines.report import check_settings, compare_offers, report_path
from tests.comparison.market import XM5, offer


@pytest.fixture(autouse=True)
def in_a_folder_of_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"REPORT": "out.pdf"}, "out.pdf: a report's name must end in"),
        ({"REPORT": "%(day)s.html"}, "but not 'day'"),
        ({"REPORT": "s3://bucket/out.csv"}, "must be a file"),
        ({"RATES": "USD=cheap"}, "not a rate for USD"),
        ({"COMPARE_CURRENCY": "EUX"}, "not a currency code"),
        ({"COMPARE_USED": "perhaps"}, "true or false"),
        ({"MATCH_FILE": "mine.yaml"}, "mine.yaml: can't be read"),
        ({"AGAINST": "mine.csv"}, "mine.csv: can't be read"),
    ],
)
def test_bad_settings_are_refused(settings, message):
    with pytest.raises(InputError, match=message):
        check_settings(Settings(settings))


def test_placeholders_in_the_reports_name():
    path = report_path(Settings({"REPORT": "50%/%(name)s-%(job)s-%(time)s.csv"}), "site", "j1")
    assert re.fullmatch(r"50%/site-j1-\d{4}-\d\d-\d\dT\d\d-\d\d-\d\d\.csv", path.as_posix())


def test_the_default_match_file_can_name_a_line_of_the_price_list(tmp_path):
    rack = offer(name="Vinyl rack", price="40")
    (tmp_path / "mine.csv").write_text("name,price,sku\nWalnut record stand,45,HOM-03\n")
    settings = Settings({"AGAINST": "mine.csv", "HISTORY_URL": ""})
    assert compare_offers([rack], [], settings).price_list[0].gap is None
    (tmp_path / "matches.yaml").write_text(
        f"same:\n  - - {{site: price-list, sku: HOM-03}}\n    - {rack.url}\n"
    )
    assert compare_offers([rack], [], settings).price_list[0].gap == 5


def test_a_broken_history_costs_only_its_marks(tmp_path):
    (tmp_path / "history.db").write_text("not a database, " * 100)
    settings = Settings({"HISTORY_URL": "sqlite:///history.db"})
    comparison = compare_offers([offer(gtin=XM5)], [], settings)
    assert comparison.products[0].best.total == 100
    assert comparison.warnings[0].startswith("Price history is left out")
