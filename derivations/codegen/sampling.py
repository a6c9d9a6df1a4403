"""Generated data that satisfy a derivation's hypotheses."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from itertools import count
from typing import Any

import numpy as np

from derivations.codegen import inputs
from derivations.codegen.conditions import testable, truth_code
from derivations.codegen.inputs import Datum, arrays_in
from derivations.codegen.module import module_text, reserved
from derivations.codegen.scope import FunctionBody
from derivations.codegen.solver import loaded
from derivations.codegen.vectorising import Vectoriser
from derivations.codegen.writing import sides
from derivations.record.steps import Objective
from derivations.terms import Statement

Sample = tuple[dict[str, int], dict[Datum, Any]]
"""The sizes, and the arrays."""

ROWS = 24
SEED = 0


def compiled(
    symbols: Sequence[Datum], sizes: Sequence[str], code: Callable[[Vectoriser], str]
) -> Callable[[Sample], Any]:
    """A function that runs the code on a sample."""
    scope = FunctionBody(reserved())
    scope.sizes = {name: scope.fresh("size") for name in sizes}
    scope.symbols = {symbol: scope.fresh("array") for symbol in symbols}
    scope.lines.append(f"return {code(Vectoriser(scope))}")
    parameters = ", ".join([*scope.sizes.values(), *scope.symbols.values()])
    run = loaded(module_text([], "\n".join([f"def solve({parameters}):", *scope.body()])))
    return lambda sample: run(*(sample[0][n] for n in sizes), *(sample[1][s] for s in symbols))


def samples(
    symbols: Sequence[Datum], objective: Objective, conditions: Sequence[Statement]
) -> Iterator[Sample]:
    """Each symbol meets the conditions on it alone, if some kind of array does."""
    random = np.random.default_rng(SEED)
    names = inputs.size_names(
        objective.loss, *symbols, *sides([*objective.constraints, *conditions])
    )
    tests = {symbol: _test(symbol, names, conditions) for symbol in symbols}
    for attempt in count():
        sizes = _sizes(names, objective)
        if attempt % 3 == 2:
            small = inputs.size_names(*objective.unknowns)
            sizes = {
                n: int(random.choice([2, 3] if n in small else [2, 3, 5, ROWS])) for n in names
            }
        arrays: dict[Datum, Any] = {}
        for symbol in symbols:
            shape = tuple(max(size.value(sizes), 1) for size in inputs.extent(symbol))
            kinds = _kinds(random, shape)
            # First as general as may be, then positive, as counts and shares are, then anyhow.
            order = (
                random.permutation(len(kinds)) if attempt > 3 else range(attempt % 2, len(kinds))
            )
            fitting = (kinds[k] for k in order if tests[symbol]((sizes, {symbol: kinds[k]})))
            arrays[symbol] = next(fitting, kinds[0])
        yield sizes, arrays


def _sizes(names: Sequence[str], objective: Objective) -> dict[str, int]:
    """Many samples, few unknowns, and fewer constraints."""
    sizes = dict.fromkeys(names, ROWS)
    for constraint in objective.constraints:
        sizes |= {name: 2 for size in constraint.left.shape for name, _ in size.parts}
    for k, name in enumerate(inputs.size_names(*objective.unknowns)):
        sizes[name] = 2 if k or objective.unknowns[2:] else 3
    return sizes


def _test(
    symbol: Datum, sizes: Sequence[str], conditions: Sequence[Statement]
) -> Callable[[Sample], bool]:
    own = [each for each in testable(conditions) if arrays_in(*each.terms) == [symbol]]
    run = compiled([symbol], sizes, lambda v: f"[{', '.join(truth_code(c, v) for c in own)}]")

    def holds(sample: Sample) -> bool:
        try:
            return all(map(np.all, run(sample)))
        except (ValueError, IndexError):
            return False

    return holds


def _kinds(random: np.random.Generator, shape: tuple[int, ...]) -> list[Any]:
    normal, shares = random.normal(size=shape or ()), random.uniform(0.1, 0.9, shape or ())
    bits = np.asarray(normal > 0, float)
    kinds = [normal, shares, 1 + 4 * shares, bits, 2 * bits - 1, -shares, 20 * shares, shares / 20]
    if shape:
        kinds += [shares / shares.sum(), normal - normal.mean(0), normal / np.linalg.norm(normal)]
    if len(shape) == 2:
        kinds += [shares / shares.sum(1, keepdims=True)]
        kinds += [np.linalg.qr(normal)[0]] if shape[0] >= shape[1] else []
    if len(shape) > 1 and shape[-2] == shape[-1]:
        kinds.insert(2, normal @ normal.swapaxes(-1, -2) / shape[-1] + np.eye(shape[-1]))
    return kinds
