"""Steps as tests of a user's own pytest run."""

import re
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from derivations.cli import main

PAGE = r"""$$ (a+b)^2 = a^2 + 2ab + b^2 $$

$$ (a+b)^2 = a^2 + b^2 $$

$$ \oint a = b $$
"""
MODULE = """
from derivations import Eq, derivation, scalars
a, b = scalars("a b")

@derivation
def square(d):
    d.claim(Eq(a * b, b * a), "Swap.", label="true")
    d.claim(Eq((a - b) ** 2, a**2 - b**2), "Multiply out.", label="false")
"""
TRUE, FALSE, UNREAD = (f"docs/notes.md::line{at}" for at in ("1-col12", "3-col12", "5-col12"))
STEPS = {"docs/model.py::square[true]": "PASSED", "docs/model.py::square[false]": "FAILED"}


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("docs").mkdir()
    Path("pytest.ini").touch()
    Path("docs/notes.md").write_text(PAGE)
    Path("docs/model.py").write_text(MODULE)
    Path("docs/conf.py").write_text("raise SystemExit('no derivation, so not to be run')")
    Path("test_own.py").write_text("def test_own(): pass")


def run_pytest(*arguments):
    command = [sys.executable, "-m", "pytest", "-v", "--color=no", *arguments]
    output = subprocess.run(command, capture_output=True, text=True, check=False).stdout
    return dict(re.findall(r"^(\S+::\S+) ([A-Z]+)", output, re.MULTILINE)), output


def test_each_step_is_a_test_and_a_failure_can_be_run_again():
    outcomes, output = run_pytest("--derivations", "docs")
    pages = {TRUE: "PASSED", FALSE: "FAILED", UNREAD: "SKIPPED"}
    assert outcomes == {"test_own.py::test_own": "PASSED", **pages, **STEPS}
    assert "counterexample" in output.lower()
    again, _ = run_pytest("--derivations", "docs", "--last-failed")
    assert again == {name: "FAILED" for name in outcomes if outcomes[name] == "FAILED"}


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        ([FALSE], {FALSE: "FAILED"}),
        (["docs/model.py::square", "test_own.py"], {**STEPS, "test_own.py::test_own": "PASSED"}),
        (
            ["docs/notes.md", "--derivations-strict"],
            {TRUE: "PASSED", FALSE: "FAILED", UNREAD: "FAILED"},
        ),
    ],
)
def test_steps_are_chosen_by_name(arguments, expected):
    assert run_pytest("--derivations", "docs", *arguments)[0] == expected


def test_the_settings_apply_from_a_subfolder(monkeypatch):
    settings = 'paths = "docs"\nexclude = "docs/*.py"\nbaseline = "known.json"'
    Path("pyproject.toml").write_text(f"[tool.derivations]\n{settings}")
    assert CliRunner().invoke(main, ["check", "--write-baseline", "known.json"]).exit_code == 0
    Path("sub").mkdir()
    monkeypatch.chdir("sub")
    for arguments in (["--derivations"], ["--derivations=docs"]):
        found = {name.partition("docs/")[2]: end for name, end in run_pytest(*arguments)[0].items()}
        assert found == {TRUE[5:]: "PASSED", FALSE[5:]: "XFAIL", UNREAD[5:]: "SKIPPED"}


def test_without_the_flag_only_the_options_are_loaded():
    Path("test_own.py").write_text(
        "import sys\ndef test_own(): assert not {'numpy', 'derivations.terms'} & set(sys.modules)"
    )
    assert run_pytest()[0] == {"test_own.py::test_own": "PASSED"}
