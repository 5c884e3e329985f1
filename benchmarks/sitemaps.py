"""The memory of `crawl product` as its sitemap grows."""

import json
import os
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from tempfile import TemporaryDirectory

from sitespiders import limits

SIZES = (5_000, 50_000)
_PATH = "/products/steel-kettle-with-a-limescale-filter-"


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self) -> None:
        if self.path.startswith("/sitemap"):
            body = _build_sitemap(self.headers["Host"], *map(int, self.path.split("/")[2:]))
        else:
            body = _build_product(self.path.removeprefix(_PATH))
        self.send_response(200)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, format: str, *args: object) -> None:
        pass


def _build_sitemap(host: str, addresses: int, entry_bytes: int) -> bytes:
    entries = (f"<url><loc>http://{host}{_PATH}{n}</loc></url>" for n in range(addresses))
    return f"<urlset>{''.join(entry.ljust(entry_bytes) for entry in entries)}</urlset>".encode()


def _build_product(number: str) -> bytes:
    offer = {"@type": "Offer", "price": "19.99", "priceCurrency": "EUR"}
    markup = {"@type": "Product", "name": f"Kettle {number}", "sku": f"K{number}", "offers": offer}
    script = f'<script type="application/ld+json">{json.dumps(markup)}</script>'
    return f"<html>{script}<h1>Kettle {number}</h1></html>".encode()


def _crawl(sitemap: str, offers: int) -> float:
    """Return the peak megabytes of a crawl that must give so many offers."""
    arguments = [f"urls={sitemap}", "delay=0", "max_pages=100000", f"limit={offers}"]
    settings = ["ALLOW_PRIVATE=127.0.0.1", "HTTPCACHE_ENABLED=0", "HISTORY_URL="]
    options = [*(f"-a{given}" for given in arguments), *(f"-s{given}" for given in settings)]
    with TemporaryDirectory() as folder:
        command = [sys.executable, "-m", "sitespiders", "crawl", "product", *options, "-O", "o.jl"]
        process = subprocess.Popen(command, cwd=folder)
        _, process.returncode, usage = os.wait4(process.pid, 0)
        with Path(folder, "o.jl").open("rb") as lines:
            if process.returncode or sum(1 for _ in lines) != offers:
                raise SystemExit(f"{command} lost offers")
    return usage.ru_maxrss / (1024**2 if sys.platform == "darwin" else 1024)


def measure() -> dict[str, float]:
    with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as shop:
        threading.Thread(target=shop.serve_forever, daemon=True).start()
        base = f"http://127.0.0.1:{shop.server_port}/sitemap"
        figures = {f"MB for {size:,} addresses": _crawl(f"{base}/{size}/0", size) for size in SIZES}
        largest = f"{base}/{SIZES[-1]}/{limits.SITEMAP_MAX_BYTES // SIZES[-1]}"
        figures["MB for the first 100 pages of a 50 MB sitemap"] = _crawl(largest, 100)
        shop.shutdown()
    return figures
