from urllib.parse import urljoin

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sitespiders.urls import absolute_url, clean_url, registered_domain, site_and_port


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
