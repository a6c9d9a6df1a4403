"""`derivations check`: its exit status, and what each format shows."""

import json
import os
import pty
import re
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import pytest
from click.testing import CliRunner

from derivations.checker.codes import CODES
from derivations.cli import main

TRUE = "$$(a+b)^2 = a^2 + 2ab + b^2$$\n"
FALSE = "$$(a+b)^2 = a^2 + b^2$$\n"
UNREAD = "$$\\unknown{u} + 1 = v$$\n"
GIVEN = "<!-- derivations: given -->$$cd = 1$$\n"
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


def test_text_shows_what_fails_then_counts_every_verdict(check):
    lines = check(TRUE + FALSE + GIVEN + UNREAD).stdout.splitlines()
    assert lines[0].startswith("page.md:2:11: refuted ")
    assert lines[0].endswith(" [counterexample]")
    assert lines[1:3] == ["    | $$(a+b)^2 = a^2 + b^2$$", "    |           ^"]
    assert any(line.startswith("    counterexample: at a = ") for line in lines)
    assert lines[-2:] == [
        "Checked 2 of 3 claims (66%) in 1 file.",
        "1 proved, 1 refuted, 0 undecided, 0 defined, 1 given, 1 unread, 0 error, 0 skipped",
    ]


@pytest.mark.parametrize(
    ("options", "shown"),
    [
        ([], ["refuted"]),
        (["--strict"], ["refuted", "unread"]),
        (["--show-unchecked"], ["refuted", "given", "unread"]),
        (["-v"], ["proved", "refuted", "given", "unread"]),
    ],
)
def test_what_is_listed(check, options, shown):
    output = check(TRUE + FALSE + GIVEN + UNREAD, *options).stdout
    assert re.findall(r"(?m)^page.md:\d+:\d+: (\w+)", output) == shown


def test_a_slip_that_spoils_two_links_is_shown_once(check):
    page = "$$(a+b)^2 = a^2 + b^2 = (b+a)^2$$"
    output = check(page).stdout
    assert (output.count(": refuted"), "2 refuted" in output) == (1, True)
    # Its first row could be changed to fit too, but the last shows that it is right.
    assert "repaired: (a + b)" not in check("$$(a-b)^2 = (a+b)^2 = (b-a)^2$$").stdout
    assert check("$$(a+b)^2 = a^2 + b^2 = (a-b)^2$$").stdout.count(": refuted") == 2


@pytest.mark.parametrize(
    ("page", "gutter", "marked"),
    [
        (r"$$\left( a - b \right)^{2} = a^2 + 2ab + b^2$$", "", ["+ 2ab + b^2$$", 1]),
        ("$$(a - b)^2 = a^2\n  - 3ab + b^2$$", "2", ["3ab + b^2$$", 1]),
        (r"$$\def\sq#1{#1^3} (ab)^2 + c = \sq{a} b^2 + c$$", "", [r"\sq{a} b^2 + c$$", 6]),
    ],
)
def test_the_repair_is_marked_in_its_source_line(check, page, gutter, marked):
    _, source, marks, *details = check(page).stdout.splitlines()
    assert source.partition("|")[0].strip() == gutter
    assert [source[marks.index("^") :], marks.count("^")] == marked
    assert any(line.startswith("    repaired: ") for line in details)


def test_the_commonest_reason_comes_with_the_declaration_that_most_steps_want(check):
    page = r"Some words. $$a c = \hat{u}_k c$$ $$\hat{z}_k + a = b$$ $$\hat{z}_k^2 + c^2 = 3$$"
    first, advice = check(UNREAD + page).stdout.splitlines()[1:3]
    assert first.split()[0] == "3"
    assert r"add `define \hat{z}_k = ...` before page.md:2:" in advice
    assert "wanted by 2 steps" in advice


@pytest.mark.parametrize("code", [code for code in CODES if code != "internal"])
def test_the_example_of_a_code_gives_it(check, code):
    steps = json.loads(check(CODES[code].example, "--format", "json").stdout)["steps"]
    assert (CODES[code].verdict, code) in [(step["verdict"], step["code"]) for step in steps]


def test_explain_shows_a_code_lists_them_all_and_suggests_a_near_one():
    shown = CliRunner().invoke(main, ["explain", "rounded"]).stdout
    assert all(part in shown for part in CODES["rounded"])
    assert set(CODES) <= set(CliRunner().invoke(main, ["explain"]).stdout.split())
    wrong = CliRunner().invoke(main, ["explain", "small-slips"])
    assert (wrong.exit_code, "Did you mean small-slip?" in wrong.stderr) == (2, True)


def test_verbose_shows_how_a_proved_step_was_read(check):
    assert "read as" not in check(TRUE).stdout
    assert "read as: " in check(TRUE, "--verbose").stdout


def test_a_long_line_is_cut_around_its_sign_and_cannot_command_the_terminal(check):
    lines = check("then " * 99 + "\a\x1b7 " + FALSE.strip() + " then" * 99).stdout.splitlines()
    assert len(lines[1]) <= 100
    assert lines[1].isprintable()
    assert lines[1][lines[2].index("^")] == "="


def test_json_holds_the_steps_the_summary_and_the_unreadable_files(check):
    report = json.loads(check(FALSE, "--format", "json", "missing.md").stdout)
    [step] = report["steps"]
    assert (step["path"], step["line"], step["verdict"]) == ("page.md", 1, "refuted")
    a, b = (int(step["counterexample"][name]) for name in "ab")
    assert step["sides"] == {"left": str((a + b) ** 2), "right": str(a**2 + b**2)}
    assert report["summary"]["refuted"] == 1
    assert report["unreadable"] == ["missing.md: no such file or directory"]


def test_github_annotations_are_one_line_each_and_failures_come_first(check):
    lines = check(TRUE + UNREAD + FALSE, "--format", "github", name="a,5%.md").stdout.splitlines()
    assert lines[0].startswith("::error file=a%2C5%25.md,line=3,col=11,title=refuted::")
    assert "%0Acounterexample: " in lines[0]
    assert lines[1].startswith("::warning file=a%2C5%25.md,line=2,")
    assert len(lines) == 4


def test_html_opens_on_the_slips_and_typesets_unread_steps(check):
    page = check(TRUE + r"$$\oint \frac{u}{v} + 1 = v$$" + FALSE, "--format", "html").stdout
    assert re.findall('class="finding (\\w+)', page) == ["refuted", "proved", "unread", "refuted"]
    assert "2 of 3 checked" in page
    assert "<mfrac>" in page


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
    assert check(TRUE).stderr == ""
    screen, terminal = pty.openpty()
    with open(terminal, "w") as stderr, monkeypatch.context() as patch:
        patch.setattr(sys, "stderr", stderr)
        with pytest.raises(SystemExit):
            main(["check", "page.md"])
    written = b""
    with suppress(OSError):  # A terminal hands over its text in pieces, and then fails.
        while piece := os.read(screen, 1000):
            written += piece
    os.close(screen)
    shown = written.decode()
    assert "░ 0 of 1 pages" in shown
    assert shown.endswith("\r\x1b[K")


@pytest.mark.parametrize("stray", [r"\right)", r"\left[", r"\middle|", "}"])
def test_html_shows_a_row_whose_brackets_do_not_match(check, stray):
    page = rf"$$ u + v + w + x + y + z = z + y + x {stray} + w + v + u $$"
    assert "0 of 1 checked" in check(page, "--format", "html").stdout


def test_an_annotation_names_its_file_from_the_root_of_the_repository(check, monkeypatch):
    monkeypatch.setenv("GITHUB_WORKSPACE", str(Path.cwd()))
    Path("docs").mkdir()
    monkeypatch.chdir("docs")
    assert "::error file=docs/page.md,line=1," in check(FALSE, "--format", "github").stdout
