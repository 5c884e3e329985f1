"""What to ask the shops for the lines of a price list."""

from collections.abc import Iterable

from sitespiders import vocabulary
from sitespiders.comparison.price_list.lines import PriceListLine
from sitespiders.extraction.quantities import measures_in
from sitespiders.extraction.query_fit import clean_query


def queries_for(lines: Iterable[PriceListLine]) -> list[str]:
    """Build up to three queries a line: its name, its model and its code.

    Most shops find only titles with every word, and many know no codes, so ask in three ways.
    """
    queries = []
    for line in lines:
        code = line.gtin or line.mpn or (None if line.name else line.sku)
        queries += [line.name, _model_name(line.name or ""), code]
    return list(dict.fromkeys(clean_query(query) for query in queries if query))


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
