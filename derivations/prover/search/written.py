"""Reading a sign off the written form, which multiplying out would hide."""

from __future__ import annotations

from functools import reduce
from itertools import product

from derivations import terms as t
from derivations.kernel import Part, Proof, Refused
from derivations.kernel.lowering import Places
from derivations.kernel.polynomials import Poly, constant, scale
from derivations.kernel.premises import Fact
from derivations.kernel.signs import ANY, NEGATIVE, NOT_NEGATIVE, NOT_POSITIVE, POSITIVE

_ONE_SIDED = (POSITIVE, NOT_NEGATIVE, NOT_POSITIVE, NEGATIVE)


class WrittenSigns:
    """Sums and products of squares, and of what is plainly or is given to be of one sign."""

    def __init__(self, proof: Proof) -> None:
        self.proof, self.algebra, self.lowering = proof, proof.algebra, proof.lowering
        self._known: list[Fact] = []

    def run(self) -> bool:
        """Whether this proves the claim."""
        proof, claim = self.proof, self.proof.claim
        if not isinstance(claim, t.Relation) or len(proof.goals) != 1:
            return False
        if t.free_indices(*claim.terms):
            return False
        for number in range(len(proof.premises)):
            proof.assume(number)
        for fact in proof.facts:
            if len(fact.poly) == 1 or 0 not in fact.signs:
                proof.learn(fact)
        self._known = [fact for fact in proof.facts if fact.signs in _ONE_SIDED]
        for term in t.subterms(*claim.terms):
            if isinstance(term, t.Apply) and term.function == "log" and _is_number(term):
                self._known.append(proof.tangent(self.lowering.scalar(term, {})))
        proof.close(proof.goals[0], self._of(claim.left - claim.right, {}))
        return True

    def _of(self, term: t.Term, places: Places) -> Fact:
        if term.shape != t.SCALAR:
            raise Refused("only a scalar has a sign")
        poly = self.lowering.scalar(term, places)
        fact = self.proof.evident(poly)
        if fact.signs == ANY:
            fact = self._given(poly) or self._by_parts(term, places) or fact
        return fact

    def _given(self, poly: Poly) -> Fact | None:
        for fact, sign in product(self._known, (1, -1)):
            if scale(fact.poly, sign) == poly:
                return self.proof.combine([Part(fact, constant(sign))])
        return None

    def _by_parts(self, term: t.Term, places: Places) -> Fact | None:
        proof, lowering = self.proof, self.lowering
        match term:
            case t.Named(_, value):
                return self._of(value, places)
            case t.Neg(argument):
                return proof.combine([Part(self._of(argument, places), constant(-1))])
            case t.Add(parts):
                return proof.combine(Part(self._of(part, places)) for part in parts)
            case t.Div(above, below):
                reciprocal = self.algebra.power(lowering.scalar(below, places), -1)
                return proof.combine([Part(self._of(above, places), reciprocal)])
            case t.Sum(index, body):
                return proof.combine(
                    Part(self._of(body, {**places, **place}), summed=[place[index][1]])
                    for place in lowering.each_value([index])
                )
            case t.Power(base, exponent) if t.constant_value(exponent) == 2:
                matrix = lowering.matrix(base.argument if type(base) is t.Norm else base, places)
                return proof.combine(
                    Part(proof.square(entry), summed=indices)
                    for entry, *indices in self.algebra.cells(matrix)
                )
            case t.Mul() if len(runs := term.chains()) > 1:
                factors = (run[0] if len(run) == 1 else t.Mul(tuple(run)) for run in runs)
                return reduce(proof.multiply, (self._of(factor, places) for factor in factors))
        return None


def _is_number(term: t.Term) -> bool:
    return term.shape == t.SCALAR and not t.free_indices(term)
