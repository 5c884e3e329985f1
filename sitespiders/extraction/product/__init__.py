"""Reads any shop's product page without a description. docs/offers.md says how."""

from sitespiders.extraction.product.reader import read_page, read_product

__all__ = ["read_page", "read_product"]
