"""The hostile mode: which request meets which fault, and the replies that faults give."""

import gzip
from dataclasses import dataclass, replace
from functools import cache
from html import escape
from random import Random
from urllib.parse import urlencode

from sitespiders.demo.base_shop import ShopRequest, ShopResponse
from sitespiders.errors import unknown_name_message

TRANSIENT = (
    *("429", "503"),  # with Retry-After
    "reset",
    "stall",  # sends nothing, then closes
    "drip",  # sends the body in a hundred pieces
    "cut",  # closes after two thirds of the promised body
)
# Paging and calendar links are endless only at rate=1, where every page has the fault.
LASTING = (
    "redirect_loop",
    "endless_paging",  # offers a page after the last, and repeats the last rows there
    "calendar",  # links the page to itself for the next delivery day
    "gzip_bomb",  # 1 MiB that expands to 1 GiB
    "wrong_type",  # calls HTML application/octet-stream, and JSON text/html
    "deep_nesting",
    "bot_wall",  # with status 200
)
BOMB_MEBIBYTES = 1024
NESTING = 50_000


@dataclass(frozen=True)
class Hostility:
    """`rate` of the requests meet one of `faults`. A stall or a drip lasts `slow_seconds`."""

    seed: int
    rate: float = 0.2
    faults: tuple[str, ...] = TRANSIENT
    retry_after: int = 1
    slow_seconds: float = 30
    spare_robots: bool = True

    def __post_init__(self) -> None:
        for fault in self.faults:
            if fault not in TRANSIENT + LASTING:
                raise ValueError(unknown_name_message("fault", fault, TRANSIENT + LASTING))

    def fault_for(self, request: str, attempt: int) -> str | None:
        """A lasting fault meets every attempt at its request; others are drawn anew for each."""
        first = self._draw(request, 1)
        if first in LASTING:
            return first
        fault = self._draw(request, attempt)
        return fault if fault in TRANSIENT else None

    def _draw(self, request: str, attempt: int) -> str | None:
        dice = Random(f"{self.seed} {attempt} {request}")
        return dice.choice(sorted(self.faults)) if dice.random() < self.rate else None

    def spoil(
        self, reply: ShopResponse, fault: str, visit: ShopRequest, target: str
    ) -> ShopResponse:
        """The reply under a fault of content. Faults of the connection are the server's job."""
        match fault:
            case "429" | "503":
                wait = str(self.retry_after)
                return ShopResponse.notice("Busy", "Try again later.", int(fault), retry_after=wait)
            case "redirect_loop":
                return ShopResponse.notice("Moved", "This page has moved.", 307, location=target)
            case "bot_wall":
                text = "Checking your browser. Verify you are human to continue."
                return ShopResponse.notice("Just a moment...", text, 200)
            case "gzip_bomb":
                return replace(reply, body=_bomb(), headers={"Content-Encoding": "gzip"})
            case "wrong_type":
                wrong = "text/html" if _is_json(reply) else "application/octet-stream"
                return replace(reply, content_type=wrong)
            case "deep_nesting":
                return replace(reply, body=_nested(reply))
            case "calendar":
                return replace(reply, body=_with_calendar(reply.body, visit))
        return reply


def _is_json(reply: ShopResponse) -> bool:
    return reply.content_type == "application/json"


@cache
def _bomb() -> bytes:
    return gzip.compress(b" " * 2**20) * BOMB_MEBIBYTES


def _nested(reply: ShopResponse) -> bytes:
    if _is_json(reply):
        return b"[" * NESTING + reply.body + b"]" * NESTING
    return reply.body.replace(b"<body>", b"<body>" + b"<div>" * NESTING, 1)


def _with_calendar(body: bytes, visit: ShopRequest) -> bytes:
    """The same page again for each delivery day, for ever."""
    tomorrow = visit.params | {"day": str(visit.number("day", 0) + 1)}
    link = f'<a href="{escape(f"{visit.path}?{urlencode(tomorrow)}")}">Deliver a day later</a>'
    return body.replace(b"</body>", link.encode() + b"</body>", 1)
