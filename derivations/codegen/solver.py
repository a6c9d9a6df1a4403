"""A solver: the source that was written for a derivation, ready to call."""

from __future__ import annotations

import inspect
import linecache
from typing import Any

from derivations.codegen.iterating import iterative, spectral
from derivations.codegen.runtime.checks import Solution
from derivations.codegen.writing import SolverWriter, closed_form
from derivations.record.derivation import Record
from derivations.terms import DerivationsError


def loaded(source: str, **replacements: Any) -> Any:
    """The function `solve` of a module that we wrote. Tracebacks show its lines."""
    file = f"<solver {abs(hash(source)):x}>"
    linecache.cache[file] = len(source), None, source.splitlines(keepends=True), file
    module: dict[str, Any] = {"__name__": "solver"}
    exec(compile(source, file, "exec"), module)
    module |= replacements
    return module["solve"]


class Solver:
    """Takes the data by name, and returns the unknowns by name."""

    def __init__(self, source: str, name: str) -> None:
        self.source = source
        """The module that runs. It needs only NumPy and SciPy."""
        self._name = name
        self._solve = loaded(source)
        self.__doc__ = self._solve.__doc__
        self.__signature__ = inspect.signature(self._solve)

    def __call__(self, /, *unnamed: object, **data: object) -> Solution:
        known = self.__signature__.parameters
        faults = [
            *(["data must be given by name"] if unnamed else []),
            *(f"there is no {name}" for name in data if name not in known),
            *(
                f"{n} is missing"
                for n, p in known.items()
                if p.default is p.empty and n not in data
            ),
        ]
        if faults:
            raise DerivationsError(f"{faults[0]}: the solver takes {', '.join(known) or 'no data'}")
        found = self._solve(**data)
        return Solution(found, found.converged, found.message)

    def __reduce__(self) -> tuple[type[Solver], tuple[str, str]]:
        return Solver, (self.source, self._name)

    def __repr__(self) -> str:
        return f"<Solver {self._name}({', '.join(self.__signature__.parameters)})>"


def written(record: Record) -> SolverWriter:
    record._require_proved("lambdify")
    if record.solutions:
        return closed_form(record)
    if record.objective is not None and record.objective.eigenproblem:
        return spectral(record, record.objective, record.objective.eigenproblem)
    if record.objective is not None and record.objective.gradient:
        return iterative(record, record.objective)
    raise DerivationsError(f"cannot lambdify {record.name}: it solves for no unknown")


def lambdify(record: Record) -> Solver:
    return Solver(written(record).text(), record.name)
