"""`derivations derive`: its formats, files and exit status."""

import runpy

import pytest
from click.testing import CliRunner

from derivations import codegen as solvers
from derivations import derive
from derivations.cli import main

MEAN = [r"\sum_{i=1}^n (x_i - a)^2", "--wrt", "a"]


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run(*arguments):
    return CliRunner().invoke(main, ["derive", *arguments])


@pytest.mark.parametrize(
    ("form", "sign"),
    [("text", "a = x̄"), ("tex", r"\begin{align}"), ("md", "$$"), ("html", "<html")],
)
def test_the_page_goes_to_standard_output_and_the_cross_check_beside_it(form, sign, tmp_path):
    result = run(*MEAN, "--format", form)
    assert result.exit_code == 0
    assert sign in result.stdout
    assert "solver agrees" in result.stderr and "solver agrees" not in result.stdout
    assert list(tmp_path.iterdir()) == []


def test_the_suffix_chooses_a_module_that_runs():
    assert run(*MEAN, "--out", "mean.py").exit_code == 0
    assert runpy.run_path("mean.py")["solve"](x=[1, 2, 6])["a"] == 3


def test_a_folder_gets_a_file_that_can_be_imported(tmp_path):
    assert run(*MEAN, "--format", "py", "--name", "my mean", "--out", "build").exit_code == 0
    assert [path.name for path in (tmp_path / "build").iterdir()] == ["my_mean.py"]


def test_a_file_of_the_user_is_not_overwritten(tmp_path):
    (tmp_path / "mean.py").write_text("mine")
    assert run(*MEAN, "--out", "mean.py").exit_code == 2
    assert (tmp_path / "mean.py").read_text() == "mine"


def test_a_loss_may_start_with_a_minus_and_take_every_directive():
    result = run(
        r"-s \|r\|^2",
        *("--wrt", "u", "--let", r"u, v \in \mathbb{R}^n", "--define", "r = u - v"),
        *("--assume", "s > 0", "--subject-to", r"\sum_{i=1}^n u_i = 1"),
    )
    assert result.exit_code == 0
    assert "is a maximum" in result.stdout


def test_a_kink_is_one_line_and_status_two():
    result = run("|a|", "--wrt", "a")
    assert (result.exit_code, result.stdout) == (2, "")
    assert "kink" in result.stderr and "Traceback" not in result.stderr


def test_a_solver_that_disagrees_is_reported(monkeypatch):
    wrong = solvers.CrossCheck("disagrees", 0.5, "the minimum")
    monkeypatch.setattr(solvers, "cross_check", lambda record: wrong)
    assert run(*MEAN).exit_code == 1
    with pytest.warns(UserWarning, match="disagrees"):
        derive(MEAN[0], "a").lambdify()
