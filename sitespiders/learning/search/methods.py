"""One way to send a shop a query."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

QUERY = "{query}"
Pairs = Sequence[tuple[str, str]]


@dataclass(frozen=True)
class Search:
    """The query goes wherever `address` or a parameter's value has {query}."""

    found_in: str
    address: str
    parameters: Pairs = ()
    method: str = "GET"
    encoding: str | None = None
    # A form's fields that probably last for one visit only. They are not among `parameters`.
    tokens: Pairs = ()

    def keys(self) -> dict[str, Any]:
        """As a description writes it."""
        carriers = [pair for pair in self.parameters if QUERY in pair[1]]
        has_key = len(carriers) == 1 and carriers[0][1] == QUERY and QUERY not in self.address
        fixed = [pair for pair in self.parameters if not (has_key and pair in carriers)]
        keys = {
            "QHANDL": self.address,
            "METHOD": self.method != "GET" and self.method,
            "KEY": has_key and carriers[0][0],
            "PARAM": dict(fixed) if len(dict(fixed)) == len(fixed) else list(map(list, fixed)),
            "ENCODING": self.encoding,
        }
        return {key: value for key, value in keys.items() if value}
