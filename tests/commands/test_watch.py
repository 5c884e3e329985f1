import json

from sitespiders.history.alerts.watch_list import Watch
from sitespiders.history.location import get_history_url
from sitespiders.history.store import load_price_histories
from sitespiders.runner.configuration import load_settings
from sitespiders.workflows.watch import WatchRun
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

    current = {each.offer.name: each.current for each in load_price_histories(get_history_url({}))}
    assert current == {"Acme Kettle": 45, "Toaster": 60, noise[0][0]: None, "Mug": None}


def test_a_row_whose_own_page_fails_is_no_new_offer_and_no_new_alert(serve, tmp_path, capsys):
    shop = serve({"/search": listing([("Acme Kettle", 45)]), "/11": "<p>Item <i>K-1</i></p>"})
    details = "  /11: {sku: {css: i}}\nNEXT: [[search, /11]]\n"
    (tmp_path / "shop.yaml").write_text(DESCRIPTION.format(shop=shop.url) + details)
    watch = Watch(query="kettle", sites=[str(tmp_path / "shop.yaml")], under="50")
    url = get_history_url({})
    quick = {"HTTPCACHE_ENABLED": False, "RETRY_ENABLED": False, "HISTORY_URL": url}
    settings = load_settings({"ALLOW_PRIVATE": "127.0.0.1"} | quick)

    WatchRun(url, settings).check(watch)
    shop.routes["/11"] = Reply("down", 500)
    WatchRun(url, settings).check(watch)

    assert capsys.readouterr().out.count("under €50.00") == 1
    assert [each.offer.sku for each in load_price_histories(url)] == ["K-1"]
