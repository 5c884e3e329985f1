import pytest
from scrapy.settings import Settings

from sitespiders.scrapyd.job import JobFolder
from sitespiders.scrapyd.results import JobOutcome, State


def folder_of(tmp_path, **settings):
    log = tmp_path / "logs/shops/site/first.log"
    return JobFolder.beside_log("first", Settings({"LOG_FILE": str(log)} | settings))


@pytest.mark.parametrize(
    ("given", "expected"), [(None, "{}/report.html"), ("", ""), ("out/a.csv", "out/a.csv")]
)
def test_a_job_writes_a_report_unless_told_otherwise(tmp_path, given, expected):
    folder, settings = folder_of(tmp_path), Settings({"REPORT": given})

    folder.take_report(settings)
    folder.close(JobOutcome(State.OK))

    assert settings["REPORT"] == expected.format(tmp_path / "logs/shops/results/first")


@pytest.mark.parametrize(
    ("state", "jobdir", "kept"),
    [(State.CANCELLED, "jobs", "{}\n"), (State.OK, "jobs", ""), (State.CANCELLED, None, "")],
)
def test_a_job_id_used_again_keeps_offers_only_when_it_resumes(tmp_path, state, jobdir, kept):
    earlier = folder_of(tmp_path, JOBDIR=jobdir)
    earlier.close(JobOutcome(state))
    (earlier.path / "offers.jl").write_text("{}\n")

    folder_of(tmp_path, JOBDIR=jobdir).close(JobOutcome(State.OK))

    assert (earlier.path / "offers.jl").read_text() == kept
