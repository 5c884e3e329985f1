import pytest
from scrapy.settings import Settings

from sitespiders.errors import InputError
from sitespiders.scrapyd.client import Target, read_targets
from sitespiders.scrapyd.distributed_search import build_job_settings, encode_queries
from sitespiders.spiders.arguments import join_argument
from sitespiders.spiders.lists import read_queries


def given(**values):
    settings = Settings({"USER_AGENT": "in the egg"})
    settings.setdict(values, priority="cmdline")
    return build_job_settings(settings)


def test_a_long_list_of_queries_fits_on_a_command_line():
    queries = [f'Kühlschrank "{n}" =a,b' for n in range(20_000)]
    arguments = encode_queries(queries)
    assert max(len(part.encode()) for part in arguments.values()) < 128 * 1024

    join_argument("queries", arguments)

    assert list(arguments) == ["queries"]
    assert read_queries(arguments["queries"]) == queries
    with pytest.raises(InputError, match="in parts"):
        encode_queries(queries * 2)


def test_only_settings_about_crawling_reach_the_jobs():
    agent = "shopbot (mailto:me@shop.example)"
    sent = given(DOWNLOAD_DELAY="2", REPORT="a.html", AGAINST="own.csv", ROBOTSTXT_USER_AGENT=agent)

    own = {"FEEDS": "{}", "REPORT": "", "HISTORY_URL": ""}
    assert sent == {"DOWNLOAD_DELAY": "2", "ROBOTSTXT_USER_AGENT": agent} | own


def test_a_table_of_components_reaches_the_jobs_as_json():
    assert given(ITEM_PIPELINES='{"mine.Stamp": 5}')["ITEM_PIPELINES"] == '{"mine.Stamp": 5}'


@pytest.mark.parametrize(
    ("url", "is_sent"),
    [
        ("postgresql://me@db.example:5432/prices", True),
        ("postgres://db.example/prices", True),
        ("postgresql://me:s3cret@db.example/prices", False),
        ("postgresql://me:s3/c@ret@db.example/prices", False),
        ("postgresql://me@corp:s3cret@db.example/prices", False),
        ("postgresql://db.example/prices?password=s3cret", False),
        ("sqlite:///prices.db", False),
    ],
)
def test_jobs_get_only_a_shared_history_without_a_password(url, is_sent):
    assert given(HISTORY_URL=url)["HISTORY_URL"] == (url if is_sent else "")


@pytest.mark.parametrize("proxy", ["http://me:s3cret@proxy.example", "me:s3cret@proxy.example:80"])
def test_another_password_is_refused_unseen(proxy):
    with pytest.raises(InputError, match="HTTP_PROXY holds a password") as raised:
        given(HTTP_PROXY=proxy)
    assert "s3cret" not in str(raised.value)


@pytest.fixture
def targets(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path))

    def read(text):
        (tmp_path / "scrapy.cfg").write_text(text)
        return read_targets()

    return read


def test_nodes_are_read_as_scrapyd_deploy_reads_them(targets, monkeypatch):
    monkeypatch.setenv("NODE_PASSWORD", "s3cret")
    found = targets(
        "[deploy]\nurl = http://a.example:6800\nproject = shops\n"
        "[deploy:a]\nusername = ops\npassword = $NODE_PASSWORD\n"
        "[deploy:b]\nurl = https://ops:s3%%40cret@b.example/scrapyd/\nproject = other\n"
    )

    assert found == [
        Target("a", "http://a.example:6800/", "shops", ("ops", "s3cret")),
        Target("b", "https://b.example/scrapyd/", "other", ("ops", "s3@cret")),
    ]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[deploy]\nproject = shops", "names a Scrapyd node"),
        ("[deploy:a]\nurl = ops:s3cret@a.example", "needs a url"),
        ("[deploy:a]\nurl = http://a.example", "needs a project"),
        ("[deploy:a]\npassword = %s3cret", "password: write % as %%"),
        ("[deploy:a]\npassword s3cret", "can't be read"),
    ],
)
def test_a_faulty_scrapy_cfg_is_explained_without_its_secrets(targets, text, cause):
    with pytest.raises(InputError, match=cause) as raised:
        targets(text)
    assert "s3cret" not in str(raised.value)
