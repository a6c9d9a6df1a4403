"""The formulas that `numeric` evaluates are those that the library proves."""

from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest

from derivations import DerivationsError, load
from derivations.library.generating import StepFunction, function_source, module_source
from numeric import _formulas


def test_the_generated_module_is_up_to_date():
    stored = Path(_formulas.__file__).read_text(encoding="utf-8")
    assert stored == module_source(), "numeric/_formulas.py is stale: run `make generate`"


@pytest.mark.parametrize(
    ("function", "message"),
    [
        (StepFunction("bound", "rate-bound", {"lambda_": "λ"}), "rate-bound, is given"),
        (StepFunction("bound", "rate-is-bounded", {}), "has no name"),
        (StepFunction("bound", "rate-is-bounded", {"lambda_": "λ", "m": "m"}), "does not use m"),
    ],
)
def test_a_function_needs_a_proved_step_and_exactly_its_moments(function, message):
    with pytest.raises(DerivationsError, match=message):
        function_source(load("gradient-descent"), function)


def test_merging_is_exact_in_rationals():
    def moments(rows):
        mean = rows.sum(axis=0)[:, None] / len(rows)
        return Fraction(len(rows)), mean, (rows.T - mean) @ (rows.T - mean).T

    rows = np.random.default_rng(0).integers(-9, 9, (7, 2)).astype(object) * Fraction(1, 3)
    (w_a, mean_a, C_a), (w_b, mean_b, C_b) = moments(rows[:3]), moments(rows[3:])
    weight, mean, comoment = moments(rows)

    assert _formulas.merged_weight(w_a, w_b) == weight
    assert (_formulas.merged_mean(w_a, w_b, mean_a, mean_b) == mean).all()
    assert (_formulas.merged_comoment(w_a, w_b, mean_a, mean_b, C_a, C_b) == comoment).all()
