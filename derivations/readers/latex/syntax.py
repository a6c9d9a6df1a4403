"""Tokens as a tree of brackets, arguments and scripts. Precedence comes later, in `grammar/`."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import accumulate, pairwise

from derivations.readers.latex import vocabulary as v
from derivations.readers.latex.dots import without_dots
from derivations.readers.latex.idioms import in_usual_form
from derivations.readers.latex.lexemes import MAX_NESTING
from derivations.readers.latex.nodes import PRIME, Node, Run, spell, split, walk
from derivations.readers.latex.respelling import respelt
from derivations.readers.latex.tokens import OPERAND_ENDS, Token, Unread, tokenize

__all__ = ["PRIME", "Node", "Run", "parse", "parse_text", "spell", "split", "walk"]

_NODE_KINDS = {"RELATION": "MARK", "TEXT": "WORD", "ROW": "MARK", "BINOMIAL": "OTHER"}
_ARGUMENT_COUNTS = {"LETTER": 0, "NUMBER": 0, "WORD": 0, "OTHER": 0, "ACCENT": 1, "FRACTION": 2}
_SIGNS = ("SIGN", "TIMES", "MARK")


def parse(tokens: Sequence[Token]) -> Run:
    return _parsed(tuple(tokens))


@lru_cache(maxsize=1024)  # A formula is surveyed before it is read, and may be read in two ways.
def _parsed(tokens: tuple[Token, ...]) -> Run:
    return _run([Token("STOP", "", 0), *reversed(_paired(tokens))], "STOP", 0)[0]


def _run(rest: list[Token], closing: str, depth: int) -> tuple[Run, Token]:
    """Take nodes from `rest`, which is reversed, up to and with a token of the closing kind."""
    if depth > MAX_NESTING:
        raise Unread(f"it is nested more than {MAX_NESTING} deep")
    nodes = []
    while (token := rest.pop()).kind != closing:
        kind, last = _NODE_KINDS.get(token.kind, token.kind), token
        arguments, scripts = [], []
        if kind in ("OPEN", "MATRIX"):
            inside, last = _run(rest, "CLOSE" if kind == "OPEN" else "FINISH", depth + 1)
            if kind == "OPEN" and v.BRACKETS.get(token.text, r"\rvert") != last.text:
                raise Unread(f"`{token.text}` is closed by `{last.text}`")
            arguments.append(inside)
        elif kind in ("SCRIPT", "PRIME"):
            raise Unread(f"`{token.text}` has nothing to stand on")
        elif kind not in _ARGUMENT_COUNTS and kind not in _SIGNS:
            raise Unread("the brackets do not balance")
        for _ in range(2 if token.kind == "BINOMIAL" else _ARGUMENT_COUNTS.get(kind, 0)):
            inside, last = _argument(rest, depth)
            arguments.append(inside)
        while kind not in _SIGNS and rest[-1].kind in ("SCRIPT", "PRIME"):
            sign = rest.pop()
            inside, last = (PRIME, sign) if sign.kind == "PRIME" else _argument(rest, depth)
            is_primes = sign.text != "_" and bool(inside) and all(n.text == "'" for n in inside)
            scripts += [("^", PRIME)] * len(inside) if is_primes else [(sign.text, inside)]
        parts = tuple(arguments), tuple(scripts)
        nodes.append(Node(kind, token.text, *parts, token.at, last.end, token.guessed))
    return without_dots(in_usual_form(tuple(nodes))), token


def _argument(rest: list[Token], depth: int) -> tuple[Run, Token]:
    if rest.pop().kind != "BEGIN":
        raise Unread("the brackets do not balance")
    return _run(rest, "END", depth + 1)


@lru_cache(maxsize=1024)
def parse_text(latex: str) -> Run:
    return parse([token for token in respelt(tokenize(latex)) if token.kind != "ROW"])


def _paired(tokens: Sequence[Token]) -> list[Token]:
    """Settle which bars open, which close, and which only separate."""
    found: list[Token] = []
    opened: list[int] = []
    shown = list(_double_bars([token for token in tokens if token.kind != "GAP"]))
    for k, token in enumerate(shown):
        kind, text, at, end = token[:4]
        top = found[opened[-1]] if opened else None
        after_operand = bool(found) and found[-1].kind in OPERAND_ENDS
        if kind == "BAR":
            closes = top is not None and top.text in (text, v.SIDED["OPEN", text], ".")
            if closes and after_operand:
                kind, text = "CLOSE", v.SIDED["CLOSE", text]
            elif _evaluates(shown, k) and not opened:
                found.insert(_first_factor(shown), Token("OPEN", ".", at))
                kind, text = "CLOSE", r"\rvert"
        elif kind == "CLOSE" and _evaluates(shown, k) and not opened:
            found.insert(_first_factor(shown), Token("OPEN", ".", at))
        elif kind in ("CLOSE", "END", "FINISH"):
            while opened and _is_loose(found[opened[-1]], text):
                opened.pop()
        if kind in ("CLOSE", "END", "FINISH") and opened:
            first = found[start := opened.pop()]
            if first.kind in ("BAR", "BLANK"):
                found[start] = Token("OPEN", v.SIDED.get(("OPEN", first.text), "."), *first[2:])
        elif kind == "BLANK" and text == r"\right":
            continue
        elif kind in ("OPEN", "BEGIN", "MATRIX", "BAR", "BLANK"):
            text = "." if kind == "BLANK" else text
            opened.append(len(found))
        elif kind == "PRIME" and not (after_operand or (found and found[-1].text[1:].isalpha())):
            kind = "OTHER"
        kind = "OTHER" if kind == "ARROW" else kind
        found.append(token if (kind, text) == token[:2] else Token(kind, text, at, end))
    return [
        token._replace(kind="MARK") if token.kind == "BAR" else token
        for token in found
        if token.kind != "BLANK"
    ]


def _evaluates(tokens: list[Token], bar: int) -> bool:
    """A lone bar with scripts after one term that starts the side: a derivative, or F|ₐᵇ."""
    is_scripted = [token.text for token in tokens[bar + 1 : bar + 2]] == ["_"]
    if tokens[bar].text not in ("|", r"\rvert") or not is_scripted:
        return False
    depths = list(
        accumulate((t.kind in ("OPEN", "BEGIN")) - (t.kind in ("CLOSE", "END")) for t in tokens)
    )
    after = (k + 1 for k in range(bar + 2, len(tokens) - 1) if depths[k] == depths[bar])
    has_limits = tokens[next(after, bar)].text == "^" and not any(
        t.kind == "BAR" or t.text == r"\int" for t in tokens[:bar]
    )
    first = _first_factor(tokens)
    is_one_term = all(depths[k] or tokens[k].kind != "SIGN" for k in range(first, bar))
    return is_one_term and (has_limits or tokens[first].text in (r"\frac", r"\nabla"))


def _first_factor(tokens: list[Token]) -> int:
    return int(tokens[0].kind == "SIGN")


def _is_loose(opening: Token, closing: str) -> bool:
    """A bar or `\\left.` that this closing bracket leaves without a partner."""
    partner = v.SIDED.get(("CLOSE", opening.text), r"\rvert")
    return opening.kind in ("BAR", "BLANK") and partner != closing


def _double_bars(tokens: list[Token]) -> Iterator[Token]:
    """Two bars typed side by side are a norm's."""
    skip = is_open = False
    for token, following in pairwise([*tokens, Token("", "", 0)]):
        is_bar = token[:2] == ("BAR", "|") and not skip
        # In |A||B| the first of the two closes what is open.
        is_double = is_bar and not is_open and following[:2] == token[:2]
        is_open ^= is_bar and not is_double
        if not skip:
            yield Token("BAR", r"\|", token.at, following.end) if is_double else token
        skip = is_double
