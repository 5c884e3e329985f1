"""Filters: small changes to a value that a rule found."""

import re
from collections.abc import Mapping
from decimal import Decimal
from typing import Annotated, Any, Self
from urllib.parse import parse_qs

from pydantic import BeforeValidator, Field, ValidationInfo, model_validator

from sitespiders.description.values import Function, Pattern, Text, as_list, registered_functions
from sitespiders.errors import unknown_name_message
from sitespiders.formats.yamlfile import FileModel

_BARE = ("strip", "remove_whitespace")
_ONE_NUMBER = re.compile(r"\D*?(-?\d+(?:\.\d+)?)\D*")


class Filter(FileModel):
    """One change to a value. A bare name is `strip`, `remove_whitespace` or a function."""

    strip: bool | str | None = Field(None, description="Trim white space, or these characters.")
    remove_whitespace: bool | None = Field(None, description="Remove all white space.")
    replace: tuple[Text, Text] | None = Field(None, description="Replace one text by another.")
    regex: Pattern | None = Field(None, description="Keep the first group, or the whole match.")
    substitute: tuple[Pattern, Text] | tuple[Pattern, Text, int] | None = Field(
        None, description="[pattern, replacement], and how many times if not all."
    )
    prefix: Text | None = Field(None, description="Put this before the value.")
    suffix: Text | None = Field(None, description="Put this after the value.")
    query_parameter: Text | None = Field(None, description="Keep this parameter of an address.")
    map: dict[Text, Text] | None = Field(None, description="Swap whole values; others stay.")
    scale: int | None = Field(None, ge=-18, le=18, description="Multiply by this power of ten.")
    call: Function | None = Field(None, description="A name from DESCRIPTION_FUNCTIONS.")

    @model_validator(mode="after")
    def _check(self) -> Self:
        if len(self.model_fields_set) != 1:
            raise ValueError("a filter does one thing; list several as [{...}, {...}]")
        if self.substitute:
            try:
                self.substitute[0].sub(self.substitute[1], "")
            except (re.error, IndexError) as error:
                raise ValueError(f"bad replacement {self.substitute[1]!r}: {error}") from None
        return self

    def apply(self, text: str) -> Any:
        """The changed value, or None where the filter finds nothing to keep."""
        if self.call:
            return self.call(text)
        if self.regex:
            found = self.regex.search(text)
            return first_group(found) if found else None
        if self.substitute:
            pattern, replacement, *count = self.substitute
            return pattern.sub(replacement, text, count=count[0] if count else 0)
        if self.query_parameter is not None:
            query = text.partition("#")[0].partition("?")[2]
            return parse_qs(query).get(self.query_parameter, [None])[0]
        if self.scale is not None:
            number = _ONE_NUMBER.fullmatch("".join(text.split()))
            return Decimal(number[1]).scaleb(self.scale) if number else None
        return self._edit(text)

    def _edit(self, text: str) -> str:
        if self.strip:
            return text.strip(None if self.strip is True else self.strip)
        if self.remove_whitespace:
            return "".join(text.split())
        if self.replace:
            return text.replace(*self.replace)
        if self.map:
            return self.map.get(text, text)
        return f"{self.prefix or ''}{text}{self.suffix or ''}"


def first_group(found: re.Match[str]) -> str | None:
    if not found.re.groups:
        return found[0]
    return next((group for group in found.groups() if group is not None), None)


def _expand_name(value: Any, info: ValidationInfo) -> Any:
    if isinstance(value, Mapping):
        # An empty replacement is often left unwritten, which YAML reads as null.
        return {key: _blank_for_null(item) for key, item in value.items()}
    functions = registered_functions(info)
    if callable(value) or (isinstance(value, str) and value in functions):
        return {"call": value}
    name = re.sub(r"[ _-]+", "_", str(value).lower()).replace("white_space", "whitespace")
    if name in _BARE:
        return {name: True}
    if name in Filter.model_fields:
        raise ValueError(f"the filter {name} needs a value: {{{name}: ...}}")
    raise ValueError(unknown_name_message("filter", str(value), [*Filter.model_fields, *functions]))


def _blank_for_null(value: Any) -> Any:
    if isinstance(value, Mapping):
        return {key: "" if item is None else item for key, item in value.items()}
    return ["" if item is None else item for item in value] if isinstance(value, list) else value


_Written = Filter | str
Filters = Annotated[
    list[Annotated[Filter, BeforeValidator(_expand_name)]],
    BeforeValidator(as_list, json_schema_input_type=_Written | list[_Written]),
]
