"""A job's folder, from a crawl with the arguments that Scrapyd gives."""

import json

import pytest

from sitespiders.scrapyd.job import JobOutcome, JobState
from tests.crawls import ask, listing, shop


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "logs/shops/results/first"


@pytest.fixture
def run_job(tmp_path, serve, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(**settings):
        settings["LOG_FILE"] = str(tmp_path / "logs/shops/site/first.log")
        ask(shop(serve({"/search": listing("new")})), settings=settings, _job="first")

    return run


@pytest.mark.parametrize(
    ("given", "expected"),
    [(None, ["logs/shops/results/first/report.html"]), ("", []), ("out/r.html", ["out/r.html"])],
)
def test_a_job_writes_a_report_unless_told_otherwise(run_job, tmp_path, given, expected):
    run_job(REPORT=given)

    assert [path.relative_to(tmp_path).as_posix() for path in tmp_path.rglob("*.html")] == expected


@pytest.mark.parametrize(
    ("state", "jobdir", "names"),
    [
        (JobState.CANCELLED, "jobs", ["old", "new"]),
        (JobState.OK, "jobs", ["new"]),
        (JobState.CANCELLED, None, ["new"]),
    ],
)
def test_a_job_id_used_again_keeps_offers_only_when_it_resumes(
    run_job, folder, state, jobdir, names
):
    folder.mkdir(parents=True)
    (folder / "outcome.json").write_bytes(JobOutcome(state).to_json())
    (folder / "offers.jl").write_text('{"name": "old"}\n')

    run_job(JOBDIR=jobdir, REPORT="")

    lines = (folder / "offers.jl").read_text().splitlines()
    assert [json.loads(line)["name"] for line in lines] == names
    assert JobOutcome.from_json((folder / "outcome.json").read_bytes()).state == JobState.OK


def test_a_job_id_used_again_sets_the_earlier_results_aside(run_job, folder):
    for earlier in (folder, folder.with_name("first.1")):
        earlier.mkdir(parents=True)
        (earlier / "offers.jl").write_text(earlier.name)

    run_job(REPORT="")

    kept = [(folder.with_name(f"first.{n}") / "offers.jl").read_text() for n in (1, 2)]
    assert kept == ["first.1", "first"]
