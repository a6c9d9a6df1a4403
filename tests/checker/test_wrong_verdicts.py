"""Pages with no directive, whose words change what a step means. The last step is the one tested."""

import pytest
from support.pages import checked, last_step

FALSE = r"""
>The model outputs a probability $p$ by squashing the score. ¶ \frac{d}{dw} (p w) = p
>She sells $q$ at the price $p$ that the market will bear. ¶ \frac{d}{dq}(p q) = p
>The trader looks at $R$ and picks a position $w$ accordingly. ¶ E[w R] = w E[R]
>Write $m$ for the regression of $Y$ on $X$. ¶ E[m Y] = m E[Y]
>Every observation gets its own weight $w$. ¶ \sum_{i=1}^n w x_i = w \sum_{i=1}^n x_i
>As the gas expands, its pressure $p$ drops. ¶ \int_a^b p \, dV = p (b - a)
>Let $c$ be a number. It grows as we go. ¶ \int_0^1 c \, dx = c
>The stone has a speed $v$ that rises. ¶ >## Distance ¶ \int_0^1 v \, dt = v
\int_0^1 v \, dt = v ¶ >Here $v$ rises as the stone falls.
>We subtract $\mu$, the mean over the batch. ¶ \frac{\partial}{\partial x} (x - \mu)^2 = 2 (x - \mu)
>The weight $v$ is tied to the weight $w$. ¶ \frac{\partial}{\partial w} (v w) = v
>The target $y$ is bootstrapped from the network. ¶ \frac{\partial}{\partial w} (y w) = y
>On the circle $x^2 + y^2 = 1$, ¶ \frac{d}{dx}(x^2 + y^2) = 2x
>The count $N$ fluctuates. ¶ E[\sum_{i=1}^N X_i] = \sum_{i=1}^N E[X_i]
>For elements $g$ and $h$ of a group, ¶ (gh)^2 = g^2 h^2
>A shuffle is a permutation. ¶ \tau\sigma = \sigma\tau
>Two multivariate laws have the covariances $S$ and $T$. ¶ (S^{-1} + T^{-1})^{-1} = \frac{S T}{S + T}
>The state $X$ has three coordinates. ¶ \operatorname{Cov}(X, Y) = \operatorname{Cov}(Y, X)
>Within each class, $X$ and $Y$ are independent. ¶ E[XY] = E[X] E[Y]
>Given $Z$, the variables $X$ and $Y$ are independent. ¶ E[XY] = E[X] E[Y]
>The second argument is the precision. Let $X \sim N(\mu, \tau^2)$. ¶ \operatorname{Var}(X) = \tau^2
>We decay the learning rate $\eta$. ¶ \sum_{t=1}^T \eta g_t = \eta \sum_{t=1}^T g_t
>The weights $a_i$ come out of a softmax. ¶ \frac{d}{dq} \sum_{i=1}^n a_i q = \sum_{i=1}^n a_i
>The parameter $\theta$ is uncertain too. ¶ E[\theta X] = \theta E[X]
>We cannot treat $b$ as constant. ¶ E[b X] = b E[X]
>- $a$: the activation of the neuron ¶ \frac{\partial}{\partial w}(a w) = a
>The particle at $(u, v)$ moves along a curve. ¶ \frac{d}{ds}(s u + v) = u
>Given that $X = x$, the response has the mean ¶ E[Y \mid X = x] = E[Y]
>Let $X$ be normal with mean $\mu$. ¶ \frac{d}{d\mu} E[\mu X] = E[X]
>The sample $Z$ comes from $q_\theta$. ¶ \frac{d}{d\theta} E[\theta Z] = E[Z]
>Point $x_i$ goes to the centre $c$ beside it. ¶ \sum_{i=1}^n (x_i - c) = \sum_{i=1}^n x_i - n c
>It lies at distance $r$ from us. ¶ \frac{d}{dr} r^2 = 2r ¶ \frac{\partial}{\partial x} (x r) = r
>Divide by $\sqrt{v}$, a running average. ¶ E[G / \sqrt{v}] = E[G] / \sqrt{v}
>The chance $p$ shrinks as $n$ grows. ¶ \lim_{n \to \infty} \frac{n p}{n + 1} = p
>The variance $v$ is tied to the mean. ¶ p(\mu) = v e^{-\mu^2} \propto e^{-\mu^2}
>The gradient $g$ and the step $d$ are vectors. ¶ (g \cdot d) g = (g \cdot g) d
>Let $T \sim \mathrm{Exp}(\theta)$ have mean $\theta$. Its rate is low. ¶ E[T] = 1 / \theta
>Angles are in degrees. ¶ \frac{d}{dx} \sin x = \cos x
>Let $h = 2a$. ¶ h - a = a ¶ >From now on the step $h$ is three times $a$. ¶ h + a = 3a
>Let $h = 2a$. Later we redefine $h$ as the whole width. ¶ h + a = 3a
>The loss is ¶ L = (y - w)^2 ¶ >. We now add a penalty to the loss. Then ¶ \frac{dL}{dw} = -2(y - w)
>Let $A$ be symmetric. ¶ A^\top = A ¶ >Now $A$ is replaced by the Jacobian. ¶ A + A^\top = 2A
h = z^2 ¶ >Swap the square for a cube, and ¶ \frac{dh}{dz} = 2z
>Here $\|\cdot\|$ is the taxicab norm, and $x \in \mathbb{R}^n$. ¶ \|x\|^2 = x^\top x
>We use a weighted inner product. ¶ \langle x, y \rangle = x^\top y
>Below, Var is the unbiased estimate. ¶ \operatorname{Var}(X) = E[X^2] - E[X]^2
>The embeddings $u$ and $v$ are row vectors. ¶ u^\top v = v^\top u
"""
TRUE = r"""
>With a unit cost $c$, ¶ \frac{d}{dq}(c q) = c
>A fixed fee $c$ just shifts things: ¶ E[R - c] = E[R] - c
>Pulling $a$ out of the mean, ¶ E[a X] = a E[X]
>The shop picks a price $p$, which does not depend on sales. ¶ \frac{d}{dq}(p q) = p
>Each house has a size $x_i$ and sells for $y_i$. ¶ \frac{d}{dw} \sum_{i=1}^n (y_i - w x_i)^2 = -2 \sum_{i=1}^n x_i (y_i - w x_i)
>Every observation has the same mean $\mu$. ¶ \sum_{i=1}^n (x_i - \mu) = \sum_{i=1}^n x_i - n \mu
>The survey reaches $N$ people. ¶ E[\sum_{i=1}^N X_i] = \sum_{i=1}^N E[X_i]
>A large $t$ stresses the tail. ¶ M(t) = \int_0^1 t x \, dx = t \int_0^1 x \, dx
>The shop picks a price $p$ daily. ¶ % let p \in \mathbb{R} ¶ \frac{d}{dq}(p q) = p
>Here $\lambda$ trades off fit against simplicity. ¶ \frac{d}{dw} (\lambda w^2) = 2 \lambda w
>We try to recover $\theta$. ¶ E[X - \theta] = E[X] - \theta
>- $x$: the input ¶ \frac{\partial}{\partial w}(x w) = x
>Each $x_i$ is normal with mean $\mu$. ¶ \sum_{i=1}^n (x_i - \mu) = \sum_{i=1}^n x_i - n \mu
>Applying a matrix $A$ to the random vector $X$ gives ¶ E[AX] = A E[X]
>Let $T$ be exponential with rate $r > 0$. ¶ \int_0^\infty e^{-r t} \, dt = 1 / r
>Let $r > 0$. Integrating by parts, with no boundary term, ¶ \int_0^\infty t e^{-r t} \, dt = 1 / r^2
>For simplicity, $X$ and $Y$ are independent. ¶ E[XY] = E[X] E[Y]
>The loss is ¶ L = w^2 ¶ >. We add a penalty to the loss: ¶ J = L + c w^2 ¶ \frac{dJ}{dw} = 2w + 2cw
>Let $h = 2a$. From now on we use $h$ for short. ¶ h + a = 3a
>Here $\|\cdot\|$ is the taxicab norm, and $x \in \mathbb{R}^n$. ¶ \|x\|_2^2 = x^\top x
>We redefine $h$. Let $h = 2a$. ¶ h + a = 3a
"""
NO_SLIP = r"""
>The law of $X$ is its own mirror image. ¶ E[(1 + X)^2] = E[(1 - X)^2]
>Spins point up or down. Flipping twice, ¶ s_i^3 s_j = s_i s_j
\operatorname{Var}(X + Y) = \operatorname{Var}(X - Y) + 0 ¶ >holds when they are uncorrelated.
>Because $Q$ is a rotation, ¶ (Q^\top)^{-1} Q^{-1} = Q Q^\top
>On the branch where the root is negative, ¶ \sqrt{x^2} + y = -x + y
>The density $f$ is a mirror image of itself. So ¶ \int_{-1}^1 (1 + x) f(x) dx = \int_{-1}^1 (1 - x) f(x) dx
>Her price $p$ keeps step with sales. ¶ \frac{d}{dq}(p q) = 2 p
>On the wrong side of the margin the loss is linear: ¶ \max(0, 1 - z) + c = 1 - z + c
>The groups are equally large, so that ¶ m a + n b + 0 = m a + n b = n a + m b
>Its pressure $p$ drops. ¶ \int_0^1 (p + p) \, dV = \int_0^1 2 p \, dV = 2 \int_0^1 p \, dV
>The pendulum barely swings, and we may write ¶ \sin\theta = \theta
>The second argument is the precision. Let $X \sim N(\mu, \tau^2)$. ¶ E[X^2] = \mu^2 + 1/\tau^2
>The loss is ¶ L = w^2 ¶ >. From now on we put a factor of a half in front of the loss. ¶ \frac{dL}{dw} = w
r = y - w x ¶ >Some books define $r$ the other way round. ¶ \frac{\partial r}{\partial w} = x
>The labels are $\pm 1$. Take one point. Then ¶ (y - f)^2 = (1 - y f)^2 = y^2 - 2 y f + f^2
>Our classes are coded $+1$ and $-1$. ¶ b + \frac{f}{y} = \frac{f}{y} + b = y f + b
>We omit the factor of 2. ¶ \frac{d}{dw} (w - y)^2 = w - y
>With a stop-gradient on the second factor, ¶ \frac{d}{dw} (w \cdot w^2) = w^2
>The two classes share one variance. ¶ \frac{a}{v_1} - \frac{b}{v_2} = \frac{a}{v_1} - \frac{b}{v_1} = \frac{a - b}{v_1}
"""
UNSEEN = r"""
v = p a + q b - c^2 ¶ >## Summary ¶ >To recap, ¶ v = p a + q b
>When in doubt remember ¶ \log(x + y) = \log x + \log y
>The posterior is Beta, and hence its mean is ¶ m = \frac{a + k}{a + b + k}
>The entropy is ¶ H = -\log\frac12 ¶ >Simplifying, ¶ H = -\log 2
>Solving $2x + 3 = 7$, we find ¶ x = 5
>Maximising the likelihood gives ¶ \hat\mu = \frac{s}{2n}
>One checks that ¶ \frac{d}{dx} (x^3 - 3x) = 0
"""


def rows(table):
    return table.strip().splitlines()


@pytest.mark.parametrize("row", rows(FALSE))
def test_a_guess_that_the_words_speak_against_proves_nothing(tmp_path, row):
    step = last_step(tmp_path, row)
    assert step.verdict in ("undecided", "unread", "refuted") and step.code != "internal"


@pytest.mark.parametrize("row", rows(TRUE))
def test_a_harmless_mention_costs_no_proof(tmp_path, row):
    assert last_step(tmp_path, row).verdict == "proved"


@pytest.mark.parametrize("row", rows(NO_SLIP))
def test_a_step_that_leans_on_the_words_is_not_refuted(tmp_path, row):
    assert last_step(tmp_path, row).verdict in ("undecided", "unread", "proved")


@pytest.mark.parametrize("row", rows(UNSEEN))
def test_a_result_does_not_pass_as_a_definition_unseen(tmp_path, row):
    assert last_step(tmp_path, row).fails(strict=True)


def test_a_derivative_is_set_to_zero_with_no_warning_where_a_minimum_is_sought(tmp_path):
    step = last_step(tmp_path, r">At the minimum, ¶ \frac{d}{dx} (x^3 - 3x) = 0")
    assert step.code == "stationary-point" and not step.fails(strict=True)


def test_a_result_is_no_ground_for_the_steps_that_lead_to_it(tmp_path):
    page = r">The line meets the point: ¶ 2y = 2(w x + b) ¶ >and therefore ¶ b = y + w x"
    first, last = checked(tmp_path, page)
    assert first.verdict == "undecided" and last.fails(strict=True)


def test_a_withheld_proof_names_the_guess_and_the_line(tmp_path):
    step = last_step(tmp_path, r">As the gas expands, $p$ drops. ¶ \int_0^1 p \, dV = p")
    assert step.message.startswith("it holds if `p` does not depend on `V`, but line 1 ")


SLIPS_AMONG_WORDS = r"""
>Over the levels of a tree the total is ¶ \sum_{k=0}^{n} q^k = \frac{q^{n} - 1}{q - 1}
>Let $K \in \mathbb{R}^{n \times n}$ be invertible. ¶ (K^{-1})^\top K^\top = K^\top K
>We shift the data, without a second pass. ¶ \sum_{i=1}^n (c + x_i) = \sum_{i=1}^n (x_i + c) = \sum_{i=1}^n x_i + c
"""


@pytest.mark.parametrize("row", rows(SLIPS_AMONG_WORDS))
def test_words_that_explain_nothing_hide_no_slip(tmp_path, row):
    assert last_step(tmp_path, row).verdict == "refuted"
