"""The number that one of the kernel's normal forms stands for, read off its atoms."""

from itertools import product
from math import prod

from flint import arb, fmpq

from derivations.evaluator import matrices, reals
from derivations.kernel.calculus import Algebra
from derivations.kernel.intern import COLUMN, ROW
from derivations.kernel.lowering import Lowering
from derivations.kernel.partition import Partition
from derivations.prover.search.cutting import cuts
from derivations.terms import ONE


def value_of_normal_form(term, point, case=None, work=20_000):
    """The point's sizes must be those of the case, in which a name may stand for n − 2."""
    algebra = Algebra(work)
    form = Lowering(algebra, Partition(case or {}, cuts([term], case or {}))).matrix(term, {})
    sizes = dict(point.sizes)
    for name, size in (case or {}).items():
        sizes[name] -= size.constant
    return _Reader(algebra, point.values, sizes).matrix(form.rows, form.columns, form.flat, {})


class _Reader:
    def __init__(self, algebra, values, sizes):
        self.algebra, self.values, self.sizes, self.known = algebra, values, sizes, {}

    def matrix(self, rows, columns, blocks, given):
        def places(lengths, serial):
            return [
                (number, {self.algebra.variable(length, serial): k})
                for number, length in enumerate(lengths)
                for k in range(length.value(self.sizes))
            ]

        return [
            [
                self.poly(blocks[a * len(columns) + b], given | i | j)
                for b, j in places(columns, COLUMN)
            ]
            for a, i in places(rows, ROW)
        ]

    def poly(self, poly, given):
        def factor(head, indices, exponent):
            key = head, tuple(given[v] for v in indices)
            if key not in self.known:
                self.known[key] = self.atom(*key)
            return reals.power(self.known[key], fmpq(exponent.numerator, exponent.denominator))

        parts = (c * prod(factor(*atom, k) for atom, k in m) for m, c in poly.items())
        return sum(parts, fmpq(0))

    def atom(self, head, places):
        """The places count from 0."""
        given = dict(zip(head.parameters, places, strict=True))
        match head.kind:
            case "symbol":
                symbol, spans = head.detail
                rest = iter(places)
                i, j = (s.value(self.sizes) + (0 if n == ONE else next(rest)) for s, n in spans)
                return self.values[symbol][i][j]
            case "size":
                return fmpq(self.sizes[head.detail[0]])
            case "pi":
                return arb.pi()
            case "index":
                return fmpq(places[0] + 1)
            case "delta":
                return fmpq(int(places[0] == places[1]))
            case "det" | "inverse" | "root":
                return self.of_matrix(head, given, places)
            case "sum" | "product":
                spans = [range(self.algebra.length(v).value(self.sizes)) for v in head.bound]
                bound = (dict(zip(head.bound, ks, strict=True)) for ks in product(*spans))
                parts = [self.poly(head.bodies[0], given | inner) for inner in bound]
                return sum(parts) if head.kind == "sum" else prod(parts)
        return _FUNCTIONS[head.kind](*(self.poly(body, given) for body in head.bodies))

    def of_matrix(self, head, given, places):
        argument = self.matrix(head.lengths, head.lengths, head.bodies, given)
        if head.kind == "det":
            return matrices.determinant(argument)
        rest = list(places)
        j, i = (
            sum(length.value(self.sizes) for length in head.lengths[:block])
            + (0 if head.lengths[block] == ONE else rest.pop())
            for block in head.detail[::-1]
        )
        return (matrices.inverse if head.kind == "inverse" else matrices.root)(argument)[i][j]


_FUNCTIONS = {
    "number": lambda x: x,
    "group": lambda x: x,
    "exp": reals.exp,
    "log": lambda x: reals.log(abs(x)),
    "abs": abs,
    "power": reals.power,
}
