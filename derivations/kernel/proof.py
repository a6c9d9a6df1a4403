"""Theorems, and the rules of inference that alone can make one.

    Proof(claim, premises, case, …)      starts a proof, with the claim as its goals
    Proof.again(proof, premises)         starts another, without reading the claim anew
    proof.goals, .facts, .definite       what is to be shown, and what the premises say
    proof.algebra, .lowering             for computing what to hand to a rule
    proof.assume(…), .combine(…), …      the rules: each checks its arguments and makes a fact
    proof.close(goal, fact)              the only way to be rid of a goal
    proof.steps                          the rules applied so far, from which it can be replayed
    Theorem(proofs, lemmas)              from a proof with no goals for each of the `cases`
    Theorem.by_analysis(rule, …)         from a rule of `analysis.py`
    Theorem.by_sign(term, above, other)  from the cases in which the term is positive and is not
    theorem.statement, .hypotheses, .conditions

That is the whole interface. What it hands out is read-only, and neither a proof nor a theorem can
be copied, unpickled or subclassed.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import wraps
from types import FunctionType, MappingProxyType
from typing import Any, NamedTuple, NoReturn, TypeVar

from derivations.kernel import analysis, domains, outcomes
from derivations.kernel import signs as s
from derivations.kernel.admission import admit, admit_matrix
from derivations.kernel.calculus import Algebra
from derivations.kernel.laws import LAWS
from derivations.kernel.lowering import Lowering
from derivations.kernel.matrices import Matrix
from derivations.kernel.partition import Partition
from derivations.kernel.polynomials import (
    UNIT,
    Head,
    Poly,
    Var,
    add,
    read_only,
    require,
    single,
    subtract,
    variables,
)
from derivations.kernel.premises import Definite, Fact, Meaning, assumed, read
from derivations.terms import (
    ONE,
    SCALAR,
    Size,
    Statement,
    Term,
    conditions,
    free_indices,
    free_variables,
)


class _Sealed:
    __slots__ = ()

    def __init_subclass__(cls) -> None:
        if cls.__bases__ != (_Sealed,):
            raise TypeError("a proof or a theorem has no subclass")

    def __reduce_ex__(self, protocol: object) -> NoReturn:
        raise TypeError(f"a {type(self).__name__} cannot be copied or pickled")

    def __setattr__(self, name: str, value: object = None) -> NoReturn:
        raise AttributeError(f"a {type(self).__name__} cannot be changed")

    __delattr__ = __setattr__

    def _set(self, **values: object) -> None:
        for name, value in values.items():
            object.__setattr__(self, name, value)


class Theorem(_Sealed):
    """The statement holds for all sizes and values at which the hypotheses and conditions do."""

    __slots__ = ("conditions", "hypotheses", "statement")
    statement: Statement
    hypotheses: tuple[Statement, ...]
    conditions: tuple[Statement, ...]

    def __new__(cls, proofs: Iterable[Proof], lemmas: Iterable[Theorem] = ()) -> Theorem:
        """From a finished proof of each case. A premise that is a lemma gives way to its own."""
        proofs = tuple(proofs)
        require(proofs and all(type(proof) is Proof for proof in proofs), "this is no proof")
        claim, name = proofs[0].claim, next(iter(proofs[0].case), "")
        require(all(p.claim == claim and not p.goals for p in proofs), "the proof is not finished")
        covered = [proof.case for proof in proofs]
        require(covered == cases(name, len(proofs) - 1), "the cases do not cover all sizes")
        used = [p.premises[k] for p in proofs for k in sorted(p.algebra.signs._consulted)]
        return _theorem(claim, used, conditions(claim), lemmas)

    @staticmethod
    def by_analysis(rule: str, arguments: Sequence[Any], lemmas: Iterable[Theorem] = ()) -> Theorem:
        """What the rule needs is a hypothesis, unless it is a lemma and gives way to its own."""
        statement, needs, settled = analysis.RULES[rule](*arguments)
        needed = [each for each in conditions(statement) if each not in (*settled, *needs)]
        return _theorem(statement, needs, needed, lemmas)

    @staticmethod
    def by_sign(term: Term, above: Theorem, other: Theorem) -> Theorem:
        """From one claim where the term, a single number, is positive, and where it is not."""
        require(type(above) is type(other) is Theorem, "this is no theorem")
        require(above.statement == other.statement, "the two claims differ")
        is_single = not (term.random or free_indices(term) or free_variables(term))
        require(is_single and term.shape == SCALAR, "the term may have several signs at once")
        hypotheses = [each for each in above.hypotheses if each != (term > 0)]
        hypotheses += [each for each in other.hypotheses if each != (term <= 0)]
        needed = [*conditions(term > 0), *above.conditions, *other.conditions]
        return _theorem(above.statement, hypotheses, needed)


def _theorem(
    claim: Statement,
    premises: Sequence[Statement],
    own: Sequence[Statement],
    lemmas: Iterable[Theorem] = (),
) -> Theorem:
    proved = {lemma.statement: lemma for lemma in lemmas if type(lemma) is Theorem}
    hypotheses, needed = list[Statement](), [*own]
    for number, premise in enumerate(premises):
        lemma = proved.get(premise)
        hypotheses += lemma.hypotheses if lemma else [premise]
        # Only an earlier premise may stand in for a condition, or two could rest on each other.
        found = lemma.conditions if lemma else conditions(premise)
        needed += [each for each in found if each not in premises[:number]]
    theorem = object.__new__(Theorem)
    theorem._set(statement=claim, hypotheses=tuple(dict.fromkeys(hypotheses)))
    theorem._set(conditions=tuple(dict.fromkeys(needed)))
    return theorem


def cases(name: str, small: int) -> list[dict[str, Size]]:
    """A size is one of the first few numbers, or exceeds them by a size."""
    if not small:
        return [{}]
    values = [*map(Size, range(1, small + 1)), Size.named(name).plus(Size(small))]
    return [{name: value} for value in values]


class Part(NamedTuple):
    """Σ over `summed` of the multiplier times the fact, with the fact's variables renamed."""

    fact: Fact
    multiplier: Poly = UNIT
    names: Mapping[Var, Var] = MappingProxyType({})
    summed: Sequence[Var] = ()


@dataclass(frozen=True, eq=False)
class Rewrite:
    apply: Callable[[Poly], Poly]
    uses: s.Uses


class Inference(NamedTuple):
    """A rule as it was applied: after how many fresh indices, and what it gave if it ended."""

    rule: str
    arguments: tuple[Any, ...]
    serial: int
    result: Any


Made = TypeVar("Made", Fact, Definite, Rewrite)


def _with_steps(cls: type[Proof]) -> type[Proof]:
    """Each public method is a rule, and each use of one is kept in the proof's steps."""
    for name, method in vars(cls).items():
        if type(method) is FunctionType and not name.startswith("_"):
            setattr(cls, name, _recorded(method))
    return cls


def _recorded(method: Callable[..., Any]) -> Callable[..., Any]:
    @wraps(method)
    def recorded(proof: Proof, *given: Any) -> Any:
        arguments = tuple([(*a,) if isinstance(a, list | Iterator) else a for a in given])
        serial, result = proof.algebra._serial, None
        try:
            return (result := method(proof, *arguments))
        finally:
            # Even a premise that is refused may have brought in its conditions.
            proof._steps.append(Inference(method.__name__, arguments, serial, result))

    return recorded


@_with_steps
class Proof(_Sealed):
    """One attempt at a claim, for the sizes of one case."""

    claim: Statement
    premises: tuple[Statement, ...]
    case: Mapping[str, Size]
    goals: tuple[Fact, ...]
    facts: tuple[Fact, ...]
    definite: tuple[Definite, ...]
    algebra: Algebra
    lowering: Lowering
    _made: set[Fact | Definite | Rewrite]
    _steps: list[Inference]
    __slots__ = tuple(__annotations__)

    def __init__(
        self,
        claim: Statement,
        premises: Sequence[Statement],
        case: Mapping[str, Size],
        work: int,
        cuts: Mapping[Size, Size] = MappingProxyType({}),
    ) -> None:
        lowering = Lowering(outcomes.Conditioning(work), Partition(case, cuts))
        given, goals = read(lowering, claim)
        self._set(claim=claim, case=lowering.partition.case, goals=goals)
        self._start(premises, lowering, given)

    @staticmethod
    def again(first: Proof, premises: Sequence[Statement]) -> Proof:
        """A new proof of the claim as the first has read it, with the work that is left."""
        require(not first._steps, "a rule has been applied")
        proof = object.__new__(Proof)
        proof._set(claim=first.claim, case=first.case, goals=first.goals)
        proof._start(premises, first.lowering._copy(), [*first.facts, *first.definite])
        return proof

    def _start(self, premises: Sequence[Statement], lowering: Lowering, given: Meaning) -> None:
        self._set(premises=(*premises,), lowering=lowering, algebra=lowering.algebra)
        self._set(facts=(), definite=(), _made=set(), _steps=[])
        self._take(given)

    @property
    def steps(self) -> tuple[Inference, ...]:
        return tuple(self._steps)

    def assume(self, number: int) -> None:
        """Bring in a premise and its conditions."""
        require(not self.algebra.signs._learnt, "premises are read before any sign is learnt")
        for statement in (*conditions(self.premises[number]), self.premises[number]):
            self._take(assumed(self.lowering, statement, frozenset([number])))

    def _take(self, parts: Meaning) -> None:
        self._made.update(parts)
        self._set(facts=(*self.facts, *(part for part in parts if type(part) is Fact)))
        self._set(definite=(*self.definite, *(part for part in parts if type(part) is Definite)))

    def combine(self, parts: Iterable[Part]) -> Fact:
        """A sum of multiples of facts. This is the certificate of a consequence or an order."""
        polys, signs, uses = [], s.NIL, frozenset[int]()
        for part in parts:
            fact, multiplier = self._own(part.fact), admit(self.algebra, part.multiplier)
            self.algebra.require_alike(part.names.values(), part.names)
            term = self.algebra.multiply(multiplier, self.algebra.rename(fact.poly, part.names))
            polys.append(self.algebra.total(term, part.summed))
            if fact.signs != s.NIL:
                each = s.times(fact.signs, self.algebra.sign(multiplier))
                signs = s.plus(signs, s.plus(each, each) if part.summed else each)
            uses |= fact.uses
        return self._make(Fact(add(polys), signs, uses))

    def evident(self, poly: Poly) -> Fact:
        return self._make(Fact(admit(self.algebra, poly), self.algebra.sign(poly)))

    def square(self, poly: Poly) -> Fact:
        return self._make(Fact(self.algebra.power(admit(self.algebra, poly), 2), s.NOT_NEGATIVE))

    def multiply(self, first: Fact, second: Fact) -> Fact:
        poly = self.algebra.multiply(self._own(first).poly, self._own(second).poly)
        return self._make(Fact(poly, s.times(first.signs, second.signs), first.uses | second.uses))

    def both(self, first: Fact, second: Fact) -> Fact:
        """Two facts about the same value."""
        self._require_equal(self._own(first).poly, self._own(second).poly)
        return self._make(Fact(first.poly, first.signs & second.signs, first.uses | second.uses))

    def bounds(self, head: Head) -> list[Fact]:
        """That a point lies between its limits; that a step is at most 1, and gives |u|."""
        admit(self.algebra, single((head, head.parameters)))
        return [self._make(Fact(*found)) for found in domains.bounds(self.algebra, head)]

    def by_squares(self, larger: Fact, smaller: Poly, squares: Fact) -> Fact:
        """From a ≥ 0 and a² ≥ b², a ≥ b; and strictly from strictly."""
        signs = self._own(larger).signs | self._own(squares).signs
        require(signs <= s.NOT_NEGATIVE, "the larger side or the difference may be negative")
        sides = larger.poly, admit(self.algebra, smaller)
        self._require_equal(squares.poly, subtract(*(self.algebra.power(x, 2) for x in sides)))
        gap = subtract(larger.poly, smaller)
        return self._make(Fact(gap, squares.signs | s.POSITIVE, larger.uses | squares.uses))

    def tangent(self, poly: Poly) -> Fact:
        """exp u ≥ 1 + u, from which exp and log are monotone."""
        gap = subtract(self.algebra.exp(admit(self.algebra, poly)), add([UNIT, poly]))
        return self._make(Fact(gap, s.NOT_NEGATIVE))

    def law(self, name: str, *matrices: Matrix) -> list[Fact]:
        """One of the laws of matrices in `laws.py`."""
        zeros = LAWS[name](self.algebra, *(admit_matrix(self.algebra, m) for m in matrices))
        return [self._make(Fact(zero, s.NIL)) for zero in zeros]

    def root_laws(self, definite: Definite) -> list[Fact]:
        """The root of a definite matrix squares to it, and is symmetric and definite."""
        algebra, matrix, uses = self.algebra, self._own(definite).matrix, definite.uses
        root = algebra.root(matrix).map(read_only)
        gaps = algebra.chain(root, root).map(subtract, matrix).flat
        gaps += root.map(subtract, algebra.transpose(root)).flat
        self._take([Definite(root, definite.signs, uses)])
        volume = Fact(algebra.determinant(root), definite.signs, uses)
        return [*map(self._make, [*(Fact(gap, s.NIL, uses) for gap in gaps), volume])]

    def quadratic_form(self, definite: Definite, vector: Matrix, strictly: bool = False) -> Fact:
        """vᵀMv is not negative. Strictly, it has the matrix's signs if v is plainly not zero."""
        require(vector.columns == (ONE,), "a quadratic form takes a column")
        form = self._own(definite).form(self.algebra, admit_matrix(self.algebra, vector))
        strictly = strictly and 0 not in self.algebra.sign(self.algebra.squared_norm(vector))
        return self._make(Fact(form, definite.signs if strictly else s.NOT_NEGATIVE, definite.uses))

    def learn(self, fact: Fact) -> bool:
        """Note what a fact shows about the signs of its factors. Whether any of it was news."""
        return self._learn(self._own(fact).poly, fact.signs, fact.uses)

    def _learn(self, poly: Poly, signs: s.Signs, uses: s.Uses) -> bool:
        known, news = self.algebra.signs, False
        factors = self.algebra.factor(poly) or ()
        for k, (atom, exponent) in enumerate(factors):
            others = known.of_monomial(factors[:k] + factors[k + 1 :])
            possible = s.of_a_factor(signs, others, is_odd=exponent % 2 == 1)
            news |= known._learn(atom, possible, uses)
            head, is_general = atom[0], len(set(atom[1])) == len(atom[1])
            if 0 not in possible and head.kind in ("abs", "product") and is_general:
                news |= self._learn(head.bodies[0], s.NOT_ZERO, uses)
        return news

    def replace(self, head: Head, zero: Fact) -> Rewrite:
        """A head keeps its value when something that is zero, in its parameters, is added to it."""
        return self._rewrite(head, self._plus(single((head, head.parameters)), zero), [zero])

    def congruent(self, head: Head, zeros: Sequence[Fact]) -> Rewrite:
        """A function keeps its value when something that is zero is added to each argument."""
        bodies = [self._plus(body, zero) for body, zero in zip(head.bodies, zeros, strict=True)]
        return self._rewrite(head, self.algebra.remake(head, bodies), zeros)

    def symmetrise(self, head: Head, order: tuple[int, ...], zero: Fact) -> Rewrite:
        """If putting its parameters in this order changes a head by zero, write a symmetric one."""
        own, signs = head.parameters, self._own(zero).signs
        require(signs == s.NIL and sorted(order) == [*range(len(own))], "not a symmetry")
        gap = subtract(single((head, own)), single((head, tuple(own[k] for k in order))))
        require(zero.poly == gap, "not a symmetry")
        twin = self.algebra.atom("symbol", own, (head,), symmetries=(order,))
        return self._rewrite(head, single(twin), [zero])

    def independence(self, number: int) -> Rewrite:
        """By a premise of independence, write each mean as a product of means where it is one."""
        rewrite = outcomes.factoring(self.lowering, self.premises[number])
        return self._make(Rewrite(rewrite, frozenset([number])))

    def _plus(self, poly: Poly, zero: Fact) -> Poly:
        fits = set(variables(self._own(zero).poly)) <= set(variables(poly))
        require(zero.signs == s.NIL and fits, "this is no equation for every entry")
        return add([poly, zero.poly])

    def _rewrite(self, head: Head, value: Poly, zeros: Sequence[Fact]) -> Rewrite:
        require(self.algebra.owns(head), "an atom of another proof")
        uses = frozenset[int]().union(*(zero.uses for zero in zeros))
        return self._make(Rewrite(self.algebra.substitution({head: value}.get), uses))

    def rewrite_goals(self, rule: Rewrite) -> tuple[Fact, ...]:
        self._set(goals=tuple(_rewritten(goal, self._own(rule)) for goal in self.goals))
        # A denominator can come back in new factors, none of which is zero.
        for goal in self.goals:
            for atom in {atom for monomial in goal.poly for atom, k in monomial if k < 0}:
                self.algebra.signs._learn(atom, s.NOT_ZERO, goal.uses)
        return self.goals

    def rewrite(self, fact: Fact, rule: Rewrite) -> Fact:
        return self._make(_rewritten(self._own(fact), self._own(rule)))

    def deny(self) -> Fact:
        """The opposite of the last goal: whatever follows from its own denial is true."""
        require(len(self.goals) == 1 and not variables(self.goals[0].poly), "cannot be denied")
        goal = self.goals[0]
        return self._make(Fact(goal.poly, s.ANY - goal.signs, goal.uses))

    def close(self, goal: Fact, fact: Fact) -> None:
        require(goal in self.goals, "this is not an open goal")
        if not self._own(fact).is_absurd(self.algebra):
            require(fact.signs <= goal.signs, "the fact is weaker than the goal")
            self._require_equal(goal.poly, fact.poly)
        self.algebra.signs._consulted.update(goal.uses, fact.uses)
        self._set(goals=tuple(other for other in self.goals if other is not goal))

    def _require_equal(self, left: Poly, right: Poly) -> None:
        require(self.algebra.is_zero(subtract(left, right)), "the certificate leaves a remainder")

    def _make(self, made: Made) -> Made:
        self._made.add(made)
        return made

    def _own(self, made: Made) -> Made:
        require(made in self._made, "this was not established in this proof")
        return made


def _rewritten(fact: Fact, rule: Rewrite) -> Fact:
    poly = rule.apply(fact.poly)
    return fact if poly == fact.poly else Fact(poly, fact.signs, fact.uses | rule.uses)
