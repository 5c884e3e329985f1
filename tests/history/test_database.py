import os
import subprocess
import sys
import zipfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from scrapy.settings import Settings
from sqlalchemy import MetaData
from sqlalchemy.schema import CreateTable

import sitespiders
from sitespiders.history.database import connect, transaction
from sitespiders.history.location import HistoryError, get_history_url
from sitespiders.history.migrations import upgrade
from sitespiders.history.schema import REVISION, metadata
from sitespiders.history.store import load_price_histories
from tests.history.samples import dump, record_offers, seen
from tests.postgres import PASSWORD

KILLED_WHILE_WRITING = """
import os, sys
from sitespiders.history import database, migrations, schema
from sqlalchemy import create_engine
assert ".egg" in database.__file__
with create_engine(sys.argv[1]).begin() as connection:
    migrations.upgrade(connection, None)
with database.transaction(sys.argv[1]) as connection:
    connection.exec_driver_sql("PRAGMA cache_size = 1")
    rows = [{"query": "x" * 400, "offer_id": n, "still_found": True} for n in range(500)]
    connection.execute(schema.finds.insert(), rows)
    os._exit(9)
"""


def assert_schema_is_todays(url):
    with connect(url) as connection:
        context = MigrationContext.configure(connection)
        assert context.get_current_revision() == REVISION
        assert compare_metadata(context, metadata) == []


def test_location(tmp_path):
    assert get_history_url(Settings()).endswith("sitespiders/history.sqlite")
    assert get_history_url(Settings({"HISTORY_URL": ""})) is None
    assert get_history_url(Settings({"HISTORY_URL": "sqlite:///a.db"})) == "sqlite:///a.db"


def test_a_new_store_is_what_the_migrations_make(url):
    def definitions():
        found.clear()
        found.reflect(connection)
        return [str(CreateTable(table).compile(connection)) for table in found.sorted_tables]

    found = MetaData()
    assert_schema_is_todays(url)
    with transaction(url) as connection:
        created = definitions()
        found.drop_all(connection)
        upgrade(connection, None)
        assert definitions() == created
    assert_schema_is_todays(url)


def test_a_store_from_a_newer_release_is_refused(url):
    with transaction(url) as connection:
        connection.exec_driver_sql("UPDATE alembic_version SET version_num = '9999'")
    with pytest.raises(HistoryError, match="'9999' is from a newer release"):
        record_offers(url, [seen(0, "1")])


def test_crawls_that_start_together_on_an_empty_database(url):
    def crawl(on):
        record_offers(url, [seen(on, "5", f"K{(number + on) % 30}") for number in range(30)])

    with ThreadPoolExecutor(6) as pool:
        list(pool.map(crawl, range(6)))
    tables = dump(url)
    assert len(tables["offers"]) == len(tables["prices"]) == 30


def test_a_zipped_egg_migrates_and_a_killed_writer_leaves_the_store_sound(tmp_path):
    package = Path(sitespiders.__file__).parent
    with zipfile.ZipFile(tmp_path / "project.egg", "w") as egg:
        for file in package.rglob("*.py"):
            egg.write(file, file.relative_to(package.parent))
    url = f"sqlite:///{tmp_path}/history.db"
    command = [sys.executable, "-c", KILLED_WHILE_WRITING, url]
    env = os.environ | {"PYTHONPATH": str(tmp_path / "project.egg")}
    assert subprocess.run(command, cwd=tmp_path, env=env, check=False).returncode == 9
    assert (tmp_path / "history.db-journal").exists()
    record_offers(url, [seen(0, "1")])
    assert len(dump(url)["finds"]) == 1


def test_the_short_postgres_scheme(postgres_url):
    record_offers(postgres_url.replace("postgresql:", "postgres:"), [seen(0, "1")])
    assert len(load_price_histories(postgres_url)) == 1


def test_errors_hold_no_password(postgres_url):
    for bad, cause in {
        postgres_url + "_absent": "does not exist",
        postgres_url.replace("tester", "stranger"): "authentication failed",
        postgres_url.replace(f":{PASSWORD}", "") + f"x?password={PASSWORD}": "does not exist",
        postgres_url.replace(PASSWORD, f"a@{PASSWORD}"): "write %40",
        postgres_url.replace("://", ":/"): "not a database URL",
        postgres_url.replace("postgresql", "mysql"): "SQLite file or PostgreSQL",
        "sqlite://": "SQLite file or PostgreSQL",
    }.items():
        with pytest.raises(HistoryError, match=cause) as raised:
            load_price_histories(bad)
        assert PASSWORD not in str(raised.value)


def test_a_file_that_is_no_database_is_named_and_left_alone(tmp_path):
    (tmp_path / "notes.txt").write_text("my notes " * 50)
    with pytest.raises(HistoryError, match=r"notes\.txt .* not a database"):
        record_offers(f"sqlite:///{tmp_path}/notes.txt", [seen(0, "1")])
    assert (tmp_path / "notes.txt").read_text() == "my notes " * 50
