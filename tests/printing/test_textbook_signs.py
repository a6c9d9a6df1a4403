"""Signs that textbooks have are printed, and read back."""

import pytest

from derivations import check, scalars, vector
from derivations.printing import latex
from derivations.terms import Dimension, Entry, Identity, Index
from derivations.terms.definitions import binomial, factorial

y = vector("y", Dimension("n"))
i, j = (Index(letter, y.shape[0]) for letter in "ij")


@pytest.mark.parametrize(
    ("term", "text"),
    [
        (Entry(Identity(y.shape[0]), i, j), r"\delta_{ij}"),
        (factorial(y[i]), "y_i!"),
        (binomial(*scalars("m k")), r"\binom{m}{k}"),
    ],
)
def test_the_sign_is_printed(term, text):
    assert latex(term) == text


def test_the_delta_is_read_back(tmp_path):
    (path := tmp_path / "page.md").write_text(
        "<!-- derivations: let y \\in \\mathbb{R}^n -->\n"
        "<!-- derivations: let i \\in \\{1, \\dots, n\\} -->\n\n"
        r"$$\sum_{j=1}^n \delta_{ij} y_j = y_i$$"
    )
    assert check(path, strict=True).summary["proved"] == 1
