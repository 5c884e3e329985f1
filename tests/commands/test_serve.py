import os
import signal
import subprocess
import sys

import httpx
import pytest


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGTERM])
def test_the_demo_is_served_until_a_signal(tmp_path, ending):
    command = [sys.executable, "-m", "sitespiders", "serve", "--demo", "--port", "0", "-L", "DEBUG"]
    command += ["-s", "CHROMIUM_PATH=absent", "--logfile", tmp_path / "log"]
    environment = os.environ | {"SITESPIDERS_TOKEN": "sesame", "TMPDIR": str(tmp_path)}
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, cwd=tmp_path, env=environment, **pipes) as server:
        try:
            address, known = server.stdout.readline().strip(), {"Authorization": "Bearer sesame"}
            with httpx.Client(base_url=address, headers=known, timeout=60) as client:
                assert client.get("/api/search?q=portable ssd").json()["products"]
                assert client.get("/api/history?q=portable ssd").json()["offers"]
                assert "shops and prices are invented" in client.get("/").text
                assert client.get("/openapi.json").json()["security"] == [{"token": []}]
        finally:
            server.send_signal(ending)
        told = server.communicate(timeout=30)[1] + (tmp_path / "log").read_text()
    assert server.returncode == 0
    assert "Crawled" in told
    assert "Traceback" not in told
    assert "sesame" not in told
    assert not list(tmp_path.glob("sitespiders-demo-*"))
    assert not (tmp_path / "user-data").exists()


def test_other_machines_need_a_token(cli):
    done = cli("serve", "--host", "0.0.0.0", "--port", "0", env={"SITESPIDERS_TOKEN": " "})
    assert (done.returncode, done.stdout) == (2, "")
    assert "needs a token" in done.stderr
