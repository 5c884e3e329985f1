import copy
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sitespiders.description.yaml_loader import read_written_keys
from sitespiders.formats.yamlfile import YamlDocument
from sitespiders.learning.repair.edits import rewrite_file_text

PRICE = ("POLICY", "/s", "price")
NEW = {"css": ".now"}


def rewrite(text, keys, value, is_json=False):
    wanted = place = copy.deepcopy(read_written_keys(YamlDocument.parse(text)))
    for key in keys[:-1]:
        place = place.setdefault(key, {}) if isinstance(place, dict) else place[key]
    place[keys[-1]] = value
    result = rewrite_file_text(text, [(keys, value)], wanted, is_json)
    assert read_written_keys(YamlDocument.parse(result)) == wanted
    return result


@pytest.mark.parametrize(
    ("before", "keys", "after"),
    [
        (
            "POLICY:\r\n   /s:\r\n      price: 0.10   # é why\r\n\r\n# end",
            PRICE,
            "POLICY:\r\n   /s:\r\n      price: {css: .now}   # é why\r\n\r\n# end",
        ),
        (
            "POLICY:\n /s:\n  price:  # one\n   - css: '#a'  # two\n   - css: b  # three\n"
            "\n  # x\n  x: 1",
            PRICE,
            "POLICY:\n /s:\n  # one\n  # two\n  price: {css: .now}  # three\n\n  # x\n  x: 1",
        ),
        (
            "SITE:\n  POLICY:\n    /s:\n      name: 0.1  # kept\n  KEY: q\n",
            PRICE,
            "SITE:\n  POLICY:\n    /s:\n      name: 0.1  # kept\n"
            "      price: {css: .now}\n  KEY: q\n",
        ),
        ("POLICY: {/s: {name: 0.1}}", PRICE, "POLICY: {/s: {name: 0.1, price: {css: .now}}}"),
        ("EXTENDS: a # b", PRICE, "EXTENDS: a # b\nPOLICY: {/s: {price: {css: .now}}}"),
        ("NEXT:\n- [/s, more]  # on", ("NEXT", 0, 1), "NEXT:\n- [/s, {css: .now}]  # on"),
    ],
)
def test_only_the_changed_value_is_touched(before, keys, after):
    assert rewrite(before, keys, NEW) == after


def test_a_rule_that_others_share_changes_alone():
    text = (
        "# top\nPOLICY:\n  /s:\n    price: &cost {css: '#p'}  # shared\n  /t:\n    price: *cost\n"
    )
    assert rewrite(text, PRICE, NEW).startswith("# top\n# shared\nPOLICY:")


def test_json_stays_json():
    text = '{\n\t"POLICY": {"/s": {"name": {"css": "a"}}}\n}'
    assert json.loads(rewrite(text, PRICE, NEW, is_json=True))["POLICY"]["/s"]["price"] == NEW


@settings(max_examples=40)
@given(st.text(st.characters(exclude_categories=["Cs"]), min_size=1))
def test_any_selector_is_written_in_place(selector):
    text = "POLICY:\n  /s:\n    price: 0.1  # why\nKEY:   q\n"
    assert rewrite(text, PRICE, [{"css": selector}]).endswith("  # why\nKEY:   q\n")
