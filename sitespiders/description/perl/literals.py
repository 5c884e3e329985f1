"""Finds the description in a Perl file, and reads it as nested values."""

from collections.abc import Collection
from dataclasses import dataclass
from itertools import pairwise

from sitespiders import limits
from sitespiders.description.perl.syntax import (
    CLOSERS,
    Token,
    UntranslatableError,
    double_quoted,
    quoted_pattern,
    single_quoted,
    tokenize,
)
from sitespiders.errors import InputError


@dataclass(frozen=True)
class Text:
    """A string, number or bare word; `undef` is empty. A `qr//` is already in Python's terms."""

    line: int
    text: str
    is_pattern: bool = False


@dataclass(frozen=True)
class Group:
    """An array or a hash. To Perl both are built from a flat list."""

    line: int
    items: list["Value"]
    is_hash: bool = False


@dataclass(frozen=True)
class Code:
    """A `sub`. `body` is None for a reference to one that is not in the file."""

    line: int
    body: list[Token] | None


Value = Text | Group | Code


def read_hash(source: str, file: object, keys: Collection[str]) -> Group:
    """The first hash that has one of `keys`, or that wraps a hash that has."""
    return _Parser(tokenize(source), file).find_hash(keys)


class _Parser:
    def __init__(self, tokens: list[Token], file: object) -> None:
        self.tokens = tokens
        self.file = file
        self.at = 0
        self.sub_starts = {
            name.text: index + 2
            for index, (word, name) in enumerate(pairwise(tokens))
            if word.text == "sub"
        }

    def find_hash(self, keys: Collection[str]) -> Group:
        openers: list[int] = []
        for index, token in enumerate(self.tokens[:-1]):
            if token.is_sign("{", "("):
                openers.append(index)
            elif token.is_sign("}", ")"):
                del openers[-1:]
            elif openers and _name(token).upper() in keys and self._is_key(index):
                is_wrapped = len(openers) > 1 and self._is_key(openers[-2] + 1)
                self.at = openers[-2 if is_wrapped else -1]
                opener = self._next()
                return Group(opener.line, self._list(opener, 0), is_hash=True)
        if (last := self.tokens[-1]).kind == "broken":
            raise self._unexpected(last)
        cause = "holds no description; expected { SITE => { QHANDL => ..., POLICY => [...] } }"
        raise InputError(cause, self.file, 1)

    def _is_key(self, index: int) -> bool:
        name, after = self.tokens[index : index + 2]
        return name.kind in ("word", "quote") and after.is_sign("=>", ",")

    def _list(self, opener: Token, depth: int) -> list[Value]:
        if depth > limits.YAML_MAX_NESTING:
            cause = f"is nested deeper than the limit of {limits.YAML_MAX_NESTING} levels"
            raise InputError(cause, self.file, opener.line)
        items: list[Value] = []
        closer = CLOSERS[opener.text]
        while not self._accept(closer):
            if self._accept(",", "=>"):
                continue
            items += self._values(depth + 1)
            if not (after := self.tokens[self.at]).is_sign(",", "=>", closer):
                wanted = f"a comma, or {closer} to close the {opener.text} of line {opener.line}"
                raise self._unexpected(after, wanted)
        return items

    def _values(self, depth: int) -> list[Value]:
        self._accept("+")
        token = self._next()
        if token.is_sign("[", "{"):
            return [Group(token.line, self._list(token, depth), token.text == "{")]
        if token.is_sign("("):
            return self._list(token, depth)
        if token.is_sign("\\") and self._accept("&"):
            return [self._named_sub(self._next())]
        if token.kind == "quote" and token.text == "qw":
            return [Text(token.line, word) for word in token.parts[0].text.split()]
        if token.kind == "word" and token.text == "sub" and not self.tokens[self.at].is_sign("=>"):
            return [self._sub(token.line)]
        return [self._joined(token)]

    def _joined(self, token: Token) -> Text:
        value = self._text(token)
        while not value.is_pattern and self._accept("."):
            value = Text(value.line, value.text + self._text(self._next()).text)
        return value

    def _text(self, token: Token) -> Text:
        if token.kind == "word":
            return Text(token.line, "" if token.text == "undef" else token.text)
        try:
            if token.kind == "quote" and token.text in ("qr", "m"):
                pattern = quoted_pattern(token.parts[0], token.flags)
                return Text(token.line, pattern, is_pattern=True)
            if token.kind == "quote" and token.text in ("q", "qq"):
                unquote = single_quoted if token.text == "q" else double_quoted
                return Text(token.line, unquote(token.parts[0]))
        except UntranslatableError as error:
            raise InputError(str(error), self.file, token.line) from error
        raise self._unexpected(token, "a value written out")

    def _named_sub(self, name: Token) -> Code:
        if name.text not in self.sub_starts:
            return Code(name.line, None)
        resume, self.at = self.at, self.sub_starts[name.text]
        code = self._sub(name.line)
        self.at = resume
        return code

    def _sub(self, line: int) -> Code:
        """Everything up to the closing brace, a signature or prototype included."""
        body: list[Token] = []
        depth = 0
        while True:
            body.append(token := self._next(f"}} to close the sub of line {line}"))
            depth += token.is_sign("{") - token.is_sign("}")
            if token.is_sign("}") and depth <= 0:
                return Code(line, body)

    def _accept(self, *signs: str) -> bool:
        found = self.tokens[self.at].is_sign(*signs)
        self.at += found
        return found

    def _next(self, wanted: str = "a value or a closing bracket") -> Token:
        token = self.tokens[min(self.at, len(self.tokens) - 1)]
        if token.kind in ("end", "broken"):
            raise self._unexpected(token, wanted)
        self.at += 1
        return token

    def _unexpected(self, token: Token, wanted: str = "") -> InputError:
        if token.kind == "broken":
            return InputError("the quote that starts here is never closed", self.file, token.line)
        found = "the end of the file" if token.kind == "end" else repr(_name(token))
        return InputError(f"expected {wanted}, but found {found}", self.file, token.line)


def _name(token: Token) -> str:
    return token.parts[0].text if token.parts else token.text
