"""Code that tests a statement on numbers."""

from __future__ import annotations

from collections.abc import Iterable, Mapping

from derivations import terms
from derivations.algebra.names import meaning
from derivations.codegen.vectorising import Vectoriser, diagonal
from derivations.terms import ONE, SCALAR, Property, Statement, Term, constant_value, relate

Testable = terms.Relation | Property


def testable(statements: Iterable[Statement]) -> list[Testable]:
    """Data cannot show such things as independence."""
    return [each for each in statements if not isinstance(each, terms.Predicate)]


def delicate(statements: Iterable[Testable], solutions: Mapping[Term, Term]) -> set[Term]:
    """The parts of what must not be zero, where rounding error could hide that it is."""
    sides = [
        side
        for statement in statements
        if isinstance(statement, Property) or statement.sign in ("<", ">", "!=")
        for side in ([statement.matrix] if isinstance(statement, Property) else [gap_of(statement)])
    ]
    sides += [value for unknown, value in solutions.items() if unknown in sides]
    return set(terms.subterms(*sides))


def truth_code(statement: Testable, vectoriser: Vectoriser) -> str:
    """An expression for truth values, all of which are true where the statement holds."""
    if isinstance(statement, Property):
        matrix = statement.matrix
        # A diagonal matrix has a quality if each entry has it, and is never formed.
        if (column := diagonal(matrix)) is not None:
            matrix = column[terms.Index("#entry", column.shape[0])]
        if matrix.shape != SCALAR:
            return f"is_{statement.quality.replace(' ', '_')}({vectoriser.code(matrix)})"
        signs: dict[str, terms.Sign] = {"invertible": "!=", "positive definite": ">"}
        if statement.quality == "symmetric":
            return "True"
        statement = relate(matrix, signs.get(statement.quality, ">="), 0)
    gap, sign = gap_of(statement), statement.sign
    if sign == "=":
        return f"is_close({vectoriser.code(gap)}, 0, {vectoriser.code(magnitude(gap))})"
    code = f"({vectoriser.sign_code(gap)} {sign} 0)"
    if sign == "!=" and gap.shape != SCALAR:
        code += f".any(axis={(-2, -1) if ONE not in gap.shape else -1})"
    return code


def gap_of(relation: terms.Relation) -> Term:
    right = relation.right
    is_zero = constant_value(right) == 0 or (isinstance(right, terms.Filled) and not right.entry)
    return relation.left if is_zero else terms.Add((relation.left, terms.Neg(right)))


def magnitude(term: Term) -> Term:
    """The size of the numbers that are added up in it."""
    term = meaning(term)
    if isinstance(term, terms.Neg):
        return magnitude(term.argument)
    if isinstance(term, terms.Add | terms.Mul | terms.Transpose):
        return terms.map_children(term, magnitude)
    if isinstance(term, terms.Sum):
        return terms.Sum(term.index, magnitude(term.body))
    if isinstance(term, terms.Div):
        return terms.Div(magnitude(term.numerator), abs(term.denominator))
    return term if isinstance(term, terms.Number | terms.Dimension) else abs(term)
