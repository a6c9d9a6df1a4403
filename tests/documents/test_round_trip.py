"""What is printed is what was proved: `check --strict` proves each export again."""

import os

import pytest

from derivations import Notation, check, library, load
from derivations.documents.exporting import render
from derivations.documents.layout import Passage, laid_out
from derivations.documents.outline import outline

# The two forms take turns, unless FUZZ is set.
EXPORTS = [
    (name, form)
    for number, name in enumerate(library.NAMES)
    for turn, form in enumerate(["tex", "md"])
    if "FUZZ" in os.environ or number % 2 == turn
]


def checked(text, path):
    path.write_text(text, "utf-8")
    return check(path, strict=True)


@pytest.mark.parametrize(("name", "form"), EXPORTS)
def test_every_step_is_proved_again(name, form, tmp_path):
    derivation = load(name)
    report = checked(render(derivation, form), tmp_path / f"page.{form}")
    assert report.exit_status == 0, report
    stated = {step.label: step.kind for step in derivation.steps if step.statement is not None}
    # Independence is displayed in words, which are skipped, and a directive states it.
    given = report.summary["given"] + report.summary["skipped"]
    # A short assumption or definition runs in a sentence, and a directive states that too.
    passages = [block for block in laid_out(outline(derivation)) if isinstance(block, Passage)]
    in_words = {label for each in passages if not each.lines for label in each.unprinted}
    kinds = [kind for label, kind in stated.items() if label not in in_words]
    assert given == kinds.count("assumption") + kinds.count("cited")
    results = sum(result.statement is not None for result in derivation.results)
    assert report.summary["proved"] >= kinds.count("claim") + kinds.count("definition") + results


@pytest.mark.parametrize("step", [None, "solution"])
def test_also_in_another_notation_and_in_narrow_lines(step, tmp_path):
    notation = Notation(rename={"theta": "w", "m": "N"}, transpose="prime", bold=True)
    text = render(load("normal-equations"), "tex", notation=notation, step=step, narrow=True)
    assert checked(text, tmp_path / "page.tex").exit_status == 0


@pytest.mark.parametrize("form", ["tex", "md"])
def test_a_misprint_is_refuted(form, tmp_path):
    text = render(load("simple-regression"), form, step="intercept")
    misprint = text.replace(r"\bar{y} - \beta_1", r"\bar{y} + \beta_1")
    assert checked(misprint, tmp_path / f"page.{form}").summary["refuted"] == 1
