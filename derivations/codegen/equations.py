"""Which equations a solver must put its closed form back into, to test it on the data."""

from __future__ import annotations

from functools import partial

from derivations import terms
from derivations.algebra.members import carrier, carriers, degree_in, with_values
from derivations.algebra.names import rewritten, unfolded
from derivations.codegen.vectorising import has_derivative
from derivations.prover.signs import is_evident
from derivations.record.derivation import Record
from derivations.record.steps import Step
from derivations.terms import Relation, Statement, Term, relate


def to_put_back(record: Record) -> list[Relation]:
    """A proof shows that they imply the closed form. Squaring, for one, does not go back."""
    unknowns = record.solutions.keys()
    moving, solving = carriers(unknowns), solving_steps(record)
    equations = [
        each
        for each in dict.fromkeys(each for step in solving for each in step.in_force)
        if isinstance(each, Relation) and each.sign == "=" and not each.free.isdisjoint(moving)
    ]
    worked: dict[Term, Term] = {
        said.left: said.right
        for step in record.steps
        if step.kind == "claim" and isinstance(said := step.conclusion, Relation)
        if said.sign == "=" and has_derivative(said.left) and not has_derivative(said.right)
        if all(each not in equations for each in step.in_force)
    }

    def worked_out(side: Term) -> Term:
        return rewritten(unfolded(side, has_derivative), worked.get)

    equations = [relate(worked_out(each.left), "=", worked_out(each.right)) for each in equations]
    # As many linear equations as unknowns, if they leave only one candidate, are solved by it.
    shapes = sorted(
        str(each.left.shape) for each in equations if not terms.free_indices(*each.terms)
    )
    is_square = len(shapes) == len(equations) and shapes == sorted(str(u.shape) for u in unknowns)
    if is_square and all(degree_in(each.left - each.right, unknowns) <= 1 for each in equations):
        return []
    computable = (each for each in equations if not any(map(has_derivative, each.terms)))
    return [each for each in computable if not _is_shown(each, record)]


def _is_shown(equation: Relation, record: Record) -> bool:
    """What the kernel shows for all data that meet the conditions needs no pass over the user's."""
    statements: list[Statement] = [equation, *record.conditions]
    try:
        for unknown, value in reversed(record.solutions.items()):
            statements = [
                each.map(partial(with_values, values={unknown: value})) for each in statements
            ]
        return is_evident(statements[0], statements[1:])
    except terms.TooLarge:
        return False


def solving_steps(record: Record) -> list[Step]:
    """The results that give the value of an unknown."""
    return [
        result.step
        for result in record.results
        if isinstance(said := result.statement, Relation) and said.sign == "="
        if said.left in record.solutions and carrier(said.left) not in said.right.free
    ]
