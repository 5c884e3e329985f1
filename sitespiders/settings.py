"""The project's settings. Add yours at the end; docs/reference.md describes them."""

import sys

from sitespiders.default_settings import *  # noqa: F403

BOT_NAME = "sitespiders"
SPIDER_MODULES = ["sitespiders.spiders"]
COMMANDS_MODULE = "sitespiders.commands"
ADDONS = {"sitespiders.Addon": 100}
GUARD_ALL_SPIDERS = True

# These hold for the whole process, so the add-on leaves them to the project.
LOG_LEVEL = "WARNING"
ASYNCIO_EVENT_LOOP = None if sys.platform == "win32" else "uvloop.Loop"
