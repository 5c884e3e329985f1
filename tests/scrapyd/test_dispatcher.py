"""The ways in which nodes and jobs go wrong, played by loopback servers."""

import asyncio
import json
import threading
from datetime import UTC, datetime
from decimal import Decimal
from urllib.parse import parse_qs

import pytest

from sitespiders import limits
from sitespiders.errors import SearchError
from sitespiders.history.store import load_trends
from sitespiders.items import Offer, offer_key
from sitespiders.outcomes import SiteOutcome, Status
from sitespiders.scrapyd import dispatcher
from sitespiders.scrapyd.client import Target
from sitespiders.scrapyd.dispatcher import Dispatcher, SiteTask
from sitespiders.scrapyd.job import JobOutcome, JobState, offer_to_line
from tests.loopback import Reply
from tests.scrapyd.nodes import configure

OK = {"status": "ok"}


def offer(name, twin=""):
    seen_at = datetime.now(UTC).replace(microsecond=0)
    fields = {"price": Decimal("9.90"), "currency": "USD", "seen_at": seen_at, "twin": twin}
    return Offer(site="shop", query="kettle", url="https://shop.example/", name=name, **fields)


def ended(state=JobState.OK, status=Status.OK, offers=1, **more):
    site = SiteOutcome(site="shop", status=status, offers=offers, cause=None if offers else "why")
    return JobOutcome(state, sites=[site], **more)


@pytest.fixture(autouse=True)
def short_waits(monkeypatch):
    monkeypatch.setattr(dispatcher, "POLL_SECONDS", 0.01)
    monkeypatch.setattr(limits, "JOB_SILENCE_SECONDS", 0.1)


@pytest.fixture
def node(serve):
    """A node on which every job has `status`, `outcome` and `offers`."""

    def start(name, outcome=None, status="finished", offers=None, routes=None):
        offers = [offer(f"from {name}")] if offers is None else offers
        feed = b"".join(offer_to_line(sent, True) for sent in offers)

        def schedule(visit):
            form = parse_qs(visit.body.decode())
            server.jobs.append(form)
            folder = f"/logs/shops/results/{form['jobid'][0]}"
            server.routes[f"{folder}/offers.jl"] = feed
            if outcome:
                server.routes[f"{folder}/outcome.json"] = outcome.to_json()
            return OK

        usual = {
            "/daemonstatus.json": OK,
            "/listprojects.json": OK | {"projects": ["shops"]},
            "/listspiders.json": OK | {"spiders": ["site"]},
            "/schedule.json": schedule,
            "/status.json": OK | {"currstate": status},
            "/cancel.json": OK,
        }
        server = serve(usual | (routes or {}))
        server.jobs, server.target = [], Target(name, f"{server.url}/", "shops")
        return server

    return start


def dispatch(*nodes, sites=("shop",)):
    done = Dispatcher([SiteTask(site, {"sites": site}) for site in sites], {}, lambda event: None)
    asyncio.run(done.run([node.target for node in nodes]))
    return done


@pytest.mark.parametrize(
    ("outcome", "status", "cause"),
    [
        (ended(JobState.RUNNING), "finished", "the job crashed; see http"),
        (ended(JobState.RUNNING), "running", "the job hung"),
        (ended(JobState.RUNNING), None, "no longer knows the job"),
        (None, "finished", "left no outcome"),
        (ended(JobState.CANCELLED), "finished", "was cancelled"),
        (ended(offers=2), "finished", "found 2 offers, but left 1"),
        (JobOutcome(JobState.FAILED, "shop.yaml:2: wrong"), "finished", "shop.yaml:2: wrong"),
        (ended(JobState.FAILED, Status.TIMED_OUT, 0), "finished", "why"),
    ],
)
def test_a_job_that_went_wrong_runs_on_another_node(node, outcome, status, cause):
    offers = [] if outcome and outcome.state == JobState.FAILED else None
    done = dispatch(node("a", outcome, status, offers), node("b", ended()))

    assert [found.name for found in done.tasks[0].offers] == ["from b"]
    assert cause in done.problems[0]


def test_a_shop_that_blocks_is_not_asked_from_another_node(node):
    blocked = node("a", ended(JobState.FAILED, Status.BLOCKED, 0), offers=[])
    other = node("b", ended())

    assert dispatch(blocked, other).tasks[0].outcome.status == Status.BLOCKED
    assert not other.jobs


def test_attempts_are_bounded_and_each_lost_job_is_killed(node):
    hanging = node("a", ended(JobState.RUNNING), "running")

    (run,) = dispatch(hanging).tasks

    assert (run.outcome.status, run.offers) == (Status.FAILED, [])
    kills = [visit for visit in hanging.visits if b"signal=KILL" in visit.body]
    assert len(hanging.jobs) == len(kills) == limits.DISPATCH_MAX_ATTEMPTS


def test_sites_go_to_the_least_busy_nodes(node):
    busy = node("a", ended(), routes={"/daemonstatus.json": OK | {"running": 1, "pending": 1}})
    idle = node("b", ended())

    dispatch(busy, idle, sites="uvwxyz")

    assert (len(busy.jobs), len(idle.jobs)) == (2, 4)


def test_a_brief_outage_costs_no_attempt(node):
    answers = iter([Reply("", 502), Reply("", 502)])
    status = {"/status.json": lambda visit: next(answers, OK | {"currstate": "finished"})}

    assert len(dispatch(node("a", ended(), routes=status)).tasks[0].jobs) == 1


def test_unusable_nodes_are_named_and_skipped(node, monkeypatch):
    monkeypatch.setattr(limits, "NODE_SILENCE_SECONDS", 2)
    never = threading.Event()
    unusable = {
        "no answer": {"/daemonstatus.json": lambda visit: never.wait(60) and OK},
        "no project shops": {"/listprojects.json": OK | {"projects": []}},
        "another username or password": {"/daemonstatus.json": Reply("", 401)},
        "as Scrapyd": {"/daemonstatus.json": "<html>It works!</html>"},
        "ImportError": {"/listspiders.json": {"status": "error", "message": "..\nImportError"}},
    }
    nodes = [node(f"n{n}", routes=routes) for n, routes in enumerate(unusable.values())]

    done = dispatch(*nodes, node("good", ended()))
    never.set()

    assert done.tasks[0].outcome.status == Status.OK
    for server, cause in zip(nodes, unusable, strict=True):
        assert any(
            f"Node {server.target.name} " in line and cause in line for line in done.problems
        )
    with pytest.raises(SearchError, match="no Scrapyd node"):
        dispatch(nodes[1])


def test_history_that_jobs_cannot_reach_is_recorded_here(node, cli, tmp_path):
    twins = [offer("Kettle"), offer("Kettle", twin="#1")]
    good = node("a", ended(offers=2), offers=twins)
    configure(tmp_path, project="shops", a=good.url)
    history = f"sqlite:///{tmp_path}/prices.db"

    options = ("--sites", "descriptions/shop.yaml", "--limit", "7", "-s", f"HISTORY_URL={history}")
    done = cli("dispatch", "kettle", *options, "-O", "%(name)s.json")

    assert done.returncode == 0, done.stderr
    assert set(load_trends(history, twins)) == set(map(offer_key, twins))
    feed = json.loads((tmp_path / "site.json").read_text())
    assert [(row["price"], "#twin" in row) for row in feed] == [("9.90", False)] * 2
    (job,) = good.jobs
    assert (job["sites"], job["queries"], job["limit"]) == (["shop"], ['["kettle"]'], ["7"])
    assert {"HISTORY_URL=", "ALLOW_PRIVATE=127.0.0.1"} <= set(job["setting"])


def test_a_site_that_no_node_finished_fails_the_command(node, cli, tmp_path):
    broken = node("a", JobOutcome(JobState.FAILED, "unknown site 'shop'"))
    configure(tmp_path, project="shops", a=broken.url)

    done = cli("dispatch", "kettle", "--sites", "shop", "-O", "offers.json")

    assert done.returncode == 1
    assert "failed: on a: unknown site 'shop'" in done.stderr
    assert not (tmp_path / "offers.json").exists()
