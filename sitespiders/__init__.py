"""Send one query to many shops; get each product with its offers, cheapest first.

The names in `__all__` are the Python interface. Submodules are internal.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from sitespiders.addon import Addon
    from sitespiders.comparison.matching import match
    from sitespiders.description.yaml_loader import load_description
    from sitespiders.errors import InputError, SearchError
    from sitespiders.extraction.product import read_product
    from sitespiders.extraction.rules.offers import extract
    from sitespiders.items import Offer
    from sitespiders.learning.listing import learn
    from sitespiders.learning.repair import repair
    from sitespiders.prices.parsing import parse_price
    from sitespiders.runner.crawl import search
    from sitespiders.workflows.price_list import check_prices

__version__ = "0.1.0"

__all__ = [
    "Addon",
    "InputError",
    "Offer",
    "SearchError",
    "check_prices",
    "extract",
    "learn",
    "load_description",
    "match",
    "parse_price",
    "read_product",
    "repair",
    "search",
]

# Imported on first use, so that a crawl doesn't pay for the matcher's libraries.
_MODULES = {
    "Addon": "addon",
    "InputError": "errors",
    "Offer": "items",
    "SearchError": "errors",
    "check_prices": "workflows.price_list",
    "extract": "extraction.rules.offers",
    "learn": "learning.listing",
    "load_description": "description.yaml_loader",
    "match": "comparison.matching",
    "parse_price": "prices.parsing",
    "read_product": "extraction.product",
    "repair": "learning.repair",
    "search": "runner.crawl",
}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module 'sitespiders' has no attribute {name!r}")
    return getattr(import_module(f"sitespiders.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
