"""Giving each site to a node as one job, and to another node when that goes wrong."""

import asyncio
import signal
import time
from collections.abc import Awaitable, Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from typing import TypeVar
from uuid import uuid4

import aiohttp

from sitespiders import limits
from sitespiders.errors import SearchError
from sitespiders.items import Offer
from sitespiders.outcomes import SiteOutcome, Status
from sitespiders.runner.result import CrawlResult
from sitespiders.scrapyd.client import Node, NodeError, Target
from sitespiders.scrapyd.job import (
    DISPATCH_PREFIX,
    OFFERS_FILE,
    OUTCOME_FILE,
    JobOutcome,
    JobState,
    offer_from_line,
)

POLL_SECONDS = 0.5
_CANCEL_SECONDS = 3
# These may be the node's own network. A shop that says no is not asked from another address.
_WORTH_ANOTHER_NODE = (Status.FAILED, Status.TIMED_OUT)

Answer = TypeVar("Answer")


class JobLost(Exception):
    """The node answers, but the job left no whole result."""


class RemoteJob:
    """One job on one node, from scheduling it to holding its offers."""

    def __init__(self, node: Node) -> None:
        self.node = node
        self.id = f"{DISPATCH_PREFIX}{uuid4().hex}"
        self.latest: JobOutcome | None = None

    async def run(
        self, arguments: Mapping[str, str], settings: Mapping[str, str]
    ) -> tuple[JobOutcome, list[Offer]]:
        await self.node.schedule(self.id, arguments, settings)
        outcome = await self._wait_for_outcome()
        if outcome.state == JobState.CANCELLED:
            raise JobLost("the job was cancelled")
        return outcome, [] if outcome.error else await self._fetch_offers(outcome)

    async def cancel(self, signal: str) -> bool:
        with suppress(NodeError, TimeoutError):
            await asyncio.wait_for(self.node.cancel(self.id, signal), _CANCEL_SECONDS)
            return True
        return False

    async def _wait_for_outcome(self) -> JobOutcome:
        last_sign_of_life = time.monotonic()
        while True:
            await asyncio.sleep(POLL_SECONDS)
            # In this order: once Scrapyd says "finished", the outcome is the job's last word.
            status = await _with_retries(lambda: self.node.status(self.id))
            outcome = None if status == "pending" else await _with_retries(self._fetch_outcome)
            if outcome and outcome.state != JobState.RUNNING:
                return outcome
            if status not in ("pending", "running"):
                raise JobLost(self._explain_end(status, outcome))
            if status == "pending" or (outcome and outcome != self.latest):
                self.latest, last_sign_of_life = outcome, time.monotonic()
            elif time.monotonic() - last_sign_of_life > limits.JOB_SILENCE_SECONDS:
                raise JobLost(f"the job hung for {limits.JOB_SILENCE_SECONDS} seconds")

    async def _fetch_outcome(self) -> JobOutcome | None:
        with suppress(ValueError):  # Scrapyd may send a file that was replaced under it
            return JobOutcome.from_json(await self.node.fetch_result(self.id, OUTCOME_FILE) or b"")
        return None

    def _explain_end(self, status: str | None, outcome: JobOutcome | None) -> str:
        if status is None:
            return "Scrapyd no longer knows the job"
        if outcome:
            return f"the job crashed; see {self.node.log_url(self.id)}"
        return "the job left no outcome; see Scrapyd's own log, and that its logs_dir is set"

    async def _fetch_offers(self, outcome: JobOutcome) -> list[Offer]:
        feed = await _with_retries(lambda: self.node.fetch_result(self.id, OFFERS_FILE)) or b""
        try:
            offers = await asyncio.to_thread(lambda: list(map(offer_from_line, feed.splitlines())))
        except (ValueError, TypeError):
            raise JobLost(f"the job's {OFFERS_FILE} is damaged") from None
        if len(offers) != (expected := sum(site.offers for site in outcome.sites)):
            raise JobLost(f"the job found {expected} offers, but left {len(offers)}")
        return offers


@dataclass
class SiteTask:
    """One site to read, and the jobs that tried. `result` and `offers` are those of one job."""

    site: str
    arguments: Mapping[str, str]
    jobs: list[RemoteJob] = field(default_factory=list)
    failures: list[str] = field(default_factory=list)
    result: JobOutcome | None = None
    offers: list[Offer] = field(default_factory=list)
    is_done: bool = False

    @property
    def outcome(self) -> SiteOutcome:
        if self.result:
            return self.result.sites[0]
        if not self.is_done and self.jobs and (latest := self.jobs[-1].latest) and latest.sites:
            return latest.sites[0]
        return SiteOutcome(site=self.site, status=Status.FAILED, cause=self.failures_text)

    @property
    def failures_text(self) -> str:
        return "; ".join(dict.fromkeys(self.failures))


class Dispatcher:
    """Runs the tasks on the nodes. `on_event` gets a line when a job is sent, fails or ends."""

    def __init__(
        self,
        tasks: Sequence[SiteTask],
        settings: Mapping[str, str],
        on_event: Callable[[str], None],
    ) -> None:
        self.tasks = tasks
        self.settings = settings
        self.on_event = on_event
        self.problems: list[str] = []
        self._was_interrupted = False
        # The usable nodes, with how many jobs each has.
        self._loads: dict[Node, int] = {}

    async def run(self, targets: Sequence[Target]) -> None:
        # Connections are limited for each node, so that one that hangs holds up no other.
        connector = aiohttp.TCPConnector(limit=0, limit_per_host=20)
        async with aiohttp.ClientSession(connector=connector) as session:
            nodes = [Node(target, session) for target in targets]
            work = asyncio.create_task(self._run_tasks(nodes))
            with _cancelled_by_signals(work):
                try:
                    await work
                except asyncio.CancelledError:
                    self._was_interrupted = True
                finally:
                    unfinished = [task for task in self.tasks if not task.is_done]
                    await asyncio.gather(*map(self._stop, unfinished))

    def get_result(self) -> CrawlResult:
        """Return the jobs' results as that of one crawl, without the offers."""
        results = [task.result for task in self.tasks if task.result]
        problems = [*self.problems, *(problem for job in results for problem in job.problems)]
        return CrawlResult(
            outcomes=[task.outcome for task in self.tasks],
            problems=list(dict.fromkeys(problems)),
            is_broken=any(task.is_done and not task.result for task in self.tasks),
            was_interrupted=self._was_interrupted,
            pending=frozenset(task.site for task in self.tasks if not task.is_done),
        )

    def get_node_names(self) -> dict[str, str]:
        """Return the node that each site was last sent to."""
        return {task.site: task.jobs[-1].node.name for task in self.tasks if task.jobs}

    async def _run_tasks(self, nodes: list[Node]) -> None:
        loads = zip(nodes, await asyncio.gather(*map(self._check_node, nodes)), strict=True)
        self._loads = {node: load for node, load in loads if load is not None}
        if not self._loads:
            raise SearchError("no Scrapyd node can be used")
        await asyncio.gather(*map(self._run_task, self.tasks))

    async def _check_node(self, node: Node) -> int | None:
        try:
            return await node.check()
        except NodeError as error:
            self._add_problem(f"Node {node.name} ({node.target.url}) is skipped: {error}")
            return None

    async def _run_task(self, task: SiteTask) -> None:
        nodes = list(self._loads)
        while nodes and len(task.jobs) < limits.DISPATCH_MAX_ATTEMPTS:
            nodes = await self._run_job(task, min(nodes, key=self._loads.__getitem__))
        task.is_done = True
        if task.result and (attempts := len(task.jobs)) > 1:
            self.problems.append(f"{task.site} took {attempts} attempts ({task.failures_text})")

    async def _run_job(self, task: SiteTask, node: Node) -> list[Node]:
        """Try the task on `node`. Returns the nodes on which it makes sense to try again."""
        job = RemoteJob(node)
        task.jobs.append(job)
        self.on_event(f"{task.site}: sent to {node.name} as job {job.id}")
        self._loads[node] += 1
        try:
            failure = self._keep_result(task, *await job.run(task.arguments, self.settings))
        except (NodeError, JobLost) as error:
            if isinstance(error, NodeError) and self._loads.pop(node, None) is not None:
                self._add_problem(f"Node {node.name} ({node.target.url}) was lost: {error}")
            self._add_failure(task, node, str(error))
            await job.cancel("KILL")  # two jobs at one shop would halve its DELAY
            return self._untried_nodes(task) or list(self._loads)
        finally:
            if node in self._loads:
                self._loads[node] -= 1
        if failure:
            self._add_failure(task, node, failure)
            return self._untried_nodes(task)
        self.on_event(f"{task.site}: done on {node.name}")
        return []

    def _keep_result(self, task: SiteTask, outcome: JobOutcome, offers: list[Offer]) -> str | None:
        """Keep what the job found. Returns the reason, if another node may do better."""
        if outcome.error or len(outcome.sites) != 1:
            return outcome.error or "the job did not read exactly one site"
        task.result, task.offers = outcome, offers
        site = task.outcome
        if site.was_read or site.status not in _WORTH_ANOTHER_NODE:
            return None
        return site.cause or str(site.status)

    def _untried_nodes(self, task: SiteTask) -> list[Node]:
        tried = {job.node for job in task.jobs}
        return [node for node in self._loads if node not in tried]

    def _add_failure(self, task: SiteTask, node: Node, cause: str) -> None:
        task.failures.append(f"on {node.name}: {cause}")
        self.on_event(f"{task.site}: failed {task.failures[-1]}")

    def _add_problem(self, problem: str) -> None:
        self.problems.append(problem)
        self.on_event(problem)

    async def _stop(self, task: SiteTask) -> None:
        task.is_done = True
        task.failures.append("stopped before the shop was read")
        if task.jobs and not await (last := task.jobs[-1]).cancel("INT"):
            self.problems.append(f"Job {last.id} on {last.node.name} could not be cancelled.")


async def _with_retries(call: Callable[[], Awaitable[Answer]]) -> Answer:
    """Repeat a call for a while: a dropped connection or a quick restart is not a lost node."""
    deadline = time.monotonic() + limits.NODE_SILENCE_SECONDS
    while True:
        try:
            return await call()
        except NodeError:
            if time.monotonic() >= deadline:
                raise
        await asyncio.sleep(POLL_SECONDS)


@contextmanager
def _cancelled_by_signals(task: asyncio.Task[None]) -> Iterator[None]:
    def cancel(*_: object) -> None:
        task.get_loop().call_soon_threadsafe(task.cancel)

    before = {number: signal.signal(number, cancel) for number in (signal.SIGINT, signal.SIGTERM)}
    try:
        yield
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
