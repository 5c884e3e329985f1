from decimal import Decimal

import pytest
from babel.numbers import format_currency
from hypothesis import given
from hypothesis import strategies as st

from sitespiders.prices.parsing import Price, machine_amount, parse_price, read_price

# text | locale | amount | currency
PRICES = """
CHF 2'480.50 | de-CH | 2480.50 | CHF
Fr. 1’075.– | de-CH | 1075 | CHF
CHF 4,215.00 | | 4215 | CHF
12.– Fr. | de_CH | 12 | CHF
€ 7,5 | nl-NL | 7.50 | EUR
€ 1.299,- | nl | 1299 | EUR
2.419,90 € | sl-SI | 2419.90 | EUR
1.299 € | en-US | 1299 | EUR
1,799 € | de-DE | 1.799 | EUR
1.799 € | de-DE | 1799 | EUR
,49 € | de-DE | 0.49 | EUR
$.99 | en-US | 0.99 | USD
34€90 | fr-FR | 34.90 | EUR
1 234€56 | fr-FR | 1234.56 | EUR
34 € 90 | fr-FR | 34.90 | EUR
1\u202f649,99\xa0€ | fr-FR | 1649.99 | EUR
Prix :   2 349,00 €   TTC | fr-FR | 2349 | EUR
3.249,00 TL | tr-TR | 3249 | TRY
₺1.250 | tr | 1250 | TRY
3\xa0470,00\xa0zł | pl-PL | 3470 | PLN
1 299,- Kč | cs-CZ | 1299 | CZK
24 990 Ft | hu-HU | 24990 | HUF
15\xa0490 ₽ | ru-RU | 15490 | RUB
1 990 руб. | ru | 1990 | RUB
45,90 руб. | ru-BY | 45.90 | BYN
1.249,99 Lei | ro-RO | 1249.99 | RON
£0.184 | en-GB | 0.184 | GBP
85p | en-GB | 0.85 | GBP
79¢ | en-US | 0.79 | USD
$2,418.375 | en-US | 2418.375 | USD
$2,300.00 | en-CA | 2300 | CAD
1 299,99 $ | fr-CA | 1299.99 | CAD
$24.990 | es-CL | 24990 | CLP
$ 1.299.900 | es-CO | 1299900 | COP
$1,299 | es-MX | 1299 | MXN
$ 3.499 | es-AR | 3499 | ARS
$12.50 | | 12.50 |
$12.50 | de-DE | 12.50 | USD
$25.00 CAD | en-US | 25 | CAD
USD 1,200 | | 1200 | USD
US $312.50 | en-AU | 312.50 | USD
AU $45.00 | | 45 | AUD
CDN$ 31.99 | | 31.99 | CAD
NZ$84.00 | | 84 | NZD
HK$1,288 | | 1288 | HKD
S/ 1,299.00 | es-PE | 1299 | PEN
S/. 89.90 | es-PE | 89.90 | PEN
KWD 18.250 | en-KW | 18.250 | KWD
BD 4.500 | en-BH | 4.500 | BHD
OMR 1,204.500 | en-OM | 1204.500 | OMR
64,900 DT | fr-TN | 64.900 | TND
1.299,000 TND | fr-TN | 1299 | TND
٢٬٣٤٥٫٥٠ ر.س | ar-SA | 2345.50 | SAR
۱۲٬۵۰۰ ریال | fa-IR | 12500 | IRR
\u200f149.90 ₪ | he-IL | 149.90 | ILS
R 1 499.00 | en-ZA | 1499 | ZAR
R1,499 | en-ZA | 1499 | ZAR
258元 | zh-CN | 258 | CNY
258元 | zh-Hant-TW | 258 | TWD
￥１２８ | zh-CN | 128 | CNY
¥4,980 | ja-JP | 4980 | JPY
¥4,980 | | 4980 |
4,980円（税込） | ja | 4980 | JPY
1万2800円 | ja | 12800 | JPY
39,000원 | ko | 39000 | KRW
1 795 kr | sv-SE | 1795 | SEK
1 795:- | sv-SE | 1795 | SEK
kr 649,- | nb-NO | 649 | NOK
8.990 kr. | is-IS | 8990 | ISK
kr. 1.299,95 | da | 1299.95 | DKK
349 kr | | 349 |
Rs. 12,499/- | en-IN | 12499 | INR
₹1,23,456.50 | en-IN | 123456.50 | INR
Rs.1,450 | en-PK | 1450 | PKR
Rp 1.250.000 | id-ID | 1250000 | IDR
RM1,299.00 | ms-MY | 1299 | MYR
459.000₫ | vi-VN | 459000 | VND
459.000đ | vi | 459000 | VND
1299.00 | de-DE | 1299 |
12.5 | de-DE | 12.5 |
1.299 | de-DE | 1299 |
Price: 12.50 | | 12.50 |
&euro;&nbsp;12,50 | | 12.50 | EUR
12,50 € | no such locale | 12.50 | EUR
Pack of 6: $14.40 | en-US | 14.40 | USD
RTX 5070 549,00 € | de-DE | 549 | EUR
2 Stück 9,99 € | de-DE | 9.99 | EUR
De R$ 159,00 por R$ 119,00 | pt-BR | 119 | BRL
R$ 1.250,00 (válido até dia 20) | pt-BR | 1250 | BRL
10x de R$ 12,90 ou R$ 119,00 à vista | pt-BR | 119 | BRL
Was £30.00 Now £22.50 | en-GB | 22.50 | GBP
Save $5.00 $19.99 | en-US | 19.99 | USD
$19.99 Shipping $4.99 | en-US | 19.99 | USD
$19.99 + $4.99 shipping | en-US | 19.99 | USD
20% off $16.00 | en-US | 16 | USD
£55.00 ex VAT £66.00 inc VAT | en-GB | 66 | GBP
31,60 €/kg 7,90 € | de-DE | 7.90 | EUR
statt 59,99 € nur 39,99 € | de-DE | 39.99 | EUR
van € 59,99 voor € 39,99 | nl-NL | 39.99 | EUR
60 € 45 € | de-DE | 45 | EUR
$10.00 - $20.00 | en-US | 10 | USD
$10.00-$20.00 | en-US | 10 | USD
10,00 – 20,00 € | de-DE | 10 | EUR
ab 12,99 €* | de-DE | 12.99 | EUR
Was $60 | en-US | 60 | USD
Rp 2,5 juta | id-ID | 2500000 | IDR
Rp75rb | id-ID | 75000 | IDR
1,2 Mio. € | de-DE | 1200000 | EUR
3,5 triệu đ | vi-VN | 3500000 | VND
15 тыс. ₽ | ru-RU | 15000 | RUB
₹ 4.5 Lakh | en-IN | 450000 | INR
$45 MIL-STD case | en-US | 45 | USD
"""
CASES = [[cell.strip(" ") for cell in row.split("|")] for row in PRICES.strip().split("\n")]


@pytest.mark.parametrize(("text", "locale", "amount", "currency"), CASES)
def test_reads_a_price(text, locale, amount, currency):
    assert parse_price(text, locale or None) == Price(Decimal(amount), currency or None)


@pytest.mark.parametrize(
    "text",
    [
        *("", "Price on request", "Free", "$0.00", "0,00 €", "256 GB", "20% off", "-15%", "1080p"),
        *("4.5 stars", "Only 3 left", "Save $20", "-5,00 €", "TOP 10", "AMD 7600", "24 ct"),
        *("12.03.2024", "2024-03-12", "Call 555 123 4567", "1.2.3", "6 ft", "9" * 5000, None),
    ],
)
def test_finds_no_price(text):
    assert parse_price(text, "en-US") is None


def test_a_stated_currency_settles_only_what_the_text_leaves_open():
    currencies = [read_price(text, "en-US", "CAD").currency for text in ("5", "$5", "€5", "US$5")]
    assert currencies == ["CAD", "CAD", "EUR", "USD"]


@pytest.mark.parametrize(
    ("value", "amount"),
    [
        ("89.000", "89.000"),
        (12.5, "12.5"),
        (19.989999999999998, "19.99"),
        ("19.9900", "19.99"),
        ("1,299.00", "1299.00"),
        ("12,99", "12.99"),
        (Decimal("1E+3"), "1000"),
        (" 7 ", "7"),
    ],
)
def test_machine_amounts_are_plain_digits(value, amount):
    assert str(machine_amount(value)) == amount


@pytest.mark.parametrize(
    "value", [0, "0.00", -1, True, None, [], float("nan"), Decimal("1e-99999"), "n/a"]
)
def test_what_is_no_machine_amount(value):
    assert machine_amount(value) is None


@given(
    st.decimals(min_value=1, max_value=9_999_999, places=2),
    st.sampled_from(
        [
            ("de_DE", "EUR"),
            ("fr_FR", "EUR"),
            ("en_US", "USD"),
            ("de_CH", "CHF"),
            ("pt_BR", "BRL"),
            ("sv_SE", "SEK"),
            ("en_IN", "INR"),
            ("pl_PL", "PLN"),
            ("ar_EG", "EGP"),
            ("nl_NL", "EUR"),
        ]
    ),
)
def test_reads_what_babel_writes(amount, place):
    locale, currency = place
    text = format_currency(amount, currency, locale=locale)
    assert parse_price(text, locale) == Price(amount, currency)


@given(
    st.text("0123456789.,' -€$kr万¢p٣²", max_size=14) | st.text(), st.none() | st.text(max_size=6)
)
def test_any_text_gives_a_positive_price_or_none(text, locale):
    price = parse_price(text, locale)
    assert price is None or price.amount > 0
