"""scrapy crawl SPIDER: Scrapy's command, with a summary and an honest exit status."""

import argparse

from scrapy.exceptions import UsageError

from sitespiders.terminal.crawl_command import CrawlingCommand


class Command(CrawlingCommand):
    def syntax(self) -> str:
        return "[options] site|product"

    def short_desc(self) -> str:
        return "Run a spider: site -a query=Q [-a sites=A,B], or product -a urls=URL_OR_FILE"

    def execute(self, args: list[str], opts: argparse.Namespace) -> None:
        if len(args) != 1:
            raise UsageError("Name one spider. Its arguments each follow -a.")
        crawler = self.create_crawler(args[0])
        self.crawl(crawler, **opts.spargs)
        self.conclude(crawler)
