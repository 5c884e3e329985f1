"""How far two names, or two addresses, speak of the same goods."""

import re
from enum import IntEnum
from functools import cache, lru_cache
from itertools import chain, groupby, takewhile
from typing import NamedTuple

from sitespiders import vocabulary
from sitespiders.extraction.query_fit import is_accessory
from sitespiders.extraction.title_facts import find_condition
from sitespiders.extraction.title_words import BREAK, known_words, parse_title
from sitespiders.urls import CHOICE_PARAMETER, ID_PARAMETER

_ELLIPSIS = re.compile(r"\w*\s*(?:…|\.\.\.)$")
_LABEL_END = re.compile(r"[])!*★•】]")
_NO_DIGITS = str.maketrans("", "", "0123456789")
_YEAR = re.compile(r"20[2-4]\d")
_CODE = re.compile(r"(?<![a-z\d])(?=[a-z]*\d)[a-z\d]{4,}")
# A shorter number in a path is as likely a model's or a category's as the product's own.
_MIN_ID_LENGTH = 5
_SHORT_ID = re.compile(
    r"/(?:p|products?|item)/(\d+)/[^/]+$|/(\d+)[-_][^/]+$|[-_]p-?(\d+)(?:\.\w+)?$"
)
_CLICK_COUNTER = re.compile(r"/(?:click|clk)(?:\.\w+)?(?=[/?])")
_MIN_MAIN_WORDS = 3
_PAGING_PARAMETER = re.compile(r"page|paged|pg|offset|start|sort|order(?:by)?")
# A session's or a search's: letters and digits at random, or the time.
_TOKEN = re.compile(
    r"(?=.*\d)(?=.*[a-zA-Z])[\w.:|=+/~-]{8,}|1[5-9]\d{8}(?:\d{3})?"
    r"|(?=(?:.*[a-z][A-Z]){3})(?![a-z]*(?:[A-Z][a-z]{2,})+$)[a-zA-Z]{10,}"
)


class NameLikeness(IntEnum):
    """How two names compare, from the least alike."""

    # Each has its own number, size, colour or edition, or one is second-hand.
    CONFLICTING = 0
    UNRELATED = 1
    # Mostly the same words, but the others may mean other goods: "Arc Lamp", "Arc Lamp Mini".
    REWORDED = 2
    # One says more about the same goods: "Arc Lamp", "Wexley Arc Lamp, brass".
    EXTENDED = 3
    # They differ in a label that we don't know: "Staff pick: Arc Lamp", "Arc Lamp - Mega Week".
    LABELLED = 4
    # But for letter case, word order and sales talk.
    SAME = 5


class AddressLikeness(IntEnum):
    """How two addresses compare, from the least alike."""

    OTHER_CHOICE = 0
    OTHER_PAGE = 1
    # One page, with other values of parameters that we don't know.
    OTHER_PARAMETERS = 2
    # The same, where each value is a number or a code, as a rank or a short token is.
    OTHER_NUMBERS = 3
    # Only a token, the page of results or the wording around the product's id differs.
    SAME_PAGE = 4


class _Address(NamedTuple):
    path: str
    parameters: dict[str, str]


@lru_cache(maxsize=4096)
def compare_names(old: str | None, new: str | None) -> NameLikeness:
    if old == new:
        return NameLikeness.SAME
    if not old or not new:
        return NameLikeness.EXTENDED
    ours, theirs = _split_name(old), _split_name(new)
    for name, cut, whole in ((old, ours, theirs), (new, theirs, ours)):
        if _ELLIPSIS.search(name) and cut and _spell(whole).startswith(_spell(cut)):
            return NameLikeness.EXTENDED
    if bool(find_condition(old)) != bool(find_condition(new)):
        return NameLikeness.CONFLICTING
    lost, gained = set(ours) - {*theirs, BREAK}, set(theirs) - {*ours, BREAK}
    if not (lost or gained) or _spell(ours) == _spell(theirs):
        return NameLikeness.SAME if _spell(ours) else NameLikeness.UNRELATED
    if _list_kinds(lost) & _list_kinds(gained):
        return NameLikeness.CONFLICTING
    shared = set(ours).intersection(theirs) - {BREAK}
    if len(shared) < max(min(len(lost), len(gained)), 1) or _only_one_is_accessory(old, new):
        return NameLikeness.UNRELATED
    if vocabulary.mentions(old, "other_contents") != vocabulary.mentions(new, "other_contents"):
        return NameLikeness.REWORDED
    if likeness := _compare_labels(ours, theirs):
        return likeness
    if (lost and gained) or _adds_other_goods(ours if lost else theirs, lost or gained):
        return NameLikeness.REWORDED
    return NameLikeness.EXTENDED


def compare_addresses(old: str, new: str) -> AddressLikeness:
    """Compare two results of `address_key`."""
    if old == new:
        return AddressLikeness.SAME_PAGE
    ours, theirs = _split_address(old), _split_address(new)
    values = find_changed_parameters(old, new)
    choices = [pair for name, pair in values.items() if CHOICE_PARAMETER.search(name)]
    if any(map(all, choices)) or _name_other_choices(old, new):
        return AddressLikeness.OTHER_CHOICE
    if _are_two_clicks(old, new):
        return AddressLikeness.SAME_PAGE
    paths = ours.path, theirs.path
    is_one_path = paths[0] == paths[1] or _share_id(*paths) or _is_moved_for_a_sale(*paths)
    if not is_one_path or any(map(ID_PARAMETER.fullmatch, values)):
        return AddressLikeness.OTHER_PAGE
    unknown = [
        value
        for name, pair in values.items()
        for value in pair
        if value and not _PAGING_PARAMETER.fullmatch(name)
    ]
    # Under `/item?k=1a2b3c4d`, the token is all that names the product.
    is_named = len(ours.parameters.keys() - values) > 0 or re.search(r"/.*[-/\d]", ours.path)
    if choices or (unknown and not is_named):
        return AddressLikeness.OTHER_PARAMETERS
    if all(map(_TOKEN.fullmatch, unknown)):
        return AddressLikeness.SAME_PAGE
    are_numbers = all(any(map(str.isdigit, value)) for value in unknown)
    return AddressLikeness.OTHER_NUMBERS if are_numbers else AddressLikeness.OTHER_PARAMETERS


def share_short_id(old: str, new: str, name: str) -> bool:
    """Tell whether two addresses differ only in the title beside a short number: `/12-arc-lamp`.

    A number that the product's name lacks is no model or size, so it is the shop's id.
    """
    ours, theirs = _split_address(old), _split_address(new)
    one, other = _SHORT_ID.search(ours.path), _SHORT_ID.search(theirs.path)
    if not (one and other) or one.groups() != other.groups() or find_changed_parameters(old, new):
        return False
    # Where only a number changes, it is a variant's or a copy's.
    has_same_numbers = re.findall(r"\d+", ours.path) == re.findall(r"\d+", theirs.path)
    return has_same_numbers and one[one.lastindex or 0] not in re.findall(r"\d+", name)


def loses_extras(old: str | None, new: str | None) -> bool:
    """Tell whether the old name promised something that the new one doesn't: "with two bulbs"."""
    words = _split_name((old or "").replace(" + ", " with "))
    if not new or "with" not in words or _ELLIPSIS.search(new):
        return False
    extras = set(takewhile(BREAK.__ne__, words[words.index("with") + 1 :]))
    return bool(extras) and extras.isdisjoint(_split_name(new))


def find_changed_parameters(old: str, new: str) -> dict[str, tuple[str | None, str | None]]:
    """Return the two values of each parameter in which two addresses differ."""
    ours, theirs = _split_address(old).parameters, _split_address(new).parameters
    pairs = {name: (ours.get(name), theirs.get(name)) for name in ours.keys() | theirs.keys()}
    return {name: pair for name, pair in pairs.items() if pair[0] != pair[1]}


def get_page(address: str) -> str:
    """Return what the addresses of one page have in common: the codes in its path, or the path."""
    host, _, path = address.partition("?")[0].partition("/")
    return f"{host}/{' '.join(_CODE.findall(path.lower())) or path}"


def get_shape(address: str) -> str:
    """Return what a shop's product addresses have in common: their folder and their suffix."""
    folder, _, name = address.partition("?")[0].rpartition("/")
    return f"{folder.translate(_NO_DIGITS)}/{name.partition('.')[2]}"


@lru_cache(maxsize=4096)
def _split_name(name: str) -> list[str]:
    text = _sales_talk().sub(" | ", vocabulary.lower(_ELLIPSIS.sub("", name)))
    return parse_title(_LABEL_END.sub(" | ", text)).words


@cache
def _sales_talk() -> re.Pattern[str]:
    """Match words such as "sale", and a stated cut: "-20%", "save £5", "10% off", "was £39"."""
    number = r"\d+(?:[.,]\d+)*"
    money = rf"[$€£¥] ?{number}|{number} ?[$€£]"
    lead_in = vocabulary.regex("saving", "former_price", "price_lead_in")
    off = vocabulary.regex("saving_after")
    cut = rf"{number} ?% ?(?:{off})|(?:(?:{lead_in}) |(?<!\w)-){number} ?%"
    priced = rf"(?:(?:{lead_in}) )?(?:{money})(?: (?:{off}))?"
    return re.compile(f"{cut}|{priced}|{vocabulary.regex('promotion', 'advert_label')}")


def _compare_labels(ours: list[str], theirs: list[str]) -> NameLikeness | None:
    """Compare two names that differ only around their main clause, as promotions do."""
    (old_start, old, old_end), (new_start, new, new_end) = map(_split_clauses, (ours, theirs))
    size = min(len(old), len(new))
    if size < _MIN_MAIN_WORDS or old[-size:] != new[-size:]:
        return None
    old_start, new_start = old_start + old[:-size], new_start + new[:-size]
    around = {*old_start, *old_end} ^ {*new_start, *new_end}
    # Two endings may name two variants, and two first words two makers.
    has_two_ends = old_end and new_end and old_end != new_end
    has_two_makers = len(old_start) == len(new_start) == 1 and old_start != new_start
    if has_two_ends or has_two_makers or _names_edition(around):
        return None
    known = known_words()
    goods = known.accessories | known.parts | known.imitations | known.product_kinds
    return NameLikeness.EXTENDED if _list_kinds(around) or around & goods else NameLikeness.LABELLED


def _split_clauses(words: list[str]) -> tuple[list[str], list[str], list[str]]:
    """Return the words before the longest clause, its own, and those after it."""
    clauses = [list(run) for is_break, run in groupby(words, BREAK.__eq__) if not is_break]
    at = clauses.index(max(clauses, key=len))
    return [*chain(*clauses[:at])], clauses[at], [*chain(*clauses[at + 1 :])]


def _names_edition(words: set[str]) -> bool:
    return not known_words().editions.isdisjoint(words) or any(
        word.endswith("pack") for word in words
    )


def _spell(words: list[str]) -> str:
    return "".join(word for word in words if word != BREAK)


def _only_one_is_accessory(old: str, new: str) -> bool:
    return is_accessory(old, new) or is_accessory(new, old)


def _list_kinds(words: set[str]) -> set[str]:
    """Name what these words choose: a colour, a number, an edition."""
    known = known_words()
    kinds = {known.choices[word] for word in words if word in known.choices}
    if not known.editions.isdisjoint(words):
        kinds.add("edition")
    if any(map(str.isdigit, "".join(words))):
        kinds.add("number")
    if any(len(word) == 1 and word.isascii() and word not in known.filler for word in words):
        kinds.add("letter")
    return kinds


def _adds_other_goods(words: list[str], added: set[str]) -> bool:
    """Tell whether the added words make another product, as "Pro", "6 pack" or a last noun do."""
    known = known_words()
    if _names_edition(added):
        return True
    end = max(place for place, word in enumerate(words) if word not in added and word != BREAK)
    after = words[end + 1] if end + 1 < len(words) else BREAK
    is_detail = after in known.choices or after in known.filler or _YEAR.fullmatch(after)
    is_measure = after[0].isdigit() and not after.isdecimal()
    return not (after == BREAK or is_detail or is_measure)


@lru_cache(maxsize=4096)
def _split_address(address: str) -> _Address:
    path, _, query = address.partition("?")
    parameters: dict[str, str] = {}
    for name, _, value in (pair.partition("=") for pair in query.split("&") if pair):
        parameters[name.lower()] = parameters.get(name.lower(), "") + value
    return _Address(path, parameters)


def _share_id(old: str, new: str) -> bool:
    """Tell whether two paths differ only in the title that a shop puts beside the product's id."""
    if get_page(old) != get_page(new):
        return False
    # Where the words stay and a number changes, it is a variant's or a copy's.
    if re.findall(r"[^\W\d]+", old) == re.findall(r"[^\W\d]+", new):
        return False
    # The id is in the last part or two, where a shop's or a category's own number is not.
    parts = old.lower().split("/")[1:]
    is_id = any(len(code) >= _MIN_ID_LENGTH for code in _CODE.findall(parts[-1] if parts else ""))
    return is_id or any(map(_is_long_number, parts[-2:]))


def _is_moved_for_a_sale(old: str, new: str) -> bool:
    """Tell whether one titled page is in two categories, of which one is such as `/sale/`."""
    (host, *ours), (other_host, *theirs) = old.lower().split("/"), new.lower().split("/")
    if host != other_host or not ours or ours[-1:] != theirs[-1:] or "-" not in ours[-1]:
        return False
    folders = " ".join({*ours} ^ {*theirs}).replace("-", " ")
    return not any(map(str.isdigit, folders)) and vocabulary.mentions(folders, "promotion")


def _are_two_clicks(old: str, new: str) -> bool:
    """Tell whether two links differ only in the token that a click counter gives each showing."""
    if not (_CLICK_COUNTER.search(old) and _CLICK_COUNTER.search(new)):
        return False
    ours, theirs = (set(re.split(r"[/?&=]", address)) for address in (old, new))
    return all(map(_TOKEN.fullmatch, ours ^ theirs))


def _is_long_number(text: str) -> bool:
    return text.isdecimal() and len(text) > _MIN_ID_LENGTH


def _name_other_choices(old: str, new: str) -> bool:
    """Tell whether the addresses name two colours or sizes: /lamp-red, beside /lamp-blue."""
    ours, theirs = (set(re.split(r"[\W_]+", address.lower())) for address in (old, new))
    lost, gained = (
        [word for word in own if word.isalpha()] for own in (ours - theirs, theirs - ours)
    )
    if not (lost and gained):
        return False
    known = known_words()
    one, other = (
        {known.choices.get(known.spellings.get(word, word)) for word in own}
        for own in (lost, gained)
    )
    return bool(one & other - {None})
