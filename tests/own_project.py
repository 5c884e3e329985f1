"""Another Scrapy project, as `scrapy startproject` lays it out, that uses our add-on."""

import json
import os
import subprocess
import sys

from tests.fork_server import run_forked

SETTINGS = """\
SPIDER_MODULES = ["shopwatch.spiders"]
ADDONS = {"sitespiders.Addon": 100}
"""
SPIDERS = """\
import scrapy

class NewsSpider(scrapy.Spider):
    name = "news"

    async def start(self):
        yield scrapy.Request(self.url)

    def parse(self, response):
        yield {"name": response.css("h1::text").get(), "price": "$7.50", "url": response.url}
"""
COMPONENTS = """\
class StampPipeline:
    def process_item(self, item):
        with open("stamps", "a") as file:
            file.write("x")
        return item

class HeaderMiddleware:
    def process_request(self, request):
        request.headers["X-Own"] = "yes"
"""
SETUP = """\
from setuptools import find_packages, setup

setup(
    name="shopwatch",
    packages=find_packages(),
    package_data={"shopwatch": ["descriptions/**/*"]},
    entry_points={"scrapy": ["settings = shopwatch.settings"]},
)
"""


def write_project(folder, settings="", **descriptions):
    files = {
        "scrapy.cfg": "[settings]\ndefault = shopwatch.settings\n",
        "setup.py": SETUP,
        "shopwatch/__init__.py": "",
        "shopwatch/settings.py": SETTINGS + settings,
        "shopwatch/spiders.py": SPIDERS,
        "shopwatch/components.py": COMPONENTS,
    }
    for site, description in descriptions.items():
        files[f"shopwatch/descriptions/{site}.json"] = json.dumps({"DELAY": 0} | description)
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return folder


def run_python(folder, *args, **env):
    return subprocess.run(
        [sys.executable, *map(str, args)],
        cwd=folder,
        env=os.environ | env,
        capture_output=True,
        text=True,
        timeout=120,
        check=False,
    )


def run_scrapy(folder, *args, **env):
    """Run Scrapy's own command line."""
    return run_forked(["-m", "scrapy", *args], folder, os.environ | env)
