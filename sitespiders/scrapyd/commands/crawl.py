"""`crawl` as a job. Scrapyd keeps neither the exit status nor standard error for the user."""

import argparse
import logging
from contextlib import suppress

from scrapy.crawler import Crawler

from sitespiders.errors import InputError
from sitespiders.runner.result import Verdict
from sitespiders.scrapyd.arguments import join_queries
from sitespiders.scrapyd.job import JobFolder
from sitespiders.scrapyd.results import JobOutcome, State
from sitespiders.terminal.crawl_command import CrawlingCommand

logger = logging.getLogger(__name__)


class Command(CrawlingCommand):
    folder: JobFolder | None = None
    outcome = JobOutcome(State.CANCELLED)

    def short_desc(self) -> str:
        return "Run a spider as a Scrapyd job"

    def execute(self, args: list[str], opts: argparse.Namespace) -> None:
        join_queries(opts.spargs)
        try:
            self.folder = JobFolder.beside_log(opts.spargs.get("_job", ""), self.settings)
            if self.folder:
                self.folder.take_report(self.settings)
            crawler = self.create_crawler(args[0])
            self.crawl(crawler, **opts.spargs)
            self.conclude(crawler)
        except Exception as error:
            expected = isinstance(error, InputError)
            message = str(error) if expected else f"the job raised {type(error).__name__}"
            logger.error("%s", message, exc_info=not expected)
            self.outcome = JobOutcome(State.FAILED, message)
            raise
        finally:
            if self.folder:
                self.folder.close(self.outcome)

    def create_crawler(self, spider_name: str) -> Crawler:
        crawler = super().create_crawler(spider_name)
        if self.folder:
            self.folder.follow(crawler)
        return crawler

    def conclude(self, crawler: Crawler) -> None:
        with suppress(BrokenPipeError):  # standard error leads to Scrapyd, which may have died
            super().conclude(crawler)
        if verdict := crawler.get_extension(Verdict):
            self.outcome = _outcome_of(verdict)


def _outcome_of(verdict: Verdict) -> JobOutcome:
    state = State.FAILED if verdict.has_failed else State.OK
    return JobOutcome(
        State.CANCELLED if verdict.was_interrupted else state,
        error=" ".join(verdict.problems) if verdict.is_broken else None,
        sites=verdict.outcomes,
        problems=verdict.problems,
    )
