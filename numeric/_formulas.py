"""The library's proved formulas, over named moments. Written by `make generate`: do not edit.

Each is what `sympy.lambdify` writes for a SymPy expression, with a name, types and a docstring.
Vectors are columns, and a product such as ``theta.T @ Xty`` stays a 1×1 matrix. There is no float
literal, and a written inverse is a call of ``solve(A, b)``, so each function runs on floats and on
rationals alike.
"""

from typing import Any


def line_slope(cov_xy: Any, var_x: Any) -> Any:
    """simple-regression, slope: β₁ = cov(x, y)/var(x)"""
    return cov_xy / var_x


def line_intercept(x_bar: Any, y_bar: Any, beta_1: Any) -> Any:
    """simple-regression, intercept: β₀ = ȳ − β₁x̄"""
    return y_bar - beta_1 * x_bar


def normal_equations(XtX: Any, Xty: Any, solve: Any) -> Any:
    """normal-equations, solution: θ = (XᵀX)⁻¹Xᵀy"""
    return solve(XtX, Xty)


def squared_error(theta: Any, XtX: Any, Xty: Any, yty: Any) -> Any:
    """normal-equations, expansion: SE(θ) = θᵀXᵀXθ − 2θᵀXᵀy + yᵀy"""
    return theta.T @ (XtX @ theta) - 2 * (theta.T @ Xty) + yty


def weighted_least_squares(XtWX: Any, XtWy: Any, solve: Any) -> Any:
    """weighted-least-squares, solution: θ = (XᵀWX)⁻¹XᵀWy"""
    return solve(XtWX, XtWy)


def ridge(XtX: Any, Xty: Any, lambda_: Any, identity: Any, solve: Any) -> Any:
    """ridge, solution: θ = (XᵀX + λI)⁻¹Xᵀy"""
    return solve(XtX + lambda_ * identity, Xty)


def centred_intercept(x_bar: Any, y_bar: Any, theta: Any) -> Any:
    """ridge, intercept: b = ȳ − x̄ᵀθ"""
    return y_bar - x_bar.T @ theta


def merged_weight(w_a: Any, w_b: Any) -> Any:
    """moment-merge, weight: w = wₐ + w_b"""
    return w_a + w_b


def merged_mean(w_a: Any, w_b: Any, mean_a: Any, mean_b: Any) -> Any:
    """moment-merge, mean: μ = μₐ + (w_b/(wₐ + w_b))(μ_b − μₐ)"""
    return mean_a + w_b / (w_a + w_b) * (mean_b - mean_a)


def merged_comoment(w_a: Any, w_b: Any, mean_a: Any, mean_b: Any, C_a: Any, C_b: Any) -> Any:
    """moment-merge, comoment: C = Cₐ + C_b + (wₐw_b/(wₐ + w_b))(μ_b − μₐ)(μ_b − μₐ)ᵀ"""
    return C_a + C_b + w_a * w_b / (w_a + w_b) * ((mean_b - mean_a) @ (mean_b - mean_a).T)


def descent_step(theta: Any, XtX: Any, Xty: Any, eta: Any, m: Any) -> Any:
    """gradient-descent, update: θₖ₊₁ = θₖ − η(2/m)(XᵀXθₖ − Xᵀy)"""
    return theta - eta * (2 / m) * (XtX @ theta - Xty)


def descent_hessian(XtX: Any, m: Any) -> Any:
    """gradient-descent, hessian: ∂/∂θ ∇_θ MSE(θ) = (2/m)XᵀX"""
    return 2 / m * XtX


def rate_bound(lambda_: Any) -> Any:
    """gradient-descent, rate-is-bounded: η < 2/λ"""
    return 2 / lambda_


def noise_variance(RSS: Any, freedom: Any) -> Any:
    """estimator-moments, noise-variance: σ² = E[RSS]/(n − p)"""
    return RSS / freedom


def slope_covariance(variance: Any, inverse: Any) -> Any:
    """estimator-moments, weighted-covariance: Cov(β̃) = σ²C⁻¹"""
    return variance * inverse


def intercept_variance(variance: Any, w: Any, leverage: Any) -> Any:
    """estimator-moments, intercept-variance: Var(b̃) = σ²(1/w + mᵀC⁻¹m)"""
    return variance * (1 / w + leverage)
