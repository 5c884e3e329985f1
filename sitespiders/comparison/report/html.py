"""A comparison as HTML: one self-contained file, or the part that another page includes."""

import re
from collections.abc import Iterable
from decimal import Decimal
from functools import cache, partial
from importlib.resources import files
from typing import Any

from jinja2 import Environment, FunctionLoader, StrictUndefined
from markupsafe import Markup, escape

from sitespiders.comparison.products import (
    Comparison,
    Product,
    Standing,
    percent,
    web_link,
)
from sitespiders.comparison.report import basket_wording, filters, price_list_wording, wording
from sitespiders.comparison.report.chart import build_chart, shop_colours
from sitespiders.extraction.query_fit import Fit


def render_report(comparison: Comparison) -> str:
    return templates().get_template("report.html").render(_context(comparison))


def render_comparison(comparison: Comparison) -> str:
    """Render the products and shops alone, for a page that has report.css and report.js."""
    return templates().get_template("comparison.html").render(_context(comparison))


@cache
def templates(*packages: str) -> Environment:
    """Load the report's templates and those of `packages`, with escaping on."""
    template_text = partial(_template_text, (__package__, *packages))
    environment = Environment(
        loader=FunctionLoader(template_text),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals.update(
        wording=wording,
        basket_wording=basket_wording,
        list_wording=price_list_wording,
        Standing=Standing,
        build_chart=build_chart,
        percent=percent,
        web_link=web_link,
        filters=filters,
        asset=lambda name: Markup(template_text(name)),
    )
    environment.filters["code_spans"] = _code_spans
    return environment


def _code_spans(text: object) -> Markup:
    """Show the `commands` in a message as code."""
    return Markup(re.sub("`([^`]+)`", r"<code>\1</code>", str(escape(text))))


def _template_text(packages: Iterable[str], name: str) -> str:
    paths = (files(package) / "templates" / name for package in packages)
    return next(path for path in paths if path.is_file()).read_text(encoding="utf-8")


def _context(comparison: Comparison) -> dict[str, Any]:
    shops = {ranked.offer.site: ranked.shop for ranked in comparison.offers}
    charted = {own.ranked.offer.site for product in comparison.products for own in product.history}
    main, others = _sections(comparison)
    return {
        "comparison": comparison,
        "currency": comparison.currency,
        "title": _title(comparison),
        "main": main,
        "others": others,
        "shops": dict(sorted(shops.items(), key=lambda pair: pair[1].casefold())),
        "colours": shop_colours(
            {*shops, *charted, *(outcome.site for outcome in comparison.sites)}
        ),
        "best_saving": max(main, key=lambda product: product.spread or Decimal(0), default=None),
    }


def _sections(comparison: Comparison) -> tuple[list[Product], list[Product]]:
    """Split the products into matches and others. A price list keeps only those on it."""
    if comparison.price_list is not None or comparison.basket:
        listed = {id(ranked) for line in comparison.price_list or () for ranked in line.rivals}
        if basket := comparison.basket:
            listed = {id(ranked) for line in basket.lines for ranked in line.offers}
        return [p for p in comparison.products if any(id(o) in listed for o in p.offers)], []
    return (
        [product for product in comparison.products if product.fit is Fit.MATCH],
        [product for product in comparison.products if product.fit is not Fit.MATCH],
    )


def _title(comparison: Comparison) -> str:
    if comparison.basket:
        return "Where to buy your list"
    if comparison.price_list is not None:
        return "Your prices against the shops"
    first, more = comparison.queries[:3], len(comparison.queries[3:])
    return ", ".join(first) + (f" and {more:,} more" if more else "") or "Prices across shops"
