"""The types of a description's values, each validated as it is read."""

import codecs
import json
import re
from collections.abc import Callable, Mapping
from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator, PlainValidator, ValidationInfo, WithJsonSchema

from sitespiders.errors import unknown_name_message
from sitespiders.formats.yamlfile import KeyPathError, Unquoted

Functions = Mapping[str, Callable[..., Any]]


def compile_pattern(value: Any) -> re.Pattern[str]:
    if isinstance(value, re.Pattern):
        return value
    if not isinstance(value, str):
        raise ValueError("expected a regular expression; put it in single quotes")
    try:
        return re.compile(str(value))
    except (re.error, RecursionError, OverflowError) as error:
        raise ValueError(f"bad regular expression {str(value)!r}: {error}") from None


def get_registered_functions(info: ValidationInfo) -> Functions:
    return info.context or {}


def to_list(value: Any) -> Any:
    return value if isinstance(value, list | tuple) else [value]


def to_pairs(value: Any) -> Any:
    """Pairs from a mapping, or from a list of pairs and one-key mappings."""
    if isinstance(value, Mapping):
        return list(value.items())
    if not isinstance(value, list | tuple):
        raise ValueError("expected a mapping, or a list of pairs such as [[a, b], [c, d]]")
    pairs: list[Any] = []
    for index, item in enumerate(value):
        if isinstance(item, Mapping):
            pairs.extend(item.items())
        elif isinstance(item, list | tuple) and len(item) == 2:
            pairs.append(item)
        else:
            raise KeyPathError("expected a pair such as [a, b]", index)
    return pairs


def _function(value: Any, info: ValidationInfo) -> Any:
    if callable(value):
        return value
    functions = get_registered_functions(info)
    if isinstance(value, str) and value in functions:
        return functions[value]
    if not functions:
        raise ValueError(f"unknown function {value!r}; register it in DESCRIPTION_FUNCTIONS")
    raise ValueError(unknown_name_message("function", str(value), functions))


def _encoding(name: str) -> str:
    try:
        "a".encode(name)
    except (LookupError, ValueError):
        raise ValueError(f"unknown encoding {name!r}") from None
    return codecs.lookup(name).name


def _locale(name: str) -> str:
    """Any language may be paired with any country, as ru-LV is."""
    from babel import localedata

    spelt = re.fullmatch(r"([a-z]{2,3})(?:[-_][a-z0-9]{2,4}){0,2}", name.lower())
    if not (spelt and localedata.exists(spelt[1])):
        raise ValueError(f"unknown locale {name!r}; write it like de-DE")
    return name


def check_currency(code: str) -> str:
    if not re.fullmatch("[A-Za-z]{3}", code):
        raise ValueError(f"{code!r} is no currency code; write it like EUR")
    return code.upper()


def check_proxy(url: str) -> str:
    # The message leaves the address out: it may hold a password.
    if not re.fullmatch(r"(?:https?://)?(?:[^\s/]*@)?[\w.:\[\]-]+/?", url):
        raise ValueError("expected a proxy's address, such as http://proxy.example:3128")
    return url if "://" in url else f"http://{url}"


def restore_placeholder(value: Any) -> Any:
    """Undo how YAML reads an unquoted {name}, where text is expected."""
    is_unquoted = isinstance(value, Mapping) and list(value.values()) == [None]
    return f"{{{next(iter(value))}}}" if is_unquoted else value


def _one_line(text: str) -> str:
    if re.search(r"[\x00-\x08\x0a-\x1f]", text):
        raise ValueError("must be a single line")
    return text


_ANY_SCALAR = WithJsonSchema({"type": ["string", "number", "boolean"]})

Text = Annotated[
    str, BeforeValidator(lambda v: str(v).lower() if isinstance(v, bool) else v), _ANY_SCALAR
]
Pattern = Annotated[
    re.Pattern[str], PlainValidator(compile_pattern), WithJsonSchema({"type": ["string", "number"]})
]
Patterns = Annotated[
    list[Pattern], BeforeValidator(to_list, json_schema_input_type=Pattern | list[Pattern])
]
Function = Annotated[
    Callable[..., Any], PlainValidator(_function), WithJsonSchema({"type": "string"})
]
Encoding = Annotated[str, AfterValidator(_encoding)]
LocaleName = Annotated[str, AfterValidator(_locale)]
CurrencyCode = Annotated[str, AfterValidator(check_currency)]
Proxy = Annotated[str, AfterValidator(check_proxy)]
Line = Annotated[
    Text,
    BeforeValidator(restore_placeholder, json_schema_input_type=Text),
    AfterValidator(_one_line),
]


_JSON_SCALAR = re.compile(r"true|false|-?(?:0|[1-9]\d{0,17})(?:\.\d+)?")
_BARE_PLACEHOLDER = re.compile(r'("(?:[^"\\]|\\.)*")|(\{(?:query|page|cursor)\})')


def to_json_types(value: Any) -> Any:
    """Unquoted numbers and booleans become what JSON would make of them."""
    if value in ({"query": None}, {"page": None}):  # how YAML reads an unquoted {query}
        return f"{{{next(iter(value))}}}"
    if isinstance(value, Mapping):
        return {str(key): to_json_types(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [to_json_types(item) for item in value]
    if isinstance(value, Unquoted):
        return json.loads(value) if _JSON_SCALAR.fullmatch(value) else str(value)
    return value


def _read(value: Any) -> Any:
    if not isinstance(value, str):
        return to_json_types(value)
    try:
        return json.loads(_BARE_PLACEHOLDER.sub(lambda found: found[1] or f'"{found[2]}"', value))
    except (ValueError, RecursionError) as error:
        raise ValueError(f"is not JSON: {error}") from None


Body = Annotated[Any, BeforeValidator(_read)]
