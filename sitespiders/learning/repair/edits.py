"""Changes a description: its model, the mapping that its author wrote, and its file's text."""

import json
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from ruamel.yaml import YAML
from ruamel.yaml.error import YAMLError
from ruamel.yaml.nodes import CollectionNode, MappingNode, Node, ScalarNode

from sitespiders.description.field_types import to_list
from sitespiders.description.model import Description, Follow
from sitespiders.description.rules import Rule, normalize_field_name
from sitespiders.description.yaml_loader import read_written_keys
from sitespiders.description.yaml_writer import SCHEMA_LINE, to_inline_yaml, to_yaml
from sitespiders.errors import InputError
from sitespiders.formats.yamlfile import KeyPath, YamlDocument

# Where a value goes in the written mapping, and that value.
Change = tuple[KeyPath, Any]


class WrittenRule(NamedTuple):
    """A rule and how it is written. An old one keeps its model, which may hold functions."""

    rule: Rule
    written: Any

    @classmethod
    def parse(cls, written: Mapping[str, Any]) -> "WrittenRule":
        return cls(Rule.model_validate(written), written)

    def with_steps_of(self, old: "WrittenRule", *keys: str) -> "WrittenRule":
        """Return this rule, followed by the old one's `then`, `filter` or `default`."""
        written = old.written if isinstance(old.written, Mapping) else {}
        taken = {key: value for key, value in written.items() if str(key).lower() in keys}
        model = {str(key).lower(): getattr(old.rule, str(key).lower()) for key in taken}
        own = {key: value for key, value in self.written.items() if key not in model}
        return WrittenRule(self.rule.model_copy(update=model), own | taken)


@dataclass
class Edits:
    """The changes made so far to one description."""

    description: Description
    changes: list[Change] = field(default_factory=list)

    def __post_init__(self) -> None:
        self._policies = [(pattern, dict(policy)) for pattern, policy in self.description.policy]
        self._next = list(self.description.next)
        self._written = self.description.written

    def get_rules(self, entry: int) -> dict[str, list[WrittenRule]]:
        """Return a policy's rules. Those that EXTENDS brings have nothing written."""
        written_rules = {
            normalize_field_name(str(key)): rules
            for key, rules in self._locate_fields(entry)[1].items()
        }
        return {
            name: list(
                map(WrittenRule, rules, to_list(written_rules.get(name, [None] * len(rules))))
            )
            for name, rules in self._policies[entry][1].items()
        }

    def set_field(self, entry: int, name: str, rules: list[WrittenRule]) -> None:
        keys, fields = self._locate_fields(entry)
        key = next((key for key in fields if normalize_field_name(str(key)) == name), name)
        written = [rule.written for rule in rules]
        value = written[0] if len(written) == 1 else written
        self._policies[entry][1][name] = [rule.rule for rule in rules]
        if isinstance(
            _get_at(self._written, keys), list
        ):  # SpiTract's own list holds only node paths
            self._change(keys, fields | {key: value})
        else:
            self._change((*keys, key), value)

    def copy_policy(self, entry: int, pattern: str) -> int:
        """Add the entry again under another URL pattern, and give the copy's number."""
        self._append("POLICY", pattern, self._locate_fields(entry)[1])
        self._policies.append((re.compile(pattern), dict(self._policies[entry][1])))
        return len(self._policies) - 1

    def set_next(self, entry: int, rule: Any) -> bool:
        """Replace the entry's rule. Return False if it is inherited, and so not the file's."""
        places = list(_iter_patterns(self._written, self._find_key("NEXT")))
        if len(places) != len(self._next):
            return False
        self._change(places[entry][1], rule)
        self._next[entry] = Follow.model_validate((self._next[entry].on, rule))
        return True

    def add_next(self, pattern: str, rule: Any) -> None:
        self._append("NEXT", pattern, rule)
        self._next.append(Follow.model_validate((pattern, rule)))

    def build_description(self) -> Description:
        old = self.description
        if not self.changes:
            return old
        changed = old.model_copy(update={"policy": self._policies, "next": self._next})
        return changed.with_source(old.id, old.path, self._written)

    def _find_key(self, name: str) -> str:
        return next((key for key in self._written if key.upper() == name), name)

    def _locate_fields(self, entry: int) -> tuple[KeyPath, dict[Any, Any]]:
        """Return where the entry's fields are written, or would be, and those fields."""
        pattern = self._policies[entry][0].pattern
        earlier = sum(other.pattern == pattern for other, _ in self._policies[:entry])
        pairs = _iter_patterns(self._written, self._find_key("POLICY"))
        places = [keys for on, keys in pairs if str(getattr(on, "pattern", on)) == pattern]
        keys = places[earlier] if places[earlier:] else (self._find_key("POLICY"), pattern)
        fields = _get_at(self._written, keys)
        return keys, _convert_spitract(fields) if isinstance(fields, list) else dict(fields or {})

    def _append(self, name: str, pattern: str, value: Any) -> None:
        pairs = self._written.get(self._find_key(name))
        if isinstance(pairs, list):
            self._change((self._find_key(name),), [*pairs, [pattern, value]])
        else:
            self._change((self._find_key(name), pattern), value)

    def _change(self, keys: KeyPath, value: Any) -> None:
        """Record a change. One inside a value that was written anew becomes part of that."""
        self._written = _copy_with(self._written, keys, value)
        outer = next((old for old, _ in self.changes if keys[: len(old)] == old), keys)
        kept = [change for change in self.changes if change[0][: len(outer)] != outer]
        self.changes = [*kept, (outer, _get_at(self._written, outer))]


def _iter_patterns(written: Mapping[str, Any], key: str) -> Iterator[tuple[Any, KeyPath]]:
    """Yield the patterns under POLICY or NEXT, each with the keys that lead to its value."""
    pairs = written.get(key) or {}
    if isinstance(pairs, Mapping):
        yield from ((pattern, (key, pattern)) for pattern in pairs)
        return
    for number, item in enumerate(pairs):
        if isinstance(item, Mapping):
            yield from ((pattern, (key, number, pattern)) for pattern in item)
        else:
            yield item[0], (key, number, 1)


def _convert_spitract(entries: list[Any]) -> dict[Any, Any]:
    fields: dict[Any, Any] = {}
    for name, *parts in entries:
        rule = zip(("node", "vary", "step", "end", "filter"), parts, strict=False)
        fields.setdefault(name, []).append({key: part for key, part in rule if part})
    return fields


def _get_at(value: Any, keys: KeyPath) -> Any:
    for key in keys:
        value = value[int(key)] if isinstance(value, list) else (value or {}).get(key)
    return value


def _copy_with(value: Any, keys: KeyPath, new: Any) -> Any:
    """Return a copy of `value` that has `new` at `keys`."""
    if not keys:
        return new
    copy: Any = list(value) if isinstance(value, list) else dict(value or {})
    copy[keys[0]] = _copy_with(_get_at(value, keys[:1]), keys[1:], new)
    return copy


# The file's text


def rewrite_file_text(
    text: str, changes: Sequence[Change], wanted: dict[str, Any], is_json: bool
) -> str:
    """Return `text` with the changes made, so that it holds `wanted`. The rest stays as typed."""
    original = edited = text.replace("\r\n", "\n")
    format_value = _format_json if is_json else to_inline_yaml
    try:
        for keys, value in changes:
            edited = _FileText(edited, format_value).change(keys, value)
        is_right = _parse_keys(edited) == _parse_keys(to_yaml(wanted))
    except (InputError, YAMLError):
        is_right = False
    if not is_right:  # the place is an anchor's or an alias's, which other rules share
        edited = _write_anew(original, wanted, is_json)
    return edited.replace("\n", "\r\n") if "\r\n" in text else edited


@dataclass
class _FileText:
    text: str
    format_value: Callable[[Any], str]

    @property
    def root(self) -> Node:
        root: Node = YAML(typ="base", pure=True).compose(self.text.replace("\t", " "))
        return root

    def change(self, keys: KeyPath, value: Any) -> str:
        key_node, node = None, _unwrap_site(self.root)
        for depth, key in enumerate(keys):
            if isinstance(node, ScalarNode):  # such as a POLICY: with nothing after it
                return self._replace(key_node, node, _nest(keys[depth:], value))
            if not isinstance(node, MappingNode):
                key_node, node = None, node.value[key]
            elif pair := next((pair for pair in node.value if pair[0].value == key), None):
                key_node, node = pair
            else:
                return self._add(node, key, _nest(keys[depth + 1 :], value))
        return self._replace(key_node, node, value)

    def _list_comments(self, node: Node, start: int, end: int) -> list[str]:
        """List the comments between `start` and `end`: what follows a # outside the scalars."""
        edges = [
            at
            for leaf in _iter_scalars(node)
            for at in (leaf.start_mark.index, leaf.end_mark.index)
        ]
        gaps = zip([start, *edges[1::2]], [*edges[::2], end], strict=True)
        return [found for left, right in gaps for found in re.findall("#.*", self.text[left:right])]

    def _replace(self, key: Node | None, old: Node, value: Any) -> str:
        """Replace a value. Comments inside the old one move to the lines above."""
        start = key.end_mark.index if key else old.start_mark.index
        end = self._find_end(old)
        line_start = self.text.rfind("\n", 0, start) + 1
        line = self.text[line_start:start]
        indent = line[: len(line) - len(line.lstrip())]
        kept = "".join(f"{indent}{comment}\n" for comment in self._list_comments(old, start, end))
        new = f"{': ' if key else ''}{self.format_value(value)}"
        return f"{self.text[:line_start]}{kept}{line}{new}{self.text[end:]}"

    def _add(self, mapping: MappingNode, key: str | int, value: Any) -> str:
        entry = f"{self.format_value(key)}: {self.format_value(value)}"
        if not mapping.value:
            at = mapping.start_mark.index + 1
        elif mapping.flow_style:
            at, entry = self._find_end(mapping.value[-1][1]), f", {entry}"
        else:
            at = f"{self.text}\n".index("\n", self._find_end(mapping))
            entry = f"\n{' ' * mapping.value[0][0].start_mark.column}{entry}"
        return self.text[:at] + entry + self.text[at:]

    def _find_end(self, node: Node) -> int:
        """Find a node's end. A block's own end mark lies past the comments that follow it."""
        if not isinstance(node, CollectionNode) or node.flow_style:
            return len(self.text[: node.end_mark.index].rstrip())
        return self._find_end(
            node.value[-1][1] if isinstance(node, MappingNode) else node.value[-1]
        )


def _unwrap_site(root: Node) -> Node:
    pairs = [pair for pair in root.value if pair[0].value != "$schema"]
    return (
        _unwrap_site(pairs[0][1]) if [key.value.upper() for key, _ in pairs] == ["SITE"] else root
    )


def _iter_scalars(node: Node) -> Iterator[Node]:
    if isinstance(node, ScalarNode):
        yield node
        return
    for item in node.value:
        for child in item if isinstance(item, tuple) else (item,):
            yield from _iter_scalars(child)


def _nest(keys: KeyPath, value: Any) -> Any:
    return {keys[0]: _nest(keys[1:], value)} if keys else value


def _format_json(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False)


def _parse_keys(text: str) -> dict[str, Any]:
    return read_written_keys(YamlDocument.parse(text))


def _write_anew(text: str, wanted: dict[str, Any], is_json: bool) -> str:
    """Lay the file out anew, with its comments at the top."""
    if is_json:
        return json.dumps(wanted, ensure_ascii=False, indent=2) + "\n"
    scalars = [
        leaf for leaf in _iter_scalars(_FileText(text, to_inline_yaml).root) if "#" in leaf.value
    ]
    for leaf in scalars:
        start, end = leaf.start_mark.index, leaf.end_mark.index
        text = text[:start] + " " * (end - start) + text[end:]
    comments = "".join(f"{comment}\n" for comment in re.findall("#.*", text))
    return comments + to_yaml(wanted).removeprefix(SCHEMA_LINE)
