"""No token that is added to a display goes unseen. FUZZ=50 adds more."""

import os
import random

import pytest

from derivations import DerivationsError
from derivations.readers.latex.reader import Reader
from derivations.terms.lexer import lex, unlex

DISPLAYS = r"""
\frac{\partial^2 f(x, y)}{\partial x \partial y} + \nabla_x g(x) + \frac{d}{dt} h(t)
\int_a^b f(x) \, dx + \left[ x^2 \right]_0^c + \int_S g(u) \, du
\sum_{i=1}^n x_i y_i + \prod_{k \in S} h(k) + \sum_{j=0}^\infty r^j
\mathbb{E}[u \mid w] + \mathrm{Cov}(u, w) + \mathbb{E}_{q(z)}[f(z)] + \Pr(u \le c)
p(y \mid \theta; m) + \mathcal{N}(y; \mu, v) + D_{KL}(q(z) \| p(z))
\max(a, b) + \lim_{t \to 0} f(t) + \min_{w > c} g(w)
\log_2(a) + \sqrt[3]{b} + \binom{m}{k} + \lVert c \rVert_2 + |d| + \mathbb{1}[a < b] + \Gamma(a)
x_1 + x_2 + \dots + x_n + f_\theta(y_1, \dots, y_n)
""".strip().splitlines()


TOKENS = r"""
s 7 _s ^7 ^s _{7} ' ! - ,s |s \pm \hat \cup \foo \circ \times \infty (s)
""".split()  # noqa: SIM905


def readings(latex):
    try:
        return [each.value for each in Reader().readings(f"{latex} = 0")]
    except DerivationsError:
        return None


@pytest.mark.parametrize("display", DISPLAYS)
def test_an_added_token_changes_the_reading_or_makes_it_unread(display):
    rng, before = random.Random(display), readings(display)
    assert before is not None
    pieces = [unlex([each]) for each in lex(display)]
    for _ in range(30 * int(os.environ.get("FUZZ", "1"))):
        at, token = rng.randrange(len(pieces) + 1), rng.choice(TOKENS)
        changed = "".join([*pieces[:at], f" {token} ", *pieces[at:]])
        assert readings(changed) != before, changed
