"""For a shop that can only list everything: which of its rows answer a query."""

import re
import unicodedata
from itertools import accumulate

from sitespiders.items import Offer

_SHORTEST_PART = 4


def fits_query(offer: Offer, query: str) -> bool:
    """Is every word of the query in the offer's name, brand or codes?"""
    texts = (offer.name, offer.brand, offer.sku, offer.mpn, offer.gtin)
    words = _words(" ".join(filter(None, texts)))
    return all(_is_among(word, words) for word in _words(query))


def _is_among(word: str, words: list[str]) -> bool:
    if word.isdecimal():
        return word in words
    wanted = _singular(word)
    # Kocher is in Wasserkocher, but tea is not in steam. Some scripts have no spaces.
    is_part = len(wanted) >= _SHORTEST_PART or not word.isascii()
    if is_part and any(wanted in each for each in words):
        return True
    # Runs of words too, so that airpods finds Air Pods.
    runs = (run for start in range(len(words)) for run in accumulate(words[start : start + 3]))
    alike = (run for run in runs if run[0] == word[0])
    return any(_singular(run) == wanted or f"{word}s" == run or f"{run}s" == word for run in alike)


def _words(text: str) -> list[str]:
    letters = unicodedata.normalize("NFKD", re.sub("['’]", "", text.casefold()))
    return re.findall(r"\d+|[^\W\d_]+", "".join(c for c in letters if not unicodedata.combining(c)))


def _singular(word: str) -> str:
    if len(word) > 4 and word.endswith("ies"):
        return word[:-3] + "y"
    return re.sub(r"(?:(?<=ss|sh|ch)|(?<=x))es$|(?<=\w[^s])s$", "", word)
