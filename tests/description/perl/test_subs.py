import shutil
import subprocess

import pytest
from scrapy.http import HtmlResponse

from sitespiders import extract, load_description
from sitespiders.description.perl import convert_perl

# A sub, a node's text, and what Perl makes of it.
SUBSTITUTING = [
    (r"sub { local $_ = shift; s/\s//g; $_ }", "1 299 kr", "1299kr"),
    (r"sub{local$_=shift;s/a/b/;return $_;}", "aaa", "baa"),
    (r"sub { $_[0] =~ s/EUR//gi; $_[0] }", "eur5Eur", "5"),
    (r"sub { my $t = shift; $t =~ s/(\d+),(\d+)/$1.$2/; $t }", "12,50", "12.50"),
    (r"sub { my ($t) = @_; $t =~ s{(\d)}{${1}0}g; return($t) }", "1-2", "10-20"),
    (r"sub { my $t = $_[0]; $t =~ s/(\w) (\w)/\2\1/; $t }", "a b", "ba"),
    (r"sub { (my $t = shift) =~ s/\$//; $t }", "$5", "5"),
    (r"sub { my $t = shift(@_); $t =~ s/\d+/<$&>/; $t }", "a12", "a<12>"),
    (r"sub { shift =~ s/a/b/r =~ s/b/c/gr }", "ab", "cc"),
    (r"sub { my $t = shift; for ($t) { s/^x+//; s/x+$// } $t }", "xaxbx", "axb"),
    (r"sub { my $t = shift; s/^x//, s/x\z// for $t; $t }", "xax", "a"),
    (r"sub ($) { local $_ = shift; s#/#\\#g; $_ }", "a/b", "a\\b"),
    (r"sub { local $_ = shift; s,\,,;,g; $_ }", "a,b", "a;b"),
    (r"sub { local $_ = shift; s'a'$1'; $_ }", "ab", "$1b"),
    (r"sub { local $_ = shift; s/ \d+ \s //x; $_ }", "12 a", "a"),
    (r"sub { local $_ = shift; s/[^[:digit:].]//g; $_ }", "US$ 1,2.5", "12.5"),
    (r"sub { local $_ = shift; s/\Q(*)\E|\x{41}\h//g; $_ }", "A b(*)", "b"),
    (r"sub { local $_ = shift; s/(?<n>a)[]}]/\x40$1/; $_ }", "a}", "@a"),
    (r"sub { local $_ = shift; tr/,//d; $_ }", "1,234,5", "12345"),
    (r"sub { local $_ = shift; tr/,./.,/; $_ }", "1.234,50", "1,234.50"),
    (r"sub { local $_ = shift; tr/0-9.//cd; $_ }", "$1,2.5!", "12.5"),
    (r"sub { local $_ = shift; tr/$,-//d; $_ }", "$1,2-", "12"),
    (r"sub { local $_ = shift; y/a-c/A-C/; $_ }", "abcd", "ABCd"),
    (r"sub { local $_ = shift; tr/abc/bx/; $_ }", "abc", "bxx"),
    (r"sub { local $_ = shift; tr[abc] [x]d; $_ }", "abcd", "xd"),
    (r"sub { local $_ = shift; tr/a-z/_/cs; $_ }", "a12b", "a_b"),
    (r"sub { local $_ = shift; tr/ab//s; $_ }", "aabbcc", "abcc"),
]


def converted(sub, field="NOTE", after=""):
    fields = f"[NAME => '0.1.0'],\n['{field}' => '0.1.0', undef, undef, undef,\n{sub}]"
    return convert_perl(
        f"{{ SITE => {{ QHANDL => 'http://shop.example/', METHOD => 'PLAIN',\n"
        f"POLICY => ['shop' => [{fields}]] }} }};\n{after}",
        "shop.pl",
    )


def read(conversion, text):
    page = HtmlResponse("http://shop.example/", body=f"<p>{text}</p>", encoding="utf-8")
    return extract(load_description(conversion.document.data), page)[0]


@pytest.mark.parametrize(("sub", "text", "result"), SUBSTITUTING)
def test_a_sub_that_only_substitutes_becomes_filters(sub, text, result):
    conversion = converted(sub)
    assert conversion.warnings == []
    assert read(conversion, text).extra["NOTE"] == result


def test_perl_agrees_with_those_results(missing):
    script = "".join(
        f"{{ my $text = '{text}'; print(({sub})->($text), qq(\\n)) }}\n"
        for sub, text, _ in SUBSTITUTING
    )
    perl = shutil.which("perl") or missing("Perl")
    done = subprocess.run([perl], input=script, capture_output=True, text=True, check=True)
    assert done.stdout.splitlines() == [result for _, _, result in SUBSTITUTING]


@pytest.mark.parametrize("sub", [r"sub { s/a//g }", r"sub { $_[0] =~ s/a//g; }", r"\&tidy"])
def test_loosely_written_and_named_subs_are_converted(sub):
    conversion = converted(sub, after="sub tidy { my $t = shift; $t =~ tr/a//d; $t }")
    assert read(conversion, "banana").extra["NOTE"] == "bnn"


@pytest.mark.parametrize(
    "sub",
    [
        r"sub { $_[0] / 100 }",
        r"sub { local $_ = shift; s/,//; $_ * 1.2 }",
        r"sub { local $_ = shift; s/(\d+)/$1 * 2/e; $_ }",
        r"sub { local $_ = shift; s/a/b/ if /[}']/; $_ }",
        r"sub { local $_ = shift; s/$unit//; $_ }",
        r"sub { local $_ = shift; s/a/$unit/; $_ }",
        r"sub { local $_ = shift; s/(a)/\U$1/; $_ }",
        r"sub { local $_ = shift; s/a/$2/; $_ }",
        r"sub { local $_ = shift; s/\p{Sc}//; $_ }",
        r"sub { local $_ = shift; s/a/b/r; $_ }",
        r"sub { local $_ = shift; tr/z-a//d; $_ }",
        r"sub { my $t = shift; s/a/b/; $t }",
        r"sub { my $t = shift; $t =~ s/a/b/; $other }",
        r"sub { $global =~ s/a/b/; $global }",
        r"sub { local $_ = shift; return $_; s/a/b/ }",
        r"sub { system('touch ran'); $_[0] }",
        r"sub { }",
        r"\&elsewhere",
    ],
)
def test_any_other_sub_is_reported_by_line_and_never_gives_a_price(sub):
    price, note = converted(sub, "PRICE"), converted(sub, "NOTE")
    (warning,) = price.warnings
    assert warning.startswith("shop.pl:4: the sub for PRICE can't be converted")
    assert read(price, "1999").price is None
    assert note.warnings[0].endswith("NOTE is read unfiltered")
    assert read(note, "1999").extra["NOTE"] == "1999"
