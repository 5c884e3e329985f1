import pytest

from sitespiders import InputError
from sitespiders.formats.scalars import as_boolean, parse_boolean, parse_number


def test_booleans():
    assert {as_boolean(value) for value in (True, 1, "1", "True", " yes ", "ON")} == {True}
    assert {as_boolean(value) for value in (False, None, 0, "", "0", "No", "off")} == {False}
    assert as_boolean("li.card") is None
    with pytest.raises(InputError, match="render must be true or false, not 'maybe'"):
        parse_boolean("render", "maybe")


def test_numbers():
    assert [parse_number("delay", value, float) for value in ("0.5", 2, "")] == [0.5, 2, None]


@pytest.mark.parametrize("value", ["ten", "1.5", "0", float("inf"), float("nan"), [1]])
def test_a_bad_number_is_named(value):
    with pytest.raises(InputError, match="limit must be a whole number from 1 up"):
        parse_number("limit", value, int, least=1)
