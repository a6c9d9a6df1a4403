"""The library's exports, in the programs that people read them with."""

import re

import pytest
from support.renderers import katex_complaints, markdown_formulas, pdf_text, pdflatex_complaints

from derivations import Notation, library, load
from derivations.documents.exporting import render

HOUSE_STYLE = Notation(rename={"theta": "w"}, transpose="mathsf", bold=True)


def paper(folder, body, options="11pt"):
    path = folder / "paper.tex"
    preamble = rf"\documentclass[{options}]{{article}}\usepackage{{amsmath,amssymb}}"
    path.write_text(rf"{preamble}\begin{{document}}{body}\end{{document}}")
    return path


@pytest.mark.parametrize("name", library.NAMES)
def test_compiles_by_itself_with_no_overfull_line(name, tmp_path):
    path = tmp_path / f"{name}.tex"
    path.write_text(render(load(name), "tex"), "utf-8")
    assert pdflatex_complaints(path) == []


@pytest.mark.parametrize("options", ["10pt", "12pt", "10pt,twocolumn"])
def test_all_go_into_one_paper_in_bold(options, tmp_path):
    notation = Notation(transpose="mathsf", bold=True)
    for name in library.NAMES:
        text = render(load(name), "tex", notation=notation, narrow="twocolumn" in options)
        (tmp_path / f"{name}.tex").write_text(text, "utf-8")
    body = "".join(rf"\input{{{name}}}" for name in library.NAMES) + " The paper goes on."
    assert pdflatex_complaints(path := paper(tmp_path, body, options)) == []
    assert "The paper goes on." in pdf_text(path)


def test_a_paper_refers_to_a_single_step_by_its_label(tmp_path):
    (tmp_path / "slope.tex").write_text(render(load("simple-regression"), "tex", step="slope"))
    body = (
        r"\begin{equation}a\end{equation} We use \input{slope} See \eqref{simple-regression:slope}."
    )
    path = paper(tmp_path, body)
    assert pdflatex_complaints(path) == pdflatex_complaints(path) == []
    assert re.search(r"We use .*cov.* provided that .*var.* See \(2\)\.", pdf_text(path))


def test_every_formula_renders_under_strict_katex():
    formulas = set()
    for derivation in map(load, library.NAMES):
        for notation in (None, Notation(transpose="prime", bold=True)):
            formulas.update(markdown_formulas(render(derivation, "md", notation=notation)))
        formulas.update((step.latex(), False) for step in derivation.steps)
    assert len(formulas) > 300
    assert katex_complaints(sorted(formulas)) == []


def test_the_renderers_do_complain(tmp_path):
    (complaint,) = pdflatex_complaints(paper(tmp_path, r"\[" + "x+" * 60 + r"x\]"))
    assert "Overfull" in complaint
    assert len(katex_complaints([(r"\unknown", False), ("é", False), ("x", True)])) == 2


@pytest.mark.parametrize("name", library.NAMES)
def test_html_has_each_step_with_its_verdict_and_all_of_it_as_mathml(name):
    page = render(derivation := load(name), "html")
    shown = re.findall(rf'id="{name}:([^"]+)">\n.*?class="badge (\w+)"', page)
    assert shown == [(step.label, step.status) for step in derivation.steps]
    assert not re.search(r"<code>|<merror|<script|<link|src=|https?:", page)


@pytest.mark.parametrize("form", ["tex", "md"])
def test_the_notation_reaches_formulas_and_reasons(form):
    notation = Notation(rename={"theta": "beta", "m": "n"}, transpose="mathsf", bold=True)
    text = render(load("normal-equations"), form, notation=notation)
    assert r"\mathbf{X}^{\mathsf{T}} \mathbf{X} \boldsymbol{\beta} = " in text
    assert r"Each of the $n$ rows of $\mathbf{X}$ is one sample" in text
    assert not re.search(r"\\theta|\\top\b|\{m\}|\^m|\$m\$", text)


def test_labels_do_not_follow_the_notation():
    plain, styled = (
        re.findall(r"\\label\{(.*?)\}", load("normal-equations").latex(notation))
        for notation in (None, HOUSE_STYLE)
    )
    assert plain == styled
    assert "normal-equations:solution" in plain
