"""NumPy code for arrays whose axes are labelled by indices."""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from string import ascii_letters

from derivations.terms import Index

Axes = tuple[Index, ...]


@dataclass(frozen=True)
class Array:
    """It is the same all along any axis that it lacks."""

    code: str
    """An expression that needs no brackets around it."""
    axes: Axes = ()
    is_wide: bool = False
    """Whether it is a `Wide`, which cannot overflow, in place of floats."""

    def narrow(self) -> Array:
        return Array(f"{self.code}.floats()", self.axes) if self.is_wide else self

    def along(self, axes: Axes) -> str:
        """Code that broadcasts against these axes."""
        order = [self.axes.index(axis) for axis in axes if axis in self.axes]
        code = self.code
        if order != sorted(order):
            code += ".T" if len(order) == 2 else f".transpose({tuple(order)})"
        places = [":" if axis in self.axes else "None" for axis in axes]
        places = places[places.index(":") :] if self.axes else []
        return f"{code}[{', '.join(places)}]" if "None" in places else code

    def renamed(self, old: Index, new: Index) -> Array:
        """Where the new label is there already, this takes the diagonal."""
        labels = tuple(new if axis == old else axis for axis in self.axes)
        if len(set(labels)) == len(labels):
            return replace(self, axes=labels)
        return _einsum([Array(self.narrow().code, labels)], tuple(dict.fromkeys(labels)))


def union(arrays: Sequence[Array]) -> Axes:
    longest_first = sorted(arrays, key=lambda array: -len(array.axes))
    return tuple(dict.fromkeys(axis for array in longest_first for axis in array.axes))


def entrywise(template: str, *arrays: Array) -> Array:
    axes = union(arrays)
    code = template.format(*(array.along(axes) for array in arrays))
    return Array(f"({code})", axes, any(array.is_wide for array in arrays))


def product(factors: Sequence[Array]) -> Array:
    factors = [factor for factor in factors if factor.code != "1"] or [Array("1")]
    return entrywise(" * ".join(["{}"] * len(factors)), *factors)


def summed(array: Array, axes: Collection[Index], method: str = "sum") -> Array:
    places = tuple(k for k, axis in enumerate(array.axes) if axis in axes)
    if not places:
        return array
    rest = tuple(axis for axis in array.axes if axis not in axes)
    which = f"axis={places[0] if len(places) == 1 else places}" if rest else ""
    return Array(f"{array.code}.{method}({which})", rest, array.is_wide)


def contracted(
    factors: Sequence[Array], over: Collection[Index], count: Callable[[Index], Array]
) -> Array:
    """The sum of a product, two factors at a time, so that no large array is formed."""
    outside = [count(axis) for axis in over if axis not in union(factors)]
    outside += [factor for factor in factors if set(factor.axes).isdisjoint(over)]
    inside = [f for f in factors if not set(f.axes).isdisjoint(over)]
    if any(factor.is_wide for factor in inside):
        return product([*outside, summed(product(inside), over)])

    def kept(pair: tuple[int, ...]) -> Axes:
        later = union([factor for k, factor in enumerate(inside) if k not in pair])
        return tuple(a for a in union([inside[k] for k in pair]) if a not in over or a in later)

    def cost(pair: tuple[int, ...]) -> tuple[bool, int]:
        first, second = (set(inside[k].axes) for k in pair)
        return first.isdisjoint(second), len(kept(pair))

    while len(inside) > 1:
        a, b = min(combinations(range(len(inside)), 2), key=cost)
        inside[a] = _pair(inside[a], inside[b], kept((a, b)))
        del inside[b]
    return product([*outside, *(summed(factor, over) for factor in inside)])


def _pair(left: Array, right: Array, kept: Axes) -> Array:
    shared = tuple(axis for axis in left.axes if axis in right.axes)
    gone = tuple(axis for axis in union([left, right]) if axis not in kept)
    if not gone:
        return product([left, right])
    if gone != shared or len(gone) > 1 or max(len(left.axes), len(right.axes)) > 2:
        return _einsum([left, right], kept)
    rows, columns = (tuple(a for a in side.axes if a not in gone) for side in (left, right))
    return Array(f"({left.along(rows + gone)} @ {right.along(gone + columns)})", rows + columns)


def _einsum(arrays: Sequence[Array], kept: Axes) -> Array:
    letters = dict(zip(union(arrays), ascii_letters[8:], strict=False))
    *given, wanted = (
        "".join(map(letters.__getitem__, a)) for a in [*(a.axes for a in arrays), kept]
    )
    operands = ", ".join(array.code for array in arrays)
    return Array(f"np.einsum('{','.join(given)}->{wanted}', {operands})", kept)
