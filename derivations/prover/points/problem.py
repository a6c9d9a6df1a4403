"""Statements that are to hold together, sorted by how a point can be made to meet them."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from enum import Enum
from functools import cached_property, lru_cache, partial
from itertools import chain

from derivations import terms
from derivations.evaluator import Point, Truth, truth
from derivations.evaluator.model import Owner, bare
from derivations.evaluator.totals import is_finite, ranges_endlessly
from derivations.prover.points.affine import Affinity
from derivations.prover.points.pointwise import has_means, is_of_chance
from derivations.prover.points.recipes import behind, recipes_for, with_moments
from derivations.terms import Predicate, Property, Relation, Size, Statement, Symbol, Term, Unknown
from derivations.terms.conditions import is_a_kink
from derivations.terms.degree import is_affine
from derivations.terms.sharing import kept

_ALWAYS_MET = ("smooth", "exchange")
_OF_SAMPLES = ("iid", "independent members")


class Style(Enum):
    TYPICAL = "unrelated numbers other than zero"
    TINY = "mostly zeros and ones"
    ODD = "any family, however special"
    EXTREME = "very large and very small numbers too"
    POSITIVE = "positive numbers, and positive definite matrices"
    MILD = "unrelated numbers between 1 and 2, and positive definite matrices"
    FRACTIONS = "numbers between 0 and 1, and positive definite matrices"


class PointProblem:
    """The statements, and the conditions under which they and the subjects are defined.

    A subject is a statement that needs values for its symbols, but need not hold.
    A rough problem serves only for hints: it leaves out what evaluating the terms will show.
    """

    def __init__(
        self,
        statements: Sequence[Statement],
        subjects: Sequence[Statement] = (),
        *,
        is_rough: bool = False,
        needs: Callable[..., Sequence[Statement]] = terms.conditions,
    ) -> None:
        self.given, self.subjects = tuple(statements), tuple(subjects)
        required = dict.fromkeys([*needs(*subjects, *statements), *statements])
        self.statements = [s for s in required if getattr(s, "name", None) not in _ALWAYS_MET]
        self.is_rough = is_rough
        everything = [*subjects, *self.statements]
        self.written = list(terms.subterms(*(x for s in everything for x in s.terms)))
        self.owners = list(dict.fromkeys(x for s in everything for x in symbols_in(s)))
        self.size_names = list(dict.fromkeys(x for s in everything for x in size_names_in(s)))
        self.about_sizes = [s for s in self.statements if _is_about_sizes(s)]
        varied = (s.terms[0] for s in required if getattr(s, "name", None) == "smooth")
        self.smooth = frozenset([*_functions_of(varied), *self._over_infinitely_many()])
        """The functions for which a table of values will not do."""
        self.recipes = recipes_for(self.given, self.smooth, self._definable() if is_rough else ())
        self.with_moments = with_moments(self.given, self.recipes, self.smooth)
        self.is_affine = Affinity(self.recipes).holds
        self.is_pointwise = not has_means(self.written) and not any(map(is_of_chance, self.given))
        """Whether one outcome tells all, so that what is random may as well be constant."""
        symbols = [x for x in self.owners if type(x) is Symbol and x.random <= self.is_pointwise]
        self.symbols = [x for x in symbols if x not in self.recipes]
        """Those that a point lists. All else that has values is drawn when it is needed."""
        self.symmetric: set[Symbol] = set()
        self.relations: list[Relation] = []
        """The equations and inequalities that moving a point can repair."""
        self.own: dict[Symbol, list[Statement]] = defaultdict(list)
        """What concerns one symbol alone, and is best met by how its value is drawn."""
        self.is_signed = False
        """Whether an inequality ties several values, which positive ones most likely meet."""
        self._inputs: dict[Statement, list[Owner]] = {}
        met = [recipe.meets for recipe in self.recipes.values()]
        self.unmet = [s for s in self.given if s not in met and _needs_a_recipe(s)]
        """Laws, which cannot hold here, and what can hold here only at a sample."""
        vectors = [x.pattern for x in self.recipes.values() if isinstance(x.pattern, Symbol)]
        samples = (s for s in self.given if getattr(s, "name", None) in _OF_SAMPLES)
        self.samples = [s for s in samples if s.terms[0] not in vectors]
        """What is said of the members of a sample, where no repair can change its truth."""
        self.can_be_met = not any(isinstance(s, Predicate) for s in self.unmet)
        for statement in [*self.statements, *self._implied()]:
            if symbols_in(statement) and statement not in met:
                self._sort(statement)
        if is_rough:
            self.statements = [s for s in self.statements if s in self.given or _can_steer(s)]
            self.relations = [s for s in self.relations if s in self.given or _can_steer(s)]

    def _definable(self) -> set[Owner]:
        """What must be definite or whole is better drawn so, and then kept."""
        special = (s.terms[0] for s in self.statements if not isinstance(s, Relation))
        return set(self.owners).difference(special)

    def _implied(self) -> Iterable[Statement]:
        """A variance is not negative, and cV is most simply made definite by V."""
        for statement in self.statements:
            if isinstance(statement, Property) and statement.quality != "invertible":
                if (alone := _unscaled(statement.matrix)) and alone != statement.matrix:
                    yield Property(alone, statement.quality)
        for recipe in self.with_moments.values():
            if recipe.law == "moments" and isinstance(spread := recipe.parts[1], Symbol):
                is_number = spread.shape == terms.SCALAR
                yield spread >= 0 if is_number else Property(spread, "positive semidefinite")

    def _sort(self, statement: Statement) -> None:
        if isinstance(statement, Property):
            if statement.quality == "invertible":
                return
            if not isinstance(statement.matrix, Symbol | terms.Call):
                self.relations.append(Relation(statement.matrix, "=", statement.matrix.T))
        elif isinstance(statement, Predicate):
            if statement.name != "whole":
                return
        elif statement.sign == "!=":
            return
        elif self.inputs(statement):
            self.relations.append(statement)
        if (alone := _alone(statement)) is None:
            self.is_signed |= isinstance(statement, Relation) and statement.sign != "="
        else:
            (symbol,) = terms.free_symbols(*alone.terms)
            if isinstance(alone, Property) and alone.matrix == symbol:
                self.symmetric.add(symbol)
            if not (
                isinstance(alone, Relation) and alone.sign == "=" and is_affine(alone, [symbol])
            ):
                self.own[symbol].append(alone)
                self._share_with_namesake(symbol, alone)

    def _share_with_namesake(self, symbol: Symbol, statement: Statement) -> None:
        """What holds of all values of x holds of x."""
        for x in self.symbols:
            if symbol == stand_in(terms.values_of(x), x.shape):
                self.own[x].append(statement.map(partial(terms.substitute, values={symbol: x})))

    def inputs(self, statement: Statement) -> list[Owner]:
        """What can be moved to change its truth."""
        if statement not in self._inputs:
            self._inputs[statement] = self._reached_by(statement)
        return self._inputs[statement]

    def is_affine_in_any(self, relation: Relation) -> bool:
        return any(self.is_affine(relation, [x]) for x in self.inputs(relation))

    def _reached_by(self, statement: Statement) -> list[Owner]:
        found = dict.fromkeys(symbols_in(statement))
        if self.with_moments:
            reached = behind(statement.free, self.with_moments)
            found |= dict.fromkeys(x for x in self.owners if x in reached)
        return [x for x in found if isinstance(x, Symbol | Unknown) and x not in self.recipes]

    def _over_infinitely_many(self) -> Iterable[Unknown]:
        has_law = any(getattr(s, "name", None) in terms.LAWS for s in self.given)
        for term in self.written:
            if isinstance(term, terms.Scoped) and _is_endless(term):
                yield from _functions_of(terms.subterms(*term.bodies), term.variable)
            if isinstance(term, terms.Call):
                variables = terms.free_variables(term)
                is_drawn = has_law and any(x.random for x in term.arguments)
                if is_drawn or not all(is_finite(x.domain) for x in variables):
                    yield term.function

    @cached_property
    def is_overdetermined(self) -> bool:
        """Whether an equation must hold at each outcome of a law, with nothing random to adjust."""
        equations = (s for s in self.relations if s.sign == "=" and s in self.given)
        for equation in (s for s in equations if any(side.random for side in s.terms)):
            reached = behind(equation.free, self.recipes)
            recipes = [recipe for x, recipe in self.recipes.items() if x in reached]
            is_made = all(x in self.recipes for x in reached if x.random)
            if is_made and any(recipe.law for recipe in recipes):
                return True
        return False

    @cached_property
    def under_improper(self) -> frozenset[Unknown]:
        """The functions that must die away if the integrals and series are to converge."""
        return frozenset(
            function
            for term in self.written
            if isinstance(term, terms.Integral)
            if term.domain.has_limits and len(term.domain.terms) < 2
            for function in _functions_of(terms.subterms(term.body), term.variable)
        ).difference(self.recipes)

    @cached_property
    def has_endless_totals(self) -> bool:
        """Whether the measure matters."""
        return any(recipe.law for recipe in self.recipes.values()) or any(
            isinstance(term, terms.Integral) and _is_endless(term) for term in self.written
        )

    @cached_property
    def needs_a_fixed_rule(self) -> bool:
        """Whether a true total may be out of reach: of a drawn function, a kink or a condition."""
        return self.has_endless_totals and any(
            isinstance(term, terms.Call | terms.Operator)
            or is_a_kink(term)
            or (isinstance(term, terms.Expectation) and term.given)
            for term in self.written
        )

    @cached_property
    def _checks(self) -> list[tuple[Statement, Truth]]:
        """Each with what a sample counts for. The dear ones come last, and may not be reached."""
        given, ordered = set(self.given), sorted(self.statements, key=_has_totals)
        return [(s, Truth.NEARLY if s in given else Truth.TRUE) for s in ordered]

    def truth(self, point: Point) -> Truth:
        """At best "nearly", unless all that was evaluated at the point is rigorous.

        A sample is enough for a mere condition, which rigorous values meet wherever it matters.
        """
        found = Truth.TRUE
        for subject in self.subjects if self.is_rough else ():
            truth(point, subject)
        for statement, sample in self._checks:
            if (found := min(found, truth(point, statement, sample=sample))) < Truth.NEARLY:
                break
        return found if point.reliance.is_rigorous else min(found, Truth.NEARLY)


def _unscaled(matrix: Term) -> Symbol | None:
    match matrix:
        case terms.Named(_, inner) | terms.Div(inner, _):
            return _unscaled(inner)
        case terms.Power(inner, exponent) if terms.constant_value(exponent) == -1:
            return _unscaled(inner)
        case terms.Mul(factors) if (
            len(rest := [x for x in factors if x.shape != terms.SCALAR]) == 1
        ):
            return _unscaled(rest[0])
    return matrix if isinstance(matrix, Symbol) else None


def _can_steer(condition: Statement) -> bool:
    if isinstance(condition, Predicate):
        return condition.name == "whole"
    return getattr(condition, "sign", None) != "!=" and not _needs_a_recipe(condition)


def _needs_a_recipe(statement: Statement) -> bool:
    if isinstance(statement, Predicate):
        return statement.name in terms.LAWS
    return ranges_endlessly(statement)


def _is_endless(term: terms.Scoped) -> bool:
    is_limit = isinstance(term, terms.Operator) and term.function.name in terms.LIMITS.values()
    return is_limit or not is_finite(term.domain)


@kept
def _has_totals(statement: Statement) -> bool:
    written = terms.subterms(*statement.terms)
    return any(isinstance(x, terms.Scoped | terms.Expectation) for x in written)


@kept
def _is_about_sizes(statement: Statement) -> bool:
    inner = terms.subterms(*statement.terms)
    return not symbols_in(statement) and not any(isinstance(x, terms.Scoped) for x in inner)


def _functions_of(written: Iterable[Term], variable: Symbol | None = None) -> Iterable[Unknown]:
    calls = (x for x in written if isinstance(x, terms.Call | terms.Operator))
    return (x.function for x in calls if variable is None or variable in x.free)


@lru_cache(maxsize=4096)
def stand_in(owner: Owner, shape: terms.Shape = terms.SCALAR) -> Symbol:
    """A symbol for any one value of a function, or any one point of a domain."""
    if isinstance(owner, Symbol):
        return owner
    return Symbol(f"#{owner!r}", owner.size if isinstance(owner, Unknown) else shape)


@kept
def _alone(statement: Statement) -> Statement | None:
    """The statement as one about a single symbol, if it is about a single value."""
    values: set[Term] = set()

    def replaced(term: Term) -> Term:
        if isinstance(term, terms.Named):
            return replaced(term.value)
        if isinstance(term, terms.Call | terms.Operator):
            values.add(term)
            return stand_in(term.function, term.shape)
        if isinstance(term, terms.Variable) and not term.domain.has_limits:
            values.add(term)
            return stand_in(bare(term.domain), term.shape)
        if isinstance(term, terms.Expectation | terms.Scoped | terms.Variable):
            raise terms.DerivationsError("a total is no single value")
        return terms.map_children(term, replaced)

    owners = symbols_in(statement)
    is_plain = all(isinstance(x, Symbol) and not x.random for x in owners)
    if is_plain and not any(isinstance(x, terms.Scoped) for x in terms.subterms(*statement.terms)):
        return statement if len(owners) == 1 else None
    try:
        found = statement.map(replaced)
    except terms.DerivationsError:
        return None
    is_single = len(values) <= 1 and all(x.free <= statement.free for x in values)
    return found if is_single and len(symbols_in(found)) == 1 else None


def all_hold(point: Point, statements: Iterable[Statement]) -> Truth:
    found = Truth.TRUE
    for statement in statements:
        found = min(found, truth(point, statement))
        if found < Truth.NEARLY:
            break
    return found


@kept
def symbols_in(statement: Statement) -> tuple[Owner, ...]:
    """With its unknown functions, its free variables and its unknown domains."""
    sides = statement.terms
    ranging = (x for x in terms.subterms(*sides) if isinstance(x, terms.Scoped | terms.Variable))
    domains = dict.fromkeys(bare(x.domain) for x in ranging if not x.domain.has_limits)
    free = terms.free_symbols(*sides), terms.unknowns(*sides), terms.free_variables(*sides)
    return *free[0], *free[1], *free[2], *domains


@kept
def size_names_in(statement: Statement) -> tuple[str, ...]:
    sizes = dict.fromkeys(chain(*map(_sizes_of, terms.subterms(*statement.terms))))
    return tuple(dict.fromkeys(name for size in sizes for name in size.names))


def _sizes_of(term: Term) -> tuple[Size, ...]:
    if isinstance(term, terms.Index):
        return term.first, term.last
    return (Size.named(term.name),) if isinstance(term, terms.Dimension) else term.shape


def connected(
    statements: Sequence[Statement], links: Callable[[Statement], Iterable[Hashable]]
) -> list[tuple[Statement, ...]]:
    """The statements in groups that share no link. Groups and members keep their order."""
    groups: list[tuple[set[Hashable], list[int]]] = []
    for number, statement in enumerate(statements):
        shared, members = set(links(statement)), [number]
        for group in [group for group in groups if group[0] & shared]:
            groups.remove(group)
            shared |= group[0]
            members += group[1]
        groups.append((shared, members))
    ordered = sorted(sorted(members) for _, members in groups)
    return [tuple(statements[number] for number in members) for members in ordered]
