"""scrapy serve"""

import argparse
import signal
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from scrapy.exceptions import UsageError
from scrapy.settings import BaseSettings

from sitespiders.terminal.command import BaseCommand

DEFAULT_PORT = 8700
_DEMO_NOTE = "The demo's shops and prices are invented. Their links work until this server stops."


class Command(BaseCommand):
    def syntax(self) -> str:
        return "[options]"

    def short_desc(self) -> str:
        return "Serve a search page and a JSON API for your shops"

    def add_options(self, parser: argparse.ArgumentParser) -> None:
        super().add_options(parser)
        parser.add_argument(
            "--host",
            default="127.0.0.1",
            help="where to listen; beyond loopback, set SITESPIDERS_TOKEN (default: %(default)s)",
        )
        parser.add_argument(
            "--port", type=int, default=DEFAULT_PORT, help="0 for any (default: %(default)s)"
        )
        parser.add_argument("--demo", action="store_true", help="start and serve the demo shops")

    def execute(self, args: list[str], opts: argparse.Namespace) -> None:
        if args:
            raise UsageError(f"Unknown argument {args[0]}")
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        with suppress(KeyboardInterrupt), ExitStack() as stack:
            self._serve(opts, stack)

    def _serve(self, opts: argparse.Namespace, stack: ExitStack) -> None:
        from sitespiders.web.access import Access
        from sitespiders.web.searcher import Searcher
        from sitespiders.web.server import Server, get_url, keep_warm, listen

        access = Access.from_settings(opts.host, self.settings)
        listener = stack.enter_context(listen(access, opts.port))
        hint = stack.enter_context(_run_demo_shops(self.settings)) if opts.demo else ""
        searcher = Searcher(self.settings)
        server = Server(searcher, access)
        stack.enter_context(keep_warm(searcher))
        print(get_url(listener), flush=True)
        print(f"{hint}The API is described at /openapi.json. Ctrl-C stops.", file=sys.stderr)
        server.run([listener])


@contextmanager
def _run_demo_shops(settings: BaseSettings) -> Iterator[str]:
    """Run the demo shops, with a history that lasts as long as they do. Gives a hint to print."""
    from sitespiders.demo import QUERY
    from sitespiders.demo.shop_server import serve_demo_shops

    with serve_demo_shops(settings), TemporaryDirectory(prefix="sitespiders-demo-") as folder:
        settings.set("HISTORY_URL", f"sqlite:///{Path(folder, 'history.sqlite')}", "spider")
        settings.set("REPORT_NOTE", _DEMO_NOTE, "spider")
        yield f'Try "{QUERY}". '
