"""What all terms have in common, and what can be free in one. `tree.py` has the other nodes."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from operator import attrgetter
from typing import Any, ClassVar, Literal, NamedTuple, Self

from derivations.terms.errors import ShapeError, TooLarge
from derivations.terms.sharing import Shared, node, stop_sharing
from derivations.terms.shown import sympy_printer
from derivations.terms.sizes import ONE, SCALAR, Shape, Size, describe

MAX_DEPTH = 100
MAX_NODES = 100_000
_NOTHING: frozenset[Free] = frozenset()
_IS_RANDOM = attrgetter("random")


class Term(Shared):
    """A scalar, vector or matrix expression. `==` compares trees; it states no equation."""

    shape: Shape
    free: frozenset[Free]
    """The symbols, indices, variables and unknown functions that the value depends on."""
    random: bool
    """Whether the value may depend on the outcome of the one probability space."""
    _children: tuple[Term, ...]
    _depth: int
    _nodes: int

    # `operators.py` supplies these.
    __add__: ClassVar[Callable[[Term, object], Term]]
    __radd__: ClassVar[Callable[[Term, object], Term]]
    __sub__: ClassVar[Callable[[Term, object], Term]]
    __rsub__: ClassVar[Callable[[Term, object], Term]]
    __mul__: ClassVar[Callable[[Term, object], Term]]
    __rmul__: ClassVar[Callable[[Term, object], Term]]
    __matmul__: ClassVar[Callable[[Term, object], Term]]
    __rmatmul__: ClassVar[Callable[[Term, object], Term]]
    __truediv__: ClassVar[Callable[[Term, object], Term]]
    __rtruediv__: ClassVar[Callable[[Term, object], Term]]
    __pow__: ClassVar[Callable[[Term, object], Term]]
    __rpow__: ClassVar[Callable[[Term, object], Term]]
    __getitem__: ClassVar[Callable[[Term, object], Term]]
    __lt__: ClassVar[Callable[[Term, object], Any]]
    __le__: ClassVar[Callable[[Term, object], Any]]
    __gt__: ClassVar[Callable[[Term, object], Any]]
    __ge__: ClassVar[Callable[[Term, object], Any]]
    __neg__: ClassVar[Callable[[Term], Term]]
    __abs__: ClassVar[Callable[[Term], Term]]
    T: ClassVar[Term]
    # NumPy and SymPy then leave `their_object * term` to us.
    __array_ufunc__ = None
    _op_priority = 100
    # Without this, Python would iterate for ever through __getitem__.
    __iter__ = None

    def to_sympy(self) -> Any:
        return sympy_printer().to_sympy(self)

    def _sympy_(self) -> Any:
        return sympy_printer().held(self)

    def _complete(self, state: dict[str, Any]) -> None:
        children = _terms_in(self._fields)
        depth = nodes = 1
        for child in children:
            nodes += child._nodes
            if child._depth >= depth:
                depth = child._depth + 1
        if depth > MAX_DEPTH or nodes > MAX_NODES:
            raise TooLarge(
                f"with its definitions written out, the expression is nested more than "
                f"{MAX_DEPTH} deep or has more than {MAX_NODES:,} parts"
            )
        state["_children"], state["_depth"], state["_nodes"] = children, depth, nodes
        state["shape"] = SCALAR if (shape := self._shape()) == SCALAR else shape
        state["free"], state["random"] = self._free(), self._random()

    def _shape(self) -> Shape:
        return SCALAR

    def _free(self) -> frozenset[Free]:
        found = _NOTHING
        for child in self._children:
            found = child.free if found <= child.free else found | child.free
        return found

    def _random(self) -> bool:
        return any(map(_IS_RANDOM, self._children))


class Unknown(NamedTuple):
    """An unknown function. The name is LaTeX in which #1, #2, ... stand for its arguments."""

    name: str
    size: Shape = SCALAR
    random: bool = False


class Domain(NamedTuple):
    """What a bound variable runs over. It is never empty.

    An "interval" is open and oriented, and "integers" include their limits; a limit of None is
    infinite. The others are known only by their label: a "set" is counted, a "region" has some
    positive measure, and a "law" is a region of mass 1.
    """

    kind: Literal["interval", "integers", "set", "region", "law"]
    lower: Term | None = None
    upper: Term | None = None
    label: str = ""
    parts: tuple[Term, ...] = ()

    @property
    def terms(self) -> tuple[Term, ...]:
        return _terms_in(self)

    @property
    def has_limits(self) -> bool:
        return self.kind in ("interval", "integers")

    def map(self, change: Callable[[Term], Term]) -> Domain:
        lower, upper = (None if x is None else change(x) for x in (self.lower, self.upper))
        return Domain(self.kind, lower, upper, self.label, tuple(map(change, self.parts)))


class Letter(Term):
    def __new__(cls, name: str, *rest: Any, **named: Any) -> Self:
        if type(name) is not str:
            stop_sharing()  # It remembers where it came from, as that of a SymPy symbol does.
        return Term.__new__(cls, name, *rest, **named)


@node
class Symbol(Letter):
    """A real unknown with independent entries. The name is LaTeX."""

    name: str
    size: Shape = SCALAR
    random: bool = False

    def _shape(self) -> Shape:
        return self.size

    def _random(self) -> bool:
        return self.random

    def _free(self) -> frozenset[Free]:
        return frozenset([self])


@node
class Index(Term):
    """A whole number from `first` to `last`. Left free in a statement, it means "for each"."""

    name: str
    last: Size
    first: Size = ONE

    @property
    def count(self) -> Size:
        return self.last.minus(self.first).plus(ONE)

    def _free(self) -> frozenset[Free]:
        return frozenset([self])


@node
class Variable(Term):
    """A point of a domain. It is never bound, and in a statement it means "for each"."""

    name: str
    domain: Domain
    size: Shape = SCALAR

    def _shape(self) -> Shape:
        return require_fit(self.size, self.domain)

    def _free(self) -> frozenset[Free]:
        return super()._free() | {self}


Free = Symbol | Index | Variable | Unknown


def require_scalar(what: str, term: Term) -> Shape:
    if term.shape != SCALAR:
        raise ShapeError(f"{what} must be a scalar, not {describe(term.shape)}")
    return SCALAR


def require_fit(size: Shape, domain: Domain) -> Shape:
    for limit in domain.terms if domain.has_limits else ():
        require_scalar("a limit", limit)
    if size != SCALAR and domain.has_limits and domain != Domain("interval"):
        raise ShapeError(f"only a scalar runs between limits, not {describe(size)}")
    return size


def _terms_in(values: tuple[Any, ...]) -> tuple[Term, ...]:
    found: list[Term] = []
    for value in values:
        if isinstance(value, Term):
            found.append(value)
        elif type(value) is tuple or type(value) is Domain:
            found += _terms_in(value)
    return tuple(found)


children: Callable[[Term], tuple[Term, ...]] = attrgetter("_children")


def map_children(term: Term, change: Callable[[Term], Term]) -> Term:
    """The same node over changed children. It knows nothing of binding."""
    changed = tuple(map(change, term._children))
    if changed == term._children:
        return term
    return type(term)(*_refilled(term._fields, iter(changed)))


def _refilled(values: tuple[Any, ...], terms: Iterator[Term]) -> tuple[Any, ...]:
    """With these for the terms in it, in order."""
    found = []
    for value in values:
        if isinstance(value, Term):
            value = next(terms)
        elif type(value) is tuple:
            value = _refilled(value, terms)
        elif type(value) is Domain:
            value = Domain(*_refilled(value, terms))
        found.append(value)
    return tuple(found)
