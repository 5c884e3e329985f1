import pytest

from sitespiders.extraction.title_words import title_words


@pytest.mark.parametrize(
    ("one", "other", "words"),
    [
        ("WH-1000XM5", "ｗｈ１０００ｘｍ５", ["wh1000xm5"]),
        ("Qualità 1 kg", "QUALITA 1000g", ["qualita", "1000g"]),
        ("0,75 l", "75cl", ["750ml"]),
        ("Kopfhörer, weiß", "Headphones (White)", ["headphones", "white"]),
        ("6 x 330 ml", "6×0.33L", ["6pack", "330ml"]),
        ("Galaxy™ S24+", "galaxy s24 plus", ["galaxy", "s24", "plus"]),
    ],
)
def test_spellings_of_the_same_words(one, other, words):
    assert title_words(one) == title_words(other) == words
