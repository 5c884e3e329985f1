"""Giving each site to a node, and to another when that goes wrong."""

import asyncio
import signal
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field

import aiohttp

from sitespiders import limits
from sitespiders.errors import SearchError
from sitespiders.items import Offer
from sitespiders.outcomes import SiteOutcome, Status
from sitespiders.scrapyd.attempt import Attempt, JobLost
from sitespiders.scrapyd.node import Node, NodeError
from sitespiders.scrapyd.results import JobOutcome
from sitespiders.scrapyd.targets import Target

# These may be the node's own network. A shop that says no is not asked from another address.
_WORTH_ANOTHER_NODE = (Status.FAILED, Status.TIMED_OUT)


@dataclass
class SiteRun:
    """One site's attempts. `result` and `offers` are those of exactly one."""

    site: str
    arguments: Mapping[str, str]
    attempts: list[Attempt] = field(default_factory=list)
    setbacks: list[str] = field(default_factory=list)
    result: JobOutcome | None = None
    offers: list[Offer] = field(default_factory=list)
    is_over: bool = False

    @property
    def outcome(self) -> SiteOutcome:
        if self.result:
            return self.result.sites[0]
        cause = "; ".join(dict.fromkeys(self.setbacks))
        return SiteOutcome(site=self.site, status=Status.FAILED, cause=cause)


class Dispatch:
    def __init__(
        self, runs: Sequence[SiteRun], settings: Mapping[str, str], tell: Callable[[str], None]
    ) -> None:
        self.runs = runs
        self.settings = settings
        self.tell = tell
        self.problems: list[str] = []
        self.was_interrupted = False
        # The usable nodes, with how many jobs each has.
        self._loads: dict[Node, int] = {}

    async def run(self, targets: Sequence[Target]) -> None:
        # Connections are limited for each node, so that one that hangs holds up no other.
        connector = aiohttp.TCPConnector(limit=0, limit_per_host=20)
        async with aiohttp.ClientSession(connector=connector) as session:
            work = asyncio.create_task(self._work([Node(each, session) for each in targets]))
            with _cancelled_by_signals(work):
                try:
                    await work
                except asyncio.CancelledError:
                    self.was_interrupted = True
                finally:
                    await asyncio.gather(*(self._stop(r) for r in self.runs if not r.is_over))

    async def _work(self, nodes: list[Node]) -> None:
        loads = await asyncio.gather(*map(self._load_of, nodes))
        self._loads = {node: n for node, n in zip(nodes, loads, strict=True) if n is not None}
        if not self._loads:
            raise SearchError("no Scrapyd node can be used")
        await asyncio.gather(*map(self._read_site, self.runs))

    async def _load_of(self, node: Node) -> int | None:
        try:
            return await node.check()
        except NodeError as error:
            self._note(f"Node {node.name} ({node.target.url}) is skipped: {error}")
            return None

    async def _read_site(self, run: SiteRun) -> None:
        nodes = list(self._loads)
        while nodes and len(run.attempts) < limits.DISPATCH_MAX_ATTEMPTS:
            nodes = await self._attempt(run, min(nodes, key=self._loads.__getitem__))
        run.is_over = True
        if run.result and len(run.attempts) > 1:
            setbacks = "; ".join(dict.fromkeys(run.setbacks))
            self.problems.append(f"{run.site} took {len(run.attempts)} attempts ({setbacks})")

    async def _attempt(self, run: SiteRun, node: Node) -> list[Node]:
        """Gives the nodes on which it makes sense to try again."""
        attempt = Attempt(node)
        run.attempts.append(attempt)
        self.tell(f"{run.site}: sent to {node.name} as job {attempt.job}")
        self._loads[node] += 1
        try:
            setback = self._take(run, *await attempt.run(run.arguments, self.settings))
        except (NodeError, JobLost) as error:
            if isinstance(error, NodeError) and self._loads.pop(node, None) is not None:
                self._note(f"Node {node.name} ({node.target.url}) was lost: {error}")
            self._set_back(run, node, str(error))
            await attempt.cancel("KILL")  # two jobs at one shop would halve its DELAY
            return self._untried(run) or list(self._loads)
        finally:
            if node in self._loads:
                self._loads[node] -= 1
        if setback:
            self._set_back(run, node, setback)
            return self._untried(run)
        self.tell(f"{run.site}: done on {node.name}")
        return []

    def _take(self, run: SiteRun, outcome: JobOutcome, offers: list[Offer]) -> str | None:
        """Keep what the job found. Gives the reason, if another node may do better."""
        if outcome.error or len(outcome.sites) != 1:
            return outcome.error or "the job did not read exactly one site"
        run.result, run.offers = outcome, offers
        site = run.outcome
        if site.was_read or site.status not in _WORTH_ANOTHER_NODE:
            return None
        return site.cause or str(site.status)

    def _untried(self, run: SiteRun) -> list[Node]:
        tried = {attempt.node for attempt in run.attempts}
        return [node for node in self._loads if node not in tried]

    def _set_back(self, run: SiteRun, node: Node, cause: str) -> None:
        run.setbacks.append(f"on {node.name}: {cause}")
        self.tell(f"{run.site}: failed {run.setbacks[-1]}")

    async def _stop(self, run: SiteRun) -> None:
        run.setbacks.append("stopped before the shop was read")
        if run.attempts and not await (last := run.attempts[-1]).cancel("INT"):
            self.problems.append(f"Job {last.job} on {last.node.name} could not be cancelled.")

    def _note(self, problem: str) -> None:
        self.problems.append(problem)
        self.tell(problem)


@contextmanager
def _cancelled_by_signals(task: asyncio.Task[None]) -> Iterator[None]:
    def cancel(*_: object) -> None:
        task.get_loop().call_soon_threadsafe(task.cancel)

    before = {each: signal.signal(each, cancel) for each in (signal.SIGINT, signal.SIGTERM)}
    try:
        yield
    finally:
        for each, handler in before.items():
            signal.signal(each, handler)
