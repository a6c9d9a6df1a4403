"""Whole processes against `python -c "import sympy"`: proving the library, and each `derive`.

python benchmarks/startup.py [--rounds N]
"""

import argparse
import statistics
import subprocess
import sys
import time

CORE = ["simple-regression", "normal-equations", "gradient-descent"]
DESIGN = [r"X \in \mathbb{R}^{n \times p}", r"y \in \mathbb{R}^n", r"\theta \in \mathbb{R}^p"]
SQUARES = r"\|y - X\theta\|^2"
SCORE = r"X_{i,:} \theta"


def derive(loss, *wrt, let=(), assume=(), subject_to=()):
    options = {"wrt": wrt, "let": let, "assume": assume, "subject-to": subject_to}
    return ["derive", loss, *(f"--{key}={text}" for key in options for text in options[key])]


LOSSES = {
    "mean": derive(r"\sum_{i=1}^n (x_i - a)^2", "a"),
    "line": derive(r"\sum_{i=1}^n (y_i - a - b x_i)^2", "a", "b"),
    "weighted line": derive(r"\sum_{i=1}^n w_i (y_i - a - b x_i)^2", "a", "b"),
    "line through the origin": derive(r"\sum_{i=1}^n (y_i - b x_i)^2", "b"),
    "parabola": derive(r"\sum_{i=1}^n (y_i - a - b x_i - c x_i^2)^2", "a", "b", "c"),
    "two predictors": derive(r"\sum_{i=1}^n (y_i - a - b x_i - c z_i)^2", "a", "b", "c"),
    "least squares": derive(SQUARES, r"\theta", let=DESIGN),
    "weighted by a matrix": derive(
        r"(y - X\theta)^\top W (y - X\theta)",
        r"\theta",
        let=[*DESIGN, r"W \in \mathbb{R}^{n \times n}"],
        assume=["W is positive definite"],
    ),
    "ridge": derive(
        SQUARES + r" + \lambda \|\theta\|^2", r"\theta", let=DESIGN, assume=[r"\lambda > 0"]
    ),
    "general penalty": derive(
        SQUARES + r" + \|D\theta\|^2", r"\theta", let=[*DESIGN, r"D \in \mathbb{R}^{q \times p}"]
    ),
    "several outputs": derive(
        r"\|Y - XB\|_F^2",
        "B",
        let=[DESIGN[0], r"Y \in \mathbb{R}^{n \times q}", r"B \in \mathbb{R}^{p \times q}"],
    ),
    "linear constraint": derive(
        SQUARES,
        r"\theta",
        let=[*DESIGN, r"C \in \mathbb{R}^{q \times p}", r"d \in \mathbb{R}^q"],
        subject_to=[r"C\theta = d"],
    ),
    "Gaussian likelihood": derive(
        r"\frac{n}{2} \log(2\pi\sigma^2) + \frac{1}{2\sigma^2} \sum_{i=1}^n (x_i - \mu)^2",
        r"\mu",
        r"\sigma^2",
    ),
    "Poisson likelihood": derive(r"\sum_{i=1}^n (\lambda - x_i \log\lambda)", r"\lambda"),
    "exponential likelihood": derive(r"\sum_{i=1}^n (\lambda x_i - \log\lambda)", r"\lambda"),
    "logistic regression": derive(
        rf"\sum_{{i=1}}^n (\log(1 + \exp({SCORE})) - y_i {SCORE})", r"\theta", let=DESIGN
    ),
    "Poisson regression": derive(
        rf"\sum_{{i=1}}^n (\exp({SCORE}) - y_i {SCORE})", r"\theta", let=DESIGN
    ),
}
JOBS = [
    ("`prove`, the three core derivations", ["prove", *CORE], 6),
    ("`prove`, the whole library", ["prove"], 15),
    *((f"`derive`, {name}", arguments, 10) for name, arguments in LOSSES.items()),
]


def seconds(*arguments):
    started = time.perf_counter()
    subprocess.run([sys.executable, *arguments], check=True, capture_output=True, text=True)
    return time.perf_counter() - started


def measure(arguments, rounds):
    """The median time, and the median ratio to an import of SymPy that runs just before it."""
    pairs = [
        (seconds("-c", "import sympy"), seconds("-m", "derivations", *arguments))
        for _ in range(rounds + 1)
    ][1:]  # The first round warms the bytecode and disk caches.
    return (
        statistics.median(ours for _, ours in pairs),
        statistics.median(ours / sympy for sympy, ours in pairs),
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=5)
    rounds = parser.parse_args().rounds
    print("| Process | Seconds | Times `import sympy` | Target |\n|---|--:|--:|---|")
    missed = False
    for name, arguments, target in JOBS:
        try:
            taken, ratio = measure(arguments, rounds)
        except subprocess.CalledProcessError as failure:
            print(f"| {name} | | | failed: {failure.stderr.strip()} |")
            missed = True
            continue
        note = ", missed" * (ratio > target)
        print(f"| {name} | {taken:.2f} | {ratio:.1f} | at most {target}{note} |", flush=True)
        missed |= ratio > target
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
