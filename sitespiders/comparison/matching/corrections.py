"""Names offers for the `matches` command, and writes its corrections into the match file.

The file is edited as text, so that its comments and layout stay as the user left them.
"""

import json
import re
from collections.abc import Sequence
from functools import cached_property
from itertools import permutations
from pathlib import Path
from typing import Literal

from pydantic import ValidationError
from ruamel.yaml import YAML
from ruamel.yaml.nodes import MappingNode, Node

from sitespiders import limits
from sitespiders.comparison.matching.match_file import (
    HOW_TO_NAME,
    MatchFile,
    OfferIndex,
    OfferReference,
    get_priority,
)
from sitespiders.errors import InputError
from sitespiders.formats.appending import taking_turns
from sitespiders.formats.files import read_text, write_file
from sitespiders.formats.yamlfile import YamlDocument
from sitespiders.items import Offer

Relation = Literal["same", "different"]
Entry = tuple[OfferReference, ...]

# The shortest first, and those that outlast a change of title before those that don't.
_NAMING_KEYS = (
    *(("url",), ("url", "sku"), ("url", "variant"), ("url", "name"), ("url", "name", "variant")),
    *(("site", "sku"), ("site", "name"), ("site", "gtin")),
)
_PLAIN = re.compile(r"(?!null$)\w(?:[\w ./+-]*\w)?")


class OfferNamer:
    """Names an offer so that none of the run's other goods has that name."""

    def __init__(self, offers: Sequence[Offer]) -> None:
        self._offers = offers

    @cached_property
    def _index(self) -> OfferIndex:
        return OfferIndex(self._offers)

    def name(self, offer: Offer) -> OfferReference | None:
        for keys in _NAMING_KEYS:
            values = {key: getattr(offer, key) for key in keys}
            try:
                named = OfferReference(**values) if all(values.values()) else None
            except ValidationError:  # its address is none on the web
                continue
            found = [self._offers[place] for place in self._index.find(named)] if named else []
            if found and all(
                (other.full_name, other.sku) == (offer.full_name, offer.sku) for other in found
            ):
                return named
        return None

    def name_pair(self, one: Offer, other: Offer) -> tuple[str, str] | None:
        """Return the two as arguments of `matches`, unless they can't be told apart."""
        ours, theirs = self.name(one), self.name(other)
        if not (ours and theirs) or ours == theirs:
            return None
        return format_argument(ours), format_argument(theirs)


def format_argument(named: OfferReference) -> str:
    is_url = named.model_dump(exclude_none=True).keys() == {"url"}
    return named.url if is_url and named.url and named.url.isprintable() else _format_keys(named)


def parse_argument(text: str) -> OfferReference:
    """Read a URL, or keys in braces as the match file has them."""
    text = text.strip()
    try:
        document = YamlDocument.parse(text) if text.startswith("{") else YamlDocument(text)
        return document.validate(OfferReference)
    except InputError:
        example = "'{site: voltaro, sku: 10442}'"
        raise InputError(f"{text!r} names no offer; {HOW_TO_NAME}, as in {example}") from None


def record_correction(
    path: Path, verdict: Relation, one: OfferReference, other: OfferReference
) -> list[str]:
    """Write a correction, in place of any entry that says the opposite. Returns what it did."""
    if one.key == other.key:
        raise InputError("both name the same offer; name two")
    with taking_turns(path):
        before = read_text(path, limits.YAML_MAX_BYTES) if path.exists() else ""
        text, notes = _correct(before.replace("\r\n", "\n"), path, verdict, (one, other))
        if text is not None:
            write_file(path, text.replace("\n", "\r\n") if "\r\n" in before else text)
    return notes


def _correct(text: str, path: Path, verdict: Relation, pair: Entry) -> tuple[str | None, list[str]]:
    file = _parse(text, path)
    opposite: Relation = "different" if verdict == "same" else "same"
    entries: dict[Relation, list[Entry]] = {"same": [*file.same], "different": [*file.different]}
    priority = _find_winning_priority(verdict, pair, entries[opposite])
    if any(_has_both(own, pair) and get_priority(own) >= priority for own in entries[verdict]):
        return None, [f"{path} already lists them as {verdict}."]
    pair = pair[0], pair[1].model_copy(update={"priority": priority or None})
    notes = [f"Listed as {verdict} in {path}."]
    added: list[tuple[Relation, Entry]] = [(verdict, pair)]
    text = text.replace("\t", " ") if text.lstrip().startswith("{") else text
    for place, entry in reversed(list(enumerate(entries[opposite]))):
        if _has_both(entry, pair):
            text = _remove(text, opposite, place)
            del entries[opposite][place]
            # The first stays with the others of its entry, and the second stays apart from them.
            for left_out in pair[opposite == "same" :]:
                rest = tuple(named for named in entry if named.key != left_out.key)
                if len(set(rest)) > 1:
                    last = rest[-1].model_copy(update={"priority": get_priority(entry) or None})
                    added.append((opposite, (*rest[:-1], last)))
            notes[1:] = [f"They are no longer listed as {opposite}."]
    for key, entry in added:
        text = _append(text, key, entry)
        entries[key].append(entry)
    try:
        expected = MatchFile.model_validate({key: list(map(list, x)) for key, x in entries.items()})
    except ValidationError:
        cause = f"other entries make these offers {opposite}; remove one of them first"
        raise InputError(cause, path) from None
    if not _reads_as(text, expected):
        raise InputError("is laid out in a way that can't be edited; add the entry by hand", path)
    return text, notes


def _find_winning_priority(verdict: Relation, pair: Entry, opposed: Sequence[Entry]) -> int:
    """Outrank the entries that may name the pair in another way, which only a run could tell."""
    priorities = (
        get_priority(entry) + (verdict == "same")
        for entry in opposed
        if not _has_both(entry, pair)
        for names in permutations(entry, 2)
        if all(map(OfferReference.may_name_as, names, pair))
    )
    return max(priorities, default=0)


def _parse(text: str, path: Path | None = None) -> MatchFile:
    has_data = re.search(r"^\s*[^#\s]", text, re.MULTILINE)
    return YamlDocument.parse(text, path).validate(MatchFile) if has_data else MatchFile()


def _reads_as(text: str, expected: MatchFile) -> bool:
    try:
        found = _parse(text)
    except InputError:
        return False
    return (found.same, found.different) == (expected.same, expected.different)


def _has_both(entry: Entry, pair: Entry) -> bool:
    return {named.key for named in pair} <= {named.key for named in entry}


def _find_list(text: str, key: str) -> tuple[MappingNode | None, Node | None, Node | None]:
    """Return the nodes of the whole file, of a key and of its value."""
    root = YAML(typ="base", pure=True).compose(text)
    pairs = (pair for pair in (root.value if root else ()) if pair[0].value.casefold() == key)
    name, value = next(pairs, (None, None))
    return root, name, value


def _append(text: str, key: str, entry: Entry) -> str:
    text += "\n" if text and not text.endswith("\n") else ""
    root, name, value = _find_list(text, key)
    in_brackets = f"[{', '.join(_format(named, quoted=True) for named in entry)}]"
    if root and root.flow_style and not name:
        comma = ", " if root.value else ""
        return _insert(text, root.start_mark.index + 1, f'"{key}": [{in_brackets}]{comma}')
    if value and getattr(value, "flow_style", False):
        if value.value:
            return _insert(text, value.value[-1].end_mark.index, f", {in_brackets}")
        return _insert(text, value.start_mark.index + 1, in_brackets)
    if not (name and value):
        indent = " " * (root.start_mark.column if root else 0)
        return f"{text}{indent}{key}:\n{_format_entry(entry, len(indent) + 2)}"
    if isinstance(value.value, list):
        at = _find_end(text, value)
        return _insert(text, at, _format_entry(entry, _find_dash(text, value.value[0])[1]))
    # The key has no entries, which a user may have written as `~` or `null`.
    at = _find_end(text, name)
    line = re.sub(r":\s*(~|null)", ":", text[name.start_mark.index : at], count=1)
    block = _format_entry(entry, name.start_mark.column + 2)
    return f"{text[: name.start_mark.index]}{line}{block}{text[at:]}"


def _remove(text: str, key: str, place: int) -> str:
    """Take an entry out. In a list of lines it becomes a comment, which keeps its own."""
    text += "" if text.endswith("\n") else "\n"
    _, _, value = _find_list(text, key)
    assert value
    node = value.value[place]
    if getattr(value, "flow_style", False):
        rest = re.sub(r"^\s*,", "", text[node.end_mark.index :])
        return text[: node.start_mark.index] + rest
    start, end = _find_dash(text, node)[0], _find_end(text, node)
    lines = "".join(f"# {line}" for line in text[start:end].splitlines(keepends=True))
    return f"{text[:start]}{lines}{text[end:]}"


def _find_dash(text: str, entry: Node) -> tuple[int, int]:
    """Return where the line with an entry's dash begins, and the dash's column."""
    *_, dash = re.finditer(r"^ *(?=-)", text[: entry.start_mark.index], re.MULTILINE)
    return dash.start(), len(dash[0])


def _find_end(text: str, node: Node) -> int:
    """Return where the line after a node's last value begins."""
    while isinstance(node.value, list) and not getattr(node, "flow_style", False):
        node = node.value[-1][1] if isinstance(node, MappingNode) else node.value[-1]
    return text.index("\n", node.end_mark.index - 1) + 1


def _insert(text: str, at: int, new: str) -> str:
    return f"{text[:at]}{new}{text[at:]}"


def _format_entry(entry: Entry, indent: int) -> str:
    first, *others = map(_format, entry)
    lines = [f"- - {first}", *(f"  - {other}" for other in others)]
    return "".join(f"{' ' * indent}{line}\n" for line in lines)


def _format(named: OfferReference, quoted: bool = False) -> str:
    text = format_argument(named)
    is_plain = not (quoted or " " in text or text.endswith(":"))
    return text if text.startswith("{") or is_plain else _quote(text)


def _format_keys(named: OfferReference) -> str:
    values = {key: str(x) for key, x in named.model_dump(exclude_none=True).items()}
    pairs = (f"{key}: {x if _PLAIN.fullmatch(x) else _quote(x)}" for key, x in values.items())
    return f"{{{', '.join(pairs)}}}"


def _quote(text: str) -> str:
    """Quote as YAML does, with an escape for whatever a terminal wouldn't show."""
    quoted = json.dumps(text, ensure_ascii=False)
    return "".join(char if char.isprintable() else f"\\U{ord(char):08x}" for char in quoted)
