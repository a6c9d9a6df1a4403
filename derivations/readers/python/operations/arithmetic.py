"""Operations on each entry, with broadcasting, and the products of arrays."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any

from derivations import terms
from derivations.readers.python import tensors
from derivations.readers.python.operations import shaping
from derivations.readers.python.operations.shaping import tensor
from derivations.readers.python.subscripts import axes_in, picked, selected
from derivations.readers.python.tape import Tape, Untraceable
from derivations.readers.python.tensors import Tensor, entrywise, kind_of, of_term
from derivations.terms import Apply, Sign, Term, relate
from derivations.terms.tree import Function

Operation = Callable[..., Any]


def add(tape: Tape, left: object, right: object) -> Tensor:
    a, b = tensor(left), tensor(right)
    if a.axes == b.axes and a.written is not None and b.written is not None:
        return of_term(a.written + b.written, a.axes, kind_of(a, b))
    return entrywise(terms.add, a, b, kind=kind_of(a, b))


def negative(tape: Tape, value: object) -> Tensor:
    a = tensor(value)
    if a.written is not None:
        return of_term(-a.written, a.axes, "real" if a.kind == "real" else "whole")
    return entrywise(terms.Neg, a, kind=kind_of(a))


def subtract(tape: Tape, left: object, right: object) -> Tensor:
    return add(tape, left, negative(tape, right))


def multiply(tape: Tape, left: object, right: object) -> Tensor:
    a, b = tensor(left), tensor(right)
    if a.written is not None and b.written is not None:
        if not a.axes or not b.axes:
            factors = (a.written, b.written) if not a.axes else (b.written, a.written)
            return of_term(terms.Mul(factors), a.axes or b.axes, kind_of(a, b))
        if a.axes == b.axes:
            return of_term(terms.Hadamard(a.written, b.written), a.axes, kind_of(a, b))
    return entrywise(terms.multiply, a, b, kind=kind_of(a, b))


def divide(tape: Tape, left: object, right: object) -> Tensor:
    a, b = tensor(left), tensor(right)
    if a.written is not None and not b.axes:
        return of_term(a.written / b.term, a.axes)
    return entrywise(terms.Div, a, b)


def power(tape: Tape, left: object, right: object) -> Tensor:
    a, b = tensor(left), tensor(right)
    return entrywise(terms.Power, a, b, kind=kind_of(a, b))


def matmul(tape: Tape, left: object, right: object) -> Tensor:
    a, b = tensor(left), tensor(right)
    if not a.axes or not b.axes or a.axes[-1] != b.axes[-2:][0]:
        shapes = f"{tensors.shape_text(a.axes)} and {tensors.shape_text(b.axes)}"
        raise Untraceable(f"the shapes {shapes} have no matrix product")
    if a.written is not None and b.written is not None:
        product = terms.Mul((a.written if a.axes[1:] else a.written.T, b.written))
        is_row = not a.axes[1:] and b.axes[1:]
        return of_term(product.T if is_row else product, (*a.axes[:-1], *b.axes[1:]), kind_of(a, b))
    rows, columns = "i" * bool(a.axes[1:]), "k" * bool(b.axes[1:])
    batches = ["dcba"[4 - len(each.axes[:-2]) :] for each in (a, b)]
    inputs = [f"{batches[0]}{rows}j", f"{batches[1]}j{columns}"]
    return tensors.contracted(inputs, max(batches, key=len) + rows + columns, [a, b])


def dot(tape: Tape, left: object, right: object) -> Tensor:
    a, b = tensor(left), tensor(right)
    if b.axes[2:]:
        raise Untraceable("`dot` with more than two axes is not traced: use `@` or `einsum`")
    return (matmul if a.axes and b.axes else multiply)(tape, a, b)


def outer(tape: Tape, left: object, right: object) -> Tensor:
    a, b = shaping.as_vector(left), shaping.as_vector(right)
    return of_term(terms.Mul((a.term, b.term.T)), (*a.axes, *b.axes), kind_of(a, b))


def einsum(tape: Tape, subscripts: str, *operands: object, optimize: object = None) -> Tensor:
    given, arrow, output = subscripts.replace(" ", "").partition("->")
    if not given.replace(",", "").isalpha():
        raise Untraceable("`einsum` is traced only with a letter for each axis")
    once = "".join(sorted(c for c in given if c != "," and given.count(c) == 1))
    return tensors.contracted(given.split(","), output if arrow else once, [*map(tensor, operands)])


def tensordot(tape: Tape, left: object, right: object, axes: Any = 2) -> Tensor:
    a, b = tensor(left), tensor(right)
    if type(axes) is int:
        axes = range(-axes, 0), range(axes)
    first, second = list("abcdef"[: len(a.axes)]), list("ghijkl"[: len(b.axes)])
    for j, k in zip(axes_in(axes[0], len(first)), axes_in(axes[1], len(second)), strict=True):
        second[k] = first[j]
    kept = [letter for letter in (*first, *second) if (letter in first) != (letter in second)]
    return tensors.contracted(["".join(first), "".join(second)], "".join(kept), [a, b])


def diff(tape: Tape, value: object, *, axis: object = -1) -> Tensor:
    a = tensor(value)
    before = [slice(None)] * axes_in(axis, len(a.axes))[0]
    later, earlier = (picked(tape, a, (*before, part)) for part in (slice(1, None), slice(-1)))
    return subtract(tape, later, earlier)


def applied(function: Function) -> Operation:
    def apply(tape: Tape, value: object) -> Tensor:
        a = tensor(value)
        kind = kind_of(a) if function == "abs" else "real"
        if a.written is not None:
            return of_term(Apply(function, a.written), a.axes, kind)
        return entrywise(partial(Apply, function), a, kind=kind)

    return apply


def of_each(function: Callable[..., Term], arity: int = 1, *, is_real: bool = True) -> Operation:
    def apply(tape: Tape, *values: object) -> Tensor:
        if len(values) != arity:
            raise Untraceable(f"it is traced with {arity} argument(s), not {len(values)}")
        given = [*map(tensor, values)]
        return entrywise(function, *given, kind="real" if is_real else kind_of(*given))

    return apply


def compare(sign: Sign, tape: Tape, left: object, right: object) -> Tensor:
    def truth(a: Term, b: Term) -> Term:
        tape.comparisons[term := terms.indicator(relate(a, sign, b))] = relate(a, sign, b)
        return term

    return entrywise(truth, tensor(left), tensor(right), kind="truth")


def logic(function: Callable[..., Term], tape: Tape, *values: object) -> Tensor:
    given = [*map(tensor, values)]
    if any(each.kind != "truth" for each in given):
        raise Untraceable("`&`, `|` and `~` are traced only on comparisons")
    return entrywise(function, *given, kind="truth")


def where(tape: Tape, test: object, chosen: object, other: object) -> Tensor:
    for branch in (tensor(chosen), tensor(other)):
        # The code is defined where the branch that it drops is not, but the term is not.
        entry = branch.at(tensors.running(branch.axes))
        tape.need(*terms.conditions(relate(entry, "=", entry)))
    return selected(tensor(test), tensor(chosen), tensor(other))


maximum = of_each(terms.maximum, 2, is_real=False)
minimum = of_each(terms.minimum, 2, is_real=False)


def clip(tape: Tape, value: object, min: object = None, max: object = None) -> object:
    raised = value if min is None else maximum(tape, value, min)
    return raised if max is None else minimum(tape, raised, max)
