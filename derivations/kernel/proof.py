"""Theorems, and the rules of inference that alone can make one.

    Proof(claim, premises, case, work)   starts a proof, with the claim as its goals
    proof.goals, .facts, .definite       what is to be shown, and what the premises say
    proof.algebra, .lowering             for computing what to hand to a rule
    proof.assume(…), .combine(…), …      the rules: each checks its arguments and makes a fact
    proof.close(goal, fact)              the only way to be rid of a goal
    proof.steps, .replay(work)           the rules applied so far, and the same again from the start
    Theorem(proofs, lemmas)              from a proof with no goals for each of the `cases`
    Theorem.by_analysis(rule, …)         from a rule of `analysis.py`
    Theorem.by_sign(term, above, other)  from the cases in which the term is positive and is not
    theorem.statement, .hypotheses, .conditions

That is the whole interface. What it hands out is read-only, and neither a proof nor a theorem can
be copied, unpickled or subclassed.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import wraps
from types import MappingProxyType
from typing import Any, NamedTuple, NoReturn, TypeVar, cast

from flint import fmpq

from derivations.kernel import analysis, domains, outcomes
from derivations.kernel import signs as s
from derivations.kernel.admission import Admission
from derivations.kernel.calculus import Algebra
from derivations.kernel.laws import LAWS
from derivations.kernel.lowering import Lowering
from derivations.kernel.matrices import Matrix
from derivations.kernel.partition import Partition
from derivations.kernel.polynomials import (
    LENGTHS,
    UNIT,
    Atom,
    Head,
    Poly,
    Refused,
    Var,
    add,
    merge,
    require,
    scale,
    single,
    subtract,
    variables,
)
from derivations.kernel.premises import Definite, Fact, meaning
from derivations.terms import (
    ONE,
    SCALAR,
    Call,
    Predicate,
    Size,
    Statement,
    Symbol,
    Term,
    conditions,
    free_indices,
    free_variables,
)
from derivations.terms.sizes import TIMES


class _Sealed:
    __slots__ = ()

    def __init_subclass__(cls) -> None:
        if cls.__bases__ != (_Sealed,):
            raise TypeError("a proof or a theorem has no subclass")

    def __reduce_ex__(self, protocol: object) -> NoReturn:
        raise TypeError(f"a {type(self).__name__} cannot be copied or pickled")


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
        require(TIMES not in name, "a product of sizes has no cases of its own")
        covered = [proof.case for proof in proofs]
        require(covered == cases(name, len(proofs) - 1), "the cases do not cover all sizes")
        hypotheses: list[Statement] = []
        needed = list(conditions(claim))
        proved = {lemma.statement: lemma for lemma in lemmas if type(lemma) is Theorem}
        for proof in proofs:
            for number in sorted(proof._uses | proof.algebra.signs._consulted):
                premise = proof.premises[number]
                lemma = proved.get(premise)
                hypotheses += lemma.hypotheses if lemma else [premise]
                needed += lemma.conditions if lemma else conditions(premise)
        return _theorem(claim, hypotheses, needed)

    @staticmethod
    def by_analysis(rule: str, arguments: Sequence[Any], lemmas: Iterable[Theorem] = ()) -> Theorem:
        """What the rule needs is a hypothesis, unless it is a lemma and gives way to its own."""
        statement, needs, settled = analysis.RULES[rule](*arguments)
        proved = {lemma.statement: lemma for lemma in lemmas if type(lemma) is Theorem}
        hypotheses: list[Statement] = []
        needed: list[Statement] = []
        for number, need in enumerate(needs):
            lemma = proved.get(need)
            hypotheses += lemma.hypotheses if lemma else [need]
            # Only an earlier need may stand in for a condition, or two could rest on each other.
            own = lemma.conditions if lemma else conditions(need)
            needed += [each for each in own if each not in needs[:number]]
        needed += [each for each in conditions(statement) if each not in (*settled, *needs)]
        return _theorem(statement, hypotheses, needed)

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

    def __setattr__(self, name: str, value: object = None) -> NoReturn:
        raise AttributeError("a theorem cannot be changed")

    __delattr__ = __setattr__


def _theorem(claim: Statement, hypotheses: list[Statement], needed: list[Statement]) -> Theorem:
    theorem = object.__new__(Theorem)
    object.__setattr__(theorem, "statement", claim)
    object.__setattr__(theorem, "hypotheses", tuple(dict.fromkeys(hypotheses)))
    object.__setattr__(theorem, "conditions", tuple(dict.fromkeys(needed)))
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
    """A rule as it was applied: to which goals, after how many indices, and what it made."""

    rule: str
    arguments: tuple[Any, ...]
    goals: tuple[Fact, ...]
    serial: int
    made: tuple[Fact | Definite | Rewrite, ...]


Made = TypeVar("Made", Fact, Definite, Rewrite)
Rule = TypeVar("Rule", bound=Callable[..., Any])


def _rule(method: Rule) -> Rule:
    """Keep each use of the method in the proof's steps."""

    @wraps(method)
    def recorded(proof: Proof, *given: Any) -> Any:
        arguments = tuple(
            [tuple(a) if type(a) is list or hasattr(a, "__next__") else a for a in given]
        )
        before, proof._latest = (proof._goals, proof._algebra._serial), []
        try:
            return method(proof, *arguments)
        finally:
            # Even a premise that is refused may have brought in its conditions.
            proof._steps.append(Inference(method.__name__, arguments, *before, (*proof._latest,)))

    return cast(Rule, recorded)


class Proof(_Sealed):
    """One attempt at a claim, for the sizes of one case."""

    __slots__ = (
        "_admit", "_algebra", "_case", "_claim", "_definite", "_facts", "_goals", "_latest",
        "_lowering", "_made", "_premises", "_reading", "_steps", "_uses",
    )  # fmt: skip

    def __init__(
        self, claim: Statement, premises: Sequence[Statement], case: Mapping[str, Size], work: int
    ) -> None:
        self._start(claim, premises, case, Algebra(work))

    def _start(
        self,
        claim: Statement,
        premises: Sequence[Statement],
        case: Mapping[str, Size],
        algebra: Algebra,
    ) -> None:
        # Until the claim is read the goal is 1 = 0, so that an error cannot leave it finished.
        self._goals: tuple[Fact, ...] = (Fact(UNIT, s.NIL),)
        self._facts: tuple[Fact, ...] = ()
        self._definite: tuple[Definite, ...] = ()
        self._uses: set[int] = set()
        self._made: set[Fact | Definite | Rewrite] = set()
        self._latest: list[Fact | Definite | Rewrite] = []
        self._claim, self._premises, self._case = claim, (*premises,), MappingProxyType({**case})
        self._algebra, self._admit, self._reading = algebra, Admission(algebra), True
        terms = [term for statement in (claim, *premises) for term in statement.terms]
        self._lowering = Lowering(algebra, Partition(terms, self._case))
        self._steps: list[Inference] = []
        self._goals = self._read_claim()
        self._steps.append(Inference("", (), (), 0, (*self._latest,)))

    def _read_claim(self) -> tuple[Fact, ...]:
        require(not isinstance(self.claim, Predicate), "this can be assumed, but not proved")
        # Conditions come first, so that a case in which one fails ends before the division.
        for condition in conditions(self.claim):
            self._take(condition, frozenset())
            if any(self._is_absurd(fact) for fact in self.facts):
                return ()
        goals = [self._goal(part) for part in meaning(self.lowering, self.claim, frozenset())]
        return tuple(g for g in goals if 0 not in g.signs or not self.algebra.is_zero(g.poly))

    @property
    def claim(self) -> Statement:
        return self._claim

    @property
    def premises(self) -> tuple[Statement, ...]:
        return self._premises

    @property
    def case(self) -> Mapping[str, Size]:
        return self._case

    @property
    def goals(self) -> tuple[Fact, ...]:
        return self._goals

    @property
    def facts(self) -> tuple[Fact, ...]:
        return self._facts

    @property
    def definite(self) -> tuple[Definite, ...]:
        return self._definite

    @property
    def algebra(self) -> Algebra:
        return self._algebra

    @property
    def lowering(self) -> Lowering:
        return self._lowering

    @property
    def steps(self) -> tuple[Inference, ...]:
        return tuple(self._steps[1:])

    def replay(self, work: int) -> Proof:
        """A new proof by the same steps. It shares the names of atoms, and no fact or sign."""
        again, algebra = object.__new__(Proof), Algebra(work)
        algebra._heads, algebra._lengths = {**self.algebra._heads}, [*self.algebra._lengths]
        again._start(self.claim, self.premises, self.case, algebra)
        twins: dict[object, object] = dict(zip(self._steps[0].made, again._latest, strict=False))

        def twin(value: Any) -> Any:
            if isinstance(value, Fact | Definite | Rewrite):
                return twins.get(value)
            if isinstance(value, Part):
                return value._replace(fact=twin(value.fact))
            return tuple(map(twin, value)) if type(value) is tuple else value

        for step in self.steps:
            twins.update(zip(step.goals, again.goals, strict=False))
            algebra._serial = step.serial
            with suppress(Refused):
                getattr(again, step.rule)(*twin(step.arguments))
            twins.update(zip(step.made, again._latest, strict=False))
        algebra._serial = max(algebra._serial, self.algebra._serial)
        return again

    def _goal(self, part: Fact | Definite) -> Fact:
        if isinstance(part, Fact):
            return part
        algebra, lengths, name = self.algebra, part.matrix.rows, ("vector", len(self.facts))
        vector = Matrix.of(
            lengths,
            (ONE,),
            lambda a, _: single(algebra.atom("symbol", [algebra.row(lengths[a])], (name, a))),
        )
        self._facts += (self._make(Fact(algebra.squared_norm(vector), s.POSITIVE)),)
        return Fact(self._form(part.matrix, vector), part.signs)

    @_rule
    def assume(self, number: int) -> None:
        """Bring in a premise and its conditions."""
        require(self._reading, "premises are read before any sign is learnt")
        for statement in (*conditions(self.premises[number]), self.premises[number]):
            self._take(statement, frozenset([number]))

    def _take(self, statement: Statement, uses: s.Uses) -> None:
        algebra = self.algebra
        for part in meaning(self.lowering, statement, uses):
            if isinstance(part, Fact):
                self._facts += (self._make(part),)
                continue
            self._definite += (self._make(part),)
            determinant = algebra.determinant(part.matrix)
            self._facts += (self._make(Fact(determinant, part.signs, uses)),)

    @_rule
    def combine(self, parts: Iterable[Part]) -> Fact:
        """A sum of multiples of facts. This is the certificate of a consequence or an order."""
        polys, signs, uses = [], s.NIL, frozenset[int]()
        for part in parts:
            fact, multiplier = self._own(part.fact), self._admit.poly(part.multiplier)
            alike = all(old % LENGTHS == new % LENGTHS for old, new in part.names.items())
            require(alike, "an index is renamed to one of another range")
            term = self.algebra.multiply(multiplier, self.algebra.rename(fact.poly, part.names))
            polys.append(self.algebra.total(term, part.summed))
            if fact.signs != s.NIL:
                each = s.times(fact.signs, self.algebra.sign(multiplier))
                signs = s.sum_of([signs, each, each] if part.summed else [signs, each])
            uses |= fact.uses
        return self._make(Fact(add(polys), signs, uses))

    @_rule
    def evident(self, poly: Poly) -> Fact:
        return self._make(Fact(self._admit.poly(poly), self.algebra.sign(poly)))

    @_rule
    def square(self, poly: Poly) -> Fact:
        return self._make(Fact(self.algebra.power(self._admit.poly(poly), 2), s.NOT_NEGATIVE))

    @_rule
    def multiply(self, first: Fact, second: Fact) -> Fact:
        poly = self.algebra.multiply(self._own(first).poly, self._own(second).poly)
        return self._make(Fact(poly, s.times(first.signs, second.signs), first.uses | second.uses))

    @_rule
    def both(self, first: Fact, second: Fact) -> Fact:
        """Two facts about the same value."""
        self._require_equal(self._own(first).poly, self._own(second).poly)
        return self._make(Fact(first.poly, first.signs & second.signs, first.uses | second.uses))

    @_rule
    def at_least_one(self, name: str) -> Fact:
        size = self.algebra.size(Size.named(name).minus(ONE))
        return self._make(Fact(size, s.NOT_NEGATIVE))

    @_rule
    def other_summands(self, fact: Fact, over: Sequence[Var]) -> Fact:
        """A sum is at least each of its terms, if none is negative."""
        require(self._own(fact).signs <= s.NOT_NEGATIVE, "a term may be negative")
        self.algebra.require_finite(over)
        rest = subtract(self.algebra.total(fact.poly, over), fact.poly)
        return self._make(Fact(rest, s.NOT_NEGATIVE, fact.uses))

    @_rule
    def bounds(self, head: Head) -> list[Fact]:
        """That a point lies between its limits; that a step is at most 1, and gives |u|."""
        self._admit.poly(single((head, head.parameters)))
        return [self._make(Fact(*found)) for found in domains.bounds(self.algebra, head)]

    @_rule
    def by_squares(self, larger: Fact, smaller: Poly, squares: Fact) -> Fact:
        """From a ≥ 0 and a² ≥ b², a ≥ b; and strictly from strictly."""
        signs = self._own(larger).signs | self._own(squares).signs
        require(signs <= s.NOT_NEGATIVE, "the larger side or the difference may be negative")
        sides = [self.algebra.power(side, 2) for side in (larger.poly, self._admit.poly(smaller))]
        self._require_equal(squares.poly, subtract(*sides))
        gap = subtract(larger.poly, smaller)
        return self._make(Fact(gap, squares.signs | s.POSITIVE, larger.uses | squares.uses))

    @_rule
    def tangent(self, poly: Poly) -> Fact:
        """exp u ≥ 1 + u, from which exp and log are monotone."""
        gap = subtract(self.algebra.exp(self._admit.poly(poly)), add([UNIT, poly]))
        return self._make(Fact(gap, s.NOT_NEGATIVE))

    @_rule
    def law(self, name: str, *matrices: Matrix) -> list[Fact]:
        """One of the laws of matrices in `laws.py`."""
        zeros = LAWS[name](self.algebra, *map(self._admit.matrix, matrices))
        return [self._make(Fact(zero, s.NIL)) for zero in zeros]

    @_rule
    def root_laws(self, definite: Definite) -> list[Fact]:
        """The root of a definite matrix squares to it, and is symmetric and definite."""
        algebra, matrix, uses = self.algebra, self._own(definite).matrix, definite.uses
        root = algebra.root(matrix)
        gaps = algebra.chain(root, root).map(subtract, matrix).flat
        gaps += root.map(subtract, algebra.transpose(root)).flat
        facts = [Fact(gap, s.NIL, uses) for gap in gaps]
        facts.append(Fact(algebra.determinant(root), definite.signs, uses))
        self._definite += (self._make(Definite(root, definite.signs, uses)),)
        return [*map(self._make, facts)]

    @_rule
    def quadratic_form(self, definite: Definite, vector: Matrix, size: Fact | None = None) -> Fact:
        """vᵀMv is not negative. With a fact that ‖v‖² is not zero, it has the matrix's signs."""
        require(vector.columns == (ONE,), "a quadratic form takes a column")
        form = self._form(self._own(definite).matrix, self._admit.matrix(vector))
        if size is None:
            return self._make(Fact(form, s.NOT_NEGATIVE, definite.uses))
        self._require_equal(self._own(size).poly, self.algebra.squared_norm(vector))
        require(0 not in size.signs, "the vector may be zero")
        return self._make(Fact(form, definite.signs, definite.uses | size.uses))

    def _form(self, matrix: Matrix, vector: Matrix) -> Poly:
        return self.algebra.chain(self.algebra.transpose(vector), matrix, vector).blocks[0][0]

    @_rule
    def learn(self, fact: Fact) -> bool:
        """Note what a fact shows about the signs of its factors. Whether any of it was news."""
        self._reading = False
        return self._learn(self._own(fact).poly, fact.signs, fact.uses)

    def _learn(self, poly: Poly, signs: s.Signs, uses: s.Uses) -> bool:
        known, news = self.algebra.signs, False
        factors = self.algebra.factor(poly) or ()
        for atom, exponent in factors:
            others = known.of({merge((*factors, (atom, -exponent))): fmpq(1)})
            possible = frozenset(
                sign
                for sign in s.ANY
                if s.times(frozenset([sign if exponent % 2 == 1 else abs(sign)]), others) & signs
            )
            news |= known._learn(atom, possible, uses)
            head, indices = atom
            if 0 not in possible and head.kind in ("abs", "product") and _distinct(indices):
                news |= self._learn(head.bodies[0], s.NOT_ZERO, uses)
        return news

    @_rule
    def solve(self, fact: Fact, atom: Atom) -> Rewrite:
        """From c·atom + rest = 0, with c not zero, write −rest/c for the atom everywhere."""
        algebra, (head, indices) = self.algebra, atom
        require(self._own(fact).signs == s.NIL, "only an equation can be solved")
        general = _distinct(indices) and set(variables(fact.poly)) == set(indices)
        require(general, "the equation does not give every entry")
        holding = {m: c for m, c in fact.poly.items() if (atom, 1) in m}
        coefficient = {merge((*m, (atom, -1))): c for m, c in holding.items()}
        require(0 not in algebra.sign(coefficient), "the coefficient may be zero")
        value = algebra.multiply(subtract(holding, fact.poly), algebra.power(coefficient, -1))
        value = algebra.rename(value, dict(zip(indices, head.parameters, strict=True)))
        return self._rewrite({head: value}, fact.uses)

    @_rule
    def symmetrise(self, fact: Fact, head: Head) -> Rewrite:
        """From A(.., i, j) = A(.., j, i), write for A a head whose last indices have no order."""
        count = len(head.parameters)
        require(self._own(fact).signs == s.NIL and count >= 2, "not a symmetry")
        own = next((atom[1] for m in fact.poly for atom, _ in m if atom[0] == head), ())
        require(len(set(own)) == count, "not a symmetry")
        swap = (*range(count - 2), count - 1, count - 2)
        gap = subtract(single((head, own)), single((head, tuple(own[k] for k in swap))))
        require(fact.poly in (gap, scale(gap, -1)), "not a symmetry")
        twin = self.algebra.atom("symbol", head.parameters, (head,), symmetries=(swap,))
        return self._rewrite({head: single(twin)}, fact.uses)

    @_rule
    def congruent(self, head: Head, zeros: Sequence[Fact]) -> Rewrite:
        """A function keeps its value when something that is zero is added to each argument."""
        bodies = []
        for body, zero in zip(head.bodies, map(self._own, zeros), strict=True):
            fits = set(variables(zero.poly)) <= set(variables(body))
            require(zero.signs == s.NIL and fits, "the argument is changed")
            bodies.append(add([body, zero.poly]))
        uses = frozenset[int]().union(*(zero.uses for zero in zeros))
        return self._rewrite({head: self.algebra.remake(head, bodies)}, uses)

    @_rule
    def refresh(self) -> Rewrite:
        """Bring the signs learnt so far to bear."""
        return self._rewrite({}, frozenset())

    @_rule
    def independence(self, number: int) -> Rewrite:
        """By a premise of independence, write each mean as a product of means where it is one."""
        algebra, lowering, premise = self.algebra, self.lowering, self.premises[number]
        name, first = premise.name if isinstance(premise, Predicate) else "", premise.terms[0]
        if name == "independent":
            free = [*free_indices(*premise.terms), *free_variables(*premise.terms)]
            require(not free, "independence for each index says nothing across indices")
            blocks = [lowering.matrix(term, {}).flat for term in premise.terms]
            groups = [outcomes.determined(each, lowering.outcome) for each in blocks]
            split = outcomes.by_groups(algebra, groups)
        else:
            if not isinstance(first, Call | Symbol):
                raise Refused("this is no sample")
            family = first.function if isinstance(first, Call) else first
            require(name in ("iid", "independent members"), "this is no premise of independence")
            require(family.random, "this is no sample")

            def stand_in(head: Head) -> Poly | None:
                is_alike = name == "iid" and outcomes.is_member(head, family)
                return outcomes.typical(algebra, head) if is_alike else None

            split = outcomes.by_members(algebra, family, algebra.substitution(stand_in))

        def leaf(head: Head) -> Poly | None:
            if head.kind != "sum":
                return None
            return outcomes.factored(algebra, head, rewrite(head.bodies[0]), split)

        rewrite = algebra.substitution(leaf)
        return self._make(Rewrite(rewrite, frozenset([number])))

    def _rewrite(self, values: Mapping[Head, Poly], uses: s.Uses) -> Rewrite:
        return self._make(Rewrite(self.algebra.substitution(values.get), uses))

    @_rule
    def rewrite_goals(self, rule: Rewrite) -> None:
        self._reading = False
        self._goals = tuple(_rewritten(goal, self._own(rule)) for goal in self.goals)
        # A denominator can come back in new factors, none of which is zero.
        for goal in self.goals:
            for atom in {atom for monomial in goal.poly for atom, k in monomial if k < 0}:
                self.algebra.signs._learn(atom, s.NOT_ZERO, goal.uses)

    @_rule
    def rewrite(self, fact: Fact, rule: Rewrite) -> Fact:
        return self._make(_rewritten(self._own(fact), self._own(rule)))

    @_rule
    def deny(self) -> Fact:
        """The opposite of the last goal: whatever follows from its own denial is true."""
        require(len(self.goals) == 1 and not variables(self.goals[0].poly), "cannot be denied")
        goal = self.goals[0]
        return self._make(Fact(goal.poly, s.ANY - goal.signs, goal.uses))

    @_rule
    def close(self, goal: Fact, fact: Fact) -> None:
        require(goal in self.goals, "this is not an open goal")
        if not self._is_absurd(self._own(fact)):
            require(fact.signs <= goal.signs, "the fact is weaker than the goal")
            self._require_equal(goal.poly, fact.poly)
        self._uses |= goal.uses | fact.uses
        self._goals = tuple(other for other in self.goals if other is not goal)

    def _is_absurd(self, fact: Fact) -> bool:
        return not fact.signs & self.algebra.signs.of(fact.poly)

    def _require_equal(self, left: Poly, right: Poly) -> None:
        require(self.algebra.is_zero(subtract(left, right)), "the certificate leaves a remainder")

    def _make(self, made: Made) -> Made:
        self._made.add(made)
        self._latest.append(made)
        return made

    def _own(self, made: Made) -> Made:
        require(made in self._made, "this was not established in this proof")
        return made


def _distinct(indices: Sequence[Var]) -> bool:
    return len(set(indices)) == len(indices)


def _rewritten(fact: Fact, rule: Rewrite) -> Fact:
    poly = rule.apply(fact.poly)
    return fact if poly == fact.poly else Fact(poly, fact.signs, fact.uses | rule.uses)
