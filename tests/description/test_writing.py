import json
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sitespiders import load_description
from sitespiders.description.yaml_writer import (
    SCHEMA_LINE,
    render_template,
    save_description,
    to_yaml,
)
from sitespiders.errors import InputError
from sitespiders.formats.yamlfile import YamlDocument

SHOP = {
    "NAME": "NO",
    "QHANDL": "https://shop.example/find?q={query}",
    "PARAM": [["code", "010"], ["empty", ""]],
    "SHIPPING": {"cost": Decimal("4.90")},
    "NEXT": [["find", {"css": "a.next::attr(href)"}]],
    "POLICY": {
        r"find\?": {
            "ROWS": {"css": "#list > li"},
            "name": "0.10",
            "price": [{"css": ".sale"}, {"css": ".price", "filter": [{"scale": -2}]}],
        },
        "/product/": "auto",
    },
}


def test_short_rules_stand_on_one_line():
    assert to_yaml(SHOP, "Learned today.\n\nCheck it.").splitlines() == [
        SCHEMA_LINE.strip(),
        "# Learned today.",
        "#",
        "# Check it.",
        "NAME: NO",
        "QHANDL: 'https://shop.example/find?q={query}'",
        "PARAM: [[code, '010'], [empty, '']]",
        "SHIPPING: {cost: '4.90'}",
        "NEXT:",
        "  - [find, {css: 'a.next::attr(href)'}]",
        "POLICY:",
        r"  'find\?':",
        "    ROWS: {css: '#list > li'}",
        "    name: '0.10'",
        "    price: [{css: .sale}, {css: .price, filter: [{scale: -2}]}]",
        "  /product/: auto",
    ]


def test_a_saved_description_loads_as_its_mapping_does(tmp_path):
    path = save_description(tmp_path / "new", "shop", to_yaml(SHOP))
    loaded, direct = (load_description(given).model_dump() for given in (path, SHOP))
    assert loaded == direct


texts = st.text() | st.text(" :#-?,[]{}'\"\\~&*!|>%@`a0\n") | st.sampled_from(["null", "~", "="])
values = st.recursive(
    texts,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(texts, inner, max_size=3),
    max_leaves=6,
)


@given(st.dictionaries(st.sampled_from(["NAME", "NEXT", "POLICY"]), values, min_size=1), st.text())
def test_any_text_comes_back_exactly(mapping, comment):
    assert YamlDocument.parse(to_yaml(mapping, comment)).data == mapping


def test_the_template_is_valid_with_its_options_on_or_off(tmp_path):
    text = render_template("010")
    assert load_description(save_description(tmp_path, "off", text)).name == "010"
    head, body = text.split("QHANDL", 1)
    for commented in ("# PARAM", "# - [", "# PAGES", "# avail", "# sku", "# /product", "# LOCALE"):
        assert commented in body
        body = body.replace(commented, commented[2:])
    options = body[body.index("LOCALE") :]
    body = body.replace(options, options.replace("\n# ", "\n"))
    assert load_description(save_description(tmp_path, "on", f"{head}QHANDL{body}")).tax == 20


def test_nothing_is_replaced_without_force(tmp_path):
    path = save_description(tmp_path, "shop.yaml", "first")
    schema = tmp_path / "description.schema.json"
    assert "QHANDL" in json.loads(schema.read_text())["properties"]
    schema.write_text("mine")
    with pytest.raises(InputError, match=r"shop\.yaml: already exists; add --force"):
        save_description(tmp_path, "shop", "second")
    assert path.read_text() == "first"
    save_description(tmp_path, "shop", "second", force=True)
    assert (path.read_text(), schema.read_text()) == ("second", "mine")


def test_two_files_never_share_an_id(tmp_path):
    (tmp_path / "shop.json").write_text("{}")
    with pytest.raises(InputError, match=r"shop\.json: already has the id shop"):
        save_description(tmp_path, "shop", "text", force=True)


@pytest.mark.parametrize(
    "name", ["../up", "/root", "a/b", "a\\b", "..", "", "a,b", "a\n", "x" * 300]
)
def test_a_name_stays_in_the_folder(tmp_path, name):
    with pytest.raises(InputError, match="can't be a site's id"):
        save_description(tmp_path / "folder", name, "text")
    assert not list(tmp_path.iterdir())
