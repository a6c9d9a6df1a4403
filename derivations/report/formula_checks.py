"""The functions that `numeric` runs, traced and proved equal to their theorems."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from functools import partial
from itertools import combinations
from typing import Any

import numpy as np

from derivations.authoring.derivation import Derivation
from derivations.authoring.functions.specification import Specification
from derivations.authoring.functions.verifying import judge_function
from derivations.library.generating import FUNCTIONS, StepFunction
from derivations.printing import plain
from derivations.prover import Verdict
from derivations.readers.python.tensors import Tensor, of_term
from derivations.terms import SCALAR, Mul, ShapeError, Term, subterms
from numeric import _formulas


def _parts(term: Term) -> Iterator[Term]:
    """Its subterms, and each run of a product's factors."""
    for part in subterms(term):
        yield part
        factors = part.factors if isinstance(part, Mul) else ()
        for start, end in combinations(range(len(factors) + 1), 2):
            with suppress(ShapeError):
                yield Mul(factors[start:end])


def verdict_on(
    derivation: Derivation, function: StepFunction, code: Callable[..., object]
) -> Verdict:
    """Whether the code, given the moments, computes the step's right side. No generator is used."""

    def array(term: Term) -> Tensor:
        return of_term(term, () if term.shape == SCALAR else term.shape)

    step = derivation[function.label]
    parts = {plain(part): part for part in reversed([*_parts(step.right)])}
    arguments = {name: array(parts[printed]) for name, printed in function.moments.items()}
    if "solve" in inspect.signature(code).parameters:
        code = partial(code, solve=np.linalg.solve)
    wanted = Specification([array(step.right)], arguments, [])
    if step.right.shape == SCALAR:
        # A product such as θᵀXᵀy stays a 1×1 matrix there.
        return judge_function(_as_number(code), wanted)
    return judge_function(code, wanted)


def _as_number(code: Callable[..., Any]) -> Callable[..., object]:
    return lambda **moments: np.reshape(code(**moments), ())


def formula_verdicts(records: Mapping[str, Derivation]) -> dict[str, Verdict]:
    return {
        function.name: verdict_on(records[name], function, getattr(_formulas, function.name))
        for name, functions in FUNCTIONS.items()
        if name in records and records[name].proved
        for function in functions
    }
