import pytest

from sitespiders.errors import InputError
from sitespiders.vocabulary.language_files import Vocabulary

ENGLISH = "in_stock: [in stock]\nanswer_no: [no]\ncolours:\n  black: [blk]\n  red: []\n"


def load(folder, german):
    (folder / "en.yaml").write_text(ENGLISH)
    (folder / "de.yaml").write_bytes(german if isinstance(german, bytes) else german.encode())
    return Vocabulary(folder)


def test_languages_are_found_in_the_folder_and_merged(tmp_path):
    (tmp_path / ".de.yaml").write_bytes(b"\0")
    (tmp_path / "notes.txt").write_text("[")
    german = "\ufeffin_stock:\r\n  - Vorra\u0308tig\r\ncolours: {black: [schwarz(e)]}\r\n"
    vocabulary = load(tmp_path, german)
    assert list(vocabulary.languages) == ["en", "de"]
    assert vocabulary.phrases("in_stock") == ["in stock", "vorrätig"]
    assert vocabulary.phrases("answer_no") == ["no"]
    assert vocabulary.table("colours") == {"black": ["blk", "schwarze", "schwarz"], "red": []}
    with pytest.raises(KeyError, match="no concept 'sold'"):
        vocabulary.phrases("sold")


@pytest.mark.parametrize(
    ("german", "message"),
    [
        ("\nin_stok: [da]", ":2: unknown concept 'in_stok'; did you mean in_stock?"),
        ("in_stock: [a]\nin_stock: [b]", ":2: in_stock is given twice"),
        ("in_stock: da", ":1: in_stock: expected a list of phrases"),
        ("in_stock: [da,\n  (sofort da]", ":2: in_stock: '(sofort da' has a bracket without"),
        ("in_stock: [da|hier]", ":1: in_stock: 'da|hier' has a | outside brackets"),
        ("in_stock: [<zahl> da]", ":1: in_stock: '<zahl> da' has <zahl>; expected <number>"),
        ("in_stock: [(da)]", ":1: in_stock: '(da)' would match any text"),
        ("in_stock: [bestand: ja]", ":1: in_stock: put a phrase with a colon"),
        ("in_stock: [*da]", ":1: not valid YAML: found undefined alias"),
        ("in_stock: [da\ncolours: {}", ":2: not valid YAML"),
        ("colours:\n  blak: [schwarz]", ":2: unknown key of colours 'blak'; did you mean black?"),
        ("colours: [schwarz]", ":1: expected a key of colours with its phrases"),
        ("- da", ":1: expected a concept with its phrases"),
        ("# later", ": is empty"),
        ("in_stock: [vorrätig]".encode("cp1252"), ": is not text in UTF-8"),
    ],
)
def test_a_mistake_is_named_with_its_file_and_line(tmp_path, german, message):
    with pytest.raises(InputError) as raised:
        vocabulary = load(tmp_path, german)
        vocabulary.phrases("in_stock")
        vocabulary.table("colours")
    assert str(raised.value).startswith(f"{tmp_path / 'de.yaml'}{message}")
