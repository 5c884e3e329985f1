"""Finding descriptions by id or path."""

import os
from collections.abc import Iterable, Mapping
from importlib.resources.abc import Traversable
from pathlib import Path

from sitespiders.description.field_types import Functions
from sitespiders.description.model import Description
from sitespiders.description.shipped import SUFFIXES, descriptions_in, shipped_folder
from sitespiders.description.yaml_loader import Source, load_description
from sitespiders.errors import InputError, unknown_name_message
from sitespiders.urls import site_of

Sites = Source | Iterable[Source] | None


class Catalog:
    """The user's descriptions: those in `folder`, and those deployed in a Scrapyd egg."""

    def __init__(self, folder: str | Path, functions: Functions | None = None) -> None:
        self.folder = Path(folder).expanduser()
        self.functions = functions

    def paths(self) -> dict[str, Traversable]:
        shipped = shipped_folder()
        deployed = {} if isinstance(shipped, Path) else descriptions_in(shipped)
        return deployed | descriptions_in(self.folder)

    def select(self, sites: Sites = None) -> dict[str, Description]:
        """Ids, paths, mappings or descriptions, by site id. By default all the user's own."""
        chosen: dict[str, Description] = {}
        for site in _listed(sites) or self._all():
            description = self.load(site)
            id = description.id or site_of(description.qhandl or "")
            if description.qhandl is None:
                raise InputError("a description needs a QHANDL to be searched")
            if chosen.setdefault(id, description).written != description.written:
                raise InputError(f"two different descriptions have the id {id!r}")
        return chosen

    def load(self, site: Source) -> Description:
        if isinstance(site, str) and not _is_path(site):
            site = self._path_of(site)
        return load_description(site, self.functions)

    def _path_of(self, id: str) -> Traversable:
        known = descriptions_in(shipped_folder() / "demo") | self.paths()
        if id not in known:
            raise InputError(f"{unknown_name_message('site', id, known)} (looked in {self.folder})")
        return known[id]

    def _all(self) -> list[Source]:
        if paths := self.paths():
            return list(paths.values())
        raise InputError(
            f"there are no descriptions in {self.folder}{os.sep}. Make one with "
            "`scrapy learn https://shop.example/ --query kettle` or `scrapy gendesc NAME`, "
            "or try `scrapy demo` first. (Outside a checkout, `scrapy` is `sitespiders`.)"
        )


def _listed(sites: Sites) -> list[Source]:
    if isinstance(sites, str):
        return [site.strip() for site in sites.split(",") if site.strip()]
    if isinstance(sites, os.PathLike | Traversable | Mapping | Description):
        return [sites]
    return list(sites or ())


def _is_path(site: str) -> bool:
    return site.lower().endswith(SUFFIXES) or "/" in site or os.sep in site
