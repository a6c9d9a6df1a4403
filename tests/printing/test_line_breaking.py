"""Where a long formula breaks."""

import pytest

from derivations.printing import break_lines
from derivations.printing.breaking import pieces
from derivations.printing.measuring import width


@pytest.mark.parametrize(
    ("formula", "limit", "lines"),
    [
        ("a + b", 20, ["a + b"]),
        ("a + b + c = d + e + f", 7, ["a + b + c", "= d + e + f"]),
        ("(a + b + c) - (d + e + f)", 9, ["(a + b + c)", "- (d + e + f)"]),
        ("(a + b + c) (d + e + f)", 8, ["(a + b + c)", r"\cdot (d + e + f)"]),
        (
            r"\left(\frac{a}{b} + c + d + e\right)^2",
            6,
            [r"\biggl(\frac{a}{b} + c", r"+ d + e\biggr)^2"],
        ),
        (
            r"\frac{a + b + c + d + e + f}{n}",
            9,
            [r"\frac{1}{n} \biggl(a + b + c", r"+ d + e + f\biggr)"],
        ),
    ],
)
def test_where_lines_break(formula, limit, lines):
    assert break_lines(formula, limit) == lines


def test_a_long_sum_fills_lines_that_fit():
    formula = " + ".join(rf"\beta_{{{k}}}" for k in range(300))
    lines = break_lines(formula, 25)
    assert " ".join(lines) == formula
    assert all(15 < width(line) <= 25 for line in lines)


def test_pieces_start_at_each_outer_sign():
    assert pieces("a (b + c) - d = e", 12) == ["a (b + c)", "- d", "= e"]


@pytest.mark.parametrize("stray", [r"\right)", r"\begin{bmatrix}", "{"])
def test_what_does_not_match_loses_no_text(stray):
    formula = f"a + b + c + d = e + f {stray} + g"
    assert " ".join(pieces(formula, 12)) == formula
