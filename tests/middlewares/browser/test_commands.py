import json
import os
import subprocess

from sitespiders.outcomes import Status
from sitespiders.runner.crawl import crawl
from tests.middlewares.browser import app
from tests.middlewares.browser.conftest import RULES, SETTINGS


def test_the_demo_renders_and_leaves_no_process(cli, chromium, tmp_path, tmp_path_factory):
    mark = {"TMPDIR": tmp_path_factory.mktemp("t").as_posix()}  # Chromium's profile goes there
    done = cli("demo", "--sites", "glimmerbox", "-O", "o.json", "-s", "JOBDIR=job", env=mark)
    assert done.returncode == 0 and "WARNING" not in done.stderr, done.stderr
    assert len(json.loads((tmp_path / "o.json").read_text())) == 4
    commands = subprocess.run(["ps", "-eww", "-o", "args"], capture_output=True, check=True).stdout
    assert mark["TMPDIR"].encode() not in commands


def test_the_demo_goes_without_chromium_and_imports_no_playwright(cli, tmp_path):
    hidden = {"PATH": "", "PLAYWRIGHT_BROWSERS_PATH": str(tmp_path), "PYTHONPROFILEIMPORTTIME": "1"}
    done = cli("demo", env=hidden)
    assert done.returncode == 0 and "Glimmerbox" not in done.stdout
    assert "Left out glimmerbox" in done.stderr and "apt install chromium" in done.stderr
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "scrapy" in imported and "playwright" not in imported


def test_without_chromium_only_the_rendered_shop_fails(serve, tmp_path):
    rendered, plain = serve({"/": app("add('tea')")}), serve({"/": "<li><b>tea</b><i>$1.00</i>"})
    sites = [tmp_path / "a.json", tmp_path / "b.json"]
    for path, server in zip(sites, (rendered, plain), strict=True):
        shop = {"QHANDL": server.url, "POLICY": {".": RULES}, "RENDER": server is rendered}
        path.write_text(json.dumps(shop))
    failed, read = crawl("site", SETTINGS | {"CHROMIUM_PATH": os.devnull}, sites=sites).outcomes
    assert (failed.status, read.status) == (Status.FAILED, Status.OK)
    assert "playwright install chromium" in failed.cause and not rendered.pages
