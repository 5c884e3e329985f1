"""A daily watch over shops whose true events are known. docs/benchmarks.md gives the method."""

import io
import json
import re
import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, closing, redirect_stderr, redirect_stdout
from dataclasses import dataclass, field
from decimal import Decimal
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from benchmarks.alerts import truth
from benchmarks.alerts.shops import FRONTS, Server, running_server
from benchmarks.alerts.truth import Event, Shop
from sitespiders.history.alerts.watch_list import load_watches
from sitespiders.runner.configuration import load_settings
from sitespiders.workflows.watch import WatchRun

DAYS = 60
SEEDS = range(5)
SETTINGS = {
    "ALLOW_PRIVATE": "127.0.0.1",
    "DOWNLOAD_DELAY": 0,
    # A day lasts under a second here, so a cached page or a pause would outlast it.
    "HTTPCACHE_ENABLED": False,
    "RETRY_ENABLED": False,
    "RATES": f"GBP={truth.POUNDS_A_EURO}",
}
_ALERT = re.compile(
    r"(.*): (?:about .*, )?(under|down|back) .*\n(?:[£€]([\d,.]+)|no price shown) at (\S+),"
)
_VANISHED = """SELECT id, vanished_at, site, name, (SELECT price FROM prices WHERE offer_id = id
AND price IS NOT NULL ORDER BY first_seen DESC) FROM offers WHERE vanished_at IS NOT NULL"""


class Claim(NamedTuple):
    """An alert that arrived, or an offer that the history marked as vanished."""

    shop: str
    kind: str
    name: str
    price: Decimal | None
    day: int


@dataclass
class Score:
    events: int = 0
    # Not told by the second sound run.
    missed: list[Event] = field(default_factory=list)
    false_alerts: list[Claim] = field(default_factory=list)
    repeated_alerts: list[Claim] = field(default_factory=list)
    false_vanishings: list[Claim] = field(default_factory=list)

    @property
    def share_told(self) -> float:
        return 1 - len(self.missed) / self.events


def measure() -> dict[str, float]:
    scores = [score_claims(*simulate(seed, DAYS)) for seed in SEEDS]
    events = sum(score.events for score in scores)
    return {
        "true events": events,
        "told within two sound runs": 1 - sum(len(score.missed) for score in scores) / events,
        "false alerts": sum(len(score.false_alerts) for score in scores),
        "repeated alerts": sum(len(score.repeated_alerts) for score in scores),
        "false vanishings": sum(len(score.false_vanishings) for score in scores),
    }


def simulate(seed: int, days: int) -> tuple[list[Event], list[Claim]]:
    """Run the watch once a day. Returns what happened, and what the watch said."""
    rng = Random(seed)
    hook_is_down = [day < days - 2 and rng.random() < 0.05 for day in range(days)]
    shops = [truth.build_shop(name, x.habits, hook_is_down, rng) for name, x in FRONTS.items()]
    claims: list[Claim] = []
    with ExitStack() as stack:
        folder = Path(stack.enter_context(TemporaryDirectory()))
        hook = stack.enter_context(running_server())
        servers = {shop.name: stack.enter_context(running_server()) for shop in shops}
        _write_files(folder, shops, servers, hook)
        vanished: set[object] = set()
        for day in range(days):
            hook.is_down = hook_is_down[day]
            for shop in shops:
                servers[shop.name].front = FRONTS[shop.name](shop, day, seed)
            run_watch(folder / "watch.yaml", f"sqlite:///{folder}/history.db")
            claims += _read_alerts(hook, day)
            claims += _read_vanished(folder / "history.db", vanished, day)
    return [event for shop in shops for event in truth.list_events(shop, hook_is_down)], claims


def run_watch(watch_list: Path, history_url: str) -> None:
    """Do what the `watch` command does, without the second that a process takes to start."""
    with redirect_stdout(io.StringIO()), redirect_stderr(io.StringIO()):
        WatchRun(history_url, load_settings(SETTINGS)).check(*load_watches(watch_list))


def score_claims(events: list[Event], claims: list[Claim]) -> Score:
    """Match each claim to one event that has happened: the same shop, kind, goods and price."""
    score, untold = Score(len(events)), sorted(events, key=lambda event: event.day)
    for claim in claims:
        fitting = [event for event in events if _fits(claim, event)]
        if match := next((event for event in untold if event in fitting), None):
            untold.remove(match)
            score.missed += [match] * (claim.day > match.due)
        elif claim.kind == "vanished":
            score.false_vanishings.append(claim)
        else:
            (score.repeated_alerts if fitting else score.false_alerts).append(claim)
    score.missed += untold
    return score


def _fits(claim: Claim, event: Event) -> bool:
    # A restock is true even where the page shows no price.
    price = claim.price or (event.price if claim.kind == "back" else None)
    is_same = (claim.shop, claim.kind, price) == (event.shop, event.kind, event.price)
    return is_same and event.day <= claim.day and event.model.lower() in claim.name.lower()


def _write_files(folder: Path, shops: list[Shop], servers: dict[str, Server], hook: Server) -> None:
    conditions = {"under": f"{truth.LIMIT} GBP", "drop": f"{truth.DROP_PERCENT}%"}
    subjects: list[dict[str, Any]] = [{"query": "lamp", "sites": []}]
    for shop in shops:
        origin = f"http://{servers[shop.name].host}"
        if shop.habits.is_watched_by_url:
            subjects += [{"url": f"{origin}/item-{x.address}"} for x in shop.listings[0]]
        else:
            search = {"QHANDL": f"{origin}/find", "KEY": "q", "CURRENCY": shop.habits.currency}
            description = json.dumps(search | FRONTS[shop.name].description)
            (folder / f"{shop.name}.yaml").write_text(description)
            subjects[0]["sites"].append(f"{shop.name}.yaml")
    watches = [subject | conditions | {"back_in_stock": True} for subject in subjects]
    watch_list = {"notify": f"json://{hook.host}/", "watches": watches}
    (folder / "watch.yaml").write_text(json.dumps(watch_list))


def _read_alerts(hook: Server, day: int) -> Iterator[Claim]:
    while hook.received:
        for alert in hook.received.pop(0)["message"].split("\n\n"):
            if parts := _ALERT.match(alert):
                name, kind, price, shop = parts.groups()
                shop = shop if shop in FRONTS else "productpages"
                yield Claim(shop, kind, name, price and Decimal(price.replace(",", "")), day)
            else:
                yield Claim("", "unreadable", alert, None, day)


def _read_vanished(store: Path, known: set[object], day: int) -> Iterator[Claim]:
    with closing(sqlite3.connect(store)) as connection:
        for offer_id, at, site, name, price in connection.execute(_VANISHED).fetchall():
            if (offer_id, at) not in known:
                known.add((offer_id, at))
                yield Claim(site, "vanished", name or "", price and Decimal(price), day)
