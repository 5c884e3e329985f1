"""Keeps what found each line of a list at a shop. Every call blocks, and may raise HistoryError."""

from collections.abc import Collection, Mapping

from sqlalchemy import select

from sitespiders.history.database import column_in, connect, is_missing_file, transaction, upsert
from sitespiders.history.schema import search_hints


def load_hints(url: str, shops: Collection[str]) -> dict[str, str]:
    if is_missing_file(url):
        return {}
    with connect(url) as connection:
        wanted = select(search_hints).where(column_in(search_hints.c.shop, list(shops)))
        return {row.shop: row.hints for row in connection.execute(wanted)}


def save_hints(url: str, by_shop: Mapping[str, str]) -> None:
    with transaction(url) as connection:
        upsert(connection, search_hints, ("shop", "hints"), list(by_shop.items()))
