"""The base classes and options that our commands share. Every start imports this module."""

import argparse
import atexit
import errno
import gc
import io
import logging
import sys
from abc import abstractmethod
from collections.abc import Iterable
from functools import partial
from typing import TYPE_CHECKING, Any

from scrapy import Spider
from scrapy.commands import BaseRunSpiderCommand, ScrapyCommand
from scrapy.crawler import Crawler
from scrapy.exceptions import UsageError
from scrapy.settings import Settings
from scrapy.signals import spider_opened
from scrapy.utils.defer import deferred_from_coro
from twisted.python.failure import Failure

from sitespiders import limits
from sitespiders.errors import InputError, SearchError, get_program_name
from sitespiders.formats.feed_values import make_printable
from sitespiders.formats.files import write_error
from sitespiders.runner import outputs
from sitespiders.runner.feeds import discard_stdout
from sitespiders.runner.logs import check_log_settings, find_log_error, start_logging
from sitespiders.runner.result import CrawlResult, get_result
from sitespiders.spiders import signals

if TYPE_CHECKING:
    from sitespiders.comparison.products import Comparison

logger = logging.getLogger(__name__)

EXIT_FAILED = 1
EXIT_BAD_INPUT = 2
EXIT_INTERRUPTED = 130

# The options that are short for the setting of the same name.
_PRICING_OPTIONS = ("undercut", "min_margin", "vat")
_SETTING_OPTIONS = ("report", "against", *_PRICING_OPTIONS)
# The options and spider arguments that may name a file to read.
_INPUT_OPTIONS = ("queries", "urls", "page", "from_perl")


class BaseCommand(ScrapyCommand):
    """Sets up the log, and shows the user's mistakes as one line with no traceback."""

    # A command that fetches does so through sitespiders.runner, which starts its own reactor.
    requires_crawler_process = False
    # Do its arguments name files that it reads, and not a query?
    takes_files = True
    settings: Settings

    def add_options(self, parser: argparse.ArgumentParser) -> None:
        super().add_options(parser)
        parser.prog = get_program_name()
        parser.usage = parser.usage and parser.usage.replace("scrapy", parser.prog, 1)

    def process_options(self, args: list[str], opts: argparse.Namespace) -> None:
        super().process_options(args, opts)
        logging.raiseExceptions = False  # or a log on a full disk gives a traceback for each line
        if unknown := [arg for arg in args if arg.startswith("--")]:
            raise UsageError(f"Unknown option {unknown[0]}")
        for option in _SETTING_OPTIONS:
            if (value := getattr(opts, option, None)) is not None:
                self.settings.set(option.upper(), value, priority="cmdline")
        if not self.settings["AGAINST"] and any(getattr(opts, o, None) for o in _PRICING_OPTIONS):
            raise UsageError("--undercut, --min-margin and --vat need --against FILE.")
        if query := getattr(opts, "query", None):
            from sitespiders.extraction.query_fit import clean_query

            opts.query = clean_query(query)
        if getattr(opts, "fresh", False):
            self.settings.set("HTTPCACHE_EXPIRATION_SECS", 0, priority="cmdline")
        try:
            self._check_outputs(args, opts)
            check_log_settings(self.settings)
        except InputError as error:
            print(f"error: {error}", file=sys.stderr)
            sys.exit(EXIT_BAD_INPUT)

    def list_inputs(self) -> outputs.Roles:
        return outputs.list_inputs(self.settings)

    def list_outputs(self, opts: argparse.Namespace) -> outputs.Roles:
        return outputs.list_outputs(self.settings)

    def _check_outputs(self, args: list[str], opts: argparse.Namespace) -> None:
        """Refuse an output that is an input, now: the log is written to from the start."""
        if not (written := list(self.list_outputs(opts))):
            return
        given = vars(opts) | getattr(opts, "spargs", {})
        files = [*(args if self.takes_files else ()), *map(given.get, _INPUT_OPTIONS)]
        files += str(given.get("sites") or "").split(",")
        named = [(file, "read by this run") for file in files]
        outputs.refuse_overlap(written, [*self.list_inputs(), *named])

    def run(self, args: list[str], opts: argparse.Namespace) -> None:
        atexit.register(gc.freeze)  # or Python's exit searches every module for cycles
        if not self.requires_crawler_process:
            start_logging(self.settings)
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(errors="replace")  # a name that the terminal's charset lacks
        try:
            self.execute(args, opts)
            sys.stdout.flush()
        except KeyboardInterrupt:
            self.exitcode = EXIT_INTERRUPTED
        except BrokenPipeError:  # as after `| head`
            discard_stdout()
        except OSError as error:
            if error.errno not in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
                raise
            discard_stdout()
            print(f"error: {write_error(error, error.filename or 'the output')}", file=sys.stderr)
            self.exitcode = EXIT_FAILED
        except (InputError, SearchError) as error:
            if self.settings["LOG_FILE"]:
                logger.error("%s", error)
            print(f"error: {error}", file=sys.stderr)
            self.exitcode = EXIT_BAD_INPUT if isinstance(error, InputError) else EXIT_FAILED
        print_warnings(filter(None, [find_log_error()]))

    @abstractmethod
    def execute(self, args: list[str], opts: argparse.Namespace) -> None: ...

    def show_comparison(self, comparison: "Comparison") -> None:
        """Print the table, unless a feed goes to standard output."""
        from sitespiders.terminal.comparison_table import print_comparison

        if "stdout:" not in self.settings.getdict("FEEDS"):
            print_comparison(comparison)
            sys.stdout.flush()

    def show_result(self, result: CrawlResult) -> None:
        """Print the summary, and set the exit status."""
        if result.was_interrupted or result.has_failed:
            self.exitcode = EXIT_INTERRUPTED if result.was_interrupted else EXIT_FAILED
        if self.settings["LOG_FILE"]:
            result.log_summary()
        for line in result.summary_lines():
            print(line, file=sys.stderr)


class SpiderCommand(BaseCommand, BaseRunSpiderCommand):
    """A command that is one crawl, run by Scrapy's own CrawlerProcess."""

    requires_crawler_process = True
    takes_files = False

    def add_options(self, parser: argparse.ArgumentParser) -> None:
        super().add_options(parser)
        add_fresh_option(parser)

    def create_crawler(self, spider: str | type[Spider]) -> Crawler:
        from sitespiders.runner.crawl import create_crawler

        assert self.crawler_process
        self.settings.set("LOG_SUMMARY", False, "cmdline")  # show_result prints it
        return create_crawler(self.crawler_process, spider)

    def crawl(self, crawler: Crawler, **spider_args: Any) -> CrawlResult:
        """Run the crawl to its end. Raises what kept it from starting."""
        assert self.crawler_process
        _collect_garbage_less_often()
        failures: list[Failure] = []
        crawling = self.crawler_process.crawl(crawler, **spider_args)
        deferred_from_coro(crawling).addErrback(failures.append)
        self.crawler_process.start()
        if failures:
            failures[0].raiseException()
        return get_result(crawler)


class ComparingCommand(SpiderCommand):
    """A command that searches the shops, shows its progress, and prints the comparison."""

    default_limit = limits.SEARCH_MAX_OFFERS

    def add_options(self, parser: argparse.ArgumentParser) -> None:
        super().add_options(parser)
        parser.add_argument("--sites", metavar="A,B", help="ids or paths (default: all of yours)")
        parser.add_argument(
            "--limit",
            metavar="N",
            help=f"most offers from a shop for a query; 0 for all (default: {self.default_limit})",
        )

    def build_shop_args(self, opts: argparse.Namespace) -> dict[str, Any]:
        stated = {name: value for name in ("sites", "limit") if (value := getattr(opts, name))}
        return {"limit": self.default_limit, **opts.spargs, **stated}

    def compare(self, spider: str | type[Spider], spider_args: dict[str, Any]) -> None:
        from sitespiders.terminal.progress import ProgressNotes, live_progress

        comparisons = []

        def keep_comparison(comparison: Any) -> None:
            comparisons.append(comparison)

        crawler = self.create_crawler(spider)
        crawler.signals.connect(keep_comparison, signals.comparison_ready)
        with live_progress(partial(get_result, crawler), ProgressNotes(crawler)) as start_progress:
            crawler.signals.connect(start_progress, spider_opened)
            result = self.crawl(crawler, wants_comparison=True, **spider_args)
        if comparisons:
            self.show_comparison(comparisons[0])
        self.show_result(result)


def add_fresh_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--fresh", action="store_true", help="ask the shops again, whatever is in the cache"
    )


def add_report_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--report",
        metavar="FILE",
        help="also write the comparison to FILE: .html, .xlsx, .csv or .json",
    )


def add_comparison_options(parser: argparse.ArgumentParser) -> None:
    add_report_option(parser)
    parser.add_argument(
        "--against", metavar="FILE", help="set your own price list (CSV or xlsx) beside the shops'"
    )
    parser.add_argument(
        "--undercut",
        metavar="BY",
        help="suggest prices this far under the cheapest rival: 1%%, 0.50, or 0 to match it "
        "(default: the currency's smallest unit)",
    )
    parser.add_argument(
        "--min-margin", metavar="N%", help="suggest no price with less margin on the list's cost"
    )
    parser.add_argument(
        "--vat", metavar="N%", help="the tax in your prices, for lines that give no rate"
    )


def print_lines(lines: Iterable[str]) -> None:
    """Print text that may come from a shop, without its control characters."""
    for line in lines:
        print(make_printable(line).rstrip(), flush=True)


def print_warnings(warnings: Iterable[str]) -> None:
    for warning in warnings:
        print(f"warning: {make_printable(warning)}", file=sys.stderr)


def _collect_garbage_less_often() -> None:
    """Python would spend a fifth of a crawl looking for cycles among modules and offers."""
    gc.freeze()
    gc.set_threshold(20_000)
