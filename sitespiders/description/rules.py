"""Rules, which find values on a page, and policies, which make items of them."""

from collections.abc import Callable, Mapping
from functools import cached_property
from typing import Annotated, Any, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from sitespiders.description.filters import Filters
from sitespiders.description.paths import NodePath, parse_path, runs_of
from sitespiders.description.selectors import compile_css, compile_json, compile_xpath
from sitespiders.description.values import Function, Pattern, Text, as_list
from sitespiders.formats.yamlfile import FileModel, PlacedError
from sitespiders.items import FIELDS

KINDS = ("node", "css", "xpath", "regex", "between", "json", "value", "call")
ROWS = "ROWS"
_SET_BY_US = ("site", "query", "seen_at", "tax_added", "repaired")
_SPITRACT_ORDER = ("node", "vary", "step", "end", "filter")


def _checked_by(compiler: Callable[[str], Any]) -> AfterValidator:
    def check(expression: str) -> str:
        compiler(expression)
        return expression

    return AfterValidator(check)


Css = Annotated[str, _checked_by(compile_css)]
Numbers = Annotated[list[int], BeforeValidator(as_list, json_schema_input_type=int | list[int])]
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
        return bool(runs_of(self.path))


def _attribute(kind: str) -> str:
    return "json_path" if kind == "json" else kind


_Written = Rule | str | float
Rules = Annotated[
    list[Rule],
    Field(min_length=1),
    BeforeValidator(as_list, json_schema_input_type=_Written | list[_Written]),
]


def field_name(written: str) -> str:
    """ROWS, the Offer field that `written` means, or the user's own name unchanged."""
    name = written.casefold()
    if name in ("rows", "product"):
        return ROWS if name == "rows" else "name"
    return name if name in FIELDS else written


def _expand_policy(value: Any) -> Any:
    if isinstance(value, str) and value.casefold() == "auto":
        return {}
    if isinstance(value, list | tuple):
        value = _from_spitract(value)
    if not isinstance(value, Mapping) or not value:
        raise ValueError("expected `auto`, or fields with their rules")
    spelt: dict[str, Any] = {}
    for written, rules in value.items():
        name = field_name(str(written))
        if name in _SET_BY_US:
            raise PlacedError("is filled by the crawl; give your field another name", written)
        if name in spelt or rules is None:
            raise PlacedError("has no rule" if rules is None else f"repeats {name}", written)
        spelt[name] = rules
    if list(spelt) == [ROWS]:
        raise ValueError("has ROWS but no fields")
    return dict(value)


def _from_spitract(entries: Any) -> dict[str, list[Any]]:
    policy: dict[str, list[Any]] = {}
    for index, entry in enumerate(entries):
        if not isinstance(entry, list | tuple) or not 2 <= len(entry) <= 6:
            raise PlacedError("expected [name, node, vary, step, end, filter]", index)
        rule = dict(zip(_SPITRACT_ORDER, entry[1:], strict=False))
        policy.setdefault(str(entry[0]), []).append(rule)
    return policy


def _name_fields(policy: dict[str, list[Rule]]) -> dict[str, list[Rule]]:
    return {field_name(written): rules for written, rules in policy.items()}


# Field names with their alternative rules. The `auto` policy has none.
Policy = Annotated[
    dict[str, Rules],
    BeforeValidator(
        _expand_policy, json_schema_input_type=dict[str, Rules] | list[list[Any]] | str
    ),
    AfterValidator(_name_fields),
]
