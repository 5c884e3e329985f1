"""scrapy repair SITE [URL_OR_FILE]"""

import argparse
from typing import TYPE_CHECKING

from scrapy.exceptions import UsageError

from sitespiders.errors import SearchError, get_program_name
from sitespiders.terminal.command import BaseCommand, print_lines, print_warnings

if TYPE_CHECKING:
    from sitespiders.workflows.repair import RepairResult


class Command(BaseCommand):
    def syntax(self) -> str:
        return "[options] SITE [URL_OR_FILE]"

    def short_desc(self) -> str:
        return "Find a description's broken rules again on today's page"

    def add_options(self, parser: argparse.ArgumentParser) -> None:
        super().add_options(parser)
        parser.add_argument("--query", help="what to ask the shop (default: the sample's query)")
        parser.add_argument("--write", action="store_true", help="save the repair and a new sample")

    def execute(self, args: list[str], opts: argparse.Namespace) -> None:
        from sitespiders.comparison.report.wording import count
        from sitespiders.runner.fetcher import PageFetcher
        from sitespiders.spiders.arguments import catalog_from
        from sitespiders.workflows.repair import repair_file

        if not 1 <= len(args) <= 2:
            raise UsageError("Name one site, and a page or file if not the shop's own results.")
        site, given = args[0], next(iter(args[1:]), None)
        description = catalog_from(self.settings).load(site)
        result = repair_file(description, PageFetcher(self.settings), given, opts.query)
        if result.repair.changes:
            _print_repair(result, str(description.path))
            if opts.write:
                result.write()
            done = f"Wrote {description.path} and its sample."
            print_lines(
                [done if opts.write else "Nothing was written; add --write to keep this repair."]
            )
        elif result.drift:
            raise SearchError(
                f"{', '.join(result.drift)}, and no better rule was found. "
                f"Edit {description.path}, or accept the page: "
                f"`{get_program_name()} verify {site} --record`"
            )
        else:
            print_lines(
                [f"Nothing to repair: the rules give {count(len(result.repair.after), 'row')}."]
            )


def _print_repair(result: "RepairResult", name: str) -> None:
    from sitespiders.comparison.report.wording import count
    from sitespiders.terminal.rule_preview import confidence_line, diff_lines, row_lines

    repair = result.repair
    print_lines(diff_lines(result.old_text, result.new_text, name))
    for heading, offers in (("Before", repair.before), ("After", repair.after)):
        print_lines(["", f"{heading}: {count(len(offers), 'row')}", *row_lines(offers)])
    print_lines(["", confidence_line(repair.confidence)])
    print_warnings([*repair.doubts, *(f"Even so, {change}." for change in result.drift)])
