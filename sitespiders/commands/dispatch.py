"""scrapy dispatch QUERY"""

import argparse
import asyncio
import signal
import sys
from datetime import UTC, datetime
from typing import TYPE_CHECKING

from scrapy.exceptions import UsageError

from sitespiders.commands import search
from sitespiders.pipelines import report
from sitespiders.terminal.summary import summary_lines

if TYPE_CHECKING:
    from sitespiders.scrapyd.dispatching import Dispatch


class Command(search.Command):
    requires_crawler_process = False

    def syntax(self) -> str:
        return "[options] [QUERY]"

    def short_desc(self) -> str:
        return "Search your shops on the Scrapyd nodes in scrapy.cfg, and compare their offers"

    def add_options(self, parser: argparse.ArgumentParser) -> None:
        super().add_options(parser)
        parser.add_argument(
            "--limit", metavar="N", help="most offers from a shop for a query (default: all)"
        )

    def execute(self, args: list[str], opts: argparse.Namespace) -> None:
        from sitespiders.scrapyd import arguments, gathering, progress
        from sitespiders.scrapyd.dispatching import Dispatch
        from sitespiders.scrapyd.targets import read_targets

        queries, sites, others = self._request(args, opts)
        targets = read_targets()
        runs = gathering.plan(sites, others | arguments.split_queries(queries), self.settings)
        gathering.prepare_feeds(self.settings)
        report.check_settings(self.settings)
        dispatch = Dispatch(runs, arguments.job_settings(self.settings), progress.tell)
        began = datetime.now(UTC)
        with progress.live_progress(runs):
            asyncio.run(dispatch.run(targets))
        try:
            self._gather(dispatch, queries, began)
        finally:
            self._summarise(dispatch)

    def _request(
        self, args: list[str], opts: argparse.Namespace
    ) -> tuple[list[str], str, dict[str, str]]:
        """The queries, the sites, and the other spider arguments."""
        from sitespiders.formats import lists
        from sitespiders.formats.scalars import parse_number
        from sitespiders.spiders import arguments

        opts.spargs.setdefault("limit", 0)
        given = self._spider_arguments(args, opts)
        arguments.refuse_misspelt(given, ("query", "queries", "sites", "limit", "tag"))
        parse_number("limit", given["limit"], int)
        listed = lists.read_queries(given.pop("queries", None) or [])
        queries = lists.distinct_queries([given.pop("query", ""), *listed])
        if not queries:
            raise UsageError("Say what to search for.")
        sites = given.pop("sites", "")
        return queries, sites, {name: str(value) for name, value in given.items()}

    def _gather(self, dispatch: "Dispatch", queries: list[str], began: datetime) -> None:
        from sitespiders.pipelines.exporters import write_feeds
        from sitespiders.scrapyd.gathering import record_history
        from sitespiders.terminal.comparison import print_comparison

        if not any(run.result for run in dispatch.runs):
            return  # and the last run's files stay whole
        offers = [offer for run in dispatch.runs for offer in run.offers]
        outcomes = [run.outcome for run in dispatch.runs]
        write_feeds(offers, self.settings)
        dispatch.problems += record_history(dispatch.runs, began, self.settings)
        comparison = report.compare_offers(offers, outcomes, self.settings, queries)
        if report_file := report.report_path(self.settings, "site"):
            report.write_report(comparison, report_file)
        if "stdout:" not in self.settings.getdict("FEEDS"):
            print_comparison(comparison)
            sys.stdout.flush()

    def _summarise(self, dispatch: "Dispatch") -> None:
        results = [run.result for run in dispatch.runs if run.result]
        problems = [*dispatch.problems, *(each for job in results for each in job.problems)]
        outcomes = [run.outcome for run in dispatch.runs]
        for line in summary_lines(outcomes, list(dict.fromkeys(problems))):
            print(line, file=sys.stderr)
        if dispatch.was_interrupted:
            self.exitcode = 128 + signal.SIGINT
        elif len(results) < len(outcomes) or not any(each.was_read for each in outcomes):
            self.exitcode = 1
