"""The shipped language files: what each lacks, and that none spoils another's words."""

import json
import re
from collections import defaultdict
from decimal import Decimal
from importlib.resources import files
from pathlib import Path

import pytest
import yaml
from scrapy.http import HtmlResponse

from sitespiders import read_product, vocabulary
from sitespiders.extraction.availability import parse_availability, parse_condition
from sitespiders.prices.roles import Role, role_before
from sitespiders.vocabulary import units

LANGUAGES = vocabulary.load().languages
GUIDE = Path(__file__).parents[2] / "docs" / "contributing.md"
PAGES = sorted((Path(__file__).parent / "pages").glob("*.html"))
REQUIRED = ("in_stock", "out_of_stock", "price", "former_price", "saving", "shipping")
MEANINGS = {
    "in_stock": (parse_availability, "InStock"),
    "out_of_stock": (parse_availability, "OutOfStock"),
    "pre_order": (parse_availability, "PreOrder"),
    "back_order": (parse_availability, "BackOrder"),
    "discontinued": (parse_availability, "Discontinued"),
    "condition_new": (parse_condition, "new"),
    "condition_used": (parse_condition, "used"),
    "condition_refurbished": (parse_condition, "refurbished"),
    "condition_damaged": (parse_condition, "damaged"),
    "price": (role_before, None),
    "not_a_label": (role_before, None),
    "current_price": (role_before, Role.CURRENT),
    "former_price": (role_before, Role.FORMER),
    "saving": (role_before, Role.SAVING),
    "unit_price": (role_before, Role.UNIT),
    "instalment": (role_before, Role.INSTALMENT),
    "member_price": (role_before, Role.MEMBER),
    "shipping": (role_before, Role.SHIPPING),
    "before_tax": (role_before, Role.BEFORE_TAX),
    "second_hand_price": (role_before, Role.SECOND_HAND),
    "other_amount": (role_before, Role.OTHER),
}


def is_table(concept):
    return isinstance(LANGUAGES["en"].concepts[concept], dict)


def languages_without(concept):
    def has_it(file):
        return file.table(concept, None) if is_table(concept) else file.phrases(concept)

    return sorted(language for language, file in LANGUAGES.items() if not has_it(file))


def example_of(phrase):
    text = re.sub(r"<number>|<several>", "3", phrase)
    text = re.sub(r"(?<!\S)\*(?!\S)", "xyz", text)
    return " ".join(re.sub(r"<start>|<end>|\.\.\.|\*", "", text).split())


def test_every_phrase_of_every_concept_is_well_written():
    for concept in LANGUAGES["en"].concepts:
        read = vocabulary.table if is_table(concept) else vocabulary.words
        assert read(concept), f"no language has {concept}"


@pytest.mark.parametrize("concept", REQUIRED)
def test_every_language_has_the_required_concepts(concept):
    assert languages_without(concept) == []


def test_the_guide_says_which_language_lacks_which_concept():
    table = GUIDE.read_text(encoding="utf-8").partition("| missing from |")[2].partition("\n\n")[0]
    stated = dict(re.findall(r"^\| `(\w+)` \| (.*) \|$", table, re.MULTILINE))
    assert len(stated) > 5
    assert stated == {concept: " ".join(languages_without(concept)) or "none" for concept in stated}


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_phrase_keeps_its_meaning_among_all_the_languages(language):
    misread = [
        f"{concept}: {phrase!r} is read as {read(example_of(phrase))}"
        for concept, (read, meaning) in MEANINGS.items()
        for phrase in LANGUAGES[language].phrases(concept)
        if read(example_of(phrase)) != meaning
    ]
    assert misread == []


@pytest.mark.parametrize(
    "concepts", [("units",), ("synonyms", "colours", "variants", "accessories", "parts")]
)
def test_a_word_of_a_title_has_one_meaning_and_no_wildcard(concepts):
    meanings = defaultdict(set)
    for concept in concepts:
        table = units.spellings() if concept == "units" else vocabulary.table(concept)
        for key, spellings in table.items():
            for spelling in spellings:
                meanings[vocabulary.fold(spelling)].add(key)
    assert {word: keys for word, keys in meanings.items() if len(keys) > 1} == {}
    assert [word for word in meanings if re.search(r"[*<]|\.\.\.", word)] == []


def test_cldrs_unit_words_are_there_for_every_language():
    stored, fresh = (
        json.loads(text)
        for text in (
            (files(vocabulary) / "cldr_units.json").read_bytes(),
            units.build_cldr_file(),
        )
    )
    assert stored["languages"] == fresh["languages"], "run make units"
    assert stored["units"].keys() == fresh["units"].keys(), "run make units"
    assert "тб" in fresh["units"]["tb"]


@pytest.mark.parametrize("path", PAGES, ids=lambda path: path.stem)
def test_a_small_page_in_the_language_is_read(path):
    """The comment that opens a page gives the fields expected of it."""
    html = path.read_text(encoding="utf-8")
    expected = yaml.load(re.match(r"<!--(.*?)-->", html, re.DOTALL)[1], yaml.BaseLoader)
    [offer] = read_product(HtmlResponse("https://shop.example/p", body=html, encoding="utf-8"))
    for field, value in expected.items():
        assert getattr(offer, field) == (Decimal(value) if "price" in field else value), field
