import re

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from sitespiders.description.perl import convert_perl
from sitespiders.errors import InputError

SCRIPT = r"""#!/usr/bin/perl
use strict; use WWW::SpiTract;

=head1 NOTES

Don't use { OLD => { NAME => 'old' } } any more.

=cut

print <<END;
It's starting
END
my $half = 10 / 2;
my $desc = {
  'acme' => {    # it's { here
    NAME   => "Acme \"Tools\" \x{20ac}" . ' \'n\' more',
    METHOD => POST,
    QHANDL => q{http://acme.example/find.pl#top},
    PARAM  => [ ['dept', 'a'], [dept => "b"], qw(s 010), y => '', ],
    KEY    => qq(q),
    TIMEOUT => 5,
    NEXT   => [
      'find\.pl' => 'item.pl',
      [ qr/FIND/i, m{href="(/more/\d+)"} ],
    ],
    POLICY => [
      'item.pl' => [
        [ PRODUCT => '0.1.10!' ],
        [ "PRICE" => 0.1.2.0, [ 2 ], [ 1 ], [ 5 ], [ sub { local $_ = shift; s/\s//g; $_ } ] ],
      ],
    ],,
  },
};
print WWW::SpiTract->new($desc->{acme})->spitract(shift);
__END__
It's over.
"""


def data(source, site=""):
    return convert_perl(source, "shop.pl", site).document.data


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_a_description_inside_a_script(newline):
    price = {"vary": [2], "step": [1], "end": [5], "filter": [{"substitute": [r"\s", ""]}]}
    assert data(SCRIPT.replace("\n", newline)) == {
        "NAME": "Acme \"Tools\" € 'n' more",
        "QHANDL": "http://acme.example/find.pl#top",
        "METHOD": "POST",
        "KEY": "q",
        "PARAM": [["dept", "a"], ["dept", "b"], ["s", "010"], ["y", ""]],
        "TIMEOUT": "5",
        "NEXT": [[r"find\.pl", "item.pl"], ["(?i)FIND", {"regex": r'href="(/more/\d+)"'}]],
        "POLICY": {"item.pl": {"PRODUCT": "0.1.10", "PRICE": {"node": "0.1.2.0", **price}}},
    }


@pytest.mark.parametrize(
    "source",
    [
        "{ SITE => { KEY => 'q' } };",
        "+{ NAME => { KEY => 'q', NAME => '', NEXT => [], PARAM => [] } }",
        "$VAR1 = {'SITE' => {'key' => 'q'}};",
        "my %desc = (SITE => { KEY, 'q' });",
        "return { KEY => 'q' }",
        "sub site { my $x = 1; return { KEY => 'q' } }",
        "WWW::SpiTract->new({ KEY => 'q' }, { TIMEOUT => 1 });",
    ],
)
def test_ways_to_wrap_it(source):
    assert data(source) == {"KEY": "q"}


def test_the_name_chooses_among_several_sites():
    source = "{ one => { KEY => 'a' }, two => { KEY => 'b' } }"
    assert data(source, "Two") == {"KEY": "b"}
    with pytest.raises(InputError, match="choose one as NAME: one, two"):
        data(source, "three")


def test_a_page_callback_is_reported_and_dtlurl_is_followed():
    source = "{ S => { POLICY => [\n a => \\&read,\n b => [[DTLURL => '0.1'], [N => '0.2']] ] } }"
    conversion = convert_perl(source, "shop.pl")
    assert conversion.document.data == {
        "NEXT": [["b", {"node": "0.1"}]],
        "POLICY": {"b": {"N": "0.2"}},
    }
    assert [warning[:10] for warning in conversion.warnings] == ["shop.pl:2:"]


@pytest.mark.parametrize(
    ("line_two", "cause"),
    [
        ("KEY => 'q } }", "never closed"),
        ("KEY => 'q' NAME => 'x' } }", "expected a comma"),
        ("KEY => 'q' }", "the end of the file"),
        ("KEY => $key } }", r"found '\$key'"),
        ('QHANDL => "$base/find" } }', r"value of \$base"),
        ("KEY => lc('Q') } }", "expected a comma"),
        ("KEY => ['q'] } }", "expected text"),
        ("NEXT => ['a'] } }", "'a' has no value"),
        ("NEXT => ['a' => '('] } }", "can't read the pattern"),
        ("POLICY => [a => [['N']]] } }", "a name and a node"),
        ("POLICY => [a => [[N => '0', ['x']]]] } }", "whole numbers"),
        ("POLICY => [a => [[N => '0', sub { 1 }, [1]]]] } }", "found a sub"),
        ("PARAM => " + "[" * 5000, "nested deeper"),
    ],
)
def test_mistakes_are_named_by_line(line_two, cause):
    with pytest.raises(InputError, match=rf"^shop\.pl:2: .*{cause}"):
        data("{ SITE => { METHOD => 'GET',\n" + line_two)


PIECES = [
    *"{}[](),;'\"/\\#$@%&.-+<>|^*?\n é\0",
    *["=>", "=~", "sub", "qw", "qr", "q", "s", "tr", "y", "undef", "\\&", "$_", "$1", "\n=pod\n"],
    *["KEY", "NEXT", "POLICY", "\\x{", "\\Q", "[:", "(?", "<<A\n", "__END__", "0.1", "9" * 12],
]
junk = st.lists(st.sampled_from(PIECES), max_size=8).map("".join)


@st.composite
def damaged_scripts(draw):
    source = SCRIPT
    for _ in range(draw(st.integers(1, 3))):
        at = draw(st.integers(0, len(source)))
        source = source[:at] + draw(junk) + source[at + draw(st.integers(0, 9)) :]
    return source


odd_subs = st.builds(
    "{{ POLICY => [a => [[N => '0', sub {{ {}/{}/{}/{} }}]]] }}".format,
    st.sampled_from(["s", "tr"]),
    junk,
    junk,
    st.text("gcdsrxia", max_size=2),
)


@settings(max_examples=500)
@given(st.text() | junk | damaged_scripts() | odd_subs)
@example("{ KEY => sub")
@example("{ KEY => \\&a } sub a")
@example("{ ( KEY , ")
def test_any_text_gives_a_result_or_an_error_with_a_line(source):
    try:
        messages = convert_perl(source, "shop.pl").warnings
    except InputError as error:
        messages = [str(error)]
    last_line = len(re.findall("[\r\n]", source)) + 1
    for message in messages:
        assert 1 <= int(re.match(r"shop\.pl:(\d+): ", message)[1]) <= last_line


@given(st.text(st.characters(exclude_characters="\r")))
def test_any_text_survives_single_quotes(text):
    quoted = re.sub(r"[\\']", r"\\\g<0>", text)
    assert data(f"{{ PARAM => [a => '{quoted}'] }}") == {"PARAM": [["a", text]]}
