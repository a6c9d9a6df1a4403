"""The residual is squared in place before it is used again."""

FORMULA = r"\frac{X^\top (y - X \theta)}{\|y - X \theta\|^2}"
CONTEXT = [
    r"let X \in \mathbb{R}^{n \times p}",
    r"let y \in \mathbb{R}^n",
    r"let \theta \in \mathbb{R}^p",
]


def wrong(X, y, theta):
    r = y - X @ theta
    squares = r
    squares *= r
    return X.T @ r / squares.sum()


def right(X, y, theta):
    r = y - X @ theta
    squares = r.copy()
    squares *= r
    return X.T @ r / squares.sum()
