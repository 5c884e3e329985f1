"""What a locale such as `de-CH` says about prices."""

import re
from dataclasses import dataclass
from functools import lru_cache

# Spoken under several currencies or with both decimal marks, so they name no country.
_WORLD_LANGUAGES = frozenset({"en", "es", "ar"})
# Babel knows decimal marks too, but loads for 10 ms a locale, and gives South Africa a comma
# although its shops write R1,499 for 1499.
_DOT_LANGUAGES = frozenset(
    {"en", "ar", "bn", "fa", "fil", "ga", "he", "hi", "ja", "ko", "ms", "mt", "th", "ur", "zh"}
    | {"am", "gu", "kn", "ml", "mr", "my", "ne", "si", "sw", "ta", "te", "tl"}
)
_DOT_COUNTRIES = frozenset(
    {"CH", "DO", "GB", "GT", "HN", "IN", "LI", "MX", "NI", "PA", "PE", "PR", "SV", "US"}
)
_COMMA_COUNTRIES = frozenset({"DZ", "MA", "TN"})
_TAG = re.compile(r"([a-z]{2,3})(?:[-_][a-z]{4})?(?:[-_]([a-z]{2}))?(?![a-z])", re.I)


@dataclass(frozen=True, slots=True)
class Conventions:
    decimal_mark: str | None = None
    currency: str | None = None


def split_locale(locale: str | None) -> tuple[str | None, str | None]:
    """Return the language and the country of `de-DE`, `de_DE.UTF-8`, `zh-Hant-TW` or `de`."""
    tag = _TAG.match((locale or "").strip())
    if not tag:
        return None, None
    country = tag[2].upper() if tag[2] else None
    return tag[1].lower(), "GB" if country == "UK" else country


@lru_cache(maxsize=256)
def conventions(locale: str | None) -> Conventions:
    """Return the decimal mark and the currency that a locale implies."""
    language, country = split_locale(locale)
    if not language:
        return Conventions()
    country = country or _home_of(language)
    return Conventions(_decimal_mark(language, country), currency_of_country(country))


@lru_cache(maxsize=256)
def currency_of_country(country: str | None) -> str | None:
    if not country:
        return None
    from babel.numbers import get_territory_currencies

    return next(iter(get_territory_currencies(country)), None)


def _home_of(language: str) -> str | None:
    if language in _WORLD_LANGUAGES or language == "und":
        return None
    from babel.core import get_global

    return split_locale(get_global("likely_subtags").get(language))[1]


def _decimal_mark(language: str, country: str | None) -> str | None:
    if language in _DOT_LANGUAGES and country not in _COMMA_COUNTRIES:
        return "."
    if not country or language == "und":
        return None
    return "." if country in _DOT_COUNTRIES else ","
