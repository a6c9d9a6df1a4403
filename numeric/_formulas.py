"""The library's formulas, over named moments.

Vectors are columns, and a product such as ``theta.T @ Xty`` stays a 1×1 matrix. There is no float
literal and no import, and a written inverse is a call of ``solve(A, b)``, so each function runs on
floats and on rationals alike.
"""


# simple-regression


def line_slope(cov_xy, var_x):
    return cov_xy / var_x


def line_intercept(x_bar, y_bar, beta_1):
    return y_bar - beta_1 * x_bar


# normal-equations


def normal_equations(XtX, Xty, solve):
    return solve(XtX, Xty)


def squared_error(theta, XtX, Xty, yty):
    return theta.T @ XtX @ theta - 2 * theta.T @ Xty + yty


# weighted-least-squares


def weighted_least_squares(XtWX, XtWy, solve):
    return solve(XtWX, XtWy)


# ridge


def ridge(XtX, Xty, lambda_, identity, solve):
    return solve(XtX + lambda_ * identity, Xty)


def centred_intercept(x_bar, y_bar, theta):
    return y_bar - x_bar.T @ theta


# moment-merge


def merged_weight(w_a, w_b):
    return w_a + w_b


def merged_mean(w_a, w_b, mean_a, mean_b):
    return mean_a + w_b / (w_a + w_b) * (mean_b - mean_a)


def merged_comoment(w_a, w_b, mean_a, mean_b, C_a, C_b):
    return C_a + C_b + w_a * w_b / (w_a + w_b) * (mean_b - mean_a) @ (mean_b - mean_a).T


# gradient-descent


def descent_step(theta, XtX, Xty, eta, m):
    return theta - eta * 2 / m * (XtX @ theta - Xty)


def descent_hessian(XtX, m):
    return 2 / m * XtX


def rate_bound(lambda_):
    return 2 / lambda_
