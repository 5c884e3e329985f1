import gc
import os
import shutil
import subprocess
import sys

import pytest
from hypothesis import settings

from tests.fork_server import run_forked
from tests.loopback import Server
from tests.postgres import postgres_server, postgres_url  # noqa: F401

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.register_profile("fuzz", max_examples=5_000, deadline=None, database=None)
settings.load_profile("seeded")

# Containers often turn bytecode off. Then each of hundreds of processes compiles the package anew.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
sys.dont_write_bytecode = False
# NumPy would start a busy thread for each core, in each of those processes.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

# The programs that some tests need, with their Debian packages.
PACKAGES = {"Chromium": "chromium", "nginx": "nginx", "Perl": "perl", "PostgreSQL": "postgresql"}


@pytest.hookimpl(wrapper=True)
def pytest_xdist_auto_num_workers():
    """One more than there are cores, since tests also wait: for delays, retries and browsers."""
    return (yield) + 1


def pytest_collection_finish():
    """Spare the garbage collector the modules and the tests, which stay to the end."""
    gc.freeze()


@pytest.hookimpl(trylast=True)
def pytest_unconfigure(config):
    """After pytest's own last line, say which programs were missing and how to install them."""
    if (reporter := config.pluginmanager.get_plugin("terminalreporter")) is None:
        return
    reasons = [report.longrepr[2] for report in reporter.stats.get("skipped", ())]
    counts = {
        name: sum(f"{name} is not installed" in text for text in reasons) for name in PACKAGES
    }
    if counts := {name: count for name, count in counts.items() if count}:
        lacking = ", ".join(f"{name} ({count})" for name, count in counts.items())
        packages = " ".join(PACKAGES[name] for name in counts)
        reporter.write_line(f"Tests were skipped for want of {lacking}. On Debian:", yellow=True)
        reporter.write_line(f"    sudo apt-get install --no-install-recommends {packages}")


@pytest.fixture(autouse=True)
def private_folders(tmp_path, monkeypatch):
    """No test reads or writes the user's own cache, history, settings or proxy."""
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "user-cache"))
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "user-data"))
    for name in list(os.environ):
        if name.lower().endswith("_proxy") or name.startswith("SCRAPY_"):
            monkeypatch.delenv(name)


@pytest.fixture
def serve():
    """`serve({"/path": page})` starts a loopback server; see tests/loopback.py."""
    servers = []

    def start(routes, **options):
        servers.append(Server(routes, **options))
        return servers[-1]

    yield start
    for server in servers:
        server.close()


@pytest.fixture
def cli(tmp_path):
    """`cli("crawl", "site", ...)` runs the real command in `tmp_path`, with loopback allowed.

    With an `env`, even an empty one, it starts a new Python, which may read that as it starts.
    """

    def run(command, *args, allow_loopback=True, env=None, timeout=120):
        allow = ["-s", "ALLOW_PRIVATE=127.0.0.1"] if allow_loopback else []
        args = ["-m", "sitespiders", command, *allow, *map(str, args)]
        if env is None:
            return run_forked(args, tmp_path, timeout=timeout)
        return subprocess.run(
            [sys.executable, *args],
            cwd=tmp_path,
            env=os.environ | env,
            capture_output=True,
            text=True,
            timeout=timeout,
            check=False,
        )

    return run


@pytest.fixture(scope="session")
def missing():
    """`missing("PostgreSQL")` skips the test, or fails it in CI."""

    def give_up(program):
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{program} is not installed")

    return give_up


@pytest.fixture(scope="session")
def chromium(missing):
    """The path of Chromium."""
    return shutil.which("chromium") or shutil.which("chromium-browser") or missing("Chromium")
