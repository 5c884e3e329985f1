"""What pyproject.toml cannot say. scrapyd-deploy also needs this file to build its egg."""

from setuptools import find_namespace_packages, setup

setup(
    packages=[
        *find_namespace_packages(include=["sitespiders*"], exclude=["*.__pycache__"]),
        "sitespiders.descriptions",
    ],
    py_modules=["sitespiders_egg", "sitespiders_list"],
    package_dir={"sitespiders": "sitespiders", "sitespiders.descriptions": "descriptions"},
    include_package_data=False,
    package_data={
        "": ["py.typed", "*.json", "*.yaml", "*.html", "*.css", "*.js", "*.csv", "*.svg"],
        "sitespiders.descriptions": ["**/*.yaml", "**/*.yml", "**/*.json", "**/*.gz"],
    },
)
