"""scrapy parse URL: Scrapy's command, with a line in place of a traceback for a mistake."""

import argparse

from scrapy.commands import parse

from sitespiders.errors import InputError, SearchError, unknown_name_message
from sitespiders.terminal.command import SpiderCommand


class Command(SpiderCommand, parse.Command):
    def execute(self, args: list[str], opts: argparse.Namespace) -> None:
        parse.Command.run(self, args, opts)

    def set_spidercls(self, url: str, opts: argparse.Namespace) -> None:
        assert self.crawler_process
        if opts.spider and opts.spider not in (names := self.crawler_process.spider_loader.list()):
            raise InputError(unknown_name_message("spider", opts.spider, names))
        super().set_spidercls(url, opts)
        if self.spidercls is None:
            raise InputError("name a spider: --spider site, or --spider product")
        if opts.callback and not callable(getattr(self.spidercls, opts.callback, None)):
            raise InputError(f"the spider {self.spidercls.name} has no method {opts.callback}")

    def start_parsing(self, url: str, opts: argparse.Namespace) -> None:
        assert self.crawler_process and self.spidercls
        self.pcrawler = self.crawler_process.create_crawler(self.spidercls)
        self.crawl(self.pcrawler, **opts.spargs)
        if not self.first_response:
            raise SearchError("the page could not be fetched")
