"""Speed and memory of the solvers, as ratios to their peers from interleaved runs.

python benchmarks/solvers.py [--rounds N] [--only TEXT] [--one-core]
"""

import argparse
import statistics
import sys
import time
import tracemalloc
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import scipy.stats
from sklearn.linear_model import Ridge
from threadpoolctl import threadpool_limits

from numeric import gradient_descent, least_squares, simple_regression

STEPS, RATE = 1000, 0.01


@dataclass
class Peer:
    """`speedup` is the least that the peer's time divided by ours may be; None for no target."""

    name: str
    run: Callable
    speedup: float | None


@dataclass
class Case:
    name: str
    shape: tuple[int, int]
    ours: Callable
    peers: list[Peer]
    mebibytes: int
    offset: float = 0.0
    alter: Callable = lambda X: X


def bare(X, y):
    return np.linalg.solve(X.T @ X, X.T @ y)


def lstsq(X, y):
    return np.linalg.lstsq(X, y, rcond=None)


def ridge(X, y):
    return Ridge(alpha=0, solver="cholesky").fit(X, y)


def linregress(X, y):
    return scipy.stats.linregress(X[:, 0], y)


def our_descent(X, y):
    return gradient_descent(X, y, learning_rate=RATE, max_iter=STEPS, tol=0).path


def plain_descent(X, y):
    design = np.column_stack([np.ones(len(y)), X])
    path = [np.zeros(design.shape[1])]
    for _ in range(STEPS):
        path.append(path[-1] - RATE * (2 / len(y) * design.T.dot(design.dot(path[-1]) - y)))
    return np.array(path)


def with_dummy(X):
    X[:, 0] = X[:, 0] > 0
    return X


def correlated(X):
    return X + 10 * X[:, :1]


def exactly(X, y):
    return least_squares(X, y, exact=True)


BARE, LSTSQ = "bare `X.T @ X` and solve", "`numpy.linalg.lstsq`"
UNTARGETED = [Peer(BARE, bare, None), Peer(LSTSQ, lstsq, None)]
CASES = [
    Case(
        "line, n = 1e7", (10**7, 1), simple_regression, [Peer("`linregress`", linregress, 4)], 8, 3
    ),
    Case(
        "1e6 × 20",
        (10**6, 20),
        least_squares,
        [Peer(BARE, bare, 1 / 1.2), Peer(LSTSQ, lstsq, 7), Peer("Cholesky `Ridge`", ridge, 2)],
        16,
    ),
    Case(
        "2e5 × 200",
        (200_000, 200),
        least_squares,
        [Peer(BARE, bare, 1 / 1.3), Peer(LSTSQ, lstsq, 6)],
        32,
    ),
    Case("`exact=True`, 1e6 × 20", (10**6, 20), exactly, [Peer(LSTSQ, lstsq, 1)], 32),
    Case(
        "1,000 descent steps, 1e5 × 20",
        (10**5, 20),
        our_descent,
        [Peer("the loop over X", plain_descent, 100)],
        8,
    ),
    Case("1e6 × 20, mean 3", (10**6, 20), least_squares, UNTARGETED, 16, 3),
    Case("1e6 × 20, a 0/1 column", (10**6, 20), least_squares, UNTARGETED, 16, alter=with_dummy),
    Case("1e6 × 20, correlated", (10**6, 20), least_squares, UNTARGETED, 16, alter=correlated),
]


def data(case):
    rng = np.random.default_rng(0)
    X = case.alter(rng.normal(case.offset, size=case.shape))
    return X, 4 + X @ rng.normal(size=case.shape[1]) + rng.normal(size=len(X))


def seconds(function, X, y, clock):
    started = clock()
    function(X, y)
    return clock() - started


def peak_mebibytes(function, X, y):
    tracemalloc.start()
    function(X, y)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 2**20


def ratio(speedup):
    return f"{speedup:.3g}× faster" if speedup >= 1 else f"{1 / speedup:.3g}× as long"


def rows(case, rounds, clock):
    """One row of the table for each peer."""
    X, y = data(case)
    result = case.ours(X, y)  # Imports are not part of the time or the memory.
    memory = peak_mebibytes(case.ours, X, y)
    used = f"{memory:.1f} of {case.mebibytes}" + ", missed" * (memory > case.mebibytes)
    for peer in case.peers:
        pairs = [[seconds(f, X, y, clock) for f in (peer.run, case.ours)] for _ in range(rounds)]
        speedup = statistics.median(theirs / ours for theirs, ours in pairs)
        taken = statistics.median(ours for _, ours in pairs)
        target = "none"
        if peer.speedup:
            target = ratio(peer.speedup) + ", missed" * (speedup < peer.speedup)
        cells = [
            case.name,
            getattr(result, "method", ""),
            f"{taken * 1000:.0f}",
            peer.name,
            ratio(speedup),
            target,
            used,
        ]
        yield f"| {' | '.join(cells)} |"
    if case.ours is our_descent:
        ours, plain = our_descent(X, y)[1:], plain_descent(X, y)[1:]
        digits = -np.log10(np.max(abs(ours - plain) / abs(plain)))
        verdict = ", missed" * int(digits < 11)
        yield f"| {case.name} | | | its iterates | {digits:.1f} digits | 11 digits{verdict} | |"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=7)
    parser.add_argument("--only", default="", help="run the problems whose name holds this text")
    parser.add_argument(
        "--one-core", action="store_true", help="CPU time on one BLAS thread, for a busy machine"
    )
    arguments = parser.parse_args()
    clock = time.thread_time if arguments.one_core else time.perf_counter
    threadpool_limits(1 if arguments.one_core else None)
    print("| Problem | Path | ms | Against | Measured | Target | Extra MiB |")
    print("|---|---|--:|---|---|---|---|")
    missed = False
    for case in CASES:
        for row in rows(case, arguments.rounds, clock) if arguments.only in case.name else ():
            print(row, flush=True)
            missed |= "missed" in row
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
