"""A copy of the project to build from, so that no test writes into the checkout."""

import shutil
from pathlib import Path

CHECKOUT = Path(__file__).parents[1]
_FILES = (
    "LICENSE",
    "MANIFEST.in",
    "README.md",
    "pyproject.toml",
    "requirements.txt",
    "scrapy.cfg",
    "setup.py",
    "sitespiders_egg.py",
    "sitespiders_list.py",
    "descriptions/__init__.py",
    "descriptions/description.schema.json",
)
# Not all of descriptions/, where the user's own real shops are.
_FOLDERS = ("sitespiders", "descriptions/demo", "descriptions/platforms")


def copy_project(to):
    for folder in _FOLDERS:
        shutil.copytree(
            CHECKOUT / folder, to / folder, ignore=shutil.ignore_patterns("__pycache__")
        )
    for name in _FILES:
        shutil.copy(CHECKOUT / name, to / name)
    return to


def set_version(package, version):
    """Mark a copy, so that a test can tell by the user agent which one ran."""
    with (package / "__init__.py").open("a") as file:
        file.write(f"__version__ = {version!r}\n")
