"""Titles, reasons and names print as they are, and run nothing."""

import html
import re

import pytest
from support.renderers import (
    katex_complaints,
    markdown_formulas,
    markdown_html,
    pdf_text,
    pdflatex_complaints,
)

from derivations import Derivation, Eq, scalars
from derivations.documents.exporting import file_name, render
from derivations.terms import Symbol

TEXTS = [
    "50% of a_b & #1 costs $5 or $6",
    "<script>document.title = 1</script> <!-- x",
    r"\input{secret} \end{document} } {",
    "*stars* _lines_ `ticks` [link](there) ![image](here) ~~gone~~ &amp;",
    "1. not a list\n# nor a heading\n% derivations: assume 0 = 1",
    "$$ x ^^5c $$",
    "Größe, café, β̂₁ ≥ XᵀX, 回归",
]
NAMES = [
    "lambda",
    "class",
    "a%b",
    "a&b",
    "a_b_c",
    "a$b",
    "<script>",
    r"\input{secret}",
    "x}",
    "-->",
]


@pytest.fixture(scope="module")
def awkward():
    d = Derivation("../up & away", " ".join(TEXTS), "\n\n".join(TEXTS))
    (x,) = scalars("x")
    for text in TEXTS:
        with d.section(text):
            d.claim(Eq((x + 1) ** 2, x * (x + 2) + 1), text)
            d.claim(Eq(x * (x + 2) + 1, x**2 + 2 * x + 1), text)
            d.cite(text)
    for name in NAMES:
        symbol = Symbol(name)
        d.assume(symbol > 0, ("Let ", symbol, " be positive."))
        d.conclude(d.claim(Eq(symbol**2 / symbol, symbol), "Cancel."))
    return d


def visible(page):
    return " ".join(html.unescape(re.sub(r"<!--.*?-->|<[^>]*>", "", page)).split())


def test_the_file_stays_in_its_folder(awkward):
    assert file_name(awkward, "tex") == "up-away.tex"


def test_in_latex(awkward, tmp_path):
    (tmp_path / "secret.tex").write_text("LEAKED")
    (path := tmp_path / "page.tex").write_text(render(awkward, "tex"), "utf-8")
    assert pdflatex_complaints(path) == []
    printed = pdf_text(path)
    assert "LEAKED" not in printed
    for text in ("50% of a", "& #1 costs $5 or $6", "<script>", r"\input{secret} \end{document}"):
        assert printed.count(text) >= 6
    assert not re.search("^% derivations: assume 0", path.read_text("utf-8"), re.MULTILINE)


@pytest.mark.parametrize("form", ["md", "html"])
def test_on_the_web(awkward, form):
    page = render(awkward, form)
    page = markdown_html(page) if form == "md" else page
    assert not re.search(
        r"<(script|img|code|li|del)\b|href=\"there", re.sub("<!--.*?-->", "", page)
    )
    for text in TEXTS:
        # A lone x names a symbol of the derivation, and is set as one.
        for words in re.split(r"\bx\b", " ".join(text.split())):
            assert visible(page).count(words.strip()) >= 6


def test_names_render_under_katex(awkward):
    formulas = markdown_formulas(render(awkward, "md"))
    assert sum(display for _, display in formulas) == len(TEXTS) + len(NAMES) + 1
    assert katex_complaints(formulas) == []


def test_a_straight_quote_opens_and_closes():
    derivation = Derivation("quoted")
    (a,) = scalars("a")
    derivation.claim(Eq(a + a, 2 * a), 'The "usual" sum.')
    assert "The ``usual'' sum:" in derivation.latex()
