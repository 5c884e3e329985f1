"""The list of commands, and the name of the program in help and advice."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from sitespiders.settings import COMMANDS_MODULE
from sitespiders.terminal.overview import COMMAND_GROUPS, find_commands

BIN = Path(sys.executable).parent
ADD_ON = 'ADDONS = {"sitespiders.Addon": 100}'


@pytest.fixture
def run(tmp_path):
    def run_program(program, *args):
        first, *rest = program.split()
        command = [BIN / first, *rest, *args]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=60)

    return run_program


def test_the_help_leads_with_our_commands(run):
    done = run("sitespiders", "-h")
    listed = re.findall(r"^  (\w+)  ", done.stdout, re.MULTILINE)
    assert (done.returncode, listed[:4]) == (0, ["demo", "learn", "search", "serve"])
    assert "Usage: sitespiders COMMAND" in done.stdout
    assert done.stdout.index("dispatch") < done.stdout.index("shell")
    assert max(map(len, done.stdout.splitlines())) <= 80


def test_each_of_our_commands_has_a_place_in_the_help():
    ours = {name for name, package in find_commands(None).items() if package == COMMANDS_MODULE}
    assert ours.difference(*COMMAND_GROUPS.values()) == {"parse"}  # which is Scrapy's, mended


def test_a_mistyped_command_gets_a_suggestion(run):
    done = run("sitespiders", "serach", "kettle")
    assert done.returncode == 2
    assert done.stderr == "error: unknown command 'serach'; did you mean search?\n"


def test_usage_names_the_program(run):
    assert "sitespiders search [options] QUERY" in run("sitespiders", "search").stderr


@pytest.mark.parametrize(
    ("program", "settings", "advised"),
    [
        ("sitespiders", ADD_ON, "sitespiders"),
        ("python -m sitespiders", ADD_ON, "python -m sitespiders"),
        ("scrapy", "from sitespiders.settings import *", "scrapy"),
        ("scrapy", ADD_ON, "sitespiders"),
    ],
)
def test_advice_names_a_command_that_the_user_has(run, tmp_path, program, settings, advised):
    (tmp_path / "scrapy.cfg").write_text("[settings]\ndefault = own_settings\n")
    (tmp_path / "own_settings.py").write_text(settings)
    done = run(program, "crawl", "site", "-a", "query=kettle", "-s", "DESCRIPTIONS_DIR=none")
    assert f"Make one with `{advised} learn " in done.stderr


def test_the_overview_ends_quietly_at_a_closed_pipe():
    reader, writer = os.pipe()
    os.close(reader)
    with os.fdopen(writer, "w") as closed:
        command = [sys.executable, "-m", "sitespiders", "-h"]
        done = subprocess.run(command, stdout=closed, stderr=subprocess.PIPE)
    assert (done.returncode, done.stderr) == (0, b"")
