"""The words that are known to be harmless. A sentence with any other may say what is not read.

English has too many ways to limit or withdraw a statement for a list of them to be whole. So what a
verdict needs of the prose is that it keeps to these words.
"""

from __future__ import annotations

import re
from collections.abc import Collection
from functools import lru_cache


def vocabulary(text: str) -> frozenset[str]:
    return frozenset(text.split())


_GRAMMAR = vocabulary("""
a above again all also always an and any arbitrary are as at be because been being below by can cf
clearly consequently did directly do does easily eg eq eqn every finally first for from further
furthermore general generally had has have hence here how i ie if immediately in indeed into is it
its just last let let's may more moreover most must next now obviously of on one's onto or our out
over quickly respect respectively second see several shall should simply since so some such than
that the their them then there therefore these they third this those three thus to too two up us
very via was we well what when where which while whose will with wrt you your
""")
_WORKING = vocabulary("""
add algebra answer apply arrive assume basic become begin bit calculate calculus call cancel chain
chapter check claim collect column combine come complete compute consider continue corollary define
denote derivation derive differentiate distribute divide easy elementary end equation evaluate
example exercise expand expansion express expression fact factor factorise factorize familiar find
follow following form formula found get give given go got group handy hold identity imply important
inequality insert integrate key know known law lead lecture left lemma line linearity little look
mean move multiply need note notice observe obtain page plug previous problem proceed proof prove
pull read rearrange recall remember result rewrite rewritten right row rule satisfy say section
short show shown side simple simplification simplify solution split start step straightforward
substitute subtract suppose take taken term theorem use useful usual verify want way wish work write
written yield
""")
_THINGS = vocabulary("""
argument average bias bracket coefficient component constant cost data denominator derivative
descent determinant difference differentiable dimension dimensional element entry entrys error
estimate estimator expectation expected exponent exponential feature fourth fraction function
gradient index indices input integral integrand intercept lasso least length likelihood linear log
logarithm loss matrix matrixs maximise maximize minimise minimize model moment noise norm number
numerator objective observation ordinary output parameter partial penalty point power prediction
product quadratic quantity quantitys quotient random real regression response ridge sample scalar
shape size slope smooth square squared sum summand target total trace transpose value variable
variance vector weight
""")
_STATISTICS = vocabulary("""
abbreviate about according accordingly across addition additionally additive after allow already
alternative altogether among analogous analogously appear application around associated based bayes
bayes' bayesian before belong beta between binomial both bound brevity bring calculation carry case
category cdf clarity class common computation concave conclude consist contain continuous contrast
convenience convenient conversely convex correlation corresponding count covariance covariate cross
cumulative current decompose deduce definite definition degree demonstrate density densitys describe
design desired determine deterministic develop deviation diagonal differential differentiation
digamma discrete distributed distribution divergence division domain due each elbo eliminate employ
entire entropy equal equate equivalent equivalently ess essentially establish estimation event
eventually evidence exactly exchange exist explicitly extract final finite first-order fit fitted
fixed former formulate freedom full gamma generating glm hand-side help hyperparameter hypothesis
idempotent identically identify iid independent independently individual information inner
integration interval introduce inverse invertible invoke involve isolate joint keep kernel kl
kullback-leibler label latter least-squares left-hand letter like likewise limit location
log-density log-likelihood made make manipulation map marginal mass maxima maximiser maximizer
maximum maximum-likelihood measured measurement median mgf minima minimiser minimizer minimum mle
mode moment-generating mse multiple multiplication multiplicative multivariate mutually name namely
nd necessarily necessary negative nonnegative nonrandom nonsingular nonzero normalisation
normalization notation null observed occur ols once order original orthogonal other outcome outer
overall parentheses parenthesis part particular partition pdf per piece pmf positive
positive-definite positive-semidefinite possible posterior precisely precision predictor present
prior probability probabilitys property propertys proportional put quantile range rank rate ratio rd
real-valued rearrangement recognise recognize reduce regard regressor relation relationship remain
reorder represent required residual respective resulting return reverse right-hand root rss same
scalar-valued scale score second-order separate series set signal similarly simplicity single
so-called solve space special specifically specify st standard state statistic strictly structure
subsequently substitution subtraction success sufficient sum-of-squares summarise summarize support
swap switch symbol symmetric taking terms test th through together towards transform transformation
trial try tss turn ultimately unbiased unit univariate unknown vanish vector-valued well-known whole
within wls zero fix choose pick draw drawn require collection under one condition true
jointly linearly equally identically formally briefly lastly firstly secondly correspondingly
separately simultaneously particularly completely entirely continuously randomly
""")
LAWS = vocabulary("""
normal gaussian bernoulli binomial poisson uniform beta gamma exponential chi-squared chi-square
laplace cauchy student wishart dirichlet multinomial categorical wald log-normal
lognormal matrix-normal normal-gamma normal-wishart normally uniformly exponentially
""")
PLAIN = _GRAMMAR | _WORKING | _THINGS
"""They say nothing of the values of any symbol."""
GENERIC = PLAIN | vocabulary("finite invertible nonsingular nonzero")
"""They are true of almost all values, and so describe no special case."""
ORDINARY = PLAIN | _STATISTICS
"""They describe and derive, and take back nothing that was supposed."""
CHANGING = vocabulary("""
add subtract multiply divide square scale transform map move swap switch exchange reverse reorder
order keep eliminate extract isolate insert put turn make pick choose reduce combine split separate
limit bound observe collect group average differentiate integrate fit
""")
"""The ordinary words that, in a sentence with no maths, can tell of a change to the data."""

_WORD = re.compile(r"(?<![§\w'-])[a-z]++(?:['-][a-z]++)*+(?<![a-z]{4}'s)")
"""A name such as "Jensen's" is none."""
_ENDINGS = (
    ("s", ""), ("es", ""), ("ies", "y"), ("'s", ""), ("d", ""), ("ed", ""), ("ied", "y"),
    ("ing", ""), ("ing", "e"),
)  # fmt: skip
_DOUBLED = re.compile(r"(\w)\1(?:ed|ing)$")


@lru_cache(maxsize=8192)
def _stems(word: str) -> frozenset[str]:
    stems = (word.removesuffix(old) + new for old, new in _ENDINGS if word.endswith(old))
    return frozenset([word, _DOUBLED.sub(r"\1", word), *stems])


def other_words(text: str, known: Collection[str]) -> list[str]:
    """Those of a sentence that are not known in any form."""
    return [word for word in _WORD.findall(text) if not _is_known(word, known)]


def own_words(text: str, known: Collection[str]) -> list[str]:
    return [word for word in _WORD.findall(text) if _is_known(word, known)]


def _is_known(word: str, known: Collection[str]) -> bool:
    parts = word.split("-")
    is_a_compound = bool(parts[1:]) and all(_is_known(part, known) for part in parts)
    return is_a_compound or any(stem in known for stem in _stems(word))
