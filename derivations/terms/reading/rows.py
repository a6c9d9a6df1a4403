"""The layout of a display: its chains of relations, and the arrows and words between them."""

from __future__ import annotations

import re
from dataclasses import dataclass, field

from derivations.terms.reading import vocabulary as v
from derivations.terms.reading.syntax import Run, parse
from derivations.terms.reading.tokens import Token, Unread, tokenize

MAX_ROW_TOKENS = 3000
_OPENING, _CLOSING = ("OPEN", "BEGIN", "MATRIX"), ("CLOSE", "END", "FINISH")
_QUALITY = re.compile(r"is\s+(symmetric|invertible|positive\s+(?:semi-?)?definite)\W*")
_RANGE_WORDS = re.compile(r"(for\s+)?(all|each|every|any)\b|for$")


@dataclass
class Chain:
    """Sides with a relation sign between each two. The first side may be missing."""

    sides: list[list[Token]] = field(default_factory=lambda: [[]])
    signs: list[Token] = field(default_factory=list)
    arrow: str = ""
    """The arrow that leads to it."""
    word: str = ""
    """The text before it on its row."""
    is_note: bool = False
    """It stands in a remark beside a step, such as "since a = b"."""
    is_beside: bool = False
    """Another chain stands before it in the display, and no row of its own sets it apart."""
    is_continued: bool = False
    """Its first side is the last of the display before."""
    is_limited: bool = False
    """Text such as "if" or "at" follows, so it may hold only in some cases."""

    def side(self, number: int) -> Run:
        tokens = [token for token in self.sides[number] if token.kind != "ROW"]
        while (
            tokens and tokens[-1].kind in ("GAP", "MARK", "OTHER") and tokens[-1].text in _TRAILING
        ):
            tokens.pop()
        if text := next((token.text for token in tokens if token.kind == "TEXT"), None):
            if len(text) > 1 and not text.lower().startswith(tuple(v.PROSE)):
                tokens = [t._replace(kind="WORD") if t.kind == "TEXT" else t for t in tokens]
        return parse(tokens)

    @property
    def is_empty(self) -> bool:
        return not self.signs and not _content(self.sides[0])

    @property
    def is_range(self) -> bool:
        """As `i = 1, ..., n` is."""
        return (
            any(token.text == r"\dots" for token in self.sides[-1][:6])
            and len(self.sides[0]) < 4
            and any(token.text == "," for token in self.sides[-1][:3])
        )


_TRAILING = (".", ",", ";", ":", "&", r"\quad", r"\hspace", r"\text", r"\square", r"\blacksquare")


def _content(tokens: list[Token]) -> list[Token]:
    return [
        token
        for token in tokens
        if token.kind not in ("GAP", "ROW") and token.text not in _TRAILING
    ]


def chains(latex: str, keep_arrow: bool = False) -> list[Chain]:
    """With `keep_arrow`, an arrow at the very end gives a last, empty chain."""
    layout = _Layout()
    for row in _rows(tokenize(latex)):
        layout.row(row)
    last = layout.found[-1] if keep_arrow and layout.found[-1].arrow else None
    return [chain for chain in layout.found if not chain.is_empty or chain is last]


def _rows(tokens: list[Token]) -> list[list[Token]]:
    """A row that only goes on with the expression above is joined to it."""
    rows: list[list[Token]] = [[]]
    level = 0
    for token in tokens:
        level += (token.kind in ("BEGIN", "MATRIX")) - (token.kind in ("END", "FINISH"))
        if token.kind == "ROW" and level <= 0:
            rows.append([])
        elif token.kind != "ROW":
            rows[-1].append(token)
    joined: list[list[Token]] = []
    for row in filter(_content, rows):
        if len(row) + len(joined[-1] if joined else ()) > MAX_ROW_TOKENS:
            raise Unread(f"a row has more than {MAX_ROW_TOKENS:,} signs and letters: split it")
        if joined and _goes_on(joined[-1], row):
            while joined[-1][-1].kind == "GAP":
                joined[-1].pop()
            last, row = _content(joined[-1])[-1], row[row.index(_content(row)[0]) :]
            # Some repeat the operator on both sides of the break.
            repeats = last[:2] == row[0][:2] and last.text in ("+", "=", r"\cdot", r"\times")
            joined[-1] += row[repeats:]
        else:
            joined.append(row)
    return joined


def _goes_on(above: list[Token], row: list[Token]) -> bool:
    first, last = _content(row)[0], _content(above)[-1]
    if last.kind in ("SIGN", "TIMES", "RELATION"):
        return True
    if any(token.kind in ("RELATION", "ARROW") for token in _outermost(row)):
        has_sign = any(token.kind == "RELATION" for token in above)
        is_set_right = row[0].text == "&" and first.kind != "RELATION" and above[0].text != "&"
        return (
            first.kind == "TIMES"
            or first.text == "+"
            or (first.kind == "SIGN" and (is_set_right or not has_sign))
        )
    ends_sentence = [token for token in above if token.kind != "GAP"][-1].text in (",", ".", ";")
    return (
        first.kind != "TEXT"
        and not ends_sentence
        and (
            first.kind in ("SIGN", "TIMES", "BLANK")
            or _depths(above)[-1] > 0
            or any(t.kind == "RELATION" for t in above)
        )
    )


def _depths(row: list[Token]) -> list[int]:
    depth, found = 0, []
    for token in row:
        depth = max(depth + (token.kind in _OPENING) - (token.kind in _CLOSING), 0)
        found.append(depth)
    return found


def _outermost(row: list[Token]) -> list[Token]:
    return [token for token, depth in zip(row, _depths(row), strict=True) if not depth]


class _Layout:
    def __init__(self) -> None:
        self.found = [Chain()]
        self.main = self.found[0]
        """The chain that a row which starts with a sign continues."""

    def _start(self, word: str = "", is_note: bool = False) -> Chain:
        last = self.found[-1]
        arrow = last.arrow if last.is_empty else ""
        self.found.append(
            Chain(arrow=arrow, word=word or (last.word if last.is_empty else ""), is_note=is_note)
        )
        return self.found[-1]

    def row(self, row: list[Token]) -> None:
        content = _content(row)
        if content[0].kind == "RELATION":
            chain = self.main
        else:
            chain = self.main = self._start()
        depths = _depths(row)
        if depths[-1]:
            # A bracket left open costs one side, not the signs after it.
            depths = _depths(
                [t._replace(kind="OTHER") if t.kind in ("OPEN", "CLOSE") else t for t in row]
            )
        for k, (token, depth) in enumerate(zip(row, depths, strict=True)):
            chain = (
                self._inside(chain, token) if depth else self._outside(chain, token, row[k + 1 :])
            )

    def _inside(self, chain: Chain, token: Token) -> Chain:
        chain.sides[-1].append(token)
        return chain

    def _outside(self, chain: Chain, token: Token, rest: list[Token]) -> Chain:
        has_side = any(_content([each]) for each in chain.sides[-1])
        if token.kind == "RELATION":
            chain.signs.append(token)
            chain.sides.append([])
        elif token.kind == "ARROW":
            chain = self.main = self._start()
            chain.arrow = token.text
        elif token.kind == "TEXT" or token.text == r"\forall":
            return self._text(chain, token, rest)
        elif token.text in (",", ";") and token.kind == "MARK" and chain.signs and has_side:
            if _is_list_item(chain.sides[-1], token, rest):
                return self._inside(chain, token)
            return self._beside(chain, rest)
        elif token.kind == "GAP" and has_side and _separates(chain, token, rest):
            return self._beside(chain, rest)
        elif token.kind != "GAP":
            chain.sides[-1].append(token)
        return chain

    def _beside(self, chain: Chain, rest: list[Token]) -> Chain:
        """What follows a comma or a wide space is a new chain, or a remark if it is in brackets."""
        content = _content(rest)
        if not content or content[0].kind == "RELATION":
            return chain
        started = self._start(chain.word, chain.is_note)
        started.is_beside = True
        return started

    def _text(self, chain: Chain, token: Token, rest: list[Token]) -> Chain:
        text, has_side = token.text.lower().strip(" ,.:;"), bool(_content(chain.sides[-1]))
        if (quality := _QUALITY.fullmatch(text)) and has_side and not chain.signs:
            chain.signs.append(
                Token("QUALITY", re.sub(r"\s+", " ", quality[1]).replace("-", ""), token.at)
            )
            chain.sides.append([])
            return self._start()
        first = (re.findall("[a-z]+", text) or [""])[0]
        following = _content(rest)[:1]
        is_operand = (
            first not in v.PROSE
            and text != r"\forall"
            and (
                (chain.signs and not has_side)
                or (has_side and _content(chain.sides[-1])[-1].kind in ("SIGN", "TIMES"))
                or (
                    following
                    and following[0].kind in ("RELATION", "SIGN", "TIMES")
                    and not chain.signs
                    and not has_side
                    and text[-1:].isalpha()
                    and not token.text.endswith(":")
                    and following[0].text != "-"
                )
            )
        )
        if is_operand:
            return self._inside(chain, token)
        if not text:
            return chain
        before = next((each for each in reversed(self.found) if each.signs), None)
        is_range = text == r"\forall" or _RANGE_WORDS.match(text)
        follows_step = (
            before is not None and before.signs[-1].at < token.at and not self.main.is_empty
        )
        if (
            before
            and follows_step
            and not is_range
            and (first in v.LIMITING_WORDS or first in ("or", "otherwise"))
        ):
            before.is_limited = True
        is_note = (
            follows_step and not (text in v.JOINING_WORDS and not chain.is_note) and text != "where"
        )
        started = self._start(text, is_note=bool(is_note or is_range or first in v.LIMITING_WORDS))
        started.is_beside = before is not None
        if self.main.is_empty and not (
            started.is_beside and (started.is_note or text in ("where", "with"))
        ):
            self.main = started
        return started


def _is_list_item(side: list[Token], comma: Token, rest: list[Token]) -> bool:
    """A comma in `1, ..., n` or in `1,000`."""
    if r"\dots" in [token.text for token in (*side[-1:], *rest[:3])] and len(side) < 8:
        return not any(token.kind == "RELATION" for token in rest[:3])
    following = rest[0] if rest else comma
    return following.at == comma.at + 1 and following.kind == side[-1].kind == "NUMBER"


def _separates(chain: Chain, gap: Token, rest: list[Token]) -> bool:
    """Whether a wide space or a new column ends the relation."""
    content = _content(rest)
    if not content or _content(chain.sides[-1])[-1].kind in ("SIGN", "TIMES"):
        return False
    if content[0].kind in ("RELATION", "TIMES", "SCRIPT") or not chain.signs:
        return False
    upcoming = next(
        (t for t in _outermost(rest) if t.kind in ("RELATION", "TEXT", "ARROW") or t.text == ","),
        None,
    )
    has_relation = upcoming is not None and upcoming.kind == "RELATION"
    if content[0].kind == "SIGN":
        return has_relation and content[0].text == "-"
    is_remark = (
        content[0].text in ("(", "[")
        and content[-1].text in (")", "]")
        and (
            len(content) == 3
            or any(token.kind in ("TEXT", "RELATION", "ARROW", "WORD") for token in content)
        )
    )
    is_word = content[0].kind == "WORD" and len(content) == 1
    if (
        has_relation
        or is_remark
        or is_word
        or content[0].kind in ("TEXT", "ARROW")
        or content[0].text == r"\forall"
    ):
        return True
    chain.sides[-1].append(Token("OTHER", gap.text, gap.at))
    return False


def single(latex: str) -> Chain:
    """The one chain in a claim or a directive."""
    found = chains(latex)
    if len(found) != 1:
        raise Unread("expected one relation, or one chain of them")
    return found[0]
