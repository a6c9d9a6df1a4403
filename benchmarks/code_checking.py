"""`verify_code` on a function of 20 lines, right and wrong, against `python -c "import sympy"`.

python benchmarks/code_checking.py
"""

import subprocess
import sys
import time
from collections.abc import Callable

import numpy as np

from derivations import verify_code

CONTEXT = [
    r"let X \in \mathbb{R}^{n \times p}",
    r"let y, w \in \mathbb{R}^n",
    r"let \theta \in \mathbb{R}^p",
    r"let b, \lambda \in \mathbb{R}",
    r"define z = X \theta + b \mathbf{1}",
    r"define L = \frac{1}{n} \sum_{i=1}^n w_i (\log(1 + e^{z_i}) - y_i z_i)"
    r" + \lambda \|\theta\|^2",
]
FORMULAS = ["L", r"\nabla_\theta L", r"\nabla_\theta^2 L"]


def logistic_regression(slope_of_square: int) -> Callable[..., object]:
    def newton_terms(X, y, w, theta, b, lambda_):
        n, p = X.shape
        scores = X @ theta
        scores += b
        odds = np.exp(scores)
        chances = odds / (1 + odds)
        losses = np.log1p(odds) - y * scores
        loss = np.mean(w * losses)
        penalty = lambda_ * np.sum(theta**2)
        loss += penalty
        errors = chances - y
        errors *= w
        gradient = X.T @ errors
        gradient /= n
        gradient += slope_of_square * lambda_ * theta
        curvature = w * chances * (1 - chances)
        weighted = X * curvature[:, None]
        hessian = np.einsum("ij,ik->jk", weighted, X)
        hessian /= n
        hessian += 2 * lambda_ * np.eye(p)
        return loss, gradient, hessian

    return newton_terms


def main() -> int:
    started = time.perf_counter()
    subprocess.run([sys.executable, "-c", "import sympy"], check=True)
    unit = time.perf_counter() - started
    # The first call finishes the imports.
    verify_code(lambda x: x + x, "2x")
    print("| Function | Verdict | Seconds | Times `import sympy` |\n|---|---|--:|--:|")
    passed = True
    for name, factor, wanted in (("right", 2, "proved"), ("wrong", 1, "refuted")):
        started = time.perf_counter()
        status = verify_code(logistic_regression(factor), FORMULAS, CONTEXT).status
        seconds = time.perf_counter() - started
        print(f"| {name} | {status} | {seconds:.2f} | {seconds / unit:.1f} |")
        passed &= status == wanted and seconds < 1
    return int(not passed)


if __name__ == "__main__":
    sys.exit(main())
