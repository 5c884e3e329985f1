import csv
import json
import signal
import sqlite3
import subprocess
import sys
import time
from contextlib import closing

import pytest

from sitespiders import InputError
from sitespiders.runner.jobdir import JOB_FILE
from tests.crawls import ROWS, ask, listing, shop

# A pickle of a class that release 0.1.0 had.
OLD_STATE = b"csitespiders.crawling.reading\nReading\n."
NAMES = [f"n{number:02}" for number in range(24)]


@pytest.fixture
def job(tmp_path):
    """A finished job's folder, as release 0.1.0 left it."""
    (tmp_path / "job/requests.queue/a-0cc175b9").mkdir(parents=True)
    (tmp_path / "job/requests.queue/active.json").write_text("{}")
    (tmp_path / "job/spider.state").write_bytes(OLD_STATE)
    return tmp_path / "job"


def paged_shop(serve, on_page=lambda number: None):
    """Six pages of four rows, each row with a page of its own."""

    def results(visit):
        on_page(page := int(visit.params["page"]))
        return listing(*NAMES[4 * page - 4 : 4 * page])

    server = serve({"/search": results} | {f"/p/{name}": f"<h1>{name}</h1>" for name in NAMES})
    policy = {"/search": ROWS, "/p/": {"sku": {"css": "h1"}}}
    return server, shop(server, PAGES="page", NEXT=[["/search", "/p/"]], POLICY=policy, DELAY=0)


def test_a_job_goes_on_after_a_kill_and_gives_each_offer_once(serve, cli, tmp_path):
    stops, runs = {2: signal.SIGKILL, 3: signal.SIGINT, 6: signal.SIGKILL}, []

    def stop(page):
        if page in stops:
            runs[-1].send_signal(stops.pop(page))
            time.sleep(0.2)

    server, description = paged_shop(serve, stop)
    (tmp_path / "a.json").write_text(json.dumps(description))
    (tmp_path / "all.json").write_text('["yesterday"]')
    feeds = {"all.json": {"overwrite": True}, "all.csv": {}, "all.jl": {}}
    settings = {"ALLOW_PRIVATE": "127.0.0.1", "HTTPCACHE_ENABLED": 0, "JOBDIR": "job"}
    settings |= {"FEEDS": json.dumps(feeds), "REPORT": "report.csv"}
    command = [sys.executable, "-m", "sitespiders", "crawl", "site", "-a", "query=tea"]
    command += ["-a", "sites=a.json", *(f"-s{name}={value}" for name, value in settings.items())]
    for _ in range(4):
        runs.append(subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.PIPE, text=True))
        summary = runs[-1].communicate(timeout=60)[1]

    assert [run.returncode for run in runs] == [-9, 130, -9, 0]
    assert summary.split()[:3] == ["a", "24", "offers"]
    cli("history", "-O", "history.csv")
    for name in ("all.csv", "report.csv", "history.csv"):
        rows = list(csv.DictReader((tmp_path / name).read_text().splitlines()))
        assert sorted(row["name"] for row in rows) == NAMES, name
        assert not any(row.get("vanished_at") for row in rows)
    records = json.loads((tmp_path / "all.json").read_text())
    assert records == list(map(json.loads, (tmp_path / "all.jl").read_text().splitlines()))
    assert sorted(record["sku"] for record in records) == NAMES
    assert [visit.params.get("page") for visit in server.pages].count("1") <= 2
    assert not (tmp_path / "job" / JOB_FILE).exists()


def test_a_feed_that_cannot_be_written_waits_in_the_job(serve, job, tmp_path):
    feed = tmp_path / "o.json"
    server, description = paged_shop(serve, lambda page: feed.write_text("not JSON"))
    settings = {"JOBDIR": str(job), "FEEDS": {str(feed): {"format": "json"}}}
    assert "The job is kept" in ask(description, settings=settings).failure
    feed.unlink()
    asked = len(server.pages)
    assert not ask(description, settings=settings).has_failed
    assert (len(json.loads(feed.read_text())), len(server.pages)) == (24, asked)


def test_a_job_is_private_and_belongs_to_one_crawl_and_release(serve, job):
    _, description = paged_shop(serve)
    settings = {"JOBDIR": str(job), "CLOSESPIDER_PAGECOUNT": 2}
    ask(description, settings=settings)
    assert (job / JOB_FILE).stat().st_mode & 0o077 == 0
    with closing(sqlite3.connect(job / JOB_FILE)) as other:
        other.execute("UPDATE job SET version = '0.0.7'")
        with pytest.raises(InputError, match="in use"):
            ask(description, settings=settings)
        other.commit()
    with pytest.raises(InputError, match=r"from sitespiders 0\.0\.7"):
        ask(description, settings=settings)


def test_an_earlier_releases_unfinished_job_is_refused_and_kept(cli, serve, job, tmp_path):
    (job / "requests.queue/a-0cc175b9/0").mkdir()
    (job / "requests.queue/a-0cc175b9/0/q00000").write_bytes(OLD_STATE)
    server = serve({"/search": listing("a")})
    (tmp_path / "a.json").write_text(json.dumps(shop(server)))
    (tmp_path / "o.jl").write_text("so far")
    before = {path: path.read_bytes() for path in job.rglob("*") if path.is_file()}
    arguments = ("-a", "query=a", "-a", "sites=a.json", "-s", "JOBDIR=job", "-O", "o.jl")
    done = cli("crawl", "site", *arguments)
    assert (done.returncode, server.visits) == (2, [])
    (line,) = done.stderr.splitlines()
    assert "job: JOBDIR holds an unfinished job from an earlier release" in line
    assert {path: path.read_bytes() for path in job.rglob("*") if path.is_file()} == before
    assert (tmp_path / "o.jl").read_text() == "so far"


def test_a_finished_jobs_folder_starts_a_new_one(serve, job):
    description = shop(serve({"/search": listing("a")}))
    for _ in range(2):
        assert ask(description, settings={"JOBDIR": str(job)}).names == ["a"]
