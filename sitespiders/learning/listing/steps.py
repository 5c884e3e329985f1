"""The ways to name one element in CSS, each with a cost: the higher, the sooner it will break."""

import re
from collections.abc import Iterator
from functools import lru_cache

from sitespiders.page.class_names import is_test_hook, split_name
from sitespiders.page.elements import Element, get_classes

HASHED = 4.0
POSITION = 6.0

_IDENTIFIER = re.compile(r"-?[A-Za-z_][\w-]*", re.ASCII)
_QUOTABLE = re.compile(r"[^\"\\\s][^\"\\\n\r\f]{0,59}")
_TELLING_TAGS = re.compile(r"h[1-6]|a|img|del|s|strike|ins|article|main|\w+-.+")
_TOPIC = re.compile(
    r"\b(price|name|title|product|result|item|card|list|grid|link|image|stock|strike|next|pag[ei])"
)
# Classes that say how a thing looks or what state it is in, and not what it is.
_LOOKS = re.compile(
    r"(^|[-_])(col|cols|row|span\d+|flex|xs|sm|md|lg|xl|[mp][trblxy]?-?\d+|[wh]-\d+|text|font|bg"
    r"|color|size|bold|normal|small|medium|large|left|right|center|block|inline|relative|absolute"
    r"|clearfix|hidden|border|rounded|gap|items|justify|spacing|overflow|clamp|truncate"
    r"|transition|duration|shadow|motion|group|cursor|object|leading|pointer|align|fade|z-\d+"
    r"|gr[ae]y|black|white|red|green|blue|serif|hide|opacity)($|[-_])"
)
_STATE = re.compile(
    r"\b(first|last|odd|even|active|selected|hover|loaded|lazy\w*|instock|is|has)\b"
)


def steps_of(element: Element) -> dict[str, float]:
    """Simple selectors that match the element, with their costs."""
    tag = _tag(element)
    steps = {tag: 1.6 if _TELLING_TAGS.fullmatch(tag) else 3.0}
    for mark, cost in _marks(element):
        steps[mark] = cost
        steps[tag + mark] = cost + 0.1
    return steps


def position_step(element: Element, place: int | None = None) -> str:
    if place is None:
        place = 1 + sum(isinstance(each.tag, str) for each in element.itersiblings(preceding=True))
    return f"{_tag(element)}:nth-child({place})"


def _tag(element: Element) -> str:
    return str(element.tag if element.tag.isalnum() else re.sub(r"([^\w-])", r"\\\1", element.tag))


def _marks(element: Element) -> Iterator[tuple[str, float]]:
    # CSS-in-JS libraries put a run of random letters beside their own marker class.
    styled = re.search(r"(^|[ -])sc-\w|__[A-Z]\w+-[a-z\d]{5,8}-\d", element.get("class", ""))
    for name in get_classes(element):
        if styled and re.fullmatch("[A-Za-z]{5,7}", name) and not _TOPIC.search(name):
            yield f".{name}", HASHED + 1
        else:
            yield from _class_marks(name)
    for attribute, value in element.items():
        yield from _attribute_marks(attribute, value[:61])


@lru_cache(maxsize=8192)
def _class_marks(name: str) -> list[tuple[str, float]]:
    if not _IDENTIFIER.fullmatch(name):
        return [(f'[class~="{name}"]', HASHED + 1)] if _QUOTABLE.fullmatch(name) else []
    marks = [(f".{name}", _name_cost(name))]
    if stem := _stem(name):
        marks.append((f'[class*="{stem}"]', _name_cost(stem) + 0.6))
    return marks


@lru_cache(maxsize=8192)
def _attribute_marks(attribute: str, value: str) -> list[tuple[str, float]]:
    if attribute == "id":
        return _id_marks(value)
    if not _IDENTIFIER.fullmatch(attribute):
        return []
    marks = []
    if _QUOTABLE.fullmatch(value):
        if is_test_hook(attribute) or attribute == "itemtype":
            cost = HASHED if re.search(r"\d", value) else _name_cost(value) - 0.3
            marks.append((f'[{attribute}="{value}"]', cost))
        elif attribute in ("role", "name", "type", "aria-label", "rel"):
            marks.append((f'[{attribute}="{value}"]', 3.2))
        elif attribute in ("style", "color") and "url(" not in value:
            marks.append((f'[{attribute}="{value}"]', HASHED + 1))
    if attribute.startswith("data-") and not is_test_hook(attribute):
        marks.append((f"[{attribute}]", _name_cost(attribute) + 0.45))
    elif attribute in ("title", "href"):
        marks.append((f"[{attribute}]", 2.8))
    return marks


def _id_marks(value: str) -> list[tuple[str, float]]:
    if not _IDENTIFIER.fullmatch(value):
        return []
    if ending := re.search(r"\d(_[A-Za-z]{4,})$", value):
        return [(f'[id$="{ending[1]}"]', _name_cost(ending[1]) + 0.8), (f"#{value}", POSITION)]
    if numbered := re.match(r"([A-Za-z_-]{3,}[_-])\w*\d", value):
        start = numbered[1]
        return [(f'[id^="{start}"]', _name_cost(start) + 1.2), (f"#{value}", POSITION)]
    return [(f"#{value}", POSITION if re.search(r"\d", value) else _name_cost(value))]


def _name_cost(name: str) -> float:
    length = len(name) / 200
    if is_hashed(name):
        return HASHED + length
    if _STATE.search(split_name(name)):
        return 3.6 + length
    if _TOPIC.search(split_name(name)):
        return (1.4 if _LOOKS.search(name) else 1.0) + length
    return (3.1 if _LOOKS.search(name) or len(name) < 3 else 1.5) + length


def _stem(name: str) -> str | None:
    """The lasting start of a class that a bundler ends with a hash, as in `Card_price__x7Yq2`."""
    if styled := re.match(r"(.{6,}?-)sc-\w+|(\w+__[A-Z]\w+-)[a-z\d]{5,8}-\d+$", name):
        return styled[1] or styled[2]
    ends = [found.end() for found in re.finditer(r"(?<=[a-z]{3})(_+|-+)", name)]
    for end in ends:
        start, rest = name[:end], name[end:]
        first_part = re.split(r"__|--", rest)[0]
        if end > 5 and len(rest) >= 5 and not is_hashed(start) and _is_hash_tail(first_part, rest):
            return start
    return None


def _is_hash_tail(first_part: str, rest: str) -> bool:
    return first_part == rest and is_hashed(rest) and not re.match(r"[a-z]{3,}[A-Z_-]", rest)


def is_brittle(css: str) -> bool:
    return "nth-child" in css or any(map(is_hashed, re.findall(r"[.#]([\w-]+)", css)))


def is_hashed(name: str) -> bool:
    """Does the name look generated, so that the next build of the shop will change it?"""
    return any(map(_is_noise, re.split(r"[-_\W]+", name))) or bool(re.match(r"(css|sc)-", name))


def _is_noise(part: str) -> bool:
    if re.search(r"\d{3}|\d[A-Za-z].*\d|[A-Za-z]\d+[A-Za-z]|^\d+[A-Za-z]{3}", part):
        return True
    words = split_name(part).split()
    if len(part) < 4 or _TOPIC.search(" ".join(words)):
        return False
    is_choppy = len(words) > 1 and len(part) < 9 and min(map(len, words)) < 3
    shouts = len(part) < 9 and re.search(r"[a-z][A-Z]{2}|[A-Z]{3}[a-z]", part) is not None
    unspeakable = any(re.search("[^aeiouy]{5}|^[^aeiouy]{4}$", word) for word in words)
    return is_choppy or shouts or unspeakable
