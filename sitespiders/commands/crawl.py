"""scrapy crawl SPIDER: Scrapy's command, with a summary and an honest exit status."""

import argparse

from scrapy.exceptions import UsageError

from sitespiders.terminal.command import SpiderCommand


class Command(SpiderCommand):
    def syntax(self) -> str:
        return "[options] site|product"

    def short_desc(self) -> str:
        return "Run a spider: site -a query=Q [-a sites=A,B], or product -a urls=URL_OR_FILE"

    def execute(self, args: list[str], opts: argparse.Namespace) -> None:
        from sitespiders.scrapyd.job import record_start_error

        if len(args) != 1:
            raise UsageError("Name one spider. Its arguments each follow -a.")
        try:
            result = self.crawl(self.create_crawler(args[0]), **opts.spargs)
        except Exception as error:
            record_start_error(opts.spargs.get("_job"), self.settings, error)
            raise
        self.show_result(result)
