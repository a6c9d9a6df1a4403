"""New arrays: filled, converted, copied and repeated."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from derivations import terms
from derivations.readers.python import tensors
from derivations.readers.python.operations import shaping
from derivations.readers.python.operations.arithmetic import multiply
from derivations.readers.python.operations.shaping import tensor
from derivations.readers.python.subscripts import axes_in, size_in
from derivations.readers.python.tape import Tape, Untraceable
from derivations.readers.python.tensors import Tensor, entrywise, of_term
from derivations.terms import ONE, as_term, relate, size_term


def real_type(value: Any) -> Any:
    """Stands for `float`, `np.float64` and their like, as a type and as a conversion."""
    return value.astype(real_type).item() if hasattr(value, "astype") else float(value)


def _require_real(**options: object) -> None:
    for name, value in options.items():
        if name not in ("dtype", "device") or not (value is None or value is real_type):
            raise Untraceable(f"this `{name}` is not traced")


def filled(entry: Any, tape: Tape, *shape: object, **options: object) -> Tensor:
    _require_real(**options)
    axes = tuple(map(size_in, shaping.unpacked(shape)))
    tape.need(*(relate(size_term(n), ">=", 0) for n in axes if not n.at_least(terms.NONE)))
    if 0 < len(axes) <= 2 and all(size.at_least(ONE) for size in axes):
        return of_term(terms.Filled(entry, (axes[0], (*axes, ONE)[1])), axes)
    return tensors.of_entries(axes, lambda at: as_term(entry))


def filled_like(entry: Any, tape: Tape, value: object, **options: object) -> Tensor:
    a = tensor(value)
    made = filled(entry, tape, [tensors.count([size]) for size in a.axes], **options)
    return made if options.get("dtype") else replace(made, kind=a.kind)


def eye(tape: Tape, length: object, **options: object) -> Tensor:
    _require_real(**options)
    return of_term(terms.Identity(size := size_in(length)), (size, size))


def converted(tape: Tape, value: object, dtype: object = None, **options: object) -> Tensor:
    _require_real(dtype=dtype, **options)
    return tensor(value) if dtype is None else replace(tensor(value), kind="real")


def copied(tape: Tape, *values: object, copy: object = True, **options: object) -> Tensor:
    if copy is not True:
        raise Untraceable("this `copy` is not traced")
    return converted(tape, *values, **options)


def full(tape: Tape, shape: object, fill_value: object, **options: object) -> Tensor:
    entry = tensor(fill_value)
    made = multiply(tape, filled(1, tape, shape, **options), shaping.as_number(tape, entry))
    return made if options.get("dtype") else replace(made, kind=entry.kind)


def tile(tape: Tape, value: object, *reps: object) -> Tensor:
    a, counts = tensor(value), filled(1, tape, *reps)
    if any(ONE not in pair for pair in zip(a.axes[::-1], counts.axes[::-1], strict=False)):
        raise Untraceable("only an axis of length 1 is traced when it is repeated")
    return entrywise(lambda entry, _: entry, a, counts, kind=a.kind)


def repeat(tape: Tape, value: object, *counts: object, axis: object = None) -> Tensor:
    if tape.is_torch:
        return tile(tape, value, *counts)
    rank = len(tensor(value).axes)
    [along] = axes_in(counts[1] if counts[1:] else axis, rank)
    return tile(tape, value, [counts[0] if k == along else 1 for k in range(rank)])
