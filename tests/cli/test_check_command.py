import json
import os
import pty
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from derivations.cli import main

TRUE = "$$(a+b)^2 = a^2 + 2ab + b^2$$\n"
FALSE = "$$(a+b)^2 = a^2 + b^2$$\n"
UNREAD = "$$\\unknown{a} + 1 = b$$\n"
COMMAND = [sys.executable, "-m", "derivations"]


@pytest.fixture
def check(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def check(text, *options, name="page.md"):
        Path(name).write_text(text, "utf-8")
        return CliRunner().invoke(main, ["check", *options, name], catch_exceptions=False)

    return check


@pytest.mark.parametrize(
    ("text", "options", "status"),
    [
        (TRUE, [], 0),
        (TRUE + FALSE, [], 1),
        (TRUE + "<!-- derivations: nonsense -->", [], 1),
        (TRUE + UNREAD, [], 0),
        (TRUE + UNREAD, ["--strict"], 1),
        (TRUE + "$$c = a$$ $$c = b$$", [], 0),
        (TRUE + "$$c = a$$ $$c = b$$", ["--strict"], 1),
        ("No maths.", [], 1),
        ("No maths.", ["--allow-empty"], 0),
        (FALSE, ["--allow-empty"], 1),
        (TRUE, ["missing.md"], 2),
        (TRUE, ["--preamble", "missing"], 2),
        (TRUE, ["--format", "yaml"], 2),
    ],
)
def test_exit_status(check, text, options, status):
    assert check(text, *options).exit_code == status


def test_text_shows_what_needs_attention_then_counts_every_verdict(check):
    lines = check(TRUE + FALSE + "<!-- derivations: given -->$$ab = 1$$").stdout.splitlines()
    assert lines[0].startswith("page.md:2:11: refuted ")
    assert lines[1:3] == ["    | $$(a+b)^2 = a^2 + b^2$$", "    |           ^"]
    assert any(line.startswith("    counterexample: at a = ") for line in lines)
    assert any(line.startswith("page.md:3:33: given") for line in lines)
    assert lines[-1] == (
        "1 proved, 1 refuted, 0 undecided, 0 defined, 1 given, 0 unread, 0 error, 0 skipped"
    )


def test_verbose_shows_how_a_proved_step_was_read(check):
    assert "read as" not in check(TRUE).stdout
    assert "read as: " in check(TRUE, "--verbose").stdout


def test_a_long_line_is_cut_around_its_sign_and_cannot_command_the_terminal(check):
    lines = check("word " * 99 + "\a\x1bc " + FALSE.strip() + " word" * 99).stdout.splitlines()
    assert len(lines[1]) <= 100
    assert lines[1].isprintable()
    assert lines[1][lines[2].index("^")] == "="


def test_json(check):
    report = json.loads(check(FALSE, "--format", "json", "missing.md").stdout)
    [step] = report["steps"]
    assert (step["path"], step["line"], step["verdict"]) == ("page.md", 1, "refuted")
    a, b = (int(step["counterexample"][name]) for name in "ab")
    assert step["sides"] == {"left": str((a + b) ** 2), "right": str(a**2 + b**2)}
    assert report["summary"]["refuted"] == 1
    assert report["unreadable"] == ["missing.md: no such file or directory"]


def test_github_annotations_are_one_line_each(check):
    lines = check(TRUE + FALSE + UNREAD, "--format", "github", name="a,5%.md").stdout.splitlines()
    assert lines[0].startswith("::error file=a%2C5%25.md,line=2,col=11,title=refuted::")
    assert "%0Acounterexample: " in lines[0]
    assert lines[1].startswith("::warning file=a%2C5%25.md,line=3,")
    assert len(lines) == 3


def test_html(check):
    assert "<math" in check(FALSE, "--format", "html").stdout


@pytest.mark.parametrize(
    "formula",
    [
        r"\def\r{\r\r} \r = 1",
        "(" * 10_000 + "a" + ")" * 10_000 + " = a",
        "{" * 10_000 + "2a" + "}" * 10_000 + " = a + a",
        "(a+b+c+d)^{1000} = (a+b+c+d)^{999} (a+b) + (a+b+c+d)^{999} (c+d)",
    ],
    ids=["recursive", "brackets", "braces", "power"],
)
def test_an_outsized_formula_costs_only_itself(check, formula):
    result = check(f"$${formula}$$\n\n{TRUE}", "--format", "json")
    first, *_, last = json.loads(result.stdout)["steps"]
    assert first["verdict"] == "proved" or first["message"]
    assert (last["verdict"], result.exit_code) == ("proved", 0)


@pytest.mark.parametrize("arguments", [["--help"], ["check", "page.md"]])
def test_no_heavy_library_is_imported(check, arguments):
    check(TRUE + FALSE)
    call = [sys.executable, "-X", "importtime", "-m", "derivations", *arguments]
    log = subprocess.run(call, capture_output=True, text=True).stderr
    imported = {line.rpartition("|")[2].strip() for line in log.splitlines()}
    assert "click" in imported
    assert not imported & {"sympy", "numpy", "scipy", "docutils"}


def test_a_closed_pipe_is_no_error_message(check):
    check(FALSE)
    reading, writing = os.pipe()
    os.close(reading)
    done = subprocess.run([*COMMAND, "check", "page.md"], stdout=writing, stderr=subprocess.PIPE)
    os.close(writing)
    assert (done.returncode, done.stderr) == (1, b"")


def test_progress_shows_on_a_terminal_and_is_wiped(check, monkeypatch):
    monkeypatch.setattr("derivations.cli.terminal._QUIET_SECONDS", 0)
    assert check(TRUE).stderr == ""
    screen, terminal = pty.openpty()
    with open(terminal, "w") as stderr, monkeypatch.context() as patch:
        patch.setattr(sys, "stderr", stderr)
        with pytest.raises(SystemExit):
            main(["check", "page.md"])
    shown = os.read(screen, 1000).decode()
    os.close(screen)
    assert "Checking page 1 of 1: page.md:1:11" in shown
    assert shown.endswith("\r\x1b[K")
