"""What becomes of each assumption that a SymPy symbol may carry."""

from __future__ import annotations

from typing import Any, Literal

import sympy

from derivations.printing.spelling import spelled
from derivations.terms import DerivationsError, Sign

SIGNS: dict[str, Sign] = {
    "zero": "=",
    "positive": ">",
    "negative": "<",
    "nonnegative": ">=",
    "nonpositive": "<=",
    "nonzero": "!=",
}
Treatment = Literal["every real", "no real", "sign", "some reals"]
_GROUPS: dict[Treatment, str] = {
    "every real": "commutative complex real extended_real finite hermitian",
    "no real": "imaginary infinite",
    "sign": " ".join([*SIGNS, *(f"extended_{name}" for name in SIGNS)]),
    "some reals": "integer noninteger even odd prime composite rational irrational algebraic "
    "transcendental antihermitian",
}
_TREATMENTS = {name: kind for kind, names in _GROUPS.items() for name in names.split()}


class SympyName(str):
    """The name of a term, which remembers the SymPy symbol that it came from."""

    original: Any

    @staticmethod
    def of(original: Any, suffix: str = "") -> SympyName:
        name = SympyName(spelled(original.name) + suffix)
        name.original = original
        return name


def require_real(symbol: Any) -> None:
    """A symbol with no assumption is taken as real. One that says otherwise is refused."""
    stated = symbol.assumptions0
    for name, holds in stated.items():
        if name not in _TREATMENTS or _TREATMENTS[name] == ("no real" if holds else "every real"):
            raise DerivationsError(f"{symbol} has {name}={holds}, but symbols must be real numbers")
    if not symbol.is_real and (wide := sorted(stated.keys() - {"commutative", "finite", "zero"})):
        raise DerivationsError(
            f"{symbol} may be complex or infinite ({wide[0]}={stated[wide[0]]}): add real=True"
        )


def sign_of_symbol(symbol: Any) -> Sign | None:
    signs = (sign for name, sign in SIGNS.items() if getattr(symbol, f"is_{name}"))
    return next(signs, "!=" if symbol.is_zero is False else None)


def is_narrower(symbol: Any, *, is_size: bool) -> bool:
    """Whether it has fewer values than its term. A proof covers them; a counterexample may not."""
    known = {name: True for name in SIGNS if getattr(symbol, f"is_{name}")}
    known = {"integer": True, "positive": True} if is_size else {"real": True, **known}
    implied = sympy.Symbol("x", **known).assumptions0
    return any(_TREATMENTS[name] == "some reals" for name in symbol.assumptions0.keys() - implied)


def examples(symbol: Any) -> list[int]:
    """Small whole numbers that meet all of its assumptions."""
    stated = symbol.assumptions0.items()
    return [
        value
        for value in (2, 1, -1, 0, 3, -2, 4)
        if all(getattr(sympy.Integer(value), f"is_{name}") == holds for name, holds in stated)
    ]
