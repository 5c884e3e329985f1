"""Changes to a description's file that leave every other character as its author typed it."""

import json
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.error import YAMLError
from ruamel.yaml.nodes import CollectionNode, MappingNode, Node, ScalarNode

from sitespiders.description.yaml_loader import read_written_keys
from sitespiders.description.yaml_writer import SCHEMA_LINE, to_inline_yaml, to_yaml
from sitespiders.errors import InputError
from sitespiders.formats.yamlfile import KeyPath, YamlDocument

Change = tuple[KeyPath, Any]


def rewritten(text: str, changes: Sequence[Change], wanted: dict[str, Any], is_json: bool) -> str:
    """`text` with each value put at its keys, so that it holds `wanted`."""
    original = edited = text.replace("\r\n", "\n")
    spell = _as_json if is_json else to_inline_yaml
    try:
        for keys, value in changes:
            edited = _Source(edited, spell).changed(keys, value)
        is_right = _as_read(edited) == _as_read(to_yaml(wanted))
    except (InputError, YAMLError):
        is_right = False
    if not is_right:  # the place is an anchor's or an alias's, which other rules share
        edited = _written_anew(original, wanted, is_json)
    return edited.replace("\n", "\r\n") if "\r\n" in text else edited


@dataclass
class _Source:
    text: str
    spell: Callable[[Any], str]

    @property
    def root(self) -> Node:
        root: Node = YAML(typ="base", pure=True).compose(self.text.replace("\t", " "))
        return root

    def changed(self, keys: KeyPath, value: Any) -> str:
        key_node, node = None, _unwrapped(self.root)
        for depth, key in enumerate(keys):
            if isinstance(node, ScalarNode):  # such as a POLICY: with nothing after it
                return self._replaced(key_node, node, _nested(keys[depth:], value))
            if not isinstance(node, MappingNode):
                key_node, node = None, node.value[key]
            elif pair := next((pair for pair in node.value if pair[0].value == key), None):
                key_node, node = pair
            else:
                return self._added(node, key, _nested(keys[depth + 1 :], value))
        return self._replaced(key_node, node, value)

    def comments(self, node: Node, start: int, end: int) -> list[str]:
        """Those between `start` and `end`: what follows a # outside the node's scalars."""
        edges = [
            at for leaf in _leaves(node) for at in (leaf.start_mark.index, leaf.end_mark.index)
        ]
        gaps = zip([start, *edges[1::2]], [*edges[::2], end], strict=True)
        return [found for left, right in gaps for found in re.findall("#.*", self.text[left:right])]

    def _replaced(self, key: Node | None, old: Node, value: Any) -> str:
        """Comments inside the old value move to the lines above."""
        start = key.end_mark.index if key else old.start_mark.index
        end = self._end_of(old)
        line_start = self.text.rfind("\n", 0, start) + 1
        line = self.text[line_start:start]
        indent = line[: len(line) - len(line.lstrip())]
        kept = "".join(f"{indent}{comment}\n" for comment in self.comments(old, start, end))
        new = f"{': ' if key else ''}{self.spell(value)}"
        return f"{self.text[:line_start]}{kept}{line}{new}{self.text[end:]}"

    def _added(self, mapping: MappingNode, key: str | int, value: Any) -> str:
        entry = f"{self.spell(key)}: {self.spell(value)}"
        if not mapping.value:
            at = mapping.start_mark.index + 1
        elif mapping.flow_style:
            at, entry = self._end_of(mapping.value[-1][1]), f", {entry}"
        else:
            at = f"{self.text}\n".index("\n", self._end_of(mapping))
            entry = f"\n{' ' * mapping.value[0][0].start_mark.column}{entry}"
        return self.text[:at] + entry + self.text[at:]

    def _end_of(self, node: Node) -> int:
        """A block's own end mark lies past the blank lines and comments that follow it."""
        if not isinstance(node, CollectionNode) or node.flow_style:
            return len(self.text[: node.end_mark.index].rstrip())
        return self._end_of(node.value[-1][1] if isinstance(node, MappingNode) else node.value[-1])


def _unwrapped(root: Node) -> Node:
    pairs = [pair for pair in root.value if pair[0].value != "$schema"]
    return _unwrapped(pairs[0][1]) if [key.value.upper() for key, _ in pairs] == ["SITE"] else root


def _leaves(node: Node) -> Iterator[Node]:
    if isinstance(node, ScalarNode):
        yield node
        return
    for item in node.value:
        for child in item if isinstance(item, tuple) else (item,):
            yield from _leaves(child)


def _nested(keys: KeyPath, value: Any) -> Any:
    return {keys[0]: _nested(keys[1:], value)} if keys else value


def _as_json(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False)


def _as_read(text: str) -> dict[str, Any]:
    return read_written_keys(YamlDocument.parse(text))


def _written_anew(text: str, wanted: dict[str, Any], is_json: bool) -> str:
    """The comments are kept, at the top."""
    if is_json:
        return json.dumps(wanted, ensure_ascii=False, indent=2) + "\n"
    scalars = [leaf for leaf in _leaves(_Source(text, to_inline_yaml).root) if "#" in leaf.value]
    for leaf in scalars:
        start, end = leaf.start_mark.index, leaf.end_mark.index
        text = text[:start] + " " * (end - start) + text[end:]
    comments = "".join(f"{comment}\n" for comment in re.findall("#.*", text))
    return comments + to_yaml(wanted).removeprefix(SCHEMA_LINE)
