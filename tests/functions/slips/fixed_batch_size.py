"""The number of rows is written into the gradient."""

FORMULA = r"\nabla_\theta \frac{1}{n} \|X \theta - y\|^2"
CONTEXT = [
    r"let X \in \mathbb{R}^{n \times p}",
    r"let y \in \mathbb{R}^n",
    r"let \theta \in \mathbb{R}^p",
]


def wrong(X, y, theta):
    return 2 / 100 * X.T.dot(X.dot(theta) - y)


def right(X, y, theta):
    return 2 / len(y) * X.T.dot(X.dot(theta) - y)
