import contextlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from clumpsim.nbt import snbt
from clumpsim.nbt.tags import NESTING_MAX, Tag, TextError


@pytest.mark.parametrize(
    ("text", "kind", "value"),
    [
        ("1b", "byte", 1),
        ("0b", "byte", 0),
        ("-128B", "byte", -128),
        ("true", "byte", 1),
        ("False", "byte", 0),
        ("240ub", "byte", -16),
        ("bool(5)", "byte", 1),
        ("-32768s", "short", -32768),
        ("+7", "int", 7),
        ("1_000", "int", 1000),
        ("0b101", "int", 5),
        ("0x1b", "int", 27),
        ("0xFFFFFFFF", "int", -1),
        ("4294967297L", "long", 4294967297),
        ("0.1f", "float", 0.10000000149011612),
        ("1.0E-4d", "double", 0.0001),
        ("1e3", "double", 1000.0),
        (".5", "double", 0.5),
        ("5.", "double", 5.0),
        ("2d", "double", 2.0),
        ("stone", "string", "stone"),
        ("1.2.3", "string", "1.2.3"),
        ("NaN", "string", "NaN"),
        ('"1b"', "string", "1b"),
        (r'"a\nb\\\"\x41\u00e9\N{SNOWMAN}"', "string", 'a\nb\\"Aé☃'),
        (r'"\ud83d\ude00"', "string", "😀"),
        ("""'{"text":"簡易"}'""", "string", '{"text":"簡易"}'),
        ("[false_alarm]", "list", ["false_alarm"]),
        ("[B]", "list", ["B"]),
        ("[1, a, {b: 2.5},]", "list", [1, "a", {"b": 2.5}]),
        ("[I; 1, -2]", "int_array", [1, -2]),
        ("[B;0xFF,0b10000000,-128,true]", "byte_array", [-1, -128, -128, 1]),
        ("[L;0xFFFFFFFF,3000000000,0xFFFFFFFFFFFFFFFF]", "long_array", [2**32 - 1, 3 * 10**9, -1]),
        ("[B;]", "byte_array", []),
        ('uuid("00000001-0000-0002-0000-0003ffffffff")', "int_array", [1, 2, 3, -1]),
        (" { a : 1 , 'b c':{}, 1:true, } ", "compound", {"a": 1, "b c": {}, "1": 1}),
    ],
)
def test_reads_value(text, kind, value):
    tag = snbt.read(text)
    assert (tag.type, tag.plain()) == (kind, value)


@pytest.mark.parametrize(
    ("text", "offset", "cause"),
    [
        ("{count:4294967297}", 7, "int must be -2147483648 to 2147483647"),
        ("{Age:40000s}", 5, "short must be -32768 to 32767"),
        ("128b", 0, "byte must be -128 to 127"),
        ("-1ub", 0, "byte must be 0 to 255"),
        pytest.param("9" * 5000, 0, "out of range", id="5000 digits"),
        ("1e999", 0, "too large for a double"),
        ("1e39f", 0, "too large for a float"),
        ("007", 0, "cannot start with 0"),
        ("{a:1} x", 6, "after the end"),
        ("{a:1}}", 5, "after the end"),
        ("{a:1", 4, "expected a comma or }"),
        ("[1}", 2, "expected a comma or ]"),
        ("{a 1}", 3, "expected :"),
        ("{a:}", 3, "expected a value"),
        ("{,}", 1, "expected a key or }"),
        ("", 0, "expected a value"),
        ("{id:minecraft:stone}", 13, "needs quotes"),
        ('{id:"stone}', 4, "never closed"),
        ("{id:\u201cstone\u201d}", 4, "typographic quote"),
        (r'"a\q"', 2, "unknown escape"),
        (r'"\UFFFFFFFF"', 1, "unknown escape"),
        ("{a:1,a:2}", 5, "given twice"),
        ("[B;255]", 3, "this byte must be -128 to 127"),
        ("[B;0x100]", 3, "this byte must be 0 to 255"),
        ("[B;300s]", 3, "fit one byte"),
        ("[B;'1']", 3, "fit one byte"),
        ("[I;1.5]", 3, "whole numbers"),
        ("uuid(x)", 5, "takes a UUID"),
        pytest.param("[" * 20_000, NESTING_MAX, "nested", id="20000 brackets"),
    ],
)
def test_refuses_at_the_fault(text, offset, cause):
    with pytest.raises(TextError, match=cause) as caught:
        snbt.read(text)
    assert caught.value.offset == offset


@pytest.mark.parametrize(("opening", "closing"), [("[", "]"), ("{a:", "}")])
def test_deepest_nesting_is_read_written_and_compared(opening, closing):
    text = opening * NESTING_MAX + "1" + closing * NESTING_MAX
    assert snbt.canonical(snbt.read(text)) == text
    assert snbt.read(text) == snbt.read(text)


def test_reads_a_value_inside_a_line():
    line = 'chest{a:"}"} keep "'
    tag, end = snbt.read_at(line, 5)
    assert (tag.plain(), tag.value["a"].offset, line[end:]) == ({"a": "}"}, 8, ' keep "')


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("{a:1,b:2}", "{ 'b':2, \"a\":1, }"),
        ("true", "1b"),
        ("stone", "'stone'"),
        ("1.0", "1d"),
        ("-0.0", "0.0"),
        ("0.1f", "0.100000001f"),
        ("[I;1b]", "[I;1]"),
    ],
)
def test_spelling_does_not_matter(one, other):
    assert snbt.canonical(snbt.read(one)) == snbt.canonical(snbt.read(other))


def test_number_types_and_list_order_matter():
    texts = ["1", "1b", "1s", "1L", "1f", "1d", "'1'", "[1,2]", "[2,1]", "[I;1,2]", "[L;1,2]"]
    assert len({snbt.canonical(snbt.read(text)) for text in texts}) == len(texts)


def test_canonical_text_is_pinned_because_digests_hold_it():
    tag = snbt.read(r"""{z:[B;1,2],'a b':'é"\n',m:[0.1f,1e-5,3l,true]}""")
    assert snbt.canonical(tag) == r'{"a b":"é\"\u000a",m:[0.1f,1e-05d,3L,1b],z:[B;1b,2b]}'


def tags_of(kind, values):
    return values.map(lambda value: Tag(kind, value))


TAGS = st.recursive(
    st.one_of(
        tags_of("byte", st.integers(-128, 127)),
        tags_of("long", st.integers(-(2**63), 2**63 - 1)),
        tags_of("float", st.floats(width=32, allow_nan=False, allow_infinity=False)),
        tags_of("double", st.floats(allow_nan=False, allow_infinity=False)),
        tags_of("string", st.text()),
    ),
    lambda inner: (
        tags_of("list", st.lists(inner, max_size=3))
        | tags_of("compound", st.dictionaries(st.text(), inner, max_size=3))
    ),
    max_leaves=8,
)


@given(TAGS)
def test_canonical_text_reads_back(tag):
    assert snbt.read(snbt.canonical(tag)) == tag


@given(st.text("{}[](),:;'\"\\ 01xbeIu._-", max_size=12))
def test_any_text_is_read_or_refused(text):
    with contextlib.suppress(TextError):
        tag = snbt.read(text)
        assert snbt.read(snbt.canonical(tag)) == tag
