"""The notation of the language files, and its translation to regular expressions.

docs/contributing.md explains the notation to translators.
"""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Sequence

# The letters of the scripts that put spaces between words, with their vowel signs.
SPACED_LETTER = (
    "[a-zß-öø-\u05ea\u0620-\u065f\u066e-\u06d3\u0900-\u0963\u0970-\u0dff\u10a0-\u10ff\u1e00-\u1fff]"
)
WORD_START = rf"(?!(?<={SPACED_LETTER})\w)"
WORD_END = rf"(?!(?<=\w){SPACED_LETTER})"
_NOT_A_SPACED_LETTER = re.compile(f"[^{SPACED_LETTER[1:]}")
_INDIC = re.compile("[\u0900-\u0dff]")
_BRACKETS = re.compile(r"\(([^()]*)\)")
_PLACEHOLDER = re.compile(r"<\w*>")
_TOKEN = re.compile(r" ?\.\.\. ?|<start> ?| ?<end>|<\w+>|[0-9]+|.")
_TOKEN_REGEXES = {
    "<start>": r"^\W*",
    "<end>": r"\W*$",
    "<number>": r"(?<!\d)\d+(?!\d)",
    "<several>": r"(?<!\d)(?:[2-9]|\d\d+)(?!\d)",
    "-": "[ -]?",
    ".": r"\.?",
}
_NOTHING = "(?!)"
_ACCENTS = re.compile("[\u0300-\u036f\u00ad\u200b-\u200f\ufeff]")
_PLAIN_FORMS = str.maketrans("×–—‑‐’´øłıđ", "x----''olid", "®™©")
# The most characters that ... stands for.
MAX_GAP = 40


def lower(text: str) -> str:
    """Put text in the form that the patterns match, keeping every character in its place.

    Turkish writes ı in capitals as I, and i as İ, so all four become i.
    """
    if text.isascii():
        return text.lower()
    return text.replace("İ", "i").lower().replace("ı", "i").replace("’", "'")


def fold(text: str) -> str:
    """Put text in lower case, without accents, trade marks or unusual spaces, as titles are."""
    if not text.isascii():
        bare = _ACCENTS.sub("", unicodedata.normalize("NFKD", text.translate(_PLAIN_FORMS)))
        text = unicodedata.normalize("NFC", bare).replace("′′", '"')
    return " ".join(text.casefold().split())


def fold_to_key(text: str) -> str:
    """Keep the folded letters and digits: `Artikel-Nr.` and `ARTIKELNR` are one."""
    return "".join(filter(str.isalnum, fold(text)))


def expand_phrase(phrase: str) -> list[str]:
    """Spell out the brackets: `(sofort) lieferbar` is `sofort lieferbar` and `lieferbar`.

    Raises ValueError if the phrase is badly written.
    """
    phrase = lower(unicodedata.normalize("NFC", phrase))
    return [phrase] if phrase.isalpha() else [_check(spelt) for spelt in _spell_out(phrase)]


def _spell_out(phrase: str) -> list[str]:
    if "(" not in phrase or not (brackets := _BRACKETS.search(phrase)):
        return [phrase]
    choices = brackets[1].split("|") if "|" in brackets[1] else [brackets[1], ""]
    before, after = phrase[: brackets.start()], phrase[brackets.end() :]
    return [spelt for choice in choices for spelt in _spell_out(before + choice + after)]


def _check(phrase: str) -> str:
    if "(" in phrase or ")" in phrase:
        raise ValueError("has a bracket without its partner")
    if "|" in phrase:
        raise ValueError("has a | outside brackets")
    if "<" in phrase and (unknown := set(_PLACEHOLDER.findall(phrase)) - _TOKEN_REGEXES.keys()):
        raise ValueError(f"has {min(unknown)}; expected <number>, <several>, <start> or <end>")
    if not phrase.strip(" *.-"):
        raise ValueError("would match any text")
    return " ".join(phrase.split())


def phrases_to_regex(phrases: Iterable[str]) -> str:
    """Build a regex without groups that matches any of these expanded phrases."""
    whole_words: list[Sequence[str]] = []
    anywhere: list[Sequence[str]] = []
    for phrase in sorted(phrases):
        (whole_words if is_spaced(phrase) else anywhere).append(_translate(phrase))
    branches = [WORD_START + _factor(whole_words) + WORD_END] if whole_words else []
    branches += [_factor(anywhere)] if anywhere else []
    return f"(?:{'|'.join(branches)})" if branches else _NOTHING


def phrase_to_regex(phrase: str) -> str:
    """Build a regex for one expanded phrase, without the tests for a word's start and end."""
    return "".join(_translate(phrase))


def is_spaced(phrase: str) -> bool:
    """Tell whether the phrase's script puts spaces between words."""
    return phrase.isascii() or not any(map(str.isalpha, _NOT_A_SPACED_LETTER.findall(phrase)))


def _translate(phrase: str) -> Sequence[str]:
    """Return a regex for each letter or sign of the phrase."""
    if phrase.isalpha():
        return phrase
    tokens = _TOKEN.findall(phrase)
    regexes, has_spaces = [], is_spaced(phrase)
    for before, token, after in zip(["", *tokens], tokens, [*tokens[1:], ""], strict=False):
        if token.isalpha():
            regexes.append(token)
        elif token == " ":
            is_needed = has_spaces and _is_letter(before) and _is_letter(after)
            regexes.append("[ -]" if is_needed else " ?")
        elif token == "*":
            # \w leaves out the vowel signs of the Indic scripts.
            letter = r"[\w\u0900-\u0dff]" if _INDIC.search(phrase) else r"\w"
            regexes.append(letter + ("*" if (before + after).strip() else "+"))
        elif "..." in token:
            gap_end = r"(?<!\w)" if after else ""
            regexes.append(
                rf"(?!\w).{{0,{MAX_GAP}}}{gap_end}" if has_spaces else f".{{0,{MAX_GAP}}}"
            )
        elif token.isdecimal():
            regexes.append(rf"(?<!\d)(?<!\d[.,]){token}(?![.,]?\d)")
        else:
            regexes.append(_TOKEN_REGEXES.get(token.strip()) or re.escape(token))
    return regexes


def _is_letter(token: str) -> bool:
    return token == "*" or (len(token) == 1 and not _NOT_A_SPACED_LETTER.match(token))


def _factor(phrases: Sequence[Sequence[str]], depth: int = 0) -> str:
    """Join phrases that agree up to `depth`, writing each shared beginning once.

    The regex then tries one branch a letter, not one a phrase, and prefers the longer phrase.
    """
    if len(phrases) == 1:
        return "".join(phrases[0][depth:])
    by_next: defaultdict[str, list[Sequence[str]]] = defaultdict(list)
    for phrase in phrases:
        by_next[phrase[depth] if depth < len(phrase) else ""].append(phrase)
    may_end = bool(by_next.pop("", None))
    branches = [token + _factor(group, depth + 1) for token, group in by_next.items()]
    if may_end:
        branches.append("")
    return branches[0] if len(branches) == 1 else f"(?:{'|'.join(branches)})"
