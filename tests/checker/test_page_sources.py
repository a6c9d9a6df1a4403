"""Each format gives its maths, directives and prose, each in its place."""

import json
import random

import pytest

from derivations.checker.blocks import Boundary, Directive, DisplayMaths, Fault, Inline, Prose
from derivations.checker.sources import read_file, read_text
from derivations.checker.sources.project import Project
from derivations.terms import DerivationsError


def texts(page, suffix, kind=DisplayMaths):
    blocks = read_text(page, suffix)
    return ["".join(block.text.split()) for block in blocks if isinstance(block, kind)]


def faults(page, suffix):
    blocks = read_text(page, suffix)
    return [(block.position.line, block.message) for block in blocks if isinstance(block, Fault)]


def assert_signs_are_placed(page, suffix):
    for block in read_text(page, suffix):
        assert not isinstance(block, Fault), block
        for index, character in enumerate(block.text):
            if character == "=":
                at = block.position(index)
                assert page.split("\n")[at.line - 1][at.column - 1] == "="


MARKDOWN = [
    "$$a=b$$",
    "so $$a=b$$ holds",
    "$$\na\n=\nb\n$$",
    "$$\na=\n\n    b\n$$ {#eq-one}",
    r"\[a=b\]",
    r"\\[a=b\\]",
    "```math\na=b\n```",
    "~~~ math\n$$a=b$$\n~~~",
    "```{math}\n:label: one\n\na=b\n```",
    "```{math} a=b\n```",
    ":::{math}\na=b\n:::",
    "> $$\n> a\n> =b\n> $$",
    "> > $$a\n> > =b$$",
    "- > $$a\n  > =b$$",
    "> ```math\n> a=b\n> ```",
    "1. item\n\n    $$\n    a=b\n    $$",
    "!!! note\n\n    $$a=b$$",
    '=== "Tab"\n\n    $$a=b$$',
    "[^1]: note\n\n    $$a=b$$",
    "````{prf:proof}\n```{math}\na=b\n```\n```python\n$$1=2$$\n```\n````",
    "::: {.callout-note}\n$$a=b$$\n:::",
    "<details>\n<summary>Proof</summary>\n$$a=b$$\n</details>",
    '---\ntitle: "$$1=2$$"\n---\n$$a=b$$',
    "It costs $5, or $6: $$a=b$$",
    "It costs $5:$$a=b$$",
    r"\$\$1=2\$\$ and $$a=b$$",
    "`$$1=2$$` and ``a ` $$`` and $$a=b$$",
    "a lone ` tick\n\n$$a=b$$ `",
    "```\n$$1=2$$\n```\n\n    $$1=2$$\n\n$$a=b$$",
    "<pre>$$1=2$$</pre> <!-- $$1=2$$ --> $$a=b$$",
    "see \\[1] and\n\n$$a=b$$",
    "$$a % 1=2\n=b$$",
    "$$a\xa0=\u200b\u2009b$$",
    "$\\newcommand{\\x}{a}$\n\n$$\\x=b$$",
    "$$\n\\def\\x{a}\n$$\n\n$$\\x=b$$",
    "\\newcommand{\\x}{a}\n\n$$\\x=b$$",
    "---\nheader-includes:\n  - \\newcommand{\\x}{a}\n---\n$$\\x=b$$",
    "a. Expand:\n\n    $$a=b$$",
    "---\n### Step\n\n$$a=b$$\n\n---\n",
    "```{aside}\n$$a=b$$\n```\n```{code-cell} python\n$$1=2$$\n```",
    "text\n\n```{eval-rst}\n.. math::\n\n   a=b\n```",
    "---\nmath:\n  '\\x': '#1'\n---\n$$\\x{a}=b$$",
    "---\nlayout: post\n---\nWhere $$1=2$$, also\n\n$$a=b$$",
]
LATEX = [
    r"\[a=b\]",
    "$$a=b$$",
    "$x$$y$ $$a=b$$",
    "% \\[1=2\\]\n5\\% \\[a=b\\]",
    "line\\\\[2pt] \\[a % =c\n% only a comment\n=b\\]",
    r"\verb|\[1=2\]| \url{a%b$} \[a=b\]",
    "\\begin{verbatim}\n\\[1=2\\] %\\end{verbatim}\\[a=b\\]",
    "\\begin{lstlisting}[language=sh]\n$$\n\\end{lstlisting}\\[a=b\\]",
    r"\iffalse \[1 \iff 2\] \ifx\a\b \fi \[1=2\] \fi \[a=b\]",
    r"\iffalse \[1=2\] \else \[a=b\] \fi",
    r"\newif\ifold \oldtrue \ifold \ifx\a\b \else \fi \[a=b\] \else \[1=2\] \fi",
    r"\[a \iffalse =2 \fi =b\]",
    r"\newcommand{\hide}[1]{} \hide{\[1=2\]} \[a=b\]",
    r"\newcommand{\unused}{\[1=2\]} \[a=b\]",
    r"\newcommand{\eq}[1]{\[#1\]} \eq{a=b}",
    r"\def\x{a} {\def\x{c}} \begin{proof}\def\x{d}\end{proof} \[\x=b\]",
    r"\begin{document}\[a=b\]\end{document} \[1=2\]",
    "a lone $ sign\n\n\\[a=b\\]",
    r"\IfFileExists{../absent}{\input{../absent}}{\[a=b\]}",
    r"\newcommand{\eq}[1]{$$#1$$} \eq{a=b}",
    r"\def\name#1{\expandafter\def\csname v#1\endcsname{#1}} \name{a} \[\va=b\]",
]
RESTRUCTURED = [
    ".. _a page: https://example.org\n\n.. math:: a=b",
    ".. math:: a=b",
    ".. math::\n   :label: one\n   :nowrap:\n\n   a\n   =b",
    ".. math:: a=b\n   :label: one",
    ".. math::\n\n\ta\t=b",
    "- item\n\n  .. math:: a=b",
    ".. prf:theorem:: Name\n   :label: one\n\n   .. math:: a=b",
    "Type::\n\n   .. math:: 1=2\n\n.. math:: a=b",
    ".. code-block:: rst\n\n   .. math:: 1=2\n\n.. math:: a=b",
    "..\n   .. math:: 1=2\n\n.. math:: a=b",
    "+---------------+\n| .. math:: a=b |\n+---------------+",
    ":math:`\\def\\x{a}`\n\n.. math:: \\x=b",
]
PAGES = [
    (page, suffix)
    for suffix, pages in {".md": MARKDOWN, ".tex": LATEX, ".rst": RESTRUCTURED}.items()
    for page in pages
]


@pytest.mark.parametrize(("page", "suffix"), PAGES)
def test_the_one_display_is_found_in_its_place(page, suffix):
    assert texts(page, suffix) == ["a=b"]
    assert_signs_are_placed(page, suffix)


@pytest.mark.parametrize(
    ("page", "suffix"),
    [
        (r"\begin{align}a=b\end{align}", ".md"),
        (r"$\begin{align}a=b\end{align}$", ".md"),
        (r"$$\begin{align}a=b\end{align}$$", ".md"),
        (r"\begin{empheq}[box=\fbox]{align}a=b\end{empheq}", ".tex"),
        (r"\begin {align}a=b\end{align}", ".tex"),
        (r"\def\ba{\begin{align}}\def\ea{\end{align}} \ba a=b \ea", ".tex"),
        (r"\newenvironment{q}{\begin{align}}{\end{align}} \begin{q}a=b\end{q}", ".tex"),
    ],
)
def test_the_environment_is_kept(page, suffix):
    assert texts(page, suffix) == [r"\begin{align}a=b\end{align}"]


@pytest.mark.parametrize(
    ("page", "suffix"),
    [
        (r"for $5 take $x \in R$ or US$ 6", ".md"),
        (r"$ x \in R $", ".md"),
        (r"\(x \in R\)", ".md"),
        (r"$`x \in R`$", ".md"),
        (r"{math}`x \in R`", ".md"),
        (r"\$1 \(x \in R\)", ".tex"),
        (r"``:math:`y``` and :math:`x \in R`", ".rst"),
        ("Title `x \\in R`:math:\n=====================\n", ".rst"),
        ("term\n  :field: :math:`x\n     \\in R`", ".rst"),
        (".. default-role:: math\n\nLet `x \\in R`.", ".rst"),
    ],
)
def test_inline_maths_is_found(page, suffix):
    assert texts(page, suffix, Inline) == [r"x\inR"]


@pytest.mark.parametrize(
    ("page", "suffix"),
    [
        ("<!-- derivations: reset --><!--derivations:skip-->$$a$$", ".md"),
        ("<!---\nderivations:\n  reset\n\n  derivations: skip\n--->\n$$a$$", ".md"),
        ("> <!-- derivations:\n> reset\n> skip -->\n> $$a$$", ".md"),
        ("% derivations: reset\n$$a <!-- derivations: skip -->$$", ".md"),
        ("%% derivations: reset % why\n\\[ % derivations: skip\na\\]", ".tex"),
        (".. derivations: reset\n.. derivations:: skip\n\n.. math:: a", ".rst"),
        (".. derivations:\n   reset\n   skip\n\n.. math:: a", ".rst"),
    ],
)
def test_directives_come_before_their_display(page, suffix):
    found = [(type(block), block.text) for block in read_text(page, suffix)]
    assert found == [(Directive, "reset"), (Directive, "skip"), (DisplayMaths, "a")]


def test_markdown_escapes_are_undone_except_in_text():
    page = r"$$x\_i \* y &lt; \text{a\_b} \\_j$$"
    assert texts(page, ".md") == [r"x_i*y<\text{a\_b}\\_j"]


def test_a_line_that_starts_with_a_greater_than_sign_in_a_display_is_no_quote():
    assert texts("$$\na\n> b\n$$", ".md") == ["a>b"]
    assert texts("> $$\n> a\n> > b\n> $$", ".md") == ["a>b"]


def test_plain_text_has_no_indented_code():
    assert texts("so\n\n        $$a=b$$", ".txt") == ["a=b"]


def test_each_paragraph_of_a_math_directive_is_a_row():
    assert texts(".. math::\n\n   a=b\n\n\n   c=d\n", ".rst") == [r"a=b\\c=d"]


@pytest.mark.parametrize(
    ("page", "suffix", "cause"),
    [
        ("$$\n1=2\n\nSome words follow.\n\n$$a=b$$", ".md", "never closed: add $$"),
        ("\\[1=2\n\n\\[a=b\\]", ".md", r"never closed: add \]"),
        ("\\[1=2\n\n\\[a=b\\]", ".tex", r"never closed: add \]"),
        ("\\begin{align}1=2\n\\[a=b\\]", ".tex", r"never closed: add \end{align}"),
        ("$$\\def\\r{\\r}\\r=1$$ $$a=b$$", ".md", r"\r is recursive"),
        ("\\def\\r{\\r\\input}\\r \n\n\\[a=b\\]", ".tex", r"\r is recursive"),
        ("<!-- derivations: -->$$a=b$$", ".md", "no directive"),
    ],
)
def test_a_fault_does_not_stop_the_page(page, suffix, cause):
    line, message = faults(page, suffix)[0]
    assert line == 1
    assert cause in message
    assert texts(page, suffix) == ["a=b"]


def test_a_notebook_counts_all_cells_and_shares_macros():
    cells = [
        {"cell_type": "markdown", "source": r"$\def\x{a}$"},
        {"cell_type": "code", "source": ["$$1=2$$"]},
        {"cell_type": "markdown", "source": ["so\r\n", r"$$\x=b$$"]},
    ]
    [display] = read_text(json.dumps({"cells": cells}), ".ipynb")
    assert display.text == "a=b"
    assert str(display.position(1)) == "page.ipynb:cell 3:2:5"


@pytest.mark.parametrize("text", ["", "[]", '{"cells": [1]}', "[" * 100_000], ids=len)
def test_what_is_no_notebook_is_named(text):
    with pytest.raises(DerivationsError, match="not a notebook"):
        read_text(text, ".ipynb")


@pytest.mark.parametrize("suffix", [".md", ".tex", ".rst"])
def test_mangled_pages_never_crash(suffix):
    chance = random.Random(suffix)
    for _ in range(300):
        pieces = [page for page, _ in chance.sample(PAGES, 5)]
        page = "\n".join(piece[chance.randrange(4) : chance.randint(4, 60)] for piece in pieces)
        for block in read_text(page, suffix):
            at = block.position if isinstance(block, Fault) else block.position(len(block.text))
            assert at.source_line == page.split("\n")[at.line - 1]


@pytest.mark.parametrize(
    ("page", "suffix"),
    [
        (
            "```{r}\n$$1=2$$\n```\n```{Rcpp}\n$$1=2$$\n```\n```{lemma, name='L'}\n$$a=b$$\n```",
            ".Rmd",
        ),
        ("<<fit, echo=FALSE>>=\nd$x # $$1=2$$\n@\n\\[a=b\\]", ".Rnw"),
    ],
)
def test_chunks_of_code_hold_no_maths(page, suffix):
    assert texts(page, suffix) == ["a=b"]


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        (r"2\\,(a)", r"2\,(a)"),
        (r"\left\\{a\right\\} \\\\ b", r"\left\{a\right\}\\b"),
        (r"\\|a\\|", r"\|a\|"),
        (r"\\frac{a}{\\beta}", r"\frac{a}{\beta}"),
        (r"a\\{b}", r"a\\{b}"),
        (r"\{a\}\\,b", r"\{a\}\\,b"),
        (r"\begin{split}a\\|b|\\|c|\end{split}", r"\begin{split}a\\|b|\\|c|\end{split}"),
    ],
)
def test_doubled_backslashes_are_undone_only_on_evidence(typed, meant):
    assert texts(f"$${typed}$$", ".md") == [meant]


def test_a_notebook_has_maths_in_latex_cells_and_raw_cells():
    cells = [
        {"cell_type": "code", "source": "%%latex\n\\[a=b\\]"},
        {"cell_type": "raw", "source": r"\[c=d\]", "metadata": {"raw_mimetype": "text/latex"}},
        {"cell_type": "markdown", "source": "---\nNote: $$e=f$$\n\n---"},
    ]
    assert texts(json.dumps({"cells": cells}), ".ipynb") == ["a=b", "c=d", "e=f"]


def outline(tmp_path, page, suffix):
    def shown(piece):
        if isinstance(piece, str):
            return piece
        return f"${piece.text}$" if isinstance(piece, Inline) else f"<{piece.name}>"

    (path := tmp_path / f"page{suffix}").write_text(page)
    for part in read_file(path, Project(tmp_path)).parts:
        if isinstance(part, Prose):
            yield "# " * bool(part.heading) + "".join(map(shown, part.pieces)).strip()
        elif isinstance(part, Boundary):
            yield ("begin " if part.opens else "end ") + part.kind
        else:
            yield [label.name for label in part.labels]


@pytest.mark.parametrize(
    ("page", "suffix"),
    [
        (
            "\\documentclass{article}\\title{No words}\\newtheorem{t}{Theorem}\\begin{document}\n"
            "\\section*{On $x$}\\label{s}\\begin{t}[Name]Let~$x$ be\n\\emph{real}."
            "\\[a=b\\label{eq-a}\\]By \\eqref{eq-a}.\\end{t}\n\nOne.\n\nTwo.",
            ".tex",
        ),
        (
            "## On $x$\n\n::: {#thm-t}\nLet $x$ be\n*real*.\n$$a=b$$ {#eq-a}\nBy @eq-a.\n:::\n\nOne.\n\nTwo.",
            ".qmd",
        ),
        (
            "On x\n---\n\n```{theorem}\nLet $x$ be real.\n\\begin{equation}a=b (\\#eq-a)\\end{equation}\n"
            "By \\@ref(eq-a).\n```\n\n- One.\n- Two.",
            ".Rmd",
        ),
        (
            "# On $x$\n\n````{prf:theorem}\nLet $x$ be [real](/real).\n```{math}\n:label: eq-a\na=b\n```\n"
            "By {eq}`eq-a`.\n````\nOne.\n\nTwo.",
            ".md",
        ),
        (
            "# On $x$\n:::{prf:theorem}\nLet $x$ be real.\n$$a=b$$\n:eqlabel:`eq-a`\n"
            "By :eqref:`eq-a`.\n:::\nOne.\n\nTwo.",
            ".md",
        ),
        (
            "On :math:`x`\n============\n\n.. prf:theorem::\n\n   Let :math:`x` be\n   real.\n\n"
            "   .. math:: a=b\n      :label: eq-a\n\n   By :eq:`eq-a`.\n\nOne.\n\nTwo.",
            ".rst",
        ),
    ],
    ids=["latex", "quarto", "bookdown", "myst", "d2l", "rst"],
)
def test_every_format_gives_the_same_outline(tmp_path, page, suffix):
    heading, *rest = outline(tmp_path, page, suffix)
    assert heading.replace("$", "") == "# On x"
    assert rest == [
        "begin theorem", "Let $x$ be real.", ["eq-a"], "By <eq-a>.", "end theorem", "One.", "Two.",
    ]  # fmt: skip


def test_a_label_names_its_row_only_where_rows_are_numbered():
    def named(latex):
        [display] = read_text(latex, ".tex")
        return {label.name: display.text[label.start : label.end] for label in display.labels}

    rows = named(
        r"\begin{align}a=b\\\label{x}c=\begin{matrix}1\\2\end{matrix}\\e=f\tag*{3}\end{align}"
    )
    assert rows == {
        "x": r"\label{x}c=\begin{matrix}1\\2\end{matrix}",
        "3": r"e=f\tag*{3}\end{align}",
    }
    whole = r"\label{x}\begin{split}a=b\\c=d\end{split}"
    assert named(rf"\[{whole}\]") == {"x": whole}
