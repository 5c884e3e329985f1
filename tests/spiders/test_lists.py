import pytest

from sitespiders import InputError
from sitespiders.spiders.lists import as_url, read_queries, read_urls
from tests.workbooks import save_workbook

A, B = "https://a.example/p?id=1,2", "https://www.b.example/x"


@pytest.mark.parametrize(
    ("name", "text", "encoding"),
    [
        ("q.txt", "kettle, steel\nthé vert\n", "utf-8"),
        ("q.txt", "# mine\r\n kettle,  steel \r\n\r\nthé vert\r\nthé vert", "utf-16"),
        ("q.csv", 'My list;\nNote;Query\nx;kettle, steel\n;\ny;"thé vert"\n', "cp1252"),
        ("q.csv", '"kettle, steel"\nthé vert\n', "utf-8-sig"),
    ],
)
def test_queries_as_people_save_them(tmp_path, name, text, encoding):
    (tmp_path / name).write_bytes(text.encode(encoding))
    assert read_queries(tmp_path / name) == ["kettle, steel", "thé vert"]


@pytest.mark.parametrize(
    ("name", "text", "encoding"),
    [
        ("u.txt", f"{A}\n{B}\n", "utf-8"),
        ("u.txt", f"# mine\r\n {A} \r\n\r\nwww.b.example/x\r\n{A}", "utf-16"),
        ("u.txt", f"Kettle: {A}\nTea {B} (cheap)\n", "utf-8"),
        ("u.csv", f"Name;Image;URL\nKé;https://c.example/1.jpg;{A}\nTea;;{B}\n", "cp1252"),
        ("u.csv", f'url,note\n"{A}",x\n{B},y\n', "utf-8-sig"),
        ("u.csv", f"{A}\n{B}\n", "utf-8"),
    ],
)
def test_addresses_as_people_save_them(tmp_path, name, text, encoding):
    (tmp_path / name).write_bytes(text.encode(encoding))
    assert read_urls(str(tmp_path / name)) == [A, B]


def test_addresses_on_the_command_line():
    assert read_urls(f"{A},{B}") == [A, B]
    with pytest.raises(InputError, match="no http"):
        read_urls("file:///etc/passwd")


@pytest.mark.parametrize(
    ("text", "words"),
    [(f"{A}\nftp://b.example/x", r"u\.txt:2: .* no http"), ("nothing\n", "holds no http")],
)
def test_a_bad_list(tmp_path, text, words):
    (tmp_path / "u.txt").write_text(text)
    with pytest.raises(InputError, match=words):
        read_urls(tmp_path / "u.txt")


@pytest.mark.parametrize(
    ("given", "url"),
    [
        (f" {A} ", A),
        ("shop.example", "https://shop.example"),
        ("www.shop.example/p.html", "https://www.shop.example/p.html"),
        ("shop.example:8443/sitemap.xml", "https://shop.example:8443/sitemap.xml"),
        ("shop.example/?q=" + "a" * 5000, "https://shop.example/?q=" + "a" * 5000),
        *[(name, None) for name in ("page.html", "page.html.gz", "urls", "my.lists/urls.txt")],
        *[(name, None) for name in ("C:\\pages\\a", "~/a.example", "saved.example", "at:noon")],
    ],
    ids=lambda value: str(value)[:40],
)
def test_an_argument_is_a_url_or_a_file(tmp_path, monkeypatch, given, url):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "saved.example").touch()
    (tmp_path / "at:noon").touch()
    assert as_url(given) == url


@pytest.mark.parametrize("heading", ["Query", "SUCHBEGRIFF", "Désignation"])
def test_lists_in_a_workbook(tmp_path, heading):
    rows = [["Mine"], [], ["No.", heading, "Lien"], [1, "thé", A], [2, 4006381333931, B]]
    path = save_workbook(tmp_path / "list.xlsx", [["Read me"]], List=[*rows, ["Total", 2]])
    assert (read_queries(path), read_urls(path)) == (["thé", "4006381333931"], [A, B])


def test_a_query_in_curly_quotes_is_the_same_query():
    assert read_queries(["“steel kettle”", "steel kettle"]) == ["steel kettle"]
