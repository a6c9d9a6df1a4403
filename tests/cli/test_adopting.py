"""What the maintainer of a book meets on the way through the manual's guide."""

import re
from pathlib import Path

import pytest
import yaml
from click.testing import CliRunner

from derivations.checker.codes import CODES
from derivations.checker.sources import SUFFIXES
from derivations.cli import main

HOOKS = Path(__file__).parents[2] / ".pre-commit-hooks.yaml"


@pytest.fixture(autouse=True)
def book(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("a.md").write_text("$$(a+b)^2 = a^2 + b^2$$\n\n$$a + b = \\mystery{b}$$\n", "utf-8")


def run(*arguments):
    return CliRunner().invoke(main, arguments, catch_exceptions=False)


def settle(line):
    Path("pyproject.toml").write_text(f'[tool.derivations]\npaths = ["."]\n{line}\n', "utf-8")


def test_a_baseline_that_is_named_before_it_exists_says_how_to_write_it():
    settle('baseline = "known.json"')
    [command] = re.findall("`derivations (.*)`", run("check").stderr)
    assert run(*command.split()).exit_code == 0
    assert "The baseline excuses 1 known failure." in run("check").stdout
    assert "1 of 2 checked, 1 in the baseline" in run("check", "--format=html").stdout


def test_a_known_slip_is_not_said_to_be_shown():
    Path("a.md").write_text("$$(a+b)^2 = a^2 + b^2 = (b+a)^2$$", "utf-8")
    assert "shown once" in run("check", "a.md").stdout
    assert "shown once" not in run("check", "a.md", "--write-baseline=known.json").stdout


def test_an_excluded_page_is_not_said_to_have_no_maths():
    settle('exclude = ["a.md"]')
    assert "No page was checked" in run("check", "a.md").stdout
    Path("b.md").write_text("Only words.", "utf-8")
    assert "No display maths was found" in run("check").stdout


def test_a_verdict_is_explained_by_its_codes():
    listed = {line.split()[0] for line in run("explain", "refuted").stdout.splitlines()}
    assert listed & set(CODES) == {code for code in CODES if CODES[code].verdict == "refuted"}


def test_the_html_report_gives_codes_and_leads_to_each_obstacle():
    page = run("check", "--format=html", "a.md").stdout
    assert "[counterexample]" in page
    [anchor] = re.findall(r'\[notation\]; first at <a href="#([\w-]+)">a\.md:3:9</a>', page)
    assert f'<div class="finding unread" id="{anchor}">' in page


def test_the_hook_takes_every_kind_of_page_but_plain_text():
    [hook] = yaml.safe_load(HOOKS.read_text("utf-8"))
    assert [each for each in SUFFIXES if not re.search(hook["files"], f"a{each}")] == [".txt"]
