"""Reads the variants that shop software puts in a page for its own scripts.

These are data formats, as schema.org is; a drop-down list with prices is the last resort.
Markup beside them often gives only a price range.
"""

import json
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Any
from urllib.parse import urlencode

from sitespiders.extraction.availability import parse_availability
from sitespiders.extraction.codes import clean_gtin
from sitespiders.extraction.product.schema_org import Thing, clean_markup_text, get_things
from sitespiders.items import Offer
from sitespiders.page.document import Page
from sitespiders.page.elements import Element
from sitespiders.page.shown_text import get_text
from sitespiders.page.source import load_json
from sitespiders.page.visibility import is_outside_product
from sitespiders.prices.parsing import machine_amount, parse_price

MAX_LISTS = 40
MAX_SCRIPT_OPENING = 2_000
_DECODER = json.JSONDecoder(strict=False)
_MAGENTO_CONFIG = re.compile(r'"(?:sp|json)Config"\s*:\s*(?=\{)|(?=\{"attributes":\{"\d)')
_SHOPIFY_LIST = re.compile(r'(?:^\s*|"variants"\s*:\s*)(?=\[\s*\{)')
_SHOPIFY_OWN_LIST = re.compile(r'var meta = \{"product":.{0,600}?"variants":\[\{"id":(\d+)', re.S)
_SHOPIFY_CHOICE = "(descendant::*[@name='id']/descendant-or-self::*/@value)[1]"
_QUANTITY_MENU = re.compile(r"qty|quantity|amount", re.I)
_OPTION_PARTS = re.compile(r" [-–—|] |: | \(")
_SHOPIFY_KEYS = ("public_title", "option1", "compare_at_price", "available")


@dataclass
class VariantData:
    """A product's variants. Each `url` is only the query or fragment that selects it."""

    platform: str
    offers: list[Offer]
    # Other names that an address may give to the parameters in those.
    aliases: dict[str, str] = field(default_factory=dict)
    # False where the theme may show other prices than these, as after a change of currency.
    is_shown_as_it_is: bool = True


def find_variant_data(page: Page, asked: Mapping[str, str]) -> VariantData | None:
    """Find the variants of the page's own product. `asked` are its address's parameters."""
    data = _read_woocommerce(page, asked) or _read_magento(page) or _read_shopify(page, asked)
    data = data or _read_menu(page)
    return data if data and any(offer.price for offer in data.offers) else None


def _read_woocommerce(page: Page, asked: Mapping[str, str]) -> VariantData | None:
    forms = (form for form in page.get_elements("form") if form.get("data-product_variations"))
    # The tiles of related products may have forms too.
    own = (form for form in forms if not any(map(_is_tile_or_aside, form.iterancestors())))
    if (form := next(own, None)) is None:
        return None
    labels = {
        (menu.get("name"), option.get("value")): get_text(option)
        for menu in form.iter("select")
        for option in menu.iter("option")
    }
    variations = get_things({"all": load_json(form.get("data-product_variations"))}, "all")
    offers = []
    for variation in variations:
        # An empty value stands for any.
        values = _get_mapping(variation, "attributes").items()
        choice = {key: str(value) or asked.get(key.lower(), "") for key, value in values}
        choice = {key: value for key, value in choice.items() if value}
        offer = _build_offer(
            f"?{urlencode(choice)}",
            " / ".join(labels.get(pair) or pair[1] for pair in choice.items()),
            machine_amount(variation.get("display_price")),
            machine_amount(variation.get("display_regular_price")),
        )
        offer.sku = clean_markup_text(variation.get("sku"))
        offer.image = clean_markup_text(_get_mapping(variation, "image").get("src"))
        offer.availability = _read_woocommerce_stock(variation)
        if variation.get("variation_is_visible") is not False:
            offers.append(offer)
    return VariantData("WooCommerce", offers)


def _is_tile_or_aside(box: Element) -> bool:
    return box.tag == "li" or (box.find(".//h1") is None and is_outside_product(box))


def _read_woocommerce_stock(variation: Thing) -> str | None:
    flags = [variation.get(key) for key in ("is_in_stock", "is_purchasable", "variation_is_active")]
    if False in flags:
        return "OutOfStock"
    if "available-on-backorder" in str(variation.get("availability_html")):
        return "BackOrder"
    return "InStock" if flags[0] else None


def _read_magento(page: Page) -> VariantData | None:
    configs = {
        str(config.get("productId")): config
        for config in _decode_after(_MAGENTO_CONFIG, page, '"optionP')
        if isinstance(config, dict) and "optionPrices" in config
    }
    if not configs:
        return None
    own_ids = page.root.xpath("descendant::input[@name='product']/@value") or list(configs)
    if (config := configs.get(own_ids[0])) is None:
        return None
    attributes = {
        key: _get_mapping(config["attributes"], key) for key in _get_mapping(config, "attributes")
    }
    offers = [
        _build_magento_offer(config, attributes, child)
        for child in _get_mapping(config, "optionPrices")
    ]
    aliases = {str(attribute.get("code")).lower(): key for key, attribute in attributes.items()}
    return VariantData("Magento", [offer for offer in offers if offer.variant], aliases)


def _build_magento_offer(config: Thing, attributes: dict[str, Thing], child: str) -> Offer:
    index = _get_mapping(config, "index", child)
    options = {
        key: option
        for key, attribute in attributes.items()
        for option in get_things(attribute, "options")
        if str(option.get("id")) == str(index.get(key)) or _lists(option.get("products"), child)
    }
    price, regular = (
        machine_amount(_get_mapping(config, "optionPrices", child, key).get("amount"))
        for key in ("finalPrice", "oldPrice")
    )
    offer = _build_offer(
        "#" + urlencode({key: option.get("id") for key, option in options.items()}),
        " / ".join(str(option.get("label") or "") for option in options.values()),
        # Where tax is worked out, the amounts keep more decimals than are shown.
        price and round(price, 2),
        regular and round(regular, 2),
    )
    offer.sku = clean_markup_text(_get_mapping(config, "sku").get(child))
    # A shop that shows sold-out options lists the others apart. Otherwise options list only those.
    on_sale = [
        _get_mapping(config, "salable", key).get(str(option.get("id")))
        if config.get("canDisplayShowOutOfStockStatus")
        else option.get("products")
        for key, option in options.items()
    ]
    is_on_sale = len(options) == len(attributes) and all(_lists(ids, child) for ids in on_sale)
    offer.availability = "InStock" if is_on_sale else "OutOfStock"
    return offer


def _lists(ids: object, child: str) -> bool:
    return isinstance(ids, list) and child in map(str, ids)


def _read_shopify(page: Page, asked: Mapping[str, str]) -> VariantData | None:
    forms = (form for form in page.get_elements("form") if "/cart/add" in form.get("action", ""))
    own_ids = [
        *(
            found[1]
            for text in page.scripts
            if (found := _SHOPIFY_OWN_LIST.search(text, 0, MAX_SCRIPT_OPENING))
        ),
        *filter(None, [asked.get("variant")]),
        *(key for form in forms for key in form.xpath(_SHOPIFY_CHOICE)),
    ]
    if not own_ids:
        return None
    lists = [
        {str(entry["id"]): entry for entry in entries}
        for entries in _decode_after(_SHOPIFY_LIST, page, '"price"')
        if isinstance(entries, list) and all(map(_is_shopify_variant, entries))
    ]
    own_id = next((key for key in own_ids if any(key in entries for entries in lists)), "")
    # The platform's own list has no stock, and the theme's may have.
    variants: dict[str, Thing] = {}
    for entries in lists:
        for key, entry in entries.items() if own_id in entries else ():
            variants[key] = entry | variants.get(key, {})
    offers = [_build_shopify_offer(key, entry) for key, entry in variants.items()]
    return VariantData("Shopify", offers, is_shown_as_it_is=False) if len(offers) > 1 else None


def _is_shopify_variant(entry: object) -> bool:
    has_keys = isinstance(entry, dict) and "id" in entry and "price" in entry
    return has_keys and isinstance(entry, dict) and any(key in entry for key in _SHOPIFY_KEYS)


def _build_shopify_offer(key: str, entry: Thing) -> Offer:
    offer = _build_offer(
        f"?{urlencode({'variant': key})}",
        entry.get("public_title") or entry.get("title"),
        _read_shopify_amount(entry["price"]),
        _read_shopify_amount(entry.get("compare_at_price")),
    )
    offer.sku, offer.gtin = clean_markup_text(entry.get("sku")), clean_gtin(entry.get("barcode"))
    if isinstance(is_available := entry.get("available"), bool):
        offer.availability = "InStock" if is_available else "OutOfStock"
    return offer


def _read_shopify_amount(value: object) -> Decimal | None:
    """Read a price in Shopify's data.

    A whole number is hundredths, even of a currency that has none.
    """
    amount = machine_amount(value)
    return amount.scaleb(-2) if amount and str(value).isdecimal() else amount


def _read_menu(page: Page) -> VariantData | None:
    """Read the page's one drop-down list whose options each show a whole price."""
    menus = [
        (menu, offers)
        for menu in page.root.iter("select")
        if menu.get("name") and not _QUANTITY_MENU.search(menu.get("name"))
        if len(offers := _read_options(menu, page)) > 1
        and not any(map(_is_tile_or_aside, menu.iterancestors()))
    ]
    if len(menus) != 1:
        return None
    offers = menus[0][1]
    # Only a list that marks some options as sold out says anything of the others.
    if any(offer.availability for offer in offers):
        for offer in offers:
            offer.availability = offer.availability or "InStock"
    return VariantData("drop-down", offers, is_shown_as_it_is=False)


def _read_options(menu: Element, page: Page) -> list[Offer]:
    offers = []
    for option in (option for option in menu.iter("option") if option.get("value")):
        label, *rest = _OPTION_PARTS.split(get_text(option), maxsplit=1)
        price = parse_price(rest[0], page.locale) if rest and "+" not in rest[0] else None
        if price and not rest[0].rstrip(")").isdecimal():  # "M (38)" is a size
            choice = urlencode({menu.get("name"): option.get("value")})
            offers.append(offer := _build_offer(f"?{choice}", label, price.amount, None))
            is_disabled = option.get("disabled") is not None
            offer.availability = "OutOfStock" if is_disabled else parse_availability(rest[0])
        elif offers:
            return []  # only the first ones may be prompts
    return offers


def _build_offer(url: str, label: object, price: Decimal | None, regular: Decimal | None) -> Offer:
    return Offer(
        site="",
        url=url.rstrip("?#"),
        variant=clean_markup_text(label),
        price=price,
        regular_price=regular if price and regular and regular > price else None,
        source="page" if price else None,
    )


def _decode_after(start: re.Pattern[str], page: Page, marker: str) -> Iterator[Any]:
    """Yield the JSON value after each match of `start`, in the scripts that have `marker`."""
    texts = (text for text in page.scripts if marker in text)
    places = ((text, found) for text in texts for found in start.finditer(text))
    for _, (text, found) in zip(range(MAX_LISTS), places, strict=False):
        try:
            yield _DECODER.raw_decode(text, found.end())[0]
        except (ValueError, RecursionError):
            continue


def _get_mapping(value: Any, *keys: str) -> Thing:
    """Follow `keys`. What is no object counts as an empty one, which PHP writes as a list."""
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value if isinstance(value, dict) else {}
