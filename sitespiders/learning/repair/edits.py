"""Changes to a description, made both to its model and to the mapping that its author wrote."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from sitespiders.description.field_types import to_list
from sitespiders.description.model import Description, Follow
from sitespiders.description.rules import Rule, normalize_field_name

Keys = tuple[str | int, ...]
Change = tuple[Keys, Any]
Policy = dict[str, list[Rule]]


class Spelt(NamedTuple):
    """A rule and its spelling. The old one's model is reused, as it may hold user's functions."""

    rule: Rule
    written: Any

    @classmethod
    def of(cls, written: Mapping[str, Any]) -> "Spelt":
        return cls(Rule.model_validate(written), written)

    def with_steps_of(self, old: "Spelt", *keys: str) -> "Spelt":
        """This rule, followed by the old one's `then`, `filter` or `default`."""
        spelling = old.written if isinstance(old.written, Mapping) else {}
        taken = {key: value for key, value in spelling.items() if str(key).lower() in keys}
        model = {str(key).lower(): getattr(old.rule, str(key).lower()) for key in taken}
        own = {key: value for key, value in self.written.items() if key not in model}
        return Spelt(self.rule.model_copy(update=model), own | taken)


@dataclass
class Edits:
    description: Description
    changes: list[Change] = field(default_factory=list)

    def __post_init__(self) -> None:
        self._policies = [(pattern, dict(policy)) for pattern, policy in self.description.policy]
        self._next = list(self.description.next)
        self._written = self.description.written

    def rules_of(self, entry: int) -> dict[str, list[Spelt]]:
        """A policy's rules. Those that EXTENDS brings have no spelling."""
        spellings = {
            normalize_field_name(str(key)): rules for key, rules in self._fields(entry)[1].items()
        }
        return {
            name: list(map(Spelt, rules, to_list(spellings.get(name, [None] * len(rules)))))
            for name, rules in self._policies[entry][1].items()
        }

    def set_field(self, entry: int, name: str, rules: list[Spelt]) -> None:
        keys, fields = self._fields(entry)
        key = next((key for key in fields if normalize_field_name(str(key)) == name), name)
        spelling = [each.written for each in rules]
        value = spelling[0] if len(spelling) == 1 else spelling
        self._policies[entry][1][name] = [each.rule for each in rules]
        if isinstance(_at(self._written, keys), list):  # SpiTract's own list holds only node paths
            self._change(keys, fields | {key: value})
        else:
            self._change((*keys, key), value)

    def copy_policy(self, entry: int, pattern: str) -> int:
        """Add the entry again under another URL pattern, and give the copy's number."""
        self._append("POLICY", pattern, self._fields(entry)[1])
        self._policies.append((re.compile(pattern), dict(self._policies[entry][1])))
        return len(self._policies) - 1

    def set_next(self, entry: int, rule: Any) -> bool:
        """False where the entry is inherited, and so not the file's to change."""
        places = list(_pairs(self._written, self._key("NEXT")))
        if len(places) != len(self._next):
            return False
        self._change(places[entry][1], rule)
        self._next[entry] = Follow.model_validate((self._next[entry].on, rule))
        return True

    def add_next(self, pattern: str, rule: Any) -> None:
        self._append("NEXT", pattern, rule)
        self._next.append(Follow.model_validate((pattern, rule)))

    def result(self) -> Description:
        old = self.description
        if not self.changes:
            return old
        changed = old.model_copy(update={"policy": self._policies, "next": self._next})
        return changed.with_source(old.id, old.path, self._written)

    def _key(self, name: str) -> str:
        return next((key for key in self._written if key.upper() == name), name)

    def _fields(self, entry: int) -> tuple[Keys, dict[Any, Any]]:
        """Where the entry's fields are written, or would be, and those fields."""
        pattern = self._policies[entry][0].pattern
        earlier = sum(each.pattern == pattern for each, _ in self._policies[:entry])
        pairs = _pairs(self._written, self._key("POLICY"))
        places = [keys for on, keys in pairs if str(getattr(on, "pattern", on)) == pattern]
        keys = places[earlier] if places[earlier:] else (self._key("POLICY"), pattern)
        fields = _at(self._written, keys)
        return keys, _from_spitract(fields) if isinstance(fields, list) else dict(fields or {})

    def _append(self, name: str, pattern: str, value: Any) -> None:
        pairs = self._written.get(self._key(name))
        if isinstance(pairs, list):
            self._change((self._key(name),), [*pairs, [pattern, value]])
        else:
            self._change((self._key(name), pattern), value)

    def _change(self, keys: Keys, value: Any) -> None:
        """A change inside something that was itself written anew becomes part of that one."""
        self._written = _with(self._written, keys, value)
        outer = next((old for old, _ in self.changes if keys[: len(old)] == old), keys)
        kept = [change for change in self.changes if change[0][: len(outer)] != outer]
        self.changes = [*kept, (outer, _at(self._written, outer))]


def _pairs(written: Mapping[str, Any], key: str) -> Iterator[tuple[Any, Keys]]:
    """The patterns under POLICY or NEXT, each with the keys that lead to its value."""
    pairs = written.get(key) or {}
    if isinstance(pairs, Mapping):
        yield from ((pattern, (key, pattern)) for pattern in pairs)
        return
    for number, item in enumerate(pairs):
        if isinstance(item, Mapping):
            yield from ((pattern, (key, number, pattern)) for pattern in item)
        else:
            yield item[0], (key, number, 1)


def _from_spitract(entries: list[Any]) -> dict[Any, Any]:
    fields: dict[Any, Any] = {}
    for name, *parts in entries:
        rule = zip(("node", "vary", "step", "end", "filter"), parts, strict=False)
        fields.setdefault(name, []).append({key: part for key, part in rule if part})
    return fields


def _at(value: Any, keys: Keys) -> Any:
    for key in keys:
        value = value[int(key)] if isinstance(value, list) else (value or {}).get(key)
    return value


def _with(value: Any, keys: Keys, new: Any) -> Any:
    """A copy of `value` that has `new` at `keys`."""
    if not keys:
        return new
    copy: Any = list(value) if isinstance(value, list) else dict(value or {})
    copy[keys[0]] = _with(_at(value, keys[:1]), keys[1:], new)
    return copy
