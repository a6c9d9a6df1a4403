"""Pictures of a straight line: four of gradient descent, and one of how its slope varies."""

from __future__ import annotations

from io import BytesIO
from typing import TYPE_CHECKING, Any

import numpy as np

import numeric
from derivations.documents.files import MARK
from derivations.report.samples import Floats, Sample
from derivations.report.solver_checks import parameters
from derivations.terms import DerivationsError

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

# Told apart with any colour vision, and in grey by their dashes.
_CLOSED, _DESCENT, _DATA = "#0072b2", "#d55e00", "#8a9299"
_FIRST_STEPS = 10
_INCHES = (4.6, 3.3)


class NoMatplotlib(DerivationsError):
    pass


def figures(
    x: Any, y: Any, *, learning_rate: float | None = None, start: Any = None, max_iter: int = 1000
) -> dict[str, Figure]:
    """Descent on a line, as the matplotlib figures `fit`, `first-steps`, `contours` and `distance`.

    The arguments are those of `numeric.gradient_descent`, which takes exactly `max_iter` steps.
    """
    best = parameters(numeric.simple_regression(x, y))
    descent = numeric.gradient_descent(
        x, y, learning_rate=learning_rate, start=start, max_iter=max_iter, tol=0
    )
    sample = Sample(np.asarray(x, float).reshape(-1, 1), np.asarray(y, float).ravel())
    drawings = {
        "fit": _fit,
        "first-steps": _first_steps,
        "contours": _contours,
        "distance": _distance,
    }
    made = {name: _blank() for name in drawings}
    for name, draw in drawings.items():
        axes = made[name].add_subplot()
        axes.spines[["top", "right"]].set_visible(False)
        draw(axes, sample, best, descent)
        made[name].legend(loc="outside upper center", ncols=3, frameon=False, fontsize="small")
    return made


def sampling_distribution(slopes: Floats, mean: float, variance: float) -> Figure:
    """Simulated slopes, under the normal curve that has the proved moments."""
    figure = _blank()
    axes = figure.add_subplot()
    axes.spines[["top", "right"]].set_visible(False)
    axes.hist(slopes, 60, density=True, color=_DATA, label=f"{len(slopes):,} simulated slopes")
    grid = mean + np.sqrt(variance) * np.linspace(-4.5, 4.5, 200)
    curve = np.exp(-((grid - mean) ** 2) / (2 * variance)) / np.sqrt(2 * np.pi * variance)
    axes.plot(grid, curve, color=_CLOSED, label="proved mean and variance")
    axes.set(xlabel=r"fitted slope $\hat\beta_1$", ylabel="density")
    figure.legend(loc="outside upper center", ncols=2, frameon=False, fontsize="small")
    return figure


def picture(figure: Figure, form: str) -> bytes:
    """A PDF, SVG or PNG file that carries our mark, and neither a date nor random names."""
    from matplotlib import rc_context

    undated: dict[str, Any] = {"pdf": {"CreationDate": None}, "svg": {"Date": None}}
    stream = BytesIO()
    with rc_context({"svg.hashsalt": MARK}):
        figure.savefig(stream, format=form, metadata={"Creator": MARK, **undated.get(form, {})})
    return stream.getvalue()


def _blank() -> Figure:
    try:
        from matplotlib.figure import Figure
    except ImportError as error:
        raise NoMatplotlib("figures need matplotlib: pip install matplotlib") from error
    figure = Figure(_INCHES, layout="constrained")
    # Jupyter shows a figure by itself only once pyplot has been imported.
    figure._repr_png_ = lambda: picture(figure, "png")  # type: ignore[attr-defined]
    return figure


def _points(axes: Axes, sample: Sample) -> None:
    axes.scatter(sample.x, sample.y, s=9, color=_DATA, linewidths=0)
    axes.set(xlabel="$x$", ylabel="$y$")


def _line(axes: Axes, sample: Sample, theta: Floats, **style: Any) -> None:
    ends = np.array([sample.x.min(), sample.x.max()])
    axes.plot(ends, theta[0] + theta[1] * ends, **style)


def _fit(axes: Axes, sample: Sample, best: Floats, descent: numeric.Descent) -> None:
    _points(axes, sample)
    _line(axes, sample, best, color=_CLOSED, label="closed form")
    label = f"descent, after {descent.n_iter:,} steps"
    _line(axes, sample, descent.path[-1], color=_DESCENT, dashes=(4, 3), label=label)


def _first_steps(axes: Axes, sample: Sample, best: Floats, descent: numeric.Descent) -> None:
    _points(axes, sample)
    _line(axes, sample, descent.path[0], color="black", dashes=(4, 3), label="start")
    shown = descent.path[1 : _FIRST_STEPS + 1]
    for k, theta in enumerate(shown, 1):
        label = f"steps 1 to {k}" if k == len(shown) else None
        shade = 0.25 + 0.75 * k / len(shown)
        _line(axes, sample, theta, color=_DESCENT, alpha=shade, linewidth=1, label=label)
    _line(axes, sample, best, color=_CLOSED, label="closed form")


def _hessian(sample: Sample) -> Floats:
    return 2 / len(sample.y) * sample.design.T @ sample.design


def _contours(axes: Axes, sample: Sample, best: Floats, descent: numeric.Descent) -> None:
    seen = np.vstack([descent.path, best])
    margin = 0.3 * np.ptp(seen, axis=0).max() or 1.0
    intercepts, slopes = np.linspace(seen.min(0) - margin, seen.max(0) + margin, 120).T
    errors = np.stack(np.meshgrid(intercepts, slopes), axis=-1) - best
    excess = np.einsum("...i,ij,...j", errors, _hessian(sample), errors) / 2
    levels = excess.max() * np.linspace(0.02, 1, 14) ** 3
    axes.contour(intercepts, slopes, excess, levels, colors=_DATA, linewidths=0.6)
    axes.plot(*descent.path.T, color=_DESCENT, label="descent")
    axes.plot(*descent.path[0], "o", color="black", markersize=5, label="start")
    axes.plot(*best, "*", color=_CLOSED, markersize=10, label="closed form")
    axes.set(xlabel="intercept", ylabel="slope")


def _distance(axes: Axes, sample: Sample, best: Floats, descent: numeric.Descent) -> None:
    distances = np.linalg.norm(descent.path - best, axis=1)
    factor = max(abs(1 - descent.learning_rate * np.linalg.eigvalsh(_hessian(sample))))
    bound = distances[0] * factor ** np.arange(len(distances))
    rounding = np.finfo(float).eps * (np.linalg.norm(best) or distances[0] or 1)
    axes.plot(np.maximum(distances, rounding), color=_DESCENT, label="descent")
    label = rf"proved rate: $\max\,|1 - \eta\lambda| = {factor:.5g}$"
    axes.plot(bound[bound >= rounding], color="black", dashes=(4, 3), linewidth=1, label=label)
    axes.set(xlabel="step", ylabel="distance to the closed form", yscale="log")
