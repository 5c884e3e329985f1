"""The sites that callers may choose from, as their files are now, and how each last went."""

import os
import time
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from importlib.resources.abc import Traversable
from pathlib import Path

from fastapi import HTTPException

from sitespiders.description.catalog import Catalog
from sitespiders.description.model import Description
from sitespiders.description.secrets import Secrets
from sitespiders.description.shipped import SUFFIXES
from sitespiders.errors import InputError, get_program_name, unknown_name_message
from sitespiders.outcomes import SiteOutcome, Status

# For descriptions that may depend on a file outside the folder.
_REREAD_SECONDS = 5


@dataclass(frozen=True)
class Site:
    id: str
    description: Description | None = None
    error: str | None = None

    @property
    def shop(self) -> str | None:
        return self.description.name if self.description else None

    @property
    def is_rendered(self) -> bool:
        return bool(self.description and self.description.render)

    def unread_outcome(self) -> SiteOutcome:
        """Return the site's outcome for as long as no crawl has given one."""
        status, cause = Status.TIMED_OUT, "time ran out before the shop was read"
        if self.error:
            status, cause = Status.FAILED, f"its description is broken: {self.error}"
        return SiteOutcome(site=self.id, shop=self.shop, status=status, cause=cause)


@dataclass(frozen=True)
class Health:
    """How a site's last search went."""

    outcome: SiteOutcome
    at: datetime
    last_read_at: datetime | None


class InstalledSites:
    """The catalog's descriptions, each loaded again only when its file has changed."""

    def __init__(self, catalog: Catalog) -> None:
        self._catalog = catalog
        self._loaded: dict[str, tuple[object, Site]] = {}
        self.health: dict[str, Health] = {}

    def all(self) -> dict[str, Site]:
        paths = self._paths()
        stamps = {id: _stamp(path) for id, path in paths.items()}
        self._loaded = {id: self._load_if_changed(id, path, stamps) for id, path in paths.items()}
        return {id: site for id, (_, site) in self._loaded.items()}

    def choose(self, asked: Iterable[str]) -> list[Site]:
        """Return the sites with these ids, by default all. What callers send is never a path."""
        if not (known := self.all()):
            program = get_program_name()
            advice = f"add one with `{program} learn`, or try `{program} serve --demo`"
            raise HTTPException(503, f"no site is installed; {advice}")
        ids, unknown = self.split_ids(asked)
        if unknown:
            raise HTTPException(422, unknown_name_message("site", unknown[0], known))
        return [site for id, site in known.items() if id in ids or not ids]

    def split_ids(self, asked: Iterable[str]) -> tuple[list[str], list[str]]:
        """Split what a caller sent into the ids of installed sites, and the rest, cut short."""
        known = self._paths()
        parts = (part for text in asked for part in ([text] if text in known else text.split(",")))
        ids = dict.fromkeys(filter(None, map(str.strip, parts)))
        return [id for id in ids if id in known], [id[:80] for id in ids if id not in known]

    def record(self, outcomes: Sequence[SiteOutcome]) -> None:
        now = datetime.now(UTC)
        for outcome in outcomes:
            before = self.health.get(outcome.site)
            # An answer from the cache tells how the shop was then, and nothing of how it is now.
            if before and outcome.cached_at and outcome.cached_at <= before.at:
                continue
            at = outcome.cached_at or now
            read_before = before.last_read_at if before else None
            self.health[outcome.site] = Health(outcome, at, at if outcome.was_read else read_before)

    def _paths(self) -> dict[str, Traversable]:
        try:
            return self._catalog.paths()
        except OSError as error:
            raise HTTPException(503, f"DESCRIPTIONS_DIR can't be read: {error.strerror}") from None

    def _load_if_changed(
        self, id: str, path: Traversable, stamps: dict[str, object]
    ) -> tuple[object, Site]:
        version, site = self._loaded.get(id, (None, None))
        if site is None or version != _version(site, stamps):
            site = self._load(id, path)
        return _version(site, stamps), site

    def _load(self, id: str, path: Traversable) -> Site:
        try:
            return Site(id, Secrets.load(self._catalog.select([path])[id]).description)
        except InputError as error:
            return Site(id, error=str(error).replace(f"{self._catalog.folder}{os.sep}", ""))


def _version(site: Site, stamps: dict[str, object]) -> object:
    """Changes whenever the description may have, be it by way of EXTENDS."""
    if site.description and not site.description.extends:
        return stamps[site.id]
    if site.description and not str(site.description.extends).lower().endswith(SUFFIXES):
        return stamps
    return stamps, time.monotonic() // _REREAD_SECONDS


def _stamp(path: Traversable) -> object:
    try:
        stat = path.stat() if isinstance(path, Path) else None
    except OSError:
        return None
    return stat and (stat.st_mtime_ns, stat.st_ctime_ns, stat.st_size, stat.st_ino)
