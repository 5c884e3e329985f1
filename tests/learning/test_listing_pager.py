import pytest

from sitespiders import learn
from sitespiders.extraction.page_links import find_next_links
from sitespiders.page.document import Page
from tests.learning.shop_pages import URL, results


def link(number, text, more=""):
    return f'<a href="/search?q=kettle&amp;page={number}" {more}>{text}</a>'


def arrows(number, onward, more=""):
    back = link(number - 1, "Back", 'class="step"') if number > 1 else ""
    return f'<div class="x">{back}{link(number + 1, onward, more)}{link(9, "Last")}</div>'


def numbers(number):
    items = (
        f'<li class="active">{n}</li>' if n == number else f"<li>{link(n, n)}</li>"
        for n in range(1, 6)
    )
    return f'<ul class="pagination">{"".join(items)}</ul>'


@pytest.mark.parametrize(
    "pager",
    [
        lambda n: arrows(n, "Next »", 'class="step"'),
        lambda n: arrows(n, "Weiter"),
        lambda n: arrows(n, "›", 'class="step"'),
        lambda n: arrows(n, "<svg></svg>", f'aria-label="Next page, {n + 1}"'),
        lambda n: arrows(n, "", 'class="pager__next"'),
        lambda n: arrows(n, '<i class="icon-chevron-right"></i>'),
        lambda n: f'<button data-url="/search?q=kettle&amp;page={n + 1}">Mehr laden</button>',
        numbers,
    ],
)
def test_the_rule_from_the_first_page_leads_from_the_second_to_the_third(pager):
    advert = '<a href="/delivery">Next day delivery</a>'
    description = learn(results(before=advert, after=pager(1)))
    second = results(before=advert, after=pager(2), url=f"{URL}&page=2")
    assert find_next_links(description, Page(second)) == [f"{URL}&page=3"]


def test_a_single_page_has_no_next():
    assert (
        "NEXT"
        not in learn(results(after='<a href="/brands/next">Next</a> <a href="/2">x</a>')).written
    )


def test_a_pager_may_be_named_only_for_screen_readers():
    pager = '<nav aria-label="Pagination"><a href="/search?q=kettle&amp;from=b">Next</a></nav>'
    assert "NEXT" in learn(results(after=pager)).written
