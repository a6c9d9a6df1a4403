"""Reading and writing the parts of an array that subscripts and slices pick."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce
from itertools import pairwise
from operator import sub
from typing import Any

from derivations import terms
from derivations.readers.python import tensors
from derivations.readers.python.tape import Tape, Untraceable
from derivations.readers.python.tensors import FIRST, Places, Tensor
from derivations.terms import NONE, ONE, Size, Term, relate, size_term

_MOST_LEFT_OUT = 4


@dataclass(frozen=True, eq=False)
class MainDiagonal:
    """The subscript that `diag_indices` gives."""

    length: Size

    def of(self, tensor: Tensor) -> Tensor:
        if tensor.axes != (self.length, self.length):
            raise Untraceable("only the whole diagonal of a square matrix is traced")
        return tensors.of_term(terms.Diag(tensor.term), (self.length,), tensor.kind)

    def replaced(self, tensor: Tensor, value: Tensor) -> Tensor:
        old = self.of(tensor)
        if value.axes not in ((), old.axes):
            raise Untraceable("the value does not fit the diagonal")
        change = tensors.entrywise(lambda before, after: after - before, old, value)
        return tensors.of_term(tensor.term + terms.Diag(change.term), tensor.axes)


def size_in(value: object) -> Size:
    is_whole = isinstance(value, Tensor) and not value.axes and value.kind == "whole"
    if type(value) is int:
        return Size(value)
    if isinstance(value, Tensor) and is_whole and (size := terms.size_of(value.term)) is not None:
        return size
    raise Untraceable("a length or a subscript must be a whole number, or a sum of sizes")


def _require_order(tape: Tape, *sizes: Size) -> None:
    for low, high in pairwise(sizes):
        if not high.at_least(low):
            tape.need(relate(size_term(high), ">=", size_term(low)))


def _offset(value: object, length: Size) -> Size:
    """From the front. A negative subscript counts from the back."""
    size = size_in(value)
    return length.plus(size) if Size(-1).at_least(size) else size


def _spelled_out(key: object, rank: int) -> list[object]:
    keys = list(key) if isinstance(key, tuple) else [key]
    missing = rank - sum(each is not None and each is not Ellipsis for each in keys)
    dots = [k for k, each in enumerate(keys) if each is Ellipsis] or [len(keys)]
    if missing < 0 or dots[1:]:
        raise Untraceable(f"there are too many subscripts for {rank} axes")
    return [*keys[: dots[0]], *[slice(None)] * missing, *keys[dots[0] + 1 :]]


def _span(tape: Tape, key: object, length: Size) -> tuple[Size, Size | None]:
    """How many entries are passed over, and how many are taken: None for a plain subscript."""
    if not isinstance(key, slice):
        start = _offset(key, length)
        _require_order(tape, NONE, start, length.minus(ONE))
        return start, None
    if key.step is not None:
        raise Untraceable("a slice with a step is not traced")
    start = NONE if key.start is None else _offset(key.start, length)
    stop = length if key.stop is None else _offset(key.stop, length)
    # Python clips a slice that does not fit, where a term would be undefined.
    _require_order(tape, NONE, start, stop, length)
    return start, stop.minus(start)


def _shifted(place: Term | None, start: Size) -> Term:
    if place is None or place == FIRST:
        return size_term(start.plus(ONE))
    return place if start == NONE else place + size_term(start)


def picked(tape: Tape, tensor: Tensor, key: object) -> Tensor:
    if isinstance(key, MainDiagonal):
        return key.of(tensor)
    lengths = iter(tensor.axes)
    keys = _spelled_out(key, len(tensor.axes))
    spans = [(None, ONE) if each is None else _span(tape, each, next(lengths)) for each in keys]
    axes = tuple(length for _, length in spans if length is not None)
    own = [span for span in spans if span[0] is not None]
    if own == [(NONE, length) for length in tensor.axes]:
        return tensors.reshaped(tensor, axes)

    def at(places: Places) -> Term:
        given = iter(places)
        pairs = [(start, None if length is None else next(given)) for start, length in spans]
        return tensor.at([_shifted(place, start) for start, place in pairs if start is not None])

    return tensors.of_entries(axes, at, tensor.kind)


def selected(test: Tensor, chosen: Tensor, other: Tensor) -> Tensor:
    if test.kind != "truth":
        raise Untraceable("a choice must rest on a comparison")
    kind = tensors.kind_of(chosen, other)
    return tensors.entrywise(lambda c, a, b: c * a + (1 - c) * b, test, chosen, other, kind=kind)


def _is_within(length: Size, place: Term, start: Size, taken: Size | None) -> Term:
    """1 at the places that a span takes, and 0 at the others."""
    if taken is None:
        return tensors.delta(length, place, _shifted(None, start))
    after = length.minus(start).minus(taken)
    if start.parts or after.parts or start.constant + after.constant > _MOST_LEFT_OUT:
        raise Untraceable("a slice is written to only if it leaves out a few entries at the ends")
    left_out = [Size(k + 1) for k in range(start.constant)]
    left_out += [length.minus(Size(k)) for k in range(after.constant)]
    return reduce(sub, (tensors.delta(length, place, size_term(k)) for k in left_out), FIRST)


def overwritten(tape: Tape, tensor: Tensor, key: object, value: Tensor) -> Tensor:
    """After `tensor[key] = value`, for a mask, the diagonal, single places and slices."""
    if isinstance(key, MainDiagonal):
        return key.replaced(tensor, value)
    if isinstance(key, Tensor) and key.kind == "truth":
        if key.axes != tensor.axes or value.axes:
            raise Untraceable("through a mask, only one number can be put in an array of its shape")
        return selected(key, value, tensor)
    keys = _spelled_out(key, len(tensor.axes))
    spans = [_span(tape, each, length) for each, length in zip(keys, tensor.axes, strict=True)]
    part = picked(tape, tensor, key)
    if tensors.broadcast_axes(part, value) != part.axes:
        raise Untraceable("the value does not fit the place that it is written to")
    spread = tensors.entrywise(lambda _, new: new, part, value)
    if part.axes == tensor.axes:
        return spread

    def at(places: Places) -> Term:
        rows = list(zip(tensor.axes, places, spans, strict=True))
        hits = [_is_within(n, i, k, taken) for n, i, (k, taken) in rows if taken != n]
        inner = [i if k == NONE else i - size_term(k) for _, i, (k, taken) in rows if taken]
        change = spread.at(inner) - tensor.at(places)
        return tensor.at(places) + terms.Mul((*hits, change))

    return tensors.of_entries(tensor.axes, at)


def axes_in(axis: object, rank: int) -> list[int]:
    """The axes that an `axis=` names."""
    listed: Any = axis if isinstance(axis, Sequence) else range(rank) if axis is None else [axis]
    if axis in ((), []) or not all(type(k) is int and -rank <= k < rank for k in listed):
        raise Untraceable(f"axis={axis} names no axes of an array that has {rank}")
    return [k % rank for k in listed]
