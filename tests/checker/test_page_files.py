"""Which files are read, with which macros and settings, and what an unreadable one costs."""

import os
from pathlib import Path

import pytest

import derivations
from derivations.checker.running import tasks
from derivations.terms import DerivationsError

TRUE = "$$(a+b)^2 = a^2 + 2ab + b^2$$\n"
FALSE = "$$(a+b)^2 = a^2 + b^2$$\n"


@pytest.fixture
def write(tmp_path, monkeypatch):
    """Writes files in a project, which is the working folder."""
    (tmp_path / "project" / ".git").mkdir(parents=True)
    monkeypatch.chdir(tmp_path / "project")

    def write(name, text):
        path = Path(name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text.encode() if isinstance(text, str) else text)
        return path

    return write


def said(*paths, **options):
    steps = derivations.check(*paths, **options).steps
    return [(step.position.path, step.position.line, step.verdict) for step in steps]


@pytest.mark.parametrize("suffix", [".md", ".tex", ".txt", ".Rmd"])
@pytest.mark.parametrize(
    "saved",
    [
        lambda text: text.replace("\n", "\r\n"),
        lambda text: text.replace("\n", "\r"),
        lambda text: "\ufeff" + text,
        lambda text: text.replace(" ", "\xa0"),
    ],
    ids=["crlf", "cr", "bom", "nbsp"],
)
def test_how_a_page_is_saved_changes_nothing(write, suffix, saved):
    mark = "% derivations: skip" if suffix == ".tex" else "<!-- derivations: skip -->"
    page = write("page" + suffix, saved(f"{mark}\n{FALSE}\n{TRUE}\n{FALSE}"))
    assert [step[1:] for step in said(page)] == [(2, "skipped"), (4, "proved"), (6, "refuted")]


def test_a_folder_is_the_authors_pages_in_order(write):
    for name in ["b.md", "a.tex", "sub/c.qmd"]:
        write(name, TRUE)
    for name in [
        ".d.md",
        ".hidden/e.md",
        "node_modules/f.md",
        "env/g.md",
        "env/pyvenv.cfg",
        "h.py",
    ]:
        write(name, FALSE)
    assert [path for path, *_ in said(".", "b.md")] == ["a.tex", "b.md", "sub/c.qmd"]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.md", "x\ncafé".encode("latin-1"), "line 2 is not UTF-8"),
        ("a.md", TRUE.encode("utf-16-le"), "not UTF-8"),
        ("a.md", b"x" * 2_000_001, "limit of 2 MB"),
        ("a.ipynb", "{", "not a notebook"),
    ],
    ids=["latin-1", "utf-16", "large", "json"],
)
def test_an_unreadable_file_does_not_stop_the_folder(write, name, content, cause):
    write(name, content)
    write("b.md", TRUE)
    report = derivations.check(".")
    assert (report.summary["proved"], report.exit_status) == (1, 2)
    assert report.unreadable[0].startswith(name)
    assert cause in report.unreadable[0]


def test_a_pipe_and_broken_links_are_not_opened(write):
    os.mkfifo("pipe.md")
    Path("loop.md").symlink_to("loop.md")
    Path("gone.md").symlink_to("nowhere.md")
    assert len(derivations.check(".").unreadable) == 3


def test_a_fault_of_ours_costs_only_its_page(write, monkeypatch):
    judge_page = tasks.judge_page
    monkeypatch.setattr(tasks, "judge_page", lambda parts: judge_page(parts or None))
    write("a.md", "<!-- Nothing at all. -->")
    write("b.md", TRUE)
    report = derivations.check(".")
    assert report.summary["proved"] == 1
    assert "internal error" in report.unreadable[0]


def test_a_chapter_is_checked_once_with_the_macros_of_its_book(write):
    write("mine.sty", r"\newcommand{\twice}[1]{#1 + #1}")
    write("tex/macros.tex", r"\def\x{a}")
    write("main.tex", "\\usepackage{amsmath,mine}\\input tex/macros\n\\include{a}")
    write("a.tex", "\n\\[\\twice\\x = 2a\\]")
    assert said(".") == [("a.tex", 2, "proved")]


def test_a_chapter_by_itself_borrows_the_macros_of_the_root_that_it_names(write):
    write("main.tex", r"\def\x{a}\begin{document}\input{parts/one}\[1 = 2\]\end{document}")
    write("parts/one.tex", "% !TEX root = ../main.tex\n\\[\\x + \\x = 2a\\]")
    assert said("parts/one.tex") == [("parts/one.tex", 2, "proved")]
    assert said("parts/one.tex", "main.tex") == said("main.tex")


def test_a_chapter_by_itself_finds_the_book_that_includes_it_and_the_books_files(write):
    write("other.tex", r"\def\x{b}\begin{document}\input{parts/two}")
    write("main.tex", r"\def\x{a}\begin{document}\include{parts/one}\[1 = 2\]\end{document}")
    write("shared/macros.tex", r"\def\y{a}")
    write("parts/one.tex", "\\input{shared/macros}\n\\[\\x + \\y = 2a\\]")
    assert said("parts/one.tex") == [("parts/one.tex", 2, "proved")]


@pytest.mark.parametrize(
    ("name", "settings"),
    [
        ("_quarto.yml", "format:\n  pdf:\n    include-in-header:\n      - file: macros.tex"),
        ("_quarto.yml", "header-includes: |\n  \\newcommand{\\sq}[1]{#1^2}"),
        ("_output.yml", "pdf_book:\n  includes:\n    in_header: macros.tex"),
        ("myst.yml", "project:\n  math:\n    '\\sq': {macro: '#1^2'}"),
        ("_config.yml", "sphinx: {config: {mathjax3_config: {tex: {macros: {sq: ['#1^2', 1]}}}}}"),
        ("conf.py", "raise SystemExit\nmathjax3_config = {'tex': {'macros': {'sq': ['#1^2', 1]}}}"),
    ],
)
def test_a_page_has_the_macros_of_its_site(write, name, settings):
    write(name, settings)
    write("macros.tex", r"\newcommand{\sq}[1]{#1^2}")
    assert said(write("part/page.md", r"$$\sq{a} = a a$$")) == [("part/page.md", 1, "proved")]


def test_broken_settings_are_named_and_cost_only_their_macros(write):
    write("myst.yml", "math: [")
    assert said(write("page.md", TRUE)) == [("myst.yml", 1, "unread"), ("page.md", 1, "proved")]


def test_a_parser_that_fails_costs_only_its_file(write, monkeypatch):
    monkeypatch.setattr("derivations.checker.sources.latex.read", None)
    write("a.tex", TRUE)
    write("b.md", TRUE)
    report = derivations.check(".")
    assert report.summary["proved"] == 1
    assert report.unreadable[0].startswith("a.tex: reading stopped on an internal error")


def test_a_leading_slash_is_the_top_of_a_quarto_book_that_is_in_no_repository(write):
    write("../book/_quarto.yml", "project: {type: book}")
    write("../book/_macros.qmd", r"\newcommand{\x}{a}")
    page = write("../book/part/page.qmd", "{{< include /_macros.qmd >}}\n\n$$\\x + \\x = 2a$$")
    assert [verdict for *_, verdict in said(page)] == ["proved"]


def test_a_quarto_page_has_the_macros_of_what_it_includes(write):
    write("_macros.qmd", r"$$\def\x{a}$$")
    write("page.qmd", "{{< include _macros.qmd >}}\n\n$$\\x + \\x = 2a$$")
    assert said("page.qmd") == [("page.qmd", 3, "proved")]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("page.tex", r"\input{../outside}"),
        ("page.tex", r"\input{ABSOLUTE}"),
        ("page.tex", r"\input{link}"),
        ("page.tex", r"\input{up/outside}"),
        ("page.tex", r"\usepackage{../outside}"),
        ("page.tex", "% !TEX root = ../outside.tex"),
        ("page.qmd", "{{< include ../outside.tex >}}"),
    ],
)
def test_nothing_outside_the_project_is_read(write, name, text):
    outside = write("../outside.tex", FALSE).resolve()
    write("../outside.sty", FALSE)
    Path("link.tex").symlink_to(outside)
    Path("up").symlink_to("..")
    [step] = derivations.check(write(name, text.replace("ABSOLUTE", str(outside)))).steps
    assert step.verdict == "unread"
    assert "outside the project" in step.message


def test_a_link_in_a_folder_is_not_followed_out_of_the_project(write):
    Path("link.md").symlink_to(write("../outside.md", FALSE))
    report = derivations.check(".")
    assert not report.steps
    assert "outside the project" in report.unreadable[0]


def test_restructured_text_includes_nothing(write):
    write("other.rst", ".. math:: 1 = 2")
    assert said(write("page.rst", ".. include:: other.rst\n\n.. raw:: html\n   :file: x")) == []


def test_files_that_include_each_other_are_checked_once(write):
    write("a.tex", "\\input{b}\n" + TRUE)
    write("b.tex", "\\input{a}\n\\input{missing}\n")
    assert said(".") == [("b.tex", 1, "unread"), ("b.tex", 2, "unread"), ("a.tex", 2, "proved")]


def test_includes_cannot_multiply_without_end(write):
    for level in range(12):
        write(f"{level}.tex", f"\\input{{{level + 1}}}" * 5)
    write("12.tex", "")
    assert "files are included" in derivations.check("0.tex").steps[0].message


def test_a_preamble_applies_to_every_page_and_its_faults_are_told_once(write):
    preamble = "% ours\n\\newcommand{\\T}{\n^\\top}\nlet x, y \\in \\mathbb{R}^n\n\nlett z\n"
    write("shared.txt", preamble)
    write("a.md", r"$$x\T y = y\T x$$")
    write("b.rst", r".. math:: x\T y = y\T x")
    assert said(".", preamble="shared.txt") == [
        ("shared.txt", 6, "error"),
        ("a.md", 1, "proved"),
        ("b.rst", 1, "proved"),
    ]


def test_settings_give_the_paths_and_the_preamble(write, monkeypatch):
    write("pyproject.toml", '[tool.derivations]\npaths = ["docs"]\npreamble = "shared"')
    write("shared", "assume a = b")
    write("docs/a.md", "$$a^2 = ab$$")
    write("other/b.md", FALSE)
    monkeypatch.chdir("other")
    assert said()[-1] == ("../docs/a.md", 1, "proved")


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        ("path = []", "only the keys"),
        ("paths = [1]", "no path"),
        ('preamble = "../x"', "outside the project"),
        ('paths = "."\npreamble = "x"', "cannot read the preamble x"),
        ("paths = [", "pyproject.toml"),
        ("", "name a file or folder"),
    ],
)
def test_wrong_settings_are_named(write, table, cause):
    write("pyproject.toml", f"[tool.derivations]\n{table}")
    with pytest.raises(DerivationsError, match=cause):
        derivations.check()


def test_a_report_shows_itself_in_a_notebook_with_the_pages_text_as_text(write):
    report = derivations.check(write("<b>.md", FALSE + r"$$\foo <script> = 1$$"))
    assert "the left side is" in report._repr_html_()
    assert "<b>" not in report._repr_html_()
    assert "<script>" not in report._repr_html_()
    assert "1 refuted" in repr(report)
