import json
from urllib.parse import parse_qsl

import pytest

from sitespiders import load_description
from sitespiders.demo import running_shops
from tests.crawls import ask
from tests.loopback import Reply
from tests.workflows.shops import FORM, STOCK, WALL, Shop, cards, page

NAMES = sorted(name for name, _ in STOCK)
OPENSEARCH = """<OpenSearchDescription xmlns="http://a9.com/-/spec/opensearch/1.1/">
<Url type="application/rss+xml" template="/feed?q={searchTerms}"/>
<Url type="text/html" template="/search?q={searchTerms}&amp;page={startPage?}"/>
</OpenSearchDescription>"""
ACTION = {"@type": "SearchAction", "target": {"urlTemplate": "/search?q={search_term_string}"}}


@pytest.mark.parametrize("query", ["ssd", "*"], ids=["one page", "several pages"])
def test_each_demo_shop_is_learnt_from_its_home_page_with_its_paging(command, folder, query):
    with running_shops(free_ports=True) as shops:
        for site, url in shops.urls.items():
            result = command("learn", url, "--query", query, "--name", site)
            assert result.code == 0, result.err
            assert ("add TAX" in result.err) == (site == "cratewise")
            if site == "cratewise":
                with (folder / "cratewise.yaml").open("a") as file:
                    file.write("TAX: 20\n")
            found = ask(folder / f"{site}.yaml", "*").offers
            true = shops.true_offers("*", site)
            assert {(o.url, o.name, o.price) for o in found} == {
                (o.url, o.name, o.price) for o in true
            }
    assert command("verify").code == 0


def test_a_javascript_shop_is_learnt_with_its_more_button(command, folder, chromium):
    with running_shops(free_ports=True, javascript=True) as shops:
        url = f"{shops.urls['glimmerbox']}find?q=*"
        assert command("learn", url, "--render", "--name", "shop").code == 0
    assert load_description(folder / "shop.yaml").render.more == ".more"
    assert command("verify").code == 0


def test_the_real_command_learns_reports_and_never_overwrites_unasked(cli, serve, command, folder):
    server = serve(Shop().routes)
    result = cli("learn", f"{server.url}/search?q=kettle&utm_source=x", "-s", "DOWNLOAD_DELAY=0")
    [file] = folder.glob("*.yaml")
    assert result.returncode == 0
    assert all(part in result.stdout for part in (STOCK[0][0], "£19.05", "(sure)", file.name))
    assert file.read_text().startswith("# yaml-language-server")
    assert load_description(file).param == []

    file.write_text("mine")
    server.visits.clear()
    again = command("learn", server.url, "--query", "kettle")
    assert (again.code, file.read_text(), server.visits) == (2, "mine", [])
    assert command("learn", server.url, "--query", "kettle", "--force").code == 0
    assert ask(file).names == NAMES


@pytest.mark.parametrize(
    "head",
    [
        f'<script type="application/ld+json">{json.dumps({"potentialAction": [ACTION]})}</script>',
        '<link rel="search" type="application/opensearchdescription+xml" href="/open.xml">',
    ],
)
def test_a_declared_search_is_used_where_the_form_leads_nowhere(serve, command, folder, head):
    newsletter = '<form method="post" action="/newsletter"><input name="text"></form>'
    broken = '<form action="/gone"><input type="search" name="q"></form>'
    xml = Reply(OPENSEARCH.encode(), headers={"Content-Type": "application/xml"})
    server = serve(Shop().routes | {"/": page(newsletter + broken, head), "/open.xml": xml})
    server.routes["/gone"] = page(cards([(f"Sofa {name[:5]}", price) for name, price in STOCK]))
    assert command("learn", server.url, "--query", "kettle", "--name", "shop").code == 0
    assert ask(folder / "shop.yaml").names == NAMES
    assert all(visit.method == "GET" for visit in server.visits)


def test_a_post_form_is_sent_in_the_pages_charset(serve, command, folder):
    def latin(content):
        return Reply(
            page(content).encode("latin-1"),
            headers={"Content-Type": "text/html; charset=iso-8859-1"},
        )

    def results(visit):
        sent = dict(parse_qsl(visit.body.decode(), encoding="latin-1"))
        is_right = sent == {"shop": "7", "was": "crème"}
        return latin(cards([(f"{n} crème", p) for n, p in STOCK]) if is_right else "No results")

    form = """<form method=post action=/suche><input type=hidden name=shop value=7>
        <input type=hidden name=csrf_token value=abc><input name=was></form>"""
    server = serve({"/": latin(form), "/suche": results})
    assert command("learn", server.url, "--query", "crème", "--name", "shop").code == 0
    assert ask(folder / "shop.yaml", "crème").names == [f"{name} crème" for name in NAMES]


def test_a_search_that_needs_a_session_is_said_to(serve, command, folder):
    form = (
        '<form action="/search"><input name="q"><input type="hidden" name="token" value="t"></form>'
    )
    home = Reply(page(form), headers={"Set-Cookie": "session=1"})
    server = serve({"/": home, "/search": Reply("Forbidden", 403)})
    result = command("learn", server.url, "--query", "kettle")
    assert (result.code, folder.exists()) == (1, False)
    assert "session" in result.err


def test_an_api_is_paged_by_number(serve, command, folder):
    def api(visit):
        start = int(visit.params.get("offset", 0))
        rows = [{"title": n, "price": p, "url": f"/p/{n[:3]}"} for n, p in STOCK]
        return {"items": rows[start : start + 5]}

    server = serve({"/api": api})
    assert command("learn", f"{server.url}/api?q=kettle&offset=0", "--name", "api").code == 0
    assert ask(folder / "api.yaml").names == NAMES


def test_a_category_without_a_query_becomes_a_catalogue(serve, command, folder):
    server = serve({"/c/kitchen": page(FORM + cards())})
    assert command("learn", f"{server.url}/c/kitchen?page=3", "--name", "shop").code == 0
    assert load_description(folder / "shop.yaml").qhandl == f"{server.url}/c/kitchen"
    assert ask(folder / "shop.yaml", "glass kettles").names == [n for n in NAMES if "glass" in n]


def test_an_example_settles_which_price_is_meant(serve, command, folder):
    card = (
        '<li><a href="/p/{n}">{name}</a> <b class="a">£{price}</b> <b class="b">£1{price}</b></li>'
    )
    server = serve({"/search": page(cards(card=card))})
    example = ["--example", f"name={STOCK[0][0]}", "--example", "price=119.05"]
    assert command("learn", f"{server.url}/search?q=kettle", "--name", "s", *example).code == 0
    assert [str(offer.price) for offer in ask(folder / "s.yaml").offers] == [
        f"1{p}" for _, p in STOCK
    ]


def test_a_saved_page_is_learnt_offline(command, folder, tmp_path):
    saved = tmp_path / "My page.html"
    saved.write_text(
        page(cards(), '<link rel="canonical" href="https://www.pots.example/s/kettle">')
    )
    assert command("learn", saved).code == 0
    assert (
        load_description(folder / "pots.example.yaml").qhandl
        == "https://www.pots.example/s/{query}"
    )

    saved.write_text(page(cards()))
    assert "Put the shop's search address in QHANDL" in command("learn", saved).err
    assert load_description(folder / "My-page.yaml").name == "My page"
    assert command("verify").code == 0


@pytest.mark.parametrize(
    ("routes", "arguments", "cause"),
    [
        ({}, [], "add --query"),
        ({}, ["--query", "unicorn"], "no results"),
        ({}, ["--query", "kettle", "--example", "9.99"], "FIELD=VALUE"),
        ({"/": WALL}, ["--query", "kettle"], "bot wall"),
        ({"/": page("<p>Hello</p>")}, ["--query", "kettle"], "has no search"),
        ({"/search": page("<script src=/a.js></script>")}, ["--query", "kettle"], "--render"),
        ({"/robots.txt": "User-agent: *\nDisallow: /search"}, ["--query", "kettle"], "robots.txt"),
    ],
)
def test_nothing_is_written_where_nothing_is_learnt(
    serve, command, folder, routes, arguments, cause
):
    result = command("learn", serve(Shop().routes | routes).url, *arguments)
    assert result.code
    assert cause in result.err
    assert not folder.exists()
