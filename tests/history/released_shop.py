"""The shop behind released_sqlite.sql and released_postgres.sql.

Release 820b53a ran `watch` on WATCHES against days 0 and 1 of it, at ORIGIN, and the files are the
dumps of what it stored.
"""

import json

ORIGIN = "http://127.0.0.1:47811"
DESCRIPTION = """\
QHANDL: {origin}/find
KEY: q
CURRENCY: GBP
DELAY: 0
POLICY:
  /find:
    ROWS: {{css: li}}
    name: {{css: a}}
    url: {{css: "a::attr(href)"}}
    price: {{css: b}}
    sku: {{css: i}}
    seller: {{css: u}}
"""
WATCHES = """\
watches:
  - {{query: lamp, sites: shop.yaml, under: 50, drop: 10%}}
  - {{url: "{origin}/router", back_in_stock: true}}
"""


def build_routes(day, **prices):
    """Each row stands for one way in which that release told offers apart, or failed to."""
    rows = {
        "plain": ("Arc Lamp", "/p/1", [45, 40][min(day, 1)], ""),
        "advert": ("Arc Lamp", f"/ads/click?ad=A{day}&url=%2Fp%2F1", [45, 40][min(day, 1)], ""),
        "token": ("Desk Lamp", f"/itm/2?hash=item9f{day}c", 30, "<i>D-2</i>"),
        "ranked": ("Floor Lamp", f"/p/floor-lamp?position={day + 1}", 35, ""),
        "dear_twin": ("Twin Lamp", "/p/4", 48, ""),
        "cheap_twin": ("Twin Lamp", "/p/4", 28, ""),
        "resold": ("Arc Lamp", "/p/1", 44, "<u>Bo</u>"),
        "titled": ("SALE " * (day == 1) + "Wall Lamp", "/p/5", 25, ""),
        "used": ("Refurbished Oak Lamp", "/p/6", 60, ""),
    } | ({"gone": ("Gone Lamp", "/p/7", 20, "")} if day == 0 else {})
    shown = [
        f'<li><a href="{link}">{name}</a> <b>£{prices.get(key, price)}.00</b> {more}</li>'
        for key, (name, link, price, more) in rows.items()
    ]
    offer = {"@type": "Offer", "availability": "OutOfStock"}
    if "router" in prices:
        offer |= {"availability": "InStock", "price": prices["router"], "priceCurrency": "GBP"}
    markup = {"@context": "https://schema.org", "@type": "Product", "name": "Router", "sku": "R1"}
    return {
        "/find": f"<ul>{''.join(shown[:: -1 if day > 1 else 1])}</ul>",
        "/router": '<h1>Router</h1><script type="application/ld+json">'
        f"{json.dumps(markup | {'offers': offer})}</script>",
    }
