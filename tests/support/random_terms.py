"""Seeded random terms that are well shaped, and random slips in them."""

from contextlib import suppress
from fractions import Fraction

from derivations import terms as t
from derivations.terms import ONE, SCALAR, DerivationsError, Size

N, P = Size.named("n"), Size.named("p")
_NAMES = {
    SCALAR: "abc",
    (N, ONE): "xy",
    (P, ONE): "uv",
    (N, N): "AB",
    (P, P): "G",
    (N, P): "XZ",
}
SYMBOLS = {name: t.Symbol(name, shape) for shape, names in _NAMES.items() for name in names}
SHAPES = [(rows, columns) for rows in (ONE, N, P) for columns in (ONE, N, P)]
DIRECTIVES = [
    r"let a, b, c \in \mathbb{R}",
    r"let x, y \in \mathbb{R}^n",
    r"let u, v \in \mathbb{R}^p",
    r"let A, B \in \mathbb{R}^{n \times n}",
    r"let G \in \mathbb{R}^{p \times p}",
    r"let X, Z \in \mathbb{R}^{n \times p}",
]
"""They declare the symbols. No index is ever left free."""

POLYNOMIAL = ("add", "subtract", "negate", "multiply", "scale", "transpose", "power", "sum")
POLYNOMIAL += ("entry", "trace", "hadamard", "diag", "squared_norm")
RATIONAL = (*POLYNOMIAL, "divide", "inverse", "determinant")
FUNCTIONS = (*RATIONAL, "function", "norm", "product", "real_power")
EVERYTHING = (*FUNCTIONS, "derivative", "at", "stack", "block", "partial_sum")


def random_term(random, shape=SCALAR, depth=3, kinds=EVERYTHING):
    return _Grower(random, kinds).term(shape, depth, ())


class _Grower:
    """Each kind is a method, which gives None where it cannot make the shape."""

    def __init__(self, random, kinds):
        self.random, self.kinds, self.pick = random, kinds, random.choice

    def term(self, shape, depth, bound):
        while depth > 0 and self.random.random() < 0.9:

            def grow(shape=shape, bound=bound):
                return self.term(shape, depth - 1, bound)

            made = getattr(self, self.pick(self.kinds))(shape, grow, bound)
            if made is not None:
                return made
        return self.leaf(shape, bound)

    def leaf(self, shape, bound):
        def taken(size, wanted):
            fitting = [index for index in bound if index.last == size]
            return [None] if size == wanted else fitting if wanted == ONE else []

        symbols, entries = [], []
        for symbol in SYMBOLS.values():
            for row in taken(symbol.shape[0], shape[0]):
                for column in taken(symbol.shape[1], shape[1]):
                    if row is None and column is None:
                        symbols.append(symbol)
                    else:
                        entries.append(t.Entry(symbol, row, column))
        if entries and self.random.random() < 0.7:
            return self.pick(entries)
        if not symbols:
            return self.leaf(shape[::-1], bound).T
        if self.random.random() < 0.8:
            return self.pick(symbols)
        if shape == SCALAR:
            return t.as_term(self.pick([1, 2, 3, Fraction(1, 2), *map(t.Dimension, "np")]))
        return t.Identity(shape[0]) if shape[0] == shape[1] else t.Filled(1, shape)

    def index(self, bound, size=None, first=ONE):
        """A letter may be used again inside its own sum."""
        size = size or self.pick([N, P])
        index = t.Index(self.pick("ij" if size == N else "kl"), size, first)
        return index, (*(other for other in bound if other.name != index.name), index)

    def add(self, shape, grow, bound):
        return grow() + grow()

    def subtract(self, shape, grow, bound):
        return grow() - grow()

    def negate(self, shape, grow, bound):
        return -grow()

    def multiply(self, shape, grow, bound):
        inner = self.pick([ONE, N, P])
        return t.Mul((grow((shape[0], inner)), grow((inner, shape[1]))))

    def scale(self, shape, grow, bound):
        return t.Mul((grow(SCALAR), grow()))

    def transpose(self, shape, grow, bound):
        return None if shape == SCALAR else grow(shape[::-1]).T

    def power(self, shape, grow, bound):
        return grow() ** 2 if shape[0] == shape[1] else None

    def sum(self, shape, grow, bound):
        index, inside = self.index(bound)
        return t.Sum(index, grow(bound=inside))

    def partial_sum(self, shape, grow, bound):
        index, inside = self.index(bound, first=Size(self.pick([2, 2, 3])))
        return t.Sum(index, grow(bound=inside))

    def entry(self, shape, grow, bound):
        if shape[1] != ONE or not bound:
            return None
        index = self.pick(bound)
        if shape == SCALAR:
            return grow((index.last, ONE))[index]
        return t.Entry(grow((shape[0], index.last)), None, index)

    def trace(self, shape, grow, bound):
        return t.Trace(grow(self.pick([(N, N), (P, P)]))) if shape == SCALAR else None

    def hadamard(self, shape, grow, bound):
        return None if shape == SCALAR else t.Hadamard(grow(), grow())

    def diag(self, shape, grow, bound):
        rows, columns = shape
        if rows == ONE or columns not in (rows, ONE):
            return None
        return t.Diag(grow((rows, ONE if columns == rows else rows)))

    def norm(self, shape, grow, bound):
        return t.Norm(grow(self.pick([(N, ONE), (P, ONE), (N, P)]))) if shape == SCALAR else None

    def squared_norm(self, shape, grow, bound):
        return self.norm(shape, grow, bound) ** 2 if shape == SCALAR else None

    def divide(self, shape, grow, bound):
        return grow() / grow(SCALAR)

    def inverse(self, shape, grow, bound):
        return grow() ** -1 if shape[0] == shape[1] else None

    def determinant(self, shape, grow, bound):
        return t.Determinant(grow(self.pick([(N, N), (P, P)]))) if shape == SCALAR else None

    def function(self, shape, grow, bound):
        return t.Apply(self.pick(["exp", "log", "sqrt", "abs"]), grow())

    def real_power(self, shape, grow, bound):
        exponents = [
            Fraction(1, 2),
            Fraction(-3, 2),
            Fraction(1, 3),
            t.Dimension("n"),
            SYMBOLS["a"],
        ]
        return grow() ** self.pick(exponents) if shape == SCALAR else None

    def product(self, shape, grow, bound):
        index, inside = self.index(bound)
        return t.Product(index, grow(bound=inside)) if shape == SCALAR else None

    def derivative(self, shape, grow, bound):
        variable = self.leaf(self.pick([shape, SCALAR]), bound)
        if not isinstance(variable, t.Symbol | t.Entry):
            return None
        return t.Derivative(grow(SCALAR if variable.shape == shape else shape), variable)

    def at(self, shape, grow, bound):
        body = grow()
        symbol = self.pick(t.free_symbols(body) or [SYMBOLS["a"]])
        return t.At(body, ((symbol, grow(symbol.shape)),))

    def stack(self, shape, grow, bound):
        if shape[0] == ONE:
            return None
        index, inside = self.index(bound, shape[0])
        return t.Stack(index, grow((ONE, shape[1]), inside))

    def block(self, shape, grow, bound):
        inner = [self.pick([ONE, N, P]) for _ in range(2)]
        wide = t.Block((tuple(grow((shape[0], size)) for size in inner),))
        tall = t.Block(tuple((grow((size, shape[1])),) for size in inner))
        return t.Mul((wide, tall))


def slips(term):
    """Each term that differs from this one by a sign, a factor, a transpose, a term or an order."""
    yield -term
    yield 2 * term
    if isinstance(term, t.Transpose) and term.shape == term.argument.shape != SCALAR:
        yield term.argument
    if isinstance(term, t.Add):
        yield term.terms[0] if len(term.terms) == 2 else t.Add(term.terms[:-1])
    if isinstance(term, t.Mul):
        with suppress(DerivationsError):
            if (swapped := t.Mul(term.factors[::-1])).shape == term.shape:
                yield swapped
    for place, child in enumerate(t.children(term)):
        if _may_change(term, place):
            for slip in slips(child):
                with suppress(DerivationsError):
                    yield with_child(term, place, slip)


def _may_change(term, place):
    if isinstance(term, t.Binder):
        return place == 1
    return place == 0 or not isinstance(term, t.Named | t.Entry | t.Derivative | t.At)


def with_child(term, place, new):
    below = t.children(term)
    changed = iter((*below[:place], new, *below[place + 1 :]))
    return t.map_children(term, lambda _: next(changed))
