"""Terms and statements from Python. Each takes terms, numbers and SymPy expressions."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, get_args

from derivations import terms
from derivations.algebra.names import put
from derivations.printing.spelling import spelled
from derivations.terms import ONE, DerivationsError, Index, Relation, Size, Symbol, Term, as_term
from derivations.terms.binding import call_label

pi = terms.Constant("pi")


def sizes(names: str) -> tuple[Term, ...]:
    """Positive whole numbers: `n, p = sizes("n p")`."""
    return tuple(terms.Dimension(spelled(name)) for name in _words(names))


def scalars(names: str, *, random: bool = False) -> tuple[Symbol, ...]:
    """Real numbers: `a, b = scalars("a beta_1")`."""
    return tuple(Symbol(spelled(name), random=random) for name in _words(names))


def vector(name: str, length: object, *, random: bool = False) -> Symbol:
    """A column, whose entries are `x[i]`, counted from 1."""
    return matrix(name, length, 1, random=random)


def matrix(name: str, rows: object, columns: object, *, random: bool = False) -> Symbol:
    """A matrix, with entries `X[i, j]`, rows `X[i, :]` and columns `X[:, j]`."""
    return Symbol(spelled(name), (_size(rows), _size(columns)), random)


def index(name: str, last: object, *, first: object = 1) -> Index:
    """A whole number in a range. Where no sum binds it, it means "for each"."""
    return Index(spelled(name), _size(last), _whole(first))


def Sum(over: Index, body: object) -> Term:
    """The sum over the whole range of an index."""
    return terms.Sum(_index(over), as_term(body))


def Product(over: Index, body: object) -> Term:
    """The product over the whole range of an index."""
    return terms.Product(_index(over), as_term(body))


def stack(over: Index, row: object) -> Term:
    """The column with these entries, or the matrix with these rows: `stack(i, exp(x[i]))`."""
    return terms.Stack(_index(over), as_term(row))


def Eq(left: object, right: object) -> Relation:
    """An equation. Inequalities are written with <, <=, > and >=."""
    return terms.relate(left, "=", right)


def Ne(left: object, right: object) -> Relation:
    return terms.relate(left, "!=", right)


def Property(square: object, quality: terms.Quality) -> terms.Property:
    """That a matrix is symmetric, invertible, positive definite or positive semidefinite."""
    if quality not in get_args(terms.Quality):
        raise DerivationsError(
            f"a matrix can be {', '.join(get_args(terms.Quality))}: not {quality!r}"
        )
    return terms.Property(as_term(square), quality)


def exp(argument: object) -> Term:
    return terms.Apply("exp", as_term(argument))


def log(argument: object) -> Term:
    """The natural logarithm."""
    return terms.Apply("log", as_term(argument))


def sqrt(argument: object) -> Term:
    return terms.Apply("sqrt", as_term(argument))


def norm(argument: object) -> Term:
    """Euclidean, or Frobenius for a matrix."""
    return terms.Norm(as_term(argument))


def trace(square: object) -> Term:
    return terms.Trace(as_term(square))


def det(square: object) -> Term:
    return terms.Determinant(as_term(square))


def diag(argument: object) -> Term:
    """The diagonal matrix of a column, or the diagonal of a square matrix as a column."""
    return terms.Diag(as_term(argument))


def identity(size: object) -> Term:
    return terms.Identity(_size(size))


def ones(length: object) -> Term:
    return terms.Filled(1, (_size(length), ONE))


def block(rows: Sequence[Sequence[object]]) -> Term:
    """A literal or block matrix, by rows: `block([[ones(n), x]])`."""
    if not all(isinstance(row, Sequence) for row in rows):
        raise DerivationsError("a block matrix is a list of rows, each a list: [[a, b], [c, d]]")
    return terms.Block(tuple(tuple(map(as_term, row)) for row in rows))


def derivative(body: object, variable: object) -> Term:
    """The derivative as written, not yet worked out. A gradient has the shape of its variable."""
    return terms.Derivative(as_term(body), as_term(variable))


def at(body: object, values: Mapping[Any, object]) -> Term:
    """The term with values put for symbols or indices: `at(loss, {theta: theta_hat})`."""
    given = {as_term(old): as_term(new) for old, new in values.items()}
    if not all(isinstance(old, Symbol | Index) for old in given):
        raise DerivationsError("only a symbol or an index can be given a value")
    return put(as_term(body), given)


def Integral(over: object, body: object, lower: object = None, upper: object = None) -> Term:
    """A limit that is None is infinite. A vector runs over all of its space."""
    variable = as_term(over)
    if type(variable) is not Symbol or variable.random:
        raise DerivationsError(
            "the variable comes first, and is a symbol that is not random: Integral(x, x**2, 0, 1)"
        )
    return terms.integral(variable, body, terms.interval(lower, upper))


def expectation(body: object, *, given: object = ()) -> Term:
    """The mean. `given` is a random term to condition on, or a list of them."""
    return terms.expectation(body, *_conditions(given))


def variance(x: object, *, given: object = ()) -> Term:
    """That of a column is its covariance matrix."""
    return terms.variance(as_term(x), *_conditions(given))


def covariance(x: object, y: object = None, *, given: object = ()) -> Term:
    """E[(x − Ex)(y − Ey)ᵀ]. Without y, the covariance matrix of x."""
    return terms.covariance(as_term(x), None if y is None else as_term(y), _conditions(given))


def Independent(*variables: object, identical: bool = False) -> terms.Predicate:
    """That they are mutually independent, or with one vector its entries: iid if `identical`."""
    found = [*map(as_term, variables)]
    if len(found) == 1 and (found[0].shape[0] != ONE or terms.free_indices(*found)):
        return (terms.iid if identical else terms.independent_members)(found[0])
    if identical:
        raise DerivationsError("`identical` is for the entries of one random vector")
    if terms.free_indices(*found):
        raise DerivationsError("name whole vectors, as in Independent(x, y), and not their entries")
    return terms.independent(*found)


def Distributed(x: object, law: str, *parameters: object) -> terms.Predicate:
    """`Distributed(x, "normal", mean, variance)`. A Gamma or exponential law takes the rate."""
    return terms.distributed(as_term(x), law, *parameters)


@dataclass(frozen=True)
class UnknownFunction:
    """Any smooth function with real values."""

    name: str
    entrywise: bool

    def __call__(self, *arguments: object) -> Term:
        found = [*map(as_term, arguments)]
        if not found or (self.entrywise and len(found) > 1):
            wanted = "one argument" if self.entrywise else "at least one argument"
            raise DerivationsError(f"the function {self.name} takes {wanted}")
        label = call_label(self.name, len(found))
        if self.entrywise and found[0].shape != terms.SCALAR:
            return terms.entrywise(self, found[0], label)
        return terms.opaque(label, *found)

    def prime(self, argument: object) -> Term:
        """The derivative of a function of one number, at the argument."""
        at = as_term(argument)
        if at.shape != terms.SCALAR and not self.entrywise:
            raise DerivationsError(f"for a gradient write derivative({self.name}(x), x)")
        return terms.slope(self, at, label=call_label(f"{self.name}'", 1))


def function(name: str, *, entrywise: bool = False) -> UnknownFunction:
    """An unknown function. It gives a number, or if `entrywise` acts on each entry."""
    return UnknownFunction(spelled(name), entrywise)


def _conditions(given: object) -> list[Term]:
    found = [*map(as_term, given if isinstance(given, list | tuple) else [given])]
    if constants := [term for term in found if not term.random]:
        raise DerivationsError(f"{constants[0]!r} is not random, so nothing is given by it")
    return found


def _words(names: str) -> list[str]:
    return [word.rstrip(",") for word in names.split()]


def _whole(value: object) -> Size:
    size = terms.size_of(as_term(value))
    if size is None:
        raise DerivationsError("a size is a whole number, or is made of names from sizes()")
    return size


def _size(value: object) -> Size:
    size = _whole(value)
    if not size.parts and size.constant < 1:
        raise DerivationsError(f"a size is at least 1, not {size}")
    return size


def _index(value: object) -> Index:
    if not isinstance(value, Index):
        raise DerivationsError("the index comes first, as in Sum(i, x[i]) with i = index('i', n)")
    return value
