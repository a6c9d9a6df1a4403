"""Terms as LaTeX that needs only amsmath and amssymb, and that KaTeX and MathJax also take."""

from __future__ import annotations

import re
from collections.abc import Sequence

from derivations.printing import names
from derivations.printing.names import Name, braced
from derivations.printing.printer import Level, Piece, Printer
from derivations.terms import tree
from derivations.terms.sizes import SCALAR
from derivations.terms.statements import Sign
from derivations.terms.tree import Term

SIGNS = {"=": "=", "!=": r"\ne", "<": "<", "<=": r"\le", ">": ">", ">=": r"\ge"}
_OPERATORS = {"tr": r"\operatorname{tr}", "diag": r"\operatorname{diag}"}
_BMATRIX_COLUMNS = 10
_BRACKET = ("(", r"\left(", r"\bigl(", r"\left[", "[")


class LatexPrinter(Printer):
    minus = "-"
    times = r" \times "
    hadamard = r"\odot"

    def sign(self, sign: Sign) -> str:
        return SIGNS[sign]

    def quality(self, matrix: Piece, quality: str) -> str:
        return rf"{matrix.text} \text{{ is {quality}}}"

    def name(self, marks: Name, parts: Sequence[str]) -> str:
        return names.to_latex(marks, parts)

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
        after_number = re.fullmatch(r"[\d.]+", left.text)
        if (
            right.text[0].isdigit()
            or (after_number and re.match(r"\\frac\{[\d.]+\}", right.text))
            or (left.word and not left.text.endswith(")") and right.text.startswith(_BRACKET))
        ):
            return r" \cdot "
        if left.word or right.word:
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

    def function(self, name: str, argument: Term) -> Piece:
        inner = self.piece(argument)
        if name == "sqrt":
            return Piece(rf"\sqrt{{{inner.text}}}", Level.CALL, inner.tall)
        if name == "abs":
            if argument.shape == SCALAR:
                return _fenced(r"\lvert ", inner, r" \rvert")
            name = r"operatorname{abs}"  # Bars would read as a norm or a determinant.
        operator = _OPERATORS.get(name, "\\" + name)
        simple = isinstance(argument, tree.Symbol | tree.Entry | tree.Number)
        if name in ("log", "det") and simple and not inner.text.startswith(_BRACKET):
            return Piece(f"{operator} {inner.text}", Level.CALL, inner.tall, open=True)
        return Piece(operator + self.bracket(inner).text, Level.CALL, inner.tall)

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

    def big_operator(self, adds: bool, body: Piece, index: str, first: str, last: str) -> Piece:
        operator = r"\sum" if adds else r"\prod"
        text = f"{operator}_{{{index}={first}}}^{braced(last)} {body.text}"
        return Piece(text, Level.OPERATOR, tall=True, open=True)

    def derivative(self, body: Piece, variable: Term, gradient: bool) -> Piece:
        by = self.piece(variable).text
        short = body.level >= Level.LOWERED and not body.tall and not body.text.startswith("(")
        if short and not gradient:
            return Piece(rf"\frac{{\partial {body.text}}}{{\partial {by}}}", Level.FRACTION, True)
        operator = rf"\nabla_{braced(by)}" if gradient else rf"\frac{{\partial}}{{\partial {by}}}"
        operand = self.operand(body)
        return Piece(f"{operator} {operand.text}", Level.OPERATOR, body.tall or not gradient, True)

    def at(self, body: Piece, values: Sequence[str]) -> Piece:
        where = r",\, ".join(values)
        return Piece(rf"\left. {body.text} \right|_{{{where}}}", Level.PRODUCT, True, open=True)


def _fenced(left: str, piece: Piece, right: str) -> Piece:
    if piece.tall:
        left, right = r"\left" + left, right.replace(right.strip(), r"\right" + right.strip())
    return Piece(left + piece.text + right, tall=piece.tall)
