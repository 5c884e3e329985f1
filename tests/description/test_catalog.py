import json
import sys
from importlib import import_module
from zipfile import ZipFile

import pytest

from sitespiders.description.catalog import Catalog
from sitespiders.errors import InputError

SHOP = {"QHANDL": "https://shop.example/s", "KEY": "q", "POLICY": {"/s": "auto"}}


def write_shop(folder, site, name):
    folder.mkdir(parents=True, exist_ok=True)
    (folder / f"{site}.json").write_text(json.dumps(SHOP | {"NAME": name}))


def names(catalog):
    return {site: description.name for site, description in catalog.select().items()}


@pytest.fixture
def import_settings(tmp_path, monkeypatch):
    """Imports `theirs.settings` from a folder or an egg, and goes to a folder of its own."""
    (tmp_path / "work").mkdir()
    monkeypatch.chdir(tmp_path / "work")

    def load(source):
        monkeypatch.syspath_prepend(source)
        return import_module("theirs.settings").__name__

    yield load
    for name in ("theirs", "theirs.settings"):
        sys.modules.pop(name, None)


@pytest.fixture
def egg(tmp_path, import_settings):
    def build(*folders):
        with ZipFile(tmp_path / "theirs.egg", "w") as archive:
            for module in ("__init__", "settings"):
                archive.writestr(f"theirs/{module}.py", "")
            for folder in folders:
                for site in ("a", "b"):
                    archive.writestr(f"{folder}/{site}.json", json.dumps(SHOP | {"NAME": "egg"}))
        return import_settings(tmp_path / "theirs.egg")

    return build


@pytest.mark.parametrize(
    ("packed_in", "setting"),
    [
        ("theirs/descriptions", "descriptions"),
        ("descriptions", "descriptions"),
        ("theirs/shops", "shops"),
        ("theirs/shops", "theirs/shops"),
        ("theirs/shops", "{}/theirs.egg/theirs/shops"),
        ("descriptions", "{}/theirs.egg/theirs/../descriptions"),
        ("theirs/descriptions", "{}/the operator's"),
    ],
)
def test_descriptions_in_a_projects_egg(egg, tmp_path, packed_in, setting):
    catalog = Catalog(setting.format(tmp_path), settings_module=egg(packed_in))
    assert names(catalog) == {"a": "egg", "b": "egg"}


def test_a_file_on_the_node_replaces_the_eggs(egg, tmp_path):
    module = egg("theirs/descriptions")
    write_shop(tmp_path / "work/descriptions", "b", "node")
    assert names(Catalog("descriptions", settings_module=module)) == {"a": "egg", "b": "node"}


def test_an_egg_without_descriptions_says_how_to_pack_them(egg):
    with pytest.raises(InputError, match=r"unknown site 'mine'.*package_data"):
        Catalog("descriptions", settings_module=egg()).load("mine")


def test_the_working_directory_comes_before_the_projects_folder(import_settings, tmp_path):
    write_shop(tmp_path / "project/theirs/descriptions", "a", "project")
    (tmp_path / "project/theirs/settings.py").touch()
    module = import_settings(tmp_path / "project")
    assert names(Catalog("descriptions", settings_module=module)) == {"a": "project"}

    write_shop(tmp_path / "work/descriptions", "b", "here")
    assert names(Catalog("descriptions", settings_module=module)) == {"b": "here"}


def test_a_demo_shop_is_found_but_never_suggested(tmp_path):
    write_shop(tmp_path, "mine", "Mine")
    assert Catalog(tmp_path).load("voltaro").name == "Voltaro"
    with pytest.raises(InputError, match=r"expected one of mine \("):
        Catalog(tmp_path).load("voltara")
