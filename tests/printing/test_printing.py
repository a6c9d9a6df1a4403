"""Terms and names in LaTeX and Unicode, in the usual notation and in others."""

from fractions import Fraction

import pytest
from support.printed_terms import GALLERY, ONE, A, P, X, a, b0, b1, i, mean, n, theta, x, y

from derivations.printing import Notation, latex, plain, plain_name
from derivations.terms import (
    Block,
    Constant,
    DerivationsError,
    Identity,
    Named,
    Number,
    Sum,
    Symbol,
    as_term,
    tree,
)


@pytest.mark.parametrize(("item", "as_latex", "as_plain"), GALLERY, ids=[row[1] for row in GALLERY])
def test_a_term_prints_as_in_the_gallery(item, as_latex, as_plain):
    assert (latex(item), plain(item)) == (as_latex, as_plain)


@pytest.mark.parametrize(
    ("name", "as_latex", "as_plain"),
    [
        (r"\hat\beta_1", r"\hat{\beta}_1", "β̂₁"),
        ("β̂₁", r"\hat{\beta}_1", "β̂₁"),
        ("ȳ", r"\bar{y}", "ȳ"),
        ("MSE", r"\mathrm{MSE}", "MSE"),
        ("s_{xy}", "s_{xy}", "s_xy"),
        ("x_12", "x_{12}", "x₁₂"),
        (r"\lambda_{\max}", r"\lambda_{\max}", "λₘₐₓ"),
        ("learning_rate", r"\mathrm{learning}_{\mathrm{rate}}", "learningᵣₐₜₑ"),
        (r"\bm\theta", r"\boldsymbol{\theta}", "θ"),
        ("a_b_c", r"\mathrm{a\_b\_c}", "a_b_c"),
        ("50%", r"\mathrm{50\%}", "50%"),
        ("x}", r"\mathrm{x\}}", "x}"),
        ("unit price", r"\mathrm{unit\ price}", "unit price"),
        (r"\input{f}", r"\mathrm{\backslash input\{f\}}", r"\input{f}"),
        ("<b>", r"\mathrm{{<}b{>}}", "<b>"),
    ],
)
def test_a_name_prints_in_both_forms(name, as_latex, as_plain):
    assert (latex(Symbol(name)), plain_name(name)) == (as_latex, as_plain)


def test_a_number_of_any_length_prints():
    assert latex(Number(Fraction(10**5000))) == "1" + "0" * 5000


def test_a_constant_stays_apart_from_a_symbol_of_its_name():
    assert latex(Symbol("e") * Constant("e")) == r"e \mathrm{e}"
    assert latex(Symbol("I", (P, P)) + Identity(P)) == r"I + \mathbb{I}"


def test_an_entry_stays_apart_from_a_symbol_of_its_name():
    assert latex(Symbol(r"\beta", (P, ONE))[1] + b1) == r"(\beta)_1 + \beta_1"


def test_a_bound_index_avoids_the_letter_of_a_symbol():
    assert latex(Sum(i, Symbol("i") * x[i])) == r"\sum_{j=1}^n i x_j"


def test_a_factor_stays_apart_from_a_call_of_its_name():
    call = Named("a(#1)", b0**2, (b0,))
    assert latex(call + a * (b0 + 1)) == r"a(\beta_0) + a \cdot (\beta_0 + 1)"


def test_a_matrix_may_have_more_columns_than_bmatrix_takes():
    assert r"\begin{array}{ccccccccccc}" in latex(Block((tuple(map(as_term, range(11))),)))


def test_a_new_letter_goes_under_accents_and_into_sizes():
    notation = Notation({"theta": "β", "n": "m", "x": "u"})
    assert latex(Symbol(r"\hat\theta_k") + theta[1], notation) == r"\hat{\beta}_k + \beta_1"
    assert latex(Sum(i, x[i] - mean) / n, notation) == r"\frac{\sum_{i=1}^m (u_i - \bar{u})}{m}"
    assert latex(Symbol("min"), notation) == r"\mathrm{min}"


def test_letters_may_be_swapped():
    assert latex(x.T @ y, Notation({"x": "y", "y": "x"})) == r"y^\top x"


def test_bold_is_for_vectors_and_matrices_and_not_for_their_entries():
    printed = latex(a * (X @ theta).T @ y + x[1], Notation(bold=True, transpose="prime"))
    assert printed == r"a (\mathbf{X} \boldsymbol{\theta})' \mathbf{y} + x_1"


@pytest.mark.parametrize(
    ("term", "rename"),
    [
        (x + y, {"x": "y"}),
        (X @ theta, {"n": "p"}),
        (x * a, {"a": "n"}),
        (b0 + Symbol(r"\theta_0"), {"theta": "beta"}),
        (A @ theta, {"A": "M", "theta": "M"}),
    ],
)
def test_a_notation_that_merges_two_names_is_refused(term, rename):
    with pytest.raises(DerivationsError, match="would print both"):
        latex(term, Notation(rename))


def test_a_notation_that_doubles_a_script_is_refused():
    with pytest.raises(DerivationsError, match="two scripts"):
        latex(b0, Notation({"beta": "w_1"}))


@pytest.mark.parametrize("options", [{"transpose": "dagger"}, {"rename": {"x": " "}}])
def test_a_malformed_notation_is_refused(options):
    with pytest.raises(DerivationsError):
        Notation(**options)


@pytest.mark.parametrize("show", [latex, plain])
def test_an_operator_without_a_row_is_refused(show):
    class Integral(tree.Binder):
        pass

    one = tree.Number(Fraction(1))
    for term in (Integral(i, one), tree.Apply("unheard-of", one)):
        with pytest.raises(NotImplementedError, match="has no row"):
            show(term)
