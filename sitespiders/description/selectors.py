"""Compiles a rule's CSS, XPath or JMESPath expression, and parses node paths and slices."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from math import prod
from typing import Any

import jmespath
from cssselect import SelectorError
from jmespath.exceptions import JMESPathError, JMESPathTypeError
from lxml import etree
from parsel.csstranslator import css2xpath

from sitespiders import limits

REGEX_NAMESPACE = {"re": "http://exslt.org/regular-expressions"}
# cssselect's test for one class. As two predicates, libxml2 runs it a third faster.
_CLASS_TEST = re.compile(
    r"\[@class and (contains\(@class, '[\w-]+'\)) and "
    r"(contains\(concat\(' ', normalize-space\(@class\), ' '\), ' [\w-]+ '\))\]"
)
# Its test for `a + b` looks at every later sibling, which is slow in a long table.
_NEXT_SIBLING = re.compile(r"following-sibling::\*(?=\[[^\[\]]*position\(\) = 1\)?\])")
_FROM_ROOT = re.compile(r"""("[^"]*"|'[^']*')|((?:^|[(|,])\s*)//""")


@lru_cache(maxsize=1024)
def compile_css(selector: str) -> etree.XPath:
    try:
        xpath = _NEXT_SIBLING.sub("following-sibling::*[1]/self::*", css2xpath(selector))
        return compile_xpath(_CLASS_TEST.sub(r"[\1][\2]", xpath))
    except (SelectorError, ValueError, RecursionError) as error:
        raise ValueError(f"bad CSS selector {selector!r}: {error}") from None


@lru_cache(maxsize=1024)
def compile_xpath(expression: str, relative: bool = False) -> etree.XPath:
    """Compile a rule's XPath expression.

    `relative` reads `//a` as `.//a`: from the root, every row would get the first's value.
    """
    path = expression
    if relative:
        path = _FROM_ROOT.sub(lambda found: found[1] or f"{found[2]}.//", expression)
    try:
        compiled = etree.XPath(
            path,
            namespaces=REGEX_NAMESPACE if "re:" in path else None,
            regexp="re:" in path,
            smart_strings=False,
        )
        compiled(etree.Element("html"))  # unknown functions and prefixes show only when run
    except (etree.XPathError, ValueError) as error:
        raise ValueError(f"bad XPath {expression!r}: {error}") from None
    return compiled


@lru_cache(maxsize=1024)
def compile_json(expression: str) -> Any:
    try:
        compiled = jmespath.compile(expression)
        compiled.search({})
        if re.search(r":[^\]:]*:\s*-?0+\s*\]", expression):
            raise JMESPathError("a slice's step can't be 0")
    except JMESPathTypeError:
        pass  # only says that the empty trial document lacks the keys
    except (JMESPathError, RecursionError) as error:
        cause = str(error).splitlines()[0].rstrip(":")
        raise ValueError(f"bad JMESPath {expression!r}: {cause}") from None
    return compiled


_PATH = re.compile(r"\.?(?:[0-9]{1,9}|\*)(?:\.(?:[0-9]{1,9}|\*))*")


@dataclass(frozen=True)
class IndexRange:
    """The child indexes that one position of a slice takes. No `end`: as many as there are."""

    start: int
    step: int = 1
    end: int | None = None

    @property
    def size(self) -> int | None:
        return None if self.end is None else (self.end - self.start) // self.step + 1


NodePath = tuple[int | IndexRange, ...]


def parse_path(
    text: str, vary: Sequence[int] = (), step: Sequence[int] = (), end: Sequence[int] = ()
) -> NodePath:
    if not _PATH.fullmatch(text.strip()):
        raise ValueError(
            f"{text!r} is no node path such as 0.1.2; for a selector write {{css: {text!r}}}"
        )
    digits = text.strip().lstrip(".").split(".")
    _check_slice(len(digits), vary, step, end)
    path: list[int | IndexRange] = [
        IndexRange(0) if digit == "*" else int(digit) for digit in digits
    ]
    for index, position in enumerate(vary):
        start = 0 if digits[position] == "*" else int(digits[position])
        if end and end[index] < start:
            raise ValueError(f"the slice ends at {end[index]}, before its start, {start}")
        path[position] = IndexRange(start, step[index] if step else 1, end[index] if end else None)
    if prod(run.size or 1 for run in get_index_ranges(path)) > limits.SLICE_MAX_NODES:
        raise ValueError(f"the slice has more than the limit of {limits.SLICE_MAX_NODES:,} nodes")
    return tuple(path)


def get_index_ranges(path: Sequence[int | IndexRange]) -> list[IndexRange]:
    return [part for part in path if isinstance(part, IndexRange)]


def _check_slice(length: int, vary: Sequence[int], step: Sequence[int], end: Sequence[int]) -> None:
    for name, numbers in (("step", step), ("end", end)):
        if numbers and len(numbers) != len(vary):
            raise ValueError(f"the slice's {name} needs one number for each position in vary")
    if len(set(vary)) < len(vary):
        raise ValueError("the slice varies a position twice")
    for position in vary:
        if not 0 <= position < length:
            raise ValueError(
                f"the slice varies position {position}; the path has 0 to {length - 1}"
            )
    if any(size < 1 for size in step):
        raise ValueError("a slice's step must be 1 or more")
