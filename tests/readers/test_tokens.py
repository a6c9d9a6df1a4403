"""Typography is dropped from the tokens, and nothing that has a meaning is."""

import pytest

from derivations.readers.latex.macros import Macros
from derivations.readers.latex.syntax import parse_text, spell
from derivations.readers.latex.tokens import Unread, tokenize


def tokens(latex):
    return tokenize(Macros().expand_text(latex))


def read(latex):
    return [token[:2] for token in tokens(latex)]


@pytest.mark.parametrize(
    ("typed", "plain"),
    [
        (r"{\color<2>[rgb]{1,0,0} a} + \textcolor{red}{b}^2 \pause[2]", "a + b^2"),
        (r"\colorbox{red}{$a + b$} = \fbox{$c$}", "a + b = c"),
        (r"\mbox{\boldmath$x$} \scalebox{2}{$y$}", r"\mathbf{x} y"),
        (r"\smash[b]{a} \displaybreak[0] \\[-0.5\baselineskip] \MoveEqLeft[3] b", r"a \\ b"),
        (r"\mathchoice{a}{b}{c}{d} \lefteqn{e}", "a e"),
        (r"a \uncover<2->{+ b} \onslide<3->{+ c} \only<4->{+ d}", "a + b + c + d"),
        (r"\only<1>{a} \only<2>{a + b} = \alt<2>{\alert{c}}{c}", "a + b = c"),
        (r"\begin{pmatrix*}[r] a \end{pmatrix*}", r"\begin{pmatrix} a \end{pmatrix}"),
        (r"\begin{gathered}[t] a \end{gathered} \begin{gathered}[b + c] \end{gathered}", "a [b + c]"),
        (r"\begin{IEEEeqnarray}{rCl} a \IEEEnonumber \end{IEEEeqnarray}", "a"),
        (r"\begin{bmatrix}\begin{array}{cc} a & b \end{array}\end{bmatrix}", r"\begin{bmatrix} a & b \end{bmatrix}"),
        (r"0{,}5 + 0{,}125 + 1{,}000{,}000", "0.5 + 0.125 + 1000000"),
        (r"\frac{\cancel{2} a}{\bcancel{2}}", r"\frac{2 a}{2}"),
        (r"\overset{n}{\underset{i}{\sum}} \underset{n \times p}{X}", r"\sum_{i}^{n} X"),
        (r"{n \choose k} \not\in A", r"\dbinom nk \notin A"),
        (r"\require{physics} \dv{x} \pdv[2]{f}{x}", r"\frac{d}{dx} \frac{\partial^2 f}{\partial x^2}"),
        (r"\require{physics} \pdv{f}{x}{y}", r"\frac{\partial^2 f}{\partial x \partial y}"),
        (r"\require{physics} \norm*{\vb{x}} \qty(a) \qty{b}", r"\lVert \mathbf{x} \rVert (a) \{b\}"),
        (r"\require{physics} \log[2](x) \log[a]", r"\mathrm{log}^2(x) \mathrm{log}[a]"),
    ],
)  # fmt: skip
def test_typography_and_shorthand_read_as_the_plain_formula(typed, plain):
    assert read(typed) == read(plain)


@pytest.mark.parametrize(
    "latex",
    [
        r"1{,}500",
        r"\boxed{a + b}^2",
        r"\underbrace{a + b}^2",
        r"\cancel{4}^2",
        r"a \cancel{=} b",
        r"a \, {}_2F_1",
        r"\overset{a}{b}",
        r"\overset{a}{\mathrm{max}_i b}",
        r"\dv{x}",
        r"\begin{pmatrix}\begin{aligned} a \\ b \end{aligned}\end{pmatrix}",
    ],
)
def test_what_has_no_sure_reading_leaves_a_token_that_nothing_reads(latex):
    assert "OTHER" in [kind for kind, _ in read(latex)]


@pytest.mark.parametrize("latex", [r"\only<1>{a}\only<2>{b}", r"\alt<2>{a}{b}", r"\only<+>{a}"])
def test_slides_that_differ_are_never_run_together(latex):
    with pytest.raises(Unread, match="slide"):
        tokens(latex)


@pytest.mark.parametrize(
    ("latex", "aside", "about"),
    [
        (r"a \overset{a > 0}{=} b", "a > 0", r"\overset{a > 0}{=}"),
        (r"a \stackrel{\eqref{x}}{\le} b", r"\eqref{x}", r"\stackrel{\eqref{x}}{\le}"),
        (r"a + \underbrace{b c}_{= 0}", "= 0", r"\underbrace{b c}_{= 0}"),
        (r"\cancelto{0}{b}", "0", r"\cancelto{0}{b}"),
        (r"a \intertext{so that} b", "so that", r"\intertext{so that}"),
    ],
)
def test_an_aside_stays_on_its_token(latex, aside, about):
    [token] = [token for token in tokens(latex) if token.aside]
    assert (token.aside.latex, latex[token.aside.start : token.aside.end]) == (aside, about)


def test_a_binomial_keeps_its_arguments_apart():
    assert spell(parse_text(r"{n + 1 \choose k}")) == r"\binom{n+1}{k}"


def test_a_node_knows_its_range():
    latex = r"12 \frac{a}{b}^2 + \hat\beta_1 (x)'"
    written = [latex[node.at : node.end] for node in parse_text(latex)]
    assert written == ["12", r"\frac{a}{b}^2", "+", r"\hat\beta_1", "(x)'"]
