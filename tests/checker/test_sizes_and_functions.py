"""Sizes that are found by unification, and the table of functions."""

import pytest

from derivations import DerivationsError, verify

DECLARED = [
    r"let a \in \mathbb{R}",
    r"let x \in \mathbb{R}^n",
    r"let A \in \mathbb{R}^{n \times n}",
    r"let X \in \mathbb{R}^{n \times p}",
]


@pytest.mark.parametrize(
    ("claim", "status"),
    [
        (r"(I + I) X (I - 2I) = -2X", "proved"),
        (r"(I - \mathbf{1}\mathbf{1}^\top) x = x - \mathbf{1} \sum_{i=1}^n x_i", "proved"),
        (r"A \mathbf{0} = A \mathbf{0} + \mathbf{0}", "proved"),
        (r"a + \mathbf{0} = a", "proved"),
        (r"\sum_{i=1}^n (2 \mathbf{1})_i = 2n", "proved"),
        (r"\operatorname{tr}(X^\top X I + I) = \|X\|_F^2 + n", "refuted"),
    ],
)
def test_sizes_follow_from_where_they_stand(claim, status):
    assert verify(claim, DECLARED).status == status


def test_a_size_that_nothing_shows_is_asked_for():
    with pytest.raises(DerivationsError, match="the size of `I` does not show"):
        verify(r"\operatorname{tr}(I) = n", DECLARED)


def test_a_function_that_is_only_a_definition_keeps_its_name():
    verdict = verify(r"\cosh(a)^2 \tanh(a) = \cosh(a) \sinh(a)", DECLARED)
    assert verdict.status == "proved"
    assert verdict.claim.latex().count(r"\cosh(a)") == 2
    assert verify(verdict.claim.latex(), DECLARED).claim == verdict.claim


def test_such_a_function_is_not_read_as_a_call_under_a_gradient():
    claim = r"\nabla_a \cosh(a)^{-1} = -\frac{\sinh(a)}{\cosh(a)^2}"
    assert verify(claim, DECLARED).status == "proved"
