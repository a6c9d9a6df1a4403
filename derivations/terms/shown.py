"""How what is written shows itself as LaTeX. The printer is a floor above, so it comes late."""

from typing import Any


class Shown:
    def latex(self: Any) -> str:
        from derivations.printing import latex

        return latex(self)

    def _repr_latex_(self) -> str:
        return rf"$\displaystyle {self.latex()}$"
