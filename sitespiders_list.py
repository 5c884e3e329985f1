"""`scrapy list`, with the spiders that a project's add-ons bring.

Scrapy's own leaves those out, and Scrapyd schedules only the spiders that it lists. Every Scrapy
project on the machine loads this entry point, so it imports nothing from our package.
"""

import argparse

from scrapy.addons import AddonManager
from scrapy.commands.list import Command as ScrapyListCommand


class Command(ScrapyListCommand):
    def run(self, args: list[str], opts: argparse.Namespace) -> None:
        AddonManager.load_pre_crawler_settings(self.settings)
        super().run(args, opts)
