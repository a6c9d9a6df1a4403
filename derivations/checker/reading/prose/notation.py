"""The signs to which the prose gives a meaning other than the usual one."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from derivations.checker.reading.prose import lexicon, phrases
from derivations.checker.reading.prose.sentences import Sentence


class Sign(NamedTuple):
    written: str
    """A pattern for it in LaTeX."""
    called: str
    """One for the words that speak of it."""
    usual: str
    """The words that its usual meaning may be given in."""
    has_rivals: bool = False
    """It has other meanings in common use, so that what it "is" on two names is its meaning."""
    in_a_step: str | None = None
    """A narrower pattern, where a subscript settles the meaning."""

    @property
    def pattern(self) -> str:
        return self.in_a_step or self.written


def _name(spellings: str) -> str:
    return rf"(?<![A-Za-z])(?:{spellings})(?![A-Za-z])"


def _function(spellings: str, called: str, usual: str) -> Sign:
    return Sign(spellings, called, f"{usual} function standard", has_rivals=True)


A_PLAIN_E = r"(?<![\w{\\])E(?= ?(?:\\left)?[(\[])"
"""It may also be an error or an energy."""
_FUNCTIONS = (
    _function(
        _name("vec"), r"vec|flatten\w*|\w+-major|vectori[sz]\w+",
        "stack column vectorisation vectorization vector matrix operator",
    ),
    _function(_name("sign|sgn"), "sgn", "sign signum"),
    _function(_name("R[eE]LU|relu"), r"relu\w*", "relu rectified rectifier linear unit activation"),
    _function(_name("[Ss]oftmax"), "softmax", "softmax operation operator activation"),
    _function(_name("[Ss]igmoid"), "sigmoids?", "logistic sigmoid activation"),
    _function(_name("erf"), "erf", "erf gauss gaussian error"),
    _function(_name("KL"), "kl", "kl kullback leibler divergence relative entropy"),
    _function(r"\\Gamma(?= ?(?:\\left)?\(|$)", "", "euler gamma"),
    _function(r"(?<![A-Za-z])B\}?(?= ?(?:\\left)?\([^()]*,)", "", "euler beta multivariate"),
    _function(A_PLAIN_E, "", "expectation expected value mean average moment"),
)  # fmt: skip
"""What is known of these is taken from their names alone."""
_SIGNS = (
    Sign(
        r"\\\||\\[lr]Vert|‖", "norms?",
        "euclidean l2 two-norm frobenius vector norm length magnitude distance standard ordinary",
        True, r"(\\\||‖)(?!_)[^|‖]*\1(?!_)|\\rVert(?!_)",
    ),
    Sign(
        r"(?<!\\)\||\\[lr]vert", "",
        "absolute value modulus magnitude matrix determinant number size cardinality",
    ),
    Sign(
        r"\\[lr]angle", "(?:angle )?brackets|inner products?",
        "standard euclidean ordinary inner dot scalar product expectation expected value mean "
        "average", True, r"\\rangle(?!_)",
    ),
    Sign(r"(?<![{^])(?:\*|\\ast|\\star)", "", "scalar matrix multiplication product", True),
    Sign(
        r"\\odot|\\circ", "",
        "hadamard schur elementwise element-wise entrywise entry-wise componentwise component-wise "
        "pointwise element entry product multiplication operator", True,
    ),
    Sign(r"\\otimes", "", "kronecker tensor matrix product"),
    Sign(r"'|\\prime", "primes?", "matrix vector transpose derivative differentiation"),
    Sign(r"\\(?:bar|overline)", "(?:over)?bars?|overlines?", "sample arithmetic mean average"),
    Sign(r"\^\s*\{?\s*-\s*1", "inverses?", "matrix inverse function exist reciprocal quantile"),
    Sign(r"\^\s*\{?\s*\d", "powers|squares|superscripts|exponents", "power exponent index example"),
    Sign(r"/|\\[dt]?frac|\\div", "divisions?|fractions|quotients", "ordinary division defined"),
    Sign(r"\\(?:log|ln)(?![a-z_])", "logs?|logarithms?", "natural logarithm log base function"),
    Sign(r"\\(?:max|min)(?![a-z_])", "maximum|minimum", "largest smallest maximum minimum"),
    Sign(r"\\exp|e\^", "exponentials", "natural exponential function"),
    Sign(r"\\(?:sin|cos|tan)", "angles", "radian trigonometric sine cosine tangent function"),
    Sign(r"\\sum", "sums|summations", "sum summation run range finite data sample observation"),
    Sign(r"\\i+nt", "integrals", "integral integration run range domain space exist converge"),
    Sign(
        r"\\nabla|\\partial", "gradients|derivatives",
        "partial derivative gradient vector column row operator differentiation exist del nabla",
    ),
    Sign(
        _name("E"), "expectations",
        "expectation expected value operator mean average exist finite linear mathematical",
    ),
    Sign(_name("[Vv]ar"), "var", "variance covariance matrix operator"),
    Sign(_name("[Cc]ov"), "cov", "covariance matrix operator"),
    Sign(_name("[Tt]r|trace"), "tr", "matrix trace sum diagonal operator function"),
    *_FUNCTIONS,
    Sign(r"\\cdot(?!s)", "dots?", "dot inner scalar ordinary multiplication product", True),
    Sign(
        "", "operations|products|multiplications?|arithmetic|juxtaposition|indices|subscripts",
        "ordinary matrix multiplication product real scalar defined run range "
        "index label example coordinate",
    ),
)  # fmt: skip
"""The dot comes late, since it is also a placeholder. The last row is for what any step holds."""

_WITH_NO_LIMITS = r"\\int(?!_)|\\sum(?:_\{?\w\}?)?(?![_^=\w}])"
_A_NORMAL = r"N\}? ?\([^()^]*[;|][^()^]*\)"
"""A density with no square or inverse to show that its last parameter is the variance."""
_BY_NAME = phrases.Phrases[str](
    {
        r"einstein|summation convention|repeated (?:ind|subscript)\w+"
        r"|ind\w+ (?:\w+ ){0,3}twice": "",
        r"(?:integer|fractional) part|rounding to|nearest integer|iverson": r"(?<![\w}])\[|\\\{",
        r"(?:integrals?|sums?) (?:\w+ ){0,2}(?:runs?|go(?:es)?|ranges?|taken) "
        r"(?:from \d|over the \w+st)": _WITH_NO_LIMITS,
        r"§ (?:runs|ranges|goes) (?:only )?over (?:the|those|an?|one)"
        r"(?! (?:\w+ )?(?:data|observations|samples?|examples|classes|features|values|entrys)\b"
        r"(?! (?:in|of|with|that|which|whose|for)\b))": _WITH_NO_LIMITS,
        r"inverse variance|(?:mean § and|with) (?:precision|standard deviation)": _A_NORMAL,
        r"straight-through|stop[- ]grad\w*|detach\w*|surrogate gradient|reversal layer"
        r"|gradient reversal|(?:flip|reverse|clip)s the gradient": r"\\nabla|\\partial|\{d",
        r"(?:l1|§|manhattan|taxicab|max|sup|mahalanobis) norm (?:instead|throughout|below)"
        r"|(?:equip|endow)\w* (?:\S+ ){1,3}with (?:\S+ ){1,3}norm"
        r"|(?:lengths|distances) are measured": _SIGNS[0].pattern,
        r"cholesky": r"\^\{-?(?:1/2|\\[dt]?frac)",
        r"numerator[- ]layout": r"\{\\partial ?(?:\\\w+\{)?[A-Z]\}",
        r"(?:spectral|operator|nuclear) norms? for": _SIGNS[0].pattern,
        r"(?:riemannian|covariant) (?:gradient|derivative)|natural gradient throughout": r"\\nabla",
        r"laplacian of|laplace operator": r"\\nabla ?\^",
        r"weighted (?:inner|scalar) product|inner product (?:induced|given|defined) by": (
            r"\\rangle(?!_)"
        ),
        r"floating[- ]point arithmetic|(?:boolean|tropical|max-plus) (?:algebra|semiring)": "",
        r"(?:averages|means) (?:\w+ )?are (?:\w+ )?weighted"
        r"|average (?:\w+ )?(?:geometric|harmonic)ally": r"\\bar|\\overline",
        r"(?:an?|standard|are|is) cauchy(?![-– ]+schwar)"
        r"|(?:has|with) (?:an )?(?:infinite|no) mean": _name("E|[Vv]ar"),
    }
)
_IMAGINARY = re.compile(r"\s*[ij] ?(?:\^\{?2\}? ?= ?-1|= ?\\sqrt ?\{-1\})\W*")
_A_CHOICE = phrases.words(r"we (?:\w+ )?(?:use|adopt|take|prefer)|throughout")
_A_VERSION = re.compile(r"\b(?:[\w-]+ ){1,2}(?:version|variant|normali[sz]ation|divisor)\b")
_BY_CUSTOM = r"(?<![A-Za-z\\])s(?![A-Za-z])|\\hat ?\{?\\sigma"
"""The names of a sample variance, whose divisor is a guess."""
_A_NORM = re.compile(r"(?<![\w-])(?!the |an? |of |and )(\S+) norm$")
_NAME = r"(?:\\(?:math|bold)\w+\s*\{?\w\}?|\\[A-Za-z]+|[A-Za-z])"
_ON_NAMES = re.compile(
    rf"(?:\\\w+\{{ *\}}|\\left)?[(\[]?\s*{_NAME}(?:(?:[\s,]|\\\|)+{_NAME})?\s*[)\]]?"
)
_DRESSING = re.compile(
    r"\\(?:left|right|operatorname|math(?:rm|bb)|text|cdot|bullet)|[\\{}\s()\[\].,;!]"
)
_DENOTES = (
    r"(?:(?:will |to )?(?:denotes?|means?|marks?|stands? for|refers? to|indicates?|represents?))"
)
_AFTER = re.compile(
    rf" (?:here |always |now )?(?:(?P<naming>{_DENOTES}|is short(?:hand)? for|abbreviates)"
    r"|(?:is|are|be)(?= (?:the|an?|taken|\w+ed|\w+'s) )|for(?= )"
    r"|(?=(?!is |as |has )\w+s (?:the|its|an?|each|all|\w+ by|\w+-?wise)\b))"
)
_A_COST = re.compile(r"\b(?:error|energy|cost|loss|objective)(?: function)?(?= $| of [^,]* is $)")
_SPECIFIES = phrases.words(
    rf"we (?:define|write|use|adopt|follow|flatten)|throughout|conventions?|our|{_DENOTES}(?<!mean)"
    r"|in (?:this|these) (?:book|notes?|course|paper|text|section)|here"
)
_ALTERS = phrases.words(r"without|reverse|adds?|rows?|c order")
_DEFINES_A_MOMENT = phrases.words(r"we define the [\w-]*variance as")
_OF_A_SAMPLE = phrases.words(r"(?:mini-?)?batch|empirical|sample|draws|data ?set|divi(?:des|sor)")
_CONVENTION = r"(?:throughout|here|below|in (?:this|these|what|our) \w+|by convention),?"
_END_OF_A_GLOSS = re.compile(r"[,;:(§¶]| (?:of|and|that|which|so|with|wrt|over|under|for|to|on) |$")
_ANY_GLOSS = lexicon.vocabulary("""
a an the its all usual as is are be always just simply here we taken understood denote mean
in by from to throughout
""")


def own_meanings(sentence: Sentence) -> Iterator[tuple[str, str]]:
    """A pattern for each such sign, with a word that shows it."""
    text = sentence.text
    for sign, gloss in (*_of_maths(sentence), *_in_words(text)):
        head = gloss[: next(_END_OF_A_GLOSS.finditer(gloss)).start()]
        known = lexicon.vocabulary(sign.usual)
        others = lexicon.other_words(head, _ANY_GLOSS | known)
        if sign in _FUNCTIONS:
            whole = gloss.partition("§")[0].partition(",")[0]
            others += lexicon.other_words(whole, lexicon.ORDINARY | lexicon.LAWS | known)
        for word in others[:1]:
            yield sign.pattern, word
        if gloss.startswith((" §", " that ", " this ")) and sign.has_rivals:
            yield sign.pattern, "denotes"
        is_a_moment = "expectation" in sign.usual or "covariance" in sign.usual
        if is_a_moment and (said := _OF_A_SAMPLE.search(gloss.partition("¶")[0])):
            yield sign.pattern, said[0]
    shown = " ".join([text, *(each.text for each in sentence.maths.values())])
    is_specific = _SPECIFIES.search(text) or phrases.A_VARIANT.search(text)
    for sign in _FUNCTIONS if is_specific or _ALTERS.search(text) else ():
        is_called = sign.called and re.search(rf"\b(?:{sign.called})\b", text)
        if is_called or re.search(sign.written, shown):
            known = lexicon.ORDINARY | lexicon.LAWS | {*sign.usual.split()}
            odd = [*phrases.A_VARIANT.findall(text), *_ALTERS.findall(text)]
            yield from (
                (sign.written, word) for word in [*odd, *lexicon.other_words(text, known)][:1]
            )
    if said := _DEFINES_A_MOMENT.search(text):
        yield from (
            (name, said[0]) for name in map(_name, ("Cov", "Var")) if re.search(name, shown)
        )
    yield from ((sign, said[0].replace("§", "…")) for said, sign in _BY_NAME.found_in(text))
    yield from (("", x.text) for x in sentence.maths.values() if _IMAGINARY.fullmatch(x.text))
    if _A_CHOICE.search(text):
        yield from ((_BY_CUSTOM, x) for x in _A_VERSION.findall(text)[:1])


def in_a_heading(heading: str) -> Iterator[tuple[str, str]]:
    """A section on "the ℓ₁ norm" means that one, and one on "Boolean algebra" its own sums."""
    yield from ((sign, said[0]) for said, sign in _BY_NAME.found_in(heading))
    if (said := _A_NORM.search(heading)) and said[1] not in _SIGNS[0].usual.split():
        yield _SIGNS[0].pattern, said[0]


def _of_maths(sentence: Sentence) -> Iterator[tuple[Sign, str]]:
    """As in "let · denote ..." and "‖A‖ is the ..."."""
    for at, inline in sentence.maths.items():
        if re.match(A_PLAIN_E, inline.text) and (said := _A_COST.search(sentence.text, 0, at)):
            yield _FUNCTIONS[-1], f" {said[0]}"
        if len(inline.text) < 60 and (said := _AFTER.match(sentence.text, at + 1)):
            if said[0] == " for" and not re.search(r"\b(?:write|use) $", sentence.text[:at]):
                continue
            for sign in (*_FUNCTIONS, *_SIGNS[:-1]):
                if _is_the_sign(sign, inline.text, is_named=bool(said["naming"])):
                    yield sign, sentence.text[said.end() :]
                    break


def _is_the_sign(sign: Sign, latex: str, *, is_named: bool) -> bool:
    """Alone or on placeholders. What E[X] "is" need not be what E means."""
    if not re.search(sign.written, latex):
        return False
    rest = re.sub(sign.written, " ", latex.removesuffix("^2") if is_named else latex)
    if not _DRESSING.sub("", rest):
        return True
    is_on_names = _ON_NAMES.fullmatch(rest.strip()) is not None
    return is_on_names and (sign.has_rivals or (is_named and "(" in latex))


def _in_words(text: str) -> Iterator[tuple[Sign, str]]:
    """As in "throughout, products are taken entry by entry"."""
    for sign, form in _FORMS:
        if said := form.search(text):
            is_general = said["marked"] or said["all"] or said["called"].endswith("s")
            if is_general or re.match(_DENOTES, text[said.end() :]):
                yield sign, text[said.end() :]


_FORMS = [
    (
        sign,
        re.compile(
            rf"(?:(?:^|[;:] )(?P<marked>{_CONVENTION} )?|, and )"
            r"(?:(?P<all>all|every) |an? |the |our )?"
            rf"(?:repeated |vector |matrix )?(?P<called>{sign.called}) (?:{_CONVENTION} )?"
            r"(?!of |and |in |with |like |such |that |can |may |will )(?=[a-z])"
        ),
    )
    for sign in _SIGNS
    if sign.called
]
