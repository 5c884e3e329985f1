import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from sitespiders import InputError
from sitespiders.formats.files import read_text


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    path = tmp_path_factory.mktemp("text") / "list.txt"

    def saved(data):
        path.write_bytes(data)
        return read_text(path)

    return saved


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    "text", ["", "£5", "½", "€€€ ±±±", "# coding: latin-1\né", "a" * 600 + "é"]
)
def test_short_and_odd_texts(read, text, encoding):
    assert read(text.encode(encoding)) == text


@given(
    st.text(st.characters(exclude_categories=["Cs"], min_codepoint=1, exclude_characters="\ufeff"))
)
def test_any_text_comes_back_from_unicode(read, text):
    for data in (text.encode(), text.encode("utf-8-sig"), f"\ufeff{text}".encode("utf-16-be")):
        assert read(data) == text


WINDOWS_1252 = set(bytes(range(256)).decode("cp1252", errors="ignore"))


@given(st.text(sorted(WINDOWS_1252 - set("þÿï")), min_size=1))
def test_any_text_comes_back_from_windows_1252(read, text):
    data = text.encode("cp1252")
    assume(data.isascii() or "\ufffd" in data.decode(errors="replace"))
    assert read(data) == text


def test_other_bytes_are_refused(read):
    with pytest.raises(InputError, match=r"list\.txt: is not text in UTF-8"):
        read("　茶".encode("shift_jis"))
