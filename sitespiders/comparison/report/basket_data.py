"""A basket as JSON and as a table. docs/basket.md promises these names."""

from collections.abc import Iterator
from typing import Any

from sitespiders.comparison.basket.orders import Basket, LineOffers, Order, Purchase
from sitespiders.comparison.products import Comparison
from sitespiders.comparison.report import basket_wording as words
from sitespiders.formats.feed_values import serialize_value
from sitespiders.formats.tables import build_table
from sitespiders.formats.workbooks import build_workbook

_LINE_COLUMNS = (
    *("line", "query", "quantity", "status", "site", "shop", "seller", "name"),
    *("price", "price_currency", "goods", "shipping", "total", "currency", "url", "notes"),
)
_ORDER_COLUMNS = (
    "site",
    "shop",
    "seller",
    "lines",
    "goods",
    "shipping",
    "total",
    "currency",
    "notes",
)


def build_basket_data(basket: Basket, comparison: Comparison) -> dict[str, Any]:
    plan, single = basket.plan, basket.single_shop
    return _serialize(
        total=plan.total,
        goods=plan.goods,
        shipping=plan.shipping,
        currency=comparison.currency,
        total_is_estimate=plan.is_estimate,
        is_cheapest=basket.is_cheapest,
        max_shops=basket.max_shops,
        saving=basket.saving,
    ) | {
        "best_single_shop": single
        and _serialize(
            site=single.orders[0].site,
            shop=single.orders[0].shop,
            total=single.total,
            total_is_estimate=single.is_estimate,
        ),
        "orders": list(map(_order_data, plan.orders)),
        "missing": [line.own.query for line in basket.missing],
        "missing_why": {line.own.query: words.why_missing(line, basket) for line in basket.missing},
        "unread_sites": sorted({site for line in basket.lines for site in line.unread_sites}),
    }


def build_basket_table(basket: Basket, comparison: Comparison, format: str) -> bytes:
    """Write a row for each line of the list. A workbook has the orders and the sums too."""
    records = _list_line_records(basket, comparison)
    rows = [[record.get(name) for name in _LINE_COLUMNS] for record in records]
    if format != "xlsx":
        return build_table(format, "Basket", _LINE_COLUMNS, rows)
    orders = [_order_row(order, comparison.currency) for order in basket.plan.orders]
    return build_workbook(
        {
            "Basket": [_LINE_COLUMNS, *rows],
            "Orders": [_ORDER_COLUMNS, *orders],
            "Summary": [("figure", "value"), *_list_summary_rows(basket, comparison)],
        }
    )


def _serialize(**values: Any) -> dict[str, Any]:
    return {name: serialize_value(value) for name, value in values.items()}


def _order_data(order: Order) -> dict[str, Any]:
    return _serialize(
        site=order.site,
        shop=order.shop,
        seller=order.seller,
        goods=order.goods,
        shipping=order.shipping,
        total=order.total,
        total_is_estimate=not order.is_shipping_known,
    ) | {"lines": list(map(_purchase_data, order.purchases))}


def _purchase_data(purchase: Purchase) -> dict[str, Any]:
    own, offer = purchase.line.own, purchase.ranked.offer
    return _serialize(
        line=own.line,
        query=own.query,
        quantity=own.quantity,
        name=offer.full_name,
        price=offer.price,
        currency=offer.currency,
        total=purchase.total,
        url=purchase.ranked.link,
        products=purchase.line.products,
    ) | {"unread_sites": purchase.line.unread_sites}


def _list_line_records(basket: Basket, comparison: Comparison) -> Iterator[dict[str, Any]]:
    """An order's shipping stands in its first row, so that every column adds up."""
    for order in basket.plan.orders:
        for purchase in order.purchases:
            offer, is_first = purchase.ranked.offer, purchase is order.purchases[0]
            shipping = order.shipping if is_first else None
            notes = [mark.text for mark in words.marks(purchase)]
            if is_first and (note := words.shipping_note(order)):
                notes.append(f"shipping: {note}")
            yield _describe_line(purchase.line, notes, comparison) | {
                "status": "buy",
                "site": order.site,
                "shop": order.shop,
                "seller": order.seller,
                "name": offer.full_name,
                "price": offer.price,
                "price_currency": offer.currency,
                "goods": purchase.total,
                "shipping": shipping,
                "total": purchase.total + (shipping or 0),
                "currency": comparison.currency,
                "url": purchase.ranked.link,
            }
    for line in basket.missing:
        notes = [words.why_missing(line, basket)]
        yield _describe_line(line, notes, comparison) | {"status": "missing"}


def _describe_line(line: LineOffers, notes: list[str], comparison: Comparison) -> dict[str, Any]:
    if shops := words.unread_shops(line, comparison):
        notes = [*notes, f"not read at {shops}"]
    own = line.own
    return {
        "line": own.line,
        "query": own.query,
        "quantity": own.quantity,
        "notes": "; ".join(notes),
    }


def _order_row(order: Order, currency: str | None) -> list[Any]:
    return [
        *(order.site, order.shop, order.seller, len(order.purchases)),
        *(order.goods, order.shipping, order.total, currency, words.shipping_note(order)),
    ]


def _list_summary_rows(basket: Basket, comparison: Comparison) -> Iterator[tuple[str, Any]]:
    plan, single = basket.plan, basket.single_shop
    yield from (("total", plan.total), ("goods", plan.goods), ("shipping", plan.shipping))
    yield from (("currency", comparison.currency), ("missing lines", len(basket.missing)))
    yield "best single shop", single and single.orders[0].shop
    yield "its total", single and single.total
    yield "saving", basket.saving
    yield "made at (UTC)", comparison.made_at
    notes = (*words.cautions(basket, comparison), *words.footnotes(basket, comparison))
    yield from (("note", note) for note in (*comparison.warnings, *notes))
