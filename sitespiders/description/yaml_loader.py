"""Loads and validates a description from a file or a mapping, resolving EXTENDS."""

import os
import re
from collections.abc import Mapping
from importlib.resources.abc import Traversable
from pathlib import Path
from typing import Any

from sitespiders.description.field_types import Functions, to_json_types
from sitespiders.description.model import Description
from sitespiders.description.rules import normalize_field_name
from sitespiders.description.shipped import SUFFIXES, descriptions_in, id_of, shipped_folder
from sitespiders.errors import unknown_name_message
from sitespiders.formats.yamlfile import YamlDocument

Source = str | os.PathLike[str] | Traversable | Mapping[str, Any] | Description


def load_description(path_or_mapping: Source, functions: Functions | None = None) -> Description:
    """Read and check a description. `functions` are those that its rules may name."""
    if isinstance(path_or_mapping, Description):
        return path_or_mapping
    if isinstance(path_or_mapping, Mapping):
        return _load(YamlDocument(dict(path_or_mapping)), None, functions)
    path = (
        Path(path_or_mapping) if isinstance(path_or_mapping, str | os.PathLike) else path_or_mapping
    )
    document = YamlDocument.read(path)
    if _is_platform(document):
        keys = {key: value for key, value in document.data.items() if key.upper() != "QHANDL"}
        return _load(YamlDocument(keys, document.file, document.lines), path, functions)
    description = _load(document, path, functions)
    for key, given in (("QHANDL", description.qhandl), ("POLICY", description.policy)):
        if not given:
            raise document.error(f"{key} is missing")
    return description


def read_written_keys(document: YamlDocument) -> dict[str, Any]:
    """What `Description.written` would be for this file."""
    written: dict[str, Any] = _plain(_unwrapped(document).data)
    return written


def _load(
    document: YamlDocument, path: Traversable | None, functions: Functions | None
) -> Description:
    own = _unwrapped(document)
    parents: list[Traversable] = []
    whole = _with_inherited(own, path, functions, parents)
    description = whole.validate(Description, functions)
    return description.with_source(id_of(path) if path else None, path, _plain(own.data), parents)


def _is_platform(document: YamlDocument) -> bool:
    """Tell whether a file describes a platform and not a shop.

    A platform's QHANDL is only a path, so on its own it reads pages but can't be searched.
    """
    keys = _upper(document.data) if isinstance(document.data, Mapping) else {}
    return "MARKERS" in keys and str(keys.get("QHANDL")).startswith("/")


def _unwrapped(document: YamlDocument) -> YamlDocument:
    """Without the SITE: wrapper that SpiTract has."""
    if not isinstance(document.data, Mapping):
        raise document.error("expected keys with values, such as NAME: and QHANDL:")
    data = {key: value for key, value in document.data.items() if key != "$schema"}
    if [str(key).upper() for key in data] != ["SITE"]:
        return YamlDocument(data, document.file, document.lines)
    lines = {place[1:]: line for place, line in document.lines.items() if place}
    return _unwrapped(YamlDocument(next(iter(data.values())), document.file, lines))


def _with_inherited(
    document: YamlDocument,
    path: Traversable | None,
    functions: Functions | None,
    parents: list[Traversable],
) -> YamlDocument:
    """Merge in what the document extends, and add each file that this reads to `parents`."""
    name = _upper(document.data).get("EXTENDS")
    if name is None:
        return document
    parent_path = _find_parent(document, str(name), path)
    if str(parent_path) in map(str, parents):
        raise document.error(f"{name} extends itself, by way of this file", ["EXTENDS"])
    parent = _unwrapped(YamlDocument.read(parent_path))
    parents.append(parent_path)
    parent = _with_inherited(parent, parent_path, functions, parents)
    # Checked alone, so that its own mistakes name its own file. A platform has no address.
    checked = {key: value for key, value in parent.data.items() if key.upper() != "QHANDL"}
    checked["QHANDL"] = _address(_upper(parent.data).get("QHANDL") or "", "https://shop.example")
    YamlDocument(checked, parent.file, parent.lines).validate(Description, functions)
    return YamlDocument(_merged(parent.data, document.data), document.file, document.lines)


def _find_parent(document: YamlDocument, name: str, path: Traversable | None) -> Traversable:
    folder = getattr(path, "parent", Path())
    if name.lower().endswith(SUFFIXES):
        return folder / name
    beside = descriptions_in(folder) if path else {}
    known = descriptions_in(shipped_folder() / "platforms") | {
        id: file for id, file in beside.items() if path and id != id_of(path)
    }
    if (parent := known.get(name) or known.get(name.lower())) is None:
        raise document.error(unknown_name_message("description", name, known), ["EXTENDS"])
    return parent


def _merged(parent: Mapping[str, Any], child: Mapping[str, Any]) -> dict[str, Any]:
    inherited = _upper(parent)
    merged = {key: value for key, value in inherited.items() if key not in _upper(child)}
    for key, value in child.items():
        base = inherited.get(str(key).upper())
        if str(key).upper() == "QHANDL" and isinstance(base, str) and isinstance(value, str):
            merged[key] = _address(base, value)
        else:
            merged[key] = _overlaid(base, value, levels=2 if str(key).upper() == "POLICY" else 1)
    return merged


def _overlaid(base: Any, own: Any, levels: int) -> Any:
    """Mappings merge key by key, and a policy's field by field. Anything else replaces."""
    if not (levels and isinstance(base, Mapping) and isinstance(own, Mapping)):
        return own
    replaced = {normalize_field_name(str(key)) for key in own}
    kept = {
        key: value for key, value in base.items() if normalize_field_name(str(key)) not in replaced
    }
    return kept | {key: _overlaid(base.get(key), value, levels - 1) for key, value in own.items()}


def _address(inherited: str, own: str) -> str:
    """Combine the inherited QHANDL with the description's own.

    A platform's QHANDL is a path, which goes after the shop's own address.
    """
    if "://" in inherited or "?" in own or "{" in own:
        return own
    path, mark, parameters = inherited.partition("?")
    last = own.partition("://")[2].partition("/")[2].rstrip("/").rpartition("/")[2]
    endpoint_words = re.findall(r"[\w.-]+", f"{path.rstrip('/').rpartition('/')[2]} {parameters}")
    if last in endpoint_words or last.endswith((".php", ".json")):
        return own + mark + parameters  # the shop's author gave the endpoint itself
    return f"{own.rstrip('/')}/{path.lstrip('/')}{mark}{parameters}"


def _upper(data: Mapping[str, Any]) -> dict[str, Any]:
    return {str(key).upper(): value for key, value in data.items()}


def _plain(value: Any) -> Any:
    if isinstance(value, Mapping):
        return {
            key: to_json_types(item) if str(key).upper() == "BODY" else _plain(item)
            for key, item in value.items()
        }
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    return str(value) if isinstance(value, str) else value
