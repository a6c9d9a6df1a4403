"""`derivations prove`, `list` and `export`."""

import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from derivations import library, load
from derivations.cli import main

SOURCE = """
from derivations import Eq, derivation, scalars
a, b = scalars("a b")
print("chatter")

@derivation
def square(d):
    return d.claim(Eq((a + b) ** 2, a**2 + {middle} + b**2), "Multiply out.", label="expanded")
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("true.py").write_text(SOURCE.format(middle="2 * a * b"))
    Path("false.py").write_text(SOURCE.format(middle="a * b"))


def run(line):
    return CliRunner().invoke(main, line.split(), catch_exceptions=False)


def test_prove_shows_every_step_then_the_results_with_their_conditions():
    result = run("prove simple-regression")
    steps, results = result.stdout.split("Results")
    assert result.exit_code == 0
    assert all(f"[{step.label}]" in steps for step in load("simple-regression").steps)
    assert "β₁ = cov(x, y)/var(x)" in results
    assert "var(x) ≠ 0" in results


def test_prove_shows_what_a_step_needs_even_where_it_is_no_result():
    Path("ratio.py").write_text(SOURCE.format(middle="2 * a * b * b / b").replace("return ", ""))
    assert "if b ≠ 0" in run("prove ratio.py").stdout


def test_prove_shows_a_cited_fact_as_cited():
    assert "Cited, not proved: By the spectral theorem" in run("prove gradient-descent").stdout


def test_prove_shows_the_counterexample_of_a_false_step_and_goes_on():
    result = run("prove false.py true.py")
    assert result.exit_code == 1
    assert "refuted    (a + b)² = a² + ab + b²" in result.stdout
    assert "counterexample: at a = " in result.stdout
    assert result.stdout.endswith("1 proved, 1 refuted\nNot proved: square\n")


def test_list_has_the_whole_library():
    result = run("list")
    names = [line.split(":")[0] for line in result.stdout.splitlines() if line[:1].isalpha()]
    assert (result.exit_code, names) == (0, list(library.NAMES))
    assert "θ = (XᵀX)⁻¹Xᵀy" in result.stdout


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("prove nothing", "no derivation is named 'nothing'"),
        ("prove missing.py", "missing.py: no such file"),
        ("prove notes.md", "derivations check notes.md"),
        ("export", "--out DIR"),
        ("export true.py --check", "--out DIR"),
        ("export true.py simple-regression", "these are 2 documents"),
        ("export true.py ./true.py --out out", "two derivations would be written"),
        ("export true.py --step other", "its steps are expanded"),
        ("export true.py --rename a", "OLD=NEW"),
        ("export true.py --rename a=b", "both a and b as b"),
        ("export true.py --transpose star", "the transpose sign is one of"),
        ("export true.py --out true.py/out", "cannot write"),
        ("export true.py --out notes.tex", "add > notes.tex"),
        ("export true.py --out false.py", "is a file"),
        ("export true.py --rename a=u --rename a=v", "gives a two names"),
        ("prove .", "is a folder"),
        ("check true.py", "derivations prove FILE.py"),
    ],
)
def test_a_wrong_call_names_its_cause_and_writes_nothing(line, cause):
    result = run(line)
    assert result.exit_code == 2
    assert cause in result.stderr
    assert not Path("notes.tex").exists()


@pytest.mark.parametrize("form", ["tex", "md", "html"])
def test_standard_output_holds_the_document_alone(form):
    assert run(f"export true.py --format {form} --out out").exit_code == 0
    written = Path(f"out/square.{form}").read_text("utf-8")
    assert run(f"export true.py --format {form}").stdout == written


def test_one_false_step_stops_the_whole_export():
    result = run("export simple-regression false.py --out out")
    assert result.exit_code == 1
    assert "step 'expanded' is refuted" in result.stderr
    assert not Path("out").exists()


def test_single_steps_in_another_notation():
    line = "export normal-equations --out out --step solution --step gradient"
    assert run(f"{line} --rename theta=beta --transpose T").exit_code == 0
    solution = Path("out/normal-equations-solution.tex").read_text()
    assert r"\beta = (X^T X)^{-1} X^T y" in solution
    assert "$X^T X$ is invertible" in solution
    assert r"\section" not in solution
    assert Path("out/normal-equations-gradient.tex").exists()


def test_check_finds_missing_and_stale_files_and_writes_nothing():
    line, path = "export true.py --out out", Path("out/square.tex")
    result = run(f"{line} --check")
    assert (result.exit_code, "missing" in result.stdout, path.exists()) == (1, True, False)
    run(line)
    assert run(f"{line} --check").exit_code == 0
    before = path.read_text()
    result = run(f"{line} --check --rename a=c")
    assert (result.exit_code, "stale" in result.stdout, path.read_text()) == (1, True, before)


def test_a_file_of_the_users_needs_force():
    (path := Path("square.tex")).write_text("Mine")
    assert (run("export true.py --out .").exit_code, path.read_text()) == (2, "Mine")
    assert run("export true.py --out . --force").exit_code == 0
    assert "Multiply out:" in path.read_text()


def test_help_imports_no_mathematics():
    script = (
        "import sys; from derivations.cli import main\n"
        "for command in [[], *([name] for name in main.commands)]:\n"
        "    main([*command, '--help'], standalone_mode=False)\n"
        "print({'sympy', 'numpy', 'flint'} & set(sys.modules))"
    )
    shown = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout
    assert shown.count("Usage:") == 1 + len(main.commands)
    assert shown.endswith("set()\n")


def test_only_a_renaming_that_changes_nothing_is_warned_of():
    result = run("export true.py --rename a=b --rename b=c --rename zeta=q")
    assert result.exit_code == 0
    assert result.stderr.splitlines()[1:] == ["warning: --rename zeta=q changes nothing here"]
