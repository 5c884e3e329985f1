import json

import pytest

from tests.crawls import SETTINGS, listing, shop
from tests.own_project import run_python

SEARCHES = """\
import json, logging, sys
import sitespiders

shop, settings = json.loads(sys.argv[1])
sitespiders.search("quiet", shop, settings)
assert (logging.root.handlers, logging.root.level) == ([], logging.WARNING)
for query in ("first", "second"):
    sitespiders.search(query, shop, settings | {"LOG_FILE": "log", "LOG_LEVEL": "DEBUG"})
"""


def test_search_sets_up_logging_only_when_asked(serve, tmp_path):
    given = json.dumps([shop(serve({"/search": listing("a")})), SETTINGS])

    done = run_python(tmp_path, "-c", SEARCHES, given)

    assert (done.returncode, done.stderr) == (0, "")
    log = (tmp_path / "log").read_text()
    assert [f"q={query}" in log for query in ("quiet", "first", "second")] == [False, True, True]


def test_a_command_of_several_crawls_keeps_them_all_in_a_log_that_it_replaces(cli, serve, tmp_path):
    server = serve({"/search": listing("a")})
    (tmp_path / "descriptions").mkdir()
    for site in ("one", "two"):
        description = shop(server, DELAY=0, PARAM={"site": site})
        (tmp_path / f"descriptions/{site}.json").write_text(json.dumps(description))
    (tmp_path / "log").write_text("yesterday")
    logging = ("--logfile", "log", "-L", "debug", "-s", "LOG_FILE_APPEND=0")

    done = cli("verify", "--live", "--query", "a", *logging, "-s", "REPORT=r.json")

    assert (done.returncode, done.stderr) == (0, "")
    log = (tmp_path / "log").read_text()
    assert [text in log for text in ("yesterday", "site=one", "site=two")] == [False, True, True]
    assert not (tmp_path / "r.json").exists()
    assert not (tmp_path / "user-data").exists()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("crawl", "site", "-L", "DEBUGG"), "did you mean DEBUG?"),
        (("history", "--logfile", "absent/log"), "absent/log: the log can't be written"),
    ],
)
def test_a_bad_log_option_is_explained(cli, arguments, cause):
    done = cli(*arguments)
    assert (done.returncode, cause in done.stderr, "Traceback" in done.stderr) == (2, True, False)
