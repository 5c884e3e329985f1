"""The Scrapyd nodes in scrapy.cfg, and a client of their HTTP API."""

import configparser
import json
import netrc
import os
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import quote, unquote, urljoin, urlsplit

import aiohttp
from w3lib.http import basic_auth_header

from sitespiders import limits
from sitespiders.errors import InputError
from sitespiders.runner.configuration import SCRAPY_CFG, read_scrapy_cfg
from sitespiders.scrapyd.job import RESULTS_FOLDER
from sitespiders.urls import is_web_url, without_secrets

SPIDER = "site"
# To list or check a project's spiders, Scrapyd starts Scrapy, and answers nobody meanwhile.
_LOADING_SECONDS = 60


@dataclass(frozen=True)
class Target:
    """A [deploy] section of scrapy.cfg."""

    name: str
    url: str
    project: str
    login: tuple[str, str] | None = field(default=None, repr=False)


def read_targets() -> list[Target]:
    """Read the nodes in scrapy.cfg, as scrapyd-deploy does."""
    targets: dict[tuple[str, str], Target] = {}
    for section, options in _read_sections().items():
        if section != "deploy" or "url" in options:
            target = _parse_target(section, options)
            targets[target.url, target.project] = target
    if not targets:
        raise InputError(
            f"no {SCRAPY_CFG} here names a Scrapyd node; give each a [deploy:NAME] section "
            "with its url and project"
        )
    return list(targets.values())


def _read_sections() -> dict[str, dict[str, str]]:
    try:
        config = read_scrapy_cfg()
        shared = dict(config.items("deploy")) if config.has_section("deploy") else {}
        named = [section for section in config.sections() if section.startswith("deploy:")]
        return {"deploy": shared} | {name: shared | dict(config.items(name)) for name in named}
    except configparser.InterpolationError as error:
        raise InputError(f"[{error.section}] {error.option}: write % as %%", SCRAPY_CFG) from None


def _parse_target(section: str, written: dict[str, str]) -> Target:
    options = {key: os.path.expandvars(value) for key, value in written.items()}
    if not is_web_url(options.get("url", "")):
        raise InputError(f"[{section}] needs a url such as http://host:6800/", SCRAPY_CFG)
    if not options.get("project"):
        raise InputError(f"[{section}] needs a project", SCRAPY_CFG)
    url = urljoin(without_secrets(options["url"]), ".")
    return Target(
        section.partition(":")[2] or "default", url, options["project"], _find_login(options)
    )


def _find_login(options: dict[str, str]) -> tuple[str, str] | None:
    url = urlsplit(options["url"])
    if options.get("username"):
        return options["username"], options.get("password", "")
    if url.username:
        return unquote(url.username), unquote(url.password or "")
    with suppress(OSError, netrc.NetrcParseError):
        if entry := netrc.netrc().authenticators(url.hostname or ""):
            return entry[0], entry[2] or ""
    return None


class NodeError(Exception):
    """The node gave no usable answer. The message holds no secret."""


class Node:
    """A client of one Scrapyd."""

    def __init__(self, target: Target, session: aiohttp.ClientSession) -> None:
        self.target = target
        self.name = target.name
        self._session = session
        self._project = quote(target.project, safe="")

    async def check(self) -> int:
        """Raise unless it can run our spider. Gives the number of jobs that it has already."""
        project = {"project": self.target.project}
        status = await self._call("daemonstatus.json")
        if self.target.project not in (await self._call("listprojects.json")).get("projects", ()):
            raise NodeError(f"it has no project {self.target.project}; run scrapyd-deploy")
        listed = await self._call("listspiders.json", _LOADING_SECONDS, params=project)
        if SPIDER not in listed.get("spiders", ()):
            raise NodeError(f"its project {self.target.project} has no spider {SPIDER}")
        return int(status.get("pending", 0) + status.get("running", 0))

    async def schedule(
        self, job: str, arguments: Mapping[str, str], settings: Mapping[str, str]
    ) -> None:
        form = [("project", self.target.project), ("spider", SPIDER), ("jobid", job)]
        form += [("setting", f"{name}={value}") for name, value in settings.items()]
        await self._call("schedule.json", _LOADING_SECONDS, data=[*form, *arguments.items()])

    async def status(self, job: str) -> str | None:
        """pending, running or finished; None if Scrapyd does not know the job."""
        asked = {"project": self.target.project, "job": job}
        return (await self._call("status.json", params=asked)).get("currstate")

    async def cancel(self, job: str, signal: str) -> None:
        await self._call(
            "cancel.json", data={"project": self.target.project, "job": job, "signal": signal}
        )

    async def fetch_result(self, job: str, name: str) -> bytes | None:
        return await self._fetch(f"logs/{self._project}/{RESULTS_FOLDER}/{job}/{name}")

    def log_url(self, job: str) -> str:
        return f"{self.target.url}logs/{self._project}/{SPIDER}/{job}.log"

    async def _call(self, path: str, seconds: float | None = None, **sent: Any) -> dict[str, Any]:
        answer = None
        with suppress(ValueError):
            answer = json.loads(await self._fetch(path, seconds, **sent) or b"")
        if not isinstance(answer, dict):
            raise NodeError(f"it does not answer {path} as Scrapyd 1.5 or later does")
        if answer.get("status") != "ok":
            # The message may be a whole traceback.
            raise NodeError(str(answer.get("message")).strip().rpartition("\n")[2])
        return answer

    async def _fetch(self, path: str, seconds: float | None = None, **sent: Any) -> bytes | None:
        seconds = seconds or limits.NODE_SILENCE_SECONDS
        login = self.target.login
        headers = {"Authorization": basic_auth_header(*login, "utf-8").decode()} if login else {}
        try:
            async with self._session.request(
                "POST" if "data" in sent else "GET",
                self.target.url + path,
                headers=headers,
                timeout=aiohttp.ClientTimeout(sock_connect=seconds, sock_read=seconds),
                **sent,
            ) as response:
                return await _read_body(response)
        except TimeoutError:
            raise NodeError(f"it gave no answer in {seconds:g} seconds") from None
        except aiohttp.ClientError as error:
            raise NodeError(f"it can't be reached ({_describe_error(error)})") from None


async def _read_body(response: aiohttp.ClientResponse) -> bytes | None:
    if response.status == 401:
        raise NodeError("it wants another username or password")
    if response.status not in (200, 404):
        raise NodeError(f"it answered HTTP {response.status}")
    return await response.read() if response.status == 200 else None


def _describe_error(error: aiohttp.ClientError) -> str:
    if isinstance(error, aiohttp.ClientSSLError):
        return "TLS failed"
    if isinstance(error, aiohttp.ClientConnectorDNSError):
        return "unknown host"
    if isinstance(error, OSError) and error.errno:
        return os.strerror(error.errno).lower()
    return "the connection broke"
