"""What a derivation gives its author: LaTeX, a solver, and a page in a notebook."""

from __future__ import annotations

import warnings
from functools import cached_property
from typing import TYPE_CHECKING

from derivations.printing import Notation
from derivations.record.derivation import Record

if TYPE_CHECKING:
    from derivations.codegen import CrossCheck, Solver


class Outputs(Record):
    """`codegen` and `documents` are imported late, since proving does without them."""

    def latex(self, notation: Notation | None = None) -> str:
        from derivations.documents.as_latex import latex_section
        from derivations.documents.outline import outline

        self._require_proved("typeset")
        return latex_section(outline(self, notation))

    def lambdify(self) -> Solver:
        """A solver that takes the data by name, and returns the unknowns by name.

        That of a derived loss is first tried on generated data against a direct numerical search.
        It warns if the two disagree, or if that could not be done.
        """
        from derivations.codegen import lambdify

        self._require_proved("lambdify")
        solver = lambdify(self)
        if self.objective is not None and self._cross_check.status != "agrees":
            warnings.warn(str(self._cross_check), stacklevel=2)
        return solver

    @cached_property
    def _cross_check(self) -> CrossCheck:
        from derivations.codegen import cross_check

        return cross_check(self)

    def _repr_markdown_(self) -> str:
        from derivations.documents.as_markdown import markdown_section
        from derivations.documents.outline import outline

        return markdown_section(outline(self))
