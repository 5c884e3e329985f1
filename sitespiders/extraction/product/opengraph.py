"""Read OpenGraph and its product tags."""

from sitespiders.extraction.availability import parse_availability, parse_condition
from sitespiders.extraction.cleaning import clean_gtin
from sitespiders.extraction.product.markup_prices import shipping_amount
from sitespiders.extraction.product.things import clean_text
from sitespiders.items import Offer
from sitespiders.prices.currencies import currency_code
from sitespiders.prices.parsing import machine_amount


def opengraph_offer(tags: dict[str, str]) -> Offer:
    """Whatever the tags say, whether or not they describe a product."""

    def tag(*names: str) -> str | None:
        keys = (f"{prefix}:{name}" for name in names for prefix in ("product", "og", "og:product"))
        return next(filter(None, (clean_text(tags[key]) for key in keys if key in tags)), None)

    amounts = [machine_amount(tag(name)) for name in ("sale_price:amount", "price:amount", "price")]
    price = next(filter(None, amounts), None)
    former = machine_amount(tag("original_price:amount", "price:standard_amount")) or amounts[1]
    return Offer(
        site="",
        url=tag("url") or "",
        name=tag("title"),
        shop=tag("site_name"),
        image=tag("image", "image:secure_url", "image:url"),
        price=price,
        regular_price=former if price and former and former > price else None,
        currency=currency_code(tag("price:currency", "sale_price:currency")),
        shipping=shipping_amount(tag("shipping_cost:amount")),
        availability=parse_availability(tag("availability")),
        condition=parse_condition(tag("condition")),
        brand=tag("brand"),
        sku=tag("sku", "retailer_item_id", "retailer_part_no"),
        gtin=clean_gtin(tag("gtin", "ean", "upc", "isbn")),
        mpn=tag("mfr_part_no", "mpn"),
        source="opengraph" if price else None,
    )


def says_product(tags: dict[str, str]) -> bool:
    kind = tags.get("og:type", "").lower()
    return "product" in kind and "group" not in kind
