"""Names a page's variants, and finds the one that its address selects or that it shows."""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from decimal import Decimal
from itertools import takewhile
from urllib.parse import parse_qsl, unquote, urlencode, urlsplit

from sitespiders.extraction.product.heading import split_words
from sitespiders.extraction.product.marked_products import fill_offer
from sitespiders.extraction.product.variant_data import VariantData
from sitespiders.items import SOLD_OUT, Offer, add_variant_to_name
from sitespiders.page.document import Page
from sitespiders.page.shown_text import get_text
from sitespiders.urls import address_key
from sitespiders.vocabulary import fold_to_key

# Parameters that may choose a variant, and those that surely do.
VARIANT_PARAMETER = re.compile(r"varia|sku|colou?r|size|dwvar|attribute|option|style|^p?id$", re.I)
_CHOOSING_PARAMETER = re.compile(r"(?:variant|variation)(?:_?id)?$|attribute_", re.I)
# Those whose value is an option as a shopper reads it.
_OPTION_PARAMETER = re.compile(r"attribute_|colou?r$|size$")
_CHOSEN_VALUES = (
    "descendant::option[@selected]/@value | descendant::input[@checked or @name='id']/@value"
)
# Their small numbers are no sizes.
_COUNTING_PARAMETER = re.compile(r"qty|quantity|page|limit|^p$")
_SEPARATORS = " -–—,/|:"


@dataclass(frozen=True)
class Choice:
    """Some of a page's offers, and what chose them."""

    offers: list[Offer]
    reason: str

    def holds(self, offer: Offer) -> bool:
        return any(offer is chosen for chosen in self.offers)


def get_parameters(url: str) -> dict[str, str]:
    """Return the parameters in the address's query and in its fragment, by lower-case name."""
    if "=" not in url:
        return {}
    parts = urlsplit(url)
    pairs = (*parse_qsl(parts.query), *parse_qsl(parts.fragment))
    return {key.lower(): value for key, value in pairs}


def get_path(url: str) -> str:
    return unquote(urlsplit(url).path).strip("/").lower()


def names_a_variant(asked: Mapping[str, str]) -> bool:
    return any(map(_CHOOSING_PARAMETER.match, asked))


def is_of_another_variant(url: str, asked: Mapping[str, str]) -> bool:
    """Tell whether `url` chooses otherwise than the page's address does."""
    return any(
        _CHOOSING_PARAMETER.match(key) and asked.get(key, value).lower() != value.lower()
        for key, value in get_parameters(url).items()
    )


# Joining markup and the platform's data


def complete_variants(offers: list[Offer], data: VariantData) -> None:
    """Give the variants in markup what the platform's data knows of them."""
    by_choice = {_get_choice(known.url): known for known in data.offers}
    by_sku = {known.sku: known for known in data.offers if known.sku}
    for offer in offers:
        known = by_choice.get(_get_choice(offer.url))
        if not known and len(by_sku) == len(data.offers):
            known = by_sku.get(offer.sku or "")
        if known:
            offer.variant = known.variant or offer.variant
            # Markup is often a template's constant, and the shop's own form can't be.
            offer.availability = _choose_stock(offer.availability, known.availability)
            if offer.price == known.price:
                offer.regular_price = offer.regular_price or known.regular_price
            if not get_parameters(offer.url):
                offer.url = add_choice(offer.url, known.url)


def split_into_variants(parent: Offer, data: VariantData) -> list[Offer]:
    """Return the platform's variants, with what they share with the product as a whole."""
    name = parent.name
    # Markup may describe one of them, and bear its name.
    for known in data.offers:
        name = name and name.removesuffix(f" - {known.variant}")
    is_sku_unique = sum(known.sku == parent.sku for known in data.offers) == 1
    for offer in data.offers:
        offer.name = add_variant_to_name(name, offer.variant)
        offer.url = add_choice(parent.url, offer.url)
        offer.site, offer.currency = parent.site, parent.currency
        fill_offer(offer, parent, same_variant=False)
        if offer.sku and offer.sku == parent.sku and is_sku_unique:
            offer.gtin, offer.mpn = offer.gtin or parent.gtin, parent.mpn
        if offer.price == parent.price:
            offer.shipping = parent.shipping
    return data.offers


def add_choice(url: str, choice: str) -> str:
    """Return the address with a query or fragment in place of any choice that it makes."""
    path, _, query = url.partition("#")[0].partition("?")
    chosen = get_parameters(choice)
    keyed = ((pair.partition("=")[0].lower(), pair) for pair in query.split("&") if pair)
    pairs = [
        pair for key, pair in keyed if key not in chosen and not _CHOOSING_PARAMETER.match(key)
    ]
    base = f"{path}?{'&'.join(pairs)}" if pairs else path
    return base + (choice.replace("?", "&", 1) if pairs else choice)


def _get_choice(url: str) -> frozenset[tuple[str, str]]:
    pairs = get_parameters(url).items()
    return frozenset(pair for pair in pairs if _CHOOSING_PARAMETER.match(pair[0])) or frozenset(
        {("", url)}
    )


def _choose_stock(stated: str | None, known: str | None) -> str | None:
    is_more_exact = known == "InStock" and stated in ("PreOrder", "BackOrder")
    return stated if is_more_exact else known or stated


# Naming


def name_variants(offers: list[Offer], page: Page, group_names: list[str]) -> None:
    """Give each offer a `variant`: from its name, else from the form, else from its address."""
    if len({offer.variant for offer in offers} - {None}) == len(offers):
        return
    for labels in (
        _label_by_name(offers, group_names),
        _label_by_form(offers, page),
        [_label_by_address(offer.url) for offer in offers],
    ):
        if len(set(labels)) > len({offer.variant for offer in offers}):
            for offer, label in zip(offers, labels, strict=True):
                offer.variant = label or offer.variant


def _label_by_name(offers: list[Offer], group_names: list[str]) -> list[str | None]:
    names = [offer.name or "" for offer in offers]
    starts = [start for start in group_names if all(name.startswith(start) for name in names)]
    if not starts:
        columns = zip(*(name.split(" ") for name in names), strict=False)
        shared = [words[0] for words in takewhile(lambda words: len(set(words)) == 1, columns)]
        # "Pan - 2 l" and "Pan - 2 kg" share more than the product's name.
        start = " ".join(shared)
        starts = [start.rpartition(" - ")[0] or start]
    rests = (name[len(max(starts, key=len)) :].strip(_SEPARATORS) for name in names)
    return [re.sub(r"^\(([^()]*)\)$", r"\1", rest) or None for rest in rests]


def _label_by_form(offers: list[Offer], page: Page) -> list[str | None]:
    options = {option.get("value"): option for option in page.root.iter("option")}
    labels: list[str | None] = []
    for offer in offers:
        values = [value for value in get_parameters(offer.url).values() if value in options]
        values = values or [sku for sku in [offer.sku] if sku and sku in options]
        # An option may go on with its price or its stock, which change.
        texts = (get_text(options[value]).partition(" - ")[0] for value in values)
        labels.append(" / ".join(filter(None, texts)) or None)
    return labels


def _label_by_address(url: str) -> str | None:
    pairs = get_parameters(url).items()
    words = (value for key, value in pairs if _OPTION_PARAMETER.match(key))
    return " / ".join(words) or None


# Choosing


def select_by_address(
    offers: list[Offer], page: Page, url: str, fragment: str, asked: Mapping[str, str]
) -> Choice | None:
    """Find the offers that the address selects: none, if it selects one that the page lacks."""
    choices = [get_parameters(offer.url) for offer in offers]
    keys = [
        key
        for key in asked
        if len({choice.get(key) for choice in choices}) > 1
        or (key in choices[0] and _CHOOSING_PARAMETER.match(key))
    ]
    values = {value.lower() for value in asked.values()}
    by_sku = [offer for offer in offers if offer.sku and offer.sku.lower() in values]
    if keys:
        selected = [
            offer
            for offer, choice in zip(offers, choices, strict=True)
            if all(choice.get(key, "").lower() == asked[key].lower() for key in keys)
        ]
        return Choice(selected or by_sku, " and ".join(f"{key}={asked[key]}" for key in keys))
    words = split_words(" ".join(asked[key] for key in asked if _OPTION_PARAMETER.match(key)))
    by_label = [offer for offer in offers if words and words <= split_words(offer.variant or "")]
    by_options = _select_by_options(offers, _list_named_options(page, url, fragment, asked))
    by_fragment = [offer for offer in offers if fragment and offer.url.endswith(f"#{fragment}")]
    by_path = [offer for offer in offers if get_path(offer.url) == get_path(url)]
    for selected, reason in (
        (by_sku, "its SKU"),
        (by_fragment, f"#{fragment}"),
        (by_options, "its options"),
        (by_label, "its options"),
        (by_path, "its path"),
        ([offer for offer in offers if _ends_with_sku(url, offer.sku)], "its SKU"),
    ):
        if 0 < len(selected) < len(offers):
            return Choice(selected, reason)
    return None


def _list_named_options(page: Page, url: str, fragment: str, asked: Mapping[str, str]) -> set[str]:
    """List what may be options in an address, whatever the shop calls its parameters."""
    own = get_parameters(address_key(f"{url.partition('?')[0]}?{urlencode(asked)}"))
    own = {key: value for key, value in own.items() if not _COUNTING_PARAMETER.search(key)}
    labels = {
        key: get_text(option).partition(" - ")[0]
        for menu in (page.root.iter("select") if own else ())
        for option in menu.iter("option")
        if own.get(key := menu.get("name", "").lower(), "") == option.get("value")
    }
    # A lone digit is a flag more often than a size.
    values = [
        labels.get(key, value)
        for key, value in own.items()
        if key in labels or VARIANT_PARAMETER.search(key) or not re.fullmatch(r"\d", value)
    ]
    # PrestaShop writes #/3-size-xl/8-colour-light_blue.
    values += re.findall(r"/(?:\d+-)?[^/-]+-([^/]+)", unquote(fragment))
    return set(map(fold_to_key, values)) - {""}


def _select_by_options(offers: list[Offer], named: set[str]) -> list[Offer]:
    options = [set(map(fold_to_key, (offer.variant or "").split(" / "))) for offer in offers]
    wanted = named.intersection(set().union(*options))
    return [offer for offer, own in zip(offers, options, strict=True) if wanted and wanted <= own]


def _ends_with_sku(url: str, sku: str | None) -> bool:
    ending = rf"(?:^|[/_-]){re.escape((sku or '').lower())}(?:\.html?)?$"
    return bool(sku and re.search(ending, get_path(url)))


def find_shown_variant(
    offers: list[Offer], page: Page, sku: str | None, price: Decimal | None
) -> Choice | None:
    """Find the offers that the page's form, or the SKU or price that it shows, stand for."""
    for reason, is_shown in _list_tests(page, sku, price):
        shown = [offer for offer in offers if is_shown(offer)]
        if 0 < len(shown) < len(offers):
            return Choice(shown, reason)
    return None


def _list_tests(
    page: Page, sku: str | None, price: Decimal | None
) -> Iterator[tuple[str, Callable[[Offer], bool]]]:
    chosen = set(page.root.xpath(_CHOSEN_VALUES))

    def is_in_form(offer: Offer, test: Callable[[Iterator[bool]], bool]) -> bool:
        values = get_parameters(offer.url).values()
        return offer.sku in chosen or (bool(values) and test(value in chosen for value in values))

    yield "form", lambda offer: is_in_form(offer, all)
    yield "form", lambda offer: is_in_form(offer, any)
    yield "SKU", lambda offer: sku is not None and offer.sku == sku
    yield "price", lambda offer: price is not None and offer.price == price


def can_be_bought(offer: Offer) -> bool:
    return offer.price is not None and offer.availability not in SOLD_OUT


def put_first(first: Offer, offers: list[Offer]) -> list[Offer]:
    return [first, *(offer for offer in offers if offer is not first)]
