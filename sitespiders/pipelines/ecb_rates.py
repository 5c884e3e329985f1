"""Keeps the European Central Bank's exchange rates fresh, for the runs that need them."""

import threading
import time
from collections.abc import Collection, Iterable, Sequence
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import replace
from hashlib import sha256
from http.client import HTTPException
from pathlib import Path
from urllib.request import ProxyHandler, Request, build_opener

from scrapy.settings import BaseSettings

from sitespiders import limits
from sitespiders.comparison.exchange_rates import (
    BankRates,
    Rates,
    load_bundled_rates,
    parse_bank_rates,
)
from sitespiders.errors import InputError
from sitespiders.formats.files import read_bytes, write_file
from sitespiders.items import Offer
from sitespiders.middlewares.cache.storage import get_cache_folder
from sitespiders.outcomes import SiteOutcome
from sitespiders.urls import is_web_url

ECB_URL = "https://www.ecb.europa.eu/stats/eurofxref/eurofxref-daily.xml"
_DAY_SECONDS = 24 * 60 * 60
_lock = threading.Lock()
# The time and the result of each file's last download, in case the cache can't be written.
_downloads: dict[Path, tuple[float, BankRates | None]] = {}


def get_rates_url(settings: BaseSettings) -> str:
    """Return where rates come from. An empty address turns downloads off."""
    url = settings["RATES_URL"]
    if url and not is_web_url(str(url)):
        raise InputError("RATES_URL must start with http:// or https://")
    return ECB_URL if url is None else str(url)


def refresh_rates(
    rates: Rates,
    settings: BaseSettings,
    offers: Sequence[Offer],
    outcomes: Iterable[SiteOutcome],
    other_currencies: Collection[str | None] = (),
) -> tuple[Rates, list[str]]:
    """Return `rates` with the bank's newest, and a warning if a download failed. This blocks.

    `other_currencies` are those that the offers will be compared in or with.
    """
    currencies = {offer.currency for offer in offers if offer.price}.union(other_currencies) - {
        None
    }
    url = get_rates_url(settings)
    if not url or len(currencies) < 2 or currencies <= {"EUR", *rates.own}:
        return rates, []
    public = {outcome.site for outcome in outcomes if outcome.is_public}
    of_public_shops = {offer.currency for offer in offers if offer.price and offer.site in public}
    may_download = bool(settings["RATES_URL"]) or len(of_public_shops - {None}) > 1
    path = get_cache_folder(settings) / f"rates-{sha256(url.encode()).hexdigest()[:16]}"
    warnings = []
    with _lock:
        if may_download and not _was_tried_today(path):
            warnings = _download_to(path, url, settings)
        bank = _load_stored(path)
    # The user's own source counts even where the package's rates are newer.
    if bank is None or (not settings["RATES_URL"] and bank.day < load_bundled_rates().day):
        return rates, warnings
    return replace(rates, bank=bank), warnings


def _was_tried_today(path: Path) -> bool:
    """Tell whether a download was tried within a day.

    A failure counts too: a machine that is offline should not wait at every run.
    """
    tried_at = _downloads[path][0] if path in _downloads else 0
    with suppress(OSError):
        tried_at = path.with_suffix(".tried").stat().st_mtime
    return abs(time.time() - tried_at) < _DAY_SECONDS


def _download_to(path: Path, url: str, settings: BaseSettings) -> list[str]:
    _downloads[path] = time.time(), None
    with suppress(InputError):
        write_file(path.with_suffix(".tried"), "")
    try:
        body = _download(url, settings)
        _downloads[path] = time.time(), parse_bank_rates(body)
    except (OSError, HTTPException, ValueError) as error:
        is_late = isinstance(error, TimeoutError)
        cause = (
            f"no answer within {limits.RATES_TIMEOUT_SECONDS} s" if is_late else _describe(error)
        )
        return [f"Exchange rates could not be refreshed ({cause}), so earlier ones are used."]
    with suppress(InputError):
        write_file(path, body)
    return []


def _describe(error: Exception) -> str:
    """Say what went wrong without the address, which may hold a key."""
    if isinstance(error, OSError):
        return str(getattr(error, "reason", error))
    return "the answer holds no rates in the bank's format"


def _download(url: str, settings: BaseSettings) -> bytes:
    """Download in a thread, since a socket's timeout bounds neither a look-up nor a slow body."""
    proxy, seconds = settings["HTTP_PROXY"], limits.RATES_TIMEOUT_SECONDS
    proxies = None if proxy is None else dict.fromkeys(("http", "https") if proxy else (), proxy)
    request = Request(url, headers={"User-Agent": settings["USER_AGENT"]})
    body: Future[bytes] = Future()

    def fetch() -> None:
        try:
            with build_opener(ProxyHandler(proxies)).open(request, timeout=seconds) as answer:
                body.set_result(answer.read(limits.RATES_MAX_BYTES))
        except (OSError, HTTPException, ValueError) as error:
            body.set_exception(error)

    threading.Thread(target=fetch, daemon=True).start()
    return body.result(seconds)


def _load_stored(path: Path) -> BankRates | None:
    try:
        return parse_bank_rates(read_bytes(path))
    except ValueError:
        return _downloads[path][1] if path in _downloads else None
