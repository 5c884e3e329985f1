"""Prices in text: amounts, currencies, locales and roles."""
