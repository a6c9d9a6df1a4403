"""Terms as LaTeX that needs only amsmath and amssymb, and that KaTeX and MathJax also take."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence

from derivations.printing import names
from derivations.printing.names import Name, braced
from derivations.printing.pieces import Level, Piece
from derivations.printing.printer import Printer
from derivations.terms import tree
from derivations.terms.sizes import SCALAR
from derivations.terms.statements import Sign
from derivations.terms.table import Table
from derivations.terms.tree import Function, Term

SIGNS = {"=": "=", "!=": r"\ne", "<": "<", "<=": r"\le", ">": ">", ">=": r"\ge"}
_BMATRIX_COLUMNS = 10
_BRACKET = ("(", r"\left(", r"\bigl(", r"\left[", "[")


class LatexPrinter(Printer):
    minus = "-"
    times = r" \times "
    hadamard = r"\odot"
    sum_sign = r"\sum"
    product_sign = r"\prod"

    def sign(self, sign: Sign) -> str:
        return SIGNS[sign]

    def words(self, text: str) -> str:
        return rf" \text{{ {text} }} "

    def quality(self, matrix: Piece, quality: str) -> str:
        return rf"{matrix.text} \text{{ is {quality}}}"

    def name(self, marks: Name, parts: Sequence[str]) -> str:
        text = names.to_latex(marks, parts)
        if len(parts) == 2 and text.startswith(r"\operatorname{binom}("):
            return rf"\binom{{{parts[0]}}}{{{parts[1]}}}"
        return text

    def grown_call(self, call: str) -> str:
        head, _, rest = call.partition("(")
        return rf"{head}\left({rest[:-1]}\right)"

    def grown(self, mean: str) -> str:
        return mean.replace("[", r"\left[", 1).removesuffix("]") + r"\right]"

    def constant(self, name: str) -> Piece:
        letter = r"\pi" if name == "pi" else name
        if names.parse(letter) not in self.taken:
            return Piece(letter)
        return Piece(r"\mathrm{e}" if name == "e" else r"\mathrm{pi}")

    def identity(self) -> str:
        if names.parse("I") in self.taken:
            return r"\mathbb{I}"
        return r"\mathbf{I}" if self.notation.bold else "I"

    def filled(self, entry: int) -> str:
        return rf"\mathbf{{{entry}}}"

    def bracket(self, piece: Piece) -> Piece:
        return _fenced("(", piece, ")")

    def factor(self, piece: Piece) -> Piece:
        slashed = self.in_script and piece.level == Level.PRODUCT
        return self.bracket(piece) if slashed else self.at_least(Level.PRODUCT, piece)

    def between(self, left: Piece, right: Piece) -> str:
        after_number = not left.text.strip("0123456789.")
        if (
            right.text[0].isdigit()
            or (after_number and re.match(r"\\frac\{[\d.]+\}", right.text))
            or (left.word and not left.text.endswith(")") and right.text.startswith(_BRACKET))
        ):
            return r" \cdot "
        are_fractions = left.level == Level.FRACTION and right.text.startswith(r"\frac{\partial")
        if left.word or right.word or are_fractions:
            return r" \, "
        return "" if self.in_script and after_number else " "

    def fraction(self, top: Piece, bottom: Piece) -> Piece:
        if self.in_script and not (top.tall or bottom.tall or top.open):
            over, under = self.at_least(Level.NEGATION, top), self.at_least(Level.CALL, bottom)
            level = min(over.level, Level.PRODUCT)
            return Piece(f"{over.text}/{under.text}", level, open=under.open)
        return Piece(rf"\frac{{{top.text}}}{{{bottom.text}}}", Level.FRACTION, tall=True)

    def power(self, base: Piece, exponent: Piece) -> Piece:
        # A bare T up there would read as a transpose.
        text = r"1 \cdot T" if exponent.text == "T" else exponent.text
        return Piece(f"{base.text}^{braced(text)}", Level.RAISED, base.tall)

    def transpose(self, base: Piece) -> Piece:
        return Piece(base.text + self.notation.transpose_sign, Level.RAISED, base.tall)

    def subscript(self, base: Piece, subscript: str) -> Piece:
        return Piece(f"{base.text}_{braced(subscript)}", Level.LOWERED, base.tall)

    def function(self, name: Function, argument: Term) -> Piece:
        return _FUNCTIONS[name](self, argument)

    def operator(self, name: str, argument: Term) -> Piece:
        command = r"\det" if name == "det" else rf"\operatorname{{{name}}}"
        return self._call(command, argument, bare=name == "det")

    def _call(self, command: str, argument: Term, bare: bool = False) -> Piece:
        """Where `bare` allows it, a simple argument goes without brackets."""
        inner = self.piece(argument)
        simple = isinstance(argument, tree.Symbol | tree.Entry | tree.Number)
        if isinstance(argument, tree.Call | tree.Named):
            simple = "(" not in inner.text and inner.level == Level.LOWERED
        simple = simple or (isinstance(argument, tree.Named) and inner.text.startswith(r"\binom"))
        simple = simple or (isinstance(argument, tree.Determinant) and inner.open)
        if bare and simple and not inner.text.startswith(_BRACKET):
            return Piece(f"{command} {inner.text}", Level.CALL, inner.tall, open=True)
        return Piece(command + self.bracket(inner).text, Level.CALL, inner.tall)

    def _root(self, argument: Term) -> Piece:
        inner = self.piece(argument)
        return Piece(rf"\sqrt{{{inner.text}}}", Level.CALL, inner.tall)

    def _absolute(self, argument: Term) -> Piece:
        if argument.shape != SCALAR:  # Bars would read as a norm or a determinant.
            return self.operator("abs", argument)
        return _fenced(r"\lvert ", self.piece(argument), r" \rvert")

    def norm(self, argument: Piece, frobenius: bool) -> Piece:
        fenced = _fenced(r"\lVert ", argument, r" \rVert")
        return self.subscript(fenced, "F") if frobenius else fenced

    def block(self, rows: Sequence[Sequence[Piece]]) -> Piece:
        body = r" \\ ".join(" & ".join(piece.text for piece in row) for row in rows)
        text = rf"\begin{{bmatrix}} {body} \end{{bmatrix}}"
        if len(rows[0]) > _BMATRIX_COLUMNS:
            text = rf"\left[\begin{{array}}{{{'c' * len(rows[0])}}} {body} \end{{array}}\right]"
        return Piece(text, tall=len(rows) > 1 or any(piece.tall for piece in rows[0]))

    def stack(self, body: Piece, index: str, first: str, last: str) -> Piece:
        fenced = _fenced("[", body, "]") if body.tall else Piece(rf"\left[{body.text}\right]")
        return Piece(f"{fenced.text}_{{{index}={first}}}^{braced(last)}", Level.RAISED, body.tall)

    def big_operator(self, sign: str, body: Piece, index: str, first: str, last: str) -> Piece:
        text = f"{sign}_{{{index}={first}}}^{braced(last)} {body.text}"
        return Piece(text, Level.OPERATOR, tall=True, open=True)

    def derivative(self, body: Piece, variable: Term, gradient: bool) -> Piece:
        by = self.piece(variable).text
        if _is_short(body) and not gradient:
            return Piece(rf"\frac{{\partial {body.text}}}{{\partial {by}}}", Level.FRACTION, True)
        operator = rf"\nabla_{braced(by)}" if gradient else rf"\frac{{\partial}}{{\partial {by}}}"
        operand = self.operand(body)
        return Piece(f"{operator} {operand.text}", Level.OPERATOR, body.tall or not gradient, True)

    def second_derivative(self, body: Piece, first: Term, second: Term) -> Piece | None:
        one, other = self.piece(first), self.piece(second)
        if min(one.level, other.level) < Level.LOWERED:
            return None
        if first.shape == second.shape == SCALAR:
            below = f"{one.text}^2" if first == second else rf"{other.text} \, \partial {one.text}"
            if not _is_short(body):
                text = rf"\frac{{\partial^2}}{{\partial {below}}} {self.operand(body).text}"
                return Piece(text, Level.OPERATOR, tall=True, open=True)
            text = rf"\frac{{\partial^2 {body.text}}}{{\partial {below}}}"
            return Piece(text, Level.FRACTION, tall=True)
        if first == second and _is_short(body):
            return Piece(rf"\nabla^2_{braced(one.text)} {body.text}", Level.OPERATOR, open=True)
        return None

    def at(self, body: Piece, values: Sequence[str]) -> Piece:
        where = r",\, ".join(values)
        return Piece(rf"\left. {body.text} \right|_{{{where}}}", Level.PRODUCT, True, open=True)


_FUNCTIONS: Table[Function, Callable[[LatexPrinter, Term], Piece]] = Table(
    "printing as LaTeX",
    {
        "exp": lambda p, argument: p._call(r"\exp", argument),
        "log": lambda p, argument: p._call(r"\log", argument, bare=True),
        "arctan": lambda p, argument: p._call(r"\arctan", argument),
        "sqrt": LatexPrinter._root,
        "abs": LatexPrinter._absolute,
        "gamma": lambda p, argument: p._call(r"\Gamma", argument),
        "digamma": lambda p, argument: p._call(r"\psi", argument),
        "sin": lambda p, argument: p._call(r"\sin", argument),
        "cos": lambda p, argument: p._call(r"\cos", argument),
        "erf": lambda p, argument: p.operator("erf", argument),
        "step": lambda p, argument: p.operator("step", argument),
    },
)


def _is_short(body: Piece) -> bool:
    return body.level >= Level.LOWERED and not body.tall and not body.text.startswith("(")


def _fenced(left: str, piece: Piece, right: str) -> Piece:
    if piece.tall:
        left, right = r"\left" + left, right.replace(right.strip(), r"\right" + right.strip())
    return Piece(left + piece.text + right, tall=piece.tall)
