"""Cut every body at PAGE_MAX_BYTES, counted after decompression, and flag one that broke off."""

import logging
import sys
import zlib
from typing import Self
from weakref import WeakKeyDictionary

import brotli
from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.downloadermiddlewares.retry import get_retry_request
from scrapy.exceptions import StopDownload
from scrapy.http import Response
from scrapy.http.request import NO_CALLBACK
from scrapy.responsetypes import responsetypes

from sitespiders import limits
from sitespiders.extraction.sitemaps import MAX_START_BYTES, is_sitemap
from sitespiders.formats.scalars import parse_number
from sitespiders.outcomes import Status
from sitespiders.page.truncation import CUT, ENDS_OPEN, detect_break
from sitespiders.spiders.failures import PageRefused
from sitespiders.urls import without_secrets

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

logger = logging.getLogger(__name__)

_GZIP_MAGIC = b"\x1f\x8b\x08"


class BodyLimitMiddleware:
    """Decompresses and cuts bodies. Scrapy's can refuse a large body, but not keep its start."""

    def __init__(self, crawler: Crawler) -> None:
        self.crawler = crawler
        given = parse_number("PAGE_MAX_BYTES", crawler.settings["PAGE_MAX_BYTES"], int, least=1)
        self.limit = given or limits.PAGE_MAX_BYTES
        self.received: WeakKeyDictionary[Request, int] = WeakKeyDictionary()
        self.starts: WeakKeyDictionary[Request, bytes] = WeakKeyDictionary()
        crawler.signals.connect(self.count_bytes, signals.bytes_received)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    def count_bytes(self, data: bytes, request: Request) -> None:
        self.received[request] = self.received.get(request, 0) + len(data)
        if len(start := self.starts.get(request, b"")) < MAX_START_BYTES:
            start = self.starts[request] = start + data[:MAX_START_BYTES]
        received = self.received[request]
        if received > self.limit and received > self._get_limit(request, start):
            raise StopDownload(fail=False)

    def _get_limit(self, request: Request, start: bytes) -> int:
        """Return the most bytes of a body that starts so. A sitemap may be larger than a page."""
        if request.meta.get("may_be_sitemap") and (
            start.startswith(_GZIP_MAGIC) or is_sitemap(start)
        ):
            return max(self.limit, limits.SITEMAP_MAX_BYTES)
        return self.limit

    def process_request(self, request: Request) -> None:
        request.headers.setdefault("Accept-Encoding", "gzip, deflate, br, zstd")

    def process_response(self, request: Request, response: Response) -> Request | Response:
        self.received.pop(request, None)
        self.starts.pop(request, None)
        decoded = self._decode_and_cut(request, response)
        if isinstance(decoded, Request) or CUT in decoded.flags or decoded.status != 200:
            return decoded
        if request.callback is NO_CALLBACK or "cached" in decoded.flags:
            return decoded
        # A compressed stream marks its own end.
        is_length_known = decoded is not response or "partial" not in response.flags
        flag = ENDS_OPEN if "dataloss" in response.flags else detect_break(decoded, is_length_known)
        return self._retry_or_flag(request, decoded, flag) if flag else decoded

    def _retry_or_flag(self, request: Request, response: Response, flag: str) -> Request | Response:
        """Try once more, and no oftener: some shops send every page like this."""
        assert self.crawler.spider
        if not request.meta.get("broke_off_before") and (
            again := get_retry_request(request, spider=self.crawler.spider, reason=flag)
        ):
            again.meta["broke_off_before"] = True
            return again
        self.crawler.stats.inc_value("pages/broke_off")
        body = _up_to_last_tag(response.body, len(response.body))
        return response.replace(body=body, flags=[*response.flags, flag])

    def _decode_and_cut(self, request: Request, response: Response) -> Request | Response:
        try:
            body, is_cut = self._decode(response, limit := self.limit)
            if is_cut and self._get_limit(request, body) > limit:
                body, is_cut = self._decode(response, limit := self._get_limit(request, body))
        except (EOFError, zlib.error, brotli.error, zstd.ZstdError) as error:
            assert self.crawler.spider
            if again := get_retry_request(request, spider=self.crawler.spider, reason=error):
                return again
            raise PageRefused(Status.FAILED, f"the page can't be decompressed: {error}") from None
        if is_cut:
            url = without_secrets(response.url)
            name = "PAGE_MAX_BYTES" if limit == self.limit else "a sitemap's limit"
            logger.warning("%s was cut at %s (%d bytes)", url, name, limit)
            self.crawler.stats.inc_value("pages/cut")
            body = _up_to_last_tag(body, limit)
        elif body is response.body:
            return response
        headers = response.headers.copy()
        headers.pop("Content-Encoding", None)
        kind = responsetypes.from_args(headers=headers, body=body)
        flags = [*response.flags, CUT] if is_cut else response.flags
        return kind(response.url, response.status, headers, body, flags, response.request)

    def _decode(self, response: Response, limit: int) -> tuple[bytes, bool]:
        """Return the decompressed body, and whether it is over the limit or was stopped there."""
        stated = b",".join(response.headers.getlist("Content-Encoding")).lower()
        body, is_cut = response.body, "download_stopped" in response.flags
        # The last is for a packed file, such as sitemap.xml.gz.
        for encoding in (*reversed(stated.replace(b",", b" ").split()), None):
            if body and (encoding or body.startswith(_GZIP_MAGIC)):
                body, has_ended = _decompress(body, encoding or b"gzip", limit + 1)
                is_cut = is_cut or len(body) > limit
                if not (has_ended or is_cut):
                    raise EOFError("it broke off before its end")
        return body, is_cut or len(body) > limit


def _up_to_last_tag(body: bytes, max_bytes: int) -> bytes:
    """Cut back to the end of a tag: half of a number would be a wrong price."""
    return body[: body.rfind(b">", 0, max_bytes) + 1 or max_bytes]


def _decompress(body: bytes, encoding: bytes, max_bytes: int) -> tuple[bytes, bool]:
    """Decompress up to about `max_bytes`, and tell whether the stream came to its end."""
    if encoding == b"br":
        reader = brotli.Decompressor()
        return reader.process(body, output_buffer_limit=max_bytes), reader.is_finished()
    if encoding not in (b"gzip", b"x-gzip", b"deflate", b"zstd"):
        return body, True
    has_header = body.startswith(_GZIP_MAGIC) or int.from_bytes(body[:2]) % 31 == 0
    window = zlib.MAX_WBITS + 32 if has_header else -zlib.MAX_WBITS
    output, magic = bytearray(), body[:2]
    while True:  # a stream may be several, one after the other
        reader = zstd.ZstdDecompressor() if encoding == b"zstd" else zlib.decompressobj(window)
        output += reader.decompress(body, max_bytes - len(output))
        body = reader.unused_data
        if len(output) >= max_bytes or not body.startswith(magic):
            return bytes(output), reader.eof
