"""Functions that are only names for other terms. Those of one number act on each entry."""

from __future__ import annotations

from collections.abc import Sequence

from derivations.terms import tree as t
from derivations.terms.binding import Map, entrywise
from derivations.terms.building import as_term, size_term
from derivations.terms.errors import ShapeError
from derivations.terms.rewriting import fresh_index
from derivations.terms.sizes import ONE, SCALAR, SMALL, Size, describe
from derivations.terms.statements import Relation
from derivations.terms.tree import Apply, Named, Term

PLACING = r"\mathrm{P}_{#1}"
_SIGNS = {"=": "=", "!=": r"\ne", "<": r"\lt", "<=": r"\le", ">": r"\gt", ">=": r"\ge"}


def exp(x: Term) -> Term:
    return Apply("exp", x)


def log(x: Term) -> Term:
    return Apply("log", x)


def sqrt(x: object) -> Term:
    return Apply("sqrt", as_term(x))


def gamma(x: object) -> Term:
    return Apply("gamma", as_term(x))


def _defined(name: str, value: Map, *, is_total: bool = True) -> Map:
    return lambda x: Named(f"{name}(#1)", entrywise(value, x), (x,), is_total)


sigmoid = _defined(r"\operatorname{sigmoid}", lambda x: 1 / (1 + exp(-x)))
softplus = _defined(r"\operatorname{softplus}", lambda x: log(1 + exp(x)))
logit = _defined(r"\operatorname{logit}", lambda x: log(x / (1 - x)), is_total=False)
sinh = _defined(r"\sinh", lambda x: (exp(x) - exp(-x)) / 2)
cosh = _defined(r"\cosh", lambda x: (exp(x) + exp(-x)) / 2)
tanh = _defined(r"\tanh", lambda x: (exp(x) - exp(-x)) / (exp(x) + exp(-x)))
tan = _defined(r"\tan", lambda x: Apply("sin", x) / Apply("cos", x), is_total=False)
normal_cdf = _defined(r"\Phi", lambda x: (1 + Apply("erf", x / sqrt(2))) / 2)
# These two have a kink, which is a condition under a derivative.
relu = _defined(r"\operatorname{ReLU}", lambda x: (x + abs(x)) / 2, is_total=False)
signum = _defined(
    r"\operatorname{sign}", lambda x: Apply("step", x) - Apply("step", -x), is_total=False
)


def softmax(x: Term) -> Term:
    if ONE not in x.shape:
        raise ShapeError(f"softmax takes a vector, not {describe(x.shape)}")
    column = x if x.shape[1] == ONE else x.T
    index = fresh_index(t.Index("k", column.shape[0]), x)
    value = exp(x) / t.Sum(index, exp(t.Entry(column, index, None)))
    return Named(r"\operatorname{softmax}(#1)", value, (x,), is_total=True)


def maximum(first: object, second: object) -> Term:
    a, b = as_term(first), as_term(second)
    return Named(r"\max(#1, #2)", (a + b + abs(a - b)) / 2, (a, b))


def minimum(first: object, second: object) -> Term:
    a, b = as_term(first), as_term(second)
    return Named(r"\min(#1, #2)", (a + b - abs(a - b)) / 2, (a, b))


def factorial(number: object) -> Term:
    n = as_term(number)
    return Named("#1!", gamma(n + 1), (n,))


def binomial(total: object, chosen: object) -> Term:
    n, k = as_term(total), as_term(chosen)
    value = gamma(n + 1) / (gamma(k + 1) * gamma(n - k + 1))
    if _passes_by_one(k, n):
        # The same value, which is also defined where k is n + 1, and is 0 there.
        value = gamma(n + 1) * (n - k + 1) / (gamma(k + 1) * gamma(n - k + 2))
    return Named(r"\operatorname{binom}(#1, #2)", value, (n, k))


def _passes_by_one(place: Term, end: Term) -> bool:
    (index, shift), size = t.position(place) or (None, ONE), t.size_of(end)
    if not isinstance(index, t.Index) or size is None:
        return False
    return index.last.plus(shift) == size.plus(ONE)


def beta_function(first: object, second: object) -> Term:
    a, b = as_term(first), as_term(second)
    return Named(r"\mathrm{B}(#1, #2)", gamma(a) * gamma(b) / gamma(a + b), (a, b))


def indicator(relation: Relation) -> Term:
    """1 where it holds, and 0 elsewhere."""
    left, right = relation.terms
    if left.shape != SCALAR:
        raise ShapeError(f"an indicator compares scalars, not {describe(left.shape)}")
    gap = left - right if relation.sign in (">", "<=") else right - left
    strict = Apply("step", abs(gap) if relation.sign in ("=", "!=") else gap)
    value = strict if relation.sign in ("<", ">", "!=") else 1 - strict
    return Named(rf"\mathbf{{1}}[#1 {_SIGNS[relation.sign]} #2]", value, (left, right))


def piecewise(
    branches: Sequence[tuple[Term, Sequence[Relation]]], otherwise: Term | None = None
) -> Term:
    """The value of the first branch whose relations all hold. Each must be defined everywhere.

    With nothing for the other cases, it is defined only where some branch applies.
    """
    values: list[Term] = []
    missed: list[Term] = []
    for value, relations in branches:
        tests = [*map(indicator, relations)]
        values.append(t.Mul((*missed, *tests, value)))
        missed.append(1 - t.Mul((*tests,)))
    if otherwise is not None:
        return t.Add((*values, t.Mul((*missed, otherwise))))
    return t.Add((*values,)) / (1 - t.Mul((*missed,)))


def kronecker(left: Term, right: Term) -> Term:
    (m, p), (n, q) = left.shape, right.shape
    if SMALL.at_least(m) and SMALL.at_least(p):
        rows = (tuple(t.Entry(left, i, k) * right for k in _places(p)) for i in _places(m))
        return Named(r"#1 \otimes #2", t.Block(tuple(rows)), (left, right))
    i = fresh_index(t.Index("i", m), left, right)
    k = fresh_index(t.Index("k", p), left, right, i)
    block = t.Mul((t.Entry(left, i, k), placing(i, n), right, placing(k, q).T))
    return Named(r"#1 \otimes #2", t.Sum(i, t.Sum(k, block)), (left, right))


def vec(matrix: Term) -> Term:
    """The columns, one below the other."""
    height, width = matrix.shape
    value: Term
    if SMALL.at_least(width):
        value = t.Block(tuple((t.Entry(matrix, None, j),) for j in _places(width)))
    else:
        j = fresh_index(t.Index("j", width), matrix)
        value = t.Sum(j, placing(j, height) * t.Entry(matrix, None, j))
    return Named(r"\operatorname{vec}(#1)", value, (matrix,))


def placing(block: t.Index, height: Size) -> Term:
    """The matrix that puts so many rows in that block of a stack of blocks, and 0 in the others."""
    row = fresh_index(t.Index("r", block.count.times(height)), block)
    column = fresh_index(t.Index("j", height), block, row)
    gap = (block - 1) * size_term(height) + column - row
    is_here = Apply("step", 1 - gap**2)
    return Named(PLACING, t.Stack(row, t.Stack(column, is_here).T), (block,))


def _places(size: Size) -> list[Term]:
    return [as_term(place + 1) for place in range(size.constant)]
