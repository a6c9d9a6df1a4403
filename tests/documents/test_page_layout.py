"""A page is set as a textbook sets it, and every label can still be cited."""

import re

import pytest
from support.renderers import pdf_text, pdflatex_complaints

from derivations import Derivation, Eq, check, scalars
from derivations.documents.exporting import render

a, b = scalars("a b")


@pytest.fixture(scope="module")
def squares():
    d = Derivation("squares")
    total = d.define("s", a + b, "The sum.")
    gap = d.define("g", a - b, "The gap.")
    d.claim(Eq(a * b / a, b), "Cancel.")
    written, expanded = (a + b) * (a - b), a * a - a * b + b * a - b * b
    step = d.claim(Eq(total * gap, written), "Write it out.")
    step = d.rewrite(step, expanded, "Expand.")
    d.conclude(d.rewrite(step, a**2 - b**2, ("Cancel ", a * b, ".")))
    return d


@pytest.mark.parametrize("form", ["tex", "md"])
def test_a_chain_is_one_display_that_is_proved_again(squares, form, tmp_path):
    page = render(squares, form)
    assert "Write it out. In the third step, cancel $a b$:" in page
    assert r"&& \text{expand}" in page
    assert r"s &= a + b, && \text{the sum}" in page
    assert re.search(r"= b,\n.*\n+provided that \$a \\ne 0\$\.", page)
    (path := tmp_path / f"page.{form}").write_text(page, "utf-8")
    report = check(path, strict=True)
    assert (report.exit_status, report.summary["proved"]) == (0, 7), report


def test_only_what_is_cited_is_numbered(squares):
    assert re.findall(r"\\text\{\((\d)\)\}", render(squares, "md")) == ["1"]


def test_a_step_with_no_number_is_cited_by_its_chain_or_its_page(squares, tmp_path):
    (tmp_path / "squares.tex").write_text(render(squares, "tex"), "utf-8")
    cites = " ".join(rf"\eqref{{squares:{step.label}}}" for step in squares.steps)
    (path := tmp_path / "paper.tex").write_text(
        r"\documentclass{article}\usepackage{amsmath,amssymb}\begin{document}"
        rf"See {cites}.\input{{squares}}\end{{document}}"
    )
    pdflatex_complaints(path)  # The first run writes the labels.
    assert pdflatex_complaints(path) == []
    assert "See(p.1)(p.1)(p.1)(1)(1)(1)." in "".join(pdf_text(path).split())


@pytest.mark.parametrize("form", ["tex", "md"])
def test_short_assumptions_share_a_sentence_and_end_with_their_section(form, tmp_path):
    d = Derivation("signs")
    with d.section("Positive"):
        d.assume(a > 0, "By choice.")
        d.assume(b > 0, "By choice.")
        d.claim(Eq(abs(a * b), a * b))
    with d.section("Negative"):
        d.assume(a < 0)
        d.claim(Eq(abs(a), -a))
    page = render(d, form)
    assert "By choice: $a > 0$ and $b > 0$." in page
    (path := tmp_path / f"page.{form}").write_text(page, "utf-8")
    assert check(path, strict=True).exit_status == 0
    path.write_text(page.replace("= -a", "= a"), "utf-8")
    assert check(path).summary["refuted"] == 1
