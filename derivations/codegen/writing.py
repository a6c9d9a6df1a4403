"""The source of a derivation's solver."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence

from derivations import terms
from derivations.algebra.members import places
from derivations.codegen import inputs
from derivations.codegen.conditions import (
    Testable,
    delicate,
    gap_of,
    magnitude,
    testable,
    truth_code,
)
from derivations.codegen.equations import solving_steps, to_put_back
from derivations.codegen.formulas import Formula, is_arithmetic
from derivations.codegen.inputs import Datum, array_of, arrays_in
from derivations.codegen.module import docstring, module_text, reserved
from derivations.codegen.overflow import at_risk
from derivations.codegen.scope import FunctionBody, wish
from derivations.codegen.vectorising import Vectoriser
from derivations.printing import plain
from derivations.record.derivation import Record
from derivations.terms import (
    SCALAR,
    Relation,
    Statement,
    Symbol,
    Term,
    describe,
    relate,
)


def sides(statements: Iterable[Statement]) -> list[Term]:
    return [side for statement in statements for side in statement.terms]


class SolverWriter:
    """What all solvers do: read the data, test the conditions, and say so in a docstring."""

    def __init__(self, record: Record, wanted: Sequence[Term], needed: Sequence[Term]) -> None:
        self.record, self.wanted = record, wanted
        self.unknowns = unknowns = list(map(array_of, wanted))
        self.scope = FunctionBody(reserved())
        written = terms.conditions(*(relate(term, "=", term) for term in needed))
        stated = dict.fromkeys([*written, *record.conditions])
        self.pending = sorted(testable(stated), key=_rank)
        self.vectoriser = Vectoriser(self.scope, delicate(self.pending, record.solutions))
        self.data = [symbol for symbol in arrays_in(*needed) if symbol not in unknowns]
        mentioned = sides(self.pending) + ([record.objective.loss] if record.objective else [])
        self.optional = [s for s in arrays_in(*mentioned) if s not in {*self.data, *unknowns}]
        """What the answer does not depend on. If it is given, its conditions are tested."""
        self.names = inputs.python_names([*self.data, *unknowns, *self.optional], self.scope)
        own = [each for each in self.pending if each.free.isdisjoint(self.optional)]
        sizes = inputs.size_names(*needed, *unknowns, *sides(own))
        inputs.pair(self.scope, {s: self.names[s] for s in [*self.data, *self.optional]})
        self.sizes = inputs.read(self.scope, {s: self.names[s] for s in self.data}, sizes)
        self.summary, self.decorator = "", 'np.errstate(all="ignore")'
        self.options: dict[str, str] = {}
        self._functions: list[str] = []

    def require_what_is_known(self) -> None:
        for condition in list(self.pending):
            if set(arrays_in(*condition.terms)) <= self.scope.symbols.keys():
                self.pending.remove(condition)
                _require(condition, self.vectoriser)

    def require_of_optional(self) -> None:
        groups: dict[tuple[Datum, ...], list[Testable]] = {(s,): [] for s in self.optional}
        for condition in self.pending:
            if group := tuple(s for s in self.optional if s in condition.free):
                groups.setdefault(group, []).append(condition)
        for group, conditions in groups.items():
            inner = self.scope.inner()
            known = {*inner.symbols, *group}
            ready = [c for c in conditions if set(arrays_in(*c.terms)) <= known]
            sizes = inputs.size_names(*sides(ready))
            if not inputs.read(inner, {symbol: self.names[symbol] for symbol in group}, sizes):
                for condition in ready:
                    _require(condition, Vectoriser(inner, self.vectoriser.delicate))
                given = " and ".join(f"{self.names[symbol]} is not None" for symbol in group)
                self.scope.lines += [f"if {given}:", *inner.body()]

    def function(self, role: str, code: Callable[[Vectoriser], str], of: Sequence[Datum]) -> str:
        """Write an inner function of these unknowns, and return its name."""
        name, inner = self.scope.fresh(role), self.scope.inner()
        inner.symbols |= {unknown: self.names[unknown] for unknown in of}
        inner.lines.append(f"return {code(Vectoriser(inner))}")
        parameters = ", ".join(self.names[unknown] for unknown in of)
        self.scope.lines += [f"def {name}({parameters}):", *inner.body()]
        return name

    def putting_back(self, equation: Relation) -> str:
        """The line that puts the answer back into an equation."""
        gap, unknowns = gap_of(equation), [u for u in self.unknowns if u in equation.free]
        left = self.function("gap", lambda v: v.code(gap), unknowns)
        size = self.function("magnitude", lambda v: v.code(magnitude(gap)), unknowns)
        values = ", ".join(self.names[unknown] for unknown in unknowns)
        return f"require_root({left}, {size}, [{values}], {plain(equation)!r})"

    def assign(self, wanted: Term, value: Term) -> None:
        """Compute the moments, then call the formula. A family is computed whole."""
        name = self.names[unknown := array_of(wanted)]
        if places(wanted):
            code = self.vectoriser.code(value, wanted)
            self.scope.lines += [f"{name} = {code}", f"require_in_range({name}={name})"]
            self.scope.symbols[unknown] = name
            return
        formula = Formula(value, self._moment)
        function, arguments = self.scope.fresh(f"formula_{name}"), formula.arguments
        self._functions.append(
            f"def {function}({', '.join(arguments)}):\n    return {formula.code()}"
        )
        passed = ", ".join("solve_linear" if each == "solve" else each for each in arguments)
        # A finite answer can come of dividing by a moment that overflowed.
        known = {*self.scope.symbols.values(), *self.scope.sizes.values(), "solve"}
        new = ", ".join(f"{each}={each}" for each in [*arguments, name] if each not in known)
        self.scope.lines += [f"{name} = {function}({passed})", f"require_in_range({new})"]
        self.scope.symbols[unknown] = name

    def _moment(self, term: Term) -> str | None:
        is_run = isinstance(term, terms.Mul) and all(map(_is_plain_matrix, term.factors))
        if is_arithmetic(term) and not is_run and term not in at_risk(term):
            return None
        name = "".join(map(wish, terms.children(term))) if is_run else wish(term)
        return self.scope.hold(name, self.vectoriser.code(term))

    def text(self) -> str:
        required = [*(self.names[symbol] for symbol in self.data), *self.sizes.values()]
        optional = [*(self.names[symbol] for symbol in self.optional), *self.options]
        parameters = ", ".join([*required, *(f"{name}=None" for name in optional)])
        notes = [
            *(f"{self.names[symbol]}: {_kind(symbol)}" for symbol in self.data),
            *(f"{name}: a size" for name in self.sizes.values()),
            *(f"{self.names[s]}: {_kind(s)}; optional, and only checked" for s in self.optional),
            *(f"{name}: {words}" for name, words in self.options.items()),
        ]
        lines = [
            f"def solve({'*, ' if parameters else ''}{parameters}):",
            docstring([self.summary, "\n".join(notes)], "    "),
            *self.scope.body(),
        ]
        origin = f"Written from the proved derivation {self.record.name}. Call solve()."
        heading = [self.record.title, " ".join(self.record.description.split()), origin]
        return module_text(
            heading,
            "\n\n\n".join(["\n".join(lines), *self._functions]),
            f"solve = {self.decorator}(solve)",
        )


def closed_form(record: Record) -> SolverWriter:
    writer = SolverWriter(record, list(record.solutions), list(record.solutions.values()))
    writer.decorator = "widened_if_needed"
    # Written first, so that they take over no value that depends on an unknown.
    known = {*writer.data, *writer.unknowns}
    roots = [
        writer.putting_back(equation)
        for equation in to_put_back(record)
        if set(arrays_in(*equation.terms)) <= known
        and set(inputs.size_names(*equation.terms)) <= writer.scope.sizes.keys()
    ]
    for unknown, value in record.solutions.items():
        writer.require_what_is_known()
        writer.assign(unknown, value)
    writer.require_what_is_known()
    writer.require_of_optional()
    names = (writer.names[array_of(unknown)] for unknown in _as_asked(record))
    values = ", ".join(f"{name!r}: {name}" for name in names)
    writer.scope.lines += [*roots, f"return closed_solution({{{values}}})"]
    writer.summary = "\n".join(plain(relate(u, "=", v)) for u, v in record.solutions.items())
    return writer


def _as_asked(record: Record) -> list[Term]:
    asked = record.objective.unknowns if record.objective else ()
    concluded = (step.left for step in solving_steps(record))
    order = [*asked, *concluded, *record.solutions]
    return sorted(record.solutions, key=order.index)


def _rank(condition: Statement) -> int:
    """First the ranges of indices, which others use; then plain ones, the likeliest cause."""
    if not arrays_in(*condition.terms):
        return 0
    whole = (side.matrix if isinstance(side, terms.Entry) else side for side in condition.terms)
    return 1 if all(isinstance(side, Symbol) or not side.free for side in whole) else 2


def _require(condition: Testable, vectoriser: Vectoriser) -> None:
    code = truth_code(condition, vectoriser)
    vectoriser.scope.lines.append(f"require({code}, {_explained(condition)!r})")


def _explained(condition: Statement) -> str:
    names = [side for side in condition.terms if isinstance(side, terms.Named)]
    return plain(condition) + "".join(f", where {plain(relate(n, '=', n.value))}" for n in names)


def _is_plain_matrix(term: Term) -> bool:
    term = term.argument if isinstance(term, terms.Transpose) else term
    return isinstance(term, Symbol | terms.Named | terms.Diag) and term.shape != SCALAR


def _kind(symbol: Datum) -> str:
    sizes = inputs.extent(symbol)
    if not isinstance(symbol, Symbol):
        return f"{'×'.join(map(str, sizes))}, with its index first"
    return f"a vector of length {sizes[0]}" if len(sizes) == 1 else describe(symbol.shape)
