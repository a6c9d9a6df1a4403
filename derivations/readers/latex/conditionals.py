"""The tests with which a macro looks at its arguments. Each takes a stream, and gives a branch."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import partial

from derivations.terms.errors import DerivationsError
from derivations.terms.lexer import Lexeme, Stream, unlex

TRUE, FALSE, NO_VALUE = r"\BooleanTrue", r"\BooleanFalse", r"\NoValue"


def _branch(holds: bool, stream: Stream, branches: str = "TF") -> list[Lexeme]:
    return {name: stream.argument() for name in branches}.get("T" if holds else "F", [])


def _if_equal(value: str, wanted: bool, branches: str, stream: Stream) -> list[Lexeme]:
    return _branch((unlex(stream.argument()).strip() == value) == wanted, stream, branches)


def _if_star(stream: Stream) -> list[Lexeme]:
    yes, no = stream.argument(), stream.argument()
    return yes if stream.accept("*") else no


def _if_next(stream: Stream) -> list[Lexeme]:
    wanted, yes, no = unlex(stream.argument()), stream.argument(), stream.argument()
    return yes if stream.peek() == wanted.replace(r"\bgroup", "{") else no


def _if_then_else(stream: Stream) -> list[Lexeme]:
    test = Stream(stream.argument())
    if test.accept(r"\isempty"):
        return _branch(not unlex(test.argument()).strip(), stream)
    if test.accept(r"\equal"):
        left, right = unlex(test.argument()), unlex(test.argument())
        if not test.peek() and (left == right or not (left and right) or "\\" not in left + right):
            return _branch(left == right, stream)
    raise DerivationsError(r"this test of \ifthenelse cannot be settled")


def _in_maths(stream: Stream) -> list[Lexeme]:
    both = stream.until(r"\fi", opener=r"\ifmmode")
    return Stream([*both, Lexeme(r"\else", 0, 0)]).until(r"\else")


def _only_style(stream: Stream) -> list[Lexeme]:
    """The options of `empheq` may put a part of the formula beside its rows."""
    options = re.sub(r"\\empheq\w+|[{}\s]", "", unlex(stream.argument()))
    if re.search(r"(left|right)=[^,]", options):
        raise DerivationsError("what empheq sets to the left or right of the rows is not read")
    return []


CONDITIONALS: dict[str, Callable[[Stream], list[Lexeme]]] = {
    r"\@ifstar": _if_star,
    r"\@ifnextchar": _if_next,
    r"\ifthenelse": _if_then_else,
    r"\ifmmode": _in_maths,
    r"\@onlystyle": _only_style,
    **dict.fromkeys((r"\ifstrempty", r"\ifblank"), partial(_if_equal, "", True, "TF")),
    **{
        rf"\If{name}{branches}": partial(_if_equal, value, wanted, branches)
        for name, value, wanted in (
            ("Boolean", TRUE, True),
            ("NoValue", NO_VALUE, True),
            ("Value", NO_VALUE, False),
            ("Blank", "", True),
        )
        for branches in ("T", "F", "TF")
    },
}
