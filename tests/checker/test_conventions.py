"""What notation means by custom proves a true step, is listed, and proves no false one."""

import pytest
from support.pages import checked

RATE = r"T \sim \mathrm{Exp}(\kappa)"
NORMAL = r"z \sim \mathcal{N}(m, \tau^2 C)"
SAMPLE = ">Let $s_u^2$ be the sample variance, and $s_{uv}$ the sample covariance."
CDF = ">The random variable $W$ has a cumulative distribution function."
MASS = ">The random variable $W$ has a mass function."
DENSITY = ">The random variables $U$ and $V$ have a joint density."
SQUARES = r"\sum_{i=1}^m (u_i - \bar{u})^2"
FIT = r"\sum_{i=1}^n (y_i - \mathbf{w}^\top \mathbf{x}_i)^2"
MOMENTS = ">Let $W$ be a random variable with mean $m$ and variance $v$"
KL = r"\sum_t p(t) \log \frac{p(t)}{q(t)}"
JOINT = r"-\sum_u \sum_v p(u, v) \log p(v \mid u)"
LOSS = r"\ell(t, g(u)) = (t - g(u))^2"
SQUARED_APART = r"\mathbf{u}^2 + \mathbf{v}^2"
MISFIT = r"\mathbf{y} - \mathbf{X} \mathbf{w}"

# What stands before the step, the step with `#` for a gap, a true filling, and false ones.
STEPS = [
    (RATE, r"\lim_{t \to \infty} (3 + e^{# \kappa t}) = 3", "-", "+"),
    (RATE, r"\sqrt{\kappa^2 c^2} = #", r"\kappa |c|", r"\kappa c"),
    (NORMAL, r"a^\top # b = b^\top # a", "C^{-1}", "D"),
    (r"z \sim \mathcal{N}(m, C D)", r"a^\top C b = #", r"b^\top C^\top a", r"b^\top C a"),
    (r"z \sim \mathcal{N}(m, C^2)", r"a^\top C b = #", r"b^\top C^\top a", r"b^\top C a"),
    (SAMPLE, SQUARES + " = # s_u^2", "(m - 1)", "m"),
    (SAMPLE, r"\sum_{i=1}^m (u_i - \bar{u}) v_i = (m - 1) #", "s_{uv}", "s_u^2"),
    (CDF, r"\Pr(W > a + 1) = #", "1 - F_W(a + 1)", "F_W(a + 1)", "1 - F_W(a)", "1 - F_V(a + 1)"),
    (CDF, r"\Pr(W # a) = F_W(a)", r"\le", "<"),
    (MASS, r"2 \Pr(W = a) = #", "2 f_W(a)", "2 f_W(2a)", "2 F_W(a)"),
    (DENSITY, r"\int_{-\infty}^\infty u^2 f_U(u) \, du = #", "E[U^2]", "E[U]^2", "E[V^2]"),
    (DENSITY, r"\int_{#}^\infty 2 f_U(u) \, du = 2", r"-\infty", "0"),
    (
        DENSITY,
        r"\int u \int f_{U,V}(u, v) \, dv \, du = \int u \, # \, du",
        "f_U(u)",
        "f_V(u)",
    ),
    ("", r"2 h(#(a + b)) = 2 a + 2 b", "h^{-1}", "g^{-1}", "h"),
    ("", r"a \underbrace{\int_0^1 g(t) \, dt}_{= 1} + b = a # b", "+", "-"),
    ("", r"\underbrace{Q^\top Q}_{= I} v + v = # v", "2", "3"),
    ("", r"\underbrace{#}_{= 0} + c = c", r"\mathbb{E}[X]", "2 a b"),
    ("", r"2 \underbrace{\mathbb{E}[X^2]}_{= \mathbb{E}[X]^2} = 2 #", "E[X^2]", "E[X]^2"),
    ("", FIT + r" = \lVert # \rVert^2", MISFIT, MISFIT.replace("-", "+")),
    ("", r"\arg\min_t (t^2 - 2 a t) = \arg\min_t (t # a)^2", "-", "+"),
    ("", r"\arg\max_t g(t) = \arg\min_t \left( # \right)", "1 - g(t)", "g(t)", "t - g(t)"),
    ("", r"\arg\min_t # (g(t) + t) = \arg\min_t (g(t) + t)", r"\frac{1}{2 c^2}", "c", "-2", "0"),
    ("", r"\arg\max_t e^{-t^2} g(t) = \arg\min_t (t^2 # \log g(t))", "-", "+"),
    ("", r"\arg\min_{t \in A} (g(t) + 1) = \arg\min_{t \in #} g(t)", "A", "B"),
    ("", r"#_t (g(t) + 1) = #_t g(t)", r"\arg\min", r"\min"),
    (">Suppose $t > 0$.", r"\arg\min_t (|t| + 1) = \arg\min_t #", "|t|", "t"),
    ("", r"\mathrm{Pr}(U + V = c) = \mathrm{Pr}(U + # = c + V)", "2 V", "V"),
    ("", r"\int_0^1 2 t \cdot dt = #", "1", "2"),
    ("", r"\frac{2 \, (2k)!!}{(2k)!#} = 2", "!", ""),
    ("", r"\lfloor 7 / 2 \rfloor + \lceil -1 / 2 \rceil = #", "3", "2"),
    ("", r"a_{11} + \dots + a_{1n} = \sum_{j=1}^n a_{#}", "1j", "j1"),
    ("", r"2 p\left( \left. a \right| b \right) = 2 p(#)", r"a \mid b", r"b \mid a"),
    ("", r"\mathbf{a}^\top \mathbf{x}_i = \sum_{j=1}^p a_j x_{#}", "ij", "ji", "jj"),
    ("", r"\lVert \mathbf{u}^{(i)} \rVert^2 = \sum_{j=1}^p (#)^2", "u_j^{(i)}", "u_j^{(k)}"),
    (
        "",
        r"\sum_{i=1}^n \mathbf{x}_i \mathbf{x}_i^\top = #",
        r"\mathbf{X}^\top \mathbf{X}",
        r"\mathbf{X} \mathbf{X}^\top",
    ),
    ("", r"2 \sum_t q(t) g(t) = 2 \mathbb{E}_{#}[g(t)]", "q", "p", r"s \sim q"),
    ("", r"\int p(w) w^2 \, dw = \mathbb{E}[#]", "W^2", "V^2", "W w"),
    ("", KL + r" = D_{KL}(#)", r"p \| q", r"q \| p"),
    (
        "",
        r"\sum_u \sum_v p(u, v) \log \frac{p(u, v)}{p(u) p(v)} = \mathrm{KL}(p(u, v) \| #)",
        "p(u) p(v)",
        "p(u) p(u)",
    ),
    (">It is an entropy.", JOINT + " = #", r"H(U, V) - H(U)", "H(V)", r"H(U \mid V)"),
    (">We use the logistic function.", r"\sigma(a) + \sigma(#a) = 1", "-", ""),
    ("", r"\sigma(a) + \sigma(-a) = #", r"\sigma(-a) + \sigma(a)", "1"),
    ("", r"\mathrm{softmax}_k(\mathbf{u}) \sum_{j=1}^m e^{u_j} = #", "e^{u_k}", "u_k"),
    ("", r"2 P(A \cup B) = 2 (P(A) + P(B #))", r"\cap A^c", "", r"\cap A"),
    ("", r"P(A \mid B) P(B) = P(#)", r"B \cap A", r"A \cup B", r"A \cap B \cup A"),
    ("", r"P(A) P(B) + P(A \cap A^c) = #", "P(B) P(A)", r"P(A \cap B)"),
    ("", r"\int t \cos t \, dt = t \sin t # \int \sin t \, dt", "-", "+"),
    ("", r"t \int 1 \, dt = #", r"t \int \frac22 \, dt", "t^2"),
    ("", r"\int g(t) \, dt = \int g(t) \, dt + #", "0", "1"),
    ("", r"\frac{\partial}{\partial g(u)} (y - g(u))^2 = #", "2 (g(u) - y)", "2 (y - g(u))"),
    ("", r"\frac{\partial}{\partial g(u)} (g(u) # ) = 1", "+ 3", "+ g(v)", "+ u"),
    ("", r"\sum_{m=1}^M \sum_{k=1}^K I_{mk} = \sum_{k=1}^K \sum_{m=1}^M # I_{mk}", "", "2"),
    ("", r"\mathbb{1}[t \in [0, 1]] = \mathbb{1}[t # 0] \mathbb{1}[t \le 1]", r"\ge", ">"),
    (r">Here $\Gamma(t)$ is the gamma function.", r"2 \Gamma(a + 1) = # \Gamma(a)", "2 a", "2"),
    (
        r">Here $\Gamma(t)$ is a function.",
        r"2 \Gamma(a + 1) = 2 #",
        r"\Gamma(1 + a)",
        r"a \Gamma(a)",
    ),
    (
        ">**Theorem:** Let $U$ be a random variable. Then the distribution of $V = 2 U$ is known.",
        r"2 \Pr(V \le 2) = 2 \Pr(U \le #)",
        "1",
        "2",
    ),
    (MOMENTS + ".", r"2 \mathbb{E}[W^2] = 2 (v # m^2)", "+", "-"),
    (MOMENTS + ", given $U$.", r"2 \mathbb{E}[W] = 2 #", "E[W]", "m"),
    (MOMENTS + " on odd days.", r"2 \mathbb{E}[W] = 2 #", "E[W]", "m"),
    (
        r">Let $W_1, \dots, W_n$ be iid with mean $m$ and variance $v$.",
        r"2 \mathrm{Var}\left( \sum_{i=1}^n W_i \right) = 2 # v",
        "n",
        "n^2",
    ),
    (
        "% let n \\in \\mathbb{N}\n% let j \\in \\{1, \\dots, n\\}",
        r"\binom{n}{j} = \binom{n-1}{j-1} # \binom{n-1}{j}",
        "+",
        "-",
    ),
    ("", r"\arg\min_w (w^2 + #) = \arg\min_w w^2", "c", "L", r"\mathrm{RSS}", r"\hat{y}_i", "r_i"),
    ("", r"\arg\min_\theta (g(\theta) + #) = \arg\min_\theta g(\theta)", "h(a)", "E[X]"),
    ("", r"\arg\min_q (G(q) + #) = \arg\min_q G(q)", "h(a)", r"\sum_z q(z) \log q(z)"),
    (
        ">Here $z$ depends on $w$.",
        r"\arg\min_w (w^2 + #) = \arg\min_w w^2",
        "c",
        "z",
    ),
    (LOSS, r"\frac{\partial \ell(t, g(u))}{\partial g(u)} = #", "2 (g(u) - t)", "2 (t - g(u))"),
    (LOSS, r"\ell(1, c) + \ell(0, c) = # + c^2", "(1 - c)^2", "(1 - g(u))^2", "(1 + c)^2"),
    (r"\ell(t, g(u)) = \left. g(u) \right|_{u=0}", r"2 \ell(t, c) = 2 #", r"\ell(t, 1 c)", "c"),
    (r"\ell(t, g(u)) = t g(u) + u", r"2 \ell(t, c) = 2 #", r"\ell(t, 1 c)", "(t c + u)"),
    (r"\ell(t, g(u)) = t g(u) + g(0)", r"2 \ell(t, c) = 2 #", r"\ell(t, 1 c)", "(t c + g(0))"),
    ("", r"(a)_+ - [-a]_+ = #", "a", "|a|"),
    ("", r"(\mathbf{u} - \mathbf{v})^2 = \lVert \mathbf{v} # \mathbf{u} \rVert^2", "-", "+"),
    ("", r"(2 \mathbf{u})^2 = # \mathbf{u} \odot \mathbf{u}", "4", "2"),
    ("", r"(\mathbf{u} + \mathbf{v})^2 = #", r"(\mathbf{v} + \mathbf{u})^2", SQUARED_APART),
    ("", r"\sum_{i < j} 2 a_i a_j = 2 \sum_{i # j} a_i a_j", "<", r"\le"),
    ("", r"\sum_{j \ne i} 2 a_i a_j = 2 #", r"\sum_{j \ne i} a_j a_i", r"a_i \sum_{j \ne i} a_j"),
    (
        ">Take two transformations.",
        r"\begin{bmatrix} r \\ s \end{bmatrix} t = \begin{bmatrix} t r \\ t # \end{bmatrix}",
        "s",
        "r",
    ),
    ("", r"\int 2 t \, dt = t^2 + #", "C", "y'"),
    ("", r"\int_0^L F \, dx = # F L", "", "2"),
    (r"\mathbb{E}[X] = 1 / r", r"\mathbb{E}[r X^2] = r \mathbb{E}[#]", "X^2", "X"),
    (
        r">Let $Y$ and $M$ be $n \times p$ matrices.",
        r"\log \mathcal{MN}(Y; Y, U, V) = -\frac{np}{2} \log(2 \pi) - \frac12 (#)",
        r"p \log |U| + n \log |V|",
        r"n \log |U| + p \log |V|",
    ),
]


def last(folder, before, step):
    return checked(folder, f"{before}\n{step}")[-1]


@pytest.mark.parametrize("row", STEPS, ids=lambda row: row[1])
def test_only_the_true_step_is_proved(tmp_path, row):
    before, step, true, *false = row
    found = last(tmp_path, before, step.replace("#", true))
    assert found.verdict == "proved", found.message
    for each in false:
        assert last(tmp_path, before, step.replace("#", each)).verdict != "proved", each


SLOPE = r"\frac{\partial}{\partial w} (\lambda w^2) = 2 \lambda w"
# A step, words with a gap, a filling that leaves its guess alone, and ones that speak against it.
WORDS = [
    (
        r"\begin{bmatrix} r & s \end{bmatrix} \begin{bmatrix} s \\ r \end{bmatrix} = 2 r s",
        "We study #.",
        "transformations",
        "quaternions",
    ),
    (SLOPE, r"The radius $#$ depends on $\lambda$.", "r", "w"),
    (SLOPE, r"The radius $r$ depends on $\lambda$#.", "", ", which follows the weight"),
    (SLOPE, r"Here $\lambda$ is a tuning parameter#.", "", " that grows with the weight"),
    (
        SLOPE,
        r"Take a penalty $\lambda$. # the weight.",
        r"A large $\lambda$ shrinks",
        r"Now $\lambda$ tracks",
    ),
    (
        r"\mathbb{E}[\sum_{i=1}^n r_i X_i] = \sum_{i=1}^n r_i \mathbb{E}[X_i]",
        r"Here $r_1, \dots, r_n$ are $n$ real numbers#.",
        "",
        " read off the sample",
    ),
    (
        r"\sum_{n \in S} \beta u_n = \beta \sum_{n \in S} u_n",
        r"The weight $\beta$ # the points.",
        "separates",
        "changes across",
    ),
]


@pytest.mark.parametrize("row", WORDS, ids=lambda row: row[1])
def test_only_harmless_words_leave_a_guess_alone(tmp_path, row):
    step, words, harmless, harmful = row
    found = last(tmp_path, ">" + words.replace("#", harmless), step)
    assert found.verdict == "proved", found.message
    assert last(tmp_path, ">" + words.replace("#", harmful), step).verdict != "proved"


def test_no_counterexample_alone_refutes_a_loss_of_another_argument(tmp_path):
    assert last(tmp_path, LOSS, r"2 \ell(1, c) = 2 e^{-c}").verdict == "undecided"


def test_a_convention_is_listed(tmp_path):
    found = last(tmp_path, RATE, r"\lim_{t \to \infty} e^{-\kappa t} = 0")
    assert r"\kappa > 0" in found.hypotheses


def test_a_convention_refutes_nothing(tmp_path):
    assert last(tmp_path, SAMPLE, SQUARES + " = m s_u^2").verdict == "undecided"


@pytest.mark.parametrize(
    "before",
    [
        "",
        SAMPLE + f" Hence $s_u^2 = \\frac1m {SQUARES}$.",
        "% let u \\in \\mathbb{R}^m\n% let s_u \\in \\mathbb{R}\n" + SAMPLE,
    ],
)
def test_a_convention_yields_to_the_page(tmp_path, before):
    assert last(tmp_path, before, SQUARES + " = (m - 1) s_u^2").verdict != "proved"


def test_a_law_speaks_only_for_its_section(tmp_path):
    step = r"\sqrt{\kappa^2} = \kappa"
    assert last(tmp_path, RATE + "\n># Eigenvalues", step).verdict != "proved"


@pytest.mark.parametrize(
    ("end", "verdicts"),
    [(r"\log a + \log b", ["proved", "proved"]), (r"b \log a", ["unread", "unread"])],
)
def test_a_row_with_two_readings_means_what_fits_both_links(tmp_path, end, verdicts):
    steps = checked(tmp_path, rf"\log(b a) = \log a \, b = {end}")
    assert [step.verdict for step in steps] == verdicts


def test_a_limit_leaves_out_the_argument_of_the_left_side(tmp_path):
    steps = checked(tmp_path, r"G(t) = \lim_{t \to \infty} e^{-t} + t = t")
    assert steps[-1].verdict == "proved"


def test_what_follows_a_lone_bar_is_a_remark(tmp_path):
    row = r"2 (a + b) &= 2 a + 2 b \quad | - b \\ &= 2 b + 2 a \quad \checkmark"
    steps = checked(tmp_path, rf"\begin{{aligned}} {row} \end{{aligned}}")
    assert [step.verdict for step in steps] == ["proved", "proved"]


def test_the_null_hypothesis_of_a_theorem_may_be_cited(tmp_path):
    page = r"""
    >**Theorem:** Then the ratio has a known law under
    \label{null} H_0: \; u = v
    >**Proof:** We have
    \frac{a u}{v} \overset{\eqref{null}}{=} a
    """
    assert checked(tmp_path, page)[-1].verdict == "proved"
