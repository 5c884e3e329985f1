"""Real Scrapyd nodes on loopback."""

import json
import os
import signal
import subprocess
import sys
import time
from contextlib import suppress

import httpx

from tests.postgres import free_port
from tests.project import CHECKOUT

PASSWORD = "node-s3cret"


def wait_until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.1)
    return value


class Scrapyd:
    def __init__(self, folder, project="sitespiders", env=None, **options):
        port = free_port()
        self.folder = folder
        self.project = project
        self.url = f"http://127.0.0.1:{port}/"
        self.http = httpx.Client(base_url=self.url, auth=("ops", PASSWORD), timeout=120)
        options |= {"http_port": port, "poll_interval": 0.2, "max_proc": 4}
        options |= {"username": "ops", "password": PASSWORD}
        lines = [f"{key} = {value}" for key, value in options.items()]
        folder.mkdir()
        (folder / "scrapyd.conf").write_text("\n".join(["[scrapyd]", *lines]))
        with (folder / "scrapyd.log").open("w") as log:
            self.process = subprocess.Popen(
                [sys.executable, "-m", "scrapyd", "--pidfile="],
                cwd=folder,
                # As on a node where sitespiders is installed too: the egg has to win.
                env=os.environ | {"PYTHONPATH": str(CHECKOUT)} | (env or {}),
                stdout=log,
                stderr=log,
            )

    def is_up(self):
        with suppress(httpx.TransportError):
            return self.http.get("daemonstatus.json").is_success

    def running(self):
        return self.http.get("listjobs.json").json()["running"]

    def schedule(self, job, spider="site", **form):
        form |= {"project": self.project, "spider": spider, "jobid": job}
        assert self.http.post("schedule.json", data=form).json()["status"] == "ok"

    def get(self, job, name):
        return self.http.get(f"logs/{self.project}/results/{job}/{name}")

    def log(self, job):
        return self.http.get(f"logs/{self.project}/site/{job}.log").text

    def outcome(self, job):
        status = lambda: self.http.get("status.json", params={"job": job}).json()  # noqa: E731
        wait_until(lambda: status()["currstate"] == "finished")
        return self.get(job, "outcome.json").json()

    def offers(self, job):
        return [json.loads(line) for line in self.get(job, "offers.jl").content.splitlines()]

    def kill(self):
        """As a power cut would: the daemon and its jobs, without a last word."""
        jobs = self.running() if self.process.poll() is None and self.is_up() else []
        self.process.kill()
        for job in jobs:
            with suppress(ProcessLookupError):
                os.kill(job["pid"], signal.SIGKILL)
        self.process.wait()
        self.http.close()


def configure(folder, project="sitespiders", module="sitespiders.settings", **urls):
    shared = f"[deploy]\nproject = {project}\nusername = ops\npassword = {PASSWORD}\n"
    targets = "".join(f"[deploy:{name}]\nurl = {url}\n" for name, url in urls.items())
    settings = f"[settings]\ndefault = {module}\n"
    (folder / "scrapy.cfg").write_text(settings + shared + targets)


def deploy(project, *args):
    command = [sys.executable, "-m", "scrapyd_client.deploy", *args]
    done = subprocess.run(command, cwd=project, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
    assert '"error"' not in done.stdout, done.stdout
