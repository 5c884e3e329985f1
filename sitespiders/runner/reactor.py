"""Twisted's reactor in a thread of its own, since it can be started only once in a process."""

import asyncio
import threading
from collections.abc import Coroutine
from concurrent.futures import Future
from typing import Any, TypeVar

from scrapy.utils.reactor import install_reactor, is_reactor_installed

from sitespiders import settings

Result = TypeVar("Result")

_REACTOR = "twisted.internet.asyncioreactor.AsyncioSelectorReactor"
# What a crawl on this reactor must be told, whichever one its project asks for.
SETTINGS: dict[str, Any] = {
    "ASYNCIO_EVENT_LOOP": None,
    "TWISTED_REACTOR": _REACTOR,
    "TWISTED_REACTOR_ENABLED": True,
}

_lock = threading.Lock()
_loop: Future[asyncio.AbstractEventLoop] | None = None


def submit(work: Coroutine[Any, Any, Result]) -> Future[Result]:
    """Run `work` in the reactor's thread. Callable from any thread."""
    global _loop
    with _lock:
        if _loop is None:
            _loop = Future()
            threading.Thread(target=_run, args=[_loop], name="sitespiders", daemon=True).start()
    return asyncio.run_coroutine_threadsafe(work, _loop.result())


def _run(loop: Future[asyncio.AbstractEventLoop]) -> None:
    try:
        if is_reactor_installed():
            raise RuntimeError(
                "this process already has a Twisted reactor; run the `site` spider on it, "
                "or call sitespiders from another process"
            )
        install_reactor(_REACTOR, settings.ASYNCIO_EVENT_LOOP)
        from twisted.internet import reactor

        reactor.callWhenRunning(loop.set_result, asyncio.get_event_loop())
    except Exception as error:
        loop.set_exception(error)
    else:
        reactor.run(installSignalHandlers=False)  # type: ignore[misc, call-arg]
