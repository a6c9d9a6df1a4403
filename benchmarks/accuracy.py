"""Correct digits on NIST's 11 linear sets beside the peers, and the 12-digit promise under stress.

python benchmarks/accuracy.py FOLDER_OF_NIST_DAT_FILES [--problems N]
"""

import argparse
import math
import re
import sys
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path

import numpy as np
import scipy.linalg

from numeric import least_squares, polynomial_regression, simple_regression

try:
    from sklearn.linear_model import LinearRegression
except ImportError:
    LinearRegression = None

SETS = ["Norris", "Pontius", "NoInt1", "NoInt2", "Filip", "Longley"]
SETS += [f"Wampler{k}" for k in range(1, 6)]


@dataclass
class Reference:
    x: np.ndarray
    y: np.ndarray
    estimates: list
    stderrs: list
    intercept: bool

    @classmethod
    def read(cls, path):
        text = path.read_text()
        first, last = map(int, re.search(r"Data\s+\(lines (\d+) to (\d+)\)", text).groups())
        data = np.loadtxt(text.splitlines()[first - 1 : last])
        rows = re.findall(r"^\s*B(\d+)\s+(\S+)\s+(\S+)\s*$", text, re.MULTILINE)
        numbers, estimates, stderrs = ([Fraction(v) for v in c] for c in zip(*rows, strict=True))
        return cls(data[:, 1:], data[:, 0], estimates, stderrs, numbers[0] == 0)

    @property
    def degree(self):
        return len(self.estimates) - self.intercept if self.x.shape[1] == 1 else 1

    @property
    def X(self):
        if self.degree == 1:
            return self.x
        return np.vander(self.x[:, 0], self.degree + 1, increasing=True)[:, 1:]

    @property
    def design(self):
        return np.column_stack([np.ones(len(self.y)), self.X]) if self.intercept else self.X

    def values(self, intercept, coef):
        return [intercept, *coef] if self.intercept else list(coef)

    def fit(self, **options):
        return least_squares(self.X, self.y, fit_intercept=self.intercept, **options)

    def best_fit(self):
        """The call that suits the model."""
        if self.degree > 1:
            return polynomial_regression(self.x, self.y, self.degree)
        if self.intercept and self.x.shape[1] == 1:
            return simple_regression(self.x, self.y)
        return self.fit()

    def exact_solution(self):
        """Gauss-Jordan on the normal equations in Python's fractions: no code of `numeric`."""
        rows = np.vectorize(Fraction, otypes=[object])(np.column_stack([self.design, self.y]))
        system = rows[:, :-1].T @ rows
        for k in range(len(system)):
            pivot = system[k] / system[k, k]
            system = system - np.outer(system[:, k], pivot)
            system[k] = pivot
        return list(system[:, -1])


def digits(values, truths):
    """Correct digits of the worst value whose truth is not zero, from 0 to 15."""
    errors = [abs(Fraction(v) / t - 1) for v, t in zip(values, truths, strict=True) if t]
    return min(15.0, max(0.0, -math.log10(max(*errors, 1e-15)))) if errors else None


def scikit_learn(data, **options):
    model = LinearRegression(fit_intercept=data.intercept, **options).fit(data.X, data.y)
    return data.values(model.intercept_, model.coef_)


def scores(data):
    """Each row of the table, for one set."""
    A, y, exact = data.design, data.y, data.exact_solution()
    default, rounded, best = data.fit(), data.fit(exact=True), data.best_fit()
    ours = {
        name: data.values(fit.intercept, fit.coef)
        for name, fit in (("default", default), ("exact", rounded), ("best", best))
    }
    solutions = {
        "`inv(XᵀX)Xᵀy`": np.linalg.inv(A.T @ A) @ A.T @ y,
        "`numpy.linalg.lstsq`": np.linalg.lstsq(A, y, rcond=None)[0],
        "SciPy `gelsy`": scipy.linalg.lstsq(A, y, lapack_driver="gelsy")[0],
    }
    if LinearRegression:
        solutions["scikit-learn"] = scikit_learn(data)
        if "tol" in LinearRegression().get_params():
            solutions["scikit-learn, `tol=0`"] = scikit_learn(data, tol=0)
    solutions["`least_squares`"] = ours["default"]
    solutions["`least_squares`, `exact=True`"] = ours["exact"]
    row = {name: digits(values, data.estimates) for name, values in solutions.items()}
    row["`polynomial_regression`"] = (
        digits(ours["best"], data.estimates) if data.degree > 1 else None
    )
    stderrs = data.values(best.intercept_stderr, best.coef_stderr)
    row["Standard errors"] = digits(stderrs, data.stderrs)
    row["Default, against the exact solution"] = digits(ours["default"], exact)
    row["`exact=True` is bit-equal to it"] = ours["exact"] == [float(value) for value in exact]
    row["The default's path"] = default.method
    return row


def misses(name, row):
    least = {"Default, against the exact solution": 12, "Standard errors": 10}
    if name in ("Norris", "Longley"):
        least["`least_squares`"] = 10
    if name == "Filip":
        least["`polynomial_regression`"] = 13.5
    for label, target in least.items():
        if row[label] is not None and row[label] < target:
            yield f"{name}: {label} has {row[label]:.1f} digits, not {target}"
    if not row["`exact=True` is bit-equal to it"]:
        yield f"{name}: exact=True is not the rounded exact solution"


def cell(value):
    if isinstance(value, bool):
        return "yes" if value else "no"
    return f"{value:.1f}" if isinstance(value, float) else value or ""


def correlated(rng, n, p):
    return rng.normal(size=(n, 1)) + 10 ** rng.uniform(-2, 0.5) * rng.normal(size=(n, p))


def levels(rng, n, p):
    return (rng.random((n, p)) < rng.uniform(0.05, 0.6, p)) * rng.choice([1, 0.1, 1 / 3], p)


def waves(rng, n, p):
    periods = rng.choice(np.arange(1, 600), p, replace=False)
    return np.sign(np.sin(np.pi * (np.arange(n)[:, None] + 0.5) / periods)) * rng.random(p)


def runs(rng, n, p):
    X = levels(rng, n, p)
    return X[np.lexsort(X.T)]


def outliers(rng, n, p):
    X = rng.normal(size=(n, p))
    X[rng.integers(n, size=p), np.arange(p)] = 10 ** rng.uniform(6, 9, p)
    return X


def grids(rng, n, p):
    periods = rng.integers(2, n, p)
    return np.arange(n)[:, None] % periods * rng.choice([1, 0.1, 1 / 3], p)


FAMILIES = {
    "normal": lambda rng, n, p: rng.normal(size=(n, p)),
    "offset": lambda rng, n, p: rng.random((n, p)) + 10 ** rng.uniform(-2, 9, p),
    "correlated": correlated,
    "heavy tails": lambda rng, n, p: rng.lognormal(0, 3, (n, p)),
    "trends": lambda rng, n, p: rng.normal(size=(n, p)).cumsum(axis=0),
    "outliers": outliers,
    "grids": grids,
    "two levels": levels,
    "two levels, sorted": runs,
    "square waves": waves,
    "repeated rows": lambda rng, n, p: np.resize(
        rng.normal(size=(rng.integers(30, 3000), p)), (n, p)
    ),
}


def stress_problem(family, rng):
    n, p = int(10 ** rng.uniform(1.7, 5)), int(rng.choice([1, 2, 3, 5, 10, 20]))
    X = np.asarray(family(rng, n, p), order=rng.choice(["C", "F"]))
    coef = rng.normal(size=p) * 10 ** rng.uniform(-3, 0, p) * (rng.random(p) < 0.9)
    signal = X @ coef
    noise = rng.choice([1e-8, 1e-5, 1e-2, 1, 100]) * rng.normal(size=n)
    y = signal + (signal.std() or 1) * (rng.normal() * 10 ** rng.uniform(-3, 1) + noise)
    weightings = rng.choice([0, 0.1, 1, 3], n), rng.random(n), rng.lognormal(0, 5, n)
    weights = weightings[rng.integers(3)] if rng.random() < 0.3 else None
    ridge = 10 ** rng.uniform(-3, 3) if rng.random() < 0.15 else 0.0
    return X, y, {"fit_intercept": bool(rng.random() < 0.8), "weights": weights, "ridge": ridge}


def shares_of_promise(X, y, fit, options):
    """The largest error of a coefficient, and of a statistic, as a share of what is promised."""
    exact = least_squares(X, y, exact=True, **options)
    root = np.ones(len(y)) if options["weights"] is None else np.sqrt(options["weights"])
    norms = np.linalg.norm(np.column_stack([root, root[:, None] * X]), axis=0)
    truth = np.append(exact.intercept, exact.coef)
    allowed = 1e-12 * np.maximum(abs(truth), 1e-3 * np.linalg.norm(root * y) / norms)
    found, true = (
        np.array([f.intercept_stderr, *f.coef_stderr, f.residual_sd]) for f in (fit, exact)
    )
    return (
        max(abs(np.append(fit.intercept, fit.coef) - truth) / allowed),
        max(abs(found[true > 0] / true[true > 0] - 1)) / 1e-10,
    )


def stress(problems):
    """Print how close floating point comes to breaking the promise, and yield where it does."""
    print("\n| Columns | Fast | Refined | Exact | Refused | Worst coefficient | Worst statistic |")
    print("|---|" + "--:|" * 6)
    for seed, (name, family) in enumerate(FAMILIES.items()):
        rng, shares = np.random.default_rng(seed), [(0, 0)]
        counts = dict.fromkeys(["fast", "refined", "exact", "refused"], 0)
        for _ in range(problems):
            X, y, options = stress_problem(family, rng)
            try:
                fit = least_squares(X, y, **options)
            except ValueError as refusal:
                if not re.search("collinear|constant", str(refusal)):
                    raise
                counts["refused"] += 1
                continue
            counts[fit.method] += 1
            if fit.method != "exact":
                shares.append(shares_of_promise(X, y, fit, options))
        worst = np.max(shares, axis=0)
        cells = [name, *map(str, counts.values()), *(f"{share:.2f}" for share in worst)]
        print(f"| {' | '.join(cells)} |", flush=True)
        if not worst.max() <= 1:
            yield f"{name}: an error is {worst.max():.2f} times the promise"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="holds Norris.dat and NIST's ten other files")
    parser.add_argument("--problems", type=int, default=50, help="for each kind of column")
    arguments = parser.parse_args()
    paths = {name: arguments.folder / f"{name}.dat" for name in SETS}
    if absent := [path.name for path in paths.values() if not path.is_file()]:
        parser.error(f"{arguments.folder} has no {', '.join(absent)}")
    table = {name: scores(Reference.read(path)) for name, path in paths.items()}
    print("| | " + " | ".join(name.replace("Wampler", "W") for name in SETS) + " |")
    print("|---|" + "--:|" * len(SETS))
    for label in table[SETS[0]]:
        print(f"| {label} | " + " | ".join(cell(row[label]) for row in table.values()) + " |")
    missed = [miss for name, row in table.items() for miss in misses(name, row)]
    missed += stress(arguments.problems)
    for miss in missed:
        print(f"Missed: {miss}", file=sys.stderr)
    return int(bool(missed))


if __name__ == "__main__":
    sys.exit(main())
