"""The proved moments, against the means of many simulated data sets."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import partial

import numpy as np

from derivations.authoring.derivation import Derivation
from derivations.report.comparing import Comparison, Pair, compare, peer
from derivations.report.model_checks import right_side
from derivations.report.samples import Floats

DRAWS = 20_000
ROWS, FEATURES = 30, 3
LIMIT = 6
"""In Monte Carlo errors. A mean that is normal strays so far twice in a billion."""
_NOISE_SHAPE = 9


@dataclass(frozen=True)
class Experiment:
    """One design, and outputs that are drawn again and again: a row for each draw."""

    X: Floats
    beta: Floats
    sigma: float
    noise: Floats
    seed: int
    """For what a single check draws besides."""

    @staticmethod
    def drawn(random: np.random.Generator) -> Experiment:
        X, sigma = random.normal(0.5, 1, (ROWS, FEATURES)), random.uniform(1.5, 3)
        # Skewed, since the proofs do not take the noise to be normal.
        skewed = random.gamma(_NOISE_SHAPE, size=(DRAWS, ROWS))
        noise = sigma * (skewed - _NOISE_SHAPE) / np.sqrt(_NOISE_SHAPE)
        beta = random.uniform(1, 3, FEATURES)
        return Experiment(X, beta, sigma, noise, int(random.integers(2**32)))

    @property
    def y(self) -> Floats:
        return self.X @ self.beta + self.noise

    def fits(self, penalty: float = 0) -> Floats:
        """By NumPy, for which a penalty is more rows."""
        X = np.vstack([self.X, np.sqrt(penalty) * np.eye(FEATURES)])
        y = np.pad(self.y, ((0, 0), (0, FEATURES)))
        return np.asarray(np.linalg.lstsq(X, y.T, rcond=None)[0].T, np.float64)

    def slopes(self) -> Floats:
        """Of a line in the first feature."""
        x = self.X[:, 0]
        slopes: Floats = np.polyfit(x, (1 + self.beta[0] * x + self.noise).T, 1)[0]
        return slopes

    def proved(self, d: Derivation, label: str, **more: object) -> Floats:
        data = {"X": self.X, "x": self.X[:, 0], "beta": self.beta, "beta_1": self.beta[0]}
        return np.asarray(
            right_side(d, label, **data, sigma=self.sigma, n=ROWS, p=FEATURES, **more)
        )


def _products(draws: Floats) -> Floats:
    """For each draw, what the covariance is the mean of."""
    centred = (draws - draws.mean(axis=0)).reshape(DRAWS, -1)
    products: Floats = centred[:, :, None] * centred[:, None, :]
    return products


def _rss(d: Derivation, e: Experiment) -> Pair:
    return e.proved(d, "expected-rss"), ((e.y - e.fits() @ e.X.T) ** 2).sum(axis=1)


def _excess(d: Derivation, e: Experiment) -> Pair:
    """The rival is least squares with arbitrary weights."""
    own = np.random.default_rng(e.seed)
    roots, a = own.uniform(0.1, 3, ROWS), own.normal(size=FEATURES)
    C = np.linalg.pinv(roots[:, None] * e.X) * roots
    return e.proved(d, "gap", C=C, a=a), _products(e.y @ C.T @ a) - _products(e.fits() @ a)


def _divergence(d: Derivation, e: Experiment) -> Pair:
    own = np.random.default_rng(e.seed)
    mu, nu = own.normal(size=(2, FEATURES))
    Sigma, Omega = (root @ root.T / 4 for root in own.normal(size=(2, FEATURES, 3 * FEATURES)))
    p, q = (peer("scipy.stats").multivariate_normal(*law) for law in ((mu, Sigma), (nu, Omega)))
    x = p.rvs(DRAWS, random_state=own)
    proved = right_side(d, "divergence", mu=mu, nu=nu, Sigma=Sigma, Omega=Omega)
    return proved, p.logpdf(x) - q.logpdf(x)


_PENALTY = 10
# Each gives the proved value, and the draws that should have it as their mean.
_CHECKS: dict[str, dict[str, Callable[[Derivation, Experiment], Pair]]] = {
    "estimator-moments": {
        "mean of the coefficients": lambda d, e: (e.proved(d, "unbiased"), e.fits()),
        "their covariance": lambda d, e: (e.proved(d, "covariance"), _products(e.fits())),
        "mean of RSS": _rss,
        "mean of a slope": lambda d, e: (e.proved(d, "slope-unbiased"), e.slopes()),
        "its variance": lambda d, e: (e.proved(d, "slope-variance"), _products(e.slopes())),
    },
    "gauss-markov": {"excess variance of a rival": _excess},
    "bias-variance": {
        "bias of ridge": lambda d, e: (
            e.proved(d, "ridge-bias", lambda_=_PENALTY),
            e.fits(_PENALTY) - e.beta,
        ),
        "its covariance": lambda d, e: (
            e.proved(d, "ridge-covariance", lambda_=_PENALTY),
            _products(e.fits(_PENALTY)),
        ),
    },
    "gaussian-kl": {"mean of the log ratio": _divergence},
}


def errors_apart(proved: Floats, draws: Floats) -> float:
    """The largest distance of an entry's mean from its proved value, in Monte Carlo errors."""
    draws = draws.reshape(len(draws), -1)
    errors = draws.std(axis=0, ddof=1) / np.sqrt(len(draws))
    return float(np.max(abs(draws.mean(axis=0) - np.reshape(proved, errors.shape)) / errors))


def simulated(records: Mapping[str, Derivation], experiment: Experiment) -> Iterator[Comparison]:
    def pairs(name: str, moment: str) -> list[Pair]:
        return [_CHECKS[name][moment](records[name], experiment)]

    for name in filter(records.__contains__, _CHECKS):
        for moment in _CHECKS[name]:
            yield compare(name, moment, partial(pairs, name, moment), LIMIT, errors_apart)
