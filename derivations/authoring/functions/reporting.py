"""What became of a function, in words, with its input as code to paste."""

from __future__ import annotations

import linecache
import os
from collections.abc import Sequence
from contextlib import suppress

import numpy as np

from derivations.authoring.functions.specification import Function
from derivations.authoring.functions.trials import Array, Returned, TensorOptions, Trial
from derivations.checker.report import counted
from derivations.prover.verdict import Counterexample, Value
from derivations.readers.python.tape import SourceLine

_MOST_SIZES = 6


class FailingInput(Counterexample):
    """The function's result is on the left, and the formula's value on the right."""

    def __str__(self) -> str:
        wanted = _flat(self.right)
        if not self.left:
            return f"there the formula gives {wanted}"
        return f"there the function gives {_flat(self.left)}, and the formula {wanted}"


def _flat(value: Value) -> str:
    if isinstance(value, str):
        return value
    parts = [*map(_flat, value)]
    return f"[{', '.join(parts if len(parts) <= _MOST_SIZES else [*parts[:3], '…'])}]"


def _value(array: Array) -> Value:
    text: Value = np.vectorize(lambda x: f"{x:.8g}", otypes=[object])(array).tolist()
    return text


def failing_input(trial: Trial, outcome: Returned, place: int) -> FailingInput:
    values: dict[str, Value] = {name: str(length) for name, length in trial.point.sizes.items()}
    values |= {name: _value(each) for name, each in trial.arguments.items()}
    got = _value(outcome.results[place]) if outcome.results[place:] else ""
    return FailingInput(values, got, _value(trial.expected[place]))


def name_of(function: Function) -> str:
    name = getattr(function, "__name__", "")
    return name if name.isidentifier() else "function"


def fault(outcome: Returned, trial: Trial, place: int) -> str:
    if outcome.error:
        return (
            f"it {'raises' if outcome.raised else 'returns'} {outcome.error}{where(outcome.line)}"
        )
    if len(outcome.results) != len(trial.expected):
        return f"it returns {counted(len(outcome.results), 'result')}, not {len(trial.expected)}"
    subject = f"result {place + 1}" if trial.expected[1:] else "its result"
    got, wanted = outcome.results[place].shape, trial.expected[place].shape
    if got != wanted:
        return f"{subject} has the shape {got}, not {wanted}"
    return f"{subject} differs from the formula"


def where(line: SourceLine | None) -> str:
    if line is None:
        return ""
    file = line.file
    with suppress(ValueError):
        file = min(file, os.path.relpath(file), key=len)
    source = linecache.getline(line.file, line.number).strip()
    return f"\n  in {file}, line {line.number}" + (f":\n    {source}" if source else "")


def call_to_paste(function: Function, trial: Trial, options: TensorOptions | None) -> str:
    def code(value: Array) -> str:
        text = repr(np.asarray(value).tolist())
        if options and not isinstance(value, int):
            tracked = ", requires_grad=True" * options.requires_grad
            return f"torch.tensor({text}, dtype=torch.{options.dtype}{tracked})"
        return f"np.array({text})" if np.ndim(value) else text

    lines = [f"{name} = {code(value)}" for name, value in trial.arguments.items()]
    lines.append(f"{name_of(function)}({', '.join(f'{name}={name}' for name in trial.arguments)})")
    return "\n  on this input:" + "".join(f"\n    {line}" for line in lines)


def agreement(trials: Sequence[Trial]) -> str:
    if not trials:
        return "no input was found on which to compare it with the formula"
    choices = dict.fromkeys(tuple(trial.point.sizes.values()) for trial in trials)
    words = f"it agrees with the formula on {counted(len(trials), 'input')}"
    if not (names := trials[0].point.sizes):
        return words
    listed = [", ".join(map(str, sizes)) for sizes in choices]
    if len(names) == 1:
        return f"{words}, with {', '.join(names)} = {', '.join(listed)}"
    return f"{words}, with ({', '.join(names)}) = ({'), ('.join(listed)})"
