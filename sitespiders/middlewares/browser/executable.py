"""Find Chromium without starting anything."""

import os
import shutil
from importlib.util import find_spec
from pathlib import Path

from platformdirs import user_cache_path
from scrapy.settings import BaseSettings

from sitespiders.outcomes import Status
from sitespiders.spiders.failures import PageRefused

HOW_TO_INSTALL = (
    "install it with `apt install chromium` or `playwright install chromium`, "
    "or name it in CHROMIUM_PATH"
)
_NAMES = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome")


class NoChromium(PageRefused):
    def __init__(self, cause: str = "which was not found") -> None:
        super().__init__(Status.FAILED, f"rendering needs Chromium, {cause}; {HOW_TO_INSTALL}")


def find_chromium(settings: BaseSettings) -> str | None:
    """Return the program's path, or None for Playwright's own."""
    if named := settings["CHROMIUM_PATH"]:
        if path := shutil.which(Path(named).expanduser()):
            return str(path)
        raise NoChromium(f"and {named} is no program")
    if on_path := next(filter(None, map(shutil.which, _NAMES)), None):
        return on_path
    if not any(_playwright_folder().glob("chromium*")):
        raise NoChromium
    return None


def _playwright_folder() -> Path:
    named = os.environ.get("PLAYWRIGHT_BROWSERS_PATH")
    if named == "0" and (package := find_spec("playwright")) and package.origin:
        return Path(package.origin).parent / "driver" / "package" / ".local-browsers"
    return Path(named) if named else user_cache_path("ms-playwright", appauthor=False)
