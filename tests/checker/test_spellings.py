"""How courses, slides and blogs typeset their steps: a true and a false one of each. Model-labelled."""

import pytest
from support.pages import checked

import derivations

# In each, `«true¦false»` is the only difference. The lines of a page are joined by ¶.
PAIRS = r"""
\sum_{i=1}^n \sum_{j=i+1}^n x_i y_j = \sum_{j=1}^n \sum_{i=1}^{«j-1¦j»} x_i y_j
\sum_{i=1}^n \sum_{j=i}^n x_i y_j = \sum_{j=1}^n \sum_{i=1}^{j} «x_i y_j¦x_j y_i»
(\sum_{i=1}^n x_i)^2 = \sum_{i=1}^n x_i^2 + «2¦» \sum_{i=1}^{n-1} \sum_{j=i+1}^n x_i x_j
(\sum_{i=1}^n x_i)^2 = \sum_{i=1}^n x_i^2 + 2 \sum_{i=2}^n \sum_{j=1}^{«i-1¦i»} x_i x_j
\sum_{i=1}^{n-1} \sum_{j=i+1}^n x_i x_j «¦+ x_i» = \sum_{i=1}^n \sum_{j=i+1}^n x_i x_j «¦+ x_i»
(\sum_{i=1}^n x_i)^2 = \sum_{i=1}^n x_i^2 + 2 \sum_{i «<¦\le» j} x_i x_j
(\sum_{i=1}^n x_i)^2 = \sum_{i=1}^n x_i^2 + «¦2» \sum_{i \ne j} x_i x_j
\sum_{i \in [n]} 2 x_i = «2¦3» \sum_{i=1}^n x_i
\sum_{i=«1¦2»,\ldots,n} x_i = \sum_{i=1}^n x_i
\sum_{i=1,«2¦3»,\ldots,n} x_i = \sum_{i=1}^n x_i
\sum_{i=1:«n¦m»} x_i = \sum_{i=1}^{i=n} x_i
\sum_{i «\le¦<» n} x_i = \sum_{i=1}^n x_i
\sum_{\forall i} (x_i + «0¦1») = \sum_i x_i
\sum_{i \in \{«1¦a», 2, \dots, 3\}} i = 6
\log \Pi_{i=1}^n p_i = \Sigma_{i=1}^n \log p_i«¦^2»
\sum_{y_i «\ne¦=» 1} w_i = \sum_{i=1}^n w_i I(y_i \ne 1)
\sum_{j=1, j \ne i}^n \frac{1}{x_j} = \sum_{j=1}^n \frac{1}{x_j} «-¦+» \frac{1}{x_i}
\sum_{i: y_i \ne 0} «\frac{x_i}{x_i}¦\frac{y_i}{y_i}» + \sum_{i=1}^n «I(y_i = 0)¦0» = n
\sum_{i=1}^{|V|} 2 x_i = «2¦3» \sum_{i=1}^{|V|} x_i
P(D \mid +) P(+) = P(«+¦-» \mid D) P(D)
P(\neg A) + P(A) = «1¦0»
\frac{1}{8} = «12.5¦1.25»\%
\frac{3}{4} \times 100\% = «75¦0.75»\%
«50\% \times 2¦50 \% 2» = 1
\$12\,500 + \$1,000 = \$«13¦14»\,500
-\log_2 \frac{1}{8} = «3¦2» \text{ bits}
2 \cdot «90¦60»^\circ = \pi
\frac{(x + \Delta x)^2 - x^2}{\Delta x} = 2x «+¦-» \Delta x
\Delta w_{ij} = -\eta a_j x_i ¶ 2 \Delta w_{ij} = «-¦» 2 \eta a_j x_i
\Delta \mathbf{w}^T \mathbf{x} = \mathbf{x}^T «\Delta¦» \mathbf{w}
\int_0^1 \Delta «h¦u» \, du = \Delta «h¦u»
% let \Delta, x \in \mathbb{R} ¶ \Delta x^2 = x^2 \Delta«¦^2»
\frac{\delta}{\delta x} x^3 = «3¦» x^2
\frac{d^2}{(dx)^2} x^3 = «6x¦x»
(x^2 + \sin x)' = «2x¦x^2» + \cos x
(f(x) g(x))' = f'(x) g(x) «+¦-» f(x) g'(x)
\tan^{-1}(x) + 0 = «\arctan(x)¦1 / \tan(x)»
-ylog(a^2 b) = -ylog(b) «-¦+» ylog(a^2)
\mathrm{tr}\, ABC = \mathrm{tr}\, «CAB¦BAC»
\nabla_A \mathrm{tr} AB = B«^T¦»
{\sigma^2}^2 = \sigma^«4¦2»
\frac{\partial}{\partial \theta_j} \sum_{i=0}^d \theta_i x_i = «x¦\theta»_j
(a \pm b)^2 = a^2 «\pm¦+» 2ab + b^2
(a \pm b) (a «\mp¦\pm» b) = a^2 - b^2
\max(0, x) = [«x¦-x»]^+
(X^T X)^+ X^T X = «(X^T X)^+ (X^T X)¦I»
|\mathbf{x} - \mathbf{y}|^2 = |\mathbf{x}|^2 «-¦+» 2 \mathbf{x} \bullet \mathbf{y} + \|\mathbf{y}\|_{\ell_2}^2
<\mathbf{x}, 2\mathbf{y}> = «2¦» \left< \mathbf{y}, \mathbf{x} \right>
\mid a \mid^«2¦3» = a^«2¦3»
\eta . (a + b) = \eta a + «\eta¦» b
\underset{x \sim p}{\mathbb{E}}[2 f(x)] = «2¦4» \mathbb{E}_{x \sim p}[f(x)]
KL(q(z) \mid\mid p(z)) = \sum_z q(z) \log \frac«{q(z)}{p(z)}¦{p(z)}{q(z)}»
\mathbf{w}^{t+1} - \mathbf{w}^«{t+1}¦t» = 0
|x| = \left\{ \begin{array}{ll} x & \text{if $x «\ge¦\le» 0$} \\ -x & \text{otherwise} \end{array} \right.
\max(0, x) = \begin{cases} x \quad \text{if } x > 0 \\ «0¦1» \quad \text{else} \end{cases}
\max(0, x) = \begin{cases} x & (x > 0) \\ «0¦x» & otherwise \end{cases}
«x/a¦1» + 0 = \begin{cases} «x/a¦x/x» & x > 0 \\ «x/a¦x/x» & \text{else} \end{cases}
\begin{bmatrix} 1 & x_1 \\ \vdots & \vdots \\ 1 & x_n \end{bmatrix}^T \begin{bmatrix} y_1 \\ \vdots \\ y_n \end{bmatrix} = \begin{bmatrix} \sum_{i=1}^n «y¦x»_i \\ \sum_{i=1}^n x_i y_i \end{bmatrix}
\operatorname{tr} \begin{bmatrix} a_{11} & a_{«12¦21»} & \cdots & a_{1n} \\ \vdots & & \ddots & \vdots \\ a_{n1} & a_{n2} & \cdots & a_{nn} \end{bmatrix} = \sum_{i=1}^n a_{ii}
\det \begin{pmatrix} \lambda_1 & & «¦1» \\ & \ddots & \\ & & \lambda_n \end{pmatrix} = \prod_{i=1}^n \lambda_i
\operatorname{tr} \operatorname{diag}(\lambda_1, \ldots \lambda_n) = «\sum¦\prod»_{i=1}^n \lambda_i
y - b_1 x_1 - \cdots - b_p x_p = y «-¦+» \sum_{j=1}^p b_j x_j
x_1 - x_2 - \cdots - x_n = «2 x_1¦» - \sum_{j=1}^n x_j
x_1 + x_2 + \dots x_n = \sum_{i=«1¦2»}^n x_i
e^x = «1¦2» + x + \frac{x^2}{2!} + \frac{x^3}{3!} + \cdots
(a + b)^2 = \dots = a^2 + «2ab¦ab» + b^2
(a + b)^2 = a^2 + «2ab¦ab» + b^2 \qquad \dots (3.1a)
\begin{aligned} a + a &= 2a \newline &= «a + a¦a» \eqno(2) \end{aligned}
\frac{\partial}{\partial z_j} \log \sum_k e^{z_k} = \frac{e^{z_«j¦i»}}{\sum_k e^{z_k}}
\frac{\partial}{\partial w_{ij}} \sum_k w_{kj} o_k = o_«i¦j»
\sum_i x_i = \sum_j «x¦y»_j
\arg\min_{w,b} \sum_{i=1}^n (y_i - w x_i - b)^2 = \arg\min_{w,b} \frac{1}{2} \sum_{i=1}^n (y_i - w x_i - b)^2 + «c¦b»
\arg\max_{\mu, \sigma} L(\mu, \sigma) = \arg\min_{«\mu, \sigma¦\sigma, \mu»} -L(\mu, \sigma)
\arg\min_{w,b} (w^2 + b^2) = \arg\min_{w,b} «2¦w» (w^2 + b^2)
«\min¦\arg\min»_{w,b} (w + b)^2 = «\min¦\arg\min»_w «\min¦\arg\min»_b (b + w)^2
R(f) + f(x) + «R(f)¦f» = f(x) + «2 R(f)¦R(f) + f»
X'X = X'X ¶ (y - Xb)'(y - Xb) = y'y «-¦+» 2 b'X'y + b'X'Xb
X'X = X'X ¶ u'(I - H)u = \operatorname{tr}((I «-¦+» H) uu')
V^\pi = r + P V^\pi ¶ V^\pi(s) - V^\pi(«s¦t») = 0
s_i = \frac{e^{z_i}}{\sum_{k=1}^K e^{z_k}} ¶ \delta_{ij} s_i - s_i s_j = s_«j¦i» (\delta_{ij} - s_i)
s_i = \frac{e^{z_i}}{\sum_{k=1}^K e^{z_k}} ¶ \sum_i t_i s_i / s_i = \sum_i t_i «¦s_i»
\sum_{k \ne k'} p_k p_{k'} = (\sum_{k=1}^K p_k)^2 «-¦+» \sum_{k=1}^K p_k^2
\ln \prod_{k=1}^K (a_k b_k)^{z_k} = \sum_{k=1}^K z_k \{\ln a_k «+¦-» \ln b_k\}
\sum (x_i - \bar{x})^2 = \sum x_i^2 - «n¦» \bar{x}^2 «¦+ 0 n»
\sum_i (x_i - \bar{«x¦y»}) = 0
\frac{1}{n} \sum_i (x_i + c) = c + \frac{1}{n} \sum_i x_i «¦+ 0 n_1»
«¦> With $i = 1, \dots, k$: ¶» \frac{1}{n} \sum_i (x_i + c) = c + \frac{1}{n} \sum_i x_i
\sum (x - \bar{x})(y - \bar{y}) = \sum xy - «n¦2n» \bar{x} \bar{y}
\sum «a¦w» x = «a¦w» \sum x
\sum «b_1¦x_1» y = «b_1¦x_1» \sum y
\sum_{x_i \in R} (y_i - c)^2 = \sum_{x_i \in R} (c «-¦+» y_i)^2
\sum_{x_i \in R} «c¦y_i» x_i = «c¦y_i» \sum_{x_i \in R} x_i
\sum_{y_i = G(x_i)} w_i + \sum_{y_i «\ne¦=» G(x_i)} w_i = \sum_{i=1}^N w_i
\sum_{i=1}^m \sum_{z^{(i)}} Q_i(z^{(i)}) \cdot 2 f(z^{(i)}) = «2¦» \sum_{i=1}^m \sum_{z^{(i)}} f(z^{(i)}) Q_i(z^{(i)})
\sum_{i=1}^n \sum_{i'=1}^n (x_i - x_{i'})^2 = «2n¦n» \sum_{i=1}^n (x_i - \bar{x})^2
\ln (2 \mathcal{N}(\mathbf{x} | \boldsymbol\mu, \boldsymbol\Sigma)) = \ln 2 «+¦-» \ln \mathcal{N}(\mathbf{x} | \boldsymbol\mu, \boldsymbol\Sigma)
\|x - \eta \nabla f(x)\|^2 = \|x\|^2 «-¦+» 2 \eta \nabla f(x)^T x + \eta^2 \|\nabla f(x)\|^2
\|w^{t+1} - w^t\|^2 = \|w^{t+1}\|^2 - 2 \langle w^{t+1}, w^«t¦{t+1}» \rangle + \|w^t\|^2
\operatorname{tr}(AB) = \sum_{i=1}^n (A B«¦^T»)_{ii}
> Let $A, B \in \mathbb{R}^{n \times n}$. ¶ \operatorname{tr}(AB) = \sum_{i=1}^n \sum_{k=1}^n a_{ik} b_{«ki¦ik»}
\frac{\partial}{\partial net_1} (out_1 \cdot net_1^2) = «2¦» out_1 \cdot net_1
\tanh'(x) = \operatorname{sech}«^2¦» x
\text{sigmoid}'(2x) = «¦2» \text{sigmoid}(2x) (1 - \text{sigmoid}(2x))
(x - y)^T H (x - y) = «¦-» (y - x)^T H (y - x)
\sum_i (x_i + a) = \sum_i x_i + «\sum_i¦» a
\sum_k (k + 1) p_k = \sum_k k p_k + \sum_k «p_k¦1»
\sum_{x \in \mathcal{«X¦A»}} p_x = \sum_x p_x
\sum_i \sum_j a_i b_j = \sum_j b_j \sum_«i a_i¦i a_i b_i»
\sum_k «¦k» p_k «¦/ k» = \sum_j p_j
\|w\|^2 = \sum_j w_j«^2¦»
\frac{\partial}{\partial w^l_{jk}} (\sum_m w^l_{jm} a^{l-1}_m + b^l_j) = a^«{l-1}¦l»_k
\sum_{i=1}^n (x_i - \bar{x}_«n¦m») = 0
d/dx \, x^3 = «3¦» x^2
\frac{\mathrm{d}}{\mathrm{dx}} x^2 = \int_0^2 «x¦1» \, \mathrm{dt}
\frac{\partial^2}{\partial^2 x} x^3 = \frac{\partial}{dx} «3¦» x^2
f(x) = x^3 ¶ f^{\prime\prime}(x) = «6x¦3x^2»
f(x) = 1 + x ¶ f^2(x) - 1 = «2x + x^2¦1 + x»
\vec{\nabla}_x (x^{\mathbf{T}} x) = «2¦» \bigtriangledown_x (x^T x) / 2
Var[aX] = a«^2¦» \mathbb{V}\text{ar}(X)
\left|\left| w \right|\right|^2 = \lVert «¦2» w \lVert^2
\operatorname{logdet}(\varSigma) + 0 = «¦-» \log \det \Sigma
\operatorname{tr}(\sum^{-1} A) = \operatorname{tr}(A \Sigma«^{-1}¦»)
1/n \sum_{i=1}^n x_i = «\bar{x}¦1 / \sum_{i=1}^n n x_i»
\llbracket y = 1 \rrbracket + [y «\ne¦=» 1] = 1
𝜃^𝑇 𝑥 + ½ = 𝑥^𝑇 𝜃 + «0.5¦2»
a + a = 2a \;\;\;\; b + b == «2¦»b
a + a = «2¦»a \quad (by\ symmetry)
a + a = «2¦»a, for\ all\ a
a + a = «2¦»a \quad // \text{doubling}
2a = 4 => a = «2¦4»
\eqalign{a + a \xlongequal{\text{add}} «2¦»a}
\begin{matrix} a + a & = & 2a \\ & = & «a + a¦a» \end{matrix}
"""

# Each would be proved if a part of it were passed over, or read as a product.
NOTHING_IS_DROPPED = r"""
\begin{aligned} a + a &= 2a \end{cases} \end{aligned}
a + a = 2a \end{cases}
\begin{bmatrix} a + a \end{pmatrix} = 2a
a + a = 2a \text{-} b
a \text{(} b + c \text{)} = ab + c
a + a = 2a \text{ number of errors} + b
(a \quad b) + 0 = ab
\begin{pmatrix} a \quad b \end{pmatrix} + 0 = ab
a + 1 \ne \dots \ne a
(1 - 1) (n - 1) = \dots = (n - 1) (n - n)
a + a \myeq 2a
a + a = 2a \quad for + b
a + a = 2a \quad / \text{count}
a + a = 2a \;\;\;\; (b)
2^10 + 0 = 0
"""


def pair(line):
    before, *parts = line.replace("¶", "\n").split("«")
    for k in (0, 1):
        yield before + "".join(f"{p.split('»')[0].split('¦')[k]}{p.split('»')[1]}" for p in parts)


@pytest.mark.parametrize("line", PAIRS.strip().splitlines())
def test_the_true_step_is_proved_and_the_false_one_is_not(tmp_path, line):
    true, false = (checked(tmp_path, page)[-1] for page in pair(line))
    assert true.verdict == "proved", (true.message, true.read_as)
    assert false.verdict in ("refuted", "undecided", "unread"), false.read_as
    assert "internal" not in false.message


@pytest.mark.parametrize(
    "line",
    [
        r"\det \begin{bmatrix} a_1 & \cdots & \\ \vdots & \ddots & \\ & & a_n \end{bmatrix} = \prod_i a_i",
        r"\|v + b^t\|^2 \ge 0 ¶ \frac{d}{dt} (t b^t) = b^t",
        r"\frac{\partial}{\partial w^l} w^l = 1 ¶ \int_0^1 a^l \, da = a^l",
        r"\frac{\partial}{\partial w^l} w^l = 1 ¶ \frac{d}{da} (a \cdot a^L) = a^L",
        r"u = x^2 ¶ \frac{d}{dx} (x \Delta u) = \Delta u",
        r"\sum_{i: x_i > 0} \log x_i = \sum_{i=1}^n \log x_i",
        r"\sum_{(x_i, y_i) \in D} w_i = w_i \sum_{(x_i, y_i) \in D} 1",
        r"\sum x y = x \sum y",
    ],
)
def test_a_loose_reading_proves_no_false_step(tmp_path, line):
    assert checked(tmp_path, line.replace("¶", "\n"))[-1].verdict != "proved"


@pytest.mark.parametrize("display", NOTHING_IS_DROPPED.strip().splitlines())
def test_nothing_is_dropped(tmp_path, display):
    assert {step.verdict for step in checked(tmp_path, display)} <= {
        "refuted",
        "undecided",
        "unread",
    }


@pytest.mark.parametrize(
    "display",
    [
        r"\frac{1}{6} = 16.7\%",
        r"\frac{2}{3} = 67\%",
        r"\frac{1}{3} = 0.333\ldots",
        r"\frac{3}{4} \times 100 = 75\%",
        r"-\log \frac{1}{8} = 3 \text{ bits}",
        r"\frac{180}{\pi} \cdot \frac{\pi}{3} = 60^\circ",
    ],
)
def test_a_loosely_written_number_is_no_slip(tmp_path, display):
    (step,) = checked(tmp_path, display)
    assert step.verdict in ("undecided", "unread")


@pytest.mark.parametrize("display", [r"2^{*} + 0 = 1", r"60' + 0 = 1", r"(a + b)_{i} + 0 = 1"])
def test_advice_defines_only_names(tmp_path, display):
    (step,) = checked(tmp_path, display)
    assert step.verdict == "unread" and "define" not in step.message


def test_a_loss_gets_no_size_that_it_does_not_name():
    with pytest.raises(derivations.DerivationsError, match="from 1 to a size"):
        derivations.derive(r"\sum_i (y_i - a)^2", wrt=["a"])


def test_an_unknown_command_is_to_be_defined(tmp_path):
    (step,) = checked(tmp_path, r"\inner{x}{y} + 0 = 1")
    assert r"\newcommand" in step.message


def test_an_optimum_over_two_variables_is_shown_as_written(tmp_path):
    (step,) = checked(tmp_path, r"\arg\min_{w,b} f(w, b) = \arg\min_{w,b} 2 f(w, b)")
    assert step.read_as.count(r"\arg\min_{w,b}") == 2


def test_a_set_among_the_arguments_is_shown_as_written(tmp_path):
    call = r"L(\{x_n, y_n\}_{n=1}^N)"
    (step,) = checked(tmp_path, f"{call} + {call} = 2 {call}")
    assert step.read_as == f"{call} + {call} = 2 {call}"
