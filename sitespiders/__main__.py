"""`sitespiders X`: `scrapy X` with our commands, from any folder."""

import os
import sys

# As Scrapy imports these it inspects every frame of the stack, which is slow deep inside a crawl.
import scrapy.core.downloader.tls  # isort: skip
import scrapy.core.downloader.contextfactory  # noqa: F401
from scrapy.cmdline import execute

from sitespiders import settings as our_settings
from sitespiders.errors import InputError, unknown_name_message
from sitespiders.runner.configuration import load_settings
from sitespiders.runner.feeds import discard_stdout
from sitespiders.terminal.overview import find_commands, format_overview


def main(argv: list[str] | None = None) -> None:
    argv = argv or sys.argv
    name = next((arg for arg in argv[1:] if not arg.startswith("-")), "help")
    try:
        settings = load_settings()
        commands = find_commands(settings["COMMANDS_MODULE"])
        if name not in (*commands, "help"):
            raise InputError(unknown_name_message("command", name, sorted(commands)))
    except InputError as error:
        print(f"error: {error}", file=sys.stderr)
        sys.exit(2)
    if name not in commands:
        try:
            print(format_overview(commands), flush=True)
        except BrokenPipeError:  # as after `| head`
            discard_stdout()
        return
    # Without it, Scrapy offers `parse` and `list` only beside a scrapy.cfg.
    os.environ["SCRAPY_SETTINGS_MODULE"] = settings["SETTINGS_MODULE"]
    if editor := os.environ.get("EDITOR"):
        settings["EDITOR"] = editor
    if commands[name] != settings["COMMANDS_MODULE"]:
        settings["COMMANDS_MODULE"] = our_settings.COMMANDS_MODULE
    execute(argv, settings)


if __name__ == "__main__":
    main()
