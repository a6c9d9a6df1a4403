"""Writes `numeric/_formulas.py` from proved steps of the library: `make generate`."""

from __future__ import annotations

import ast
import sys
from dataclasses import dataclass
from pathlib import Path

from derivations.authoring.derivation import Derivation
from derivations.codegen.formulas import Formula
from derivations.library import load
from derivations.printing import plain
from derivations.terms import DerivationsError

HEADING = '''\
"""The library's proved formulas, over named moments. Written by `make generate`: do not edit.

Each is what `sympy.lambdify` writes for a SymPy expression, with a name, types and a docstring.
Vectors are columns, and a product such as ``theta.T @ Xty`` stays a 1×1 matrix. There is no float
literal, and a written inverse is a call of ``solve(A, b)``, so each function runs on floats and on
rationals alike.
"""

from typing import Any'''


@dataclass(frozen=True)
class StepFunction:
    """The right side of a step, as a function."""

    name: str
    label: str
    moments: dict[str, str]
    """Each parameter, and the part of the formula that it stands for, as that is printed."""


_GRAM = {"XtX": "XᵀX", "Xty": "Xᵀy"}
_WEIGHTS = {"w_a": "wₐ", "w_b": "w_b"}
_MEANS = {**_WEIGHTS, "mean_a": "μₐ", "mean_b": "μ_b"}

FUNCTIONS = {
    "simple-regression": [
        StepFunction("line_slope", "slope", {"cov_xy": "cov(x, y)", "var_x": "var(x)"}),
        StepFunction("line_intercept", "intercept", {"x_bar": "x̄", "y_bar": "ȳ", "beta_1": "β₁"}),
    ],
    "normal-equations": [
        StepFunction("normal_equations", "solution", _GRAM),
        StepFunction("squared_error", "expansion", {"theta": "θ", **_GRAM, "yty": "yᵀy"}),
    ],
    "weighted-least-squares": [
        StepFunction("weighted_least_squares", "solution", {"XtWX": "XᵀWX", "XtWy": "XᵀWy"}),
    ],
    "ridge": [
        StepFunction("ridge", "solution", {**_GRAM, "lambda_": "λ", "identity": "Iₚ"}),
        StepFunction("centred_intercept", "intercept", {"x_bar": "x̄", "y_bar": "ȳ", "theta": "θ"}),
    ],
    "moment-merge": [
        StepFunction("merged_weight", "weight", _WEIGHTS),
        StepFunction("merged_mean", "mean", _MEANS),
        StepFunction("merged_comoment", "comoment", {**_MEANS, "C_a": "Cₐ", "C_b": "C_b"}),
    ],
    "gradient-descent": [
        StepFunction("descent_step", "update", {"theta": "θₖ", **_GRAM, "eta": "η", "m": "m"}),
        StepFunction("descent_hessian", "hessian", {"XtX": "XᵀX", "m": "m"}),
        StepFunction("rate_bound", "rate-is-bounded", {"lambda_": "λ"}),
    ],
    "estimator-moments": [
        StepFunction("noise_variance", "noise-variance", {"RSS": "E[RSS]", "freedom": "n − p"}),
        StepFunction(
            "slope_covariance", "weighted-covariance", {"variance": "σ²", "inverse": "C⁻¹"}
        ),
        StepFunction(
            "intercept_variance",
            "intercept-variance",
            {"variance": "σ²", "w": "w", "leverage": "mᵀC⁻¹m"},
        ),
    ],
}


def function_source(derivation: Derivation, function: StepFunction) -> str:
    step = derivation[function.label]
    if step.status != "proved":
        raise DerivationsError(f"{derivation.name}, step {step.label}, is {step.status}")
    names = {printed: name for name, printed in function.moments.items()}
    formula = Formula(step.right, lambda part: names.get(plain(part)))
    if unused := function.moments.keys() - formula.arguments:
        raise DerivationsError(f"{plain(step.right)} does not use {', '.join(sorted(unused))}")
    made = formula.lambdified(list(dict.fromkeys([*function.moments, *formula.arguments])))
    made.name, made.returns = function.name, ast.Name("Any")
    for parameter in made.args.args:
        parameter.annotation = made.returns
    origin = f"{derivation.name}, {step.label}: {plain(step._relation)}"
    made.body.insert(0, ast.Expr(ast.Constant(origin)))
    return ast.unparse(made)


def module_source() -> str:
    sources = [function_source(load(name), f) for name, group in FUNCTIONS.items() for f in group]
    return "\n\n\n".join([HEADING, *sources]) + "\n"


if __name__ == "__main__":
    Path(sys.argv[1]).write_text(module_source(), encoding="utf-8")
