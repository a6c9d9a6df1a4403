"""Terms as one line of Unicode, for the terminal. It is for people, and is never read back."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence

from derivations.printing import names
from derivations.printing.names import Name, plain_script
from derivations.printing.pieces import Level, Piece
from derivations.printing.printer import Printer
from derivations.terms.sizes import SCALAR
from derivations.terms.statements import Sign
from derivations.terms.table import Table
from derivations.terms.tree import Function, Term

_SIGNS = {"=": "=", "!=": "≠", "<": "<", "<=": "≤", ">": ">", ">=": "≥"}


class PlainPrinter(Printer):
    minus = "−"
    times = "×"
    hadamard = "⊙"
    sum_sign = "Σ"
    product_sign = "Π"

    def sign(self, sign: Sign) -> str:
        return _SIGNS[sign]

    def words(self, text: str) -> str:
        return f" {text} "

    def quality(self, matrix: Piece, quality: str) -> str:
        return f"{matrix.text} is {quality}"

    def name(self, marks: Name, parts: Sequence[str]) -> str:
        return names.to_plain(marks, parts)

    def constant(self, name: str) -> Piece:
        return Piece("π" if name == "pi" else name)

    def identity(self) -> str:
        return "I"

    def filled(self, entry: int) -> str:
        return "𝟏" if entry else "0"

    def bracket(self, piece: Piece) -> Piece:
        return Piece(f"({piece.text})")

    def factor(self, piece: Piece) -> Piece:
        slashed = piece.level == Level.FRACTION
        return self.bracket(piece) if slashed else self.at_least(Level.PRODUCT, piece)

    def between(self, left: Piece, right: Piece) -> str:
        if right.text[0].isdigit() or left.word or right.word:
            return "·"
        # A script that Unicode lacks, as in x_w, must not run into the next factor.
        return " " if right.open or re.search(r"[_^][^\s()]+$", left.text) else ""

    def fraction(self, top: Piece, bottom: Piece) -> Piece:
        over = self.bracket(top) if top.level == Level.FRACTION else self.closed(Level.PRODUCT, top)
        return Piece(f"{over.text}/{self.closed(Level.CALL, bottom).text}", Level.FRACTION)

    def power(self, base: Piece, exponent: Piece) -> Piece:
        return Piece(base.text + plain_script("^", exponent.text), Level.RAISED)

    def transpose(self, base: Piece) -> Piece:
        return Piece(base.text + "ᵀ", Level.RAISED)

    def subscript(self, base: Piece, subscript: str) -> Piece:
        return Piece(base.text + plain_script("_", subscript), Level.LOWERED)

    def entry(self, base: Piece, subscript: str) -> Piece:
        if plain_script("_", subscript).startswith("_"):
            return Piece(f"{base.text}[{subscript}]", Level.LOWERED)
        return self.subscript(base, subscript)

    def function(self, name: Function, argument: Term) -> Piece:
        return _FUNCTIONS[name](self, argument)

    def operator(self, name: str, argument: Term) -> Piece:
        return Piece(f"{name}({self.piece(argument).text})", Level.CALL, word=name.isalpha())

    def norm(self, argument: Piece, frobenius: bool) -> Piece:
        fenced = Piece(f"‖{argument.text}‖")
        return self.subscript(fenced, "F") if frobenius else fenced

    def block(self, rows: Sequence[Sequence[Piece]]) -> Piece:
        return Piece(f"[{'; '.join(', '.join(piece.text for piece in row) for row in rows)}]")

    def stack(self, body: Piece, index: str, first: str, last: str) -> Piece:
        return Piece(f"[{body.text} for {index} = {first}…{last}]")

    def big_operator(self, sign: str, body: Piece, index: str, first: str, last: str) -> Piece:
        sign += plain_script("_", index) if first == "1" else f"_({index}={first}…{last})"
        space = "" if body.text.startswith("(") else " "
        return Piece(sign + space + body.text, Level.OPERATOR, open=True)

    def derivative(self, body: Piece, variable: Term, gradient: bool) -> Piece:
        by = self.piece(variable).text
        if body.level >= Level.LOWERED and not gradient and not body.text.startswith("("):
            return Piece(f"∂{body.text}/∂{by}", Level.FRACTION)
        operator = "∇" + plain_script("_", by) if gradient else f"∂/∂{by}"
        return Piece(f"{operator} {self.operand(body).text}", Level.OPERATOR, open=True)

    def at(self, body: Piece, values: Sequence[str]) -> Piece:
        where = ", ".join(value.replace("=", " = ") for value in values)
        return Piece(f"{body.text} at {where}", Level.SUM)


_FUNCTIONS: Table[Function, Callable[[PlainPrinter, Term], Piece]] = Table(
    "printing as Unicode",
    {
        "exp": lambda p, argument: p.operator("exp", argument),
        "log": lambda p, argument: p.operator("log", argument),
        "gamma": lambda p, argument: p.operator("Γ", argument),
        "digamma": lambda p, argument: p.operator("ψ", argument),
        "sin": lambda p, argument: p.operator("sin", argument),
        "cos": lambda p, argument: p.operator("cos", argument),
        "erf": lambda p, argument: p.operator("erf", argument),
        "step": lambda p, argument: p.operator("step", argument),
        "arctan": lambda p, argument: p.operator("arctan", argument),
        "sqrt": lambda p, argument: p.operator("√", argument),
        "abs": lambda p, argument: (
            Piece(f"|{p.piece(argument).text}|")
            if argument.shape == SCALAR
            else p.operator("abs", argument)
        ),
    },
)
