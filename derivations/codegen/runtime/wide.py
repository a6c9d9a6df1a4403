"""Arrays of floats with a separate exponent, so that exponentials do not overflow."""

from __future__ import annotations

from typing import Any

import numpy as np
from scipy import special

from derivations.codegen.runtime.checks import in_float64


class Wide:
    """An array held as digits * exp(scale), so that log(1 + exp(1000)) does not overflow."""

    __array_ufunc__ = None

    def __init__(self, digits: Any, scale: Any) -> None:
        self.digits, self.scale = np.broadcast_arrays(digits, scale)

    @staticmethod
    def of(value: Any) -> Wide:
        if isinstance(value, Wide):
            return value
        return Wide(np.asarray(value) * 1.0, np.where(value == 0, -np.inf, 0))

    @staticmethod
    def exp(exponent: Any) -> Wide:
        return Wide(np.float64(1), exponent)

    @staticmethod
    def gamma(number: Any) -> Wide:
        return Wide(special.gammasgn(np.float64(number)), special.gammaln(np.float64(number)))

    @staticmethod
    def det(matrix: Any) -> Wide:
        matrix, unit = in_float64(matrix)
        sign, logarithm = np.linalg.slogdet(matrix)
        return Wide(sign, logarithm + matrix.shape[-1] * np.log(unit))

    def floats(self) -> Any:
        return self._in_units(0)

    def sign(self) -> Any:
        return np.sign(self.digits)

    def log(self) -> Any:
        return np.log(self.digits) + self.scale

    def _in_units(self, scale: Any) -> Any:
        return np.where(self.digits == 0, 0, self.digits * np.exp(self.scale - scale))[()]

    def sum(self, axis: Any = None) -> Wide:
        top = self.scale.max(axis, keepdims=True, initial=-np.inf)
        return Wide(self._in_units(top).sum(axis), top.squeeze(axis))

    def transpose(self, axes: Any = None) -> Wide:
        return Wide(self.digits.transpose(axes), self.scale.transpose(axes))

    T = property(transpose)

    def __getitem__(self, key: Any) -> Wide:
        return Wide(self.digits[key], self.scale[key])

    def __add__(self, other: Any) -> Wide:
        other = Wide.of(other)
        top = np.maximum(self.scale, other.scale)
        return Wide(self._in_units(top) + other._in_units(top), top)

    def __mul__(self, other: Any) -> Wide:
        other = Wide.of(other)
        return Wide(self.digits * other.digits, self.scale + other.scale)

    __radd__, __rmul__ = __add__, __mul__

    def __pow__(self, exponent: Any) -> Wide:
        return Wide(self.digits**exponent, np.where(exponent == 0, 0, self.scale * exponent))

    def __neg__(self) -> Wide:
        return Wide(-self.digits, self.scale)

    def __sub__(self, other: Any) -> Wide:
        return self + -Wide.of(other)

    def __rsub__(self, other: Any) -> Wide:
        return -self + Wide.of(other)

    def __truediv__(self, other: Any) -> Wide:
        return self * Wide.of(other) ** -1

    def __rtruediv__(self, other: Any) -> Wide:
        return self**-1 * Wide.of(other)
