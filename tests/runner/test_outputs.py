"""A run costs the user no file: not the last run's, and not one that it reads."""

import csv
import json
import resource
import subprocess
import sys

import pytest

import sitespiders
from sitespiders import InputError, SearchError
from tests.crawls import ROWS, SETTINGS, ask, listing, run, shop
from tests.loopback import Reply
from tests.own_project import run_scrapy, write_project


@pytest.fixture(autouse=True)
def in_a_folder_of_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def replaced(*names):
    return {"FEEDS": {name: {"overwrite": True} for name in names}}


def test_a_run_that_reads_no_shop_keeps_the_last_files(serve, tmp_path):
    server, uploads = serve({"/search": Reply("", 403)}), serve({})
    files = [tmp_path / name for name in ("o.json", "o.csv", "o.jl", "r.html")]
    for file in files:
        file.write_text("old")
    settings = SETTINGS | replaced("o.json", "o.csv", "o.jl") | {"REPORT": "r.html"}
    settings["FEEDS"][f"ftp://127.0.0.1:{uploads.server_port}/o.json"] = {}
    with pytest.raises(SearchError, match=r"o\.csv is left as it was.*No feed was uploaded"):
        sitespiders.search("tea", shop(server), settings)
    write_project(tmp_path, "ALLOW_PRIVATE = '127.0.0.1'\nREPORT = 'r.html'", a=shop(server))
    run_scrapy(tmp_path, "crawl", "site", "-a", "query=tea", "-O", "o.json")
    assert [file.read_text() for file in files] == ["old"] * 4

    server.routes["/search"] = "<p>No results"
    ask(shop(server), settings=replaced("o.json"))
    assert json.loads(files[0].read_text()) == []


def test_a_replaced_feed_keeps_its_link_and_permissions(serve, tmp_path):
    (real := tmp_path / "real.json").write_text("old")
    real.chmod(0o640)
    (tmp_path / "o.json").symlink_to(real)
    ask(shop(serve({"/search": listing("a")})), settings=replaced("o.json"))
    assert (len(json.loads(real.read_text())), real.stat().st_mode & 0o777) == (1, 0o640)


def test_appending_to_the_feeds_of_an_earlier_release(serve, tmp_path):
    (tmp_path / "o.csv").write_text("site,name,price,url,colour\r\ns,old,1.00,http://s/,red\r\n")
    (tmp_path / "o.json").write_text('[\n{"name": "old"}\n]')
    policy = {".": ROWS | {"warranty": {"value": "2 years"}}}
    description = shop(serve({"/search": listing("new")}), POLICY=policy)
    assert not ask(description, settings={"FEEDS": {"o.csv": {}, "o.json": {}}}).has_failed
    rows = csv.DictReader((tmp_path / "o.csv").read_text().splitlines())
    assert [(row["name"], row["price"], row["colour"], row["warranty"]) for row in rows] == [
        ("old", "1.00", "red", ""),
        ("new", "10.00", "", "2 years"),
    ]
    assert [row["name"] for row in json.loads((tmp_path / "o.json").read_text())] == ["old", "new"]


@pytest.mark.parametrize(
    ("settings", "role"),
    [
        (replaced("link.csv"), "read by this run"),
        (replaced("sub/../hard.csv"), "read by this run"),
        (replaced("%(tag)s"), "read by this run"),
        ({"REPORT": "./q.csv"}, "read by this run"),
        (replaced("base.json"), "a description"),
        (replaced("o.csv") | {"REPORT": "sub/../o.csv"}, "a feed"),
        (replaced("h.csv") | {"HISTORY_URL": "sqlite:///h.csv"}, "the price history"),
    ],
)
def test_no_output_is_an_input(serve, tmp_path, settings, role):
    server = serve({})
    for name in ("q.csv", "h.csv"):
        (tmp_path / name).write_text("query\ntea\n")
    (tmp_path / "link.csv").symlink_to("q.csv")
    (tmp_path / "hard.csv").hardlink_to("q.csv")
    (tmp_path / "sub").mkdir()
    (tmp_path / "base.json").write_text(json.dumps(shop(server)))
    (tmp_path / "a.yaml").write_text("EXTENDS: base")
    with pytest.raises(InputError, match=f"is {role}; give the"):
        run("site", settings, queries="q.csv", sites="a.yaml", tag="q.csv")
    assert ((tmp_path / "q.csv").read_text(), server.visits) == ("query\ntea\n", [])


@pytest.mark.parametrize(
    "arguments",
    [
        ("search", "--queries", "in.csv", "--report", "in.csv"),
        ("compare", "in.csv", "-O", "./in.csv"),
        ("watch", "in.csv", "--logfile", "in.csv"),
        ("history", "-s", "HISTORY_URL=sqlite:///in.csv", "-O", "in.csv"),
    ],
    ids=lambda arguments: arguments[0],
)
def test_no_command_writes_to_what_it_reads(cli, tmp_path, arguments):
    (tmp_path / "in.csv").write_text("mine")
    done = cli(*arguments)
    assert (done.returncode, "another name" in done.stderr) == (2, True)
    assert (tmp_path / "in.csv").read_text() == "mine"


@pytest.mark.parametrize("jobdir", ["", "job"])
def test_a_full_disk_is_one_line_for_each_file_and_loses_nothing(serve, tmp_path, jobdir):
    server = serve({"/search": listing(*(f"{number:0300}" for number in range(500)))})
    (tmp_path / "a.json").write_text(json.dumps(shop(server)))
    (tmp_path / "o.json").write_text("[]")
    (tmp_path / "o.jl").write_text("{}\n")
    settings = SETTINGS | {"JOBDIR": jobdir, "LOG_FILE": "/dev/full"}
    settings["FEEDS"] = json.dumps({"o.json": {"overwrite": True}, "o.jl": {}})
    command = [sys.executable, "-m", "sitespiders", "crawl", "site", "-a", "query=tea"]
    command += ["-a", "sites=a.json", *(f"-s{name}={value}" for name, value in settings.items())]
    done = subprocess.run(
        command,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000)),
        capture_output=True,
        text=True,
        check=False,
    )
    _summary, *faults = done.stderr.splitlines()
    assert (done.returncode, len(faults)) == (1, 2 if jobdir else 3), done.stderr
    assert all("can't be written" in line for line in faults)
    assert (tmp_path / "o.json").read_text() == "[]"
    assert all(json.loads(line) is not None for line in (tmp_path / "o.jl").open())
