"""Converts a parsed SpiTract description to ours, and its substituting subs to filters."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from sitespiders.description.model import Description
from sitespiders.description.perl.literals import Code, Group, Text, Value, read_hash
from sitespiders.description.perl.syntax import (
    Token,
    UntranslatableError,
    quoted_pattern,
    to_characters,
    to_pattern,
    to_template,
)
from sitespiders.errors import InputError
from sitespiders.formats.yamlfile import KeyPath, YamlDocument

KEYS = ("NAME", "QHANDL", "METHOD", "KEY", "PARAM", "TIMEOUT", "HTTP_PROXY", "NEXT", "POLICY")
# Read without their filter these could be wrong, and a wrong price is worse than none.
MONEY_FIELDS = ("price", "regular_price", "shipping", "currency")


@dataclass
class Conversion:
    """`document` knows the Perl file's lines. `warnings` name all that was left behind."""

    document: YamlDocument
    warnings: list[str]

    def check(self) -> None:
        """Refuse now, by the Perl file's lines, what would be refused as a YAML file."""
        self.document.validate(Description)
        for key in ("QHANDL", "POLICY"):
            if key not in self.document.data:
                raise self.document.error(f"{key} is missing, or nothing in it could be converted")


def convert_perl(source: str, file: object, site: str = "") -> Conversion:
    """Convert a SpiTract file's source to a description.

    `site` chooses among the wrapper keys of a file that describes several.
    """
    converter = _Converter(file)
    converter.add_site(converter.unwrap(read_hash(source, file, KEYS), site))
    return Conversion(converter.document, converter.warnings)


class _Converter:
    def __init__(self, file: object) -> None:
        self.file = file
        self.document = YamlDocument({}, file)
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

    def _field(self, entry: Group, place: KeyPath) -> dict[str, Any]:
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


Filter = dict[str, list[str]]

# A sub is matched as its tokens joined by spaces. S is a substitution, R one that gives a copy.
_NAME = r"\$[\w\[\]]+"
_ARGUMENT = r"(?:shift(?: @_| \( (?:@_ )?\))?|\$_\[0\])"
_DECLARE = r"(?:my |local )?"
_SUB = re.compile(r"(?:\( (?:(?P<name>\$\w+) \)|\$\)|\$ \)) )?\{ (?P<body>.*)\}")
_BINDINGS = [
    rf"{_DECLARE}({_NAME}) = {_ARGUMENT} ;",
    rf"{_DECLARE}\( ({_NAME}) \) = (?:@_|{_ARGUMENT}) ;",
    rf"\( {_DECLARE}({_NAME}) = {_ARGUMENT} \) =~ S ;",
]
_EDITS = [
    rf"(?:({_NAME}) =~ )?S ;",
    rf"S (?:, S )*for(?:each)? (?:\( )?({_NAME}) (?:\) )?;",
    rf"for(?:each)? \( ({_NAME}) \) \{{ (?:S ; )*(?:S )?\}}",
    rf"({_NAME}) = \1 (?:=~ R )+;",
]
_RESULT = rf"(?:return )?(?:\( )?(?:({_NAME}|shift) |R )(?:=~ R )*(?:\) )?;[ ;]*$"
_PRIVATE_USE = 0xE000


def to_filters(sub: list[Token]) -> list[Filter]:
    if not _only_substitutes(" ".join(map(_shape, sub))):
        raise UntranslatableError("it does more than substitute in its argument")
    filters: list[Filter] = []
    for token in filter(_is_substitution, sub):
        filters += _substitute(token) if token.text == "s" else _transliterate(token)
    return filters


def _is_substitution(token: Token) -> bool:
    return token.kind == "quote" and token.text in ("s", "tr")


def _shape(token: Token) -> str:
    if _is_substitution(token):
        return "R" if "r" in token.flags else "S"
    return "?" if token.kind == "quote" or token.text in ("R", "S") else token.text


def _only_substitutes(shape: str) -> bool:
    """Is it a binding, edits and a result, each optional, and all of the same variable?"""
    if not (sub := _SUB.fullmatch(shape)):
        return False
    rest, names = f"{sub['body']};", {sub["name"]} - {None}
    is_bound = bool(names)
    for index, forms in enumerate((_BINDINGS, _EDITS, [_RESULT])):
        while found := next(filter(None, (re.match(form, rest) for form in forms)), None):
            rest = rest[found.end() :].lstrip("; ")
            names.add("$_[0]" if found[1] == "shift" else found[1] or "$_")
            if index == 0:
                is_bound = True
                break
    return not rest.strip(";") and len(names) == 1 and (is_bound or names <= {"$_", "$_[0]"})


def _substitute(token: Token) -> list[Filter]:
    left, right = token.parts
    if "e" in token.flags or not left.text:
        raise UntranslatableError("its s/// runs code, or has no pattern of its own")
    pattern = quoted_pattern(left, token.flags.replace("r", ""))
    template = to_template(right)
    try:
        re.sub(pattern, template, "")
    except re.error as error:
        raise UntranslatableError(f"its replacement has an {error.msg}") from error
    return [{"substitute": [pattern, template] + ([] if "g" in token.flags else ["1"])}]


def _transliterate(token: Token) -> list[Filter]:
    sources, targets = map(to_characters, token.parts)
    flags = set(token.flags) - {"r"}
    if not sources or flags - set("cds"):
        raise UntranslatableError("its tr/// is empty or has an unknown flag")
    any_source = f"[{'^' if 'c' in flags else ''}{re.escape(sources)}]"
    if "d" in flags and not targets:
        return [{"substitute": [any_source, ""]}]
    if not targets:
        return [{"substitute": [rf"({any_source})\1+", r"\1"]}] if "s" in flags else []
    if len(targets) == 1 and "d" not in flags:
        run = any_source + ("+" if "s" in flags else "")
        return [{"substitute": [run, targets.replace("\\", r"\\")]}]
    if flags - {"d"}:
        raise UntranslatableError("its tr/// has /c or /s with several replacements")
    filler = "" if "d" in flags else targets[-1]
    table = {source: targets[sources.index(source) :][:1] or filler for source in sources}
    return [{"replace": [old, new]} for old, new in _one_at_a_time(table)]


def _one_at_a_time(table: dict[str, str]) -> Iterator[tuple[str, str]]:
    """Replacements that don't undo each other: a swap goes by way of an unused character."""
    changes = {old: new for old, new in table.items() if old != new}
    stand_ins = {new: chr(_PRIVATE_USE + at) for at, new in enumerate(changes.values())}
    stand_ins = {new: stand_in for new, stand_in in stand_ins.items() if new in changes}
    yield from ((old, stand_ins.get(new, new)) for old, new in changes.items())
    yield from ((stand_in, new) for new, stand_in in stand_ins.items())
