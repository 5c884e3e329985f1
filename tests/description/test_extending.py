import pytest

from sitespiders import InputError, load_description
from sitespiders.description.catalog import Catalog
from sitespiders.description.search_request import build_search_request
from sitespiders.description.shipped import shipped_folder

BASE = """\
QHANDL: /find
KEY: q
PARAM: {size: 10, sort: new}
POLICY:
  /find: {ROWS: {css: li}, PRODUCT: {css: h2}, price: {css: b}}
"""


@pytest.mark.parametrize(
    ("platform", "own", "address"),
    [
        ("shopify", "https://a.example", "https://a.example/products.json"),
        ("shopify", "https://a.example/en-ca/", "https://a.example/en-ca/products.json"),
        ("shopify", "https://a.example/products.json", "https://a.example/products.json"),
        ("magento", "https://a.example/graphql", "https://a.example/graphql"),
        ("magento", "https://graphql", "https://graphql/graphql"),
        (
            "woocommerce",
            "https://a.example/store",
            "https://a.example/store/wp-json/wc/store/v1/products",
        ),
        (
            "woocommerce",
            "https://a.example/wp-json/wc/store/products",
            "https://a.example/wp-json/wc/store/products",
        ),
        ("woocommerce", "https://a.example/?rest_route=/x", "https://a.example/?rest_route=/x"),
        ("PrestaShop", "https://a.example/", "https://a.example/index.php?controller=search"),
        (
            "prestashop",
            "https://a.example/en/search",
            "https://a.example/en/search?controller=search",
        ),
    ],
)
def test_qhandl_is_the_shops_address_or_the_endpoint_itself(platform, own, address):
    assert load_description({"EXTENDS": platform, "QHANDL": own}).qhandl == address


def test_a_child_changes_single_parameters_and_fields(tmp_path):
    (tmp_path / "bases").mkdir()
    (tmp_path / "bases" / "base.yaml").write_text(BASE)
    (tmp_path / "child.yaml").write_text(
        "extends: bases/base.yaml\nqhandl: https://a.example\nparam: {size: 50}\n"
        "policy: {/find: {name: {css: h3}}}"
    )
    child = load_description(tmp_path / "child.yaml")
    [(_, policy)] = child.policy
    assert build_search_request(child, "x").url == "https://a.example/find?sort=new&size=50&q=x"
    assert {name: rules[0].css for name, rules in policy.items()} == {
        "ROWS": "li",
        "price": "b",
        "name": "h3",
    }


@pytest.mark.parametrize(
    ("child", "parent", "cause"),
    [
        ("EXTENDS: shopfy", "", "did you mean shopify"),
        ("EXTENDS: shopify", "", r"child\.yaml.*QHANDL"),
        ("EXTENDS: base\nQHANDL: https://a.example", "EXTENDS: child", "extends itself"),
        ("EXTENDS: base\nQHANDL: https://a.example", BASE + "DELAY: x", r"base\.yaml:6"),
    ],
)
def test_a_mistake_names_its_own_file(tmp_path, child, parent, cause):
    (tmp_path / "child.yaml").write_text(child)
    (tmp_path / "base.yaml").write_text(parent)
    with pytest.raises(InputError, match=cause):
        load_description(tmp_path / "child.yaml")


def test_a_platform_alone_cannot_be_searched(tmp_path):
    with pytest.raises(InputError, match="needs a QHANDL"):
        Catalog(tmp_path).select(shipped_folder() / "platforms" / "shopify.yaml")
