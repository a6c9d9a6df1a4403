"""Immutable arrays of symbolic size with any number of axes, known entry by entry."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from typing import Literal

from derivations import terms
from derivations.readers.python.tape import Untraceable
from derivations.terms import ONE, SCALAR, Index, Size, Term, as_term, size_term

Axes = tuple[Size, ...]
Places = Sequence[Term]
"""A subscript for each axis, counted from 1."""
Kind = Literal["real", "whole", "truth"]

FIRST = as_term(1)
_LARGEST_DENOMINATOR = 10**6


@dataclass(frozen=True)
class Tensor:
    axes: Axes
    at: Callable[[Places], Term]
    written: Term | None = None
    """As one matrix, with a 1-D array as a column, if it has at most two axes and is not empty."""
    kind: Kind = "real"

    @property
    def term(self) -> Term:
        if self.written is None:
            raise Untraceable(f"an array of shape {shape_text(self.axes)} is no vector or matrix")
        return self.written


def shape_text(axes: Sequence[object]) -> str:
    return f"({', '.join(map(str, axes))}{',' * (len(axes) == 1)})"


def of_term(term: Term, axes: Axes, kind: Kind = "real") -> Tensor:
    def at(places: Places) -> Term:
        given = [*places, None, None]
        row, column = (None if size == ONE else given[k] for k, size in enumerate(term.shape))
        return term if term.shape == SCALAR else terms.Entry(term, row, column)

    if term.shape != (*axes, ONE, ONE)[:2]:
        raise Untraceable(f"{terms.describe(term.shape)} is no array of shape {shape_text(axes)}")
    return Tensor(axes, at, term, kind)


def of_entries(axes: Axes, at: Callable[[Places], Term], kind: Kind = "real") -> Tensor:
    if len(axes) > 2 or not all(size.at_least(ONE) for size in axes):
        return Tensor(axes, at, None, kind)
    places = running(axes)
    row, column = [*places, FIRST, FIRST][:2]
    term = at(places)
    if isinstance(column, Index):
        term = terms.Transpose(terms.Stack(column, term))
    return of_term(terms.Stack(row, term) if isinstance(row, Index) else term, axes, kind)


def of_number(number: float) -> Tensor:
    """A float is the simple fraction or the decimal that rounds to it, or else π or e."""
    if isinstance(number, int):
        return of_term(as_term(int(number)), (), "truth" if isinstance(number, bool) else "whole")
    if not math.isfinite(number):
        raise Untraceable(f"{number} is no real number")
    if number in (math.pi, math.e):
        return of_term(terms.Constant("pi" if number == math.pi else "e"), ())
    simple = Fraction(number).limit_denominator(_LARGEST_DENOMINATOR)
    return of_term(as_term(simple if float(simple) == number else Fraction(str(number))), ())


def running(sizes: Sequence[Size], avoiding: Places = ()) -> list[Term]:
    """A new index for each size."""
    places: list[Term] = []
    for size in sizes:
        fresh = terms.fresh_index(Index("i", size), *avoiding, *places)
        places.append(FIRST if size == ONE else fresh)
    return places


def bound(binder: type[terms.Binder], places: Places, body: Term) -> Term:
    for place in reversed(places):
        body = binder(place, body) if isinstance(place, Index) else body
    return body


def broadcast_axes(*tensors: Tensor) -> Axes:
    axes = []
    for back in range(-max(len(each.axes) for each in tensors), 0):
        sizes = {each.axes[back] for each in tensors if len(each.axes) >= -back} - {ONE}
        if len(sizes) > 1:
            shapes = " and ".join(shape_text(each.axes) for each in tensors)
            raise Untraceable(f"the shapes {shapes} do not broadcast")
        axes.append(sizes.pop() if sizes else ONE)
    return tuple(axes)


def entrywise(function: Callable[..., Term], *tensors: Tensor, kind: Kind = "real") -> Tensor:
    def entry(tensor: Tensor, places: Places) -> Term:
        own = zip(tensor.axes, places[len(places) - len(tensor.axes) :], strict=True)
        return tensor.at([FIRST if size == ONE else place for size, place in own])

    return of_entries(
        broadcast_axes(*tensors), lambda at: function(*(entry(each, at) for each in tensors)), kind
    )


def reduced(
    binder: type[terms.Binder], tensor: Tensor, over: Sequence[int], keepdims: bool
) -> Tensor:
    kept = [k for k in range(len(tensor.axes)) if keepdims or k not in over]

    def at(places: Places) -> Term:
        inner = running([tensor.axes[k] for k in over], places)
        chosen = dict(zip(kept, places, strict=True)) | dict(zip(over, inner, strict=True))
        return bound(binder, inner, tensor.at([chosen[k] for k in sorted(chosen)]))

    axes = tuple(ONE if k in over else tensor.axes[k] for k in kept)
    return of_entries(axes, at, "real" if tensor.kind == "real" else "whole")


def count(sizes: Sequence[Size]) -> Tensor:
    factors = tuple(size_term(size) for size in sizes if size != ONE) or (FIRST,)
    return of_term(terms.Mul(factors) if factors[1:] else factors[0], (), "whole")


def permuted(tensor: Tensor, order: Sequence[int]) -> Tensor:
    if sorted(order) != list(range(len(tensor.axes))):
        raise Untraceable(f"{tuple(order)} is no order of {len(tensor.axes)} axes")
    axes = tuple(tensor.axes[k] for k in order)
    if list(order) == sorted(order):
        return tensor
    if tensor.written is not None:
        return of_term(terms.Transpose(tensor.written), axes, tensor.kind)
    back = [list(order).index(k) for k in range(len(order))]
    return of_entries(axes, lambda at: tensor.at([at[k] for k in back]), tensor.kind)


def reshaped(tensor: Tensor, axes: Axes) -> Tensor:
    """Only axes of length 1 may come and go."""
    if [size for size in axes if size != ONE] != [size for size in tensor.axes if size != ONE]:
        shapes = f"{shape_text(tensor.axes)} to {shape_text(axes)}"
        raise Untraceable(f"reshaping {shapes} mixes the axes")
    if tensor.written is not None and len(axes) <= 2:
        is_turned = tensor.written.shape != (*axes, ONE, ONE)[:2]
        return of_term(tensor.written.T if is_turned else tensor.written, axes, tensor.kind)

    def at(places: Places) -> Term:
        long = (place for place, size in zip(places, axes, strict=True) if size != ONE)
        return tensor.at([FIRST if size == ONE else next(long) for size in tensor.axes])

    return of_entries(axes, at, tensor.kind)


def contracted(inputs: Sequence[str], output: str, tensors: Sequence[Tensor]) -> Tensor:
    """Einstein's sum: each letter that the output lacks is summed over."""
    sizes: dict[str, Size] = {}
    for letters, tensor in zip(inputs, tensors, strict=True):
        for letter, size in zip(letters, tensor.axes, strict=True):
            if sizes.setdefault(letter, size) != size:
                raise Untraceable(f"an axis of length {size} meets one of length {sizes[letter]}")
    summed = [letter for letter in sizes if letter not in output]

    def at(places: Places) -> Term:
        inner = running([sizes[letter] for letter in summed], places)
        chosen = dict(zip([*output, *summed], [*places, *inner], strict=True))
        pairs = zip(inputs, tensors, strict=True)
        factors = tuple(tensor.at([chosen[c] for c in letters]) for letters, tensor in pairs)
        return bound(terms.Sum, inner, terms.Mul(factors) if factors[1:] else factors[0])

    return of_entries(tuple(sizes[letter] for letter in output), at, kind_of(*tensors))


def kind_of(*tensors: Tensor) -> Kind:
    """That of a sum or a product. Between truth values those are `or` and `and`."""
    kinds = {tensor.kind for tensor in tensors}
    if kinds == {"truth"}:
        raise Untraceable("arithmetic between truth values is logic: convert one to a float")
    return "real" if "real" in kinds else "whole"


def delta(size: Size, row: Term, column: Term) -> Term:
    return FIRST if size == ONE else terms.Entry(terms.Identity(size), row, column)


@lru_cache(maxsize=1024)
def plainly(term: Term) -> Term:
    """For people to read: each entry of what is built entry by entry, written out."""
    if not isinstance(term, terms.Entry) or term.shape != SCALAR:
        return terms.map_children(term, plainly)
    whole, row, column = term.matrix, term.row, term.column

    def entry(part: Term) -> Term:
        return plainly(part if part.shape == SCALAR else terms.Entry(part, row, column))

    match whole:
        case terms.Stack(index, body) if row is not None:
            inner = terms.substitute(body, {index: row})
            return plainly(inner if inner.shape == SCALAR else terms.Entry(inner, None, column))
        case terms.Transpose(matrix):
            return plainly(terms.Entry(matrix, column, row))
        case terms.Hadamard(left, right):
            return entry(left) * entry(right)
        case terms.Add() | terms.Neg() | terms.Apply() | terms.Div():
            return terms.map_children(whole, entry)
    return terms.map_children(term, plainly)
