"""The weights of a logistic Hessian lack their second factor."""

from scipy.special import expit

FORMULA = (
    r"\nabla_\theta^2 \sum_{i=1}^n \left( \log(1 + e^{X_{i,:} \theta}) - y_i X_{i,:} \theta \right)"
)
CONTEXT = [
    r"let X \in \mathbb{R}^{n \times p}",
    r"let y \in \mathbb{R}^n",
    r"let \theta \in \mathbb{R}^p",
]


def wrong(X, y, theta):
    p = expit(X @ theta)
    return (X * p[:, None]).T @ X


def right(X, y, theta):
    p = expit(X @ theta)
    return (X * (p * (1 - p))[:, None]).T @ X
