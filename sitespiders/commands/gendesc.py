"""scrapy gendesc NAME: start a description, from a template or from a SpiTract file."""

import argparse
from pathlib import Path

from scrapy.exceptions import UsageError

from sitespiders import limits
from sitespiders.formats.files import read_text
from sitespiders.terminal.command import BaseCommand, print_warnings


class Command(BaseCommand):
    def syntax(self) -> str:
        return "[options] NAME"

    def short_desc(self) -> str:
        return "Write a description to edit, or convert one from Perl's WWW::SpiTract"

    def add_options(self, parser: argparse.ArgumentParser) -> None:
        super().add_options(parser)
        parser.add_argument(
            "--from-perl", metavar="FILE", type=Path, help="convert this SpiTract description"
        )
        parser.add_argument("--force", action="store_true", help="replace NAME.yaml if it exists")

    def execute(self, args: list[str], opts: argparse.Namespace) -> None:
        from sitespiders.description.yaml_writer import (
            render_template,
            resolve_description_path,
            save_description,
        )
        from sitespiders.spiders.arguments import catalog_from

        if len(args) != 1:
            raise UsageError("give one NAME, such as myshop")
        folder = catalog_from(self.settings).folder
        site = resolve_description_path(folder, args[0], opts.force).stem
        text = _convert_perl_file(opts.from_perl, site) if opts.from_perl else render_template(site)
        print(save_description(folder, site, text, opts.force))


def _convert_perl_file(file: Path, site: str) -> str:
    from sitespiders.description.perl import convert_perl
    from sitespiders.description.yaml_writer import to_yaml

    conversion = convert_perl(read_text(file, limits.YAML_MAX_BYTES), file, site)
    print_warnings(conversion.warnings)
    conversion.check()
    notes = [f"Converted from {file.name}.", *(f"TO DO: {text}" for text in conversion.warnings)]
    return to_yaml(conversion.document.data, "\n".join(notes))
