import pytest
from scrapy.http import HtmlResponse

from sitespiders.outcomes import Status
from sitespiders.page.diagnosis import explain_empty
from sitespiders.page.document import Page
from sitespiders.page.walls import WALLS

LOGIN = "<form><input name=email><input type=password><button>Sign in</button></form>"
NOTICE = "<p>We use cookies to remember you.</p><button>Accept all</button>"
BANNER = f"<div class=cookie-banner>{NOTICE}</div>"
POSTCODE = "<form><input name=postcode><button>Go</button></form>"


def explain(html):
    return explain_empty(Page(HtmlResponse("https://shop.example/", body=html.encode())))


@pytest.mark.parametrize(
    ("html", "kind"),
    [
        (f"<title>Harrow Trade</title><h1>Welcome back</h1>{LOGIN}", "sign in"),
        ("<title>Harrow | Log in</title><form><input name=email></form><p>From £5.00", "sign in"),
        (
            "<h1>Lamps</h1><p>Please <a href=/in>log in</a> to see our prices.</p><ul></ul>",
            "sign in",
        ),
        ("<h1>Anmelden</h1><p>Bitte geben Sie Ihre E-Mail-Adresse ein", "sign in"),
        ('{"message": "Authentication required"}', "sign in"),
        ('{"error": "login_required"}', "sign in"),
        ("<h1>Enter your postcode</h1><input name=pc>", "postcode"),
        (f"<h1>Hello</h1><p>We deliver to most towns.</p>{POSTCODE}", "postcode"),
        ("<title>Search</title><p>Choose a store to see what is on its shelves.", "postcode"),
        ("<h1>Choisissez votre magasin</h1>", "postcode"),
        (f"<title>Before you continue</title>{NOTICE}", "consent"),
        (f"<title>Harrow</title><form action=/consent>{NOTICE}</form>", "consent"),
        (f"<title>Harrow</title><div id=consent-wall><h1>Cookies</h1>{NOTICE}</div>", "consent"),
        ("<p>Wir nutzen Cookies.</p><input type=submit value='Alle akzeptieren'>", "consent"),
        ("<h1>Are you over 18?</h1><button>Yes</button>", "age"),
        ("<h1>You are now in line</h1>", "queue"),
    ],
)
def test_a_wall_is_named(html, kind):
    assert explain(html) == WALLS[kind]


@pytest.mark.parametrize(
    "html",
    [
        f"<h1>Lamps</h1><p>No results.</p>{LOGIN}{POSTCODE}{BANNER}",
        f"<header><a href=/in>Sign in</a>{LOGIN}{POSTCODE}</header><h1>Lamps</h1>",
        f"<div class=login-dropdown>{LOGIN}</div><h1>Lamps</h1><p>Try other words",
        f"<h1>Search results</h1>{LOGIN}",
        f"<h1>Lamps</h1>{BANNER}",
        f"<div>{NOTICE}</div><ul></ul>",
        f"<div class=modal><h1>We value your privacy</h1>{NOTICE}</div><h1>Lamps</h1>",
        "<title>Search: waiting room chairs</title><p>Try other words",
        "<a href=/in>Sign in</a> <a href=/privacy>Cookie settings</a><ul></ul>",
        '{"items": [], "message": "Sign in to see more"}',
        '{"total": 0, "message": "done"}',
        '{"message": "No products found"}',
    ],
)
def test_an_ordinary_empty_page_is_no_wall(html):
    assert explain(html).status == Status.NO_RESULTS


def test_a_banner_does_not_make_an_empty_shell_a_page_without_results():
    banner = BANNER.replace("you.", "you, " + "and to measure what you like, " * 4)
    assert "RENDER" in explain(f"<div id=app></div>{banner}<script src=a.js></script>").cause


def test_a_page_at_a_sign_in_address_is_a_wall_whatever_it_says():
    body = b"<a href=/sso>Continue with your company account</a>"
    page = Page(HtmlResponse("https://shop.example/account/login?next=/find", body=body))
    assert explain_empty(page) == WALLS["sign in"]
