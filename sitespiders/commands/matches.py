"""scrapy matches same|different A B: correct a match."""

import argparse
import re
from typing import TYPE_CHECKING

from scrapy.exceptions import UsageError

from sitespiders.errors import InputError
from sitespiders.history.location import get_history_url
from sitespiders.runner.outputs import MATCH_FILE_ROLE, Roles
from sitespiders.terminal.command import BaseCommand, print_lines

if TYPE_CHECKING:
    from sitespiders.comparison.matching.match_file import OfferReference

_PRODUCT_ID = re.compile(r"[0-9a-f]{16}")


class Command(BaseCommand):
    takes_files = False

    def syntax(self) -> str:
        return "[options] same|different A B"

    def short_desc(self) -> str:
        return "Record that two offers are, or are not, one product"

    def long_desc(self) -> str:
        return (
            f"{self.short_desc()}. A and B are each an offer's URL, a product's id, or keys such "
            "as '{site: voltaro, sku: 10442}'. Your price list's lines have the site price-list. "
            "The correction goes into matches.yaml, or MATCH_FILE, which every comparison obeys."
        )

    def list_inputs(self) -> Roles:
        return [(file, role) for file, role in super().list_inputs() if role != MATCH_FILE_ROLE]

    def list_outputs(self, opts: argparse.Namespace) -> Roles:
        from sitespiders.pipelines.report import get_match_file

        path = get_match_file(self.settings)
        return [*([(path, "match file")] if path else []), *super().list_outputs(opts)]

    def execute(self, args: list[str], opts: argparse.Namespace) -> None:
        from sitespiders.comparison.matching.corrections import Relation, record_correction
        from sitespiders.pipelines.report import get_match_file

        if len(args) != 3 or args[0] not in ("same", "different"):
            raise UsageError("Say same or different, and then name two offers.")
        if not (path := get_match_file(self.settings)):
            raise InputError("this command needs a match file, which an empty MATCH_FILE turns off")
        verdict: Relation = "same" if args[0] == "same" else "different"
        print_lines(record_correction(path, verdict, *map(self._read_offer, args[1:])))

    def _read_offer(self, argument: str) -> "OfferReference":
        from sitespiders.comparison.matching.corrections import parse_argument

        if not _PRODUCT_ID.fullmatch(argument):
            return parse_argument(argument)
        from sitespiders.history.products import name_product

        url = get_history_url(self.settings)
        if not (named := url and name_product(url, argument)):
            raise InputError(f"the history has no product {argument}; name an offer by its URL")
        return named
