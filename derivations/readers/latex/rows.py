"""The rows of a display, with each row that only goes on with an expression joined to it."""

from __future__ import annotations

from itertools import pairwise

from derivations.readers.latex.tokens import CLOSING, OPENING, Token, Unread

MAX_ROW_TOKENS = 3000
PUNCTUATION = (".", ",", ";", ":", r"\square", r"\blacksquare", r"\checkmark", r"\Box")
OPERATORS = ("SIGN", "TIMES")

Row = list[Token]


def is_content(token: Token) -> bool:
    return token.kind not in ("GAP", "ROW") and token.text not in PUNCTUATION


def content(row: Row) -> Row:
    return [t for t in row if t.kind not in ("GAP", "ROW") and t.text not in PUNCTUATION]


def _last_content(row: Row) -> Token:
    return next(filter(is_content, reversed(row)))


def depths(row: Row) -> list[int]:
    depth, found = 0, []
    for token in row:
        if token.kind in OPENING:
            depth += 1
        elif depth and token.kind in CLOSING:
            depth -= 1
        found.append(depth)
    return found


def outermost(row: Row) -> Row:
    return [token for token, depth in zip(row, depths(row), strict=True) if not depth]


def rows(tokens: Row) -> list[Row]:
    typed: list[Row] = [[]]
    level = 0
    for token in tokens:
        level += (token.kind in ("BEGIN", "MATRIX")) - (token.kind in ("END", "FINISH"))
        if token.kind == "ROW" and level <= 0:
            typed.append([])
        elif token.kind != "ROW":
            typed[-1].append(token)
    typed = [_without_brackets_round_a_remark(row) for row in typed if any(map(is_content, row))]
    joined: list[Row] = []
    for row, below in zip(typed, [*typed[1:], []], strict=False):
        above, remark = _split_at_remark(joined[-1]) if joined else ([], [])
        if len(row) + len(above) > MAX_ROW_TOKENS:
            raise Unread(f"a row has more than {MAX_ROW_TOKENS:,} signs and letters: split it")
        if _stands_for_more_rows(above, row, below):
            continue
        if any(map(is_content, above)) and _goes_on(above, row, below):
            joined[-1] = [*_joined(above, row), *remark]
        else:
            joined.append(row)
    return joined


def _stands_for_more_rows(above: Row, row: Row, below: Row) -> bool:
    """Dots on a row of their own, between two relations that are whole without them."""
    if len(row) > 6 or [token.text for token in content(row)] != [r"\dots"]:
        return False
    ends = (*content(above)[-1:], *content(below)[:1])
    are_whole = len(ends) == 2 and all(t.kind not in (*OPERATORS, "RELATION") for t in ends)
    return are_whole and any(token.kind == "RELATION" for token in outermost(below))


def _split_at_remark(row: Row) -> tuple[Row, Row]:
    """Text that stands apart at the end of a row."""
    end = len(row)
    while end and row[end - 1].kind in ("TEXT", "GAP"):
        end -= 1
    has_remark = row[end:] and row[end].kind == "GAP" and content(row[end:])
    return (row[:end], row[end:]) if has_remark else (row, [])


def _without_brackets_round_a_remark(row: Row) -> Row:
    """`a = b \\quad (a > 0)` reads as if it had a comma."""
    last = _last_content(row)
    if last.text != ")" or not any(a.kind == "GAP" and b.text == "(" for a, b in pairwise(row)):
        return row
    end, levels = row.index(last), depths(row)
    start = next((k for k in range(end - 1, -1, -1) if not levels[k]), None)
    if start is None or row[start].kind != "GAP" or row[start + 1].text != "(":
        return row
    inside = row[start + 2 : end]
    is_remark = any(token.kind == "RELATION" for token in outermost(inside))
    if not is_remark or levels[end]:
        return row
    word = [] if inside[0].kind == "TEXT" else [Token("TEXT", "when", row[start + 1].at)]
    is_equation = [token.text for token in inside if token.kind == "RELATION"] == ["="]
    if word and is_equation and all(token.text != r"\dots" for token in inside) and len(inside) > 3:
        word = [word[0]._replace(text="since")]
    return [*row[: start + 1], *word, *inside]


def _joined(above: Row, row: Row) -> Row:
    while above[-1].kind == "GAP":
        above = above[:-1]
    last, row = content(above)[-1], row[row.index(content(row)[0]) :]
    if last[:2] != row[0][:2] or last.kind not in (*OPERATORS, "RELATION"):
        return [*above, *row]
    # Some repeat the operator on both sides of the break, so two minus signs may be one.
    doubt = [Token("OTHER", r"- \\ -", last.at)] if last.text == "-" else []
    return [*above, *doubt, *row[1:]]


def _goes_on(above: Row, row: Row, below: Row) -> bool:
    first, last = next(filter(is_content, row)), _last_content(above)
    if last.kind in (*OPERATORS, "RELATION"):
        return True
    if first.kind == "RELATION":
        return False
    has_sign = any(token.kind == "RELATION" for token in above)
    if any(token.kind in ("RELATION", "ARROW") for token in outermost(row)):
        is_set_right = row[0].text == "&" and above[0].text != "&"
        starts_with_minus = first.text == "-" and (is_set_right or not has_sign)
        return first.kind == "TIMES" or first.text == "+" or starts_with_minus
    if first.kind == "TEXT" or [t for t in above if t.kind != "GAP"][-1].text in PUNCTUATION:
        return False
    if first.kind in (*OPERATORS, "BLANK") or depths(above)[-1] > 0:
        return True
    # A left side may have a row to itself, unless it is set in as a continuation is.
    is_set_in = any(token.text == r"\quad" for token in row[: row.index(first)])
    is_left_side = bool(below) and content(below)[0].kind == "RELATION" and not is_set_in
    return has_sign and not is_left_side
