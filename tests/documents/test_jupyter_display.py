"""How terms, derivations and verdicts show themselves in a notebook."""

from support.renderers import katex_complaints, markdown_formulas

from derivations import Derivation, Eq, load, scalars, verify
from derivations.authoring.derivation import collecting, derivation

a, b = scalars("a b")


def test_terms_statements_and_steps_are_formulas():
    assert (a / b)._repr_latex_() == r"$\displaystyle \frac{a}{b}$"
    assert (a <= b)._repr_latex_() == r"$\displaystyle a \le b$"
    assert "(X^\\top X)^{-1}" in load("normal-equations")["solution"]._repr_latex_()


def test_a_derivation_is_a_page():
    page = load("simple-regression")._repr_markdown_()
    assert page.startswith("# Least squares for a straight line")
    assert "## Results" in page
    assert Derivation("empty")._repr_markdown_() == "# empty\n"


def test_a_false_step_never_shows_without_its_verdict():
    with collecting():

        @derivation
        def wrong(d):
            d.claim(Eq((a + b) ** 2, a**2 + b**2), "Square each.")

    assert "*Refuted.* Square each. (" in wrong._repr_markdown_()
    assert "(refuted)" in wrong.steps[0]._repr_latex_()


def test_a_verdict_has_its_conditions_or_its_counterexample():
    proved = verify(Eq(a * b / a, b))._repr_markdown_()
    refuted = verify(Eq(a - b, b - a))._repr_markdown_()
    assert r"provided $a \ne 0$" in proved
    assert "refuted" in refuted
    assert "the left side is" in refuted
    assert katex_complaints(markdown_formulas(f"{proved}\n\n{refuted}")) == []
