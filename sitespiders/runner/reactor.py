"""Twisted's reactor in a thread of its own, since it can be started only once in a process."""

import asyncio
import threading
from collections.abc import Coroutine
from concurrent.futures import Future
from typing import Any, TypeVar

from scrapy.utils.reactor import install_reactor, is_reactor_installed

from sitespiders import settings

Result = TypeVar("Result")

_lock = threading.Lock()
_started: list[Future[asyncio.AbstractEventLoop]] = []


def submit(work: Coroutine[Any, Any, Result]) -> Future[Result]:
    """Run `work` beside the reactor. Callable from any thread."""
    with _lock:
        if not _started:
            _started.append(Future())
            threading.Thread(target=_run, args=_started, name="sitespiders", daemon=True).start()
    return asyncio.run_coroutine_threadsafe(work, _started[0].result())


def _run(ready: Future[asyncio.AbstractEventLoop]) -> None:
    try:
        if is_reactor_installed():
            raise RuntimeError(
                "this process already has a Twisted reactor; run the `site` spider on it, "
                "or call sitespiders from another process"
            )
        install_reactor(
            "twisted.internet.asyncioreactor.AsyncioSelectorReactor", settings.ASYNCIO_EVENT_LOOP
        )
        from twisted.internet import reactor

        reactor.callWhenRunning(ready.set_result, asyncio.get_event_loop())
    except Exception as error:
        ready.set_exception(error)
    else:
        reactor.run(installSignalHandlers=False)  # type: ignore[misc, call-arg]
