import random
import shlex

import pytest

from sitespiders import InputError, Offer
from sitespiders.comparison.matching import group_offers, load_overrides
from sitespiders.comparison.matching.corrections import (
    OfferNamer,
    parse_argument,
    record_correction,
)

A, B, C, D = (f"https://{site}.example/1?a=1,2" for site in "abcd")
LAYOUTS = [
    "",
    "# mine",
    "same: # mine\ndifferent: ~\n",
    f"# mine\nSame:\n  - - {C} # mine\n    - {{site: d, sku: 010}}\n\n# mine\ndifferent: []\n",
    f"same:\r\n- - {A}  # mine\r\n  - {B}\r\n-\r\n  - {C}\r\n  - site: d\r\n    sku: 010",
    f"different:\n    - ['{A}',  # mine\n       '{B}']\n# mine\n",
    f'{{\n\t"same": [["{A}", "{B}"], ["{C}", "{D}"]]\n}}',
    "{}",
]


def read(path):
    file = load_overrides(path)
    return [
        [[x.url or x.sku for x in entry] for entry in own] for own in (file.same, file.different)
    ]


def correct(path, verdict, *names):
    return record_correction(path, verdict, *map(parse_argument, names))


@pytest.mark.parametrize("text", LAYOUTS)
def test_the_latest_correction_stands_and_comments_stay(tmp_path, text):
    path = tmp_path / "matches.yaml"
    path.write_bytes(text.encode("utf-16" if "\r" in text else "utf-8-sig" if text else "ascii"))
    for verdict in ("different", "same", "same", "different"):
        correct(path, verdict, A, B)
        counts = [entries.count([A, B]) for entries in read(path)]
        assert counts == ([1, 0] if verdict == "same" else [0, 1])
    assert path.read_text().count("# mine") == text.count("# mine")
    assert ([C, "010"] in read(path)[0]) == ("010" in text)
    assert (b"\r\n" in path.read_bytes()) == ("\r" in text)


def test_the_latest_correction_stands_however_it_names_the_offers(tmp_path):
    path = tmp_path / "matches.yaml"
    path.write_text(f"different:\n  - - {A}\n    - {B}\n    - {C}\n")
    offers = [Offer(site=url[8], url=url, name="Acme K100", sku="7") for url in (A, B, C)]
    ways = [("{site: a, sku: 7}", B), ("{site: b, name: acme k100}", "{site: a, sku: 7}"), (A, B)]
    for turn in range(9):
        correct(path, "different" if turn % 2 else "same", *ways[turn % 3])
        groups = group_offers(offers, load_overrides(path))
        sites = ["".join(offer.site for offer in group.offers) for group in groups]
        assert sites == (["a", "b", "c"] if turn % 2 else ["ab", "c"])


def test_the_rest_of_a_longer_entry_holds(tmp_path):
    path = tmp_path / "matches.yaml"
    path.write_text(f"different:\n  - - {A}\n    - {B}\n    - {C}\n")
    correct(path, "same", A, B)
    assert read(path) == [[[A, B]], [[B, C], [A, C]]]
    path.write_text(f"same:\n  - - {A}\n    - {B}\n    - {C}\n")
    correct(path, "different", A, B)
    assert read(path) == [[[A, C]], [[A, B]]]


@pytest.mark.parametrize(
    ("text", "names", "message"),
    [
        (f"same:\n- - {A}\n  - {C}\n- - {C}\n  - {B}\n", (A, B), "other entries make these"),
        ("# mine\nsmae: []\n", (A, B), "matches.yaml.*2.*smae"),
        ("", (A, f"{A}&utm_source=x"), "same offer"),
        ("", (A, "K170"), "'K170' names no offer"),
        ("", (A, "{site: a"), "names no offer"),
    ],
)
def test_a_mistake_changes_nothing(tmp_path, text, names, message):
    path = tmp_path / "matches.yaml"
    path.write_text(text)
    with pytest.raises(InputError, match=message):
        correct(path, "different", *names)
    assert path.read_text() == text


def test_any_title_survives_the_shell_and_the_file(tmp_path):
    pieces = [*"'\"\\$`;#{}[],:&*!%~ \n\t\x1b\u202e\xa0é電😀", "null", ": ", " #", "010", "$(id)"]
    chance = random.Random(1)
    for number in range(60):
        name = "".join(chance.choices(pieces, k=chance.randint(0, 6))) + "x"
        offers = [Offer(site="a", url=A, name=text) for text in (name, "Another")]
        pair = OfferNamer(offers).name_pair(*offers)
        assert shlex.join(pair).isprintable()
        correct(path := tmp_path / f"{number}.yaml", "same", *shlex.split(shlex.join(pair)))
        assert load_overrides(path).same[0][0].name == name
