"""What `sitespiders -h` prints: our commands first, in the order that a newcomer needs them."""

import textwrap
from collections.abc import Iterator, Mapping
from importlib import import_module
from importlib.metadata import entry_points
from pkgutil import iter_modules

from sitespiders import __version__
from sitespiders.errors import get_program_name
from sitespiders.settings import COMMANDS_MODULE

COMMAND_GROUPS = {
    "Start here": ("demo", "learn", "search", "serve"),
    "Compare and follow prices": ("watch", "history", "basket", "compare", "matches"),
    "Keep your shops' descriptions working": ("verify", "repair", "explain", "tree", "gendesc"),
    "Crawl into feeds, here or on Scrapyd": ("crawl", "dispatch"),
}
_WIDTH = 80


def find_commands(project_package: str | None) -> dict[str, str]:
    """Map each command's name to its package. The project's own replace ours, and ours Scrapy's."""
    commands = {point.name: point.module for point in entry_points(group="scrapy.commands")}
    for package in filter(None, ("scrapy.commands", COMMANDS_MODULE, project_package)):
        modules = iter_modules(getattr(import_module(package), "__path__", ()))
        commands |= {module.name: package for module in modules}
    return commands


def format_overview(commands: Mapping[str, str]) -> str:
    return "\n".join(_overview_lines(commands))


def _overview_lines(commands: Mapping[str, str]) -> Iterator[str]:
    program = get_program_name()
    yield f"sitespiders {__version__}: send one query to many shops, and compare their offers."
    yield f"\nUsage: {program} COMMAND [options]"
    for heading, names in COMMAND_GROUPS.items():
        yield f"\n{heading}:"
        for name in filter(commands.__contains__, names):
            purpose = import_module(f"{COMMANDS_MODULE}.{name}").Command().short_desc()
            yield _fill(purpose, f"  {name:10}")
    yield "\nOther commands, from Scrapy and your project:"
    yield _fill(", ".join(sorted(set(commands).difference(*COMMAND_GROUPS.values()))), "  ")
    yield f"\n`{program} COMMAND -h` lists a command's options."


def _fill(text: str, start: str) -> str:
    return textwrap.fill(text, _WIDTH, initial_indent=start, subsequent_indent=" " * len(start))
