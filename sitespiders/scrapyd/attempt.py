"""One job on one node, from scheduling it to holding its offers."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Mapping
from contextlib import suppress
from typing import TypeVar
from uuid import uuid4

from sitespiders import limits
from sitespiders.items import Offer
from sitespiders.scrapyd import results
from sitespiders.scrapyd.node import Node, NodeError
from sitespiders.scrapyd.results import JobOutcome, State

POLL_SECONDS = 0.5
_CANCEL_SECONDS = 3

Answer = TypeVar("Answer")


class JobLost(Exception):
    """The node answers, but the job left no whole result."""


class Attempt:
    def __init__(self, node: Node) -> None:
        self.node = node
        self.job = f"{results.DISPATCHED}{uuid4().hex}"
        self.latest: JobOutcome | None = None

    async def run(
        self, arguments: Mapping[str, str], settings: Mapping[str, str]
    ) -> tuple[JobOutcome, list[Offer]]:
        await self.node.schedule(self.job, arguments, settings)
        outcome = await self._final_outcome()
        if outcome.state == State.CANCELLED:
            raise JobLost("the job was cancelled")
        return outcome, [] if outcome.error else await self._offers(outcome)

    async def cancel(self, signal: str) -> bool:
        with suppress(NodeError, TimeoutError):
            await asyncio.wait_for(self.node.cancel(self.job, signal), _CANCEL_SECONDS)
            return True
        return False

    async def _final_outcome(self) -> JobOutcome:
        last_sign_of_life = time.monotonic()
        while True:
            await asyncio.sleep(POLL_SECONDS)
            # In this order: once Scrapyd says "finished", the outcome is the job's last word.
            status = await _patiently(lambda: self.node.status(self.job))
            outcome = None if status == "pending" else await _patiently(self._outcome)
            if outcome and outcome.state != State.RUNNING:
                return outcome
            if status not in ("pending", "running"):
                raise JobLost(self._why_it_ended(status, outcome))
            if status == "pending" or (outcome and outcome != self.latest):
                self.latest, last_sign_of_life = outcome, time.monotonic()
            elif time.monotonic() - last_sign_of_life > limits.JOB_SILENCE_SECONDS:
                raise JobLost(f"the job hung for {limits.JOB_SILENCE_SECONDS} seconds")

    async def _outcome(self) -> JobOutcome | None:
        with suppress(ValueError):  # Scrapyd may send a file that was replaced under it
            return JobOutcome.from_json(await self.node.result(self.job, results.OUTCOME) or b"")
        return None

    def _why_it_ended(self, status: str | None, outcome: JobOutcome | None) -> str:
        if status is None:
            return "Scrapyd no longer knows the job"
        if outcome:
            return f"the job crashed; see {self.node.log_url(self.job)}"
        return "the job left no outcome; see Scrapyd's own log, and that its logs_dir is set"

    async def _offers(self, outcome: JobOutcome) -> list[Offer]:
        feed = await _patiently(lambda: self.node.result(self.job, results.OFFERS))
        try:
            offers = await asyncio.to_thread(_parsed, feed or b"")
        except (ValueError, TypeError):
            raise JobLost(f"the job's {results.OFFERS} is damaged") from None
        if len(offers) != (expected := sum(site.offers for site in outcome.sites)):
            raise JobLost(f"the job found {expected} offers, but left {len(offers)}")
        return offers


def _parsed(feed: bytes) -> list[Offer]:
    return [results.offer_of(line) for line in feed.splitlines()]


async def _patiently(ask: Callable[[], Awaitable[Answer]]) -> Answer:
    """A dropped connection or a quick restart is not yet a lost node."""
    deadline = time.monotonic() + limits.NODE_SILENCE_SECONDS
    while True:
        try:
            return await ask()
        except NodeError:
            if time.monotonic() >= deadline:
                raise
        await asyncio.sleep(POLL_SECONDS)
