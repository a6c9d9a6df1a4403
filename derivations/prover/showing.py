"""Numbers and points as text."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from typing import Any

from flint import arb, fmpq

from derivations import terms
from derivations.evaluator import Indices, Matrix, Point, Real, Undefined, chance, totals, truth_at
from derivations.evaluator.matrices import entries
from derivations.evaluator.model import Cell, Form, Owner
from derivations.evaluator.valuation import OUTCOME, HeldValue
from derivations.printing import plain, plain_name
from derivations.prover.verdict import Counterexample, Value, written
from derivations.terms import ONE, SCALAR, Domain, Shape, Statement, Symbol, Term, Unknown

_MAX_EXACT_BITS = 200
_DIGITS = (6, 15, 40, 75)
_FEW = 4
_POWERS = {1: "", 2: "²", 3: "³"}
_BASES = {"even": "{}", "blend": "{0}/(1 + {0})", "bell": "exp(−{})"}

Lines = Iterator[tuple[str, Value]]


def counterexample_at(point: Point, claim: Statement) -> Counterexample:
    """For a point at which the claim fails."""
    indices = next(at for at in point.assignments(claim) if not truth_at(point, claim, at))
    values: dict[str, Value] = {name: str(length) for name, length in point.sizes.items()}
    for key, value in indices:
        if key is not OUTCOME:
            values[key.name] = (
                _value(value.value, key.shape) if type(value) is HeldValue else str(value)
            )
    values |= {x.name: _value(m, x.shape) for x, m in point.values.items() if type(x) is Symbol}
    values |= _model(point, claim, indices)
    for digits in _DIGITS:
        left, *rest = (_value(point.value(t, indices), t.shape, digits) for t in claim.terms)
        if [left] != rest:
            break
    return Counterexample(values, left, rest[0] if rest else "")


def _model(point: Point, claim: Statement, indices: Indices) -> Lines:
    """The functions, domains and laws that were needed. What a hypothesis gives is left out."""
    tables: dict[Owner, dict[Cell, Matrix]] = {}
    for cell, matrix in point.reliance.cells.items():
        tables.setdefault(cell.owner, {})[cell] = matrix
    for owner, cells in tables.items():
        if isinstance(owner, Domain):
            yield from _domain(point, owner, cells)
        elif isinstance(owner, Unknown) and not owner.random:
            yield from _function(point, owner, cells)
    for owner, recipe in point.model.recipes.items():
        if isinstance(owner, Symbol) and not owner.random:
            yield owner.name, _value(point.value(owner), owner.shape)
        elif recipe.law == "moments":
            tables.setdefault(owner, {})
    yield from _laws(point, [x for x in tables if isinstance(x, Symbol | Unknown) and x.random])
    if any(side.random for side in claim.terms):
        for x in terms.free_symbols(*claim.terms):
            if x.random and x not in point.values and (value := _if_drawn(point, x, indices)):
                yield rf"\text{{the outcome of }}{x.name}", _value(value, x.shape)


def _if_drawn(point: Point, term: Term, indices: Indices) -> Matrix | None:
    try:
        return point.value(term, indices)
    except Undefined:
        return None


def _filled(label: str, arguments: Sequence[str]) -> str:
    """With the hidden arguments behind it."""
    hidden = [text for k, text in enumerate(arguments) if f"#{k + 1}" not in label]
    for k, text in enumerate(arguments):
        label = label.replace(f"#{k + 1}", "{" + text + "}")
    return f"{label}({', '.join(hidden)})" if hidden else label


def _arguments(point: Point, key: object) -> list[str]:
    return [_text(matrix) for matrix in point.model.arguments[key]]


def _text(matrix: Matrix) -> str:
    shape = terms.Size(len(matrix)), terms.Size(len(matrix[0]))
    return written(_value(matrix, shape))


def _function(point: Point, function: Unknown, cells: Mapping[Cell, Matrix]) -> Lines:
    if (form := point.model.forms.get(function)) is None:
        shown_cells = {c: m for c, m in cells.items() if len(cells) <= _FEW or any(entries(m))}
        for cell, matrix in shown_cells.items():
            name = _filled(function.name, _arguments(point, cell.where))
            yield name, _value(matrix, function.size)
        if len(shown_cells) < len(cells):
            dots = [r"\cdot"] * function.name.count("#")
            yield rf"\text{{any other }}{_filled(function.name, dots)}", "0"
        return
    count = max(cell.where[0] for cell in cells)  # type: ignore[index]
    names = ["x"] if count == 1 else [plain_name(f"x_{{{k + 1}}}") for k in range(count)]
    slots = function.name.count("#")
    shown = names if slots == count else ["x"] if slots <= 1 else ["…"] * slots
    parts = [(_text(m), _basis(form, cell.where[1], names)) for cell, m in cells.items()]  # type: ignore[index]
    yield _filled(function.name, shown), _polynomial(parts)


def _basis(form: Form, which: tuple[int, ...], names: Sequence[str]) -> str:
    if form == "polynomial":
        return "".join(names[k] + _POWERS[which.count(k)] for k in dict.fromkeys(which))
    squares = "x²" if len(names) == 1 else "‖x‖²"
    if form == "blend" and not which:
        return f"1/(1 + {squares})"
    return _BASES[form].format(squares) if which or form == "bell" else ""


def _polynomial(parts: Sequence[tuple[str, str]]) -> str:
    products = [
        {"1": basis, "-1": f"-{basis}"}.get(factor, f"{factor}·{basis}") if basis else factor
        for factor, basis in parts
        if factor.strip("()[]0,; ")
    ]
    return " + ".join(products).replace("+ -", "− ") or "0"


def _domain(point: Point, domain: Domain, cells: Mapping[Cell, Matrix]) -> Lines:
    wheres: list[Any] = [cell.where for cell in cells]
    for parts, shape in dict.fromkeys(where for where in wheres if where[1]):
        weights, found = zip(*totals.atoms_at(point, domain, parts, shape), strict=True)
        label = _filled(domain.label, _arguments(point, parts))
        points = "{" + ", ".join(map(_text, found)) + "}"
        if domain.kind != "set":
            label = rf"\text{{the range of }}{label}"
        if any(weight != 1 for weight in weights):
            points += f" with weights {', '.join(map(str, weights))}"
        yield label, points


def _laws(point: Point, owners: Sequence[Symbol | Unknown]) -> Lines:
    """The joint law of each group of random values that share a draw."""
    groups: list[tuple[list[Term], set[object]]] = []
    samples: list[tuple[str, Term]] = []
    for owner in owners:
        members, kind = _members(point, owner), point.model.sources[owner].members
        if kind == "iid" and members:
            name = owner.name if isinstance(owner, Unknown) else f"{{{owner.name}}}_{{#1}}"
            samples.append((_filled(name, "ijklm"[: name.count("#")]), members[0]))
        elif kind != "joint":
            samples += [(plain(member), member) for member in members]
        for term in members if kind == "joint" else ():
            found = chance.outcomes(point, [term], ())
            draws: set[object] = {name for _, at in found for name in chance.outcome_in(at).draws}
            linked = [group for group in groups if group[1] & draws]
            groups = [group for group in groups if group not in linked]
            together = [x for others, _ in linked for x in others]
            groups.append(([*together, term], draws.union(*(names for _, names in linked))))
    parts = [(_tuple([*map(plain, group)]), group) for group, _ in groups]
    parts += [(name, [member]) for name, member in samples]
    for name, members in parts:
        law: dict[str, Real] = {}
        for weight, at in chance.outcomes(point, members, ()):
            text = _tuple([_text(point.value(term, at)) for term in members])
            law[text] = None if weight is None else law.get(text, 0) + weight
        is_apart = len(law) > 1 and (len(parts) > 1 or samples)
        yield name, _law(law) + (", independently" if is_apart else "")


def _members(point: Point, owner: Symbol | Unknown) -> list[Term]:
    if isinstance(owner, Symbol):
        if owner.shape[0] == ONE or point.model.sources[owner].members == "joint":
            return [owner]
        rows = range(point.extent(owner.shape)[0])
        return [terms.Entry(owner, terms.as_term(i + 1), None) for i in rows]
    called = point.reliance.members.get(owner, {}).values()
    exact = [
        xs for xs in called if all(type(x[0][0]) is fmpq and len(x) == len(x[0]) == 1 for x in xs)
    ]
    return [terms.Call(owner, tuple(_exact(x[0][0]) for x in xs)) for xs in exact]


def _exact(number: fmpq) -> Term:
    return terms.as_term(Fraction(int(number.p), int(number.q)))


def _tuple(parts: Sequence[str]) -> str:
    return parts[0] if len(parts) == 1 else f"({', '.join(parts)})"


def _law(law: Mapping[str, Real]) -> str:
    *some, last = law
    if not some:
        return f"{last} always"
    if any(weight is None for weight in law.values()):
        return f"{', '.join(law)}, …"
    chances = [_number(weight, _DIGITS[0]) for weight in law.values()]
    if len(set(chances)) == 1:
        return f"{', '.join(some)} or {last}, each with probability {chances[0]}"
    *firsts, final = chances
    return f"{', '.join(some)} or {last}, with probabilities {', '.join(firsts)} and {final}"


def _value(matrix: Matrix, shape: Shape, digits: int = _DIGITS[0]) -> Value:
    rows = [[_number(x, digits) for x in row] for row in matrix]
    if shape == SCALAR:
        return rows[0][0]
    return [row[0] for row in rows] if shape[1] == ONE else rows


def _number(number: Real, digits: int) -> str:
    if type(number) is fmpq and number.height_bits() <= _MAX_EXACT_BITS:
        return str(number)
    if number == 0:
        return "0"
    return "≈0" if arb(number).contains(0) else f"≈{arb(number).str(digits, radius=False)}"
