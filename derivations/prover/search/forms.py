"""Proposing vectors whose squared lengths or quadratic forms show the sign of a goal."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import combinations

from flint import fmpq

from derivations import terms as t
from derivations.kernel import Part, Refused
from derivations.kernel.intern import ROW, with_serial
from derivations.kernel.matrices import Matrix
from derivations.kernel.polynomials import (
    LENGTHS,
    UNIT,
    Poly,
    Var,
    scale,
    single,
    subtract,
    variables,
)
from derivations.kernel.premises import Definite, Fact
from derivations.kernel.signs import POSITIVE
from derivations.prover.search.knowledge import FactBase
from derivations.prover.search.matching import cuts, heads_in, weight

_MOST_SEEDS = 8
_MOST_VECTORS = 24
_MOST_SCALARS = 2


class Forms:
    """A vector is given by its entry at the row index. Its other indices are the goal's."""

    def __init__(self, known: FactBase, goal: Poly, written: Sequence[Poly]) -> None:
        self.known, self.proof, self.algebra = known, known.proof, known.algebra
        self._goal, self._free = goal, variables(goal)
        self._heads = heads_in(goal, *(fact.poly for fact in (*known.equations, *known.bounds)))
        written = [u for u in written if len(variables(u)) == 1 and _row(u) not in self._free]
        self._seeds = _distinct([*self._parts(goal), *self._units(), *written])
        self._seeds += [u for f in known.equations for u in self._parts(f.poly)]
        self._seeds = _distinct(self._seeds)[:_MOST_SEEDS]

    def scalars(self) -> list[Poly]:
        """The positive numbers by which a form or the goal may have to be multiplied."""
        atoms = (
            single((h, ())) for h in self._heads if h.kind in ("symbol", "sum") and not h.parameters
        )
        return [atom for atom in atoms if self.algebra.sign(atom) == POSITIVE][:_MOST_SCALARS]

    def weights(self) -> list[Poly]:
        """The factors before the goal's sums, where they are not negative."""
        outside = (tuple(f for f in m if f[0][0].kind != "sum" and not f[0][1]) for m in self._goal)
        found: list[Poly] = [{monomial: fmpq(1)} for monomial in dict.fromkeys(outside)]
        return [each for each in found if -1 not in self.algebra.sign(each)][: 2 * _MOST_SCALARS]

    def facts(self) -> Iterator[Fact]:
        """Each is summed over the indices that the goal lacks."""
        vectors = _distinct([*self._seeds, *(v for u in self._seeds for v in self._images(u))])
        gaps = (subtract(u, v) for u, v in combinations(vectors, 2) if _row(u) == _row(v))
        lightest = sorted(gaps, key=lambda gap: sum(map(weight, gap)))
        chosen = _distinct([*vectors, *lightest])[:_MOST_VECTORS]
        columns = [(u, self.algebra.length(_row(u))) for u in chosen]
        columns += [(UNIT, size) for size in {d.matrix.rows[0]: None for d in self.proof.definite}]
        for vector, size in columns:
            with suppress(Refused):
                for fact in self._of(Matrix((size,), (t.ONE,), ((vector,),))):
                    summed = [v for v in variables(fact.poly) if v not in self._free]
                    yield self.known.current(self.proof.combine([Part(fact, summed=summed)]))

    def _of(self, column: Matrix) -> Iterator[Fact]:
        proof = self.proof
        yield proof.square(column.flat[0])
        for definite in proof.definite:
            if definite.matrix.rows == column.rows:
                yield (form := proof.quadratic_form(definite, column, True))
                if form.signs == POSITIVE and any(h.kind == "inverse" for h in self._heads):
                    yield self._of_inverse(definite, column, form)

    def _of_inverse(self, definite: Definite, column: Matrix, form: Fact) -> Fact:
        """v'A⁻¹v ≥ (v'v)²/v'Av > 0, from the form at A⁻¹v − (v'v/v'Av)·v."""
        algebra, proof = self.algebra, self.proof
        proof.learn(form)
        proof.learn(self.known.current(form))
        size = algebra.squared_norm(column)
        step = algebra.multiply(size, algebra.power(form.poly, -1))
        solved = algebra.chain(algebra.inverse(definite.matrix), column)
        near = proof.quadratic_form(definite, solved.map(subtract, algebra.scaled(column, step)))
        return proof.combine([Part(near), Part(proof.evident(algebra.multiply(step, size)))])

    def _parts(self, poly: Poly) -> Iterator[Poly]:
        """What stands on either side of a summed index."""
        for monomial in poly:
            indexed = tuple(f for f in monomial if f[0][1] or f[0][0].kind == "sum")
            for cut, *sides in cuts(self.algebra, {indexed: fmpq(1)}):
                for side in sides:
                    others = set(variables(side)) - {cut}
                    if others <= set(self._free) and with_serial(ROW, cut) not in others:
                        yield self.algebra.rename(side, {cut: with_serial(ROW, cut)})

    def _units(self) -> Iterator[Poly]:
        """Columns of the identity, which pick out a diagonal entry or, summed, a trace."""
        traced = [self.algebra.variable(d.matrix.rows[0]) for d in self.proof.definite]
        for index in self._free or traced:
            if index % LENGTHS and index // LENGTHS != ROW and self.algebra.is_finite(index):
                yield self.algebra.delta(index, with_serial(ROW, index))

    def _images(self, vector: Poly) -> Iterator[Poly]:
        """The vector times each matrix at hand that fits."""
        algebra, row = self.algebra, _row(vector)
        for head in self._heads:
            if head.kind == "symbol" and len(head.parameters) == 2:
                outer, inner = with_serial(ROW, head.parameters[0]), algebra.fresh(row)
                if head.parameters[1] % LENGTHS == row % LENGTHS:
                    entry = algebra.instance(
                        single((head, head.parameters)), (head, (outer, inner))
                    )
                    moved = algebra.rename(vector, {row: inner})
                    yield algebra.total(algebra.multiply(entry, moved), [inner])


def _row(vector: Poly) -> Var:
    return min(variables(vector))


def _distinct(vectors: Iterable[Poly]) -> list[Poly]:
    kept: list[Poly] = []
    for vector in vectors:
        is_vector = any(v // LENGTHS == ROW for v in variables(vector))
        if is_vector and vector not in kept and scale(vector, -1) not in kept:
            kept.append(vector)
    return kept
