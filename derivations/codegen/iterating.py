"""The source of a solver with no formula: a search on proved derivatives, or an eigenvector."""

from __future__ import annotations

from collections.abc import Callable

from derivations import terms
from derivations.algebra.names import meaning
from derivations.codegen.conditions import truth_code
from derivations.codegen.inputs import array_of, arrays_in, shape_code
from derivations.codegen.vectorising import Vectoriser
from derivations.codegen.writing import SolverWriter, sides
from derivations.printing import plain
from derivations.record.derivation import Record
from derivations.record.steps import Eigenproblem, Objective
from derivations.terms import relate


def iterative(record: Record, objective: Objective) -> SolverWriter:
    unknowns, loss = list(objective.unknowns), objective.loss
    derivatives = [*objective.gradient.values(), *objective.hessian.values()]
    writer = SolverWriter(record, unknowns, [loss, *sides(objective.constraints), *derivatives])
    writer.require_what_is_known()
    writer.require_of_optional()
    start, maximize = map(writer.scope.fresh, ["start", "maximize"])
    goal = "maximum" if seeks_maximum(objective) else "minimum"
    writer.options[start] = "optional; a mapping from the names of unknowns to first guesses"
    is_settled = objective.nature != "not settled"
    direction = str(goal == "maximum")
    if not is_settled:
        writer.options[maximize] = f"optional; whether to look for a maximum (default {direction})"
        direction = f"{direction} if {maximize} is None else {maximize}"
    land = landscape(writer, objective, direction, with_derivatives=True)
    is_convex = is_settled and not objective.is_local
    writer.scope.lines.append(f"return find_optimum({land}, {start}, is_convex={is_convex})")
    writer.summary = (
        f"Look for a {goal} of {plain(relate(loss, '=', meaning(loss)))}\n"
        "The result's .converged says whether one was found, and .message why not."
    )
    return writer


def seeks_maximum(objective: Objective) -> bool:
    is_settled = objective.nature != "not settled"
    return objective.nature == "maximum" if is_settled else objective.seeks_maximum


def spectral(record: Record, objective: Objective, problem: Eigenproblem) -> SolverWriter:
    """A solver that picks the eigenvector at one end of the spectrum."""
    parts = [problem.matrix, problem.metric, problem.level]
    writer = SolverWriter(record, [*objective.unknowns, problem.value], parts)
    writer.require_what_is_known()
    writer.require_of_optional()
    names = [writer.names[unknown] for unknown in writer.unknowns]
    given = ", ".join(map(writer.vectoriser.code, parts))
    is_largest = seeks_maximum(objective)
    writer.scope.lines.append(f"return extreme_eigenvector({names}, {given}, largest={is_largest})")
    writer.summary = (
        f"The {'largest' if is_largest else 'smallest'} eigenvalue, and its eigenvector. "
        "Of that and its negative, it is the one whose largest entry is positive."
    )
    return writer


def landscape(
    writer: SolverWriter, objective: Objective, maximize: str, with_derivatives: bool
) -> str:
    """Write the loss and what goes with it as inner functions. Returns their variable."""
    unknowns, scope = objective.unknowns, writer.scope
    arrays = list(map(array_of, unknowns))
    known = {*scope.symbols, *arrays}
    domain = [c for c in writer.pending if set(arrays_in(*c.terms)) <= known]
    gaps = [constraint.left - constraint.right for constraint in objective.constraints]
    # The search would never meet a symmetric matrix by chance.
    symmetric = (
        c.matrix for c in domain if isinstance(c, terms.Property) and c.quality != "invertible"
    )
    gaps += [matrix - matrix.T for matrix in dict.fromkeys(symmetric) if matrix in unknowns]
    returns: dict[str, Callable[[Vectoriser], str]] = {"loss": lambda v: v.code(objective.loss)}
    if with_derivatives:
        slopes = objective.gradient
        returns["gradient"] = lambda v: f"[{', '.join(v.code(slopes[u], u) for u in unknowns)}]"
    if with_derivatives and objective.hessian:
        blocks = {tuple(map(unknowns.index, pair)): h for pair, h in objective.hessian.items()}
        returns["hessian"] = lambda v: (
            f"{{{', '.join(f'{pair}: {v.code(block)}' for pair, block in blocks.items())}}}"
        )
    if domain:
        returns["domain"] = lambda v: f"[{', '.join(truth_code(need, v) for need in domain)}]"
    if gaps:
        returns["constraints"] = lambda v: f"[{', '.join(map(v.code, gaps))}]"
    functions = {role: writer.function(role, code, arrays) for role, code in returns.items()}
    shapes = ", ".join(f"{writer.names[u]!r}: {shape_code(scope, u)}" for u in arrays)
    given = ", ".join(f"{role}={name}" for role, name in functions.items())
    return scope.hold("land", f"Landscape({{{shapes}}}, {given}, maximize={maximize})")
