"""A function and the terms of its arguments in; the terms of its results out."""

from __future__ import annotations

import traceback
from collections.abc import Callable, Mapping
from dataclasses import dataclass

from derivations.readers.python.arrays import TracedArray, number, unwrapped
from derivations.readers.python.inspecting import by_name
from derivations.readers.python.isolating import Isolation
from derivations.readers.python.operations.shaping import tensor
from derivations.readers.python.tape import TRACED, SourceLine, Tape, Untraceable
from derivations.readers.python.tensors import Tensor


@dataclass(frozen=True)
class Untraced:
    cause: str
    line: SourceLine | None


def trace(
    function: Callable[..., object], arguments: Mapping[str, Tensor], tape: Tape
) -> list[Tensor] | Untraced:
    """One tensor for each result. The arguments are given by name."""
    given = {
        name: number(tape, value) if value.kind == "whole" else TracedArray(tape, value)
        for name, value in arguments.items()
    }
    try:
        result = unwrapped(by_name(function, Isolation(tape).of(function), given))
        results = [*map(tensor, result if isinstance(result, tuple) else [result])]
        return [Tensor(each.axes, each.at, each.term) for each in results]
    except Exception as error:
        lines = [
            SourceLine(frame.f_code.co_filename, line)
            for frame, line in traceback.walk_tb(error.__traceback__)
            if TRACED in frame.f_globals
        ]
        return Untraced(_cause(error), lines[-1] if lines else None)


def _cause(error: Exception) -> str:
    if isinstance(error, NameError):
        return f"`{error.name}` is not traced"
    return str(error) if isinstance(error, Untraceable) else f"{type(error).__name__}: {error}"
