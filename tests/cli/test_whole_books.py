"""The baseline, excluded paths, workers and the cache."""

import errno
import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

import derivations
from derivations.checker.running import cache, tasks
from derivations.cli import main

TRUE = "$$(a+b)^2 = a^2 + 2ab + b^2$$\n"
FALSE = "$$(a+b)^2 = a^2 + b^2$$\n"
OTHER = "$$(a+b)^3 = a^3 + b^3$$\n"
COMMAND = [sys.executable, "-m", "derivations", "check", "."]
KNOWN = ("--baseline", "known.json")
RECORD = ("--write-baseline", "known.json")


@pytest.fixture(autouse=True)
def book(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    (tmp_path / "book").mkdir()
    monkeypatch.chdir(tmp_path / "book")
    write({"pyproject.toml": "", "a.md": TRUE + FALSE, "b.md": TRUE})


@pytest.fixture
def reads(monkeypatch):
    """The pages that this process has parsed."""
    paths, read = [], tasks.read_file
    monkeypatch.setattr(tasks, "read_file", lambda p, *r: paths.append(p.name) or read(p, *r))
    return paths


def write(files):
    for name, text in files.items():
        Path(name).parent.mkdir(exist_ok=True)
        Path(name).write_text(text, "utf-8")


def check(*options, path="."):
    return CliRunner().invoke(main, ["check", "--jobs=1", *options, path], catch_exceptions=False)


def report(*options):
    return check("--format=json", *options).stdout


def entries():
    return sorted(Path("../cache/derivations/pages").iterdir())


@pytest.mark.parametrize(
    ("page", "status"),
    [
        (TRUE + FALSE, 0),
        ("# A title\n\n" + TRUE + "$$\n(a + b)^2\n  = a^2+b^2\n$$", 0),
        (TRUE + r"$$\begin{aligned}(a+b)^2 &= a^2 \\ &\quad +\, b^2\end{aligned}$$", 0),
        (TRUE + FALSE + OTHER, 1),
        (TRUE + FALSE + FALSE, 1),
        (TRUE + FALSE.replace("(a+b)", "(a-b)"), 1),
    ],
)
def test_only_new_failures_fail(page, status):
    assert check(*RECORD).exit_code == 0
    write({"a.md": page})
    result = check(*KNOWN)
    assert (result.exit_code, result.stdout.count(": refuted")) == (status, status)


def test_a_baseline_is_sorted_and_keeps_the_files_that_were_not_checked():
    write({"b.md": OTHER})
    check(*RECORD, path="b.md")
    check(*RECORD, path="a.md")
    assert json.loads(Path("known.json").read_text())["failures"] == [
        {"path": "a.md", "formula": "(a+b)^2 = a^2 + b^2", "verdict": "refuted"},
        {"path": "b.md", "formula": "(a+b)^3 = a^3 + b^3", "verdict": "refuted"},
    ]
    write({"a.md": TRUE})
    assert "1 failure no longer found" in check(*KNOWN).stdout
    assert "no longer found" not in check(*KNOWN, path="b.md").stdout


def test_a_page_with_only_a_known_failure_passes_and_one_that_is_gone_is_noted():
    write({"a.md": FALSE})
    check(*RECORD)
    assert check(*KNOWN, path="a.md").exit_code == 0
    Path("a.md").rename("c.md")
    assert "1 failure no longer found." in check(*KNOWN).stdout
    Path("c.md").unlink()
    assert "1 failure no longer found: renew it" in check(*KNOWN).stdout


def test_the_baseline_of_the_settings_applies_everywhere_and_can_be_renewed(monkeypatch):
    write({"pyproject.toml": '[tool.derivations]\nbaseline = "known.json"', "sub/c.md": TRUE})
    assert "cannot read the baseline known.json" in check().stderr
    for _ in range(2):
        assert "Recorded 1 failure " in check(*RECORD).stdout
    monkeypatch.chdir("sub")
    assert check(path="../a.md").exit_code == derivations.check("..").exit_status == 0


@pytest.mark.parametrize(
    "text",
    [
        TRUE,
        "[]",
        '{"kind": "derivations baseline", "version": 2}',
        '{"kind": "derivations baseline", "version": 1, "failures": [1]}',
    ],
)
def test_what_is_no_baseline_is_neither_used_nor_overwritten(text):
    write({"known.json": text})
    for result in (check(*KNOWN), check(*RECORD)):
        assert (result.exit_code, "cannot read the baseline" in result.stderr) == (2, True)
    assert Path("known.json").read_text() == text


def test_an_excluded_file_is_left_out_even_if_it_is_named_or_included():
    write({"pyproject.toml": '[tool.derivations]\nexclude = ["old/", "*a.md"]', "old/c.md": FALSE})
    write({"b.md": TRUE + "\n{{< include old/c.md >}}\n"})
    result = check()
    assert (result.exit_code, "exclude 2 files" in result.stdout) == (0, True)
    assert check("--allow-empty", path="a.md").exit_code == 0


def test_a_warm_run_parses_only_the_page_that_changed(reads):
    cold = report()
    assert (report(), reads) == (cold, ["a.md", "b.md"])
    write({"b.md": FALSE})
    assert (check().stdout.count(": refuted"), reads[2:]) == (2, ["b.md"])


def test_no_cache_neither_writes_nor_reads(reads):
    check("--no-cache")
    assert not Path("../cache").exists()
    check()
    check("--no-cache")
    assert len(reads) == 6


MACRO = r"\newcommand{\twice}{2a}"
DOCUMENT = r"\documentclass{book}%s\begin{document}\input{one}\end{document}"
SETTINGS = '[tool.derivations]\npreamble = "all.preamble"'


@pytest.mark.parametrize(
    ("before", "change"),
    [
        ({"one.tex": r"\input{m} $$a + a = \twice$$", "m.tex": ""}, {"m.tex": MACRO}),
        ({"one.tex": r"\usepackage{m} $$a + a = \twice$$"}, {"m.sty": MACRO}),
        ({}, {"main.tex": DOCUMENT % MACRO}),
        ({"main.tex": DOCUMENT % ""}, {"main.tex": DOCUMENT % MACRO}),
        ({"pyproject.toml": SETTINGS, "all.preamble": ""}, {"all.preamble": MACRO}),
        ({"all.preamble": MACRO}, {"pyproject.toml": SETTINGS}),
        ({"one.md": r"$$a + a = \twice$$"}, {"myst.yml": "math:\n  '\\twice': 2a"}),
    ],
)
def test_a_change_to_what_a_page_rests_on_is_seen(before, change):
    write({"one.tex": r"$$a + a = \twice$$"} if "one.md" not in before else {})
    write(before)
    page = "one.md" if "one.md" in before else "one.tex"
    assert "\n0 proved" in check(path=page).stdout
    write(change)
    assert "\n1 proved" in check(path=page).stdout


def test_a_change_to_the_program_is_seen(reads, monkeypatch, tmp_path):
    assert (cache._SOURCE / "kernel").is_dir()
    monkeypatch.setattr(cache, "_SOURCE", tmp_path / "source")
    for text in ("one", "one", "two"):
        write({"../source/kernel.py": text})
        check(path="b.md")
    assert len(reads) == 2


def test_a_damaged_cache_changes_no_verdict():
    expected = report()
    first, second = entries()
    one, other = first.read_bytes(), second.read_bytes()
    for damaged in (b"", one[:-9], one.replace(b"proved", b"unread"), other):
        first.write_bytes(damaged)
        assert report() == expected


def test_a_full_disk_changes_no_verdict(monkeypatch):
    def fill(path, data):
        path.write_text("half")
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(cache.Path, "write_bytes", fill)
    assert (report(), entries()) == (report("--no-cache"), [])


def test_a_cache_inside_the_project_is_not_used(monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(Path(".cache").absolute()))
    assert check().exit_code == 1
    assert not Path(".cache").exists()


@pytest.mark.skipif(sys.platform != "linux", reason="only a forked worker inherits the patch")
@pytest.mark.parametrize("is_killed", [False, True])
def test_workers_give_the_same_report_even_if_one_is_killed(monkeypatch, is_killed):
    write({"c.md": OTHER})
    expected, parent, read = report("--no-cache"), os.getpid(), tasks.read_file

    def read_in_worker(path, *rest):
        if os.getpid() != parent and path.name == "b.md":
            Path("../met").touch()
            if is_killed:
                os.kill(os.getpid(), signal.SIGKILL)
        return read(path, *rest)

    monkeypatch.setattr(tasks, "read_file", read_in_worker)
    assert report("--jobs=2") == expected
    assert Path("../met").exists()


def test_two_runs_at_once_change_no_verdict():
    runs = [subprocess.Popen(COMMAND, stdout=subprocess.PIPE, text=True) for _ in range(2)]
    outputs = [run.communicate()[0] for run in runs]
    assert [*outputs, check().stdout] == [check("--no-cache").stdout] * 3
    assert len(entries()) == 2


def test_findings_come_before_the_end_and_ctrl_c_exits_with_130():
    write({f"c{number}.md": OTHER * 20 for number in range(100)})
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(
        [*COMMAND, "--jobs=2"],
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        **pipes,
    ) as run:
        assert run.stdout.readline().startswith("a.md:2:")
        os.killpg(run.pid, signal.SIGINT)
        assert (run.communicate()[1], run.returncode) == ("error: interrupted\n", 130)
