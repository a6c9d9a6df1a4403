"""Macros expand as TeX expands them, within limits, and are never guessed."""

import pytest

from derivations.readers.latex.macros import Macros
from derivations.terms import DerivationsError, TooLarge
from derivations.terms.lexer import lex


@pytest.mark.parametrize(
    ("definition", "use", "meaning"),
    [
        (r"\newcommand{\R}{\mathbb{R}}", r"\R^n \Rightarrow", r"\mathbb{R}^n \Rightarrow"),
        (r"\newcommand*\h[1]{\hat#1}", r"\h{x}y", r"\hat xy"),
        (r"\newcommand{\p}[2][2]{#2^{#1}}", r"\p{x} + \p[3] y", "x^{2} + y^{3}"),
        (r"\newcommand{\sq}[1]{#1^2}", r"\sq{a+b}", "a+b^2"),
        (r"\newcommand{\v}[1]{[#1]}", r"\v{\v{\v x}}", "[[[x]]]"),
        (r"\newcommand{\a}{1}\renewcommand{\a}{2}\providecommand{\a}{3}", r"\a", "2"),
        (r"\providecommand{\a}{3}", r"\a", "3"),
        (r"\def\ip#1#2{#1^\top #2}", r"\ip x{Ay}", r"x^\top Ay"),
        (r"\def\a{1}\edef\b{\a}\def\a{2}", r"\b\a", "12"),
        (r"\def\make#1{\def#1##1{(##1)}}\make\b", r"\b x", "(x)"),
        (r"\DeclareMathOperator*{\tr}{tr}", r"\tr A", r"\operatorname{tr} A"),
        (
            r"\DeclarePairedDelimiter\abs{\lvert}{\rvert}",
            r"\abs*{x}\abs[\big]{y}",
            r"\left\lvert x \right\rvert\left\lvert y \right\rvert",
        ),
        (r"\NewDocumentCommand{\p}{O{2} m}{#2^#1}", r"\p x\p[3]y", "x^2y^3"),
        (r"\let\old\hat\renewcommand\hat[1]{\old{\bm#1}}", r"\hat x", r"\hat{\bm x}"),
        (r"\def\a{1}\let\b=\a\def\a{2}", r"\b", "1"),
        (r"\newcommand\a{\ensuremath{\alpha}\xspace}", r"\a", r"\alpha"),
        (
            r"\def\a{x+1}\def\b{y-1}",
            r"\frac\a\b \frac{1}\a \a",
            r"\frac{x+1}{y-1} \frac{1}{x+1} x+1",
        ),
        (r"\def\a{xy}", r"\overline\a \hat b\a", r"\overline{xy} \hat bxy"),
        (
            r"\newenvironment{m}{\begin{bmatrix}}{\end{bmatrix}}",
            r"\begin{m}1\end{m}",
            r"\begin{bmatrix}1\end{bmatrix}",
        ),
        (r"\def\a#1,#2.{#2#1}\def\b(#1){#1!}", r"\a1,2.\b(f(x))", "21f(x!)"),
        (r"\NewDocumentCommand\b{r()}{#1!}", r"\b(f(x))", "f(x)!"),
        (r"\def\a{\@ifstar{1}{2}}\def\b{\@ifnextchar[{3}{4}}", r"\a*\a\b[\b", "123[4"),
        (r"\def\a{1}\def\a@b{2}", r"\a\a@b", "12"),
        (
            r"\NewDocumentCommand\E{s o m}{E\IfValueT{#2}{_#2}\IfBooleanTF#1{#3}{[#3]}}",
            r"\E{x}\E*[p]{y}",
            "E[x]E_py",
        ),
        (r"\newcommand\x[1][]{x\ifthenelse{\equal{#1}{}}{}{_#1}}", r"\x+\x[i]", "x+x_i"),
        (r"\def\a{\ifmmode a\else$a$\fi}", r"\a", " a"),
        (r"\def\v#1{\expandafter\def\csname v#1\endcsname{\vec#1}}\v a", r"\va", r"\vec a"),
        (r"\DeclarePairedDelimiterX\ip[2]{(}{)}{#1,#2}", r"\ip*ab", r"\left(a,b\right)"),
        (r"\providecommand\alert{A}", r"\alert", "A"),
        ("\\newcommand{\\a}% why\n{1% not 2\n}", "\\a 5\\% % gone", "1\n 5\\% "),
    ],
)
def test_a_macro_means_what_tex_makes_of_it(definition, use, meaning):
    assert Macros().expand_text(definition + use) == meaning


def test_an_argument_keeps_its_place_and_a_body_takes_that_of_the_use():
    macros = Macros()
    macros.expand_text(r"\def\eq#1{#1=0}")
    assert [lexeme[:3] for lexeme in macros.expand(lex(r"1\eq{ab}"))] == [
        ("1", 0, 1), ("a", 5, 6), ("b", 6, 7), ("=", 1, 8), ("0", 1, 8),
    ]  # fmt: skip


@pytest.mark.parametrize(
    ("latex", "cause"),
    [
        (r"\def\a{\a}\a", r"\\a is recursive"),
        (r"\def\a{\b\b}\def\b{x\a}\a", "is recursive"),
        (r"\def\a#1{#1#1}\a\a", "50,000 tokens"),
        (r"\def\a#1{\a{#1#1}}\a x", "50,000 tokens"),
        (r"\def\t#1{#1#1#1#1#1#1#1#1#1#1}" + r"\t{" * 9 + "x" + "}" * 9, "50,000 tokens"),
    ],
)
def test_expansion_is_limited(latex, cause):
    with pytest.raises(TooLarge, match=cause):
        Macros().expand_text(latex)


@pytest.mark.parametrize(
    ("latex", "cause"),
    [
        (r"\def\a#1{#1}{\a}", r"after \\a, an argument is missing"),
        (r"\newcommand{\a}{x", "closing } is missing"),
        (r"\newcommand{\a}[x]{x}", "one digit"),
        (r"\def\a#1,,#2{#1}\a 1,,2", r"definition of \\a"),
        (r"\def\a[#1]{#1}\a 1", r"a \[ is missing"),
        (r"\ifthenelse{\value{page}>1}{a}{b}", "cannot be settled"),
        (r"\begin{empheq}[left={f=\empheqlbrace}]{align}", "left or right"),
    ],
)
def test_a_macro_that_cannot_be_expanded_is_never_guessed(latex, cause):
    with pytest.raises(DerivationsError, match=cause):
        Macros().expand_text(latex)
