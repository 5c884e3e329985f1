from urllib.parse import urljoin

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sitespiders.urls import (
    absolute_url,
    address_key,
    clean_url,
    redact_addresses,
    registered_domain,
    site_and_port,
    unwrap_redirect,
)


@pytest.mark.parametrize(
    ("query", "kept"),
    [
        ("?utm_source=a&UTM_x=b&ref=c&psc=1&gclid=d&fbclid=e&msclkid=f", ""),
        ("?variant=1&c=a&c=b&th=1&reference=2#red", "?variant=1&c=a&c=b&th=1&reference=2#red"),
        ("?q=a%20b+c&ref=x&empty=#x", "?q=a%20b+c&empty=#x"),
    ],
)
def test_only_tracking_parameters_go(query, kept):
    assert clean_url(f"https://me:pw@a.example/p{query}") == f"https://a.example/p{kept}"


@pytest.mark.parametrize(
    "link",
    [
        "https://a.example/ads/click?ad=A7&url=%2Fp%2F1%3Fsize%3D2",
        "https://a.example/sspa/click?spc=MTo4&url=%252Fp%252F1%253Fsize%253D2",
        "https://a.example/r?u=/p/1%3Fsize%3D2&from=/find",
        "https://a.example/leave?target=https%3A%2F%2Fa.example%2Fp%2F1%3Fsize%3D2",
        "https://ads.b.example/v1?to=https://a.example/out?url=/p/1%253Fsize%253D2",
    ],
)
def test_a_redirect_link_gives_its_target(link):
    assert unwrap_redirect(link) == "https://a.example/p/1?size=2"


@pytest.mark.parametrize(
    "link",
    [
        "/p/1?url=/find",
        "/lamp?return=/find",
        "/index.php?url=/p/1",
        "/item?id=1&url=/a",
        "/go?id=7",
    ],
)
def test_other_links_that_hold_an_address_stay(link):
    assert unwrap_redirect(f"https://a.example{link}") == f"https://a.example{link}"


@pytest.mark.parametrize(
    ("one", "other", "is_same"),
    [
        ("/p/lamp?q=lamp&position=3", "/p/lamp/", True),
        ("/dp/B01/ref=sr_1_4?qid=17&sr=8-4&keywords=lamp", "/dp/B01", True),
        ("/p/1;jsessionid=A1?b=2&a=1", "/p/1?a=1&b=2&searchId=x#position=2", True),
        ("/click?ad=1", "/click?ad=2", True),
        ("/p/arc-9?index=1&list=sale&aff_id=3&click_sum=c1", "/p/arc-9?tracking=r2", True),
        ("/item.php?id=7&sid=kqx0&cmp=w1", "/item.php?id=7", True),
        ("/item.php?id=7&sid=1", "/item.php?id=7&sid=2", False),
        ("/item-page.php?hash=a1", "/item-page.php?hash=b2", False),
        ("/view?ad_id=1", "/view?ad_id=2", False),
        ("/?q=product/1", "/?q=product/2", False),
        ("/p/pads?position=front", "/p/pads?position=rear", False),
        ("/p/1#/size-s", "/p/1#/size-m", False),
    ],
)
def test_an_address_is_known_by_what_names_the_offer(one, other, is_same):
    assert (
        address_key(f"http://a.example{one}") == address_key(f"https://www.a.example{other}")
    ) == is_same


@given(st.lists(st.sampled_from([*"/?&=#%[", "url=", "click", "%2F", "http://", "é"]), max_size=9))
def test_any_link_has_an_address_that_its_target_shares(parts):
    link = "https://a.example/" + "".join(parts)
    assert address_key(link) == address_key(unwrap_redirect(link))


def test_a_message_loses_logins_and_keys_and_keeps_its_punctuation():
    text = "https://me:it's@a.example/?q=a&apiKey=1&sortKey=b: failed ('http://a.example/?pw=2')"
    expected = "https://a.example/?q=a&sortKey=b: failed ('http://a.example/')"
    assert redact_addresses(text) == expected


def test_www_and_the_scheme_make_no_other_site():
    assert site_and_port("http://WWW.a.example/") == site_and_port("https://a.example:443/x")
    assert site_and_port("https://m.a.example/") != site_and_port("https://a.example/")


@given(
    st.lists(st.sampled_from(["/", ".", "..", "a", "?b=1", "#c", "http://o.example"]), max_size=6)
)
def test_links_resolve_as_in_the_standard_library(parts):
    base, link = "https://a.example/x/y?z=1", "".join(parts)
    resolved = absolute_url(base, link)
    assert resolved is None or urljoin(base, resolved) == urljoin(base, urljoin(base, link))


@pytest.mark.parametrize(
    ("host", "domain"),
    [
        ("search.shop.co.uk", "shop.co.uk"),
        ("www.m.shop.de:8080", "shop.de"),
        ("lamps.myshopify.com", "lamps.myshopify.com"),
        ("search.shop.example", "shop.example"),
        ("127.0.0.1", "127.0.0.1"),
        ("localhost", "localhost"),
    ],
)
def test_a_hosts_owner(host, domain):
    assert registered_domain(f"https://{host}/a") == domain
