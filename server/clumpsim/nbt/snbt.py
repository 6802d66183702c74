"""SNBT, the game's text form of NBT: a reader, and one canonical spelling of each value."""

import math
import re
import struct
import unicodedata
import uuid
from collections.abc import Mapping
from functools import cache
from typing import Any

from lark import Lark, Token, Transformer, UnexpectedCharacters, UnexpectedToken, v_args

from clumpsim.nbt.tags import INTEGER_BITS, NESTING_MAX, Tag, TextError

_GRAMMAR = r"""
?start: value
?value: delimited | WORD -> word
?delimited: compound | list | array | call | QUOTED -> quoted
compound: BRACE (entry ("," entry)* ","?)? "}"
entry: (WORD | QUOTED) ":" value
list: BRACKET _values? "]"
array: ARRAY (_element ("," _element)* ","?)? "]"
_element: delimited | WORD
call: CALL value ")"
_values: value ("," value)* ","?

BRACE: "{"
BRACKET: "["
ARRAY.2: /\[\s*[BIL]\s*;/
CALL.2: /(bool|uuid)\(/
WORD: /[A-Za-z0-9_.+-]+/
QUOTED: /"(?:[^"\\]|\\.)*+"|'(?:[^'\\]|\\.)*+'/s
%ignore /\s+/
"""
_DEPTH_CHANGE = dict.fromkeys(("BRACE", "BRACKET", "ARRAY", "CALL"), 1)
_DEPTH_CHANGE |= dict.fromkeys(("RBRACE", "RSQB", "RPAR"), -1)
_PUNCTUATION = {"COLON": ":", "COMMA": "a comma", "RBRACE": "}", "RSQB": "]", "RPAR": ")"}

_SUFFIXES = {"byte": "b", "short": "s", "int": "", "long": "L", "float": "f", "double": "d"}
_TYPES = {"b": "byte", "s": "short", "i": "int", "l": "long"}
_DIGITS = r"[0-9]++(?:_++[0-9]++)*+"
_INTEGER = re.compile(
    rf"([+-]?)(0x[0-9a-f]++(?:_++[0-9a-f]++)*+|0b[01]++(?:_++[01]++)*+|{_DIGITS})"
    r"(?:([su]?)([bsil]))?"
)
_DECIMAL = re.compile(
    rf"([+-]?(?:{_DIGITS}(?:\.(?:{_DIGITS})?)?|\.{_DIGITS})(?:e[+-]?{_DIGITS})?)([fd]?)"
)
_ESCAPE = re.compile(r"\\(x[0-9a-fA-F]{2}|u[0-9a-fA-F]{4}|U[0-9a-fA-F]{8}|N\{[\w -]+\}|.)", re.S)
_ESCAPED = dict(zip("bstnfr\\\"'", "\b \t\n\f\r\\\"'", strict=True))
# Not str.isprintable, which varies with Python's version and would change digests.
_NEEDS_ESCAPE = re.compile(r'[\\"\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff]')
_BARE_KEY = re.compile(r"[A-Za-z_][A-Za-z0-9_.+-]*")


def read(text: str) -> Tag:
    """The one value that is the whole of `text`."""
    tag, end = read_at(text, 0)
    if rest := text[end:].lstrip():
        raise TextError("unexpected text after the end of the value", len(text) - len(rest))
    return tag


def read_at(text: str, start: int) -> tuple[Tag, int]:
    """The value that begins at `start`, and the offset after it. Other text may follow."""
    parser: Any = _parser().parse_interactive(text)
    # Slicing instead would shift the offsets, and copy the line once for each value in it.
    parser.lexer_thread.state.line_ctr.char_pos = start
    depth = 0
    try:
        for token in parser.lexer_thread.lex(parser.parser_state):
            depth += _DEPTH_CHANGE.get(token.type, 0)
            if depth > NESTING_MAX:
                raise TextError(f"nested more than {NESTING_MAX} levels deep", token.start_pos)
            parser.feed_token(token)
            if depth == 0:
                return parser.feed_eof(token), token.end_pos
    except UnexpectedToken as error:
        cause = f"expected {_describe_expected(parser.accepts())}"
        if error.token == ":":
            cause += '; text with a colon needs quotes, as in "minecraft:stone"'
        raise TextError(cause, error.token.start_pos) from None
    except UnexpectedCharacters as error:
        raise TextError(_describe_stray_character(error.char), error.pos_in_stream or 0) from None
    raise TextError(
        f"the text ends too soon: expected {_describe_expected(parser.accepts())}", len(text)
    )


def canonical(tag: Tag) -> str:
    """Equal values give equal text: only number types and list order make a difference."""
    if tag.type == "compound":
        return canonical_compound(tag.value)
    if tag.type == "string":
        return quote(tag.value)
    if tag.type == "float":
        shorter = (float(f"{tag.value:.{digits}g}") for digits in range(1, 18))
        return f"{next(value for value in shorter if _to_float(value) == tag.value)!r}f"
    if tag.is_number:
        return f"{tag.value!r}{_SUFFIXES[tag.type]}"
    prefix = "" if tag.type == "list" else f"{tag.type[0].upper()};"
    return f"[{prefix}{','.join(map(canonical, tag.value))}]"


def canonical_compound(entries: Mapping[str, Tag]) -> str:
    pairs = [
        f"{key if _BARE_KEY.fullmatch(key) else quote(key)}:{canonical(entries[key])}"
        for key in sorted(entries)
    ]
    return f"{{{','.join(pairs)}}}"


def quote(text: str) -> str:
    def escape(match: re.Match[str]) -> str:
        return f"\\{match[0]}" if match[0] in '\\"' else f"\\u{ord(match[0]):04x}"

    return f'"{_NEEDS_ESCAPE.sub(escape, text)}"'


def _describe_expected(terminals: set[str]) -> str:
    if "BRACE" in terminals:
        return "a value"
    names = ["a key"] if "WORD" in terminals else []
    return " or ".join(names + [text for name, text in _PUNCTUATION.items() if name in terminals])


def _describe_stray_character(character: str) -> str:
    if character in "\"'":
        return "this quote is never closed"
    if character in "\u2018\u2019\u201c\u201d\u201e":
        return 'this is a typographic quote; use a straight one, "'
    return f"unexpected {character!r}; text other than letters, digits and _ . + - needs quotes"


def _to_float(value: float) -> float:
    try:
        return float(struct.unpack("<f", struct.pack("<f", value))[0])
    except OverflowError:
        return math.inf


def _scalar(word: str, offset: int, integer_type: str = "int") -> Tag:
    lower = word.lower()
    if lower in ("true", "false"):
        return Tag("byte", int(lower == "true"), offset)
    if match := _INTEGER.fullmatch(lower):
        return _integer(match, offset, integer_type)
    if match := _DECIMAL.fullmatch(lower):
        value = float(match[1].replace("_", ""))
        name, value = ("float", _to_float(value)) if match[2] == "f" else ("double", value)
        if not math.isfinite(value):
            raise TextError(f"this number is too large for a {name}", offset)
        return Tag(name, value + 0.0, offset)  # NBT has no negative zero
    return Tag("string", word, offset)


def _integer(match: re.Match[str], offset: int, default_type: str) -> Tag:
    sign, digits, signedness, suffix = match.groups()
    digits = digits.replace("_", "")
    name = _TYPES[suffix] if suffix else default_type
    size = 2 ** INTEGER_BITS[name]
    decimal = digits.isdigit()
    if decimal and digits.startswith("0") and digits != "0":
        raise TextError("a number cannot start with 0; drop the zero, or quote it as text", offset)
    low = 0 if signedness == "u" or not (signedness or decimal) else -size // 2
    value = size if decimal and len(digits) > 20 else int(sign + digits, 0)
    if not low <= value < low + size:
        raise TextError(f"out of range: this {name} must be {low} to {low + size - 1}", offset)
    return Tag(name, value - size if value >= size // 2 else value, offset)


def _unquote(token: Token) -> str:
    def unescape(match: re.Match[str]) -> str:
        code = match[1]
        try:
            if len(code) == 1:
                return _ESCAPED[code]
            return unicodedata.lookup(code[2:-1]) if code[0] == "N" else chr(int(code[1:], 16))
        except (KeyError, ValueError, OverflowError):
            offset = _offset(token) + 1 + match.start()
            raise TextError("unknown escape; a plain backslash is written \\\\", offset) from None

    # The game's strings are UTF-16, so two escaped halves of a character are that character.
    units = _ESCAPE.sub(unescape, token[1:-1]).encode("utf-16-le", "surrogatepass")
    return units.decode("utf-16-le", "surrogatepass")


def _offset(token: Token) -> int:
    return token.start_pos or 0


@v_args(inline=True)
class _TagBuilder(Transformer[Token, Tag]):
    def word(self, token: Token) -> Tag:
        return _scalar(str(token), _offset(token))

    def quoted(self, token: Token) -> Tag:
        return Tag("string", _unquote(token), _offset(token))

    def entry(self, key: Token, tag: Tag) -> tuple[str, Tag]:
        tag.key_offset = _offset(key)
        return _unquote(key) if key.type == "QUOTED" else str(key), tag

    def compound(self, brace: Token, *pairs: tuple[str, Tag]) -> Tag:
        entries: dict[str, Tag] = {}
        for key, tag in pairs:
            if entries.setdefault(key, tag) != tag:
                raise TextError(f"{key} is given twice", tag.key_offset)
        return Tag("compound", entries, _offset(brace))

    def array(self, opening: Token, *elements: Token | Tag) -> Tag:
        name = _TYPES[opening.strip("[;").strip().lower()]
        # A number without a suffix has the array's type, so [B;0xFF] holds the byte -1.
        tags = [
            _scalar(str(one), _offset(one), name) if isinstance(one, Token) else one
            for one in elements
        ]
        half = 2 ** (INTEGER_BITS[name] - 1)
        for tag in tags:
            if tag.type not in INTEGER_BITS or not -half <= tag.value < half:
                raise TextError(f"this array holds whole numbers that fit one {name}", tag.offset)
        values = [Tag(name, tag.value, tag.offset) for tag in tags]
        return Tag(f"{name}_array", values, _offset(opening))

    def call(self, opening: Token, tag: Tag) -> Tag:
        if opening == "bool(":
            if not tag.is_number:
                raise TextError("bool() takes a number", tag.offset)
            return Tag("byte", int(tag.value != 0), _offset(opening))
        try:
            parts = struct.unpack(">4i", uuid.UUID(str(tag.value)).bytes)
        except ValueError:
            raise TextError("uuid() takes a UUID", tag.offset) from None
        return Tag("int_array", [Tag("int", part) for part in parts], _offset(opening))

    def list(self, bracket: Token, *tags: Tag) -> Tag:
        return Tag("list", [*tags], _offset(bracket))


@cache
def _parser() -> Lark:
    return Lark(_GRAMMAR, parser="lalr", transformer=_TagBuilder())
