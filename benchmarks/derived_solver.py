"""The weighted line that `derive` writes, against the same line in hand-written NumPy.

python benchmarks/derived_solver.py [--rounds N]
"""

import argparse
import math
import statistics
import sys
import time

import numpy as np

from derivations import Sum, derive, index, scalars, sizes, vector
from numeric import least_squares

ROWS = 1_000_000
OFFSET = 1e6
MAX_RATIO = 2
MIN_DIGITS = 10


def derived_solver():
    (n,), (a, b) = sizes("n"), scalars("a b")
    i, x, y, w = index("i", n), vector("x", n), vector("y", n), vector("w", n)
    return derive(Sum(i, w[i] * (y[i] - a - b * x[i]) ** 2), [a, b]).lambdify()


def by_hand(x, y, w):
    """Centred, through BLAS, and with no check of the data."""
    total = w.sum()
    x_bar, y_bar = w @ x / total, w @ y / total
    dx = x - x_bar
    weighted = w * dx
    b = weighted @ (y - y_bar) / (weighted @ dx)
    return {"a": y_bar - b * x_bar, "b": b}


def generated(offset):
    random = np.random.default_rng(0)
    x = random.normal(size=ROWS)
    y = 4 + 3 * x + random.normal(size=ROWS)
    return {"x": x + offset, "y": y, "w": random.uniform(0.5, 2, ROWS)}


def seconds(solve, data):
    start = time.perf_counter()
    solve(**data)
    return time.perf_counter() - start


def digits(solve, data):
    """Of the worse of the two unknowns, against the correctly rounded solution."""
    exact = least_squares(data["x"], data["y"], weights=data["w"], exact=True)
    found = solve(**data)
    error = max(abs(found["a"] / exact.intercept - 1), abs(found["b"] / exact.coef[0] - 1))
    return -math.log10(max(error, 2**-53))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=51)
    rounds = range(parser.parse_args().rounds)
    solve, data = derived_solver(), generated(0)
    pairs = [(seconds(solve, data), seconds(by_hand, data)) for _ in rounds]
    ours, theirs = (1e3 * statistics.median(times) for times in zip(*pairs, strict=True))
    ratio = statistics.median(a / b for a, b in pairs)
    kept = digits(solve, generated(OFFSET))
    print(f"n = {ROWS:,}: derived {ours:.1f} ms, by hand {theirs:.1f} ms")
    print(f"median ratio of interleaved runs: {ratio:.2f} (at most {MAX_RATIO})")
    print(f"correct digits with x offset by {OFFSET:,.0f}: {kept:.1f} (at least {MIN_DIGITS})")
    return int(ratio > MAX_RATIO or kept < MIN_DIGITS)


if __name__ == "__main__":
    sys.exit(main())
