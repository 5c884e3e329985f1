import json
import shutil
import threading
import time
from contextlib import ExitStack

import httpx
import pytest
from playwright.sync_api import sync_playwright

from sitespiders.middlewares.browser.chromium import DISABLE_FEATURES
from sitespiders.runner.configuration import load_settings
from sitespiders.web.access import Access
from sitespiders.web.searcher import Searcher
from sitespiders.web.server import Server, get_url, listen
from tests.crawls import SETTINGS, listing, shop


@pytest.fixture
def nginx(missing):
    """The path of nginx."""
    return shutil.which("nginx") or shutil.which("/usr/sbin/nginx") or missing("nginx")


@pytest.fixture(scope="module")
def browser(chromium):
    """To it, prices.test is this machine, without the trust that it gives to localhost."""
    args = ["--no-proxy-server", "--host-resolver-rules=MAP prices.test 127.0.0.1"]
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=[DISABLE_FEATURES, *args])


@pytest.fixture
def install(tmp_path, serve):
    """`install("id", page)` starts a shop and describes it in the server's folder."""
    (tmp_path / "sites").mkdir()

    def add(id, page=None, routes=None, **keys):
        server = serve({"/search": page or listing("kettle")} | (routes or {}))
        (tmp_path / "sites" / f"{id}.json").write_text(json.dumps(shop(server, **keys)))
        return server

    return add


@pytest.fixture
def start(tmp_path):
    """`start(**settings)` runs the server in a thread, and gives a client of it."""
    with ExitStack() as stack:

        def run(token=None, **given):
            settings = SETTINGS | {"DESCRIPTIONS_DIR": tmp_path / "sites"} | given
            access = Access("127.0.0.1", token)
            listener = stack.enter_context(listen(access, 0))
            server = Server(Searcher(load_settings(settings)), access)
            client = httpx.Client(base_url=get_url(listener), timeout=60, verify=False)
            thread = threading.Thread(target=server.run, args=([listener],))
            thread.start()
            stack.callback(thread.join)
            stack.callback(server.handle_exit, 0, None)
            return stack.enter_context(client)

        yield run


class Held:
    """A page that comes only once it is released."""

    def __init__(self):
        self.asked, self.released = threading.Event(), threading.Event()

    def __call__(self, visit):
        self.asked.set()
        self.released.wait(60)
        return listing("late-kettle")


@pytest.fixture
def held():
    page = Held()
    yield page
    page.released.set()


@pytest.fixture
def eventually():
    def wait(condition):
        deadline = time.monotonic() + 30
        while not condition():
            assert time.monotonic() < deadline
            time.sleep(0.02)

    return wait
