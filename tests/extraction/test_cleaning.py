import pytest
from hypothesis import given
from hypothesis import strategies as st
from stdnum import ean

from sitespiders.extraction.codes import clean_gtin


@pytest.mark.parametrize(
    ("text", "gtin"),
    [
        ("EAN: 9521400000069", "9521400000069"),
        ("6 14141 77031 1", "614141770311"),
        (36000291452, "036000291452"),
        ("ISBN 0-306-40615-2", "9780306406157"),
        ("9521400000068", None),
        ("0000000000000", None),
        ("n/a", None),
        (None, None),
    ],
)
def test_clean_gtin(text, gtin):
    assert clean_gtin(text) == gtin


@given(st.integers(10**6, 10**14 - 1).map(str))
def test_agrees_with_stdnum(digits):
    assert (clean_gtin(digits) is not None) == ean.is_valid(digits)
