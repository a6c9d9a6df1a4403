"""Python's operators on terms. They build the tree as written."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from derivations import terms

if TYPE_CHECKING:
    from collections.abc import Callable

    from derivations.terms.statements import Relation
    from derivations.terms.tree import Term


def _or_in_sympy(method: Callable[[Any, object], Term]) -> Callable[[Any, object], Term]:
    """With SymPy's x[i] the result stays in SymPy, whose sum has yet to say what i runs over."""

    def operate(self: Any, other: Any) -> Any:
        if hasattr(other, "free_symbols") and hasattr(other, "_op_priority"):
            from derivations.printing.as_sympy import awaits_sum

            if awaits_sum(other):
                return getattr(self._sympy_(), method.__name__)(other)
        return method(self, other)

    return operate


class Operators:
    # NumPy and SymPy then leave `their_object * term` to us.
    __array_ufunc__ = None
    _op_priority = 100
    # Without this, Python would iterate for ever through __getitem__.
    __iter__ = None

    @_or_in_sympy
    def __add__(self, other: object) -> Term:
        return terms.add(self, other)

    @_or_in_sympy
    def __radd__(self, other: object) -> Term:
        return terms.add(other, self)

    @_or_in_sympy
    def __sub__(self, other: object) -> Term:
        return terms.add(self, -terms.as_term(other))

    @_or_in_sympy
    def __rsub__(self, other: object) -> Term:
        return terms.add(other, -self)

    def __neg__(self) -> Term:
        return terms.Neg(terms.as_term(self))

    @_or_in_sympy
    def __mul__(self, other: object) -> Term:
        return terms.multiply(self, other)

    @_or_in_sympy
    def __rmul__(self, other: object) -> Term:
        return terms.multiply(other, self)

    __matmul__ = __mul__
    __rmatmul__ = __rmul__

    @_or_in_sympy
    def __truediv__(self, other: object) -> Term:
        return terms.Div(terms.as_term(self), terms.as_term(other))

    @_or_in_sympy
    def __rtruediv__(self, other: object) -> Term:
        return terms.Div(terms.as_term(other), terms.as_term(self))

    @_or_in_sympy
    def __pow__(self, other: object) -> Term:
        return terms.Power(terms.as_term(self), terms.as_term(other))

    @_or_in_sympy
    def __rpow__(self, other: object) -> Term:
        return terms.Power(terms.as_term(other), terms.as_term(self))

    def __abs__(self) -> Term:
        return terms.Apply("abs", terms.as_term(self))

    def __getitem__(self, subscripts: object) -> Term:
        return terms.entry(terms.as_term(self), subscripts)

    def __lt__(self, other: object) -> Relation:
        return terms.relate(self, "<", other)

    def __le__(self, other: object) -> Relation:
        return terms.relate(self, "<=", other)

    def __gt__(self, other: object) -> Relation:
        return terms.relate(self, ">", other)

    def __ge__(self, other: object) -> Relation:
        return terms.relate(self, ">=", other)

    @property
    def T(self) -> Term:
        return terms.Transpose(terms.as_term(self))

    def latex(self) -> str:
        from derivations.printing import latex

        return latex(terms.as_term(self))

    def _sympy_(self) -> Any:
        from derivations.printing.as_sympy import held

        return held(terms.as_term(self))

    def to_sympy(self) -> Any:
        from derivations.printing.as_sympy import to_sympy

        return to_sympy(terms.as_term(self))

    def _repr_latex_(self) -> str:
        return rf"$\displaystyle {self.latex()}$"
