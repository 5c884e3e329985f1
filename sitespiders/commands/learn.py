"""scrapy learn URL_OR_FILE"""

import argparse
import re
import shlex
from pathlib import Path
from typing import TYPE_CHECKING

from scrapy.exceptions import UsageError

from sitespiders.errors import InputError, SearchError, get_program_name
from sitespiders.terminal.command import BaseCommand, print_lines, print_warnings

if TYPE_CHECKING:
    from sitespiders.workflows.learn.proposal import Proposal
    from sitespiders.workflows.learn.sign_in import NeedsSession

_EXAMPLE_HINT = (
    "To settle it, copy one product from the page and run this again with "
    "--force --example name=... --example price=..."
)


class Command(BaseCommand):
    def syntax(self) -> str:
        return "[options] URL_OR_FILE"

    def short_desc(self) -> str:
        return "Write a shop's description from its home page or a page of results"

    def add_options(self, parser: argparse.ArgumentParser) -> None:
        super().add_options(parser)
        parser.add_argument("--query", help="a search that finds many products in the shop")
        parser.add_argument(
            "--example",
            action="append",
            default=[],
            metavar="FIELD=VALUE",
            help="the name, price or regular_price of one product, as the page shows it",
        )
        parser.add_argument("--render", action="store_true", help="load pages in Chromium")
        parser.add_argument("--name", metavar="ID", help="the site's id (default: its host)")
        parser.add_argument("--force", action="store_true", help="replace ID.yaml if it exists")

    def execute(self, args: list[str], opts: argparse.Namespace) -> None:
        from sitespiders.learning.listing import NeedsRendering

        if len(args) != 1:
            raise UsageError("Name one address or file. Put a query of several words in quotes.")
        try:
            self._learn(args[0], opts)
        except NeedsRendering as error:
            advice = "" if opts.render else " (give learn an address and --render)"
            raise SearchError(f"{error}{advice}") from None

    def _learn(self, source: str, opts: argparse.Namespace) -> None:
        from sitespiders.description.yaml_writer import resolve_description_path
        from sitespiders.learning.search.addresses import find_original_url
        from sitespiders.runner.fetcher import open_page
        from sitespiders.spiders.arguments import catalog_from
        from sitespiders.spiders.lists import as_url
        from sitespiders.urls import site_of
        from sitespiders.workflows.learn.saved_page import learn_saved_page
        from sitespiders.workflows.learn.shop import ShopLearner
        from sitespiders.workflows.learn.sign_in import (
            NeedsSession,
            SessionFetcher,
            learn_past_walls,
        )

        query = opts.query or None
        examples = _parse_examples(opts.example)
        folder = catalog_from(self.settings).folder
        if url := as_url(source):
            path = resolve_description_path(folder, opts.name or _make_site_id(url, ""), opts.force)
            fetcher = SessionFetcher(self.settings, url, path)
            learner = ShopLearner(fetcher, query, examples, opts.render)
            try:
                proposal = learn_past_walls(fetcher, learner.learn)
            except NeedsSession as wall:
                raise SearchError(_save_steps(wall, path, opts.force)) from None
        else:
            saved = open_page(source, self.settings, opts.render)
            site = opts.name or _make_site_id(find_original_url(saved), source)
            path = resolve_description_path(folder, site, opts.force)
            proposal = learn_saved_page(saved, query, examples)
        if opts.name and proposal.written.get("NAME") == site_of(proposal.page.url):
            proposal = proposal.with_keys({"NAME": opts.name})  # the shop doesn't say its own
        _save(proposal, path, opts.force)
        _print_proposal(proposal, path)


def _parse_examples(given: list[str]) -> dict[str, str]:
    examples: dict[str, str] = {}
    for text in given:
        field, has_value, value = text.partition("=")
        if not has_value:
            raise InputError(f"--example takes FIELD=VALUE, such as price=19.99, not {text!r}")
        if examples.setdefault(field.strip().lower(), value) != value:
            raise InputError(f"--example gives {field} twice; describe one product")
    return examples


def _make_site_id(url: str | None, file: str) -> str:
    from sitespiders.urls import site_and_port

    name = site_and_port(url) if url else Path(file.removesuffix(".gz")).stem
    return re.sub(r"[^\w.]+", "-", name).strip(".-")[:60] or "shop"


def _save(proposal: "Proposal", path: Path, force: bool) -> None:
    from sitespiders.description.yaml_loader import load_description
    from sitespiders.description.yaml_writer import save_description, to_yaml
    from sitespiders.learning.samples import save_sample

    comment = "\n".join(f"Check: {doubt}" for doubt in proposal.doubts)
    save_description(path.parent, path.stem, to_yaml(proposal.written, comment), force)
    save_sample(load_description(path), proposal.page, proposal.query)


def _save_steps(wall: "NeedsSession", path: Path, force: bool) -> str:
    """Write a description that has only the steps past a wall. Returns what to tell the user."""
    from sitespiders.description.yaml_writer import save_description, to_yaml

    advice = (
        f"Set {' and '.join(wall.variables)} in the environment, or put the values in SESSION.\n"
        "Then run the same command with --force, to learn the rest."
    )
    save_description(path.parent, path.stem, to_yaml(wall.written, f"TO DO: {advice}"), force)
    return f"{wall}. Wrote its steps to {path}.\n{advice}"


def _print_proposal(proposal: "Proposal", path: Path) -> None:
    from sitespiders.comparison.report.wording import count
    from sitespiders.terminal.rule_preview import confidence_line, row_lines

    is_catalogue = proposal.description.catalogue
    found = f"{proposal.explanation} The page gives {count(len(proposal.offers), 'row')}."
    rows = row_lines((is_catalogue and proposal.fitting_offers) or proposal.offers)
    checks = [f"Also read rightly: {'; '.join(proposal.checks)}."] if proposal.checks else []
    print_lines([found.strip(), "", *rows, "", *checks, confidence_line(proposal.confidence)])
    print_warnings([*proposal.doubts, *([_EXAMPLE_HINT] if proposal.needs_example else [])])
    search = f"search {shlex.quote(proposal.query or 'QUERY')} --sites {path.stem}"
    print_lines([f"Wrote {path} and its sample. Try: {get_program_name()} {search}"])
