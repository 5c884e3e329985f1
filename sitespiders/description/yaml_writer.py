"""Writes descriptions as YAML that people can edit, and the JSON Schema for their editors."""

import json
import re
from collections.abc import Mapping
from importlib.resources import files
from io import StringIO
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.comments import CommentedMap, CommentedSeq
from ruamel.yaml.emitter import RoundTripEmitter
from ruamel.yaml.scalarstring import DoubleQuotedScalarString, SingleQuotedScalarString

from sitespiders.description.model import Description
from sitespiders.description.shipped import descriptions_in
from sitespiders.errors import InputError, get_program_name
from sitespiders.formats.files import write_file

SCHEMA_FILE = "description.schema.json"
SCHEMA_LINE = f"# yaml-language-server: $schema={SCHEMA_FILE}\n"
MAX_INLINE_LENGTH = 90
_BLOCK_LEVELS = {"POLICY": 2, "NEXT": 1, "SESSION": 2}


def render_template(name: str) -> str:
    """A commented description to start from."""
    text = (files("sitespiders.description") / "template.yaml").read_text(encoding="utf-8")
    text = text.replace("{program}", get_program_name())
    return SCHEMA_LINE + text.replace("NAME: Example\n", _dump({"NAME": _styled(name)}))


def to_yaml(mapping: Mapping[str, Any], header_comment: str | None = None) -> str:
    """The schema line, the comment, then blocks with each short rule on one line."""
    comment = "".join(
        f"# {''.join(filter(str.isprintable, line))}".rstrip() + "\n"
        for line in (header_comment or "").splitlines()
    )
    styled = {
        key: _styled(each, _BLOCK_LEVELS.get(key.upper(), 0)) for key, each in mapping.items()
    }
    return SCHEMA_LINE + comment + _dump(styled)


def to_inline_yaml(value: Any) -> str:
    """A value as YAML on a single line."""
    holder = CommentedSeq([_styled(value)])
    holder.fa.set_flow_style()
    return _dump({"": holder}).partition("[")[2].rstrip().removesuffix("]")


def save_description(folder: Path, name: str, text: str, force: bool = False) -> Path:
    """Write NAME.yaml, and the schema beside it if that is missing."""
    path = resolve_description_path(folder, name, force)
    write_file(path, text)
    if not (folder / SCHEMA_FILE).exists():
        write_file(folder / SCHEMA_FILE, build_json_schema())
    return path


def resolve_description_path(folder: Path, name: str, force: bool = False) -> Path:
    """Where the site `name` goes, if that is a usable id and nothing would be lost."""
    site = name.removesuffix(".yaml")
    if not re.fullmatch(r"\w[\w.-]{0,59}", site):
        rule = "use up to 60 letters, digits, dots, - and _, starting with a letter or digit"
        raise InputError(f"{name!r} can't be a site's id; {rule}")
    path = folder / f"{site}.yaml"
    if (namesake := descriptions_in(folder).get(site, path)) != path:
        raise InputError(f"already has the id {site}; remove it, or choose another name", namesake)
    if path.exists() and not force:
        raise InputError("already exists; add --force to replace it", path)
    return path


def _styled(value: Any, block_levels: int = 0) -> Any:
    styled: CommentedMap | CommentedSeq
    if isinstance(value, Mapping):
        styled = CommentedMap((_styled(k), _styled(v, block_levels - 1)) for k, v in value.items())
    elif isinstance(value, list | tuple):
        styled = CommentedSeq(_styled(item, block_levels - 1) for item in value)
    else:
        return value if value is None or isinstance(value, int | float) else _quoted(str(value))
    if block_levels <= 0 and len(repr(value)) <= MAX_INLINE_LENGTH:
        styled.fa.set_flow_style()
    return styled


def _quoted(text: str) -> object:
    """Quote more than YAML demands: patterns are easier to edit in quotes."""
    if not text.isprintable():
        return DoubleQuotedScalarString(text)
    return SingleQuotedScalarString(text) if re.search(r"\\|\?|:(?!/|\d)|^:", text) else text


class _Emitter(RoundTripEmitter):
    def expect_flow_mapping(self, single: Any = False, force_flow_indent: Any = False) -> None:
        """Keep the braces that ruamel would drop from `[{css: a}]`."""
        super().expect_flow_mapping(False, force_flow_indent)


def _dump(mapping: Mapping[str, Any]) -> str:
    yaml, text = YAML(pure=True), StringIO()
    yaml.Emitter = _Emitter
    yaml.width = 2**20
    yaml.indent(mapping=2, sequence=4, offset=2)
    yaml.dump(mapping, text)
    return text.getvalue()


def build_json_schema() -> str:
    schema = Description.model_json_schema()
    definitions = schema.pop("$defs")
    description = _in_either_case(schema) | {"title": schema["title"]}
    # The wrapper and the editor's own key are dropped before the model sees a file.
    description["properties"] |= {"SITE": {"$ref": "#"}, "$schema": {"type": "string"}}
    published = {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        **description,
        "$defs": {name: _in_either_case(each) for name, each in definitions.items()},
    }
    return json.dumps(published, indent=1) + "\n"


def _in_either_case(model: dict[str, Any]) -> dict[str, Any]:
    """Editors offer and check the usual spelling, and accept the others."""
    keys = "|".join(
        "".join(f"[{c.upper()}{c.lower()}]" for c in key) for key in model["properties"]
    )
    return model | {"patternProperties": {f"^({keys})$": {}}}
