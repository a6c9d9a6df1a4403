"""The words that are known to be harmless. A sentence with any other may say what is not read.

English has too many ways to limit or withdraw a statement for a list of them to be whole. So what a
verdict needs of the prose is that it keeps to these words.
"""

from __future__ import annotations

import re
from collections.abc import Collection
from functools import lru_cache

_GRAMMAR = """
a an the this that these those it its we us our you your i one's they their them there here
is are be been being was has have had do does did can may must will shall should let let's
and or so then thus hence therefore consequently also too as of to in into on onto at by for from
with wrt over out up via than if since because where which what how whose when while such
any all every some two three several arbitrary general generally ie eg cf eq eqn see above below
first second third next last now again further furthermore moreover finally well just simply more
very most clearly obviously easily directly immediately quickly respect respectively indeed always
"""
_WORKING = """
suppose assume consider take taken write written rewrite rewritten denote define call say note notice
observe recall remember know known show shown prove proof claim verify check want wish need get got
obtain give given yield find found become follow lead arrive end start begin continue proceed come go
use apply compute calculate evaluate derive derivation differentiate integrate expand expansion
simplify simplification rearrange collect group factor factorise factorize multiply divide add
subtract cancel pull move split distribute combine substitute plug insert complete work read look satisfy
express hold mean imply result step term side left right line row column form formula expression
equation identity inequality rule law chain theorem lemma corollary example exercise problem solution
answer fact algebra calculus linearity easy simple short straightforward useful handy familiar usual
basic elementary key important little bit way page note section chapter lecture following previous
"""
_THINGS = """
real number scalar constant vector matrix matrixs entry entrys element component index indices
variable value quantity quantitys function argument parameter coefficient point data observation input
output target feature response prediction weight bias intercept slope model loss cost objective error
sum product square squared power quotient fraction difference norm trace transpose determinant
derivative gradient partial integral logarithm log exponential quadratic linear random expectation
expected variance average size length dimension dimensional shape total smooth differentiable
moment fourth likelihood regression ridge lasso penalty noise sample estimate estimator least ordinary
minimise minimize maximise maximize descent numerator denominator exponent bracket summand integrand
"""
_STATISTICS = """
distribution distributed density densitys probability probabilitys mass cumulative quantile moment
generating covariance correlation deviation precision standard multivariate univariate joint marginal
likelihood prior posterior evidence entropy differential divergence kullback-leibler kl information
bayes bayes' bayesian estimate estimator estimation maximum minimum maximise maximize minimise
minimize least ordinary regression residual noise signal measurement measured observed sample design
predictor regressor covariate label class category trial success count outcome rate scale location
mode median statistic test hypothesis null alternative freedom degree independent independently iid
identically mutually symmetric positive negative definite positive-definite positive-semidefinite
nonnegative nonzero nonsingular invertible inverse orthogonal diagonal idempotent rank full finite
continuous discrete strictly unknown fixed deterministic nonrandom known common same equal equivalent
equivalently proportional relation relationship property propertys definition case special set
zero unit both each other together between within about around among across through per like
according due based terms towards after before once already first-order second-order order limit
bound range interval support domain space series gamma beta digamma binomial kernel normalisation
normalization transformation transform inner outer scalar-valued real-valued vector-valued
solve equate equal vanish reduce develop formulate specify state describe represent introduce
establish demonstrate conclude deduce determine identify recognise recognize employ invoke make made
put keep allow help try turn return bring carry remain contain consist involve appear occur belong
abbreviate summarise summarize isolate eliminate extract separate decompose partition reorder
exchange swap reverse switch taking similarly likewise analogously accordingly additionally
conversely specifically precisely explicitly exactly essentially ultimately eventually subsequently
altogether overall namely particular addition subtraction multiplication division integration
differentiation substitution application calculation computation rearrangement manipulation
numerator denominator exponent bracket parenthesis parentheses summand integrand part piece
left-hand right-hand hand-side former latter final original corresponding respective associated
desired required resulting present current whole entire single individual possible sufficient
necessary convenient convenience simplicity brevity clarity notation symbol letter name
pdf cdf pmf mgf mle ols wls glm map mse rss tss ess elbo log-likelihood log-density sum-of-squares
least-squares maximum-likelihood moment-generating hyperparameter ratio maxima minima maximiser maximizer minimiser minimizer fit fitted unbiased
convex concave analogous exist multiple structure contrast cross additive event score regard
well-known so-called th st nd rd
"""
LAWS = frozenset(
    [
        "normal",
        "gaussian",
        "bernoulli",
        "binomial",
        "poisson",
        "uniform",
        "beta",
        "gamma",
        "exponential",
        "chi-squared",
        "chi-square",
        "laplace",
        "cauchy",
        "student",
        "wishart",
        "dirichlet",
        "multinomial",
        "categorical",
        "wald",
        "log-normal",
        "lognormal",
        "matrix-normal",
        "normal-gamma",
        "normal-wishart",
        "normally",
        "uniformly",
        "exponentially",
    ]
)
PLAIN = frozenset(f"{_GRAMMAR} {_WORKING} {_THINGS}".split())
"""They say nothing of the values of any symbol."""
ORDINARY = PLAIN | frozenset(_STATISTICS.split())
"""They describe and derive, and take back nothing that was supposed."""

_WORD = re.compile(r"(?<![§\w'-])[a-z][a-z'-]*+(?<![a-z]{4}'s)")
"""A name such as "Jensen's" is none."""
_ENDINGS = (
    ("s", ""), ("es", ""), ("ies", "y"), ("'s", ""), ("d", ""), ("ed", ""), ("ied", "y"),
    ("ing", ""), ("ing", "e"), ("ly", ""),
)  # fmt: skip
_DOUBLED = re.compile(r"(\w)\1(?:ed|ing)$")


@lru_cache(maxsize=8192)
def _stems(word: str) -> frozenset[str]:
    stems = (word.removesuffix(old) + new for old, new in _ENDINGS if word.endswith(old))
    return frozenset([word, _DOUBLED.sub(r"\1", word), *stems])


def other_words(text: str, known: Collection[str]) -> list[str]:
    """Those of a sentence that are not known in any form."""
    return [word for word in _WORD.findall(text) if not _is_known(word, known)]


def _is_known(word: str, known: Collection[str]) -> bool:
    parts = word.split("-")
    is_a_compound = bool(parts[1:]) and all(_is_known(part, known) for part in parts)
    return is_a_compound or any(stem in known for stem in _stems(word))
