"""A comparison as JSON and as a table. docs/comparison.md promises these names."""

from dataclasses import asdict, fields
from typing import Any

from itemadapter import ItemAdapter

from sitespiders.comparison.price_list.lines import CheckedLine
from sitespiders.comparison.products import Comparison, Lowest, Match, Product, RankedOffer, Series
from sitespiders.comparison.report.basket_data import build_basket_data, build_basket_table
from sitespiders.comparison.report.price_list_data import build_price_list_table, get_line_record
from sitespiders.comparison.report.wording import correction
from sitespiders.comparison.trends import PricePoint
from sitespiders.formats.feed_values import offer_to_record, serialize_value
from sitespiders.formats.tables import build_table
from sitespiders.items import FIELDS
from sitespiders.outcomes import SiteOutcome

_PRODUCT_COLUMNS = ("product_id", "product_name", "fit", "rank", "best", "compare_currency")
_OFFER_FIELDS = (
    "standing",
    "total",
    "unit_price",
    "unit",
    "suspicious",
    "all_time_low",
    "unseen_regular_price",
    "total_is_estimate",
    "estimated_shipping",
)


def as_data(comparison: Comparison) -> dict[str, Any]:
    """Build the JSON report, ready for `json.dumps`."""
    data = {
        "made_at": serialize_value(comparison.made_at),
        "queries": comparison.queries,
        "currency": comparison.currency,
        "rates": {
            code: {
                "per_euro": serialize_value(rate.per_euro),
                "date": rate.day and rate.day.isoformat(),
            }
            for code, rate in comparison.rates.items()
        },
        "warnings": comparison.warnings,
        "products": [_product_data(product, comparison) for product in comparison.products],
        "sites": [_site_data(outcome) for outcome in comparison.sites],
    }
    if comparison.price_list is not None:
        data["price_list"] = [_line_data(line, comparison) for line in comparison.price_list]
    if comparison.basket:
        data["basket"] = build_basket_data(comparison.basket, comparison)
    return data


def as_table(comparison: Comparison, format: str) -> bytes:
    """Write one row an offer; with a price list, one row a line and one column a shop."""
    if comparison.basket:
        return build_basket_table(comparison.basket, comparison, format)
    if comparison.price_list is not None:
        return build_price_list_table(comparison, comparison.price_list, format)
    own = (*_PRODUCT_COLUMNS, *_OFFER_FIELDS, *FIELDS)
    extras = {name: None for ranked in comparison.offers for name in ranked.offer.extra}
    columns = [*own, *(name for name in extras if name not in own)]
    records = (
        _offer_row(product, place, comparison.currency)
        for product in comparison.products
        for place in range(len(product.offers))
    )
    rows = ([record.get(name) for name in columns] for record in records)
    return build_table(format, "Offers", columns, rows)


def _site_data(outcome: SiteOutcome) -> dict[str, Any]:
    data = asdict(outcome) | {"cached_at": serialize_value(outcome.cached_at)}
    # Not what a list's outcome adds: each line has its own unread_sites.
    return {spec.name: data[spec.name] for spec in fields(SiteOutcome)}


def _product_data(product: Product, comparison: Comparison) -> dict[str, Any]:
    return {
        "id": product.id,
        "former_ids": product.former_ids,
        "name": product.name,
        "query": product.query,
        "fit": product.fit,
        "best_total": serialize_value(product.best and product.best.total),
        "spread": serialize_value(product.spread),
        "reasons": product.reasons,
        "offers": [_offer_data(ranked, ranked.match, comparison) for ranked in product.offers],
        "lowest": product.lowest and _lowest_data(product.lowest),
        "history": [_series_data(series) for series in product.history],
    }


def _lowest_data(lowest: Lowest) -> dict[str, Any]:
    ranked = lowest.series.ranked
    return _point_data(lowest) | {
        "site": ranked.offer.site,
        "shop": ranked.shop,
        "url": ranked.offer.url,
    }


def _series_data(series: Series) -> dict[str, Any]:
    offer = series.ranked.offer
    return {
        "site": offer.site,
        "shop": series.ranked.shop,
        "name": offer.full_name,
        "url": offer.url,
        "condition": offer.condition,
        "absent": series.is_absent,
        "last_seen": serialize_value(series.trend.last_seen),
        "prices": list(map(_point_data, series.trend.points)),
    }


def _point_data(point: PricePoint | Lowest) -> dict[str, Any]:
    return {"at": serialize_value(point.at), "price": serialize_value(point.price)}


def _offer_data(ranked: RankedOffer, match: Match | None, comparison: Comparison) -> dict[str, Any]:
    points = ranked.trend.points if ranked.trend else []
    history = list(map(_point_data, points))
    record = offer_to_record(ranked.offer) | _ranking_fields(ranked) | {"history": history}
    return record | {
        "match_confidence": match and match.confidence,
        "match_reason": match and match.reason,
        "match_command": correction(match, comparison),
    }


def _ranking_fields(ranked: RankedOffer) -> dict[str, Any]:
    return {name: serialize_value(getattr(ranked, name)) for name in _OFFER_FIELDS}


def _offer_row(product: Product, place: int, currency: str | None) -> dict[str, Any]:
    ranked = product.offers[place]
    rank = place + 1 if ranked.can_win else None
    own = product.id, product.name, product.fit, rank, ranked is product.best, currency
    placing = dict(zip(_PRODUCT_COLUMNS, own, strict=True))
    ranking = {name: getattr(ranked, name) for name in _OFFER_FIELDS}
    return dict(ItemAdapter(ranked.offer)) | ranking | placing


def _line_data(line: CheckedLine, comparison: Comparison) -> dict[str, Any]:
    record = get_line_record(line, comparison.currency)
    data = {name: serialize_value(value) for name, value in record.items()}
    misses = [{k: serialize_value(v) for k, v in miss.items()} for miss in record["nearest_misses"]]
    offers = [
        _offer_data(ranked, match, comparison)
        for ranked, match in zip(line.rivals, line.matches, strict=True)
    ]
    return data | {"nearest_misses": misses, "offers": offers}
