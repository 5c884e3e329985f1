import json
from itertools import product
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from parsel import Selector

from sitespiders.description.selectors import parse_path
from sitespiders.extraction.rules.node_paths import follow, walk
from sitespiders.page.shown_text import get_text

# What HTML::TreeBuilder 5.07 has at every path of these pages.
REFERENCE = Path(__file__).parent / "node_paths"
EXPECTED = json.loads((REFERENCE / "expected.json").read_text(encoding="utf-8"))


def label(node):
    return get_text(node) if isinstance(node, str) else f"<{node.tag}>"


@pytest.mark.parametrize("page", EXPECTED)
def test_paths_agree_with_perl(page):
    root = Selector(text=(REFERENCE / page).read_text(encoding="utf-8")).root
    assert {path: label(node) for path, node, _ in walk(root)} == EXPECTED[page]
    for path, expected in EXPECTED[page].items():
        assert [label(node) for _, node in follow(parse_path(path), [root])] == [expected]


def test_a_comment_does_not_split_text():
    root = Selector(text="<p>12<!-- x -->.50<b>a</b></p>").root
    assert [label(node) for _, node in follow(parse_path("0.1.0.*"), [root])] == ["12.50", "<b>"]


def test_text_is_what_a_reader_sees():
    root = Selector(text="<li>a<b>b</b><br>c<script>x</script><p>d\n e</p></li>tail").root
    assert get_text(root.find(".//li")) == "ab c d e"


GRID = Selector(
    text="".join(f"<div>{''.join(f'<p>{r} {c}</p>' for c in range(6))}</div>" for r in range(6))
).root
RUNS = st.tuples(st.integers(0, 7), st.integers(1, 3), st.integers(0, 5))


@given(RUNS, RUNS)
def test_a_slice_runs_rightmost_fastest_up_to_and_including_its_end(rows, cells):
    ends = [start + length for start, _, length in (rows, cells)]
    path = parse_path(f"0.1.{rows[0]}.{cells[0]}", [2, 3], [rows[1], cells[1]], ends)
    ranges = [
        range(run[0], min(end + 1, 6), run[1]) for run, end in zip((rows, cells), ends, strict=True)
    ]
    assert [get_text(node) for _, node in follow(path, [GRID])] == [
        f"{row} {cell}" for row, cell in product(*ranges)
    ]


NUMBERS = st.lists(st.integers(-2, 10**7), max_size=3)


@given(st.text("0123.*²- ", max_size=12), NUMBERS, NUMBERS, NUMBERS)
def test_any_path_is_followed_or_refused(text, vary, step, end):
    try:
        path = parse_path(text, vary, step, end)
    except ValueError as refusal:
        assert "path" in str(refusal) or "slice" in str(refusal)
    else:
        assert len(follow(path, [GRID])) <= 36
