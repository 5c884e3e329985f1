"""Tokenizes Perl source, and translates its strings and patterns to Python's.

It knows enough of Perl to read data and to step over code.
"""

import re
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

Kind = Literal["word", "variable", "sign", "quote", "end", "broken"]

CLOSERS = {"(": ")", "[": "]", "{": "}", "<": ">"}
_BLANK = re.compile(r"(?:^=[a-z].*?(?:^=cut\b[^\n]*|\Z)|\s|#[^\n]*)*", re.M | re.S)
_PLAIN = re.compile(
    r"(?P<variable>\$_\[0\]|[$@]\$*\w+|\$#|\$[^\s\w{])"
    r"|(?P<word>-?\d+(?:\.\d+)*\b|\w+(?:::\w+)*)"
    r"|(?P<sign>=>|=~|->|.)"
)
_QUOTE = re.compile(r"""(qq|qw|qr|q|m|s|tr|y)(?:(?=#)|\s*(?!=>)(?=[^\w\s#)}]))|(?=['"/])""")
_HEREDOC = re.compile(r"""<<~?(['"]?)([A-Za-z_]\w*)\1.*?(?:^[ \t]*\2$|\Z)""", re.M | re.S)
_FLAGS = re.compile(r"[a-z]*")
_BARE_QUOTES = {"'": "q", '"': "qq", "/": "m"}
_BEFORE_PATTERN = {"if", "unless", "while", "until", "and", "or", "not", "return", "split", "grep"}


@dataclass(frozen=True)
class Quoted:
    """What stands between two delimiters, with its escapes still in it."""

    text: str
    delimiter: str


@dataclass(frozen=True)
class Token:
    """A quote's `text` is its operator: q, qq, qw, qr, m, s or tr."""

    kind: Kind
    text: str
    line: int
    parts: tuple[Quoted, ...] = ()
    flags: str = ""

    def is_sign(self, *signs: str) -> bool:
        return self.kind == "sign" and self.text in signs


def tokenize(source: str) -> list[Token]:
    """Split Perl source into tokens.

    The last token is the `end`, or a `broken` quote past which nothing can be read.
    """
    source = re.sub(r"\r\n?", "\n", source)
    return list(_Scanner(source).tokens())


class _Scanner:
    def __init__(self, source: str) -> None:
        self.source = source
        self.at = 0
        self.line = 1

    def tokens(self) -> Iterator[Token]:
        token = Token("sign", ";", 1)
        while token.kind not in ("end", "broken"):
            self._take(_BLANK)
            token = self._next(token)
            yield token

    def _next(self, previous: Token) -> Token:
        line = self.line
        if self._may_quote(previous) and (quote := self._take(_QUOTE)):
            return self._quote(quote[1] or _BARE_QUOTES[self.source[self.at]], line)
        if self._take(_HEREDOC):
            return Token("sign", "<<", line)
        plain = self._take(_PLAIN)
        if not plain or plain[0] in ("__END__", "__DATA__"):
            return Token("end", "", previous.line)
        kind: Kind = "variable" if plain["variable"] else "word" if plain["word"] else "sign"
        return Token(kind, plain[0], line)

    def _may_quote(self, previous: Token) -> bool:
        """Tell whether a quote or a pattern may start after this token.

        A slash after a value divides, and `->s(` is a method.
        """
        if not self.source.startswith("/", self.at):
            return not previous.is_sign("->", "&", "%")
        if previous.kind == "sign":
            return previous.text not in (")", "]", "}")
        return previous.kind == "word" and previous.text in _BEFORE_PATTERN

    def _quote(self, operator: str, line: int) -> Token:
        operator = "tr" if operator == "y" else operator
        parts = [self._delimited()]
        if parts[0] and operator in ("s", "tr"):
            if parts[0].delimiter in CLOSERS:
                self._take(_BLANK)
            else:
                self.at -= 1
            parts.append(self._delimited())
        if None in parts:
            return Token("broken", operator, line)
        flags = self._take(_FLAGS) if operator in ("qr", "m", "s", "tr") else None
        return Token("quote", operator, line, tuple(filter(None, parts)), flags[0] if flags else "")

    def _delimited(self) -> Quoted | None:
        opener = self.source[self.at : self.at + 1]
        closer, start, depth = CLOSERS.get(opener, opener), self.at + 1, 1
        marks = re.compile(rf"\\.|{re.escape(closer)}|{re.escape(opener)}", re.S)
        for mark in marks.finditer(self.source, start) if opener else ():
            depth += -1 if mark[0] == closer else mark[0] == opener
            if not depth:
                self._move(mark.end())
                return Quoted(self.source[start : mark.start()], opener)
        return None

    def _take(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        if found := pattern.match(self.source, self.at):
            self._move(found.end())
        return found

    def _move(self, to: int) -> None:
        self.line += self.source.count("\n", self.at, to)
        self.at = to


class UntranslatableError(ValueError):
    """Perl that only Perl can evaluate."""


_CODE_POINT = r"\\x\{(?P<wide>[0-9a-fA-F]+)\}|\\x(?P<hex>[0-9a-fA-F]{1,2})"
_VARIABLE = r"(?P<variable>[$@]\{?\w+\}?)"
_IN_STRING = re.compile(
    rf"{_CODE_POINT}|\\(?P<octal>[0-7]{{1,3}})|\\(?P<escaped>.)|{_VARIABLE}|(?P<plain>.)", re.S
)
_GROUP = re.compile(r"(?:\$\{([1-9]\d?)\}|\$([1-9]\d?)|\\([1-9])(?!\d)|\$&)")
_IN_PATTERN = re.compile(
    rf"\\Q(?P<literal>.*?)(?:\\E|\Z)|{_CODE_POINT}|\[:\^?\w+:\]|\\.|\(\?<(?=\w)|\[\^?\]?|.", re.S
)
_CONTROLS = {"n": "\n", "t": "\t", "r": "\r", "f": "\f", "e": "\x1b", "a": "\a", "b": "\b"}
_SPELLINGS = {r"\z": r"\Z", r"\Z": r"(?=\n?\Z)", "(?<": "(?P<", r"\R": r"(?:\r\n|[\n\r])"}
_CLASSES = {
    r"\h": r" \t\xa0",
    r"\v": r"\n-\r",
    "[:alpha:]": "a-zA-Z",
    "[:alnum:]": "a-zA-Z0-9",
    "[:blank:]": r" \t",
    "[:digit:]": r"\d",
    "[:lower:]": "a-z",
    "[:punct:]": r"!-/:-@\[-`{-~",
    "[:space:]": r"\s",
    "[:upper:]": "A-Z",
}


def single_quoted(quoted: Quoted) -> str:
    special = re.escape("\\" + quoted.delimiter + CLOSERS.get(quoted.delimiter, ""))
    return re.sub(rf"\\([{special}])", r"\1", quoted.text)


def double_quoted(quoted: Quoted) -> str:
    return "".join(map(_character, _IN_STRING.finditer(quoted.text)))


def to_template(quoted: Quoted) -> str:
    """The right side of `s///` as a template for `re.sub`."""
    if quoted.delimiter == "'":
        return single_quoted(quoted).replace("\\", r"\\")
    template, at = [], 0
    while piece := _GROUP.match(quoted.text, at) or _IN_STRING.match(quoted.text, at):
        if piece.re is _GROUP:
            template.append(rf"\g<{piece[piece.lastindex] if piece.lastindex else 0}>")
        else:
            template.append(_character(piece).replace("\\", r"\\"))
        at = piece.end()
    return "".join(template)


def to_characters(quoted: Quoted) -> str:
    """One side of `tr///`, with its ranges written out."""
    pieces = list(_IN_STRING.finditer(re.sub(r"(\\.)|([$@])", _escape_sigil, quoted.text)))
    characters = ""
    while pieces:
        first = last = _character(pieces.pop(0))
        if len(pieces) > 1 and pieces[0]["plain"] == "-":
            last, pieces = _character(pieces[1]), pieces[2:]
        if not 0 <= ord(last) - ord(first) < 256 or len(characters) > 1024:
            raise UntranslatableError(f"the range {first}-{last} is backwards or too long")
        characters += "".join(map(chr, range(ord(first), ord(last) + 1)))
    return characters


def quoted_pattern(quoted: Quoted, flags: str) -> str:
    """The pattern of `qr//`, `m//` or `s///`."""
    if odd := set(flags) - set("imsxagou"):
        raise UntranslatableError(f"the flag /{min(odd)} has no equivalent")
    text = quoted.text
    for piece in re.finditer(rf"\\.|{_VARIABLE}", text if quoted.delimiter != "'" else ""):
        if piece["variable"]:
            raise _variable(piece)
    if quoted.delimiter not in CLOSERS:
        text = re.sub(r"\\(.)", lambda m: m[1] if m[1] == quoted.delimiter else m[0], text)
    kept = "".join(sorted(set(flags) & set("imsxa")))
    return to_pattern(f"(?{kept}){text}" if kept else text)


def to_pattern(perl: str) -> str:
    pieces, in_class = [], False
    for piece in _IN_PATTERN.finditer(perl):
        pieces.append(_respell(piece, in_class))
        if in_class:
            in_class = piece[0] not in ("]", "[]", "[^]")
        else:
            in_class = piece[0] in ("[", "[^", "[]", "[^]")
    pattern = "".join(pieces)
    try:
        re.compile(pattern)
    except (re.error, OverflowError, RecursionError, ValueError) as error:
        raise UntranslatableError(f"Python can't read the pattern {perl!r}: {error}") from error
    return pattern


def _respell(piece: re.Match[str], in_class: bool) -> str:
    text = piece[0]
    if piece["literal"] is not None:
        return re.escape(piece["literal"])
    if digits := piece["wide"] or piece["hex"]:
        return re.escape(_code_point(digits, 16))
    if text in _CLASSES:
        return _CLASSES[text] if in_class else f"[{_CLASSES[text]}]"
    if text.startswith("[:"):
        raise UntranslatableError(f"the class {text} has no equivalent")
    if in_class:
        return f"\\{text}" if text[0] in "[&|~" else text
    return _SPELLINGS.get(text, text)


def _character(piece: re.Match[str]) -> str:
    if piece["variable"]:
        raise _variable(piece)
    if digits := piece["wide"] or piece["hex"] or piece["octal"]:
        return _code_point(digits, 8 if piece["octal"] else 16)
    if (escaped := piece["escaped"]) and escaped in "ULulQEFNco":
        raise UntranslatableError(f"the escape {piece[0]} has no equivalent")
    return _CONTROLS.get(escaped, escaped) if escaped else piece["plain"]


def _code_point(digits: str, base: int) -> str:
    number = int(digits, base)
    if number > sys.maxunicode or 0xD800 <= number <= 0xDFFF:
        raise UntranslatableError(f"{digits} is not a character's number")
    return chr(number)


def _escape_sigil(piece: re.Match[str]) -> str:
    return piece[1] or f"\\{piece[2]}"


def _variable(piece: re.Match[str]) -> UntranslatableError:
    return UntranslatableError(f"only Perl knows the value of {piece['variable']}")
