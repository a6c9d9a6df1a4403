"""Signs that are typed for others, and that only their neighbours tell apart."""

from __future__ import annotations

import re
from collections.abc import Callable
from itertools import pairwise, takewhile
from string import ascii_lowercase

from derivations.readers.latex import vocabulary as v
from derivations.readers.latex.rows import Row, depths
from derivations.readers.latex.tokens import OPERAND_ENDS, Token

_OPERAND_STARTS = ("LETTER", "NUMBER", "WORD", "ACCENT", "FRACTION", "OPEN", "MATRIX")
_TYPED_SIGNS = {("=", "="): "=", ("=", ">"): r"\implies", ("<=", ">"): r"\iff"}
_LEADERS = (["/", "/"], [r"\#"], [r"\rhd"], [r"\triangleright"], [r"\leftarrow"])
_NOTHING = Token("", "", 0)


def respelt(tokens: Row) -> Row:
    texts = {token.text for token in tokens}
    for sign, respell in _BY_SIGN:
        tokens = respell(tokens) if sign in texts else tokens
    return _remarks(tokens)


def _with_neighbours(tokens: Row) -> zip[tuple[Token, Token, Token]]:
    return zip([_NOTHING, *tokens], tokens, [*tokens[1:], _NOTHING], strict=False)


def _subject_to(tokens: Row) -> Row:
    """`s.t.` typed as maths is a word."""
    found: Row = []
    for token in tokens:
        found.append(token)
        if token.text == "." and [each.text for each in found[-4:]] == ["s", ".", "t", "."]:
            found[-4:] = [Token("TEXT", "s.t.", found[-4].at, token.end)]
    return found


def _products(tokens: Row) -> Row:
    """A bullet or a full stop between two factors. Those of `i.e.` part two small letters."""
    found: Row = []
    for before, token, after in _with_neighbours(tokens):
        if before.kind in OPERAND_ENDS and after.kind in _OPERAND_STARTS:
            is_short = all(len(each.text) == 1 and each.text.islower() for each in (before, after))
            is_decimal = before.kind == after.kind == "NUMBER"
            if token.text == "." and not (is_short or is_decimal):
                token = token._replace(kind="TIMES", text=r"\ldotp")
            elif token.text == r"\bullet" and "ACCENT" in (after.kind, *_kinds(found[-4:-3])):
                token = token._replace(kind="TIMES", text=r"\cdot")
        found.append(token)
    return found


def _kinds(tokens: Row) -> list[str]:
    return [token.kind for token in tokens]


def _bars(tokens: Row) -> Row:
    """`\\mid` is a plain bar where it is doubled, or where one has nothing before it."""
    is_plain = any(
        token.text == r"\mid" and before.kind in ("", "SIGN", "TIMES", "RELATION", "BEGIN", "OPEN")
        for before, token in pairwise([_NOTHING, *tokens])
    )
    found = []
    for before, token, after in _with_neighbours(tokens):
        is_bar = token.text == r"\mid" and (is_plain or r"\mid" in (before.text, after.text))
        found.append(token._replace(kind="BAR", text="|") if is_bar else token)
    return found


def _angle_brackets(tokens: Row) -> Row:
    """`<x, y>`, where one of the two has no operand outside it, as each has in `a < 0, b > 0`."""
    found, levels = [_NOTHING, *tokens, _NOTHING], [0, *depths(tokens), 0]
    for start in (k for k, token in enumerate(found) if token[:2] == ("RELATION", "<")):
        marks: list[int] = []
        for k in range(start + 1, len(found)):
            if levels[k] < levels[start] or len(marks) == 2:
                break
            if levels[k] == levels[start] and found[k].kind in ("RELATION", "MARK", "ROW", "GAP"):
                marks.append(k)
        if [found[k].text for k in marks] != [",", ">"]:
            continue
        end = marks[1]
        is_closed = found[end + 1].kind in (
            "",
            "RELATION",
            "CLOSE",
            "END",
            "SCRIPT",
            "ROW",
            "TIMES",
        )
        is_opened = found[start - 1].kind in ("", "RELATION", "SIGN", "TIMES", "OPEN", "BEGIN")
        if is_opened or is_closed or found[end + 1].text == "+":
            found[start] = found[start]._replace(kind="OPEN", text=r"\langle")
            found[end] = found[end]._replace(kind="CLOSE", text=r"\rangle")
    return found[1:-1]


def _percentages(tokens: Row) -> Row:
    """16.7% as 0.167, unless a plain 100 may be there to make a percentage of a share."""
    if any(token.text == "100" and after.text != r"\%" for token, after in pairwise(tokens)):
        return tokens
    found: Row = []
    for before, token, after in _with_neighbours(tokens):
        is_number = before.kind == "NUMBER" and re.fullmatch(r"[0-9]*\.?[0-9]+", before.text)
        if token.text == r"\%" and is_number and after.kind not in ("NUMBER", "LETTER", "SCRIPT"):
            whole, _, places = before.text.partition(".")
            digits = whole.rjust(3, "0")
            found[-1] = before._replace(text=f"{digits[:-2]}.{digits[-2:]}{places}", end=token.end)
        else:
            found.append(token)
    return found


def _sided_bars(tokens: Row) -> Row:
    """`\\lVert w \\lVert` uses one side's bar for both."""
    texts = [token.text for token in tokens]
    plain = {
        v.SIDED[side, bar]: bar
        for side, bar in v.SIDED
        if texts.count(v.SIDED["OPEN", bar]) > 1 and v.SIDED["CLOSE", bar] not in texts
    }
    return [t._replace(kind="BAR", text=plain[t.text]) if t.text in plain else t for t in tokens]


def _typed_signs(tokens: Row) -> Row:
    """`==`, and `=>` or `<=>` before another relation."""
    found = list(tokens)
    signs = [k for k, token in enumerate(tokens) if token.kind == "RELATION"]
    for k, after in reversed(list(pairwise(signs))):
        first, second = found[k : k + 2]
        sign = _TYPED_SIGNS.get((first.text, second.text)) if first.end == second.at else None
        if sign == "=" or (sign and after != signs[-1]):
            found[k : k + 2] = [Token(v.kind(sign), sign, first.at, second.end)]
    return found


def _remarks(tokens: Row) -> Row:
    """Words that are typed as maths after a space or a comma, and the signs that set one off."""
    found, at = list[Token](), 0
    while at < len(tokens):
        found.append(token := tokens[at])
        at += 1
        if token.kind == "GAP" and (count := _leader(tokens[at : at + 4])):
            found.append(tokens[at + count]._replace(kind="TEXT"))
            at += count + 1
        elif token.kind == "GAP" or token.text == ",":
            start = at + (token.kind == "GAP" and [t.text for t in tokens[at : at + 1]] == ["("])
            words = _words(tokens, start)
            end = start + sum(map(len, words))
            is_operand = _kinds(tokens[end : end + 1]) in (["SIGN"], ["TIMES"], ["RELATION"])
            if words and words[0] in v.PROSE and not is_operand:
                text = Token("TEXT", " ".join(words), tokens[start].at, tokens[end - 1].end)
                found += [*tokens[at:start], text]
                at = end
    return found


def _leader(tokens: Row) -> int:
    """How many of them only lead up to the words that end the row, as `//` does."""
    texts = [token.text for token in tokens]
    count = next((len(each) for each in _LEADERS if texts[: len(each)] == each), 0)
    kinds = _kinds(tokens[count : count + 2])
    return count if kinds[:1] in (["TEXT"], ["WORD"]) and kinds[1:] in ([], ["ROW"]) else 0


def _words(tokens: Row, start: int) -> list[str]:
    """Those that stand there, each set apart from the next. Two letters are mostly a product."""
    words = [""]
    for k in range(start, len(tokens)):
        if tokens[k].kind != "LETTER" or tokens[k].text not in ascii_lowercase:
            words[-1] *= tokens[k].kind not in ("SCRIPT", "PRIME")
            break
        words += [""] if k > start and tokens[k - 1].end != tokens[k].at else []
        words[-1] += tokens[k].text
    is_phrase = len(words) > 1 and len(words[1]) > 3
    return list(takewhile(lambda w: len(w) > 2 or w == "if" or (is_phrase and w in v.PROSE), words))


_BY_SIGN: tuple[tuple[str, Callable[[Row], Row]], ...] = (
    (".", _subject_to),
    (".", _products),
    (r"\bullet", _products),
    (r"\mid", _bars),
    (r"\%", _percentages),
    (r"\lvert", _sided_bars),
    (r"\lVert", _sided_bars),
    ("=", _typed_signs),
    ("<=", _typed_signs),
    ("<", _angle_brackets),
)
