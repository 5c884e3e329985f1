"""Finding descriptions by id or path."""

import os
import re
import sys
import zipfile
from collections.abc import Collection, Iterable, Mapping
from contextlib import suppress
from importlib.resources.abc import Traversable
from pathlib import Path

from sitespiders.description.field_types import Functions
from sitespiders.description.model import Description
from sitespiders.description.placeholders import make_variable_name
from sitespiders.description.shipped import SUFFIXES, descriptions_in, shipped_folder
from sitespiders.description.yaml_loader import Source, load_description
from sitespiders.errors import InputError, get_program_name, unknown_name_message
from sitespiders.formats.files import read_text
from sitespiders.urls import site_and_port, site_of

Sites = Source | Iterable[Source] | None

_USUAL_FOLDER = "descriptions"
_SESSION_KEY = re.compile(r"\bsession['\"]?\s*:")


class Catalog:
    """The user's descriptions: those in `folder`, over those deployed in a Scrapyd egg.

    A relative `folder` that the working directory lacks is looked for in the user's Scrapy
    project: beside its `settings_module`, and beside each package that holds that module.
    """

    def __init__(
        self,
        folder: str | Path,
        functions: Functions | None = None,
        settings_module: str | None = None,
    ) -> None:
        given, project = Path(folder).expanduser(), _project_folders(settings_module)
        candidates = [given, *(parent / given for parent in project)]
        self.folder = next(filter(Path.is_dir, candidates), given)
        self.functions = functions
        # On a node, `folder` may be the operator's, and the egg's descriptions still count.
        self._egg_candidates = [*(parent / _USUAL_FOLDER for parent in project), *candidates]

    def paths(self) -> dict[str, Traversable]:
        shipped = shipped_folder()
        deployed = {} if isinstance(shipped, Path) else descriptions_in(shipped)
        for folder in filter(None, map(_open_in_zip, dict.fromkeys(self._egg_candidates))):
            deployed |= descriptions_in(folder)
        return deployed | descriptions_in(self.folder)

    def select(self, sites: Sites = None) -> dict[str, Description]:
        """Load ids, paths, mappings or descriptions, by site id. By default all the user's own."""
        chosen: dict[str, Description] = {}
        for site in _as_list(sites) or self._all_paths():
            description = self.load(site)
            id = description.site
            if description.qhandl is None:
                raise InputError("a description needs a QHANDL to be searched")
            if chosen.setdefault(id, description).written != description.written:
                raise InputError(f"two different descriptions have the id {id!r}")
        return chosen

    def load(self, site: Source) -> Description:
        if isinstance(site, str) and not _is_path(site):
            site = self._find(site)
        description = load_description(site, self.functions)
        if description.secret_names:
            self._refuse_shared_secrets(description)
        return description

    def find_sessions(self, urls: Collection[str]) -> list[Description]:
        """Load the descriptions that have a SESSION at the site of one of the addresses."""
        hosts, found = set(map(site_of, urls)), []
        for path in self.paths().values():
            # Others are not loaded, so that a broken one stops no crawl that it has no part in.
            text = ""
            with suppress(InputError):
                text = read_text(path).lower()
            if _SESSION_KEY.search(text) and any(host in text for host in hosts):
                found.append(self.load(path))
            elif "extends" in text:
                with suppress(InputError):
                    found.append(self.load(path))
        sites = set(map(site_and_port, urls))
        return [one for one in found if one.session and site_and_port(one.qhandl or "") in sites]

    def _refuse_shared_secrets(self, description: Description) -> None:
        """Refuse a secret whose variable another site's secret has too.

        `trade` with {secret:eu_key} would read the variable of `trade-eu`'s {secret:key}.
        """
        own = _variables_of(description)
        for id, path in self.paths().items():
            prefix = make_variable_name(id, "")
            if id == description.site or not any(name.startswith(prefix) for name in own):
                continue
            other: set[str] = set()
            with suppress(InputError):
                other = _variables_of(load_description(path, self.functions))
            if shared := own & other:
                cause = f"{min(shared)} would be a secret of {id} too; rename one of the sites"
                raise InputError(cause, description.path)

    def _find(self, id: str) -> Traversable:
        """Find a description's file by its id.

        A demo shop or an example is found by its id, but never suggested.
        """
        own = self.paths()
        shipped = (
            descriptions_in(shipped_folder() / name).get(id) for name in ("demo", "examples")
        )
        if path := own.get(id) or next(filter(None, shipped), None):
            return path
        if not own:
            raise InputError(f"unknown site {id!r}: {self._explain_empty()}")
        raise InputError(f"{unknown_name_message('site', id, own)} (looked in {self.folder})")

    def _all_paths(self) -> list[Source]:
        if paths := self.paths():
            return list(paths.values())
        raise InputError(self._explain_empty())

    def _explain_empty(self) -> str:
        if any(map(_open_in_zip, self._egg_candidates)):
            return (
                f"there are no descriptions in {self.folder}{os.sep} or in the project's egg; "
                "its setup.py must list them in package_data"
            )
        program = get_program_name()
        return (
            f"there are no descriptions in {self.folder}{os.sep}. Make one with "
            f"`{program} learn https://shop.example/ --query kettle` or `{program} gendesc NAME`, "
            f"or try `{program} demo` first."
        )


def _variables_of(description: Description) -> set[str]:
    return {make_variable_name(description.site, name) for name in description.secret_names}


def _project_folders(settings_module: str | None) -> list[Path]:
    """The folder of a user's settings module, and those above it up to the project's root."""
    module = sys.modules.get(settings_module or "")
    if not (module and module.__file__) or module.__name__ == "sitespiders.settings":
        return []
    levels = len(module.__package__.split(".")) if module.__package__ else 0
    return list(Path(module.__file__).absolute().parents[: levels + 1])


def _open_in_zip(folder: Path) -> Traversable | None:
    """The folder, if its path leads through a zip file such as an egg."""
    archive = next(filter(Path.is_file, folder.parents), None)
    if archive is None or not zipfile.is_zipfile(archive):
        return None
    return zipfile.Path(archive, f"{Path(os.path.relpath(folder, archive)).as_posix()}/")


def _as_list(sites: Sites) -> list[Source]:
    if isinstance(sites, str):
        return [site.strip() for site in sites.split(",") if site.strip()]
    if isinstance(sites, os.PathLike | Traversable | Mapping | Description):
        return [sites]
    return list(sites or ())


def _is_path(site: str) -> bool:
    return site.lower().endswith(SUFFIXES) or "/" in site or os.sep in site
