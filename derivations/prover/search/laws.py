"""Which laws of roots and determinants the written terms call for."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress

from derivations import terms as t
from derivations.kernel import Refused
from derivations.prover.search.knowledge import FactBase
from derivations.prover.search.matching import heads_in

_LARGEST_POWER = 4


def root_laws(known: FactBase) -> None:
    proof, algebra = known.proof, known.algebra
    if not any(head.kind == "root" for head in known.heads()):
        return
    for definite in proof.definite:
        if set(heads_in(*algebra.root(definite.matrix).flat)) <= set(known.heads()):
            known.add(proof.root_laws(definite))


def determinant_laws(known: FactBase, written: Sequence[t.Term]) -> None:
    """For each written matrix whose determinant is spoken of."""
    proof, algebra = known.proof, known.algebra
    determinants = {head for head in known.heads() if head.kind == "det"}
    for term in written if determinants else ():
        if term.shape[0] != term.shape[1]:
            continue
        for name, *parts in _splits(term):
            with suppress(Refused):
                for places in proof.lowering.each_value(t.free_indices(term)):
                    whole = proof.lowering.matrix(term, places)
                    if not determinants.isdisjoint(heads_in(algebra.determinant(whole))):
                        halves = (proof.lowering.matrix(part, places) for part in parts)
                        known.add(proof.law(name, *halves))


def _splits(term: t.Term) -> Iterator[tuple[str, *tuple[t.Term, ...]]]:
    match term:
        case t.Block(((a, b), (c, d))):
            yield "schur", a, b, c, d
            yield "lower_schur", a, b, c, d
        case t.Add((first, second)):
            for base, change in ((first, second), (second, first)):
                for left, right in _halves(change):
                    yield "update", base, left, right
                if not isinstance(base, t.Identity) and any(True for _ in _halves(change)):
                    yield "update", base, t.Identity(base.shape[0]), change
        case _:
            for left, right in _halves(term):
                if right.shape == term.shape:
                    yield "product", left, right
                    yield from (split for split in _splits(left) if split[0] == "product")
                    return


def _halves(term: t.Term) -> Iterator[tuple[t.Term, t.Term]]:
    """Each way to write it as a product of two matrices, longest first part first."""
    match term:
        case t.Named(_, value):
            yield from _halves(value)
        case t.Neg(argument):
            yield from ((-left, right) for left, right in _halves(argument))
        case t.Power(base, exponent) if t.constant_value(exponent) in range(2, _LARGEST_POWER + 1):
            yield base ** (exponent - 1), base
        case t.Mul():
            *scalars, run = term.chains()
            outside = [t.Mul(tuple(scalar)) for scalar in scalars]
            for k in range(len(run) - 1, 0, -1):
                yield t.Mul((*outside, *run[:k])), t.Mul(tuple(run[k:]))
