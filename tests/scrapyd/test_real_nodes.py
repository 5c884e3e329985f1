"""Starting a node and deploying to it are costly, so each test here checks a whole story."""

import json
import os
import signal
import subprocess
import sys
import threading
from zipfile import ZipFile

import psycopg
import pytest

from sitespiders.demo import running_shops
from sitespiders.formats.feed_values import offer_to_record
from tests import crawls, postgres
from tests.postgres import new_database, postgres_server  # noqa: F401
from tests.project import copy_project, set_version
from tests.scrapyd.nodes import PASSWORD, Scrapyd, configure, deploy, wait_until

LOOPBACK = "ALLOW_PRIVATE=127.0.0.1"


@pytest.fixture
def project(tmp_path):
    project = copy_project(tmp_path / "project")
    set_version(project / "sitespiders", "99.0")
    return project


@pytest.fixture
def start_node(tmp_path):
    nodes = []

    def start(name, **options):
        nodes.append(Scrapyd(tmp_path / name, **options))
        wait_until(nodes[-1].is_up)
        return nodes[-1]

    yield start
    for node in nodes:
        node.kill()


def describe(folder, id, description):
    (folder / "descriptions").mkdir(exist_ok=True)
    (folder / "descriptions" / f"{id}.json").write_text(json.dumps(description | {"DELAY": 0}))


def test_jobs_run_from_the_egg_and_their_results_can_be_fetched(
    project, start_node, serve, tmp_path, chromium
):
    scripted = f"<script>document.write({json.dumps(crawls.listing('Scripted kettle'))})</script>"
    shop = serve({"/search": crawls.listing("Steel kettle", "Glass kettle")})
    modern = serve({"/search": scripted})
    describe(project, "plain", crawls.shop(shop))
    describe(project, "changed", crawls.shop(shop, NAME="As deployed"))
    describe(project, "rendered", crawls.shop(modern, RENDER=True))
    describe(project, "platform", {"EXTENDS": "shopify", "QHANDL": serve({}).url})
    node = start_node("node", items_dir="items", jobs_to_keep=1)
    describe(node.folder, "changed", crawls.shop(shop, NAME="By the operator"))
    configure(project, node=node.url)
    deploy(project, "node")
    with ZipFile(next(node.folder.glob("eggs/*/*.egg"))) as egg:
        assert "sitespiders/addon.pyc" in egg.namelist()

    node.schedule("first", query="kettle", setting=[LOOPBACK, "REPORT=kettles.html"])
    outcome = node.outcome("first")

    assert (outcome["state"], outcome["problems"]) == ("ok", []), node.log("first")
    statuses = {site["site"]: site["status"] for site in outcome["sites"]}
    assert statuses == {"changed": "ok", "plain": "ok", "platform": "failed", "rendered": "ok"}
    assert all("sitespiders/99.0" in visit.headers["User-Agent"] for visit in shop.visits)
    offers = node.offers("first")
    assert {offer["shop"] for offer in offers if offer["site"] == "changed"} == {"By the operator"}
    assert "Scripted kettle" in {offer["name"] for offer in offers}
    items = node.http.get("items/sitespiders/site/first.jl").text
    assert [json.loads(line) for line in items.splitlines()] == offers
    assert "Glass kettle" in node.get("first", "kettles.html").text
    assert "plain         2 offers" in node.log("first")
    assert (tmp_path / "user-data/sitespiders/history.sqlite").exists()

    (node.folder / "descriptions/plain.yaml").write_text("QHANDL: http://127.0.0.1/\nDELY: 1\n")
    (stale := node.folder / "logs/sitespiders/results/stale").mkdir()
    os.utime(stale, (0, 0))
    node.schedule("second", query="kettle", sites="plain")
    outcome = node.outcome("second")

    assert outcome["state"] == "failed"
    assert "plain.yaml:2" in outcome["error"]
    assert outcome["error"] in node.log("second")
    assert node.offers("first") == offers
    assert not stale.exists()


def stored(url):
    prices = (
        "SELECT identity, site, name, prices.price, prices.currency, vanished_at"
        " FROM offers JOIN prices ON id = offer_id ORDER BY identity"
    )
    with psycopg.connect(url) as connection:
        return connection.execute(prices).fetchall()


def comparable(records):
    return sorted(json.dumps(record | {"seen_at": None}, sort_keys=True) for record in records)


def test_a_node_killed_in_mid_crawl_loses_and_doubles_nothing(
    project,
    start_node,
    serve,
    tmp_path,
    postgres_server,  # noqa: F811
):
    gate, held = threading.Event(), []

    def search(visit):
        if visit.params["q"] == "kettle" and not gate.is_set():
            held.append(visit)
            gate.wait(120)
        return crawls.listing(f"{visit.params['q']} one", f"{visit.params['q']} two")

    slow = crawls.shop(serve({"/search": search}), TIMEOUT=120)
    describe(project, "slow", slow)
    env = {"PGPASSWORD": postgres.PASSWORD}
    # The first site goes to the first node. The second has a cache of its own.
    a = start_node("a", env=env)
    b = start_node("b", env=env | {"XDG_CACHE_HOME": str(tmp_path / "b-cache")})
    down = f"http://127.0.0.1:{postgres.free_port()}/"
    configure(tmp_path, a=a.url, b=b.url, down=down)
    configure(project, a=a.url, b=b.url)
    (tmp_path / "queries.txt").write_text("portable ssd\nkettle\n")
    cluster, single = new_database(postgres_server), new_database(postgres_server)

    def dispatch(*args):
        history = cluster.replace(f":{postgres.PASSWORD}", "")
        command = [sys.executable, "-m", "sitespiders", "dispatch", "--queries", "queries.txt"]
        command += ["-O", "offers.json", "-s", LOOPBACK, "-s", f"HISTORY_URL={history}", *args]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        return subprocess.Popen(command, cwd=tmp_path, env=os.environ | env, text=True, **pipes)

    with running_shops(free_ports=True) as shops:
        voltaro = shops.descriptions_dir / "voltaro.yaml"
        (project / "descriptions/voltaro.yaml").write_text(voltaro.read_text())
        deploy(project, "--build-egg", "project.egg")
        deploy(project, "--deploy-all-targets", "--egg", "project.egg")
        with dispatch("--sites", "slow,voltaro", "--report", "report.json") as run:
            try:
                wait_until(lambda: held and "slow" in _sites_in(cluster))
                a.kill()
            finally:
                gate.set()
            out, err = run.communicate(timeout=120)
        alone = crawls.run(
            settings={"HISTORY_URL": single},
            queries=["portable ssd", "kettle"],
            sites=[project / "descriptions/slow.json", voltaro],
        )

    assert run.returncode == 0, err
    offers = json.loads((tmp_path / "offers.json").read_text())
    assert comparable(offers) == comparable(map(offer_to_record, alone.offers))
    assert {offer["site"] for offer in offers} == {"slow", "voltaro"}
    assert stored(cluster) == stored(single)
    report = (tmp_path / "report.json").read_text()
    assert [site["status"] for site in json.loads(report)["sites"]] == ["ok", "ok"]
    assert "kettle one" in out
    assert f"Node down ({down}) is skipped" in err
    assert f"Node a ({a.url}) was lost" in err
    assert "slow took 2 attempts" in err
    shown = out + err + report + (b.folder / "scrapyd.log").read_text()
    assert PASSWORD not in shown
    assert postgres.PASSWORD not in shown

    gate.clear()
    held.clear()
    with dispatch("--sites", "slow", "--fresh") as run:
        try:
            wait_until(lambda: held)
            (job,) = b.running()
            run.send_signal(signal.SIGINT)
            _, err = run.communicate(timeout=120)
        finally:
            gate.set()

    assert run.returncode == 130
    assert "Traceback" not in err
    assert b.outcome(job["id"])["state"] == "cancelled"
    assert json.loads((tmp_path / "offers.json").read_text()) == offers


def _sites_in(url):
    try:
        return {row[1] for row in stored(url)}
    except psycopg.errors.UndefinedTable:
        return set()
