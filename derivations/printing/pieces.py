"""Printed pieces, how tightly each holds together, and the ways in which a format joins them."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Sequence
from enum import IntEnum
from typing import NamedTuple

from derivations.printing.names import Name
from derivations.terms import tree
from derivations.terms.statements import Sign
from derivations.terms.tree import Term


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


class Piece(NamedTuple):
    text: str
    level: Level = Level.ATOM
    tall: bool = False
    """Whether brackets around it must grow."""
    open: bool = False
    """Whether it ends in an operator, such as Σ or log, that would take in a next factor."""
    word: bool = False
    """Whether it is a name that must stand apart from other factors, as MSE must."""


def joined(pieces: Sequence[Piece], separator: str, level: Level) -> Piece:
    text = separator.join(piece.text for piece in pieces)
    return Piece(text, level, any(piece.tall for piece in pieces), pieces[-1].open)


class Typesetter(ABC):
    """What LaTeX and Unicode each spell in a way of their own."""

    minus: str
    times: str
    hadamard: str
    sum_sign: str
    product_sign: str

    @abstractmethod
    def sign(self, sign: Sign) -> str: ...
    @abstractmethod
    def words(self, text: str) -> str: ...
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
    def function(self, name: tree.Function, argument: Term) -> Piece: ...
    @abstractmethod
    def operator(self, name: str, argument: Term) -> Piece: ...
    @abstractmethod
    def norm(self, argument: Piece, frobenius: bool) -> Piece: ...
    @abstractmethod
    def block(self, rows: Sequence[Sequence[Piece]]) -> Piece: ...
    @abstractmethod
    def stack(self, body: Piece, index: str, first: str, last: str) -> Piece: ...
    @abstractmethod
    def big_operator(self, sign: str, body: Piece, index: str, first: str, last: str) -> Piece: ...
    @abstractmethod
    def derivative(self, body: Piece, variable: Term, gradient: bool) -> Piece: ...
    @abstractmethod
    def at(self, body: Piece, values: Sequence[str]) -> Piece: ...

    def grown(self, mean: str) -> str:
        """E[...] with brackets as tall as what they hold."""
        return mean

    def grown_call(self, call: str) -> str:
        """L(...) with brackets as tall as what they hold."""
        return call

    def second_derivative(self, body: Piece, first: Term, second: Term) -> Piece | None:
        """Where there is one sign for it."""
        return None

    def entry(self, base: Piece, subscript: str) -> Piece:
        return self.subscript(base, subscript)

    def at_least(self, level: Level, piece: Piece) -> Piece:
        return piece if piece.level >= level else self.bracket(piece)

    def closed(self, level: Level, piece: Piece) -> Piece:
        return self.bracket(piece) if piece.open else self.at_least(level, piece)

    def operand(self, piece: Piece) -> Piece:
        """What ∂ or ∇ acts on. Bare, a product might be read to end at its first factor."""
        return self.at_least(Level.OPERATOR, piece)
