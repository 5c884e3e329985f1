import pytest
from scrapy.http import HtmlResponse

from sitespiders.page.truncation import ENDS_EARLY, ENDS_OPEN, detect_break

ROWS = '<ul><li><a href="/p/1">Lamp</a> <span>£129<sup>99</sup></span></li></ul>'
PAGE = f"<!doctype html><html><body><div>{ROWS}</div></body></html>"


def detect(text, is_length_known=False):
    return detect_break(HtmlResponse("https://shop.example/", body=text.encode()), is_length_known)


@pytest.mark.parametrize(("text", "end"), [(PAGE, PAGE.index("</html>")), (ROWS, len(ROWS))])
def test_every_start_of_a_page_of_unknown_length_is_noticed(text, end):
    assert [length for length in range(1, end) if not detect(text[:length])] == []
    assert detect(text) is None


@pytest.mark.parametrize(
    ("text", "if_unknown", "if_known"),
    [
        ("<html><body><span>£12", ENDS_OPEN, ENDS_OPEN),
        ('<html><body><a href="/p', ENDS_OPEN, ENDS_OPEN),
        ("<html><h1>Lamp</h1><p>£12", ENDS_OPEN, None),
        ("<html><h1>Lamp</h1><button>Buy</button>", ENDS_EARLY, None),
        ("<HTML><BODY><P>Lamp</BODY></HTML><script>count()</script>\n", None, None),
        ('{"items": [{"price": 12', ENDS_OPEN, None),
        ('{"items": [{"name": ":-["}]}', None, None),
        ("<urlset><url><loc>/p/1</loc></url>", ENDS_OPEN, None),
        ("name,price\nLamp,12", None, None),
    ],
)
def test_a_known_length_takes_a_clearer_sign(text, if_unknown, if_known):
    assert (detect(text), detect(text, is_length_known=True)) == (if_unknown, if_known)
