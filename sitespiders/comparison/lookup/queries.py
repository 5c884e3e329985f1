"""What to ask the shops for the lines of a list."""

from collections import Counter
from collections.abc import Iterable, Sequence
from enum import StrEnum

from sitespiders import vocabulary
from sitespiders.comparison.matching.titles import CODE, NAME, NUMBER, Title
from sitespiders.comparison.price_list.lines import PriceListLine
from sitespiders.extraction.codes import mpn_key
from sitespiders.extraction.quantities import measures_in
from sitespiders.extraction.query_fit import clean_query, list_search_terms

_MAX_PREFIX_WORDS = 3
_MIN_WORD_LENGTH = 3


class QueryKind(StrEnum):
    """How a shop is asked for a line."""

    NAME = "name"
    CODE = "code"
    # The name up to its model code or size.
    MODEL = "model"
    # One telling word, for a shop that looks for a literal phrase.
    WORD = "word"
    # The first words of several lines' names, or none at all.
    SHARED = "shared"
    CATALOGUE = "catalogue"
    # A rival's address in the list, and the product's page that an earlier run found.
    ADDRESS = "address"
    KNOWN_PAGE = "known page"


def build_queries(line: PriceListLine) -> dict[QueryKind, str]:
    """Build up to three queries for a line. Its offers are filed under the first.

    Most shops find only titles with every word, and many know no codes.
    """
    mpn = line.mpn if mpn_key(line.mpn) else None
    code = line.gtin or mpn or (None if line.name else line.sku or line.mpn)
    texts = {
        QueryKind.NAME: line.name,
        QueryKind.CODE: code,
        QueryKind.MODEL: _model_name(line.name or ""),
    }
    queries: dict[QueryKind, str] = {}
    for way, text in texts.items():
        if (query := clean_query(text or "")) and query not in queries.values():
            queries[way] = query
    return queries


def queries_for(lines: Iterable[PriceListLine]) -> list[str]:
    return list(dict.fromkeys(query for line in lines for query in build_queries(line).values()))


def choose_words(names: Sequence[str]) -> list[str | None]:
    """Choose from each name the word that the fewest other names have, a model code if possible."""
    words = [list(filter(_is_telling, map(_strip, name.split()))) for name in names]
    uses = Counter(word for own in words for word in {word.casefold() for word in own})

    def merit(word: str) -> tuple[int, bool, int]:
        return -uses[word.casefold()], any(map(str.isdigit, word)), len(word)

    return [list_search_terms(max(own, key=merit))[0] if own else None for own in words]


def list_prefixes(name: str) -> list[str]:
    """List a name's first word, its first two and so on, short of the whole name."""
    words = name.casefold().split()[:-1][:_MAX_PREFIX_WORDS]
    prefixes = (_strip(" ".join(words[: end + 1])) for end in range(len(words)))
    return [prefix for prefix in dict.fromkeys(prefixes) if len(prefix) > 1]


def _strip(text: str) -> str:
    return text.strip(",;:-–()[]/|\"' ")


def _is_telling(word: str) -> bool:
    kinds = Title.parse(word).kinds.values() if len(word) >= _MIN_WORD_LENGTH else ()
    return any(kind in (NAME, CODE, NUMBER) for kind in kinds)


def _model_name(name: str) -> str | None:
    """Cut a name after its model code or before its size, to the part that shops word alike."""
    words = name.split()
    for place, word in enumerate(words):
        if any(map(str.isdigit, word)):
            is_size = any(
                measure.start == 0
                for measure in measures_in(vocabulary.fold(" ".join(words[place:])))
            )
            kept = words[: place if is_size else place + 1]
            return " ".join(kept).rstrip(",;:-–( ") if len(kept) > 1 else None
    return None
