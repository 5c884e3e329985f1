import re

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from sitespiders.vocabulary import Phrases, lower, phrases_to_regex
from sitespiders.vocabulary.notation import expand_phrase


def find(phrases, text):
    spelt_out = [spelt for phrase in phrases for spelt in expand_phrase(phrase)]
    found = Phrases(spelt_out).search(lower(text))
    by_regex = re.search(phrases_to_regex(spelt_out), lower(text))
    assert (found and found.span()) == (by_regex and by_regex.span())
    return found and text[found.start() : found.end()]


@pytest.mark.parametrize(
    ("phrase", "matches", "misses"),
    [
        ("verfügbar", ["VERFÜGBAR!", "3verfügbar"], ["Verfügbarkeit", "unverfügbar"]),
        ("(sofort) lieferbar", ["sofort lieferbar", "lieferbar"], ["sofort"]),
        ("agotad(o|a)", ["agotado", "agotada"], ["agotad", "agotados"]),
        ("épuisé*", ["épuisé", "épuisées"], ["inépuisé"]),
        ("*trockner", ["Wäschetrockner"], ["Trocknerball"]),
        ("only * left", ["only two left"], ["only left", "only a few left"]),
        ("free ... from", ["free from", "free delivery from"], ["freedom from", "free therefrom"]),
        ("<number> left", ["12 left", "1left"], ["none left"]),
        ("<several> for", ["2 for", "10 for"], ["1 for"]),
        ("0 left", ["0 left"], ["10 left", "1.0 left"]),
        ("<start> sold <end>", ["* Sold!"], ["sold by us", "100 sold"]),
        ("pre-order", ["preorder", "pre order", "pre-order"], ["pre, order"]),
        ("a kg", ["a kg", "a-kg"], ["akg"]),
        ("incl. vat", ["incl vat", "incl. VAT", "incl.vat"], ["inclx vat"]),
        ("n'est plus", ["N’est plus"], ["nest plus"]),
        ("indirim", ["İNDİRİM"], ["indirimli"]),
        ("1+1 [a]", ["1+1 [a]"], ["11 a"]),
        ("売(り)切れ", ["現在売り切れです", "abc売切れ"], ["売り"]),
        ("재고 없음", ["재고없음", "현재재고 없음입니다"], ["재고"]),
        ("sold out", ["現在SOLD OUTです"], ["sold outside"]),
        ("कम", ["बहुत कम है"], ["कमी", "निकम"]),
        ("क* नहीं", ["कीमतें नहीं"], ["वह नहीं"]),
    ],
)
def test_what_a_phrase_matches(phrase, matches, misses):
    assert [text for text in matches + misses if find([phrase], text)] == matches


def test_the_longest_phrase_wins_and_no_phrases_match_nothing():
    assert find(["in", "in stock", "in stock soon"], "Is in stock now") == "in stock"
    assert find([], "anything") is None


@given(st.lists(st.text("abé", min_size=1, max_size=4)), st.text("abé ", max_size=12))
def test_plain_words_match_as_a_set_of_words_would(words, text):
    assert find(words, text) == next((word for word in text.split() if word in words), None)


@given(st.text("a1(|)*.-<> \\[?電", max_size=10))
def test_any_phrase_compiles_or_is_refused_with_a_reason(phrase):
    try:
        spelt_out = expand_phrase(phrase)
    except ValueError as error:
        assert str(error).startswith(("has ", "would "))
    else:
        assert not re.search(phrases_to_regex(spelt_out), "")


PARTS = ["ab", "abcde", "b", "é", "電", " ", " ", "-", ".", "1"]


@settings(derandomize=True, max_examples=300)
@given(
    st.lists(st.sampled_from([*PARTS, "*", " ... ", "<number>"]), min_size=1, max_size=4),
    st.lists(st.sampled_from(PARTS), max_size=7),
)
def test_a_lookup_finds_a_phrase_wherever_its_regex_does(phrase, text):
    assume("".join(phrase).strip(" *.-"))
    spelt_out, text = expand_phrase("".join(phrase)), "".join(text)
    found = Phrases(spelt_out).search(text), re.search(phrases_to_regex(spelt_out), text)
    assert len({match and match.start() for match in found}) == 1
