"""GitHub reads a page as Markdown first, and finds the formulas in the text that is left."""

import re

import pytest
from markdown_it import MarkdownIt
from support.renderers import katex_complaints, markdown_formulas

from derivations import Derivation, Eq, block, check, derive, library, load, scalars
from derivations.documents.exporting import render
from derivations.terms import Symbol

PLAIN_MARKDOWN = MarkdownIt().enable(["table", "strikethrough"])
NAMES = [r"\operatorname{mse}", r"\operatorname{err}_1", "w^*", r"\hat{w}_1"]
ODD_NAMES = ["a_b_c", "a%b", "a&b", "a#b", "a$b", "x}", "<b>", "a:b:c", "[a](b)", "*a*", "_a_"]


def damage(page):
    """The formulas that GitHub would change or refuse, or not find."""
    found = []
    for formula, is_display in markdown_formulas(page):
        source = f"$${formula}$$" if is_display else f"${formula}$"
        source = source.replace("\\\\\n", "\n")
        inline = [token for token in PLAIN_MARKDOWN.parse(source) if token.type == "inline"]
        kept = "".join(part.content for part in inline[0].children if part.type == "text")
        if "".join(kept.split()) != "".join(source.split()):
            found.append(formula)
        found += re.findall(r"\\operatorname|\\[hv]?phantom|:\w+:", formula)
    for before, formula, after in re.findall(r"(.?)\$([^$\n]+)\$(?=(.?))", page):
        if before not in " (" or after.isalnum() or formula != formula.strip():
            found.append(formula)
    return found


def with_names(names):
    d = Derivation("names")
    a, b = scalars("a b")
    d.claim(Eq(block([[a - a], [-b], [b + b]]), block([[0], [-b], [2 * b]])))
    for symbol in map(Symbol, names):
        d.assume(symbol > 0, ("Half-", symbol, "s, or ", block([[symbol], [a]]), a, "."))
        d.conclude(d.claim(Eq(symbol**2 / symbol, symbol)))
    return render(d, "md")


@pytest.mark.parametrize(
    "page",
    [
        r"$\operatorname{tr}(A)$",
        r"$\{a\}$",
        r"$a^* b^* c$ or $\hat{a}_{i} b_{j}$",
        "$$\na \\\\ b\n$$",
        "$$\na\n+ b\n$$",
        "half-$a$",
    ],
)
def test_damage_is_seen(page):
    assert damage(page)


@pytest.mark.parametrize("name", library.NAMES)
def test_the_library_is_undamaged(name):
    assert damage(render(load(name), "md")) == []


def test_a_derived_page_is_undamaged():
    context = [r"let X \in \mathbb{R}^{n \times p}", r"let W \in \mathbb{R}^{p \times k}"]
    context.append(r"let Y \in \mathbb{R}^{n \times k}")
    loss = r"\operatorname{tr}((Y - X W)^\top (Y - X W))"
    assert damage(render(derive(loss, wrt=["W"], context=context), "md")) == []


def test_users_names_and_words_are_undamaged():
    page = with_names([*NAMES, *ODD_NAMES])
    assert damage(page) == []
    assert katex_complaints(markdown_formulas(page)) == []


@pytest.mark.parametrize("name", NAMES)
def test_the_safe_spellings_are_proved_again(name, tmp_path):
    (path := tmp_path / "page.md").write_text(with_names([name]), "utf-8")
    report = check(path, strict=True)
    assert (report.exit_status, report.summary["proved"]) == (0, 3), report
