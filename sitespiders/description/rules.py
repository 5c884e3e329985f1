"""Filters, the rules that find values on a page, and the policies that group rules by field."""

import re
from collections.abc import Callable, Collection, Mapping
from decimal import Decimal
from difflib import SequenceMatcher
from functools import cached_property
from typing import Annotated, Any, Self
from urllib.parse import parse_qs

from pydantic import AfterValidator, BeforeValidator, Field, ValidationInfo, model_validator

from sitespiders.description.field_types import (
    Function,
    Pattern,
    Text,
    get_registered_functions,
    to_list,
)
from sitespiders.description.selectors import (
    NodePath,
    compile_css,
    compile_json,
    compile_xpath,
    get_index_ranges,
    parse_path,
)
from sitespiders.errors import unknown_name_message
from sitespiders.formats.yamlfile import FileModel, KeyPathError
from sitespiders.items import FIELDS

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
            return get_first_group(found) if found else None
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


def get_first_group(found: re.Match[str]) -> str | None:
    if not found.re.groups:
        return found[0]
    return next((group for group in found.groups() if group is not None), None)


def _expand_name(value: Any, info: ValidationInfo) -> Any:
    if isinstance(value, Mapping):
        # An empty replacement is often left unwritten, which YAML reads as null.
        return {key: _blank_for_null(item) for key, item in value.items()}
    functions = get_registered_functions(info)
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


_FilterInput = Filter | str
Filters = Annotated[
    list[Annotated[Filter, BeforeValidator(_expand_name)]],
    BeforeValidator(to_list, json_schema_input_type=_FilterInput | list[_FilterInput]),
]


KINDS = ("node", "css", "xpath", "regex", "between", "json", "header", "link", "value", "call")
ROWS = "ROWS"
# Further words by which a query finds a row of a catalogue.
SEARCH_WORDS = "search_words"
_SET_BY_US = ("site", "query", "seen_at", "tax_added", "repaired")
IDENTIFYING_FIELDS = ("name", "url")
ESSENTIAL_FIELDS = (*IDENTIFYING_FIELDS, "price")
# Shops show these only where they apply.
OCCASIONAL_FIELDS = ("regular_price", "condition", "variant", SEARCH_WORDS)
_SPITRACT_ORDER = ("node", "vary", "step", "end", "filter")


def _checked_by(compiler: Callable[[str], Any]) -> AfterValidator:
    def check(expression: str) -> str:
        compiler(expression)
        return expression

    return AfterValidator(check)


Css = Annotated[str, _checked_by(compile_css)]
Numbers = Annotated[list[int], BeforeValidator(to_list, json_schema_input_type=int | list[int])]
Marker = Annotated[Text, Field(min_length=1)]


class Rule(FileModel):
    """How to find a value. A bare string is a node path."""

    node: Text | None = Field(None, description="A node path such as 0.1.2; * repeats it.")
    vary: Numbers = Field([], description="The positions of `node` that a slice varies, from 0.")
    step: Numbers = Field([], description="By how much each varied position grows.")
    end: Numbers = Field([], description="The last index of each varied position.")
    css: Css | None = Field(None, description="A CSS selector; may end in ::text or ::attr(x).")
    xpath: Annotated[str, _checked_by(compile_xpath)] | None = Field(None, description="XPath.")
    regex: Pattern | None = Field(None, description="Gives its first group, or the whole match.")
    between: list[Marker] | None = Field(
        None, min_length=2, description="A start marker, then end markers; the nearest one ends it."
    )
    json_path: Annotated[str, _checked_by(compile_json)] | None = Field(
        None, alias="json", description="A JMESPath expression."
    )
    header: Text | None = Field(None, description="The name of a header of the answer.")
    link: Text | None = Field(
        None, description="A relation such as next, in the Link header or a rel attribute."
    )
    value: Text | None = Field(None, description="A constant.")
    call: Function | None = Field(None, description="A name from DESCRIPTION_FUNCTIONS.")
    each: Text | None = Field(
        None, description="Repeat a JSON object for each item of this list, in the list's place."
    )
    then: "Rules" = Field([], description="A further rule, applied to what this one found.")
    filter: Filters = Field([], description="Changes to the value, in order.")
    default: Text | None = Field(None, description="The value where nothing is found.")

    @classmethod
    def expand(cls, value: Any) -> Any:
        if isinstance(value, float):
            raise ValueError("write a node path as text: as a number, 0.10 would be 0.1")
        if isinstance(value, str | int):
            return {"node": value}
        return {"call": value} if callable(value) else value

    @model_validator(mode="after")
    def _check(self) -> Self:
        given = [kind for kind in KINDS if getattr(self, _attribute(kind)) is not None]
        if not given:
            raise ValueError(f"a rule needs one of {', '.join(KINDS)}")
        if len(given) > 1:
            raise ValueError(f"a rule has one kind, not {' and '.join(given)}; chain with `then`")
        if (self.vary or self.step or self.end) and self.node is None:
            raise ValueError("vary, step and end belong to a `node` rule")
        self.path  # noqa: B018 (refuses a bad path now)
        return self

    @cached_property
    def path(self) -> NodePath:
        return () if self.node is None else parse_path(self.node, self.vary, self.step, self.end)

    @property
    def is_slice(self) -> bool:
        return bool(get_index_ranges(self.path))


def _attribute(kind: str) -> str:
    return "json_path" if kind == "json" else kind


_RuleInput = Rule | str | float
Rules = Annotated[
    list[Rule],
    Field(min_length=1),
    BeforeValidator(to_list, json_schema_input_type=_RuleInput | list[_RuleInput]),
]


def normalize_field_name(written: str) -> str:
    """ROWS, the Offer field that `written` means, or the user's own name unchanged."""
    name = written.casefold()
    if name in ("rows", "product"):
        return ROWS if name == "rows" else "name"
    return name if name in (*FIELDS, SEARCH_WORDS) else written


def find_meant_field(written: str, policy: Collection[str]) -> str | None:
    """Return the field that an own field's name nearly spells, unless the policy has that too."""
    letters = re.sub(r"[\W_]", "", written.casefold())
    for name in (ROWS, *FIELDS):
        known = name.replace("_", "").casefold()
        is_near = (
            sorted(letters) == sorted(known) or SequenceMatcher(None, letters, known).ratio() >= 0.8
        )
        is_one_off = len(letters) == len(known) > 3 and sum(map(str.__ne__, letters, known)) == 1
        if (is_near or is_one_off) and name not in policy and name not in _SET_BY_US:
            return name
    return None


def _expand_policy(value: Any) -> Any:
    if isinstance(value, str) and value.casefold() == "auto":
        return {}
    if isinstance(value, list | tuple):
        value = _from_spitract(value)
    if not isinstance(value, Mapping) or not value:
        raise ValueError("expected `auto`, or fields with their rules")
    spelt: dict[str, Any] = {}
    for written, rules in value.items():
        name = normalize_field_name(str(written))
        if name in _SET_BY_US:
            raise KeyPathError("is filled by the crawl; give your field another name", written)
        if name in spelt or rules is None:
            raise KeyPathError("has no rule" if rules is None else f"repeats {name}", written)
        spelt[name] = rules
    if list(spelt) == [ROWS]:
        raise ValueError("has ROWS but no fields")
    return dict(value)


def _from_spitract(entries: Any) -> dict[str, list[Any]]:
    policy: dict[str, list[Any]] = {}
    for index, entry in enumerate(entries):
        if not isinstance(entry, list | tuple) or not 2 <= len(entry) <= 6:
            raise KeyPathError("expected [name, node, vary, step, end, filter]", index)
        rule = dict(zip(_SPITRACT_ORDER, entry[1:], strict=False))
        policy.setdefault(str(entry[0]), []).append(rule)
    return policy


def _name_fields(policy: dict[str, list[Rule]]) -> dict[str, list[Rule]]:
    return {normalize_field_name(written): rules for written, rules in policy.items()}


# Field names with their alternative rules. The `auto` policy has none.
Policy = Annotated[
    dict[str, Rules],
    BeforeValidator(
        _expand_policy, json_schema_input_type=dict[str, Rules] | list[list[Any]] | str
    ),
    AfterValidator(_name_fields),
]
