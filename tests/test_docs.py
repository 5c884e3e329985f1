"""The docs' examples run, and their links lead somewhere.

A page's `console` and `python` blocks run in order, as printed, in a folder that has only our
scrapy.cfg and the files that the page shows with a `title`. The demo shops run at free ports, so
those are changed, in the text and in the demo's descriptions.
"""

import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from sitespiders.demo import running_shops
from tests.fork_server import run_forked

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r'^```(\w+)(?: title="(.+?)")?\n(.*?)^```$', re.MULTILINE | re.DOTALL)
BIN = Path(sys.executable).parent
# One of our programs, with words that a shell would only split and unquote.
PLAIN_COMMAND = re.compile(r"""(?:scrapy|sitespiders) (?:[\w =.,:/%-]|"[^"$`\\]*"|'[^']*')*""")


def has_examples(page):
    blocks = BLOCK.findall(page.read_text(encoding="utf-8"))
    return any(language in ("console", "python") and not title for language, title, _ in blocks)


def with_real_ports(text, shops):
    for site, url in shops.urls.items():
        shipped = (ROOT / "descriptions" / "demo" / f"{site}.yaml").read_text(encoding="utf-8")
        text = text.replace(re.search(r"127\.0\.0\.1:\d+", shipped)[0], url.split("/")[2])
    return text


def install_with_real_ports(folder, shops):
    """Lay out the package as a wheel would, with the running shops' descriptions as the demo's."""
    descriptions = folder / "sitespiders" / "descriptions"
    shutil.copytree(ROOT / "descriptions" / "demo", descriptions / "demo")
    shutil.copytree(shops.descriptions_dir, descriptions / "demo", dirs_exist_ok=True)
    for name in ("__init__.py", "description.schema.json", "platforms"):
        (descriptions / name).symlink_to(ROOT / "descriptions" / name)
    for path in (ROOT / "sitespiders").iterdir():
        (folder / "sitespiders" / path.name).symlink_to(path)


def commands_in(language, code):
    if language == "python":
        return [[sys.executable, "-c", code]]
    lines = re.findall(r"^\$ (.*)", code.replace("\\\n", " "), re.MULTILINE)
    return [["bash", "-c", line] for line in lines if language == "console"]


def run(command, folder, environment):
    if command[0] == "bash" and PLAIN_COMMAND.fullmatch(command[-1]):
        program, *args = shlex.split(command[-1])
        return run_forked([BIN / program, *args], folder, environment)
    return subprocess.run(
        command, cwd=folder, env=environment, capture_output=True, text=True, timeout=120
    )


@pytest.mark.parametrize("page", list(filter(has_examples, PAGES)), ids=lambda page: page.name)
def test_examples(page, tmp_path, tmp_path_factory, request):
    text = page.read_text(encoding="utf-8")
    needs_browser = "--sites glimmerbox" in text and request.getfixturevalue("chromium")
    shutil.copy(ROOT / "scrapy.cfg", tmp_path)
    installed = tmp_path_factory.mktemp("installed")
    environment = os.environ | {
        "PATH": f"{BIN}{os.pathsep}{os.environ['PATH']}",
        "PYTHONPATH": str(installed),
    }
    with running_shops(free_ports=True, javascript=bool(needs_browser)) as shops:
        install_with_real_ports(installed, shops)
        for language, title, code in BLOCK.findall(with_real_ports(text, shops)):
            if title:
                (tmp_path / title).parent.mkdir(parents=True, exist_ok=True)
                (tmp_path / title).write_text(code, encoding="utf-8")
            for command in () if title else commands_in(language, code):
                done = run(command, tmp_path, environment)
                assert done.returncode == 0, f"{command[-1]}\n{done.stderr}"
                assert "Traceback" not in done.stderr
        tells_to_start_them = "--shops-only" in text or "tutorial.md#the-demo-shops" in text
        assert tells_to_start_them or not shops.hits


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(encoding="utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    prose = re.sub("`[^`\n]*`", "x", BLOCK.sub("", page.read_text(encoding="utf-8")))
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), f"{path}#{anchor}"


def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text(encoding="utf-8")
    assert [page.name for page in PAGES[1:] if f"docs/{page.name}" not in readme] == []
