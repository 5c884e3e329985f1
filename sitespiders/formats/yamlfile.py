"""YAML and JSON files read as text values, typed by a model, with a line for every error."""

import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from importlib.resources.abc import Traversable
from typing import Any, Self, TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError, model_validator
from pydantic_core import ErrorDetails
from ruamel.yaml import YAML
from ruamel.yaml.error import MarkedYAMLError, YAMLError
from ruamel.yaml.nodes import MappingNode, Node, ScalarNode, SequenceNode

from sitespiders import limits
from sitespiders.errors import InputError, unknown_name_message
from sitespiders.formats.files import read_text

KeyPath = tuple[str | int, ...]
Model = TypeVar("Model", bound=BaseModel)


class Unquoted(str):
    """A scalar written without quotes, which in JSON could be a number or a boolean."""


class KeyPathError(ValueError):
    """A validator's error about something further inside the value it was given."""

    def __init__(self, cause: str, *place: str | int) -> None:
        super().__init__(cause)
        self.place = place


class FileModel(BaseModel):
    """Part of a user's file: keys in any letter case, none unknown, empty ones absent."""

    model_config = ConfigDict(
        frozen=True, extra="forbid", coerce_numbers_to_str=True, defer_build=True
    )

    @classmethod
    def expand(cls, value: Any) -> Any:
        """Turn a short form into the mapping that it stands for."""
        return value

    @model_validator(mode="before")
    @classmethod
    def _spell_keys(cls, value: Any) -> Any:
        value = cls.expand(value)
        if not isinstance(value, Mapping):
            return value
        keys = [info.alias or name for name, info in cls.model_fields.items()]
        spellings = {key.casefold(): key for key in keys}
        spelt: dict[str, Any] = {}
        for typed, item in value.items():
            key = spellings.get(str(typed).casefold())
            if key is None:
                raise KeyPathError(unknown_name_message("key", str(typed), keys), typed)
            if key in spelt:
                raise KeyPathError(f"{key} is given twice", typed)
            if item is not None:
                spelt[key] = item
        return spelt


@dataclass
class YamlDocument:
    """Nested dicts, lists and strings, and the line on which each began."""

    data: Any
    file: object = None
    lines: dict[KeyPath, int] = field(default_factory=dict)

    @classmethod
    def read(cls, path: Traversable) -> Self:
        return cls.parse(read_text(path, limits.YAML_MAX_BYTES), path)

    @classmethod
    def parse(cls, text: str, file: object = None) -> Self:
        document = cls(None, file)
        try:
            root = YAML(typ="base", pure=True).compose(_as_yaml(text))
        except MarkedYAMLError as error:
            raise _syntax_error(error, text, file) from error
        except YAMLError as error:
            raise InputError(f"is not text: {str(error).splitlines()[0]}", file) from error
        except RecursionError as error:
            raise InputError(_TOO_DEEP, file) from error
        if root is None:
            raise InputError("is empty", file)
        document.data = document._convert(root, (), root.start_mark.line + 1)
        return document

    def validate(self, model: type[Model], context: Any = None) -> Model:
        try:
            return model.model_validate(self.data, context=context)
        except ValidationError as error:
            raise self._explain(error.errors()[0]) from None

    def error(self, cause: str, place: Sequence[str | int] = ()) -> InputError:
        """Build an error at the deepest part of `place` that the file really has."""
        found: KeyPath = ()
        data = self.data
        steps = list(place)
        while steps:
            step = steps.pop(0)
            if isinstance(data, Mapping) and _is_pair_index(step, steps, data):
                step, side = list(data)[int(step)], steps.pop(0)
                steps = steps if side else []
            if (key := _key_in(data, step)) is not None:
                found, data = (*found, key), data[key]
        trail = " > ".join(key for key in found if isinstance(key, str))
        return InputError(f"{trail}: {cause}" if trail else cause, self.file, self.lines.get(found))

    def _explain(self, details: ErrorDetails) -> InputError:
        place, cause = details["loc"], details["msg"].removeprefix("Value error, ")
        if isinstance(raised := details.get("ctx", {}).get("error"), KeyPathError):
            place = (*place, *raised.place)
        elif details["type"] == "missing":
            cause = f"{place[-1]} is missing" if isinstance(place[-1], str) else "too few values"
        elif details["type"] in ("model_type", "dict_type"):
            cause = "expected keys with values, such as `key: value`"
        return self.error(cause[:1].lower() + cause[1:] if cause[:5] == "Input" else cause, place)

    def _convert(self, node: Node, place: KeyPath, line: int) -> Any:
        self.lines[place] = line
        if len(place) > limits.YAML_MAX_NESTING:
            raise InputError(_TOO_DEEP, self.file, line)
        if len(self.lines) > limits.YAML_MAX_VALUES:
            cause = f"expands to more than the limit of {limits.YAML_MAX_VALUES:,} values"
            raise InputError(cause, self.file, line)
        if isinstance(node, MappingNode):
            return self._convert_mapping(node, place)
        if isinstance(node, SequenceNode):
            return [
                self._convert(item, (*place, index), item.start_mark.line + 1)
                for index, item in enumerate(node.value)
            ]
        if isinstance(node, ScalarNode) and node.style is None:
            return None if node.value in ("", "~", "null") else Unquoted(node.value)
        return node.value

    def _convert_mapping(self, node: MappingNode, place: KeyPath) -> dict[str, Any]:
        merged: dict[str, Any] = {}
        own: dict[str, Any] = {}
        for key, value in node.value:
            line = key.start_mark.line + 1
            if not isinstance(key.value, str):
                raise InputError("a key must be text; put it in quotes", self.file, line)
            if key.value in own:
                raise InputError(f"{key.value} is given twice", self.file, line)
            item = self._convert(value, (*place, key.value), line)
            if key.value == "<<" and isinstance(item, dict):
                merged |= item
            else:
                own[key.value] = item
        return merged | own


_TOO_DEEP = f"is nested deeper than the limit of {limits.YAML_MAX_NESTING} levels"


def _as_yaml(text: str) -> str:
    """Make JSON valid YAML, which allows no tabs between tokens and no surrogate pairs."""
    if not text.lstrip().startswith(("{", "[")):
        return text
    pair = r"\\ud[89ab][0-9a-f]{2}\\ud[c-f][0-9a-f]{2}"
    return re.sub(pair, lambda m: json.loads(f'"{m[0]}"'), text.replace("\t", " "), flags=re.I)


def _syntax_error(error: MarkedYAMLError, text: str, file: object) -> InputError:
    mark = error.problem_mark or error.context_mark
    cause = f"not valid YAML: {error.problem or error.context}"
    if "\t" in "".join(text.splitlines()[mark.line : mark.line + 1]):
        cause += "; indent with spaces, not tabs"
    elif _is_in_escape(error, text):
        cause += "; put a pattern with backslashes in single quotes"
    elif error.context_mark and error.context_mark.line != mark.line:
        cause += f" ({error.context} from line {error.context_mark.line + 1})"
    return InputError(cause, file, mark.line + 1)


def _is_in_escape(error: MarkedYAMLError, text: str) -> bool:
    """Tell whether the parser stopped just after a backslash, in text that a double quote opens."""
    if not (error.context_mark and error.problem_mark):
        return False
    read = text[error.context_mark.index : error.problem_mark.index]
    return read.startswith('"') and "\\" in read[-2:]


def _is_pair_index(step: str | int, rest: list[str | int], data: Mapping[str, Any]) -> bool:
    """Did the model read this mapping as a list of (key, value) pairs?"""
    return isinstance(step, int) and step < len(data) and rest[:1] in ([0], [1])


def _key_in(data: Any, step: str | int) -> str | int | None:
    if isinstance(data, list):
        return step if isinstance(step, int) and step < len(data) else None
    if not isinstance(data, Mapping) or isinstance(step, int):
        return None
    if step in data:
        return step
    return next((key for key in data if str(key).casefold() == step.casefold()), None)
