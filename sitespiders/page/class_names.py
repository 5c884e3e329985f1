"""Reads what an element's class, id and test hooks say that it is.

The words are in vocabulary/class_names.yaml.
"""

import re
from collections.abc import Iterable
from functools import cache, lru_cache
from importlib.resources import files
from itertools import islice
from typing import Any

from sitespiders.page.elements import Element, iter_lineage
from sitespiders.prices.roles import Role

_TEST_HOOK = re.compile(
    r"itemprop$|data-(test|qa|e2e|auto|hook|component|widget|role|selenium|cy$|ui$)"
)
_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_PRODUCT_LIST = re.compile(r"\bproducts? list\b")


def get_names(element: Element) -> str:
    """Return the element's classes, id, role and test hooks, as they are written."""
    return " ".join([value for attribute, value in element.items() if _is_naming(attribute)])


def get_name_words(element: Element) -> str:
    """Return the element's names and those of its data attributes, as lower-case words."""
    names = [
        value if _is_naming(attribute) else attribute
        for attribute, value in element.items()
        if attribute.startswith("data-") or _is_naming(attribute)
    ]
    return split_name(" ".join(names))


def get_name_words_around(element: Element, levels: int, top: Element | None = None) -> str:
    """Return the name words of the element and its nearest ancestors, `levels` in all."""
    return " ".join(map(get_name_words, islice(iter_lineage(element, top), levels)))


def is_test_hook(attribute: str) -> bool:
    """Tell whether the attribute's value names its element for tests or for machines."""
    return bool(_TEST_HOOK.match(attribute))


@lru_cache(maxsize=8192)
def split_name(name: str) -> str:
    """Split a name into lower-case words: `finalPrice__box` gives `final price box`."""
    return " ".join(_WORD.findall(name)).lower()


@lru_cache(maxsize=16384)
def names_say(names: str, *kinds: str) -> bool:
    """Tell whether `names` has a word of one of the table's `kinds`."""
    return bool(compile_kinds(*kinds).search(split_name(names)))


def is_named(element: Element, *kinds: str) -> bool:
    """Tell whether the element's names or data attributes have a word of one of `kinds`."""
    return names_say(get_name_words(element), *kinds)


@lru_cache(maxsize=8192)
def one_name_says(names: str, *kinds: str) -> bool:
    """As `names_say`, but a name such as `has-sidebar` doesn't count: it describes a box."""
    return names_say(names, *kinds) and any(
        names_say(name, *kinds) and not names_say(name, "describes_box") for name in names.split()
    )


def get_named_role(element: Element, *, in_any_name: bool = False) -> Role | None:
    """Return the role that a name such as `old-price` or `savings` gives to a price in the element.

    Without `in_any_name`, only a name that is one word or that says "price" counts.
    """
    flags = (name for name, value in element.items() if not value and name.startswith("data-"))
    tag = element.tag if element.tag == "ins" else ""
    return _find_role(" ".join([tag, get_names(element), *flags]), in_any_name)


@cache
def get_whole_classes(kind: str) -> frozenset[str]:
    return frozenset(_load_table()["whole_classes"][kind])


@cache
def compile_kinds(*kinds: str) -> re.Pattern[str]:
    """Compile a pattern that finds the words of `kinds` in lower-case text."""
    return _compile_phrases(phrase for kind in kinds for phrase in _load_table()["kinds"][kind])


@lru_cache(maxsize=1024)
def _is_naming(attribute: str) -> bool:
    return attribute in ("class", "id", "role", "data-price-type") or is_test_hook(attribute)


@lru_cache(maxsize=8192)
def _find_role(names: str, in_any_name: bool) -> Role | None:
    roles = {_find_role_of_name(name, in_any_name) for name in names.split()}
    return next((role for role in _compile_roles() if role in roles), None)


@lru_cache(maxsize=8192)
def _find_role_of_name(name: str, in_any_name: bool) -> Role | None:
    words = _PRODUCT_LIST.sub("product", split_name(name))
    is_of_a_price = " " not in words or names_say(words, "price", "amount")
    if not (is_of_a_price or in_any_name) or names_say(words, "describes_box"):
        return None
    for role, (anywhere, with_price) in _compile_roles().items():
        if (with_price if is_of_a_price else anywhere).search(words):
            return role
    return None


@cache
def _compile_roles() -> dict[Role, tuple[re.Pattern[str], re.Pattern[str]]]:
    """Compile each role's pattern for any name, and its wider one for the name of a price."""
    return {
        Role(role): (
            _compile_phrases(words["anywhere"]),
            _compile_phrases([*words["anywhere"], *words.get("with_price", ())]),
        )
        for role, words in _load_table()["roles"].items()
    }


def _compile_phrases(phrases: Iterable[str]) -> re.Pattern[str]:
    word_starts: list[str] = []
    anywhere: list[str] = []
    for phrase in phrases:
        pattern = phrase.strip("*").replace(" ", " ?") + ("" if phrase.endswith("*") else r"\b")
        (anywhere if phrase.startswith("*") else word_starts).append(pattern)
    if word_starts:
        anywhere.append(rf"\b(?:{'|'.join(word_starts)})")
    return re.compile("|".join(anywhere))


@cache
def _load_table() -> Any:
    import yaml

    table = files("sitespiders.vocabulary") / "class_names.yaml"
    return yaml.load(table.read_bytes(), getattr(yaml, "CSafeLoader", yaml.SafeLoader))
