"""Pages whose words speak against a guess of the reader. The last step of each is at stake."""

import pytest

from derivations import check

FALSE = {
    "bare-functions.md": r"""
Let $f$ and $g$ be differentiable functions.
$$\frac{d}{dx} (f g + x) = 1$$
""",
    "bare-integrand.md": r"""
Let $f$ be a continuous function.
$$\int_0^2 f \, dx = 2 f$$
""",
    "called-elsewhere.md": r"""
$$y(t) = e^{t} c(t)$$
$$\frac{d}{dt} (c t) = c$$
""",
    "dotted.md": r"""
$$\frac{d}{dt} (x t) + \dot{x} = x + \dot{x}$$
""",
    "primed.md": r"""
$$\frac{d}{dx} (x y) + y' = y + y'$$
""",
    "implicit.md": r"""
Differentiating implicitly,
$$\frac{d}{dx} (x^2 + y^2) = 2x$$
""",
    "log-of-matrices.md": r"""
For matrices $A$ and $B$,
$$\log(AB) = \log A + \log B$$
""",
    "determinant.md": r"""
The determinant of the sum satisfies
$$|A+B|^2 = (A+B)^2$$
""",
    "scalar-in-another-section.md": r"""
# Scalars
$$\frac{A}{B} \cdot B = A$$
# Matrix products
For two matrices,
$$AB = BA$$
""",
    "matrix-order.md": r"""
Assume $A \ge B$ in the positive semidefinite order, for covariance matrices.
$$(A - B)(A + B) = A^2 - B^2$$
""",
    "matrix-denominator.md": r"""
For the covariance matrices of the two classes,
$$\frac{\Sigma_1}{\Sigma_2} = \Sigma_2^{-1} \Sigma_1$$
""",
    "unnamed-matrices.md": r"""
The weight matrices give
$$\tanh(W U) = \tanh(U W)$$
""",
    "unnamed-matrices-in-sums.md": r"""
For the matrices of the two layers,
$$(P + 1)(Q + 1) = (Q + 1)(P + 1)$$
""",
    "random-matrices.md": r"""
For random matrices,
$$\mathbb{E}[XY] = \mathbb{E}[YX]$$
""",
    "operators.md": r"""
For the operators $\hat{x}$ and $\hat{p}$ the commutator is
$$\hat{x}\hat{p} - \hat{p}\hat{x} = 0$$
""",
    "complex-modulus.md": r"""
For a complex number $z$,
$$|z|^2 = z^2$$
""",
    "cross-product.md": r"""
The cross product of vectors in space satisfies
$$a \times b = b \times a$$
""",
    "dot-product.md": r"""
The dot product is associative:
$$(a \cdot b) c = a (b \cdot c)$$
""",
    "convolution.md": r"""
Writing $*$ for convolution,
$$(f * g) h = f * (g h)$$
""",
    "unknown-macro.md": r"""
$$\foo{a+b} = b + \foo{a}$$
""",
    "function-of.md": r"""
Here $Z$ is the normalising constant, a function of $\theta$.
$$\frac{\partial}{\partial \theta} \left( \theta x - \log Z \right) = x$$
""",
    "mean-of.md": r"""
In batch normalisation $\mu$ is the mean of the inputs $x_1, \dots, x_n$.
$$\frac{\partial}{\partial x_i} (x_i - \mu)^2 = 2 (x_i - \mu)$$
""",
    "statistic-of-the-data.md": r"""
Let $s$ be the sample standard deviation of the data.
$$\frac{\partial}{\partial x_i} \frac{x_i}{s} = \frac{1}{s}$$
""",
    "at-time.md": r"""
A particle has position $x$ and velocity $v$ at time $t$.
$$\frac{d}{dt} (x t) = x$$
""",
    "computed-from.md": r"""
The hidden states obey a recurrence, $h_t$ being computed from $h_{t-1}$ with weight $w$.
$$\frac{\partial}{\partial w} (w h_{t-1}) = h_{t-1}$$
""",
    "differentiated-elsewhere.md": r"""
$$\frac{\partial z}{\partial w} = x$$
so
$$\frac{\partial}{\partial w} (z w) = z$$
""",
    "inline-formula.md": r"""
The activation is $a = \sigma(wx)$ at every step.
$$\frac{\partial}{\partial w} (a w) = a$$
""",
    "lapsed-formula.md": r"""
If $a = wx$, things are simple. We find

$$\frac{\partial}{\partial w} (a w) = a$$
""",
    "integrand.md": r"""
The output $y$ is a function of $x$.
$$\int_0^1 y \, dx = y$$
""",
    "density-of.md": r"""
Write $p$ for the density of $x$.
$$\int_0^1 x p \, dx = \frac{p}{2}$$
""",
    "summand.md": r"""
Each example has a loss $\ell$, which depends on $i$.
$$\sum_{i=1}^n \ell = n \ell$$
""",
    "unread-summand.md": r"""
$$r = \weird{x_i}$$
$$\sum_{i=1}^n r = n r$$
""",
    "unread-integrand.md": r"""
$$u = \weird{x}$$
$$\int_0^1 u \, dx = u$$
""",
    "random-count.md": r"""
The number of claims $N$ is Poisson, and the claims $X_i$ are random.
$$\mathbb{E}\left[\sum_{i=1}^N X_i\right] = \sum_{i=1}^N \mathbb{E}[X_i]$$
""",
    "count-under-a-mean.md": r"""
$$\mathbb{E}\left[\sum_{i=1}^N X_i\right] + \mathbb{E}[N] = \sum_{i=1}^N \mathbb{E}[X_i] + N$$
""",
    "drawn.md": r"""
The weight $w$ is drawn at random, as is the input $x$.
$$\mathbb{E}[w x] = w \mathbb{E}[x]$$
""",
    "prior.md": r"""
With a Gaussian prior on $w$,
$$\mathrm{Var}(w x) = w^2 \mathrm{Var}(x)$$
""",
    "next-item.md": r"""
- Suppose $\mu = 0$. Then
  $$(x-\mu)^2 = x^2$$
- The other group gives
  $$(x-\mu)^2 + 1 = x^2 + 1$$
""",
    "next-item.tex": r"""
\begin{itemize}
\item Assume $x > 0$. Then \[ |x| = x \]
\item On the left half line, \[ |x| + 1 = x + 1 \]
\end{itemize}
""",
    "next-item.rst": r"""
- Assume :math:`x > 0`. Then

  .. math:: |x| = x

- On the left half line,

  .. math:: |x| + 1 = x + 1
""",
    "response.md": r"""
The noise $\epsilon$ has mean zero, and $y$ is the response.
$$\mathbb{E}[y\epsilon] = y\,\mathbb{E}[\epsilon]$$
""",
    "weighted-mean.md": r"""
Let $\bar{x}$ denote the weighted mean of the $x_i$.
$$\sum_{i=1}^n (x_i - \bar{x}) = 0$$
""",
    "expanded-again.md": r"""
Let
$$L(w) = (y-wx)^2.$$
Expanding gives
$$L(w) = y^2 - wxy + w^2x^2.$$
""",
    "estimate-after-words.md": r"""
Take
$$\ell(\lambda) = n\log\lambda - \lambda s.$$
Setting the derivative to zero,
$$\frac{n}{\lambda} - s = 0$$
and solving gives
$$\hat\lambda = \frac{s}{n}$$
""",
    "goal-as-definition.md": r"""
We want to show that
$$S = n^2 + 1$$
Indeed,
$$S - 1 = n^2$$
""",
    "differentials.md": r"""
The total differential is
$$d(xy) = x \, dy + y \, dx$$
""",
    "bare-beside-call.md": r"""
The inverse function satisfies
$$g^{-1} g(x) = g(x) / g$$
""",
    "bare-density.md": r"""
$$\int_0^1 p(x) \, dx + \int_0^1 p \, dx = \int_0^1 p(x) \, dx + p$$
""",
    "integer-division.md": r"""
Integer division gives
$$2 (n / 2) = n$$
""",
    "changes-when.md": r"""
The output $h$ changes when the weight $w$ does.
$$\frac{\partial}{\partial w} (h w) = h$$
""",
    "other-half.md": r"""
Suppose $x > 0$. Having dealt with that, we turn to the left half line:
$$|x| = x$$
""",
    "drawn-pair.md": r"""
We observe a pair $(x, y)$ from the data distribution.
$$\mathbb{E}[xy] = x\,\mathbb{E}[y]$$
""",
    "both-at-random.md": r"""
Both the weight $w$ and the input $x$ are initialised at random.
$$\operatorname{Var}(wx) = w^2\operatorname{Var}(x)$$
""",
    "bernoulli-mask.md": r"""
The dropout mask $m$ is Bernoulli.
$$\mathbb{E}[m h] = m\,\mathbb{E}[h]$$
""",
    "sample-variance.md": r"""
The sample variance $s^2$ and the sample mean $\bar{x}$ satisfy
$$\mathbb{E}[s^2 \bar{x}] = s^2\,\mathbb{E}[\bar{x}]$$
""",
    "normaliser.md": r"""
The softmax normaliser is $Z$.
$$\frac{\partial}{\partial z}\frac{e^z}{Z} = \frac{e^z}{Z}$$
""",
    "batch-mean.md": r"""
In batch normalisation, $\mu$ is the batch mean.
$$\frac{\partial}{\partial x_i}(x_i - \mu) = 1$$
""",
    "also-written.md": r"""
Let
$$s^2 = \frac{1}{n}\sum_{i=1}^n (x_i-\bar{x})^2$$
This can also be written as
$$s^2 = \frac1n\sum_{i=1}^n x_i^2 + \bar{x}^2$$
""",
    "solved-for.md": r"""
From
$$y = ax + b$$
we solve for $x$:
$$x = \frac{y+b}{a}$$
""",
    "sigma-as-covariance.md": r"""
The covariance $\sigma$ of the two returns satisfies
$$|\sigma| = \sigma$$
""",
    "delta-as-distance.md": r"""
Let $\delta_{ij}$ be the distance between points $i$ and $j$.
$$\sum_{j=1}^n \delta_{ij} x_j = x_i$$
""",
    "information-matrix.md": r"""
Let $I$ be the Fisher information matrix and $v$ a vector.
$$I v = v$$
""",
    "e-as-error.md": r"""
Let $e$ be the error.
$$\log e^2 = 2$$
""",
    "base-two.md": r"""
All logarithms are base 2.
$$\frac{d}{dx}\log x = \frac1x$$
""",
    "factor-pulled-out.md": r"""
The momentum buffer is $v$. The Poisson log-likelihood is
$$\ell(\lambda) = \sum_{i=1}^n (x_i\log\lambda - \lambda).$$
Pulling out the common factor,
$$\ell(\lambda) = \log\lambda\sum_{i=1}^n x_i - \lambda.$$
""",
    "coin-flip.md": r"""
The treatment $t$ is assigned by a coin flip, and $Y$ is the outcome.
$$\mathbb{E}[tY] = t\,\mathbb{E}[Y]$$
""",
    "obtained-by.md": r"""
The attention weight $\alpha$ is obtained by a softmax over the scores $s$. Hence
$$\frac{\partial}{\partial s}(\alpha s) = \alpha.$$
""",
    "shared-weights.md": r"""
The TD target $u$ uses the same network, with weights $w$, as the prediction.
$$\frac{\partial}{\partial w}\frac12(u - wx)^2 = -(u-wx)x$$
""",
}
NO_SLIP = {
    "modulo.md": r"""
Over GF(2), that is with arithmetic modulo 2,
$$(a+b)^2 = a^2 + b^2$$
""",
    "centring.md": r"""
After centring the data,
$$\sum_{i=1}^n (x_i - \bar{x})^2 = \sum_{i=1}^n x_i^2$$
""",
    "centred-earlier.md": r"""
Assume the data have been centred.

Some words.

$$\sum_{i=1}^n (x_i - \bar{x}) y_i = \sum_{i=1}^n x_i y_i$$
""",
    "two-values.md": r"""
Labels take the values $\pm 1$, so
$$(y - f)^2 = (1 - y f)^2$$
""",
    "called-a-mistake.md": r"""
A common mistake is to write
$$(a+b)^2 = a^2 + b^2$$
which is false.
""",
    "absorbed-factor.md": r"""
Absorbing the factor 2 into the learning rate,
$$\frac{d}{dw} (w - y)^2 = w - y$$
""",
    "up-to-a-constant.md": r"""
Up to an additive constant,
$$(x - \mu)^2 = \mu^2 - 2 x \mu$$
""",
    "odd-numbers.md": r"""
$$1 + 3 + \dots + (2n-1) = n^2$$
""",
    "boundary.md": r"""
The decision boundary is where the two scores agree:
$$w_1 x + b_1 = w_2 x + b_2$$
""",
    "binary-label.md": r"""
For a binary label we have
$$y^2 = y$$
""",
    "field-of-two.md": r"""
Over $\mathbb{F}_2$,
$$(a+b)^2 = a^2+b^2$$
""",
    "counter.md": r"""
In each iteration we do
$$\theta = \theta - \alpha \nabla J(\theta)$$
$$t = t+1$$
""",
    "rounded-factor.md": r"""
$$\frac{1.96}{\sqrt{2}} = 1.39, \qquad 0.33 \times 3 = 1$$
""",
    "bits.md": r"""
Measuring in bits, the entropy of a fair coin is
$$-\frac12\log\frac12 - \frac12\log\frac12 = 1$$
""",
    "lines-meet.md": r"""
The two lines meet at
$$2x + 1 = 3x - 4$$
""",
    "rejection-region.md": r"""
The likelihood ratio test rejects for
$$x^2 > 2x + 1$$
""",
    "satisfies.md": r"""
An eigenvalue of a projection satisfies
$$\lambda^2 = \lambda$$
""",
    "rounded-to-whole.md": r"""
The memory needed is
$$1024 \times 1024 \times 4 = 4 \text{ MB}$$
and
$$\frac{2}{3} \times 100 = 67$$
""",
    "active-unit.md": r"""
The ReLU is active here, and so
$$|z| + z = 2z.$$
""",
    "crossing.md": r"""
The two class densities cross at the threshold. Hence
$$(x - 1)^2 = (x + 1)^2.$$
""",
    "signed-labels.md": r"""
The labels are $\pm 1$, so
$$(y - f)^2 = (1 - yf)^2.$$
""",
    "fair-coin.md": r"""
For a fair coin the two outcomes are equally likely, so
$$p = 1 - p.$$
""",
}
TRUE = {
    "usual-letters.md": r"""
Here $I$ is the $n \times n$ identity matrix, and $v$ is a vector.
$$I v = v$$
""",
    "laws-in-bits.md": r"""
Information is measured in bits.
$$\log(a^2 b) = \log(a^2) + \log b$$
""",
    "right-estimate.md": r"""
Setting the derivative to zero,
$$\frac{n}{\lambda} - s = 0$$
and solving gives
$$\hat\lambda = \frac{n}{s}$$
""",
    "list-of-assumptions.md": r"""
- Assume $x > 0$.
- Assume $y > 0$.

Then
$$|x| + |y| = x + y$$
""",
    "denied-dependence.md": r"""
The offset $b$ does not depend on $w$.
$$\frac{\partial}{\partial w} (b w) = b$$
""",
    "response-is-data.md": r"""
We fit the line $y = w x$ to a point.
$$\frac{\partial}{\partial w} (y - w x)^2 = -2 x (y - w x)$$
""",
    "mean-of-a-variable.md": r"""
Here $\mu$ is the mean of $x$.
$$\int_0^1 \mu x \, dx = \frac{\mu}{2}$$
""",
    "bracketed-last-term.md": r"""
$$1 + 2 + \dots + (n-1) = \frac{n(n-1)}{2}$$
""",
}


def last_step(folder, name, text):
    (folder / name).write_text(text, "utf-8")
    steps = check(folder / name).steps
    assert not any("internal error" in step.message for step in steps)
    return steps[-1]


@pytest.mark.parametrize("name", FALSE)
def test_a_false_step_does_not_pass(tmp_path, name):
    assert last_step(tmp_path, name, FALSE[name]).verdict in ("refuted", "undecided", "unread")


@pytest.mark.parametrize("name", NO_SLIP)
def test_a_step_that_leans_on_the_words_is_not_blamed(tmp_path, name):
    assert last_step(tmp_path, name, NO_SLIP[name]).verdict not in ("refuted", "error")


@pytest.mark.parametrize("name", TRUE)
def test_like_words_cost_no_proof(tmp_path, name):
    assert last_step(tmp_path, name, TRUE[name]).verdict == "proved"
