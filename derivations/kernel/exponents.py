"""The exponents of monomials. The same few recur, and a `Fraction` is slow to hash and to add."""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction
from functools import lru_cache
from typing import Any

Exponent = int | Fraction
_KEPT = 4096


@lru_cache(maxsize=_KEPT)
def ratio(top: int, bottom: int) -> Exponent:
    return top // bottom if top % bottom == 0 else _Ratio(top, bottom)


def _remembered(operation: Callable[..., Any]) -> Any:
    @lru_cache(maxsize=_KEPT, typed=True)
    def method(*operands: Any) -> Any:
        result = operation(*operands)
        return ratio(*result.as_integer_ratio()) if type(result) is Fraction else result

    return method


class _Ratio(Fraction):
    __slots__ = ("_hash",)

    def __init__(self, *parts: object) -> None:
        self._hash = Fraction.__hash__(self)

    def __hash__(self) -> int:  # type: ignore[override]
        return self._hash

    __add__ = __radd__ = _remembered(Fraction.__add__)
    __mul__ = __rmul__ = _remembered(Fraction.__mul__)
    __sub__, __neg__ = _remembered(Fraction.__sub__), _remembered(Fraction.__neg__)
    __mod__, __floordiv__ = _remembered(Fraction.__mod__), _remembered(Fraction.__floordiv__)
    __lt__, __gt__ = _remembered(Fraction.__lt__), _remembered(Fraction.__gt__)
