"""A shop with trade prices behind a sign-in, and a token that its search needs."""

from urllib.parse import parse_qsl

from tests.crawls import listing, shop
from tests.loopback import Reply

PASSWORD = "HUSH &é1"
FORM = """<form id="in" method="post" action="/session"><input type="hidden" name="t" value="k3">
<input name="user"><input type="password" name="pw"><button>Sign in</button></form>"""
SIGN_OUT = '<a class="out" href="/logout">Sign out</a>'


class TradeShop:
    """Each session gives `lasts` pages. After that, `lapsed(visit)` is the answer."""

    def __init__(self, serve, lasts=100, lapsed=None):
        self.lasts, self.sessions, self.attempts = lasts, [], 0
        self.lapsed = lapsed or (lambda visit: Reply("", 302, {"Location": "/login?next=1"}))
        routes = {"/login": FORM, "/session": self.sign_in, "/": self.home}
        pages = dict.fromkeys(["/search", "/p/a", "/p/b"], self.page)
        self.server = serve(routes | pages)
        self.url = self.server.url

    def describe(self, **keys):
        fields = {"user": "me", "pw": "{secret:password}"}
        steps = [
            {"url": "/login", "form": {"css": "#in"}, "fields": fields, "expect": {"css": "a.out"}},
            {"url": f"{self.url}/", "keep": {"token": {"css": "meta[name=csrf]::attr(content)"}}},
        ]
        sent = {"HEADERS": {"X-Token": "{token}"}, "PARAM": {"t": "{token}"}, "DELAY": 0}
        return shop(self.server, SESSION=steps, NEXT=[["/search", "page=2"]], **sent) | keys

    def sign_in(self, visit):
        self.attempts += 1
        if dict(parse_qsl(visit.body.decode())) != {"t": "k3", "user": "me", "pw": PASSWORD}:
            return f"<p>Wrong password</p>{FORM}"
        self.sessions.append(self.lasts)
        cookie = f"sid={len(self.sessions) - 1}; Path=/"
        return Reply("", 303, {"Set-Cookie": cookie, "Location": "/"})

    def home(self, visit):
        return f'<meta name="csrf" content="{self.token(visit)}">{SIGN_OUT}'

    def token(self, visit):
        return f"KEPT{(visit.headers['Cookie'] or '').removeprefix('sid=')}x"

    def page(self, visit):
        token, number = self.token(visit), (visit.headers["Cookie"] or "").removeprefix("sid=")
        tokens = {visit.headers["X-Token"], visit.params.get("t", token)}
        if not (number and self.sessions[int(number)] and tokens == {token}):
            return self.lapsed(visit)
        self.sessions[int(number)] -= 1
        if visit.path != "/search":
            return f'<title>Tea</title>{SIGN_OUT}<h1>Tea</h1><p class="price">$7.00</p>'
        query, is_last = visit.params["q"], "page" in visit.params
        onward = "" if is_last else f'<a href="/search?q={query}&t={token}&page=2">Next</a>'
        page = listing(query + "12"[is_last], after=SIGN_OUT + onward)
        return page.replace('">', f'?t={token}">', 1)
