"""The ways that shops write a currency."""

import re
from collections.abc import Iterable


def _words(text: str) -> list[str]:
    return text.split()


CODES = frozenset(
    _words("""
    AED AFN ALL AMD ANG AOA ARS AUD AWG AZN BAM BBD BDT BGN BHD BIF BMD BND BOB BRL BSD BTN BWP
    BYN BZD CAD CDF CHF CLP CNY COP CRC CUP CVE CZK DJF DKK DOP DZD EGP ERN ETB EUR FJD FKP GBP
    GEL GHS GIP GMD GNF GTQ GYD HKD HNL HRK HTG HUF IDR ILS INR IQD IRR ISK JMD JOD JPY KES KGS
    KHR KMF KRW KWD KYD KZT LAK LBP LKR LRD LSL LYD MAD MDL MGA MKD MMK MNT MOP MRU MUR MVR MWK
    MXN MYR MZN NAD NGN NIO NOK NPR NZD OMR PAB PEN PGK PHP PKR PLN PYG QAR RON RSD RUB RWF SAR
    SBD SCR SDG SEK SGD SLE SOS SRD SSP STN SYP SZL THB TJS TMT TND TOP TRY TTD TWD TZS UAH UGX
    USD UYU UZS VES VND VUV WST XAF XCD XCG XOF XPF YER ZAR ZMW ZWG
    """)
)
THREE_DECIMALS = frozenset(_words("BHD IQD JOD KWD LYD OMR TND"))
NO_DECIMALS = frozenset(
    _words("AMD CLP COP HUF IDR IQD IRR ISK JPY KHR KRW KZT LAK MMK MNT PYG UGX UZS VND XAF XOF")
)

# Signs that mean one currency wherever they stand. Lower case, without a final dot.
_OWN_SIGNS = {
    "AED": "aed د.إ dhs",
    "ALL": "lekë",
    "AMD": "֏ դր",
    "ARS": "ar$",
    "AUD": "aud a$ au$ $au",
    "AZN": "₼ azn",
    "BDT": "৳ tk",
    "BGN": "лв лева bgn",
    "BHD": "د.ب",
    "BRL": "brl r$ reais",
    "BYN": "б.р бел.руб",
    "CAD": "ca$ cdn$ can$ $ca cdn",
    "CHF": "chf sfr",
    "CLP": "cl$",
    "CNY": "cny rmb cn¥ 人民币",
    "COP": "col$",
    "CRC": "₡",
    "CZK": "czk kč kc",
    "DKK": "dkk dkr",
    "DOP": "rd$",
    "DZD": "د.ج",
    "EGP": "egp e£ ج.م جنيه",
    "EUR": "€ eur euro euros eura eurot euroa евро ευρώ",
    "FJD": "fj$",
    "GBP": "gbp",
    "GEL": "₾ ლარი",
    "GHS": "₵ gh₵ gh¢",
    "HKD": "hkd hk$",
    "HUF": "huf forint",
    "IDR": "idr rp",
    "ILS": '₪ nis ש"ח ש״ח',
    "INR": "₹ inr",
    "IQD": "د.ع",
    "JMD": "j$",
    "JOD": "د.أ د.ا",
    "JPY": "jpy 円 jp¥ yen",
    "KES": "ksh kshs",
    "KGS": "сом",
    "KHR": "៛",
    "KRW": "₩ 원",
    "KWD": "kd k.d د.ك",
    "KZT": "₸ тг тңг тенге",
    "LAK": "₭",
    "LYD": "د.ل",
    "MAD": "د.م",
    "MKD": "ден",
    "MNT": "₮",
    "MXN": "mxn mx$ mex$",
    "MYR": "rm",
    "NGN": "₦",
    "NOK": "nok nkr",
    "NZD": "nzd nz$ $nz",
    "OMR": "ر.ع",
    "PAB": "b/",
    "PEN": "s/ soles",
    "PHP": "₱ php",
    "PLN": "pln zł zl złotych",
    "PYG": "₲",
    "QAR": "ر.ق",
    "RON": "ron",
    "RSD": "rsd дин",
    "RUB": "₽ rub",
    "SAR": "ر.س",
    "SEK": "sek skr",
    "SGD": "sgd s$ sg$",
    "THB": "฿ บาท baht thb",
    "TND": "د.ت",
    "TRY": "₺ tl",
    "TTD": "tt$",
    "TWD": "nt$ ntd",
    "TZS": "tsh tshs",
    "UAH": "₴ uah грн гривень",
    "UGX": "ush ushs",
    "USD": "usd us$ $us u$s u$",
    "UYU": "$u",
    "UZS": "сум so'm",
    "VND": "₫ đ vnđ vnd",
    "XCD": "ec$",
}
_DOLLARS = (
    "USD CAD AUD NZD SGD HKD TWD MXN ARS CLP COP UYU DOP BRL JMD TTD BBD BSD BZD BMD BND FJD GYD"
    " KYD LRD NAD SBD SRD XCD MOP CUP"
)
# Shared signs: the currency meant abroad, if any, and all that use the sign at home.
_SHARED_SIGNS = {
    "$ dollar dollars": ("USD", _DOLLARS),
    "c$": ("CAD", "CAD NIO"),
    "n$": ("NAD", "NAD MXN"),
    "£": ("GBP", "GBP EGP GIP FKP LBP SYP"),
    "¥": (None, "JPY CNY"),
    "元": ("CNY", "CNY TWD HKD MOP"),
    "kr kronor kroner": (None, "SEK NOK DKK ISK"),
    "rs ₨ रु रू rupees": (None, "INR PKR LKR NPR MUR SCR"),
    "руб рублей рубля р": ("RUB", "RUB BYN"),
    "lei": ("RON", "RON MDL"),
    "peso pesos": (None, "MXN ARS CLP COP UYU DOP PHP"),
    "ريال ریال ﷼": (None, "SAR QAR OMR YER IRR"),
    "درهم": (None, "AED MAD"),
    "دينار": (None, "KWD BHD JOD IQD TND DZD LYD"),
}
# Letters that are a currency only as written here, and most of them only at home:
# elsewhere R 15 is a tyre and 50 KM a distance.
_LETTERS = {
    "Ft": ("HUF", "HUF"),
    "FT": (None, "HUF"),
    "Fr": ("CHF", "CHF XOF XAF XPF"),
    "DT": ("TND", "TND"),
    "FCFA": (None, "XOF XAF"),
    "R": (None, "ZAR"),
    "Q": (None, "GTQ"),
    "KM": (None, "BAM"),
    "kn": ("HRK", "HRK"),
    "Kn": ("HRK", "HRK"),
    "din": (None, "RSD"),
    "Din": (None, "RSD"),
    "ft": (None, "HUF"),
    "fr": (None, "CHF"),
    "Lek": (None, "ALL"),
    "K": (None, "ZMW PGK MMK"),
    "Ar": (None, "MGA"),
    "Ks": (None, "MMK"),
    "L": (None, "HNL"),
    "N": (None, "NGN"),
    "P": (None, "PHP BWP"),
    "Br": (None, "BYN ETB"),
    "CFA": (None, "XOF XAF"),
    "dh": (None, "MAD AED"),
    "L.E": (None, "EGP"),
    "R.O": (None, "OMR"),
    "DH": (None, "MAD AED"),
    "Dh": (None, "MAD AED"),
    "DA": (None, "DZD"),
    "SR": (None, "SAR"),
    "QR": (None, "QAR"),
    "BD": (None, "BHD"),
    "JD": (None, "JOD"),
    "RO": (None, "OMR"),
    "LE": (None, "EGP"),
    "Bs": (None, "BOB VES"),
    "Gs": (None, "PYG"),
}
# Codes that are also words or makes ("TOP 10", "AMD 7600") count like those letters.
_LETTERS |= {code: (None, code) for code in _words("ALL AMD BOB CUP GEL MOP SOS TOP")}

_MEANINGS: dict[str, tuple[str | None, frozenset[str]]] = {
    **{code: (code, frozenset()) for code in CODES},
    **{f"{code.lower()}$": (code, frozenset()) for code in _DOLLARS.split()},
    **{sign: (code, frozenset()) for code, signs in _OWN_SIGNS.items() for sign in signs.split()},
    **{
        sign: (abroad, frozenset(users.split()))
        for signs, (abroad, users) in _SHARED_SIGNS.items()
        for sign in signs.split()
    },
    **{sign: (abroad, frozenset(users.split())) for sign, (abroad, users) in _LETTERS.items()},
}
MAX_SIGN_LENGTH = max(map(len, _MEANINGS))


def known_sign(text: str) -> str | None:
    """Return the table's spelling of `text`, if it is a currency sign or code."""
    if text in _MEANINGS:
        return text
    lower = text.lower().replace(" $", "$").replace("$ ", "$")
    return lower if lower in _MEANINGS else None


def is_money(sign: str, hints: Iterable[str | None]) -> bool:
    """Tell whether a sign is a currency here: some letters are one only in a hinted country."""
    abroad, users = _MEANINGS[sign]
    return sign not in _LETTERS or abroad is not None or not users.isdisjoint(hints)


def currency_of_sign(sign: str, stated: str | None, local: str | None) -> str | None:
    """Return the currency that `sign` means, given the shop's stated one and its country's."""
    abroad, users = _MEANINGS[sign]
    if not users:
        return abroad
    if stated in users:
        return stated
    if local in users:
        return local
    # A dollar is the US one only on a page that is known to be from a country without its own.
    return None if abroad == "USD" and not (local or stated) else abroad


def currency_code(text: object) -> str | None:
    """Return the ISO code for what markup gives as a currency: `eur`, `EUR`, `€`, `RUR`."""
    if not isinstance(text, str):
        return None
    code = re.sub(r"^RUR$", "RUB", text.strip().upper())
    if code in CODES:
        return code
    sign = known_sign(text.strip().rstrip("."))
    return currency_of_sign(sign, None, None) if sign else None
