import json

from sitespiders.history.location import get_history_url
from sitespiders.history.store import load_price_histories
from tests.loopback import Reply

DESCRIPTION = """\
QHANDL: {shop}/search
KEY: q
DELAY: 0
POLICY:
  search:
    ROWS: {{css: li}}
    name: {{css: a}}
    url: {{css: "a::attr(href)"}}
    price: {{css: b}}
"""
WATCHES = """\
notify: json://127.0.0.1:{port}/hook-t0ken
watches:
  - query: acme kettle
    sites: shop.yaml
    under: 50 EUR
  - url: {shop}/toaster
    drop: 10%
"""


def listing(prices):
    rows = (f'<li><a href="/{len(name)}">{name}</a> <b>€{price}</b></li>' for name, price in prices)
    return f"<ul>{''.join(rows)}</ul>"


def product_page(price):
    offer = {"@type": "Offer", "price": price, "priceCurrency": "EUR"}
    markup = {"@context": "https://schema.org", "@type": "Product", "name": "Toaster"}
    return f'<script type="application/ld+json">{json.dumps(markup | {"offers": offer})}</script>'


def test_three_runs_from_cron(cli, serve, tmp_path):
    noise = [("Filter for Acme Kettle", 5), ("Mug", 3)]
    shop = serve({"/search": listing([("Acme Kettle", 45), *noise]), "/toaster": product_page(80)})
    hook = serve({"/hook-t0ken": "ok"})
    (tmp_path / "lists").mkdir()
    (tmp_path / "lists/shop.yaml").write_text(DESCRIPTION.format(shop=shop.url))
    (tmp_path / "lists/watch.yaml").write_text(WATCHES.format(shop=shop.url, port=hook.server_port))

    def run():
        hook.visits.clear()
        quick = ["-s", "HTTPCACHE_ENABLED=0", "-s", "RETRY_ENABLED=0", "-s", "DOWNLOAD_DELAY=0"]
        done = cli("watch", "lists/watch.yaml", "-L", "DEBUG", *quick)
        assert "t0ken" not in done.stdout + done.stderr
        return done, [json.loads(visit.body)["message"].splitlines()[0] for visit in hook.visits]

    done, sent = run()
    assert (done.returncode, sent) == (0, ["Acme Kettle: under €50.00"]), done.stderr
    assert "€45.00" in done.stdout

    shop.routes |= {"/search": listing([("Acme Kettle", 45)]), "/toaster": product_page(60)}
    hook.routes["/hook-t0ken"] = Reply("down", 500)
    done, sent = run()
    assert (done.returncode, sent) == (1, ["Toaster: down 25% from €80.00"])
    assert "the next run tries again" in done.stderr

    shop.routes = {"/search": Reply("down", 500), "/toaster": Reply("down", 500)}
    hook.routes["/hook-t0ken"] = "ok"
    done, sent = run()
    assert (done.returncode, sent) == (1, ["Toaster: down 25% from €80.00"])
    assert "nothing could be read" in done.stderr

    # Two of three went at once, and no later run has read the shop to agree.
    current = {row.offer.name: row.current for row in load_price_histories(get_history_url({}))}
    assert current == {"Acme Kettle": 45, "Toaster": 60, noise[0][0]: 5, "Mug": 3}


def test_a_row_whose_own_page_fails_is_no_new_offer_and_no_new_alert(serve, tmp_path, cli):
    shop = serve({"/search": listing([("Acme Kettle", 45)]), "/11": "<p>Item <i>K-1</i></p>"})
    details = "  /11: {sku: {css: i}}\nNEXT: [[search, /11]]\n"
    (tmp_path / "shop.yaml").write_text(DESCRIPTION.format(shop=shop.url) + details)
    (tmp_path / "watch.yaml").write_text("watches: [{query: kettle, sites: shop.yaml, under: 50}]")
    command = ("watch", "watch.yaml", "-s", "HTTPCACHE_ENABLED=0", "-s", "RETRY_ENABLED=0")

    first = cli(*command)
    shop.routes["/11"] = Reply("down", 500)
    second = cli(*command)

    assert ("under €50.00" in first.stdout, second.stdout) == (True, "")
    assert [row.offer.sku for row in load_price_histories(get_history_url({}))] == ["K-1"]


def jacket_page(prices):
    variants = [
        {"@type": "Product", "name": f"Trail Jacket - {size}", "size": size, "sku": f"J-{size}"}
        | {"offers": {"@type": "Offer", "price": price, "priceCurrency": "EUR"}}
        for size, price in prices.items()
    ]
    markup = {"@context": "https://schema.org", "@type": "ProductGroup", "name": "Trail Jacket"}
    markup["hasVariant"] = variants
    return f'<script type="application/ld+json">{json.dumps(markup)}</script>'


def test_a_sale_across_watches_is_one_message_and_survives_a_failed_send(cli, serve, tmp_path):
    shop, hook = serve({}), serve({"/hook": "ok"})
    (tmp_path / "watch.yaml").write_text(f"""\
notify: json://127.0.0.1:{hook.server_port}/hook
watches:
  - {{urls: [{shop.url}/a, {shop.url}/b, {shop.url}/gone], variant: M, change: true}}
  - {{url: {shop.url}/a, variant: XM, all_time_low: true}}
  - {{url: {shop.url}/a, variant: xm, all_time_low: true, used: true}}
  - {{url: {shop.url}/a, variant: S, change: true}}
""")

    def run(price):
        pages = {"/a": {"M": price + 5, "XM": price - 10}, "/b": {"M": price, "Mint": price - 20}}
        shop.routes = {path: jacket_page(prices) for path, prices in pages.items()}
        hook.visits.clear()
        done = cli("watch", "watch.yaml", "--fresh", "-s", "DOWNLOAD_DELAY=0")
        assert done.returncode == 1
        assert 'no such variant as "S": the page has "M", "XM"' in done.stderr
        return [json.loads(visit.body) for visit in hook.visits]

    assert run(100) == []
    hook.routes["/hook"] = Reply("down", 500)
    failed = run(80)
    hook.routes["/hook"] = "ok"
    [message] = run(80)
    assert failed == [message]
    assert message["title"] == "2 price alerts at 127.0.0.1"
    assert [alert.splitlines()[0] for alert in message["message"].split("\n\n")] == [
        "Trail Jacket - M: down 20% from €100.00",
        "Trail Jacket - XM: lowest price yet, below €90.00",
    ]
