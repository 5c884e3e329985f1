"""`sitespiders X`: `scrapy X` with our commands, from any folder."""

import os
import sys
from importlib.util import find_spec

from scrapy.cmdline import execute
from scrapy.settings import Settings

from sitespiders import settings as our_settings
from sitespiders.errors import InputError
from sitespiders.runner.configuration import load_settings


def main(argv: list[str] | None = None) -> None:
    argv = argv or sys.argv
    try:
        settings = load_settings()
    except InputError as error:
        print(f"error: {error}", file=sys.stderr)
        sys.exit(2)
    # Without it, Scrapy offers `parse` and `list` only beside a scrapy.cfg.
    os.environ["SCRAPY_SETTINGS_MODULE"] = settings["SETTINGS_MODULE"]
    if editor := os.environ.get("EDITOR"):
        settings["EDITOR"] = editor
    if not _is_project_command(argv, settings):
        settings["COMMANDS_MODULE"] = our_settings.COMMANDS_MODULE
    execute(argv, settings)


def _is_project_command(argv: list[str], settings: Settings) -> bool:
    """Does the project's own COMMANDS_MODULE have the command that is asked for?"""
    name = next((arg for arg in argv[1:] if not arg.startswith("-")), "")
    package = settings["COMMANDS_MODULE"]
    return bool(package and name.isidentifier() and find_spec(f"{package}.{name}"))


if __name__ == "__main__":
    main()
