"""Loading the settings, in the same way for the command line, Python and the server."""

import configparser
import os
import sys
from collections.abc import Mapping
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import Any

from scrapy.settings import Settings
from scrapy.utils.conf import closest_scrapy_cfg, get_config
from scrapy.utils.python import global_object_name

from sitespiders import settings as our_settings
from sitespiders.addon import SPIDER_MODULE, Addon
from sitespiders.errors import InputError

SCRAPY_CFG = "scrapy.cfg"
# For a crawl that is a step of something else, and must leave nothing behind. The empty table
# takes out the user's pipelines; ours come back, and then have nothing to write.
NO_OUTPUT: dict[str, Any] = {
    "FEEDS": {},
    "HISTORY_URL": "",
    "ITEM_PIPELINES": {},
    "JOBDIR": None,
    "REPORT": None,
}

GivenSettings = Mapping[str, Any] | None


def load_settings(given: GivenSettings = None) -> Settings:
    """Return new settings: those `given`, over the settings module's, over our defaults.

    The module is the one in SCRAPY_SETTINGS_MODULE; else the one in scrapy.cfg, if it uses our
    add-on; else ours. Settings that were loaded before keep their module.
    """
    settings = Settings()
    settings.set("LOG_LEVEL", our_settings.LOG_LEVEL, "addon")
    if not (isinstance(given, Settings) and given["SETTINGS_MODULE"]):
        module = _find_settings_module()
        settings.setmodule(module, "project")
        settings.set("SETTINGS_MODULE", module.__name__, "project")
    settings.update(given, "cmdline")
    if not _has_addon(settings["ADDONS"]):
        settings["ADDONS"].update(our_settings.ADDONS, "addon")
    Addon.update_pre_crawler_settings(settings)
    return settings


def read_scrapy_cfg() -> configparser.ConfigParser:
    """Read scrapy.cfg. The error doesn't quote the faulty line, which may hold a password."""
    try:
        return get_config()
    except (configparser.Error, UnicodeError) as error:
        cause = f"can't be read ({type(error).__name__})"
        raise InputError(cause, SCRAPY_CFG, getattr(error, "lineno", None)) from None


def _find_settings_module() -> ModuleType:
    if name := os.environ.get("SCRAPY_SETTINGS_MODULE"):
        return _import_settings(name, "SCRAPY_SETTINGS_MODULE")
    project = os.environ.get("SCRAPY_PROJECT", "default")
    if name := read_scrapy_cfg().get("settings", project, raw=True, fallback=None):
        try:
            module = _import_settings(name, SCRAPY_CFG)
        except Exception:
            # A broken project that has nothing to do with us must not stop us.
            if _mentions_us(name):
                raise
        else:
            addons, spiders = getattr(module, "ADDONS", {}), getattr(module, "SPIDER_MODULES", ())
            if _has_addon(addons) or SPIDER_MODULE in spiders:
                return module
    return our_settings


def _import_settings(name: str, named_in: str) -> ModuleType:
    if (folder := _project_folder()) and str(folder) not in sys.path:
        sys.path.append(str(folder))  # as Scrapy does
    try:
        return import_module(name)
    except ImportError as error:
        cause = f"can't import {name} ({error}); is it on PYTHONPATH, or beside {SCRAPY_CFG}?"
        raise InputError(cause, named_in) from error


def _project_folder() -> Path | None:
    return Path(file).parent if (file := closest_scrapy_cfg()) else None


def _mentions_us(module_name: str) -> bool:
    file = (_project_folder() or Path()).joinpath(*module_name.split(".")).with_suffix(".py")
    return not file.is_file() or b"sitespiders" in file.read_bytes()


def _has_addon(addons: Mapping[Any, Any]) -> bool:
    paths = (key if isinstance(key, str) else global_object_name(key) for key in addons)
    return any(path in (*our_settings.ADDONS, global_object_name(Addon)) for path in paths)
