"""The report's own sections, as documents."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

import numeric
from derivations.authoring.derivation import Derivation
from derivations.documents import model
from derivations.documents.model import Badge, Document, Paragraph, Tabular
from derivations.prover import Verdict
from derivations.record.derivation import Record
from derivations.report import listing, simulation
from derivations.report.comparing import Comparison
from derivations.report.plotting import NoMatplotlib, figures, picture, sampling_distribution
from derivations.report.samples import NoisyLine
from derivations.report.solver_checks import descent_of, parameters

_CAPTIONS = {
    "fit": "The data, with the line of the closed form and the line at which descent ends.",
    "first-steps": "The first ten steps of descent, from the starting line.",
    "contours": "The path of descent on the contours of the mean squared error.",
    "distance": "The distance to the closed form at each step. Along an eigenvector of the Hessian "
    "a step multiplies it by 1 − ηλ, and the dashes follow the slowest of these factors.",
}


def _section(title: str, blocks: Sequence[model.Block]) -> Document:
    return Document(title.lower(), title, blocks)


def _text(words: str) -> Paragraph:
    return Paragraph((words,))


def _notice(words: str) -> Paragraph:
    return Paragraph((words,), "notice")


def proofs(records: Sequence[Record]) -> Document:
    rows: list[list[str | Badge]] = []
    faults = []
    for record in records:
        statuses = [step.status for step in record.steps]
        counts = (str(statuses.count(status)) for status in ("proved", "given", "cited"))
        rows.append([record.name, *counts, Badge("proved" if record.proved else "not proved")])
        faults += [
            _notice(f"In {record.name}, the step {step.label} is {step.status}.")
            for step in record.steps
            if step.failed
        ]
    words = (
        "Each proved step holds for all sizes, under the assumptions and conditions that it "
        "states. A cited fact is not checked, and no proof uses it."
    )
    table = Tabular(["Derivation", "Steps proved", "Assumed", "Cited", "Verdict"], rows, "lrrrl")
    return _section("Proofs", [_text(words), table, *faults])


def formulas(verdicts: Mapping[str, Verdict]) -> Document:
    rows: list[list[str | Badge]] = [
        [name, Badge("proved" if verdict else "not proved")] for name, verdict in verdicts.items()
    ]
    faults = [_notice(f"{name} is {verdict}") for name, verdict in verdicts.items() if not verdict]
    words = (
        "Each function that the solvers call is traced, and proved equal to the result that it "
        "was generated from, for all sizes, in real arithmetic."
    )
    table = Tabular(["Function", "Verdict"], rows, "ll")
    return _section("The solvers' formulas", [_text(words), table, *faults])


def cross_checks(title: str, words: str, comparisons: Sequence[Comparison]) -> Document:
    rows: list[list[str | Badge]] = [
        [
            each.subject,
            each.reference,
            "" if each.difference is None else f"{each.difference:.0e}",
            f"{each.tolerance:.0e}",
            Badge(each.status),
        ]
        for each in comparisons
    ]
    table = Tabular(["Ours", "Against", "Difference", "Limit", "Verdict"], rows, "llrrl")
    return _section(title, [_text(words), table, *_causes(comparisons)])


def _causes(comparisons: Sequence[Comparison]) -> Iterator[Paragraph]:
    causes = dict.fromkeys(
        f"Skipped, since {each.cause}."
        if each.status == "skipped"
        else f"{each.subject} against {each.reference} failed with {each.cause}"
        for each in comparisons
        if each.cause
    )
    return map(_notice, causes)


def moments(comparisons: Sequence[Comparison]) -> Document:
    rows: list[list[str | Badge]] = [
        [
            each.subject,
            each.reference,
            "" if each.difference is None else f"{each.difference:.1f}",
            Badge(each.status),
        ]
        for each in comparisons
    ]
    words = (
        f"Each proved moment against its mean over {simulation.DRAWS:,} draws. The regressions "
        f"have {simulation.ROWS} rows and skewed noise. A difference is the largest over all "
        f"entries, in Monte Carlo errors, and may be {simulation.LIMIT}."
    )
    table = Tabular(["Derivation", "Moment", "Difference", "Verdict"], rows, "llrl")
    return _section("The moments", [_text(words), table, *_causes(comparisons)])


def slopes(proof: Derivation, experiment: simulation.Experiment) -> Document:
    title = "How the slope varies"
    mean, variance = (experiment.proved(proof, f"slope-{it}") for it in ("unbiased", "variance"))
    try:
        drawn = sampling_distribution(experiment.slopes(), float(mean), float(variance))
    except NoMatplotlib:
        return _section(title, [_notice("Skipped, since matplotlib is not installed.")])
    caption = (
        "The sampling distribution of the slope, and the normal curve with the proved mean and "
        "variance. Those two are exact; the bell shape is an approximation, as the noise is skewed."
    )
    shown = model.Picture(
        "figures/slopes.pdf", picture(drawn, "pdf"), picture(drawn, "svg"), caption
    )
    words = f"The proved mean is {mean:.4f}, and the proved standard error {variance**0.5:.4f}."
    return _section(title, [_text(words), model.Gallery([shown])])


def two_lines(lines: Sequence[NoisyLine]) -> Document:
    rows = []
    for line in lines:
        closed, descent = numeric.simple_regression(line.x, line.y), descent_of(line)
        gap = np.max(abs(parameters(descent) - parameters(closed)))
        outcome = "converged" if descent.converged else f"not converged: {gap:.2g} short"
        for method, fit, remark in (
            ("closed form", closed, ""),
            (f"descent, η = {line.rate}", descent, outcome),
        ):
            rows.append([line.name, method, *(f"{v:.12f}" for v in parameters(fit)), remark])
    words = (
        "Each has 100 points from NumPy's legacy generator. Descent takes "
        f"{lines[0].steps:,} steps at the rate η, from a random start."
    )
    table = Tabular(["Data", "Method", "Intercept", "Slope", ""], rows, "llrrl")
    return _section("Two noisy lines", [_text(words), table])


def pictures(line: NoisyLine) -> Document:
    title = "Descent in pictures"
    try:
        drawn = figures(
            line.x, line.y, learning_rate=line.rate, start=line.start, max_iter=line.steps
        )
    except NoMatplotlib:
        return _section(title, [_notice("Skipped, since matplotlib is not installed.")])
    gallery = model.Gallery(
        [
            model.Picture(
                f"figures/{name}.pdf", picture(it, "pdf"), picture(it, "svg"), _CAPTIONS[name]
            )
            for name, it in drawn.items()
        ]
    )
    return _section(
        title, [_text(f"The data of {line.name}, at the rate η = {line.rate}."), gallery]
    )


def code() -> Document:
    return _section("How it is computed", list(_code()))


def _code() -> Iterator[model.Block]:
    formulas, loop = listing.formula_sources(), listing.loop_source()
    yield _text(
        "The solvers call these functions, which are generated from the proved results. A written "
        "inverse is a call of solve, and a product in brackets such as (XᵀX) is formed once, "
        "beforehand."
    )
    if listing.can_typeset():
        yield model.Formulas([listing.formula_latex(source) for source in formulas])
        yield _text("Gradient descent repeats its step in a loop.")
        yield model.Algorithm(listing.loop_latex(loop))
    else:
        yield _notice("The code is shown as Python, since latexify is not installed.")
        yield model.Listing("\n".join([*formulas, loop]))
