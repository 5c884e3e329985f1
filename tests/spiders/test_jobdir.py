import json

import pytest

from sitespiders import InputError
from sitespiders.spiders.jobdir import MARKER
from tests.crawls import ask, listing, shop

# A pickle of a class that release 0.1.0 had.
OLD_STATE = b"csitespiders.crawling.reading\nReading\n."


@pytest.fixture
def job(tmp_path):
    """A finished job's folder, as release 0.1.0 left it."""
    (tmp_path / "job/requests.queue/a-0cc175b9").mkdir(parents=True)
    (tmp_path / "job/requests.queue/active.json").write_text("{}")
    (tmp_path / "job/spider.state").write_bytes(OLD_STATE)
    return tmp_path / "job"


def queue_a_request(job):
    (job / "requests.queue/a-0cc175b9/0").mkdir()
    (job / "requests.queue/a-0cc175b9/0/q00000").write_bytes(OLD_STATE)


def test_an_earlier_releases_unfinished_job_is_refused_and_kept(cli, serve, job, tmp_path):
    queue_a_request(job)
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


def test_the_refusal_names_the_release_that_marked_the_folder(serve, job):
    queue_a_request(job)
    (job / MARKER).write_text("0.0.7\n")
    with pytest.raises(InputError, match=r"from sitespiders 0\.0\.7"):
        ask(shop(serve({})), settings={"JOBDIR": str(job)})


def test_a_finished_jobs_folder_starts_a_new_one(serve, job):
    description = shop(serve({"/search": listing("a")}))
    for _ in range(2):
        assert ask(description, settings={"JOBDIR": str(job)}).names == ["a"]
