"""What this project's commands share."""

import argparse
import io
import os
import sys
from abc import abstractmethod

from scrapy.commands import ScrapyCommand
from scrapy.settings import BaseSettings

from sitespiders.errors import InputError, SearchError

INTERRUPTED = 130


class PlainErrorCommand(ScrapyCommand):
    """Shows the user's mistakes as one line, with no traceback."""

    # Commands that fetch do so through sitespiders.runner, which starts its own reactor.
    requires_crawler_process = False

    def run(self, args: list[str], opts: argparse.Namespace) -> None:
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(errors="replace")  # a name that the terminal's charset lacks
        try:
            self.execute(args, opts)
            sys.stdout.flush()
        except KeyboardInterrupt:
            self.exitcode = INTERRUPTED
        except BrokenPipeError:  # as after `| head`; Python would complain again at exit
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        except (InputError, SearchError) as error:
            print(f"error: {error}", file=sys.stderr)
            self.exitcode = 2 if isinstance(error, InputError) else 1

    @abstractmethod
    def execute(self, args: list[str], opts: argparse.Namespace) -> None: ...


def add_fresh_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--fresh", action="store_true", help="ask the shops again, whatever is in the cache"
    )


def apply_fresh_option(opts: argparse.Namespace, settings: BaseSettings) -> None:
    if opts.fresh:
        settings.set("HTTPCACHE_EXPIRATION_SECS", 0, priority="cmdline")
