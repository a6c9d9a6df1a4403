"""Cutting a display into chains of relations, at its rows, commas, spaces, words and arrows."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import takewhile

from derivations.readers.latex import sign_notes
from derivations.readers.latex import vocabulary as v
from derivations.readers.latex.chain import BOUNDS, Chain
from derivations.readers.latex.dots import DOTS, are_of_one_pattern
from derivations.readers.latex.remarks import classify
from derivations.readers.latex.respelling import respelt
from derivations.readers.latex.rows import (
    OPERATORS,
    Row,
    content,
    depths,
    is_content,
    outermost,
    rows,
)
from derivations.readers.latex.tokens import THIN_GAP, Token, Unread, is_one_operator, tokenize

_NUMBER_OF_AN_EQUATION = re.compile(r"(\\dots)*\(([A-Z]?[\d.]+[a-z']?|[ivx]+|\*+)\)|\[\d+\]")
_WITHIN_A_SIDE = {"LETTER", "NUMBER", "SCRIPT", "END", "CLOSE", "FRACTION", "ACCENT", *OPERATORS}
_QUALITY = re.compile(r"is\s+(symmetric|invertible|positive\s+(?:semi-?)?definite)\W*")


def chains(latex: str, keep_arrow: bool = False) -> list[Chain]:
    """With `keep_arrow`, an arrow at the very end gives a last, empty chain."""
    tokens = respelt(tokenize(latex))
    layout = _Layout(list(_notes(tokens)))
    for row in rows(tokens):
        layout.row(row)
    for chain in layout.found:
        _close_up(chain)
        _mark_other_relations(chain)
    classify(layout.found)
    last = layout.found[-1] if keep_arrow and layout.found[-1].arrow else None
    return [chain for chain in layout.found if not chain.is_empty or chain is last]


def single(latex: str) -> Chain:
    """The one chain in a claim or a directive."""
    found = [chain for chain in chains(latex) if chain.kind != "index"]
    if len(found) != 1 or found[0].is_limited:
        raise Unread("expected one relation, with no remark beside it")
    return found[0]


def _close_up(chain: Chain) -> None:
    """a = ... = b says that a = b. But x₁ = ... = xₙ says more than that x₁ = xₙ."""
    for k in range(len(chain.signs) - 1, 0, -1):
        is_dots = len(chain.sides[k]) < 3 and [t.text for t in content(chain.sides[k])] == [DOTS]
        if is_dots and chain.signs[k - 1].text == chain.signs[k].text != "!=":
            with suppress(Unread):
                if not are_of_one_pattern(chain.side(k - 1), chain.side(k + 1)):
                    del chain.sides[k], chain.signs[k - 1]
                    chain.notes = {at - (at >= k): note for at, note in chain.notes.items()}


def _mark_other_relations(chain: Chain) -> None:
    """X ≝ Y is an equation. With a d over its sign it is not, and no rule knows the new sign."""
    for k, sign in enumerate(chain.signs):
        note = sign.aside.latex if sign.aside and sign.text in ("=", *BOUNDS) else ""
        if sign_notes.weakens(note, is_alone=not chain.signs[1:]):
            chain.signs[k] = sign._replace(text=rf"\overset{{{note}}}{{{sign.text}}}")


def _notes(tokens: Row) -> Iterator[tuple[int, str]]:
    """What stands over a sign or between two rows, with the offset from which its sign comes."""
    for token in tokens:
        if token.aside and token.kind in ("RELATION", "ARROW"):
            yield token.at, token.aside.latex
        elif token.aside and token.kind == "ROW":
            yield token.at, rf"\text{{{token.aside.latex}}}"


class _Layout:
    def __init__(self, notes: list[tuple[int, str]]) -> None:
        self.found = [Chain()]
        self._notes = notes
        self._row: list[Chain] = []
        self._continued: Chain | None = None
        """The chain that a row which starts with a sign goes on with."""

    def _start(self, word: str = "") -> Chain:
        last = self.found[-1]
        is_beside = any(not chain.is_empty for chain in self._row)
        # An arrow or a word may have a row to itself.
        waiting = last if last.is_empty and (last.arrow or not last.is_beside) else Chain()
        chain = Chain(arrow=waiting.arrow, word=word or waiting.word, is_beside=is_beside)
        chain.label = self._row[-1].label if self._row else ""
        self.found.append(chain)
        self._row.append(chain)
        return chain

    def row(self, row: Row) -> None:
        goes_on = next(filter(is_content, row)).kind == "RELATION" and self._continued
        self._row = [goes_on] if goes_on else []
        chain = goes_on or self._start()
        levels = depths(row)
        # A bracket left open costs one side, not the signs after it.
        for brackets in (("OPEN", "CLOSE"), ("OPEN", "CLOSE", "MATRIX", "FINISH")):
            if levels[-1]:
                levels = depths([t._replace(kind="") if t.kind in brackets else t for t in row])
        for k, (token, depth) in enumerate(zip(row, levels, strict=True)):
            if depth or token.kind in _WITHIN_A_SIDE:
                chain.sides[-1].append(token)
            else:
                chain = self._outermost(chain, token, row[k + 1 :])
        self._note_what_goes_on()

    def _note_what_goes_on(self) -> None:
        shown = [chain for chain in self._row if not chain.is_empty]
        after_arrow = max((k for k, chain in enumerate(shown) if chain.arrow), default=0)
        if shown and shown[after_arrow].word not in v.CONDITION_WORDS:
            first, *others = shown[after_arrow:]
            # Below two equations side by side, it does not show which one goes on.
            is_second = [each for each in others if not each.word and _is_long_equation(each)]
            self._continued = None if is_second else first

    def _outermost(self, chain: Chain, token: Token, rest: Row) -> Chain:
        has_side = any(map(is_content, chain.sides[-1]))
        leads_on = token.text == r"\to" and chain.signs and _has_relation(rest)
        if token.kind == "ARROW" or leads_on:
            chain = self._start()
            chain.arrow = r"\implies" if leads_on else token.text
        elif token.kind == "RELATION":
            self._add_sign(chain, token)
        elif token.text == ":" and not chain.signs and _is_label(content(chain.sides[0]), rest):
            chain.label = "".join(each.text for each in content(chain.sides[0]))
            chain.sides[0] = []
        elif token.kind == "TEXT" or token.text == r"\forall":
            return self._text(chain, token, rest)
        elif token.kind == "MARK" and token.text in (",", ";", ":") and chain.signs and has_side:
            if not _is_list_item(chain.sides[-1], token, rest):
                return self._beside(chain, rest)
            chain.sides[-1].append(token)
        elif token.text == "," and has_side and _starts_a_range(rest):
            return self._beside(chain, rest)
        elif token.kind == "GAP":
            if has_side and chain.signs and not chain.sides[0] and token.text == "&":
                return self._start()
            if has_side and _separates(chain, token, rest):
                return self._beside(chain, rest)
        elif has_side or is_content(token):
            chain.sides[-1].append(token)
        return chain

    def _add_sign(self, chain: Chain, sign: Token) -> None:
        if note := " ".join(text for at, text in self._notes if at <= sign.at):
            self._notes = [(at, text) for at, text in self._notes if at > sign.at]
            chain.notes[len(chain.signs)] = note
            if sign.text == "=" and sign_notes.is_by_definition(note):
                sign = sign._replace(text=":=")
        chain.signs.append(sign)
        chain.sides.append([])

    def _beside(self, chain: Chain, rest: Row) -> Chain:
        shown = content(rest)
        return chain if not shown or shown[0].kind == "RELATION" else self._start()

    def _text(self, chain: Chain, token: Token, rest: Row) -> Chain:
        text = "for all" if token.text == r"\forall" else token.text.lower().strip(" ,.:;()")
        side = content(chain.sides[-1])
        if (quality := _QUALITY.fullmatch(text)) and side and not chain.signs:
            name = " ".join(quality[1].replace("-", "").split())
            chain.signs.append(token._replace(kind="QUALITY", text=name))
            chain.sides.append([])
            return self._start()
        if not text:
            return chain
        following = next(filter(is_content, rest), Token("", "", 0))
        starts_a_side = following.kind in ("RELATION", "TIMES") or following.text == "+"
        is_a_name = v.PROSE.isdisjoint(text.split()) and token.text[-1].isalpha()
        starts_a_side |= following.text == "-" and following is rest[0] and is_a_name
        is_operand = side[-1].kind in OPERATORS if side else bool(chain.signs) or starts_a_side
        # Words within a side are part of it, or else all that follows them would be lost.
        is_operand |= (
            bool(side and rest[1:]) and rest[0].kind in OPERATORS and not _has_relation(rest)
        )
        is_operand |= starts_a_side and not (chain.signs or chain.is_beside)
        if is_operand and text.split()[0] not in v.PROSE and not token.text.endswith(":"):
            chain.sides[-1].append(token._replace(kind="WORD"))
            return chain
        return self._start(" ".join(text.split()))


def _is_label(before: Row, rest: Row) -> bool:
    """`H_0:` names a hypothesis and `m:` a model, but `f:` a function, and `A:B` is a product."""
    signs = [token.text for token in outermost(rest) if token.kind == "RELATION"]
    letters = [token.text for token in before if token.kind in ("LETTER", "WORD")]
    if not letters or letters[2:] or signs[:1] in ([], [r"\to"]):
        return False
    is_numbered = any(token.kind == "NUMBER" for token in before)
    return letters[0] == "H" or is_numbered or r"\sim" in signs


def _starts_a_range(rest: Row) -> bool:
    """As `\\quad i = 1, ..., n` does."""
    kinds = [token.kind for token in rest[:3]]
    return kinds == ["GAP", "LETTER", "RELATION"] and any(t.text == DOTS for t in rest[3:9])


def _is_long_equation(chain: Chain) -> bool:
    has_dots = any(token.text == r"\dots" for token in chain.sides[-1])
    return [sign.text for sign in chain.signs[:1]] == ["="] and not has_dots


def _has_relation(rest: Row) -> bool:
    """Whether a relation comes before the next word, arrow or comma."""
    stops = (t for t in outermost(rest) if t.kind in ("RELATION", "TEXT", "ARROW") or t.text == ",")
    return next(stops, Token("", "", 0)).kind == "RELATION"


def _is_list_item(side: Row, comma: Token, rest: Row) -> bool:
    """A comma in `1, ..., n`, in `1,000`, or before one more value, as in `x = 1, 3`."""
    if r"\dots" in [token.text for token in (*side[-1:], *rest[:5])] and len(side) < 8:
        first = takewhile(lambda token: token.text not in (",", ";"), rest[:6])
        return not any(token.kind == "RELATION" for token in first)
    following = rest[0] if rest else comma
    if following.at == comma.at + 1 and following.kind == side[-1].kind == "NUMBER":
        return True
    stops = ("TEXT", "WORD", "ARROW", "GAP")
    item = content(list(takewhile(lambda t: t.kind not in stops and t.text != r"\forall", rest)))
    if not item or comma.text != ",":
        return False
    is_number = item[0].kind == "NUMBER" and [t.text for t in rest[1:2]] in ([], [","])
    return is_number or not any(token.kind == "RELATION" for token in outermost(rest))


def _separates(chain: Chain, gap: Token, rest: Row) -> bool:
    """Whether a wide space or a new column ends the relation."""
    if not chain.signs or not rest or rest[0].kind == "RELATION":
        return False
    shown = content(rest)
    if not shown or content(chain.sides[-1])[-1].kind in OPERATORS:
        return False
    first, side = shown[0], content(chain.sides[-1])
    if is_one_operator(side):
        return False
    # What stands two columns on, such as "/2", says what is done to both sides.
    if gap.text == rest[0].text == "&" and first.kind != "RELATION":
        return True
    # So does what follows a lone bar.
    if first.text == "|" and [token.text for token in (*side, *shown)].count("|") == 1:
        if shown[1:] and shown[1].kind in (*OPERATORS, "TEXT", "WORD"):
            return True
    if first.kind in ("RELATION", "TIMES", "SCRIPT", "SIGN"):
        return first.text == "-" and _has_relation(rest)
    if _NUMBER_OF_AN_EQUATION.fullmatch("".join(token.text for token in shown)):
        return True
    is_bracketed = first.text in ("(", "[") and shown[-1].text in (")", "]")
    is_tag = (len(shown) == 3 and gap.text != THIN_GAP) or any(
        t.kind in ("TEXT", "RELATION", "ARROW", "WORD") for t in shown
    )
    starts_a_remark = first.kind in ("TEXT", "ARROW") or first.text == r"\forall"
    is_word = first.kind == "WORD" and len(shown) == 1
    has_relation = any(token.kind == "RELATION" for token in outermost(rest))
    if has_relation or starts_a_remark or is_word or (is_bracketed and is_tag):
        return True
    if gap.text != THIN_GAP:
        chain.sides[-1].append(Token("OTHER", gap.text, gap.at))
    return False
