"""`derivations report`, run whole once, and then with one thing broken at a time."""

import re
import shutil
import sys
from dataclasses import replace

import numpy as np
import pytest
from click.testing import CliRunner
from support.renderers import chromium_layouts, pdf_text, pdflatex_complaints

import numeric
from derivations import Eq, derivation, library, scalars
from derivations.authoring.derivation import collecting
from derivations.cli import main
from derivations.report import job, listing
from derivations.report.comparing import compare


def report(folder):
    arguments = ["report", "--out", str(folder), "--seed", "1"]
    return CliRunner().invoke(main, arguments, catch_exceptions=False)


@pytest.fixture(scope="module")
def whole(tmp_path_factory):
    folder = tmp_path_factory.mktemp("report")
    return report(folder), folder


@pytest.fixture
def small(monkeypatch):
    """The job on one derivation, and without the optional packages."""
    monkeypatch.setattr(library, "NAMES", ("simple-regression",))
    monkeypatch.setattr(job, "model_comparisons", lambda *_: [])
    for name in ("sklearn.linear_model", "matplotlib.figure", "latexify"):
        monkeypatch.setitem(sys.modules, name, None)


def test_the_folder_has_a_default(small, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert CliRunner().invoke(main, ["report"]).exit_code == 0
    assert (tmp_path / "build/report/report.html").is_file()


def test_all_is_proved_compared_and_written(whole):
    result, folder = whole
    assert result.exit_code == 0
    assert "skipped" not in result.stdout.lower()
    assert re.search(r"closed form +4\.215096157547 +2\.770113386438", result.stdout)
    assert re.search(r"4\.158093763822 +2\.820443401742 +not converged: 0\.057", result.stdout)
    for name in library.NAMES:
        assert re.search(rf"^  {name} .* proved$", result.stdout, re.MULTILINE)
        assert re.search(rf"^  {name} .* agrees$", result.stdout, re.MULTILINE)
        assert {path.suffix for path in folder.glob(f"{name}.*")} == {".tex", ".md", ".html"}


def test_the_report_compiles_and_holds_tables_code_and_derivations(whole):
    path = whole[1] / "report.tex"
    assert pdflatex_complaints(path) == []
    printed = pdf_text(path)
    assert "is missing" not in printed
    loop = "function descend" if listing.can_typeset() else "def descend"
    for words in ("numpy.linalg.lstsq", loop, "Logistic regression"):
        assert words in printed


def test_the_report_compiles_away_from_its_folder(whole, tmp_path):
    shutil.copy(whole[1] / "report.tex", tmp_path)
    assert pdflatex_complaints(tmp_path / "report.tex") == []


def test_the_page_stands_alone_and_fits_a_phone_and_a_desktop(whole, tmp_path):
    page = (whole[1] / "report.html").read_text("utf-8")
    assert not re.search(r'<script|<link|<code>|src="(?!data:)|href="(?!#)', page)
    assert page.count("<img") == 5
    layouts = chromium_layouts({"report": page}, (360, 1200), tmp_path)
    for (_, width), layout in layouts.items():
        assert layout["width"] <= width
        assert layout["broken_images"] == 0
        assert layout["stacked_fractions"] > 0
    assert layouts["report", 1200]["scrolling"] == []


def test_what_is_not_installed_is_skipped_and_named(small, tmp_path):
    result = report(tmp_path)
    assert result.exit_code == 0
    for package in ("scikit-learn", "matplotlib", "latexify"):
        assert f"{package} is not installed" in result.stdout
    assert "2 more were skipped" in result.stdout
    assert pdflatex_complaints(tmp_path / "report.tex") == []


def test_a_solver_that_is_slightly_off_fails_the_job(small, monkeypatch, tmp_path):
    right = numeric.least_squares

    def wrong(X, y):
        fit = right(X, y)
        return replace(fit, intercept=fit.intercept + 1e-8)

    monkeypatch.setattr(numeric, "least_squares", wrong)
    result = report(tmp_path)
    assert result.exit_code == 1
    assert re.search(r"least_squares +numpy\.linalg\.lstsq .* disagrees", result.stdout)
    assert "Failed:" in (tmp_path / "report.html").read_text("utf-8")


def test_a_solver_that_raises_fails_the_job(small, monkeypatch, tmp_path):
    monkeypatch.setattr(numeric, "gradient_descent", lambda *_, **__: 1 / 0)
    result = report(tmp_path)
    assert result.exit_code == 1
    assert "ZeroDivisionError" in result.stdout


def test_a_false_step_fails_the_job_and_is_not_exported(small, monkeypatch, tmp_path):
    with collecting():

        @derivation
        def wrong(d):
            a, b = scalars("a b")
            d.claim(Eq((a + b) ** 2, a**2 + b**2), label="square")

    monkeypatch.setattr(library, "load", lambda _: wrong)
    result = report(tmp_path)
    assert result.exit_code == 1
    assert "In wrong, the step square is refuted." in result.stdout
    assert not list(tmp_path.glob("wrong.*"))


@pytest.mark.parametrize("ours", [[1, np.nan], [1, np.inf], [1], [1, 2, 3], [1, 2.001]])
def test_one_bad_data_set_among_good_ones_disagrees(ours):
    good = ([1, 2], [1, 2])
    assert compare("ours", "theirs", lambda: [good, (ours, [1, 2]), good]).status == "disagrees"


@pytest.mark.skipif(not listing.can_typeset(), reason="latexify is not installed")
def test_typeset_code_keeps_the_brackets_of_a_transpose():
    name, value = listing.formula_latex("def f(x_bar, beta_1):\n    return (x_bar - beta_1).T")
    assert (name, value.replace(" ", "")) == ("f", r"=(\bar{x}-\beta_{1})^\top")
