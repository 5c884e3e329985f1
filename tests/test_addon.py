import json

import pytest
from scrapy.settings import Settings

from sitespiders import Addon
from sitespiders.addon import configure_shop_spider
from sitespiders.pipelines.history import HistoryPipeline
from tests.crawls import listing, shop
from tests.loopback import Reply
from tests.own_project import run_python, run_scrapy, write_project

OWN_COMPONENTS = """\
ITEM_PIPELINES = {"shopwatch.components.StampPipeline": 500}
DOWNLOADER_MIDDLEWARES = {"shopwatch.components.HeaderMiddleware": 500}
"""
LOOPBACK = ("-s", "ALLOW_PRIVATE=127.0.0.1")


def read_prices(report):
    products = json.loads(report.read_text())["products"]
    return [offer["price"] for product in products for offer in product["offers"]]


def test_our_spiders_run_beside_a_projects_components_and_descriptions(tmp_path, serve):
    server, walled = serve({"/search": listing("tea")}), serve({"/search": Reply("", 403)})
    write_project(tmp_path, OWN_COMPONENTS, mine=shop(server), walled=shop(walled))
    (tmp_path / "elsewhere").mkdir()
    arguments = ("crawl", "site", "-a", "query=tea", "-s", "REPORT=r.json")

    refused = run_scrapy(tmp_path, *arguments)
    assert (server.visits, "refused: " in refused.stderr) == ([], True)

    done = run_scrapy(tmp_path / "elsewhere", *arguments, *LOOPBACK)
    assert read_prices(tmp_path / "elsewhere/r.json") == ["10.00"], done.stderr
    assert (tmp_path / "elsewhere/stamps").read_text() == "x"
    assert [visit.path for visit in server.visits] == ["/robots.txt", "/search"]
    assert server.pages[0].headers["X-Own"] == "yes"
    assert server.pages[0].headers["User-Agent"].startswith("sitespiders/")
    assert "blocked: HTTP 403" in done.stderr


def test_a_projects_own_spider_downloads_as_before_and_gets_a_report(tmp_path, serve):
    server = serve({"/story": "<h1>Teapot</h1>"})
    write_project(tmp_path)
    arguments = ("crawl", "news", "-a", f"url={server.url}/story", "-s", "REPORT=r.json")

    done = run_scrapy(tmp_path, *arguments)

    assert read_prices(tmp_path / "r.json") == ["7.50"], done.stderr
    (visit,) = server.visits
    assert visit.headers["User-Agent"].startswith("Scrapy/")

    run_scrapy(tmp_path, *arguments, "-s", "GUARD_ALL_SPIDERS=1")
    assert server.visits == [visit]


def test_our_commands_and_search_use_the_project_that_they_are_in(tmp_path, serve, cli):
    mine = shop(serve({"/search": listing("tea")}))
    settings = 'ALLOW_PRIVATE = "127.0.0.1"\nCOMMANDS_MODULE = "shopwatch"\n'
    write_project(tmp_path, settings, mine=mine)

    done = cli("search", "tea", allow_loopback=False)
    assert done.stderr.split()[:3] == ["mine", "1", "offer"]

    program = "import sitespiders; print([offer.site for offer in sitespiders.search('tea')])"
    done = run_python(tmp_path, "-c", program)
    assert (done.stdout, done.stderr) == ("['mine']\n", "")


def test_a_module_that_extends_ours_may_replace_its_tables_and_addons(tmp_path, serve, cli):
    server = serve({"/search": listing("tea")})
    extending = f"from sitespiders.settings import *\nADDONS = {{}}\n{OWN_COMPONENTS}"
    write_project(tmp_path, extending, mine=shop(server))

    done = run_scrapy(tmp_path, "search", "tea", "--report", "r.json", *LOOPBACK)

    assert read_prices(tmp_path / "r.json") == ["10.00"], done.stderr
    assert (tmp_path / "stamps").read_text() == "x"
    assert [visit.path for visit in server.visits] == ["/robots.txt", "/search"]


@pytest.mark.parametrize("key", [HistoryPipeline, "sitespiders.pipelines.history.HistoryPipeline"])
@pytest.mark.parametrize("configure", [Addon().update_settings, configure_shop_spider])
def test_a_project_may_turn_off_one_of_our_components(key, configure):
    settings = Settings({"ITEM_PIPELINES": {key: None}, "DOWNLOAD_DELAY": 5})

    configure(settings)

    pipelines = settings.get_component_priority_dict_with_base("ITEM_PIPELINES")
    names = {path.rpartition(".")[2] for path in pipelines}
    assert ("HistoryPipeline" in names, "CleanPipeline" in names) == (False, True)
    assert settings["DOWNLOAD_DELAY"] == 5


def test_a_projects_own_spider_of_the_same_name_is_loaded_last():
    settings = Settings({"SPIDER_MODULES": ["shopwatch.spiders"]})
    Addon.update_pre_crawler_settings(settings)
    assert settings["SPIDER_MODULES"] == ["sitespiders.spiders", "shopwatch.spiders"]
