"""Making a tensor of a value, and moving, joining and dropping its axes."""

from __future__ import annotations

from collections.abc import Sequence

from derivations import terms
from derivations.readers.python import tensors
from derivations.readers.python.subscripts import axes_in, size_in
from derivations.readers.python.tape import Tape, Untraceable
from derivations.readers.python.tensors import Axes, Tensor, kind_of, of_term
from derivations.terms import ONE, Size, Term, relate, size_term


def tensor(value: object) -> Tensor:
    if isinstance(value, Tensor):
        return value
    if isinstance(value, int | float):
        return tensors.of_number(value)
    if isinstance(value, list | tuple) and value:
        return stack(None, value)
    raise Untraceable(f"a {type(value).__name__} is no array of real numbers")


def as_vector(value: object) -> Tensor:
    return tensors.reshaped(tensor(value), lengths(tensor(value), [-1]))


def unpacked(values: Sequence[object]) -> Sequence[object]:
    """`(n, p)` and `n, p` alike."""
    return values[0] if len(values) == 1 and isinstance(values[0], list | tuple) else values


def lengths(a: Tensor, given: Sequence[object]) -> Axes:
    """A new shape, in which −1 stands for the axis that is left over."""
    sizes = [size_in(each) for each in unpacked(given)]
    left = [size for size in a.axes if size != ONE]
    for size in sizes:
        if size in left:
            left.remove(size)
    return tuple([*left, ONE][0] if size == Size(-1) else size for size in sizes)


def squeeze(tape: Tape, value: object, axis: object = None) -> Tensor:
    a = tensor(value)
    over = axes_in(axis, len(a.axes))
    long = [a.axes[k] for k in over if not a.axes[k].at_least(Size(2)) and a.axes[k] != ONE]
    tape.provisos += [relate(size_term(size), ">", 1) for size in long]
    return tensors.reshaped(a, tuple(n for k, n in enumerate(a.axes) if n != ONE or k not in over))


def expand_dims(tape: Tape | None, value: object, axis: object) -> Tensor:
    a = tensor(value)
    [place] = axes_in(axis, len(a.axes) + 1)
    return tensors.reshaped(a, (*a.axes[:place], ONE, *a.axes[place:]))


def permute(tape: Tape, value: object, *order: object) -> Tensor:
    a, rank = tensor(value), len(tensor(value).axes)
    return tensors.permuted(a, axes_in(unpacked(order), rank) if order else range(rank)[::-1])


def swapaxes(tape: Tape, value: object, first: int, second: int) -> Tensor:
    order = list(range(len(tensor(value).axes)))
    order[first], order[second] = order[second], order[first]
    return tensors.permuted(tensor(value), order)


def concatenate(tape: Tape | None, values: Sequence[object], axis: object = 0) -> Tensor:
    parts = [*map(tensor, values)]
    rank, kind = len(parts[0].axes), kind_of(*parts)
    if any(len(part.axes) != rank for part in parts):
        raise Untraceable("arrays with different numbers of axes cannot be joined")
    blocks = tuple(part.term for part in parts)
    [along] = axes_in(axis, rank)
    whole = terms.Block((blocks,) if along else tuple((block,) for block in blocks))
    return of_term(whole, whole.shape[:rank], kind)


def stack(tape: Tape | None, values: Sequence[object], axis: object = 0) -> Tensor:
    return concatenate(tape, [expand_dims(tape, each, axis) for each in values], axis)


def with_two_axes(value: object, new_axis: int) -> Tensor:
    a = tensor(value)
    return a if a.axes[1:] else expand_dims(None, as_vector(a), new_axis)


def hstack(tape: Tape, values: Sequence[object]) -> Tensor:
    parts = [a if a.axes else as_vector(a) for a in map(tensor, values)]
    return concatenate(tape, parts, len(parts[0].axes) - 1)


def as_number(tape: Tape, value: object) -> Tensor:
    return tensors.reshaped(tensor(value), ())


def as_square(value: object) -> Term:
    a = tensor(value)
    if len(a.axes) != 2 or a.axes[0] != a.axes[1]:
        raise Untraceable(f"an array of shape {tensors.shape_text(a.axes)} is no square matrix")
    return a.term


def append(tape: Tape, first: object, second: object, axis: object = None) -> Tensor:
    if axis is None:
        return concatenate(tape, [as_vector(first), as_vector(second)])
    return concatenate(tape, [first, second], axis)


def column_stack(tape: Tape, columns: Sequence[object]) -> Tensor:
    return hstack(tape, [with_two_axes(each, 1) for each in columns])


def vstack(tape: Tape, rows: Sequence[object]) -> Tensor:
    return concatenate(tape, [with_two_axes(each, 0) for each in rows])


def row_wise(tape: Tape, values: Sequence[object]) -> Tensor:
    """Joined along the first axis, where a number is a vector of one entry."""
    return concatenate(tape, [a if a.axes else as_vector(a) for a in map(tensor, values)])
