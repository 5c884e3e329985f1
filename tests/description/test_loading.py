import json
import re
from decimal import Decimal
from pathlib import Path

import jsonschema
import pytest
from hypothesis import given
from hypothesis import strategies as st
from ruamel.yaml import YAML

from sitespiders import InputError, load_description
from sitespiders.description.catalog import Catalog
from sitespiders.description.model import Description
from sitespiders.description.yaml_writer import build_json_schema

DESCRIPTIONS = Path(__file__).parents[2] / "descriptions"
GOOD = """\
NAME: THÉIÈRE électrique
QHANDL: https://shop.example/query.pl
KEY: q
POLICY:
  query.pl:
    ROWS: {css: li}
    name: 0.10
"""


@pytest.fixture
def load(tmp_path):
    def load(text, name="shop.yaml", encoding="utf-8"):
        (tmp_path / name).write_bytes(text.encode(encoding))
        return load_description(tmp_path / name)

    return load


def test_scalars_stay_as_typed(load):
    description = load(GOOD + "PARAM: {code: 010, country: NO, empty: , many: [1, 2]}")
    assert description.id == "shop"
    assert description.policy[0][1]["name"][0].path == (0, 10)
    assert description.param == [
        *[("code", "010"), ("country", "NO"), ("empty", "")],
        *[("many", "1"), ("many", "2")],
    ]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_file_saved_on_windows_reads_the_same(load, encoding):
    assert load(GOOD.replace("\n", "\r\n"), encoding=encoding).written == load(GOOD).written


def test_json_a_wrapper_and_any_letter_case(load):
    site = {"name": "A 😀", "Qhandl": "http://a.example/", "policy": {".": {"Product": "0.1"}}}
    description = load(json.dumps({"SITE": site}, indent="\t"), "a.json")
    assert description.name == "A 😀"
    assert list(description.policy[0][1]) == ["name"]


def test_short_forms(load):
    description = load(GOOD + "PAGES: p\nSHIPPING: 4.90\nTAX: 19%\nRENDER: .tile\nEXCLUDE: cart")
    assert (description.pages.parameter, description.render.wait) == ("p", ".tile")
    assert (description.shipping.cost, description.tax) == (Decimal("4.90"), 19)
    assert description.exclude == [re.compile("cart")]


@pytest.mark.parametrize(
    ("added", "line", "words"),
    [
        ("TIMOUT: 3", 8, "unknown key 'TIMOUT'; did you mean TIMEOUT?"),
        ("    price: {cs: b}", 8, "did you mean css?"),
        ("    price: {css: 'b['}", 8, "bad CSS selector"),
        ("    price: {xpath: 'nope(.)'}", 8, "bad XPath"),
        ("    price: {json: 'a['}", 8, "bad JMESPath"),
        ("    price:\n      - css: b\n      - regex: '('", 10, "bad regular expression"),
        ("    price: .price", 8, "for a selector write {css: '.price'}"),
        ("    price: {node: 0.1, vary: [2]}", 8, "varies position 2"),
        ("    price: {node: 0.1, vary: [1], step: [0]}", 8, "step must be 1 or more"),
        ("    price: {node: 0.5, vary: [1], end: [2]}", 8, "before its start"),
        ("    price: {node: 0.0, vary: [0, 1], end: [999, 999]}", 8, "limit of 100,000 nodes"),
        ("    price: {css: b, xpath: b}", 8, "one kind"),
        ("    price: {css: b, filter: [strp]}", 8, "did you mean strip?"),
        ("    price: {call: os.system}", 8, "DESCRIPTION_FUNCTIONS"),
        ("    price: {between: [a]}", 8, "at least 2"),
        ("    site: {css: b}", 8, "filled by the crawl"),
        ("    PRODUCT: {css: b}", 8, "repeats name"),
        ("  '(': auto", 8, "bad regular expression"),
        ("NEXT:\n  - [a, b]\n  - [a, '(']", 10, "bad regular expression"),
        ("NEXT: [a, b]", 8, "expected a pair"),
        ("KEY: again", 8, "given twice"),
        ("METHOD: PUT", 8, "'GET', 'POST' or 'PLAIN'"),
        ("LOCALE: xx-YY", 8, "unknown locale"),
        ("ENCODING: klingon", 8, "unknown encoding"),
        ("DELAY: soon", 8, "valid number"),
        ('HEADERS: {X: "a\\r\\nb: c"}', 8, "single line"),
        ("\tDELAY: 1", 8, "not tabs"),
        ("EXTENDS: nothing", 8, "unknown description"),
    ],
)
def test_a_mistake_names_the_file_the_line_and_the_cause(load, added, line, words):
    with pytest.raises(InputError) as refusal:
        load(GOOD + added)
    assert f"shop.yaml:{line}: " in str(refusal.value)
    assert words in str(refusal.value)


def test_a_bad_proxy_is_not_echoed(load):
    with pytest.raises(InputError, match="HTTP_PROXY") as refusal:
        load(GOOD + "HTTP_PROXY: socks5://me:hunter2@proxy.example")
    assert "hunter2" not in str(refusal.value)


ALIAS_BOMB = "a0: &a0 [x, x]\n" + "".join(
    f"a{n}: &a{n} [*a{n - 1}, *a{n - 1}]\n" for n in range(1, 40)
)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("", "is empty"),
        ("- a", "expected keys"),
        ("NAME: a", "QHANDL is missing"),
        ("QHANDL: file:///etc/passwd", "http:// or https://"),
        ("#" * 2**21, "larger than the limit"),
        ("a: " + "[\n" * 5000 + "]" * 5000, "nested deeper"),
        ("a: &a [*a]", "nested deeper"),
        (ALIAS_BOMB, "expands to more than"),
    ],
    ids=lambda value: value[:20],
)
def test_a_file_that_is_no_description(load, text, words):
    with pytest.raises(InputError, match=words):
        load(text)


WORDS = st.sampled_from(
    [name.upper() for name in Description.model_fields if name != "extends"]
    + [
        "ROWS",
        "css",
        "node",
        "then",
        "filter",
        "between",
        "0.1",
        "auto",
        "http://a.example/",
        "(",
        "1",
        "",
    ]
)
VALUES = st.recursive(
    WORDS | st.none(), lambda inner: st.lists(inner, max_size=3) | st.dictionaries(WORDS, inner)
)


@given(st.dictionaries(WORDS, VALUES, max_size=2), VALUES)
def test_any_mapping_is_a_description_or_a_clear_refusal(keys, rule):
    for mapping in (keys, {"POLICY": {".": {"name": rule}}}, {"NEXT": [["a", rule]]}):
        try:
            assert isinstance(load_description(mapping), Description)
        except InputError as refusal:
            assert "\n" not in str(refusal)


def test_the_catalog_takes_ids_and_paths(tmp_path):
    for name in ("alpha.yaml", "beta.yml", "description.schema.json"):
        (tmp_path / name).write_text(GOOD)
    catalog = Catalog(tmp_path)
    assert list(catalog.select()) == ["alpha", "beta"]
    assert list(catalog.select(f"beta, {tmp_path / 'alpha.yaml'}")) == ["beta", "alpha"]
    with pytest.raises(InputError, match="did you mean alpha"):
        catalog.select("alhpa")


def test_no_descriptions_says_how_to_make_one(tmp_path):
    with pytest.raises(InputError, match=r"`sitespiders learn .*`sitespiders gendesc"):
        Catalog(tmp_path).select()


def test_the_published_schema_is_the_model_s():
    assert (DESCRIPTIONS / "description.schema.json").read_text() == build_json_schema(), (
        "make schema"
    )


@pytest.mark.parametrize("path", sorted(DESCRIPTIONS.glob("*/*.yaml")), ids=lambda path: path.stem)
def test_the_schema_accepts_every_shipped_description(path):
    jsonschema.validate(YAML(typ="safe").load(path), json.loads(build_json_schema()))


@pytest.mark.parametrize(
    "mistake", [{"TIMOUT": 3}, {"METHOD": "PUT"}, {"POLICY": {".": {"name": {"cs": "a"}}}}]
)
def test_the_schema_refuses_a_mistake(mistake):
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate(YAML(typ="safe").load(GOOD) | mistake, json.loads(build_json_schema()))


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        *[("prcie", "price"), ("Prices", "price"), ("Regular price", "regular_price")],
        *[("availabilty", "availability"), ("ulr", "url"), ("ROW", "ROWS"), ("nmae", None)],
        *[("Colour", None), ("size", None), ("Stock note", None), ("rating", None)],
    ],
)
def test_a_near_miss_of_a_field_loads_with_a_hint(written, meant):
    policy = {"name": {"css": "a"}, written: {"css": "b"}}
    description = load_description({"QHANDL": "https://shop.example/", "POLICY": {".": policy}})
    assert description.own_fields == [written]
    hints = [
        warning.partition("did you mean ")[2].split("?")[0] for warning in description.warnings
    ]
    assert hints == ([meant] if meant else [])
