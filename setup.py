"""What pyproject.toml cannot say. scrapyd-deploy also needs this file to build its egg."""

from py_compile import PycInvalidationMode, compile

from setuptools import find_namespace_packages, setup
from setuptools.command.install_lib import install_lib


class InstallLib(install_lib):
    def byte_compile(self, files):
        """Put an egg's bytecode beside its source, or each Scrapyd job compiles all that it runs.

        Python doesn't look into a zip file's __pycache__. Another version of it uses the source.
        """
        for file in files:
            if self.compile and file.endswith(".py"):  # never in a wheel
                compile(file, f"{file}c", invalidation_mode=PycInvalidationMode.UNCHECKED_HASH)


setup(
    cmdclass={"install_lib": InstallLib},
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
