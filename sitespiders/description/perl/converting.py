"""A SpiTract description's values as one of ours."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from sitespiders.description.model import Description
from sitespiders.description.perl.literals import Code, Group, Text, Value, read_hash
from sitespiders.description.perl.quoting import UntranslatableError, to_pattern
from sitespiders.description.perl.subs import to_filters
from sitespiders.errors import InputError
from sitespiders.formats.yamlfile import Document, Place

KEYS = ("NAME", "QHANDL", "METHOD", "KEY", "PARAM", "TIMEOUT", "HTTP_PROXY", "NEXT", "POLICY")
# Read without their filter these could be wrong, and a wrong price is worse than none.
MONEY_FIELDS = ("price", "regular_price", "shipping", "currency")


@dataclass
class Conversion:
    """`document` knows the Perl file's lines. `warnings` name all that was left behind."""

    document: Document
    warnings: list[str]

    def check(self) -> None:
        """Refuse now, by the Perl file's lines, what would be refused as a YAML file."""
        self.document.validate(Description)
        for key in ("QHANDL", "POLICY"):
            if key not in self.document.data:
                raise self.document.error(f"{key} is missing, or nothing in it could be converted")


def convert(source: str, file: object, site: str = "") -> Conversion:
    """`site` chooses among the wrapper keys of a file that describes several."""
    converter = _Converter(file)
    converter.add_site(converter.unwrap(read_hash(source, file, KEYS), site))
    return Conversion(converter.document, converter.warnings)


class _Converter:
    def __init__(self, file: object) -> None:
        self.file = file
        self.document = Document({}, file)
        self.warnings: list[str] = []

    def unwrap(self, outer: Group, site: str) -> Group:
        pairs = list(self._pairs(outer))
        sites = {key.text: each for key, each in pairs if isinstance(each, Group) and each.is_hash}
        if not sites or len(sites) < len(pairs):
            return outer
        for name, group in sites.items():
            if len(sites) == 1 or name.casefold() == site.casefold():
                return group
        raise self._error(f"describes several sites; choose one as NAME: {', '.join(sites)}", outer)

    def add_site(self, site: Group) -> None:
        self.document.lines[()] = site.line
        given = {key.text.upper(): value for key, value in self._pairs(site)}
        for key in (*filter(given.__contains__, KEYS), *(key for key in given if key not in KEYS)):
            value = given[key]
            self.document.lines[key,] = value.line
            if isinstance(value, Text) and not value.text:
                continue
            if key == "NEXT":
                for page, link in self._pairs(value):
                    self._add_next(page, self._link_rule(link))
            elif key == "POLICY":
                for page, fields in self._pairs(value):
                    self._add_policy(page, fields)
            elif key == "PARAM":
                pairs = [[name.text, self._text(text)] for name, text in self._pairs(value)]
                self.document.data |= {key: pairs} if pairs else {}
            else:
                self.document.data[key] = self._text(value)

    def _add_next(self, page: Text, link: object) -> None:
        entries = self.document.data.setdefault("NEXT", [])
        self.document.lines["NEXT", len(entries)] = page.line
        entries.append([self._pattern(page), link])

    def _link_rule(self, link: Value) -> object:
        pattern = self._pattern(link)
        return {"regex": pattern} if re.compile(pattern).groups else pattern

    def _add_policy(self, page: Text, fields: Value) -> None:
        if isinstance(fields, Code):
            self._warn(fields, "a sub that reads a whole page can't be converted; it is left out")
            return
        place = ("POLICY", self._pattern(page))
        self.document.lines[place] = page.line
        entries = self._group(fields).items
        is_lone_entry = entries and isinstance(entries[0], Text)
        rules: dict[str, Any] = {}
        for entry in [fields] if is_lone_entry else entries:
            rules |= self._field(self._group(entry), place)
        if link := rules.pop("DTLURL", None):
            self._add_next(page, {"node": link} if isinstance(link, str) else link)
        if rules:
            self.document.data.setdefault("POLICY", {})[place[1]] = rules

    def _field(self, entry: Group, place: Place) -> dict[str, Any]:
        """`[name, node, vary, step, end, sub]` as {name: rule}, or nothing."""
        if len(entry.items) < 2:
            raise self._error("expected a name and a node, such as [PRICE => '0.1.2']", entry)
        name, node = map(self._text, entry.items[:2])
        self.document.lines[*place, name] = entry.line
        options = entry.items[2:]
        subs = _subs_in(options.pop()) if options and _subs_in(options[-1]) else []
        if any(map(self._numbers, options[3:])):
            raise self._error("expected at most a name, a node, three lists and a sub", entry)
        rule = dict(zip(("vary", "step", "end"), map(self._numbers, options), strict=False))
        filters = self._filters(name, subs)
        if filters is None and name.casefold() in MONEY_FIELDS:
            return {}
        given = {key: each for key, each in (rule | {"filter": filters}).items() if each}
        node = node.removesuffix("!")
        return {name: {"node": node, **given} if given else node}

    def _filters(self, name: str, subs: list[Code]) -> list[Any] | None:
        filters: list[Any] = []
        for sub in subs:
            try:
                if sub.body is None:
                    raise UntranslatableError("it is not in this file")
                filters += to_filters(sub.body)
            except UntranslatableError as error:
                fate = "left out" if name.casefold() in MONEY_FIELDS else "read unfiltered"
                self._warn(sub, f"the sub for {name} can't be converted: {error}; {name} is {fate}")
                return None
        return filters

    def _pairs(self, value: Value) -> Iterator[tuple[Text, Value]]:
        """Pairs written flat, `[a => b, c => d]`, or nested, `[[a, b], [c, d]]`."""
        items = iter(self._group(value).items)
        for item in items:
            if isinstance(item, Group):
                yield from self._pairs(item)
            elif isinstance(item, Code):
                raise self._error("expected a key or a pattern, but found a sub", item)
            elif (partner := next(items, None)) is None:
                raise self._error(f"{item.text!r} has no value", item)
            else:
                yield item, partner

    def _numbers(self, value: Value) -> list[int]:
        items = value.items if isinstance(value, Group) else [value]
        texts = list(filter(None, map(self._text, items)))
        if not all(re.fullmatch(r"-?[0-9]{1,9}", text) for text in texts):
            raise self._error("expected whole numbers, such as [1, 3]", value)
        return list(map(int, texts))

    def _pattern(self, value: Value) -> str:
        if isinstance(value, Text) and value.is_pattern:
            return value.text
        try:
            return to_pattern(self._text(value))
        except UntranslatableError as error:
            raise self._error(str(error), value) from error

    def _text(self, value: Value) -> str:
        if not isinstance(value, Text):
            found = "a sub" if isinstance(value, Code) else "a list"
            raise self._error(f"expected text, but found {found}", value)
        return value.text

    def _group(self, value: Value) -> Group:
        if not isinstance(value, Group):
            raise self._error("expected a list in [ ]", value)
        return value

    def _warn(self, value: Value, cause: str) -> None:
        self.warnings.append(str(self._error(cause, value)))

    def _error(self, cause: str, value: Value) -> InputError:
        return InputError(cause, self.file, value.line)


def _subs_in(value: Value) -> list[Code]:
    """SpiTract's manual shows a filter both bare and in brackets."""
    items = value.items if isinstance(value, Group) else [value]
    subs = [item for item in items if isinstance(item, Code)]
    return subs if len(subs) == len(items) else []
