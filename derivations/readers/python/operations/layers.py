"""The layers and losses of `torch.nn.functional`."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from derivations.readers.python.operations import reductions, shaping
from derivations.readers.python.operations.arithmetic import (
    Operation,
    add,
    applied,
    divide,
    matmul,
    multiply,
    negative,
    subtract,
)
from derivations.readers.python.operations.shaping import tensor
from derivations.readers.python.subscripts import size_in
from derivations.readers.python.tape import Tape, Untraceable
from derivations.readers.python.tensors import Tensor


def linear(tape: Tape, value: object, weight: object, bias: object = None) -> Tensor:
    product = matmul(tape, value, shaping.permute(tape, weight))
    return product if bias is None else add(tape, product, bias)


def layer_norm(
    tape: Tape,
    value: object,
    normalized_shape: Sequence[object],
    weight: object = None,
    bias: object = None,
    eps: object = 1e-5,
) -> Tensor:
    axes = tuple(map(size_in, normalized_shape))
    if axes != tensor(value).axes[-len(axes) :]:
        raise Untraceable("`layer_norm` must be given the lengths of the last axes")
    over = range(-len(axes), 0)
    spread = add(tape, reductions.var(tape, value, over, keepdims=True, ddof=0), eps)
    centred = subtract(tape, value, reductions.mean(tape, value, over, keepdims=True))
    scores = divide(tape, centred, applied("sqrt")(tape, spread))
    scaled = scores if weight is None else multiply(tape, scores, weight)
    return scaled if bias is None else add(tape, scaled, bias)


def loss(losses: Operation) -> Operation:
    def apply(tape: Tape, value: object, target: object, *, reduction: str = "mean") -> Any:
        each = losses(tape, value, target)
        if reduction == "none":
            return each
        if reduction not in ("mean", "sum"):
            raise Untraceable(f"reduction={reduction!r} is not traced")
        return (reductions.mean if reduction == "mean" else reductions.summed)(tape, each)

    return apply


def cross_entropies(tape: Tape, logits: object, target: object) -> Tensor:
    a, b = tensor(logits), tensor(target)
    if a.axes != b.axes or b.kind != "real" or a.axes[2:]:
        raise Untraceable("`cross_entropy` is traced only with a probability for each class")
    return negative(
        tape,
        reductions.summed(tape, multiply(tape, b, reductions.log_softmax(tape, a, -1)), -1),
    )
