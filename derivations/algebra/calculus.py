"""Derivatives: the change along a direction, from which gradients and Jacobians are read off."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NoReturn

from derivations.algebra.entries import pick, unit
from derivations.algebra.matrices import matrix_derivative
from derivations.algebra.members import carriers, is_kin, moved_to
from derivations.algebra.monomials import Monomial, inverted, zero
from derivations.algebra.names import holds, put
from derivations.algebra.scalars import partials
from derivations.algebra.tidying import (
    Opens,
    everything,
    factored,
    monomials,
    nothing,
    tidy,
)
from derivations.terms import (
    ONE,
    SCALAR,
    Add,
    Apply,
    At,
    Block,
    Call,
    Constant,
    DerivationsError,
    Derivative,
    Determinant,
    Diag,
    Dimension,
    Div,
    Entry,
    Expectation,
    Filled,
    Hadamard,
    Identity,
    Index,
    Integral,
    Mul,
    Named,
    Neg,
    Norm,
    Number,
    Operator,
    Power,
    Product,
    Shape,
    Size,
    Stack,
    Sum,
    Symbol,
    Term,
    Trace,
    Transpose,
    Unknown,
    Variable,
    as_term,
    fresh_index,
    map_children,
    size_term,
    subterms,
)
from derivations.terms.degree import is_affine
from derivations.terms.table import Table


def derivative(term: Term, variable: Term, *, hold: Opens = nothing) -> Term:
    """The value of `Derivative(term, variable)`.

    The derivatives of the brackets that `hold` chooses are left standing.
    """
    symbol = Derivative(term, variable).symbol
    if isinstance(variable, Entry) and term.shape == SCALAR and hold is nothing:
        return tidy(pick(derivative(term, variable.matrix), variable.row, variable.column))
    if hold is nothing and (found := matrix_derivative(term, variable)) is not None:
        return found
    probe = Symbol("d " + symbol.name, variable.shape)
    step: Term = as_term(1) if variable.shape == SCALAR else probe

    def held(bracket: Term) -> Term | None:
        if not hold(bracket):
            return None
        if variable.shape == SCALAR:
            return Derivative(bracket, variable)
        if bracket.shape == SCALAR:
            return inner(Derivative(bracket, variable), probe)
        is_jacobian = bracket.shape[1] == variable.shape[1] == ONE
        return Derivative(bracket, variable) * probe if is_jacobian else None

    change = _Differential(_moving(variable, step), held).of(term)
    if variable.shape == SCALAR:
        return change
    return tidy(
        _adjoint(change, probe, as_term(1)) if term.shape == SCALAR else _jacobian(change, probe)
    )


def by_entry(term: Term, entry: Term) -> Term:
    """The derivative of a scalar by a scalar, worked out in entries and never in matrices."""
    return differential(term, _moving(entry, as_term(1)))


def _moving(variable: Term, step: Term) -> dict[Term, Term]:
    """The direction of a whole symbol or family in which only the variable moves."""
    if isinstance(variable, Entry):
        step = _placed(variable, step)
        variable = variable.matrix
    if not isinstance(variable, Call):
        return {variable: step}
    if not all(isinstance(place, Index) for place in variable.arguments):
        _no_rule(variable)
    own = [place for place in variable.arguments if isinstance(place, Index)]
    others = [Index(f"#{k}", place.last, place.first) for k, place in enumerate(own)]
    deltas = (Entry(Identity(a.last), a, b) for a, b in zip(others, own, strict=True))
    return {Call(variable.function, tuple(others)): Mul((*deltas, step))}


def by_chain_rule(term: Term, variable: Term) -> Term | None:
    """The derivative with the inner ones left standing: of linear brackets, or else of any."""
    symbol = Derivative(term, variable).symbol
    if not isinstance(symbol, Symbol):
        return None
    for hold in (lambda bracket: is_affine(bracket, [symbol]), everything):
        held = derivative(term, variable, hold=hold)
        if any(isinstance(part, Derivative) for part in subterms(held)):
            return held
    return None


def differential(term: Term, directions: Mapping[Any, Term]) -> Term:
    """The rate at which the term changes as each symbol or family moves along its direction."""
    return _Differential(directions, lambda _: None).of(term)


def inner(left: Term, right: Term) -> Term:
    """The sum of the products of matching entries."""
    return left.T * right if left.shape[1] == ONE else Trace(left.T * right)


def _plus(terms: list[Term], shape: Shape) -> Term:
    return tidy(Add((zero(shape), *terms)))


def _placed(entry: Entry, value: Term) -> Term:
    """The matrix that has the value at the entry's place, and zero elsewhere."""
    rows, columns = entry.matrix.shape
    left = [] if entry.row is None else [unit(rows, entry.row)]
    right = [] if entry.column is None else [unit(columns, entry.column).T]
    return Mul((*left, value, *right))


@dataclass(frozen=True)
class _Differential:
    directions: Mapping[Term, Term]
    held: Callable[[Term], Term | None]

    def varies(self, term: Term) -> bool:
        return holds(term, self._carriers)

    @cached_property
    def _carriers(self) -> set[Symbol | Unknown]:
        return carriers(self.directions)

    def _of_member(self, atom: Call) -> Term:
        member = next((each for each in self.directions if is_kin(atom, each)), None)
        if member is None or any(map(self.varies, atom.arguments)):
            _no_rule(atom)
        return moved_to(atom, member, self.directions[member])

    def of(self, term: Term) -> Term:
        if isinstance(term, Named) and self.varies(term):
            return self.of(term.value)
        changes = [change for part in monomials(term) for change in self._of_product(part)]
        return _plus(changes, term.shape)

    def _of_product(self, part: Monomial) -> list[Term]:
        moving, fixed = part.split(self.varies)
        changes: list[Term] = [
            Mul((fixed.scalar.term(), slope, self._of_argument(atom, slope), *part.chain))
            for atom, slope in (partials(moving, self.varies) if moving.powers else [])
        ]
        for k, link in enumerate(part.chain):
            if self.varies(link):
                links = (*part.chain[:k], self._of_atom(link), *part.chain[k + 1 :])
                changes.append(Mul((part.scalar.term(), *links)))
        return changes

    def _of_argument(self, atom: Term, slope: Term) -> Term:
        """A product such as xᵀθ counts as a bracket where a function is taken of it."""
        is_inner = isinstance(atom, Mul) and self.varies(slope)
        return (self.held(atom) if is_inner else None) or self._of_atom(atom)

    def _of_inner(self, term: Term) -> Term:
        is_bracket = isinstance(term, Add | Named) and self.varies(term)
        return (self.held(term) if is_bracket else None) or self.of(term)

    def _of_atom(self, atom: Term) -> Term:
        return _DIFFERENTIALS[type(atom)](self, atom)

    def _of_binder(self, atom: Sum | Stack) -> Term:
        apart = _apart(atom.index, *self.directions.values(), within=atom)
        return type(atom)(apart, self.of(put(atom.body, {atom.index: apart})))

    def _of_entrywise(self, atom: Apply) -> Term:
        """A function of a scalar never comes here: SymPy differentiates it, in `partials`."""
        if atom.function == "exp":
            return Hadamard(atom, self.of(atom.argument))
        if atom.shape[1] != ONE:
            _no_rule(atom)
        index = fresh_index(Index("i", atom.shape[0]), atom)
        return self.of(Stack(index, atom[index]))

    def _of_inverse(self, atom: Power) -> Term:
        return -(atom * self.of(inverted(atom) or _no_rule(atom)) * atom)

    def _of_value_at(self, atom: At) -> Term:
        body = atom.body if isinstance(atom.body, Derivative) else _no_rule(atom)
        return self.of(put(derivative(body.body, body.variable), dict(atom.values)))


def _no_rule(atom: Term, *_: object) -> NoReturn:
    raise DerivationsError(f"there is no rule here to differentiate {atom.latex()}")


_ABSTRACT = Variable, Integral, Operator, Expectation
_CONSTANTS = Number, Constant, Dimension, Index, Identity, Filled
_DIFFERENTIALS: Table[type[Term], Callable[[_Differential, Any], Term]] = Table(
    "differentiation",
    {
        _CONSTANTS: lambda d, t: zero(t.shape),
        Symbol: lambda d, t: d.directions[t],
        (Add, Named): _Differential._of_inner,
        (Neg, Div): _Differential.of,
        Mul: lambda d, t: _plus(d._of_product(Monomial(chain=t.factors)), SCALAR),
        Hadamard: lambda d, t: Hadamard(d.of(t.left), t.right) + Hadamard(t.left, d.of(t.right)),
        Power: _Differential._of_inverse,
        Apply: _Differential._of_entrywise,
        Transpose: lambda d, t: d._of_inner(t.argument).T,
        (Trace, Diag, Block): lambda d, t: map_children(t, d.of),
        Determinant: lambda d, t: t * Trace(t.argument**-1 * d.of(t.argument)),
        Norm: lambda d, t: inner(t.argument, d._of_inner(t.argument)) / t,
        Entry: lambda d, t: Entry(d.of(t.matrix), t.row, t.column),
        (Sum, Stack): _Differential._of_binder,
        Product: lambda d, t: t * d.of(Sum(t.index, Apply("log", t.body))),
        Derivative: lambda d, t: d.of(derivative(t.body, t.variable)),
        At: _Differential._of_value_at,
        Call: _Differential._of_member,
        _ABSTRACT: lambda d, t: _no_rule(t),
    },
)


def _apart(index: Index, *others: Term, within: Term) -> Index:
    is_taken = any(index in other.free for other in others)
    return fresh_index(index, within, *others) if is_taken else index


def _adjoint(linear: Term, probe: Symbol, weight: Term) -> Term:
    """The G for which `inner(G, probe)` is `inner(weight, linear)`."""
    found = []
    for part in monomials(linear):
        moving, rest = part.split(lambda base: probe in base.free)
        if moving.powers:
            found.append(_adjoint_atom(moving.term(), probe, inner(weight, rest.term())))
        else:
            found.append(_adjoint_chain(part.chain, probe, part.scalar.term() * weight))
    return _plus(found, probe.shape)


def _adjoint_chain(chain: tuple[Term, ...], probe: Symbol, weight: Term) -> Term:
    k = next(k for k, link in enumerate(chain) if probe in link.free)
    left, right = ([link.T for link in reversed(side)] for side in (chain[:k], chain[k + 1 :]))
    return _adjoint_atom(chain[k], probe, Mul((*left, weight, *right)))


def _adjoint_atom(atom: Term, probe: Symbol, weight: Term) -> Term:
    return _ADJOINTS[type(atom)](atom, probe, tidy(weight))


def _adjoint_hadamard(atom: Hadamard, probe: Symbol, weight: Term) -> Term:
    moving, fixed = (atom.left, atom.right) if probe in atom.left.free else (atom.right, atom.left)
    return _adjoint(moving, probe, Hadamard(fixed, weight))


def _adjoint_binder(atom: Sum | Stack, probe: Symbol, weight: Term) -> Term:
    apart = _apart(atom.index, weight, within=atom)
    place = apart if apart.first == ONE else apart - size_term(apart.first.minus(ONE))
    each = weight if isinstance(atom, Sum) else pick(weight, place, None)
    return Sum(apart, _adjoint(put(atom.body, {atom.index: apart}), probe, each))


def _adjoint_block(atom: Block, probe: Symbol, weight: Term) -> Term:
    parts = [
        _adjoint(block, probe, _window(atom.heights, r).T * weight * _window(atom.widths, c))
        for r, row in enumerate(atom.rows)
        for c, block in enumerate(row)
    ]
    return _plus(parts, probe.shape)


_ADJOINTS: Table[type[Term], Callable[[Any, Symbol, Term], Term]] = Table(
    "reading a gradient off a differential",
    {
        Symbol: lambda t, probe, weight: weight,
        (Add, Neg, Div): _adjoint,
        Named: lambda t, probe, weight: _adjoint(t.value, probe, weight),
        Mul: lambda t, probe, weight: _adjoint_chain(t.factors, probe, weight),
        Hadamard: _adjoint_hadamard,
        Transpose: lambda t, probe, weight: _adjoint(t.argument, probe, weight.T),
        Trace: lambda t, probe, w: _adjoint(t.argument, probe, w * Identity(t.argument.shape[0])),
        Diag: lambda t, probe, weight: _adjoint(t.argument, probe, Diag(weight)),
        Entry: lambda t, probe, weight: _adjoint(t.matrix, probe, _placed(t, weight)),
        (Sum, Stack): _adjoint_binder,
        Block: _adjoint_block,
        # A differential is linear in the probe, so none of these holds it.
        (*_CONSTANTS, Power, Apply, Determinant, Norm, Product, Derivative, At): _no_rule,
        (Call, *_ABSTRACT): _no_rule,
    },
)


def _window(sizes: list[Size], chosen: int) -> Term:
    """The columns of the identity that belong to one block."""
    width = sizes[chosen]
    one = as_term(1) if width == ONE else Identity(width)
    return Block(
        tuple((one if k == chosen else zero((size, width)),) for k, size in enumerate(sizes))
    )


def _jacobian(linear: Term, probe: Symbol) -> Term:
    """The J for which J·probe is the given column."""
    found: list[Term] = []
    for part in monomials(linear):
        moving, rest = part.split(lambda base: probe in base.free)
        last = part.chain[-1]
        if moving.powers:
            slopes = monomials(_adjoint(moving.term(), probe, as_term(1)))
            found += [rest.term() * factored(slopes).term().T] if slopes else []
        elif probe in last.free:
            front = replace(part, chain=part.chain[:-1]).term()
            found.append(Mul((front, _jacobian_atom(last, probe))))
        elif (opened := tidy(part.term(), lambda inner: probe in inner.free)) != part.term():
            found.append(_jacobian(opened, probe))
        else:
            found.append(_by_rows(part.term(), probe))
    return _plus(found, (linear.shape[0], probe.shape[0]))


def _jacobian_atom(atom: Term, probe: Symbol) -> Term:
    match atom:
        case Symbol():
            return Identity(probe.shape[0])
        case Add():
            return _jacobian(atom, probe)
        case Sum(index, body):
            return Sum(index, _jacobian(body, probe))
        case Hadamard(left, right):
            moving, fixed = (left, right) if probe in left.free else (right, left)
            return Diag(fixed) * _jacobian(moving, probe)
    return _by_rows(atom, probe)


def _by_rows(linear: Term, probe: Symbol) -> Term:
    index = fresh_index(Index("i", linear.shape[0]), linear)
    row = _adjoint(linear[index], probe, as_term(1)).T
    return Sum(index, unit(linear.shape[0], index) * row)
