"""The grammar of nesting and scripts. Precedence depends on declarations, and comes later."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, lru_cache
from itertools import accumulate
from typing import Any

import lark

from derivations.readers.latex import vocabulary as v
from derivations.readers.latex.tokens import MAX_NESTING, Token, Unread, tokenize

_GRAMMAR = """
run: (scripted | sign)*
sign: SIGN | TIMES | MARK
scripted: atom script*
script: SCRIPT argument | PRIME
atom: LETTER | NUMBER | WORD | OTHER
    | ACCENT argument
    | FRACTION argument argument
    | OPEN run CLOSE
    | MATRIX run FINISH
?argument: _BEGIN run _END

%declare SIGN TIMES MARK SCRIPT PRIME LETTER NUMBER WORD OTHER ACCENT FRACTION OPEN CLOSE
%declare MATRIX FINISH _BEGIN _END
"""
_TERMINALS = {"BEGIN": "_BEGIN", "END": "_END", "RELATION": "MARK", "TEXT": "WORD", "ROW": "MARK"}


@dataclass(frozen=True)
class Node:
    kind: str
    text: str
    arguments: tuple[Run, ...] = ()
    scripts: tuple[tuple[str, Run], ...] = ()
    """Each is `_` or `^` with its content. A prime is a superscript."""
    at: int = field(default=0, compare=False)

    @property
    def bare(self) -> Node:
        return replace(self, scripts=())

    def script(self, sign: str) -> Run | None:
        return next((run for own, run in self.scripts if own == sign), None)


Run = tuple[Node, ...]
PRIME: Run = (Node("OTHER", "'"),)


class _Builder(lark.Transformer[lark.Token, Any]):
    def run(self, nodes: list[Node]) -> Run:
        return tuple(nodes)

    def sign(self, parts: list[lark.Token]) -> Node:
        return self.atom(parts)

    def atom(self, parts: list[Any]) -> Node:
        first, runs = parts[0], tuple(part for part in parts if isinstance(part, tuple))
        if first.type == "OPEN" and v.BRACKETS.get(first, r"\rvert") != parts[-1]:
            raise Unread(f"`{first}` is closed by `{parts[-1]}`")
        return Node(first.type, str(first), runs, at=first.start_pos)

    def script(self, parts: list[Any]) -> tuple[str, Run]:
        return (str(parts[0]), parts[1]) if len(parts) > 1 else ("^", PRIME)

    def scripted(self, parts: list[Any]) -> Node:
        node: Node = parts[0]
        return replace(node, scripts=tuple(parts[1:]))


class _Given(lark.lexer.Lexer):
    def __init__(self, configuration: object) -> None:
        pass

    def lex(self, tokens: Any) -> Any:  # type: ignore[override]
        return iter(tokens)


@cache
def _parser() -> lark.Lark:
    return lark.Lark(_GRAMMAR, start="run", parser="lalr", lexer=_Given, transformer=_Builder())


def parse(tokens: Sequence[Token]) -> Run:
    return _parsed(tuple(tokens))


@lru_cache(maxsize=1024)  # A formula is surveyed before it is read, and may be read in two ways.
def _parsed(tokens: tuple[Token, ...]) -> Run:
    shown = [
        lark.Token(_TERMINALS.get(k, k), text, start_pos=at) for k, text, at in _paired(tokens)
    ]
    try:
        run: Run = _parser().parse(shown)  # type: ignore[assignment]
    except lark.UnexpectedToken as fault:
        if fault.token.type in ("SCRIPT", "PRIME"):
            raise Unread(f"`{fault.token}` has nothing to stand on") from None
        raise Unread("the brackets do not balance") from None
    return run


@lru_cache(maxsize=1024)
def parse_text(latex: str) -> Run:
    return parse([token for token in tokenize(latex) if token.kind != "ROW"])


def _paired(tokens: Sequence[Token]) -> list[Token]:
    """Settle which bars open, which close, and which only separate."""
    found: list[Token] = []
    opened: list[int] = []
    shown = list(_double_bars([token for token in tokens if token.kind != "GAP"]))
    for k, (kind, text, at) in enumerate(shown):
        top = found[opened[-1]] if opened else None
        after_operand = bool(found) and found[-1].kind in _OPERAND_ENDS
        if kind == "BAR":
            closes = top is not None and top.text in (text, v.SIDED["OPEN", text], ".")
            if closes and after_operand:
                kind, text = "CLOSE", v.SIDED["CLOSE", text]
            elif _evaluates(shown, k) and not opened:
                found.insert(0, Token("OPEN", ".", at))
                kind, text = "CLOSE", r"\rvert"
        elif kind == "CLOSE" and _evaluates(shown, k) and not opened:
            found.insert(0, Token("OPEN", ".", at))
        elif kind in ("CLOSE", "END", "FINISH"):
            while opened and _is_loose(found[opened[-1]], text):
                opened.pop()
        if kind in ("CLOSE", "END", "FINISH") and opened:
            first = found[start := opened.pop()]
            if first.kind in ("BAR", "BLANK"):
                found[start] = Token("OPEN", v.SIDED.get(("OPEN", first.text), "."), first.at)
        elif kind == "BLANK" and text == r"\right":
            continue
        elif kind in ("OPEN", "BEGIN", "MATRIX", "BAR", "BLANK"):
            text = "." if kind == "BLANK" else text
            opened.append(len(found))
            if len(opened) > MAX_NESTING:
                raise Unread(f"it is nested more than {MAX_NESTING} deep")
        elif kind == "PRIME" and not after_operand:
            kind = "OTHER"
        found.append(Token(kind if kind != "ARROW" else "OTHER", text, at))
    return [
        token._replace(kind="MARK") if token.kind == "BAR" else token
        for token in found
        if token.kind != "BLANK"
    ]


_OPERAND_ENDS = ("LETTER", "NUMBER", "WORD", "CLOSE", "END", "FINISH", "PRIME")


def _evaluates(tokens: list[Token], bar: int) -> bool:
    """A lone bar with a subscript, after one derivative that is all of the side."""
    is_scripted = [token.text for token in tokens[bar + 1 : bar + 2]] == ["_"]
    if tokens[bar].text not in ("|", r"\rvert") or not is_scripted:
        return False
    depths = accumulate(
        (t.kind in ("OPEN", "BEGIN")) - (t.kind in ("CLOSE", "END")) for t in tokens
    )
    is_one_term = all(d or t.kind != "SIGN" for t, d in zip(tokens[:bar], depths, strict=False))
    return is_one_term and tokens[0].text in (r"\frac", r"\nabla")


def _is_loose(opening: Token, closing: str) -> bool:
    """A bar or `\\left.` that this closing bracket leaves without a partner."""
    partner = v.SIDED.get(("CLOSE", opening.text), r"\rvert")
    return opening.kind in ("BAR", "BLANK") and partner != closing


def _double_bars(tokens: list[Token]) -> Iterator[Token]:
    """Two bars typed side by side are a norm's."""
    skip = is_open = False
    for token, following in zip(tokens, [*tokens[1:], None], strict=False):
        is_bar = token[:2] == ("BAR", "|") and not skip
        # In |A||B| the first of the two closes what is open.
        is_double = is_bar and not is_open and following is not None and following[:2] == token[:2]
        is_open ^= is_bar and not is_double
        if not skip:
            yield token._replace(text=r"\|") if is_double else token
        skip = is_double


def split(run: Run, *marks: str) -> list[Run]:
    parts: list[list[Node]] = [[]]
    for node in run:
        if node.text in marks and node.kind in ("MARK", "TIMES"):
            parts.append([])
        else:
            parts[-1].append(node)
    return [tuple(part) for part in parts]


def walk(run: Run) -> Iterator[Run]:
    """The run, and each one inside it."""
    yield run
    for node in run:
        for inner in (*node.arguments, *(script for _, script in node.scripts)):
            yield from walk(inner)


def spell(run: Run) -> str:
    """LaTeX that is the same for all ways to type the same thing."""
    pieces = []
    for node in run:
        inner = [spell(argument) for argument in node.arguments]
        if node.kind == "OPEN":
            gap = " " * node.text[-1].isalpha()
            pieces.append(node.text + gap + inner[0] + v.BRACKETS.get(node.text, "|"))
        elif node.kind == "WORD":
            pieces.append(rf"\mathrm{{{node.text}}}")
        else:
            pieces.append(node.text + "".join(f"{{{argument}}}" for argument in inner))
        for sign, script in node.scripts:
            pieces[-1] += "'" if script == PRIME else f"{sign}{{{spell(script)}}}"
    return "".join(p + " " if p[0] == "\\" and p[-1].isalpha() else p for p in pieces).strip()
