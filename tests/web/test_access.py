"""Who is let in."""

import pytest

CLICK = {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-User": "?1", "Sec-Fetch-Dest": "document"}


def test_without_a_token_only_this_machines_own_pages(install, start):
    shop, client = install("alder"), start()
    for headers in (
        {"Host": "shop.example"},
        {"Host": "localhost.shop.example"},
        {"Host": "["},
        {"Origin": "https://shop.example"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site"},
        {"Sec-Fetch-Site": "same-site"},
    ):
        for path in ("/api/search?q=kettle", "/?q=kettle"):
            response = client.get(path, headers=headers)
            assert response.status_code == 403
            assert "alder" not in response.text
    assert client.get("/api/search?q=kettle", headers=CLICK).status_code == 403
    assert not shop.visits
    for headers in ({"Host": "localhost:8700"}, {"Host": "[::1]:8700"}, CLICK):
        assert "alder" in client.get("/", headers=headers).text


@pytest.mark.parametrize("path", ["/", "/api/sites", "/openapi.json"])
def test_a_token_guards_every_route(install, start, path):
    install("alder")
    client = start(token="sesame")
    for given in (b"", b"Bearer", b"Bearer sesam", b"Bearer \xe9", b"sesame"):
        response = client.get(path, headers={"Authorization": given})
        assert response.status_code == 401
        assert "alder" not in response.text
    response = client.get(path, headers={"Authorization": "Bearer sesame", "Host": "prices.lan"})
    assert response.status_code == 200
    assert "default-src 'none'" in response.headers["Content-Security-Policy"]


def test_a_failed_sign_in_names_no_shop(install, start):
    install("alder")
    install("birch")
    client = start(token="sesame")
    responses = [
        client.post("/", content="token=wrong"),
        client.post("/", content="x" * 5000),
        client.post("/", content="token=sesame", headers={"Sec-Fetch-Site": "cross-site"}),
        client.get("/nowhere"),
    ]
    assert [response.status_code for response in responses] == [401, 413, 403, 401]
    assert not any("alder" in response.text or response.cookies for response in responses)
