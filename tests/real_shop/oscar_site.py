"""A django-oscar shop with its stock templates and invented goods, on loopback.

Run it with the Python of its own environment: `oscar_site.py PORT [FOLDER]`. It fills a new
database, prints its address and serves until it is stopped.
"""

import sys
from contextlib import suppress
from decimal import Decimal
from pathlib import Path
from tempfile import TemporaryDirectory

import django
import oscar
from django.apps import apps
from django.conf import settings
from django.contrib.sitemaps import GenericSitemap
from django.contrib.sitemaps.views import sitemap
from django.core.management import call_command
from django.core.servers import basehttp
from django.db import transaction
from django.http import HttpResponse
from django.urls import include, path
from oscar import defaults

CUSTOMER = {"email": "buyer@trade.example", "password": "marmalade-47"}
TRADE_SHARE = Decimal("0.8")
MUGS = 43
# Title, price and number in stock; or title and variants.
KETTLES = [
    ("Fenwold Steel Kettle 1.7 L", "36.00", 5),
    ("Hale & Daughter's Copper Kettle", "1249.00", 2),
    ("Tarn Glass Kettle", "22.00", 0),
    ("Orrin Travel Kettle", "18.50", 8),
    ("Canteen Kettle 20 L", None, 0),
    ("Aldous Pouring Kettle", [("Black", "41.00", 3), ("Brass", "58.00", 3)]),
]

urlpatterns = []


def configure(folder):
    contrib = "django.contrib"
    processors = [
        "django.template.context_processors.request",
        "django.template.context_processors.i18n",
        f"{contrib}.auth.context_processors.auth",
        f"{contrib}.messages.context_processors.messages",
        "oscar.apps.search.context_processors.search_form",
        "oscar.core.context_processors.metadata",
    ]
    own = {
        "SECRET_KEY": "only-for-loopback",
        "ALLOWED_HOSTS": ["127.0.0.1"],
        "ROOT_URLCONF": __name__,
        "INSTALLED_APPS": [*oscar.INSTALLED_APPS, f"{contrib}.sitemaps", "sorl.thumbnail"],
        "SITE_ID": 1,
        "LANGUAGE_CODE": "en-gb",
        "STATIC_URL": "/static/",
        "MEDIA_URL": "/media/",
        "MEDIA_ROOT": folder / "media",
        "OSCAR_SHOP_NAME": "The Scullery",
        "DATABASES": {
            "default": {
                "ENGINE": "django.db.backends.sqlite3",
                "NAME": folder / "shop.sqlite",
                "OPTIONS": {"init_command": "PRAGMA synchronous=OFF", "timeout": 30},
            }
        },
        "HAYSTACK_CONNECTIONS": {
            "default": {
                "ENGINE": "haystack.backends.whoosh_backend.WhooshEngine",
                "PATH": str(folder / "index"),
            }
        },
        "AUTHENTICATION_BACKENDS": ["oscar.apps.customer.auth_backends.EmailBackend"],
        "PASSWORD_HASHERS": [f"{contrib}.auth.hashers.MD5PasswordHasher"],  # the quickest
        "MIDDLEWARE": [
            f"{contrib}.sessions.middleware.SessionMiddleware",
            "django.middleware.common.CommonMiddleware",
            "django.middleware.csrf.CsrfViewMiddleware",
            f"{contrib}.auth.middleware.AuthenticationMiddleware",
            f"{contrib}.messages.middleware.MessageMiddleware",
            "oscar.apps.basket.middleware.BasketMiddleware",
        ],
        "TEMPLATES": [
            {
                "BACKEND": "django.template.backends.django.DjangoTemplates",
                "APP_DIRS": True,
                "OPTIONS": {"context_processors": processors},
            }
        ],
    }
    of_oscar = {name: getattr(defaults, name) for name in dir(defaults) if name.isupper()}
    settings.configure(**of_oscar | own)
    django.setup()


def create_tables():
    """Build them straight from the models, which takes a tenth of the migrations' time."""
    settings.MIGRATION_MODULES = {app.label: None for app in apps.get_app_configs()}
    call_command("migrate", run_syncdb=True, verbosity=0)


@transaction.atomic
def fill_shelves(host):
    from oscar.apps.catalogue.categories import create_from_breadcrumbs

    def create(model, **fields):
        return apps.get_model(model).objects.create(**fields)

    def add_stock(product, price, count):
        sku = f"SC-{product.pk:03}"
        fields = {"partner_sku": sku, "price": price, "num_in_stock": count}
        create("partner.StockRecord", product=product, partner=supplier, **fields)

    def add_product(category, title, **fields):
        product = create("catalogue.Product", title=title, product_class=kitchenware, **fields)
        product.categories.add(category)
        return product

    apps.get_model("sites.Site").objects.update(domain=host)
    apps.get_model("auth.User").objects.create_user("buyer", **CUSTOMER)
    supplier = create("partner.Partner", name="Warehouse")
    kitchenware = create("catalogue.ProductClass", name="Kitchenware")
    cups, boiling = map(create_from_breadcrumbs, ("Cups", "Boiling"))
    for number in range(1, MUGS + 1):
        mug = add_product(cups, f"Brindle Mug No. {number}")
        add_stock(mug, 6 + Decimal(number) / 4, count=0 if number % 10 == 0 else 12)
    add_stock(add_product(cups, "Speckled Mug"), "5.00", count=1)
    for title, *terms in KETTLES:
        if isinstance(variants := terms[0], list):
            parent = add_product(boiling, title, structure="parent")
            for colour, *own_terms in variants:
                fields = {"title": f"{title}, {colour}", "structure": "child", "parent": parent}
                add_stock(create("catalogue.Product", **fields), *own_terms)
        elif (kettle := add_product(boiling, title)) and terms[0]:
            add_stock(kettle, *terms)
    kettle = apps.get_model("catalogue.Product").objects.get(title=KETTLES[0][0])
    review = {"score": 5, "title": "Quick", "body": "It boils.", "status": 1}
    create("reviews.ProductReview", product=kettle, name="A guest", **review)


def give_trade_prices():
    """Let a customer who has signed in pay less, by a pricing strategy of Oscar's."""
    from oscar.apps.partner import strategy

    class Trade(strategy.Default):
        def pricing_policy(self, product, stockrecord):
            price = super().pricing_policy(product, stockrecord)
            if price.exists and self.user:
                price.excl_tax = round(price.excl_tax * TRADE_SHARE, 2)
            return price

    strategy.Selector.strategy = lambda self, request=None, **_: Trade(request)


def add_routes(host):
    products = apps.get_model("catalogue.Product").objects.browsable()
    sitemaps = {"products": GenericSitemap({"queryset": products}, protocol="http")}
    robots = f"User-agent: *\nDisallow: /basket/\nSitemap: http://{host}/products.xml\n"
    urlpatterns[:] = [
        path("robots.txt", lambda request: HttpResponse(robots, content_type="text/plain")),
        path("products.xml", sitemap, {"sitemaps": sitemaps}),
        path("i18n/", include("django.conf.urls.i18n")),
        path("", include(apps.get_app_config("oscar").urls[0])),
    ]


def serve(port, folder):
    server = basehttp.ThreadedWSGIServer(("127.0.0.1", port), basehttp.WSGIRequestHandler)
    host = f"127.0.0.1:{server.server_port}"
    configure(folder)
    create_tables()
    fill_shelves(host)
    give_trade_prices()
    add_routes(host)
    call_command("update_index", verbosity=0)
    server.set_app(basehttp.get_internal_wsgi_application())
    print(f"http://{host}", flush=True)
    with suppress(KeyboardInterrupt):
        server.serve_forever()


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        serve(int(sys.argv[1]), Path(sys.argv[2] if sys.argv[2:] else scratch))
