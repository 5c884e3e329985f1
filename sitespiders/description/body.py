"""BODY: JSON, written in a file whose other scalars are all read as text."""

import json
import re
from collections.abc import Mapping
from typing import Annotated, Any

from pydantic import BeforeValidator

from sitespiders.formats.yamlfile import Unquoted

_JSON_SCALAR = re.compile(r"true|false|-?(?:0|[1-9]\d{0,17})(?:\.\d+)?")
_BARE_PLACEHOLDER = re.compile(r'("(?:[^"\\]|\\.)*")|(\{(?:query|page)\})')


def typed(value: Any) -> Any:
    """Unquoted numbers and booleans become what JSON would make of them."""
    if value in ({"query": None}, {"page": None}):  # how YAML reads an unquoted {query}
        return f"{{{next(iter(value))}}}"
    if isinstance(value, Mapping):
        return {str(key): typed(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [typed(item) for item in value]
    if isinstance(value, Unquoted):
        return json.loads(value) if _JSON_SCALAR.fullmatch(value) else str(value)
    return value


def _read(value: Any) -> Any:
    if not isinstance(value, str):
        return typed(value)
    try:
        return json.loads(_BARE_PLACEHOLDER.sub(lambda found: found[1] or f'"{found[2]}"', value))
    except (ValueError, RecursionError) as error:
        raise ValueError(f"is not JSON: {error}") from None


Body = Annotated[Any, BeforeValidator(_read)]
