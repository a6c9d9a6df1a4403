"""Sums, moments, norms and extremes along axes, and softmax."""

from __future__ import annotations

from functools import partial
from typing import Any

from derivations import terms
from derivations.readers.python import tensors
from derivations.readers.python.operations import shaping
from derivations.readers.python.operations.arithmetic import (
    applied,
    divide,
    matmul,
    maximum,
    minimum,
    multiply,
    outer,
    power,
    subtract,
)
from derivations.readers.python.operations.linear_algebra import diagonal
from derivations.readers.python.operations.shaping import tensor
from derivations.readers.python.subscripts import axes_in
from derivations.readers.python.tape import UNKNOWN, Extreme, Extremum, Tape, Untraceable
from derivations.readers.python.tensors import Tensor, entrywise, of_term
from derivations.terms import ONE, Apply, relate, size_term


def reduced(
    binder: type[terms.Binder],
    tape: Tape,
    value: object,
    axis: object = None,
    *,
    keepdims: bool = False,
) -> Tensor:
    a = tensor(value)
    return tensors.reduced(binder, a, axes_in(axis, len(a.axes)), keepdims)


summed = partial(reduced, terms.Sum)


def _count(a: Tensor, axis: object) -> Tensor:
    return tensors.count([a.axes[k] for k in axes_in(axis, len(a.axes))])


def mean(tape: Tape, value: object, axis: object = None, *, keepdims: bool = False) -> Tensor:
    return divide(tape, summed(tape, value, axis, keepdims=keepdims), _count(tensor(value), axis))


def average(tape: Tape, value: object, axis: object = None, weights: object = None) -> Tensor:
    if weights is None:
        return mean(tape, value, axis)
    a, w = tensor(value), tensor(weights)
    if a.axes != w.axes:
        [along] = axes_in(axis, len(a.axes))
        w = tensors.reshaped(w, tuple(n if k == along else ONE for k, n in enumerate(a.axes)))
    return divide(tape, summed(tape, multiply(tape, a, w), axis), summed(tape, w, axis))


def var(
    tape: Tape, value: object, axis: object = None, *, keepdims: bool = False, ddof: object = None
) -> Tensor:
    deviations = subtract(tape, value, mean(tape, value, axis, keepdims=True))
    lost = int(tape.is_torch) if ddof is None else ddof
    count = _freedom(tape, _count(tensor(value), axis), lost)
    return divide(tape, summed(tape, power(tape, deviations, 2), axis, keepdims=keepdims), count)


def _freedom(tape: Tape, count: Tensor, lost: object) -> Tensor:
    if not isinstance(lost, int):
        raise Untraceable("`ddof` must be a whole number")
    if lost:
        count = subtract(tape, count, int(lost))
        # Both libraries count no fewer than 0 degrees of freedom.
        tape.provisos.append(relate(count.term, ">", 0))
    return count


def norm(
    tape: Tape, value: object, ord: object = None, axis: object = None, *, keepdims: bool = False
) -> Tensor:
    a = tensor(value)
    is_of_vectors = len(axes_in(axis, len(a.axes))) == 1
    if ord == 1 and is_of_vectors:
        return summed(tape, applied("abs")(tape, a), axis, keepdims=keepdims)
    if ord not in (None, "fro", *[2] * is_of_vectors):
        raise Untraceable(f"the norm of order {ord} is not traced here")
    if axis is None and not keepdims:
        return of_term(terms.Norm(a.term), ())
    return entrywise(
        partial(Apply, "sqrt"), summed(tape, power(tape, a, 2), axis, keepdims=keepdims)
    )


def extreme(
    kind: Extreme, tape: Tape, value: object, axis: object = None, *, keepdims: bool = False
) -> Tensor:
    a = tensor(value)
    over = tuple(sorted(axes_in(axis, len(a.axes))))
    axes = tuple(ONE if k in over else size for k, size in enumerate(a.axes))
    name = rf"\{kind}_{{{len(tape.extrema) + 1}}}"
    stand_in = terms.Symbol(name, ((*axes, ONE)[0], (*axes, ONE, ONE)[1]))
    found = of_term(tape.extrema.setdefault(Extremum(kind, a.term, over), stand_in), axes, a.kind)
    kept = tuple(size for k, size in enumerate(axes) if keepdims or k not in over)
    return tensors.reshaped(found, kept)


class Ranked(tuple[Any, ...]):
    """What PyTorch's `max` along an axis gives. The places are not traced."""

    @property
    def values(self) -> Any:
        return self[0]


def max_or_min(kind: Extreme, tape: Tape, value: object, axis: object = None, **more: Any) -> Any:
    if tape.is_torch and isinstance(axis, Tensor):
        return (maximum if kind == "max" else minimum)(tape, value, axis, **more)
    found = extreme(kind, tape, value, axis, **more)
    return Ranked((found, UNKNOWN)) if tape.is_torch and axis is not None else found


def logsumexp(tape: Tape, value: object, axis: object = None, *, keepdims: bool = False) -> Any:
    return applied("log")(tape, summed(tape, applied("exp")(tape, value), axis, keepdims=keepdims))


def _softmax_axis(tape: Tape, value: object, axis: object) -> object:
    if tape.is_torch and axis is None and tensor(value).axes[1:]:
        raise Untraceable("give `softmax` its `dim`")
    return axis


def softmax(tape: Tape, value: object, axis: object = None) -> Tensor:
    powers = applied("exp")(tape, value)
    return divide(
        tape, powers, summed(tape, powers, _softmax_axis(tape, value, axis), keepdims=True)
    )


def log_softmax(tape: Tape, value: object, axis: object = None) -> Tensor:
    along = _softmax_axis(tape, value, axis)
    return subtract(tape, value, logsumexp(tape, value, along, keepdims=True))


def cov(
    tape: Tape,
    value: object,
    y: object = None,
    *,
    rowvar: bool = True,
    bias: bool = False,
    ddof: object = None,
) -> Tensor:
    a = tensor(value)
    if y is not None:
        if len(a.axes) != 1 or a.axes != tensor(y).axes:
            raise Untraceable("two samples are traced only as vectors of one length")
        a, rowvar = shaping.vstack(tape, [a, y]), True
    lost = int(not bias) if ddof is None else ddof
    if len(a.axes) == 1:
        return var(tape, a, ddof=lost)
    data = shaping.permute(tape, a) if rowvar else a
    if not rowvar:
        # Some versions of NumPy take a single row for one variable.
        tape.provisos.append(relate(size_term(a.axes[0]), ">", 1))
    centred = subtract(tape, data, mean(tape, data, 0))
    products = matmul(tape, shaping.permute(tape, centred), centred)
    return shaping.squeeze(tape, divide(tape, products, _freedom(tape, _count(data, 0), lost)))


def corrcoef(tape: Tape, *samples: object, rowvar: bool = True) -> Tensor:
    moments = cov(tape, *samples, rowvar=rowvar)
    spread = applied("sqrt")(tape, diagonal(tape, moments))
    return divide(tape, moments, outer(tape, spread, spread))
