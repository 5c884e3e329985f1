"""The Scrapyd nodes in scrapy.cfg, read as scrapyd-deploy reads them."""

import configparser
import netrc
import os
from contextlib import suppress
from dataclasses import dataclass, field
from urllib.parse import unquote, urljoin, urlsplit

from scrapy.utils.conf import get_config

from sitespiders.errors import InputError
from sitespiders.urls import is_web_url, without_secrets

_FILE = "scrapy.cfg"


@dataclass(frozen=True)
class Target:
    name: str
    url: str
    project: str
    login: tuple[str, str] | None = field(default=None, repr=False)


def read_targets() -> list[Target]:
    targets: dict[tuple[str, str], Target] = {}
    for section, options in _sections().items():
        if section != "deploy" or "url" in options:
            target = _target(section, options)
            targets[target.url, target.project] = target
    if not targets:
        raise InputError(
            f"no {_FILE} here names a Scrapyd node; give each a [deploy:NAME] section "
            "with its url and project"
        )
    return list(targets.values())


def _sections() -> dict[str, dict[str, str]]:
    """configparser's own messages quote the faulty line, which may hold a password."""
    try:
        config = get_config()
        shared = dict(config.items("deploy")) if config.has_section("deploy") else {}
        named = [section for section in config.sections() if section.startswith("deploy:")]
        return {"deploy": shared} | {name: shared | dict(config.items(name)) for name in named}
    except configparser.InterpolationError as error:
        raise InputError(f"[{error.section}] {error.option}: write % as %%", _FILE) from None
    except (configparser.Error, UnicodeError) as error:
        cause = f"can't be read ({type(error).__name__})"
        raise InputError(cause, _FILE, getattr(error, "lineno", None)) from None


def _target(section: str, written: dict[str, str]) -> Target:
    options = {key: os.path.expandvars(value) for key, value in written.items()}
    if not is_web_url(options.get("url", "")):
        raise InputError(f"[{section}] needs a url such as http://host:6800/", _FILE)
    if not options.get("project"):
        raise InputError(f"[{section}] needs a project", _FILE)
    url = urljoin(without_secrets(options["url"]), ".")
    return Target(section.partition(":")[2] or "default", url, options["project"], _login(options))


def _login(options: dict[str, str]) -> tuple[str, str] | None:
    url = urlsplit(options["url"])
    if options.get("username"):
        return options["username"], options.get("password", "")
    if url.username:
        return unquote(url.username), unquote(url.password or "")
    with suppress(OSError, netrc.NetrcParseError):
        if entry := netrc.netrc().authenticators(url.hostname or ""):
            return entry[0], entry[2] or ""
    return None
