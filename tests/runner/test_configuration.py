import os
import sys

import pytest

from sitespiders.errors import InputError
from sitespiders.runner.configuration import load_settings

WITH_ADDON = 'ADDONS = {"sitespiders.Addon": 1}\nDESCRIPTIONS_DIR = "theirs"'
EXTENDING = 'from sitespiders.settings import *\nADDONS = {}\nDESCRIPTIONS_DIR = "theirs"'


@pytest.fixture
def project(tmp_path, monkeypatch):
    """`project(text)` makes the working directory a project with that settings module."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))

    def write(text):
        (tmp_path / "scrapy.cfg").write_text("[settings]\ndefault = their_settings\n")
        (tmp_path / "their_settings.py").write_text(text)

    yield write
    sys.modules.pop("their_settings", None)


@pytest.mark.parametrize(
    ("text", "folder"),
    [
        (WITH_ADDON, "theirs"),
        (EXTENDING, "theirs"),
        ('DESCRIPTIONS_DIR = "theirs"', "descriptions"),
        ("import not_installed_here", "descriptions"),
    ],
    ids=["add-on", "extending", "unrelated", "unrelated and broken"],
)
def test_the_module_in_scrapy_cfg_counts_only_if_it_uses_us(project, text, folder):
    project(text)
    assert load_settings()["DESCRIPTIONS_DIR"] == folder
    assert "SCRAPY_SETTINGS_MODULE" not in os.environ


def test_a_broken_module_that_uses_us_is_an_error(project):
    project(f"import not_installed_here\n{WITH_ADDON}")
    with pytest.raises(InputError, match=r"scrapy\.cfg: can't import their_settings"):
        load_settings()


def test_given_settings_win_over_the_named_module_and_that_over_ours(project, monkeypatch):
    project('DESCRIPTIONS_DIR = "theirs"\nAUTO_REPAIR = True')
    monkeypatch.setenv("SCRAPY_SETTINGS_MODULE", "their_settings")

    settings = load_settings({"AUTO_REPAIR": "given"})

    names = ("AUTO_REPAIR", "DESCRIPTIONS_DIR", "LOG_LEVEL", "SPIDER_MODULES")
    assert [settings[name] for name in names] == [
        *("given", "theirs", "WARNING", ["sitespiders.spiders"])
    ]
    monkeypatch.delenv("SCRAPY_SETTINGS_MODULE")
    assert load_settings(settings).copy_to_dict() == settings.copy_to_dict()


def test_a_settings_module_that_is_not_found_is_one_line(cli):
    done = cli("history", env={"SCRAPY_SETTINGS_MODULE": "nowhere"})
    (line,) = done.stderr.splitlines()
    assert done.returncode == 2
    assert line.startswith("error: SCRAPY_SETTINGS_MODULE: can't import nowhere")
