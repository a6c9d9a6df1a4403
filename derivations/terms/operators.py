"""Python's operators, which this module gives to `Term`. They build the tree as written."""

from collections.abc import Callable
from functools import partialmethod
from typing import Any

from derivations.terms.building import add, as_term, entry, multiply, package_of, relate
from derivations.terms.shown import sympy_printer
from derivations.terms.statements import Sign
from derivations.terms.tree import Apply, Div, Neg, Power, Term, Transpose

_ARITHMETIC: dict[str, Callable[[Term, Term], Term]] = {
    "add": add,
    "sub": lambda left, right: add(left, Neg(right)),
    "mul": multiply,
    "matmul": multiply,
    "truediv": Div,
    "pow": Power,
}
_ORDER: dict[str, Sign] = {"lt": "<", "le": "<=", "gt": ">", "ge": ">="}


def _arithmetic(name: str, side: str) -> Callable[[Term, object], Any]:
    def operate(term: Term, other: object) -> Any:
        # With SymPy's x[i] the result stays in SymPy, whose sum has yet to say what i runs over.
        if package_of(other) == "sympy" and sympy_printer().awaits_sum(other):
            return getattr(term._sympy_(), f"__{side}{name.removeprefix('mat')}__")(other)
        build, operand = _ARITHMETIC[name], as_term(other)
        return build(operand, term) if side else build(term, operand)

    return operate


def install() -> None:
    """The nodes are subclasses of `Term`, so it cannot name them itself."""
    methods: dict[str, object] = {
        **{f"__{s}{name}__": _arithmetic(name, s) for name in _ARITHMETIC for s in ("", "r")},
        **{f"__{name}__": partialmethod(relate, sign) for name, sign in _ORDER.items()},
        "__neg__": lambda term: Neg(term),
        "__abs__": lambda term: Apply("abs", term),
        "__getitem__": entry,
        "T": property(Transpose),
    }
    for name, method in methods.items():
        setattr(Term, name, method)
