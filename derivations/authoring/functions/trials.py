"""Running the real function on small inputs, beside the exact values of terms."""

from __future__ import annotations

import re
import sys
import traceback
import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, redirect_stdout
from dataclasses import dataclass, replace
from functools import partial
from io import StringIO
from itertools import cycle
from typing import Any

import numpy as np
from flint import arb, fmpq

from derivations.authoring.functions.specification import Function, Specification
from derivations.evaluator import Point, Truth, matrices, truth
from derivations.prover.points import Finder, PointProblem, Sweep
from derivations.prover.points.drawing import Style
from derivations.prover.points.sizes import typical_first
from derivations.readers.python.inspecting import by_name, literals, reachable_functions
from derivations.readers.python.tape import SourceLine, Tape
from derivations.readers.python.tensors import Tensor
from derivations.terms import Statement, relate

Array = Any
_BUDGET = 400_000
_UNEQUAL = ((3, 2, 4, 5), (2, 5, 3, 4), (5, 3, 2, 6), (4, 6, 7, 2))
_LONGER = 11
_LONGEST = 1100
_MOST_LITERALS = 4
_SHRINK = fmpq(3, 16)
_FAR = (-1000, 1000, -(10**9), 10**9)
_NUDGE = 4
"""In units of the last place."""
_UNSEEN_ROUNDING = 1e-3


@dataclass(frozen=True)
class TensorOptions:
    dtype: str = "float64"
    requires_grad: bool = False

    def asked_for_by(self, error: str) -> TensorOptions:
        """PyTorch neither mixes precisions nor tracks gradients unasked."""
        if re.search("dtype|scalar type", error):
            return replace(self, dtype="float32")
        return replace(self, requires_grad=True) if "not require grad" in error else self


@dataclass(frozen=True)
class Trial:
    """An input that meets the hypotheses, and what the formula gives for it."""

    point: Point
    arguments: dict[str, Array]
    expected: list[Array]
    is_mild: bool
    """Whether its numbers are small enough that no ordinary code loses many digits on them."""


@dataclass(frozen=True)
class Returned:
    results: list[Array]
    allowances: list[float]
    """How far rounding may have moved each result."""
    error: str = ""
    line: SourceLine | None = None
    left_the_range: bool = False
    options: TensorOptions | None = None
    """Of the tensors that it was given. None for NumPy's arrays."""
    raised: bool = True
    """If not, the error describes what it returned."""


class _NoArray(Exception):
    pass


def floats(point: Point, tensor: Tensor) -> Array:
    entries = [[float(arb(x)) for x in row] for row in point.value(tensor.term)]
    return np.reshape(entries, [size.value(point.sizes) for size in tensor.axes])


def with_extrema(point: Point, tape: Tape) -> Point:
    """The point, with the true value for each symbol that stands for a largest or least entry."""
    for (kind, matrix, axes), symbol in tape.extrema.items():
        entries = np.array(point.value(matrix), dtype=object)
        order = np.vectorize(lambda x: float(arb(x)))(entries) * (1 if kind == "max" else -1)
        for axis in axes:
            chosen = order.argmax(axis, keepdims=True)
            entries, order = (np.take_along_axis(each, chosen, axis) for each in (entries, order))
        point = point.moved({symbol: entries.tolist()})
    return point


class Trials:
    def __init__(self, wanted: Specification) -> None:
        self._wanted = wanted
        everything = (*wanted.results, *wanted.arguments.values())
        subjects = [relate(each.term, "=", each.term) for each in everything]
        self._problem = PointProblem(list(wanted.hypotheses), subjects)
        self._finder = Finder()

    def usual(self) -> Iterator[Trial]:
        """At unequal sizes, then at equal ones, and with each size at 1."""
        names = self._problem.size_names
        choices = [dict(zip(names, cycle(lengths))) for lengths in (*_UNEQUAL, (3,))]
        choices += [choices[0] | {name: 1} for name in names]
        found = 0
        for sizes in choices:
            for trial in self._at(sizes):
                found += 1
                yield trial
        if found < len(_UNEQUAL):
            self._finder.work.left = _BUDGET
            allowed = typical_first(self._problem, {}, self._finder.work)
            for _ in _UNEQUAL:
                if (other := self._finder.guarded(partial(next, allowed, None))) is not None:
                    yield from self._at(other)

    def unusual(self, function: Function) -> Iterator[Trial]:
        """Just past each number that the code holds, and with larger values."""
        names = self._problem.size_names
        small = dict(zip(names, cycle(_UNEQUAL[0])))
        past = sorted({k + 1 for k in literals(function) if 6 < k < _LONGEST})[:_MOST_LITERALS]
        for length in sorted({_LONGER, *past}):
            for name in names:
                yield from self._at(small | {name: length})
        for style in (Style.TYPICAL, Style.ODD, Style.EXTREME) * 2:
            yield from self._at(small, style, is_mild=False)

    def _at(
        self, sizes: Mapping[str, int], style: Style = Style.TYPICAL, *, is_mild: bool = True
    ) -> Iterator[Trial]:
        finder = self._finder
        for newton in (False, False, True):
            finder.work.left, finder.ran_out = _BUDGET, False
            point = finder.attempt(self._problem, sizes, style, Sweep(1, (style,), newton))
            if point and (trial := finder.guarded(partial(self._trial, point, is_mild))):
                yield trial
                return
            if finder.ran_out:
                return

    def _trial(self, point: Point, is_mild: bool) -> Trial | None:
        for symbol, value in list(point.values.items()) if is_mild else ():
            values = {**point.values, symbol: matrices.scale(_SHRINK, value)}
            smaller = Point(point.sizes, values, point.work)
            if self._finder.guarded(partial(self._problem.truth, smaller)) == Truth.TRUE:
                point = smaller
        if self._problem.truth(point) != Truth.TRUE:
            return None
        arguments = {
            name: int(floats(point, each)) if each.kind == "whole" else floats(point, each)
            for name, each in self._wanted.arguments.items()
        }
        expected = [floats(point, each) for each in self._wanted.results]
        is_finite = all(np.isfinite(each).all() for each in (*expected, *arguments.values()))
        return Trial(point, arguments, expected, is_mild) if is_finite else None

    def fails_far_from(self, trial: Trial, condition: Statement, tape: Tape) -> bool:
        """Whether it does once one symbol is scaled up, with the formula still defined."""
        point = trial.point

        def fails(far: Point) -> bool:
            is_false = truth(with_extrema(far, tape), condition) == Truth.FALSE
            return is_false and self._problem.truth(far) == Truth.TRUE

        for symbol in [each for each in point.values if each in condition.free]:
            for factor in _FAR:
                self._finder.work.left = _BUDGET
                values = {
                    **point.values,
                    symbol: matrices.scale(fmpq(factor), point.values[symbol]),
                }
                if self._finder.guarded(partial(fails, Point(point.sizes, values, point.work))):
                    return True
        return False

    def exact(self, trial: Trial, tensors: Sequence[Tensor], tape: Tape) -> list[Array] | None:
        """What a trace gives at the trial's input. None where it is undefined."""
        self._finder.work.left = _BUDGET

        def values() -> list[Array]:
            point = with_extrema(trial.point, tape)
            return [floats(point, each) for each in tensors]

        return self._finder.guarded(values)


def run(function: Function, arguments: Mapping[str, Array], is_torch: bool) -> Returned:
    """A second run, on inputs moved in their last digits, shows how much rounding can matter."""
    options = TensorOptions() if is_torch else None
    first = _run(function, arguments, options)
    while options and options != options.asked_for_by(first.error):
        options = options.asked_for_by(first.error)
        first = _run(function, arguments, options)
    if first.error:
        return replace(first, options=options)
    step = _NUDGE * float(np.finfo(options.dtype if options else "float64").eps)
    nudged = {
        name: each if isinstance(each, int) else each * (1 + step * (-1) ** (k + _places(each)))
        for k, (name, each) in enumerate(arguments.items())
    }
    second = _run(function, nudged, options)
    allowances = list(first.allowances)
    for k, (a, b) in enumerate(zip(first.results, second.results, strict=False)):
        if a.shape == b.shape and np.isfinite([a, b]).all():
            allowances[k] += 1000 * float(np.abs(a - b).max(initial=0))
    return replace(first, allowances=allowances, options=options)


def _places(array: Array) -> Array:
    return np.arange(array.size).reshape(array.shape)


def _run(
    function: Function, arguments: Mapping[str, Array], options: TensorOptions | None
) -> Returned:
    flags: list[str] = []
    with ExitStack() as stack:
        stack.enter_context(warnings.catch_warnings(action="ignore"))
        stack.enter_context(redirect_stdout(StringIO()))
        stack.enter_context(np.errstate(all="call", call=lambda kind, _: flags.append(kind)))
        given = {name: _copy(each, options) for name, each in arguments.items()}
        if options:
            torch = sys.modules["torch"]
            stack.callback(torch.set_default_dtype, torch.get_default_dtype())
            torch.set_default_dtype(getattr(torch, options.dtype))
        try:
            returned = by_name(function, function, given)
            results = [*map(_as_array, returned if isinstance(returned, tuple) else [returned])]
        except _NoArray as error:
            return Returned([], [], str(error), raised=False)
        except Exception as error:
            text = f"{type(error).__name__}: {error}".splitlines()[0].strip()
            return Returned([], [], text, _line(function, error), isinstance(error, OverflowError))
    allowances = [
        float(np.finfo(each.dtype if each.dtype.kind == "f" else float).eps) ** 0.4
        * float(np.abs(each[np.isfinite(each)]).max(initial=1))
        for each in results
    ]
    is_out = not {"overflow", "underflow"}.isdisjoint(flags)
    return Returned([each.astype(float) for each in results], allowances, left_the_range=is_out)


def _copy(value: Array, options: TensorOptions | None) -> object:
    if isinstance(value, int):
        return value
    if options is None:
        return np.array(value)[()]
    array = np.array(value, options.dtype)
    return sys.modules["torch"].tensor(array, requires_grad=options.requires_grad)


def _as_array(value: Any) -> Array:
    array = np.asarray(value.detach() if hasattr(value, "detach") else value)
    if array.dtype.kind not in "biuf":
        raise _NoArray(f"{' '.join(repr(value).split()):.60}, which is no array of real numbers")
    return array


def _line(function: Function, error: Exception) -> SourceLine | None:
    files = {each.__code__.co_filename for each in reachable_functions(function)}
    frames = [each for each in traceback.extract_tb(error.__traceback__) if each.filename in files]
    return SourceLine(frames[-1].filename, frames[-1].lineno or 0) if frames else None


def roughly(outcome: Returned) -> Returned:
    """With room for what no trace rules out: single precision or a finite difference inside."""
    sizes = (float(np.abs(each[np.isfinite(each)]).max(initial=0)) for each in outcome.results)
    wider = [a + _UNSEEN_ROUNDING * size for a, size in zip(outcome.allowances, sizes, strict=True)]
    return replace(outcome, allowances=wider)


def agrees(outcome: Returned, expected: Sequence[Array], sizes: Mapping[str, int]) -> bool:
    """Where a size is 1, an axis of that length may be missing."""
    if outcome.error or len(outcome.results) != len(expected):
        return False
    for got, wanted, allowance in zip(outcome.results, expected, outcome.allowances, strict=True):
        if 1 in sizes.values():
            got, wanted = got.squeeze(), wanted.squeeze()
        if got.shape != wanted.shape or not (np.abs(got - wanted) <= allowance).all():
            return False
    return True
