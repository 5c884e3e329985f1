"""Lists of objects in a JSON response or in a page's scripts, and the rules that reach them."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from sitespiders.description import rules
from sitespiders.extraction.rules.evaluation import run
from sitespiders.learning.listing.induction import Rule
from sitespiders.learning.listing.steps import is_hashed
from sitespiders.page.class_names import compile_kinds
from sitespiders.page.document import Page
from sitespiders.page.elements import Element

_DEEPEST = 14
MAX_ASSIGNMENTS = 12
_ASSIGNMENT = re.compile(r"""([A-Za-z_$][\w$]*)["']?\]?\s*([=(])\s*(?=[\[{]\s*["'{\w])""")


@dataclass(frozen=True)
class Source:
    """JSON, and the rule that cuts it out of the page; a JSON response needs none."""

    data: Any
    rule: Rule | None = None

    def rule_for(self, path: str) -> Rule:
        return _then(self.rule, {"json": path})


def _then(first: Rule | None, last: Rule) -> Rule:
    return last if first is None else first | {"then": _then(first.get("then"), last)}


def sources(page: Page) -> Iterator[Source]:
    if page.data is not None:
        yield Source(page.data)
        return
    for cut in _cuts(page):
        whole = rules.Rule.model_validate(_then(cut, {"json": "[@]"}))
        yield from (Source(data, cut) for data in run(whole, page))


def _cuts(page: Page) -> list[Rule]:
    cuts: list[Rule] = []
    for script in page.root.iter("script"):
        text = script.text or ""
        if compile_kinds("price").search(text.lower()):
            whole = re.match(r"\s*[\[{]", text)
            cuts += [{"css": _script_css(script)}] if whole else _assignments(text)
    for element in page.root.xpath("//*[@*[string-length() > 200]]"):
        for name, value in element.items():
            if re.match(r'\s*[\[{]+\s*"', value) and re.fullmatch(r"[a-z][\w-]*", name):
                cuts += [{"css": f"[{name}]::attr({name})"}] * bool(
                    compile_kinds("price").search(value)
                )
    return list({json.dumps(cut): cut for cut in cuts}.values())


def _script_css(script: Element) -> str:
    identifier, kind = script.get("id", ""), script.get("type", "")
    if re.fullmatch(r"[A-Za-z_][\w-]*", identifier) and not is_hashed(identifier):
        return f"script#{identifier}"
    return f'script[type="{kind}"]' if re.fullmatch(r"[\w/+-]+", kind) else "script"


def _assignments(text: str) -> list[Rule]:
    """`name = {...}` and `name({...})`, in a script that is data and not a program."""
    found = list(dict.fromkeys(each.groups() for each in _ASSIGNMENT.finditer(text)))
    return [
        {"css": "script", "then": {"regex": _after(name, sign)}}
        for name, sign in (found if len(found) <= MAX_ASSIGNMENTS else found[:2])
    ]


def _after(name: str, sign: str) -> str:
    return rf"(?s){re.escape(name)}\W{{0,2}}\s*{re.escape(sign)}\s*([\[{{].*)"


def lists_in(data: Any) -> Iterator[tuple[str, list[dict[str, Any]]]]:
    """Every list of objects with its JMESPath. Lists within a list's objects are joined."""
    waiting: list[tuple[str, list[Any], int]] = [("", [data], 0)]
    while waiting:
        path, values, depth = waiting.pop(0)
        objects = [each for each in values if isinstance(each, dict)]
        if len(objects) > 1:
            yield path, objects
        if depth == _DEEPEST:
            continue
        if items := [item for each in values if isinstance(each, list) for item in each]:
            waiting.append((f"{path}[]", items, depth + 1))
        if len(objects) == 1 and _is_keyed_by_id(objects[0]):
            waiting.append((f"{joined(path, '*')} | []", list(objects[0].values()), depth + 1))
            continue
        for key, inner in _by_key(objects).items():
            waiting.append((joined(path, quoted(key)), inner, depth + 1))


def _is_keyed_by_id(mapping: dict[str, Any]) -> bool:
    numbered = [key for key in mapping if isinstance(mapping[key], dict) and re.search(r"\d", key)]
    return len(numbered) > max(1, 0.7 * len(mapping))


def _by_key(objects: list[dict[str, Any]]) -> dict[str, list[Any]]:
    inner: dict[str, list[Any]] = {}
    for each in objects:
        for key, value in each.items():
            if isinstance(value, dict | list) and value:
                inner.setdefault(key, []).append(value)
    return inner


def leaves(value: Any, path: str = "", depth: int = 5) -> Iterator[tuple[str, Any]]:
    """An object's plain values by their JMESPath; of a list, the first item's."""
    if isinstance(value, dict):
        for key, inner in value.items() if depth else ():
            yield from leaves(inner, joined(path, quoted(key)), depth - 1)
    elif isinstance(value, list):
        for first in value[:1] if depth else ():
            yield from leaves(first, f"{path}[0]", depth - 1)
    elif value is not None and value != "":
        yield path, value


def joined(path: str, step: str) -> str:
    return f"{path}.{step}" if path else step


def quoted(key: str) -> str:
    is_plain = re.fullmatch(r"[A-Za-z_]\w*", key, re.ASCII)
    return key if is_plain else json.dumps(key, ensure_ascii=False)
