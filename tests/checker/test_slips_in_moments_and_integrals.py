"""Slips in means, integrals and matrix derivatives that only some pages can show."""

import pytest

from derivations import check


def verdicts(tmp_path, text):
    page = tmp_path / "page.md"
    page.write_text(text, encoding="utf-8")
    return [step.verdict for step in check(page).steps]


def test_undeclared_random_names_may_be_independent(tmp_path):
    step = r"$$E[Y \mid X] + 1 = E[Y] + 1$$"
    assert verdicts(tmp_path, step) == ["undecided"]
    assert verdicts(tmp_path, f"<!-- derivations: random X, Y -->\n\n{step}") == ["refuted"]


@pytest.mark.parametrize("factor", ["x^3", r"\sqrt{x}"])
def test_a_concrete_integral_is_refuted_with_no_directive(tmp_path, factor):
    assert verdicts(tmp_path, rf"$$\int_0^\infty {factor} e^{{-x}} dx = 2$$") == ["refuted"]


@pytest.mark.parametrize(("factor", "verdict"), [("B", "proved"), ("A", "refuted")])
def test_what_a_loss_depends_on_excuses_no_shapes(tmp_path, factor, verdict):
    text = (
        r"Let $A \in \mathbb{R}^{n \times k}$, $B \in \mathbb{R}^{k \times m}$ and $C = A B$. "
        "For any scalar loss $J$ that depends on $A$ through $C$,\n\n"
        rf"$$\frac{{\partial J}}{{\partial A}} = \frac{{\partial J}}{{\partial C}} {factor}^\top$$"
    )
    assert verdicts(tmp_path, text)[-1] == verdict
