"""The main job: prove the library, compare its numbers with others', and write it all down."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from derivations import library
from derivations.authoring.derivation import Derivation
from derivations.documents.as_html import html_file
from derivations.documents.as_latex import latex_article
from derivations.documents.exporting import FORMATS, file_name
from derivations.documents.model import Document, Gallery, Paragraph
from derivations.documents.outline import outline
from derivations.prover import Verdict
from derivations.report import samples, sections, simulation
from derivations.report.comparing import Comparison
from derivations.report.formula_checks import formula_verdicts
from derivations.report.model_checks import model_comparisons
from derivations.report.solver_checks import solver_comparisons

TITLE = "Least squares: proved, computed and compared"

_MODEL_FEATURES = (1, 3, 8)


@dataclass(frozen=True)
class FinishedJob:
    records: list[Derivation]
    formulas: dict[str, Verdict]
    comparisons: list[Comparison]
    sections: list[Document]

    @property
    def passed(self) -> bool:
        proved = all(record.proved for record in self.records) and all(self.formulas.values())
        return proved and all(each.passed for each in self.comparisons)

    @property
    def conclusion(self) -> str:
        proved = sum(record.proved for record in self.records)
        statuses = [each.status for each in self.comparisons]
        skipped = statuses.count("skipped")
        return (
            f"{'Passed' if self.passed else 'Failed'}: {proved} of {len(self.records)} derivations "
            f"and {sum(map(bool, self.formulas.values()))} of {len(self.formulas)} solver formulas "
            f"are proved, and {statuses.count('agrees')} of {len(statuses) - skipped} comparisons "
            f"agree{f'; {skipped} more were skipped' if skipped else ''}."
        )

    def files(self) -> dict[Path, str | bytes]:
        """By their paths in the report's folder. What is not proved is left out."""
        proved = {record: outline(record) for record in self.records if record.proved}
        front = Document("report", TITLE, [Paragraph((self.conclusion,))])
        parts = [*self.sections, *proved.values()]
        files: dict[Path, str | bytes] = {
            Path("report.tex"): latex_article(front, parts),
            Path("report.html"): html_file(front, parts),
        }
        for record, document in proved.items():
            for form, write in FORMATS.items():
                files[Path(file_name(record, form))] = write(document)
        for block in (block for section in self.sections for block in section.blocks):
            if isinstance(block, Gallery):
                files |= {Path(picture.file): picture.pdf for picture in block.pictures}
        return files


def run(seed: int, show: Callable[[Document], None]) -> FinishedJob:
    """`seed` draws the generated data. `show` gets each section as soon as it is known."""
    written: list[Document] = []

    def add(section: Document) -> None:
        written.append(section)
        show(section)

    records = {name: library.load(name) for name in library.NAMES}
    add(sections.proofs(list(records.values())))

    formulas = formula_verdicts(records)
    add(sections.formulas(formulas))

    random, lines = np.random.default_rng(seed), samples.lines()
    fresh = [samples.generated(random, count) for count in samples.FEATURE_COUNTS]
    solvers = list(solver_comparisons(lines, fresh))
    words = (
        f"On two noisy lines, and on data with 1 to {max(samples.FEATURE_COUNTS)} features "
        f"generated from the seed {seed}. A difference is the largest over all data sets, relative "
        "to the largest number that the reference gives."
    )
    add(sections.cross_checks("The solvers", words, solvers))

    small = [samples.generated(random, count) for count in _MODEL_FEATURES]
    models = list(model_comparisons(records, small, random))
    words = (
        "The results of each derivation, lambdified, on generated data with 1 to "
        f"{max(_MODEL_FEATURES)} features."
    )
    add(sections.cross_checks("The models", words, models))

    experiment = simulation.Experiment.drawn(random)
    if moments := list(simulation.simulated(records, experiment)):
        add(sections.moments(moments))
        if all(each.status != "failed" for each in moments):
            add(sections.slopes(records["estimator-moments"], experiment))

    # A solver that raised has no fit to show.
    if all(each.status != "failed" for each in solvers):
        add(sections.two_lines(lines))
        add(sections.pictures(lines[0]))
    add(sections.code())
    return FinishedJob(list(records.values()), formulas, [*solvers, *models, *moments], written)
