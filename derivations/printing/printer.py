"""Where brackets go and which letters indices take: what LaTeX and Unicode have in common."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from enum import IntEnum
from fractions import Fraction
from itertools import pairwise

from derivations.printing import clarity, names
from derivations.printing.names import Name
from derivations.printing.notation import Notation, shown_terms, written_names
from derivations.terms import tree
from derivations.terms.building import size_term
from derivations.terms.sizes import ONE, SCALAR, Size
from derivations.terms.statements import Property, Relation, Sign, Statement
from derivations.terms.tree import Index, Term


class Level(IntEnum):
    """How tightly a piece holds together. It is bracketed where a higher level is needed."""

    SUM = 0
    NEGATION = 1
    HADAMARD = 2
    PRODUCT = 3
    FRACTION = 4
    OPERATOR = 5
    CALL = 6
    RAISED = 7
    LOWERED = 8
    ATOM = 9


@dataclass(frozen=True)
class Piece:
    text: str
    level: Level = Level.ATOM
    tall: bool = False
    """Whether brackets around it must grow."""
    open: bool = False
    """Whether it ends in an operator, such as Σ or log, that would take in a next factor."""
    word: bool = False
    """Whether it is a name that must stand apart from other factors, as MSE must."""


class Printer(ABC):
    """Prints the given items, and any of their parts, with one choice of letters.

    `elsewhere` holds the names that mean something on the rest of the page.
    """

    def __init__(
        self,
        items: Sequence[Term | Statement],
        notation: Notation | None,
        elsewhere: Iterable[Name] = (),
    ) -> None:
        self.notation = notation or Notation()
        self.notation.check(items)
        self.taken = {self.notation.name(name) for name, _ in written_names(items)}
        self.taken.update(elsewhere)
        indices = (term for term in shown_terms(items) if isinstance(term, Index))
        self._index_letters = {self.notation.name(index.name) for index in indices}
        self._bound: dict[Index, Name] = {}
        self._enclosing: list[Name] = []
        self.in_script = False

    def item(self, item: Term | Statement) -> str:
        if isinstance(item, Term):
            return self.piece(item).text
        if isinstance(item, Property):
            return self.quality(self.piece(item.matrix), item.quality)
        return " ".join(self.relation(item))

    def relation(self, relation: Relation) -> tuple[str, str, str]:
        """The left side, the sign and the right side."""
        shape_known = any(map(clarity.shows_shape, relation.terms))
        left, right = (self.piece(side, shape_known).text for side in relation.terms)
        return left, self.sign(relation.sign), right

    def piece(self, term: Term, shape_known: bool = False) -> Piece:
        """Where the shape is known from a neighbour, I and 0 need no size."""
        match term:
            case tree.Number(value):
                return self._number(value)
            case tree.Constant(name):
                return self.constant(name)
            case tree.Index() if term in self._bound:
                return self._name(self._bound[term])
            case tree.Symbol(name) | tree.Dimension(name) | tree.Index(name):
                return self._name(self.notation.name(name, term.shape))
            case tree.Named(label, _, parts):
                return self._name(self.notation.name(label, term.shape), parts)
            case tree.Identity(size):
                return self._sized(self.identity(), [] if shape_known else [size])
            case tree.Filled(entry) if term.shape == SCALAR:
                return Piece(str(entry))
            case tree.Filled(entry, (rows, columns)):
                sizes = [rows] if columns == ONE else [rows, columns]
                return self._sized(self.filled(entry), [] if shape_known and not entry else sizes)
            case tree.Add(terms):
                return self._sum(terms, shape_known)
            case tree.Neg(argument):
                inner = self.at_least(Level.PRODUCT, self.piece(argument, shape_known))
                return Piece(self.minus + inner.text, Level.NEGATION, inner.tall, inner.open)
            case tree.Mul():
                return self._product(term, shape_known)
            case tree.Hadamard(left, right):
                pair = [self.closed(Level.FRACTION, self.piece(side)) for side in (left, right)]
                return joined(pair, f" {self.hadamard} ", Level.HADAMARD)
            case tree.Div(numerator, denominator):
                return self.fraction(self.piece(numerator, shape_known), self.piece(denominator))
            case tree.Power(tree.Entry(row=Term(), column=Term()) as base, exponent) if (
                tree.constant_value(exponent) == -1
            ):
                # Without brackets, this is how many write an entry of the inverse.
                return self.power(self.bracket(self.piece(base)), self.script(exponent))
            case tree.Power(base, exponent):
                return self.power(self._base(self.piece(base)), self.script(exponent))
            case tree.Transpose(argument):
                return self.transpose(self._base(self.piece(argument)))
            case tree.Apply(function, _) if function != "abs" and ONE not in term.shape:
                return self.piece(clarity.by_rows(term))
            case tree.Apply(function, argument):
                return self.function(function, argument)
            case tree.Trace(argument) | tree.Diag(argument) | tree.Determinant(argument):
                return self.function(_FUNCTIONS[type(term)], argument)
            case tree.Norm(argument):
                return self.norm(self.piece(argument), ONE not in argument.shape)
            case tree.Entry():
                return self._entry(term)
            case tree.Block(rows):
                return self.block([[self.piece(block) for block in row] for row in rows])
            case tree.Binder():
                return self._binder(term)
            case tree.Derivative(body, variable):
                gradient = body.shape == SCALAR and variable.shape != SCALAR
                return self.derivative(self.piece(body), variable, gradient)
            case tree.At(body, values):
                pairs = [f"{self.script(old).text}={self.script(new).text}" for old, new in values]
                return self.at(self.closed(Level.FRACTION, self.piece(body)), pairs)
        raise TypeError(f"no way to print {type(term).__name__}")

    def script(self, term: Term) -> Piece:
        outer, self.in_script = self.in_script, True
        piece = self.piece(term)
        self.in_script = outer
        return piece

    def size(self, size: Size) -> Piece:
        return self.script(size_term(size))

    def sizes(self, sizes: Sequence[Size]) -> str:
        """Such as `n`, or `n × (p+1)`."""
        least = Level.SUM if len(sizes) == 1 else Level.PRODUCT
        return self.times.join(self.at_least(least, self.size(size)).text for size in sizes)

    def at_least(self, level: Level, piece: Piece) -> Piece:
        return piece if piece.level >= level else self.bracket(piece)

    def closed(self, level: Level, piece: Piece) -> Piece:
        return self.bracket(piece) if piece.open else self.at_least(level, piece)

    def operand(self, piece: Piece) -> Piece:
        """What ∂ or ∇ acts on. Bare, a product might be read to end at its first factor."""
        return self.at_least(Level.OPERATOR, piece)

    def _base(self, piece: Piece) -> Piece:
        return self.closed(Level.LOWERED, piece)

    def _number(self, value: Fraction) -> Piece:
        places = value.denominator.bit_length() - 1
        digits, rest = divmod(value.numerator * 10**places, value.denominator)
        if rest:
            return self.fraction(Piece(_digits(value.numerator)), Piece(_digits(value.denominator)))
        text = _digits(digits).rjust(places + 1, "0")
        return Piece(f"{text[:-places]}.{text[-places:]}".rstrip("0") if places else text)

    def _name(self, marks: Name, parts: Sequence[Term] = ()) -> Piece:
        inline = {mark.head for mark in marks}
        pieces = [
            self.piece(part) if f"#{number}" in inline else self.script(part)
            for number, part in enumerate(parts, 1)
        ]
        tall = any(piece.tall for piece in pieces)
        call = (*marks, names.Mark("("))
        word = names.is_word(marks[0]) or any(name[: len(call)] == call for name in self.taken)
        text = self.name(marks, [piece.text for piece in pieces])
        return Piece(text, _level_of(marks), tall, word=word)

    def _sized(self, letter: str, sizes: Sequence[Size]) -> Piece:
        return self.subscript(Piece(letter), self.sizes(sizes)) if sizes else Piece(letter)

    def _sum(self, terms: Sequence[Term], shape_known: bool) -> Piece:
        shape_known = shape_known or any(map(clarity.shows_shape, terms))
        space = "" if self.in_script else " "

        def shown(term: Term, number: int) -> Piece:
            piece, later = self.piece(term, shape_known), terms[number + 1 :]
            is_unclear = (
                later and clarity.may_reach_on(term) and not clarity.is_derivative(later[-1])
            )
            return self.bracket(piece) if is_unclear else piece

        pieces = [shown(terms[0], 0)]
        for number, term in enumerate(terms[1:], 1):
            sign, rest = (self.minus, term.argument) if type(term) is tree.Neg else ("+", term)
            piece = self.at_least(Level.HADAMARD, shown(rest, number))
            pieces.append(replace(piece, text=f"{space}{sign}{space}{piece.text}"))
        return joined(pieces, "", Level.SUM)

    def _product(self, term: tree.Mul, shape_known: bool) -> Piece:
        factors = clarity.flattened(term)
        shape_known = shape_known and sum(factor.shape != SCALAR for factor in factors) == 1
        pieces: list[Piece] = []
        for number, factor in enumerate(factors, 1):
            piece = self.piece(factor, shape_known)
            if isinstance(factor, tree.Mul) or (piece.open and number < len(factors)):
                piece = self.bracket(piece)
            pieces.append(self.factor(piece))
        text = pieces[0].text + "".join(self.between(a, b) + b.text for a, b in pairwise(pieces))
        return replace(joined(pieces, "", Level.PRODUCT), text=text)

    def _entry(self, term: tree.Entry) -> Piece:
        matrix = term.matrix
        if term.row is None and term.column is None:
            return self.piece(matrix)
        base = self.piece(matrix)
        if isinstance(matrix, tree.Symbol) and term.shape == SCALAR:
            base = self._name(self.notation.name(matrix.name))
        places = [
            ":" if place is None else self.script(place).text
            for place, size in zip((term.row, term.column), matrix.shape, strict=True)
            if place is not None or size != ONE
        ]
        letters = all(len(place) == 1 and place.isalpha() for place in places)
        subscript = ("" if letters else ",").join(places)
        # A name such as β₀ wins over an entry of β, so the entry then takes brackets.
        hidden = names.parse(f"{base.text}_{{{subscript}}}") in self.taken
        base = self.bracket(base) if hidden else self.closed(Level.ATOM, base)
        return self.entry(base, subscript)

    def entry(self, base: Piece, subscript: str) -> Piece:
        return self.subscript(base, subscript)

    def _binder(self, term: tree.Binder) -> Piece:
        index, outer = term.index, self._bound
        busy = {*self.taken, *self._enclosing}
        letter = self.notation.name(index.name)
        if letter in busy:
            spare = map(names.parse, clarity.spare_letters())
            letter = next(name for name in spare if name not in busy | self._index_letters)
        self._bound = outer | {index: letter}
        self._enclosing.append(letter)
        body = self.piece(term.body)
        self._enclosing.pop()
        self._bound = outer
        limits = self.name(letter, ()), self.size(index.first).text, self.size(index.last).text
        if isinstance(term, tree.Stack):
            return self.stack(body, *limits)
        is_unclear = clarity.may_end_early(term) or (
            self.in_script and isinstance(term.body, tree.Div)
        )
        body = self.bracket(body) if is_unclear else self.at_least(Level.PRODUCT, body)
        return self.big_operator(isinstance(term, tree.Sum), body, *limits)

    minus: str
    times: str
    hadamard: str

    @abstractmethod
    def sign(self, sign: Sign) -> str: ...
    @abstractmethod
    def quality(self, matrix: Piece, quality: str) -> str: ...
    @abstractmethod
    def name(self, marks: Name, parts: Sequence[str]) -> str: ...
    @abstractmethod
    def constant(self, name: str) -> Piece: ...
    @abstractmethod
    def identity(self) -> str: ...
    @abstractmethod
    def filled(self, entry: int) -> str: ...
    @abstractmethod
    def bracket(self, piece: Piece) -> Piece: ...
    @abstractmethod
    def factor(self, piece: Piece) -> Piece: ...
    @abstractmethod
    def between(self, left: Piece, right: Piece) -> str: ...
    @abstractmethod
    def fraction(self, top: Piece, bottom: Piece) -> Piece: ...
    @abstractmethod
    def power(self, base: Piece, exponent: Piece) -> Piece: ...
    @abstractmethod
    def transpose(self, base: Piece) -> Piece: ...
    @abstractmethod
    def subscript(self, base: Piece, subscript: str) -> Piece: ...
    @abstractmethod
    def function(self, name: str, argument: Term) -> Piece: ...
    @abstractmethod
    def norm(self, argument: Piece, frobenius: bool) -> Piece: ...
    @abstractmethod
    def block(self, rows: Sequence[Sequence[Piece]]) -> Piece: ...
    @abstractmethod
    def stack(self, body: Piece, index: str, first: str, last: str) -> Piece: ...
    @abstractmethod
    def big_operator(self, adds: bool, body: Piece, index: str, first: str, last: str) -> Piece: ...
    @abstractmethod
    def derivative(self, body: Piece, variable: Term, gradient: bool) -> Piece: ...
    @abstractmethod
    def at(self, body: Piece, values: Sequence[str]) -> Piece: ...


_FUNCTIONS = {tree.Trace: "tr", tree.Diag: "diag", tree.Determinant: "det"}


def joined(pieces: Sequence[Piece], separator: str, level: Level) -> Piece:
    text = separator.join(piece.text for piece in pieces)
    return Piece(text, level, any(piece.tall for piece in pieces), pieces[-1].open)


def _digits(number: int) -> str:
    # Unlike str, Decimal has no limit on digits.
    return str(Decimal(number))


def _level_of(marks: Name) -> Level:
    """A name such as `\\sigma^2` or `L(#1)` takes a script less freely than a letter does."""
    heads = [mark.head for mark in marks]
    outside = heads[: heads.index("(")] if heads[-1] == ")" and "(" in heads else heads
    if {"+", "-", "=", "/", ",", "*"} & set(outside):
        return Level.SUM
    if heads[-1] == ")":
        return Level.LOWERED
    if "^" in heads or "'" in heads:
        return Level.RAISED
    return Level.LOWERED if "_" in heads else Level.ATOM
