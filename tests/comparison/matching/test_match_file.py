import pytest

from sitespiders import InputError, Offer
from sitespiders.comparison.matching import group_offers, load_overrides

GTIN = "4006381333931"
OFFERS = [
    Offer(site="a", url="https://a.example/1", name="Brewick K170 Kettle", sku="010", gtin=GTIN),
    Offer(site="b", url="https://b.example/1", name="Brewick K170 Kettle", gtin=GTIN),
    Offer(site="c", url="https://c.example/1", name="Brewick K170 Kettle"),
    Offer(site="d", url="https://d.example/1", name="Théière électrique", gtin="0036000291452"),
]


@pytest.fixture
def load(tmp_path):
    def load(text, encoding="utf-8"):
        (tmp_path / "matches.yaml").write_bytes(text.encode(encoding))
        return load_overrides(tmp_path / "matches.yaml")

    return load


def sites(overrides):
    return [
        "".join(offer.site for offer in group.offers) for group in group_offers(OFFERS, overrides)
    ]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_same_outweighs_titles_and_gtins(load, encoding):
    text = "Same:\r\n- - {site: a, SKU: 010}\r\n  - {site: d, name: THÉIÈRE électrique}\r\n"
    overrides = load(text, encoding)
    assert sites(None) == ["abc", "d"]
    (group, *_) = group_offers(OFFERS, overrides)
    assert {"a", "b", "d"} <= {offer.site for offer in group.offers}
    assert "listed as the same in your match file" in group.reasons


def test_different_outweighs_a_gtin_and_a_chain(load):
    overrides = load("different:\n- [https://a.example/1, https://b.example/1]")
    assert not any({"a", "b"} <= set(group) for group in sites(overrides))


def test_a_pasted_url_may_carry_tracking_and_a_fragment(load):
    text = "different:\n- - https://c.example/1?utm_source=x#reviews\n  - https://a.example/1"
    assert sites(load(text)) == ["ab", "c", "d"]


def test_offers_that_are_not_in_this_run_are_passed_over(load):
    assert sites(load("same:\n- [https://d.example/1, https://gone.example/]")) == ["abc", "d"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("sane: []", ":1: .*did you mean same"),
        ("same:\n- [https://a.example/1]", ":2: .*two offers or more"),
        ("same:\n- https://a.example/1\n- https://b.example/1", ":2: .*list of offers"),
        ("same:\n- - https://a.example/1\n  - kettle", ":3: .*'kettle' is not a URL"),
        ("same:\n- - https://a.example/1\n  - {sku: 1}", ":3: .*site with sku or name"),
        (
            "same:\n- [http://a/, http://b/]\n- [http://b/, http://c/]\n"
            "different:\n- [http://a/, http://c/]",
            ":5: .*also listed as the same",
        ),
    ],
)
def test_mistakes_are_named_with_their_line(load, text, message):
    with pytest.raises(InputError, match=f"matches.yaml{message}"):
        load(text)
