"""Checking a loss, and putting it in the form that is best differentiated."""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence
from fractions import Fraction
from typing import Any

from derivations import terms as t
from derivations.algebra.conditions import is_compared_with_zero, plainer, without_constants
from derivations.algebra.members import carrier, carriers, degree_in, is_member, with_values
from derivations.algebra.monomials import is_mirrored, signature
from derivations.algebra.names import holds, length, meaning, unfolded
from derivations.algebra.tidying import everything, monomials, tidy
from derivations.optimize.draft import Draft
from derivations.optimize.eigenvalues import is_eigenproblem
from derivations.optimize.layers import LayeredLoss
from derivations.optimize.piecewise import pieces_of
from derivations.printing import plain
from derivations.prover.signs import is_evident
from derivations.terms import (
    SCALAR,
    Add,
    Apply,
    DerivationsError,
    Determinant,
    Free,
    Mul,
    Named,
    Norm,
    Power,
    Product,
    Property,
    Relation,
    Statement,
    Sum,
    Symbol,
    Term,
    as_term,
    children,
    conditions,
    constant_value,
    describe,
    free_indices,
    relate,
    subterms,
)
from derivations.terms.table import Table


def check(
    loss: Term,
    unknowns: Sequence[Term],
    hypotheses: Sequence[Statement],
    constraints: Sequence[Statement],
) -> None:
    if loss.shape != SCALAR:
        raise DerivationsError(f"the loss must be a scalar, but it is {describe(loss.shape)}")
    if loose := free_indices(loss):
        raise DerivationsError(f"the loss must be one scalar, but no sum binds {plain(loose[0])}")
    if not unknowns:
        raise DerivationsError("name at least one unknown to solve for")
    tied = frozenset().union(*(constraint.free for constraint in constraints))
    for unknown in unknowns:
        if not (isinstance(unknown, Symbol) or is_member(unknown)):
            raise DerivationsError(
                "an unknown is a whole symbol, its square, or a family with its index: "
                f"not {plain(unknown)}"
            )
        if carrier(unknown) not in tidy(loss).free | tied:
            raise DerivationsError(f"the unknown {plain(unknown)} does not occur in the loss")
    symbols = carriers(unknowns)
    pieces = None if constraints else pieces_of(loss, unknowns)
    smooth = pieces.tangent if pieces else loss
    for part in subterms(smooth, *(side for each in constraints for side in each.terms)):
        if holds(part, symbols) and (cause := _OBSTACLES[type(part)](part)):
            raise DerivationsError(f"cannot differentiate {plain(part)}: {cause}")
    for given in hypotheses:
        if isinstance(given, Relation) and given.sign == "=" and not given.free.isdisjoint(symbols):
            raise DerivationsError(
                f"{plain(given)} ties an unknown, so it is no hypothesis: give it as a "
                "constraint, with --subject-to or subject_to="
            )
    for constraint in constraints:
        if not isinstance(constraint, Relation) or constraint.sign != "=":
            raise DerivationsError(f"a constraint must be an equation: not {plain(constraint)}")
        difference = constraint.left - constraint.right
        if free_indices(difference):
            raise DerivationsError(f"write {plain(constraint)} as one equation between vectors")
        if not holds(difference, symbols):
            raise DerivationsError(f"the constraint {plain(constraint)} holds no unknown")
        if degree_in(difference, unknowns) > 1 and not is_eigenproblem(loss, unknowns, constraints):
            raise DerivationsError(
                f"the constraint {plain(constraint)} is not linear: only a quadratic form in one "
                "vector may have a quadratic one"
            )


_UNDEFINED = r"define the function first, as in --define '\sigma(z) = 1/(1 + e^{-z})'"
_OBSTACLES: Table[type[Term], Callable[[Any], str]] = Table(
    "checking a loss",
    {
        (t.Number, t.Constant, t.Dimension, t.Symbol, t.Index, t.Named): lambda part: "",
        (t.Identity, t.Filled, t.Add, t.Neg, t.Mul, t.Hadamard, t.Div, t.Power): lambda part: "",
        (t.Transpose, t.Trace, t.Determinant, t.Norm, t.Diag, t.Entry, t.Block): lambda part: "",
        (t.Sum, t.Product, t.Stack, t.Derivative, t.At): lambda part: "",
        t.Apply: lambda part: "it jumps" * (part.function == "step"),
        t.Call: lambda part: "" if all(map(t.position, part.arguments)) else _UNDEFINED,
        (t.Variable, t.Integral, t.Expectation): lambda part: "write it as a sum from 1 to a size",
        t.Operator: lambda part: "work out the inner optimum or limit first",
    },
)


def has_only_hidden_kinks(network: LayeredLoss) -> bool:
    """A kink inside a network, as ReLU has, is a condition on the gradient and no obstacle."""
    outer = (a for z in network.linear for a in network.activations(z) if not network.is_hidden(a))
    head = with_values(network.head, {each.stand_in: each.value for each in outer})
    try:
        refuse_kinks(head, carriers([*network.unknowns, *(z.stand_in for z in network.layers)]))
    except DerivationsError:
        return False
    return True


def has_powers(loss: Term) -> bool:
    """Whether it holds a product over a sample, or a power such as pʸ."""
    return any(
        isinstance(part, Product)
        or (isinstance(part, Power) and bool(part.base.free and part.exponent.free))
        for part in subterms(loss)
    )


def refuse_kinks(term: Term, unknowns: Collection[Free], power: Fraction = Fraction(1)) -> None:
    if isinstance(term, Named) and term.parts and not all(map(_is_parameter, term.parts)):
        try:
            return refuse_kinks(term.value, unknowns, power)
        except DerivationsError:
            for part in term.parts:
                refuse_kinks(part, unknowns)
            raise DerivationsError(f"the loss has a kink: {plain(term)} has a corner") from None
    if isinstance(term, Named):
        return refuse_kinks(term.value, unknowns, power)
    if not holds(term, unknowns):
        return None
    inner = children(term)
    exponent = constant_value(term.exponent) if isinstance(term, Power) else None
    if exponent is not None and (power.denominator == 1 or exponent % 2):
        return refuse_kinks(inner[0], unknowns, power * exponent)
    if isinstance(term, Apply) and term.function in ("sqrt", "log"):
        # Where the logarithm is defined, its argument is away from the kink.
        factor = Fraction(1, 2) if term.function == "sqrt" else -1
        return refuse_kinks(term.argument, unknowns, power * factor)
    is_size = isinstance(term, Norm) or (isinstance(term, Apply) and term.function == "abs")
    if _is_sum_of_squares(term, unknowns) and 0 < power <= Fraction(1, 2):
        raise DerivationsError(
            f"the loss has a kink: the root of {plain(term)} has no derivative where that is zero"
        )
    if is_size and 0 < power <= 1:
        raise DerivationsError(
            f"the loss has a kink: {plain(term)} has no derivative where {plain(inner[0])} is zero"
        )
    for child in inner:
        refuse_kinks(child, unknowns)
    return None


def _is_parameter(part: Term) -> bool:
    return isinstance(part, Symbol | t.Index)


def _is_sum_of_squares(term: Term, unknowns: Collection[Free]) -> bool:
    """Of brackets or symbols that the unknowns can make zero."""

    def is_square(base: Term, exponent: Fraction) -> bool:
        if isinstance(base, Sum):
            return _is_sum_of_squares(base.body, unknowns)
        if isinstance(base, Mul):
            return is_mirrored(base.factors)
        return exponent > 0 and exponent % 2 == 0 and not isinstance(base, Apply)

    return term.shape == SCALAR and all(
        any(holds(base, unknowns) and is_square(base, k) for base, k in part.powers)
        for part in monomials(term)
    )


def prepared(page: Draft, loss: Named, unknowns: Sequence[Term]) -> Term:
    """A loss with the same optimum, and no product of densities or root around it."""
    parts = monomials(meaning(loss))
    if len(parts) == 1 and parts[0].number > 0:
        varying = [(base, k) for base, k in parts[0].powers if holds(base, carriers(unknowns))]
        bases = [meaning(base) for base, _ in varying]
        known = [*page.hypotheses, *conditions(relate(loss, "=", 0))]
        is_positive = all(is_evident(base > 0, known) for base in bases if type(base) is not Power)
        # A product over a sample is a likelihood: the page says that its factors are positive.
        if Product in map(type, bases) or (Power in map(type, bases) and is_positive):
            page.subject = f"the logarithm of the {page.noun}"
            return Apply("log", loss)
        if len(varying) == 1 and _is_root(*varying[0]) and varying == without_constants(parts[0]):
            page.subject = f"the square of the {page.noun}"
            reason = "The loss is not negative, so squaring it moves no optimum."
            return page.function(["Q", "G"], (parts[0] ** 2).term(), loss.parts, reason)
    return loss


def _is_root(base: Term, exponent: Fraction) -> bool:
    return exponent == (1 if isinstance(base, Norm) else Fraction(1, 2))


def domain(loss: Term, unknowns: Sequence[Term]) -> list[Statement]:
    """Where the loss is defined, in the simplest words, the strongest first."""
    needs = [plainer(need) for need in conditions(relate(loss, "=", 0))]
    for unknown in unknowns:
        # Of a scale that only its square shows, the positive one is meant.
        if unknown.shape == SCALAR and relate(unknown, "!=", 0) in needs:
            whole = unfolded(loss, lambda _: True)
            if signature(tidy(with_values(whole, {unknown: -unknown}))) == signature(tidy(whole)):
                needs.insert(0, unknown > 0)
        # Of a matrix whose determinant must be positive, a covariance or a precision is meant.
        if unknown.shape[0] == unknown.shape[1] and (Determinant(unknown) > 0) in needs:
            needs.insert(0, Property(unknown, "positive definite"))
    # What has a factorial is a count.
    sizes = (
        part.argument for part in subterms(loss) if type(part) is Apply and part.function == "gamma"
    )
    counts = [size for size in sizes if isinstance(size, Add) and size.terms[-1] == as_term(1)]
    bounds = [*dict.fromkeys(tidy(size - 1, everything) >= 0 for size in counts if size.free)]
    for bound in list(bounds):
        if is_evident(bound, others := [other for other in bounds if other != bound]):
            bounds = others
    return bounds + sorted(
        needs, key=lambda n: (is_compared_with_zero(n, "!="), length(n.terms[0]))
    )
