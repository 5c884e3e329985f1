"""Imports run one way, from the glue towards the pure parts. See docs/contributing.md."""

import ast
import json
import re
from pathlib import Path

import pytest

from tests.crawls import listing, shop

PACKAGE = Path(__file__).parents[1] / "sitespiders"

# A part may import only from those before it.
PURE_PARTS = [
    *("limits", "errors", "urls", "outcomes", "items", "formats", "vocabulary", "prices", "page"),
    *("description", "extraction", "learning", "comparison"),
]
GLUE_PARTS = [
    *("default_settings", "settings", "addon", "history", "spiders", "middlewares", "pipelines"),
    *("runner", "workflows", "terminal", "web", "scrapyd", "demo", "commands"),
    *("__init__", "__main__"),
]
RANKS = {part: rank for rank, part in enumerate(PURE_PARTS + GLUE_PARTS)}
IMPURE = (
    *("asyncio", "socket", "twisted", "urllib.request", "playwright", "sqlalchemy"),
    *("scrapy.crawler", "scrapy.settings", "scrapy.signals"),
)
HEAVY = {"sqlalchemy", "numpy", "jinja2", "rich", "playwright", "fastapi", "apprise", "aiohttp"}
NAMED_TUPLE_METHODS = ("_asdict", "_field_defaults", "_fields", "_make", "_replace")


def parse(path):
    return ast.parse(path.read_text(encoding="utf-8"))


def imports_of(part):
    for path in [*PACKAGE.glob(f"{part}.py"), *PACKAGE.glob(f"{part}/**/*.py")]:
        for node in ast.walk(parse(path)):
            if isinstance(node, ast.Import | ast.ImportFrom):
                assert not getattr(node, "level", 0), f"{path} has a relative import"
                prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
                yield from ((path.name, prefix + name.name) for name in node.names)


def test_every_part_has_a_layer():
    assert {
        path.relative_to(PACKAGE).parts[0].removesuffix(".py") for path in PACKAGE.rglob("*.py")
    } == set(RANKS)


@pytest.mark.parametrize("part", RANKS)
def test_the_direction_of_imports(part):
    is_pure = part in PURE_PARTS
    for file, name in imports_of(part):
        if name.startswith("sitespiders.") and name != "sitespiders.__version__":
            assert RANKS[name.split(".")[1]] <= RANKS[part], f"{file} imports {name}"
        assert not (is_pure and name.startswith(IMPURE)), f"{file} imports {name}"


def test_no_private_name_of_a_library_is_used():
    nodes = [node for path in PACKAGE.rglob("*.py") for node in ast.walk(parse(path))]
    used, defined = set(), set(NAMED_TUPLE_METHODS)
    for node in nodes:
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
            defined.add(node.name)
        elif isinstance(node, ast.Name | ast.Attribute) and isinstance(node.ctx, ast.Store):
            is_ours = isinstance(node, ast.Name) or ast.unparse(node.value) in ("self", "cls")
            (defined if is_ours else used).add(ast.unparse(node).rpartition(".")[2])
        elif isinstance(node, ast.Attribute):
            used.add(node.attr)
        elif isinstance(node, ast.ImportFrom):
            used.update(node.module.split("."), (name.name for name in node.names))
    assert {name for name in used - defined if re.match("_[a-zA-Z]", name)} == set()


def test_a_plain_crawl_imports_no_heavy_library(cli, serve, tmp_path):
    (tmp_path / "a.json").write_text(json.dumps(shop(serve({"/search": listing("a")}))))
    arguments = ["-a", "query=a", "-a", "sites=a.json", "-s", "HISTORY_URL="]
    done = cli("crawl", "site", *arguments, env={"PYTHONPROFILEIMPORTTIME": "1"})
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert (done.returncode, "lxml" in imported) == (0, True)
    assert imported & HEAVY == set()
