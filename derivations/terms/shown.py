"""`latex()` and the notebook display of terms and statements. The printers are imported late."""

from types import ModuleType
from typing import Any


def _printing() -> Any:
    from derivations import printing

    return printing


class Shown:
    def latex(self: Any) -> str:
        return str(_printing().latex(self))

    def __repr__(self: Any) -> str:
        return str(_printing().plain(self))

    def _repr_latex_(self) -> str:
        return rf"$\displaystyle {self.latex()}$"


def sympy_printer() -> ModuleType:
    from derivations.printing import as_sympy

    return as_sympy
