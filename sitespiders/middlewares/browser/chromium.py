"""One driver and one Chromium for the process, alive while any crawl holds them."""

import asyncio
import os
import re
from contextlib import suppress
from typing import Any

from playwright.async_api import Browser, Error, Playwright, async_playwright

from sitespiders import limits
from sitespiders.middlewares.browser.executable import NoChromium
from sitespiders.outcomes import Status
from sitespiders.spiders.failures import PageRefused

# Pages get a proxy each. Whatever else Chromium asks for, it can neither look up nor reach.
_NOWHERE = {"server": "http://nowhere.invalid", "bypass": "<-loopback>"}
_SWITCHES = (
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--disable-quic",
)
# Even without a window, Chromium loads its address bar's pop-ups beside each page, at more than
# twice the cost of a small page.
_POPUP_FEATURES = "WebUIOmniboxPopup,WebUIOmniboxAimPopup"
# Chromium obeys only the last --disable-features, so ours repeats Playwright's.
_PLAYWRIGHT_FEATURES = (
    "AimEnabled,AvoidCorsURLLoaderRestartOnRedirect,AvoidUnnecessaryBeforeUnloadCheckSync,"
    "DestroyProfileOnBrowserClose,HttpsFirstBalancedModeAutoEnable,HttpsUpgrades,LensOverlay,"
    "MediaRouter,NetworkTimeServiceQuerying,OptimizationHints,PaintHolding,PreconnectToSearch,"
    "SuppressFullscreenFromUnfocusedView,TcpPortRandomizationWin,ThirdPartyStoragePartitioning,"
    "msEdgeUpdateLaunchServicesPreferredVersion,msForceBrowserSignIn"
)
DISABLE_FEATURES = f"--disable-features={_POPUP_FEATURES},{_PLAYWRIGHT_FEATURES}"


class SharedChromium:
    def __init__(self) -> None:
        self.room = asyncio.Semaphore(limits.RENDER_PAGES_AT_ONCE)
        self._lock = asyncio.Lock()
        self._holders: set[object] = set()
        self._driver: Playwright | None = None
        self._browsers: dict[str, Browser] = {}

    async def hold(self, holder: object, options: dict[str, Any]) -> Browser:
        """Return a running browser, launched again if it has died."""
        self.keep(holder)
        # A launch that was cancelled would leave a browser that nobody knows of.
        return await asyncio.shield(self._running(options))

    def keep(self, holder: object) -> None:
        """Keep whatever is launched until `holder` releases it too."""
        self._holders.add(holder)

    async def _running(self, options: dict[str, Any]) -> Browser:
        async with self._lock:
            browser = self._browsers.get(repr(options))
            if browser is None or not browser.is_connected():
                browser = self._browsers[repr(options)] = await self._launch(options)
            return browser

    async def release(self, holder: object) -> None:
        self._holders.discard(holder)
        async with self._lock:
            if self._holders or self._driver is None:
                return
            driver, browsers = self._driver, self._browsers
            self._driver, self._browsers = None, {}
            try:
                for browser in browsers.values():
                    with suppress(Error):
                        await browser.close()
            finally:
                await driver.stop()

    async def _launch(self, given: dict[str, Any]) -> Browser:
        is_root = hasattr(os, "geteuid") and os.geteuid() == 0
        options = {"chromium_sandbox": not is_root, "handle_sigint": False, **given}
        options |= {
            "proxy": _NOWHERE,
            "args": [DISABLE_FEATURES, *given.get("args", ()), *_SWITCHES],
        }
        self._driver = self._driver or await async_playwright().start()
        try:
            return await self._driver.chromium.launch(**options)
        except Error as error:
            raise _launch_failure(error) from None


def _launch_failure(error: Error) -> PageRefused:
    """Explain a failed launch. Playwright has one type of error, so its text picks the advice."""
    if re.search("sandboxing failed|No usable sandbox", error.message):
        return PageRefused(
            Status.FAILED,
            "Chromium's sandbox could not start; install the chromium-sandbox package",
        )
    return NoChromium(f"which did not start ({first_line(error)})")


def first_line(error: Error) -> str:
    """Shorten an error to one line, without the method's name or a URL, which may be secret."""
    line = re.sub(r"^\w+\.\w+: ", "", error.message.partition("\n")[0])
    return re.sub(r"( at)? \"?https?://\S+", "", line)[:200]


CHROMIUM = SharedChromium()
