"""Learns a policy for a list that is in a JSON response or in a page's scripts."""

import json
import re
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from sitespiders.description.rules import Rule
from sitespiders.extraction.rules.evaluation import run
from sitespiders.learning.listing.css_selectors import is_generated
from sitespiders.learning.listing.hints import Hints
from sitespiders.learning.listing.induction import DraftPolicy, RawRule
from sitespiders.learning.listing.json_fields import JsonFields, add_key, iter_leaves
from sitespiders.page.class_names import compile_kinds, names_say
from sitespiders.page.document import Page
from sitespiders.page.elements import Element

# A list's score is multiplied by these.
PATH_FACTORS = {"named as suggestions, filters or a basket": 0.15, "each list around it": 0.98}
MAX_DEPTH = 14
# A script with more assignments is a program. Only its first few may be data.
MAX_ASSIGNMENTS = 12
ASSIGNMENTS_TRIED_IN_PROGRAM = 2
MIN_JSON_ATTRIBUTE_LENGTH = 200
# An object with this share of numbered keys is a list by another name.
MIN_SHARE_OF_NUMBERED_KEYS = 0.7

_ASSIGNMENT = re.compile(r"""([A-Za-z_$][\w$]*)["']?\]?\s*([=(])\s*(?=[\[{]\s*["'{\w])""")
_PAGE_ADDRESS = re.compile(r"https?://|\S*\?[^\s=]+=|/?[a-z][a-z_.-]*/[a-z\d/_.-]+$")


@dataclass(frozen=True)
class _Source:
    """JSON, and the rule that cuts it out of the page; a JSON response needs none."""

    data: Any
    rule: RawRule | None = None

    def build_rule(self, path: str) -> RawRule:
        return _append_then(self.rule, {"json": path})


@dataclass(frozen=True)
class JsonList:
    source: _Source
    path: str
    fields: JsonFields

    @property
    def rows_rules(self) -> list[RawRule]:
        return [self.source.build_rule(self.path)]

    @property
    def score(self) -> float:
        score = self.fields.score * PATH_FACTORS["each list around it"] ** self.path.count("[")
        if names_say(self.path, "side_list_key"):
            score *= PATH_FACTORS["named as suggestions, filters or a basket"]
        return score

    def draft_policy(self) -> DraftPolicy:
        return DraftPolicy.build(
            self.rows_rules, *self.fields.learn_rules(), self.find_next_rules()
        )

    def find_next_rules(self) -> list[RawRule]:
        for path, value in iter_leaves(self.source.data):
            if "[" not in path and names_say(path, "next") and is_page_address(value):
                return [self.source.build_rule(path)]
        return []


def is_page_address(value: Any) -> bool:
    """Tell a link to a page of results from a cursor, in which base64 may put a slash."""
    return isinstance(value, str) and bool(_PAGE_ADDRESS.match(value))


def find_json_list(page: Page, hints: Hints) -> JsonList | None:
    lists = (
        JsonList(source, path, JsonFields(page, hints, rows))
        for source in _iter_sources(page)
        for path, rows in _iter_lists(source.data)
    )
    best = max(lists, key=lambda found: found.score, default=None)
    return best if best and best.score else None


def _append_then(first: RawRule | None, last: RawRule) -> RawRule:
    return last if first is None else first | {"then": _append_then(first.get("then"), last)}


# JSON inside a page


def _iter_sources(page: Page) -> Iterator[_Source]:
    if page.data is not None:
        yield _Source(page.data)
        return
    distinct = {json.dumps(rule): rule for rule in _iter_cutting_rules(page)}
    for rule in distinct.values():
        whole = Rule.model_validate(_append_then(rule, {"json": "[@]"}))
        yield from (_Source(data, rule) for data in run(whole, page))


def _iter_cutting_rules(page: Page) -> Iterator[RawRule]:
    """Yield a rule for each script or attribute that may hold JSON with prices."""
    mentions_price = compile_kinds("price").search
    for script in page.get_elements("script"):
        text = script.text or ""
        if not mentions_price(text.lower()):
            continue
        if re.match(r"\s*[\[{]", text):
            yield {"css": _write_script_css(script)}
        else:
            yield from _list_assignment_rules(text)
    for element in page.root.xpath(f"//*[@*[string-length() > {MIN_JSON_ATTRIBUTE_LENGTH}]]"):
        for name, value in element.items():
            is_json = re.match(r'\s*[\[{]+\s*"', value)
            if is_json and re.fullmatch(r"[a-z][\w-]*", name) and mentions_price(value):
                yield {"css": f"[{name}]::attr({name})"}


def _write_script_css(script: Element) -> str:
    identifier, kind = script.get("id", ""), script.get("type", "")
    if re.fullmatch(r"[A-Za-z_][\w-]*", identifier) and not is_generated(identifier):
        return f"script#{identifier}"
    return f'script[type="{kind}"]' if re.fullmatch(r"[\w/+-]+", kind) else "script"


def _list_assignment_rules(script: str) -> list[RawRule]:
    """Return rules for what follows `name =` and `name(` in a script."""
    starts = list(dict.fromkeys(_ASSIGNMENT.findall(script)))
    if len(starts) > MAX_ASSIGNMENTS:
        starts = starts[:ASSIGNMENTS_TRIED_IN_PROGRAM]
    patterns = (
        rf"(?s){re.escape(name)}\W{{0,2}}\s*{re.escape(sign)}\s*([\[{{].*)" for name, sign in starts
    )
    return [{"css": "script", "then": {"regex": pattern}} for pattern in patterns]


# Lists inside JSON


def _iter_lists(data: Any) -> Iterator[tuple[str, list[dict[str, Any]]]]:
    """Yield every list of objects with its JMESPath. Lists within a list's objects are joined."""
    waiting: deque[tuple[str, list[Any], int]] = deque([("", [data], 0)])
    while waiting:
        path, values, depth = waiting.popleft()
        objects = [value for value in values if isinstance(value, dict)]
        if len(objects) > 1:
            yield path, objects
        if depth == MAX_DEPTH:
            continue
        if items := [item for value in values if isinstance(value, list) for item in value]:
            waiting.append((f"{path}[]", items, depth + 1))
        if len(objects) == 1 and _is_keyed_by_id(objects[0]):
            every_value = f"{path}.* | []" if path else "* | []"
            waiting.append((every_value, list(objects[0].values()), depth + 1))
            continue
        for key, inner in _group_by_key(objects).items():
            waiting.append((add_key(path, key), inner, depth + 1))


def _is_keyed_by_id(mapping: dict[str, Any]) -> bool:
    numbered = [key for key in mapping if isinstance(mapping[key], dict) and re.search(r"\d", key)]
    return len(numbered) > max(1, MIN_SHARE_OF_NUMBERED_KEYS * len(mapping))


def _group_by_key(objects: list[dict[str, Any]]) -> dict[str, list[Any]]:
    inner: dict[str, list[Any]] = {}
    for mapping in objects:
        for key, value in mapping.items():
            if isinstance(value, dict | list) and value:
                inner.setdefault(key, []).append(value)
    return inner
