"""The English that is understood: tables of phrases, in lower case.

In a pattern, `§` is a piece of inline maths and `¶` a display.
"""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import Generic, Literal, TypeVar

from derivations.checker.context import Cue
from derivations.readers.latex.prescan import Topic

T = TypeVar("T")


class Phrases(Generic[T]):
    """Patterns of whole words, each with what it means. At one place, the first row wins."""

    def __init__(self, rows: Mapping[str, T]) -> None:
        self._meanings = list(rows.values())
        self._pattern = words("|".join(f"(?P<row{k}>{row})" for k, row in enumerate(rows)))

    def found_in(self, text: str) -> list[tuple[re.Match[str], T]]:
        found = self._pattern.finditer(text)
        return [(each, self._meanings[int(str(each.lastgroup)[3:])]) for each in found]


def first_match(pattern: re.Pattern[str], text: str) -> str:
    found = pattern.search(text)
    return found[0] if found else ""


def words(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"(?<![\w'-])(?:{pattern})(?![\w'-])")


Opener = Literal[
    "let", "supposing", "where", "with", "if", "since", "claim", "goal", "aside", "denial", "turn",
    "picking",
]  # fmt: skip
_WE = r"(?: that)?(?: we (?:are given|\w+))?"
_GOAL = (
    r"(?:show|prove|verify|check|claim|establish|demonstrate|conjecture)(?:s|n|d|ed|ing)?"
    r"|want|wish|need|goal|aim"
)
_DERIVED = (
    r"then|hence|thus|therefore|so|consequently|we|one (?:has|gets|obtains|finds|can)|it follows"
    r"|follows that|impl(?:y|ies|ying)|giv(?:es|ing)|yield(?:s|ing)?|becomes?|means|leads? to"
    r"|(?:is|are) given (?:by|as)|can be|equals?|(?:simplif|reduc)\w+ to|results? in|which"
)
OPENERS = Phrases[Opener](
    {
        r"not|no|never|cannot|\w+n't|neither|nor|unless|whether|except|without|instead of"
        r"|rather than|fails?|false|wrong(?:ly)?|incorrect(?:ly)?|mistaken?|tempt(?:ing|ed)"
        r"|error is": "denial",
        r"for (?:example|instance)|eg|such as|cases?|exercise|might|could|would|perhaps|sometimes"
        r"|often|usually|typically|exists?|hypothes[ie]s|tests?|event|probability that|until"
        r"|contradiction|were|versus|vs|authors|previous(?:ly)?|earlier|elsewhere": "aside",
        r"(?:sets?|subset|number|fraction|proportion) of|regions?|chance": "picking",
        _GOAL: "goal",
        r"otherwise|else|but|while|whereas|however|conversely|in general": "turn",
        r"let(?:'s| us) (?:assume|suppose|define|write|denote|consider|set)" + _WE: "let",
        r"let(?:'s| us)|" + _DERIVED: "claim",
        r"(?:let|suppose|assume|consider|define|write|denote|put|fix|take|choose|introduce)"
        + _WE
        + r"|(?<=^)set|(?<=we )set|(?:defined|denoted) (?:as|by)": "let",
        r"(?:assuming|supposing|letting|writing|defining|denoting|introducing|(?<=^)given)"
        + _WE: "supposing",
        r"where|here|wherein": "where",
        r"with": "with",
        r"(?:if|when|whenever|provided|as long as|setting|substituting|plugging in|taking|choosing)"
        + _WE
        + r"|for|at|under": "if",
        r"(?:since|because|using|applying|(?:not(?:e|ing)|recall(?:ing)?|know(?:ing)?) that)"
        + _WE
        + r"|(?<=^)as": "since",
    }
)
"""What a word makes of the maths in the clause that it opens."""

ROLES = Phrases[Cue](
    {
        r"solv(?:e|es|ing) (?:it |this )?for §(?=:? ?$)": "derived",
        r"solv(?:e|es|ing)|solutions? (?:of|to)|roots? of|find \w* ?§ (?:such|so) that": "solve",
        r"(?:can be|been|was|have|has) (?:shown|prove[dn])|can (?:show|prove)|showed": "derived",
        _GOAL: "conclusion",
        r"let(?:'s| us)(?! assume| suppose| define| write| denote)|identity|expansion|fact|rule"
        r"|since|because|using|note|recall|(?:is|are|as)(?=:? ?$)|" + _DERIVED: "derived",
        r"defin(?:e|es|ed|ing)(?: to be| as| by)?|denot(?:e|es|ed|ing)(?: as| by)?|abbreviat\w+"
        r"|introduc(?:e|ing)|(?:where|with)(?=:? ?$)": "define",
        r"(?:let|suppos(?:e|ing)|assum(?:e|es|ed|ing)|(?<=^)given)" + _WE
        + r"|subject to|(?:model|constraints?|assumptions?|hypothesis)(?=:? ?$)": "assume",
        r"(?:if|when|whenever|provided)" + _WE: "case",
    }
)  # fmt: skip
"""What the nearest of these words before a display makes of it."""

SETTINGS = Phrases[Cue](
    {
        r"examples?|for instance|eg|concretely|numerically": "example",
        r"in general|more generally|general case|for (?:any|all|every|arbitrary)": "general",
        r"(?:set|sets|setting|equat\w+) [^.¶]{0,80}?(?:to|equal) (?:zero|0|§)|vanish(?:es)?"
        r"|first[- ]order conditions?|stationary point": "set to zero",
        r"(?<!can )(?:show|prove|verify|claim|establish) that(?=:? *$)": "goal",
        r"expanding|simplifying|simplifies to|rearranging|multiplying out|factori[sz]ing|factoring"
        r"|collecting terms|completing the square|equivalently|be (?:re)?written"
        r"|pulling|splitting|distributing|(?:re)?grouping|cancell?ing": "rewritten",
        r"(?:solv|(?:maxim|minim|optim)i[sz])ing|turns out|works out|we (?:find|get|obtain)"
        r"|(?:solution|maximum|minimum) (?:of §|is)|(?:gives|yields)(?=:? *$)"
        r"|(?:its|their|whose) (?:\w+ ){0,2}(?:gradient|derivative|hessian|jacobian|variance|mean"
        r"|expectation|entropy|inverse|function)s? [^¶]*?(?:is|are|equals)(?=:? *$)"
        r"|the (?:minimi[sz]er|maximi[sz]er|gradient|derivative|entropy|variance"
        r"|moment[- ]generating function) (?:of|with respect to) "
        r"[^¶]*?(?:is|equals)(?=:? *$)": "worked out",
        r"so|hence|thus|therefore|because|since|which means": "reasoned",
        r"(?:is|are|lies?|occurs?|happens?) (?:exactly |precisely )?(?:where|when)|equating"
        r"|(?:set|locus) of (?:all )?points|equilibrium|steady[- ]state|fixed[- ]points?"
        r"|break[- ]even|intersect(?:s|ion)?|decision boundary|indifferent"
        r"|(?:we|that) (?:require|impose|demand)|satisf(?:y|ies)(?=:? *$)": "condition",
        r"(?:each|every) (?:iteration|step|epoch|round)|updat(?:e|es|ed|ing)|increment\w*"
        r"|overwrit\w+|repeat(?:edly)?": "update",
    }
)

TOPICS = Phrases[Topic](
    {
        r"matri(?:x|xs)|determinants?|positive-(?:semi)?definite": "matrices",
        r"rotations|reflections|(?<!of )permutations?|tensors|(?:linear|affine) maps"
        r"|transformations": "things that do not commute",
        r"quaternions?|operators|commutators?"
        r"|non-?(?:commut\w+|abelian)|(?:not|n't) commute|group elements"
        r"|(?:elements?(?: [§,]| and)* (?:of|in)|§ in) (?:an?|the|any) (?:\w+ )?(?:group|ring)"
        r"|(?:transition|markov) kernels": "entries that do not commute",
        r"brownian|wiener|it[oô]": "Brownian motion",
        r"in degrees(?! of)": "degrees",
        r"complex(?:-valued| (?:number|variable|vector|scalar|plane|conjugate)s?)"
        r"|imaginary|fourier(?: \w+)?|[df]ft|phasors?|hermitian"
        r"|unitary|(?:characteristic|wave|transfer) ?functions?|frequency response": "complex",
        r"(?:dot|inner|scalar) products?|cosine similarity"
        r"|projection of|in the plane": "dot product",
        r"(?:cross|vector) products?": "cross product",
        r"(?:integer|floor|truncating) division": "integer division",
        r"base[- ](?:2|10|two|ten|§)|in bits|(?:binary|common) log(?:arithm)?s?"
        r"|decibels": "logarithms to a base",
        r"(?:gamma|digamma|beta) functions?": "gamma function",
        r"(?:(?<=§ )(?:is an?|are|be(?: an?)?)|use) row[- ]vectors?"
        r"|vectors are rows": "row vectors",
        r"convol(?:ution|v)\w*|filters?": "convolution",
        r"implicit differentiation|differentiat\w+ implicitly|total derivative": "total derivative",
    }
)
"""In a section that speaks of one of these, some notation may not have its usual meaning."""
A_CONVENTION = words(
    r"throughout|conventions?|always|henceforth|everywhere|from (?:now|here) on|we follow"
    r"|in (?:this|these) (?:book|notes|course|paper|text|chapter)|in what follows|^notation"
    r"|^, all|unless (?:stated|otherwise)"
)
"""With one of these in it or in its heading, a sentence speaks for the later sections too."""

Dependence = Literal["function", "statistic", "random", "everything"]
_NORMALISER = r"(?:normali[sz](?:er|ing constant|ation constant)|partition function|residual)"
DEPENDENCES = Phrases[Dependence](
    {
        r"(?<!as a )(?<!as )functions? of|depend(?:s|ing|ent)? (?:\w+ly |only )?(?:up)?on"
        r"|(?:var(?:y|ies|ying)|chang(?:es|ing)|grows) (?:with|when(?:ever)?)"
        r"|(?:computed|calculated) from"
        r"|(?:density|pdf|pmf) of(?= §)": "function",
        rf"§ (?:is|be|denotes?) the (?:\w+ )?{_NORMALISER}|{_NORMALISER} (?:is )?§": "everything",
        r"(?:mean|average|sum|total|variance|deviation|norm|maximum|minimum) of": "statistic",
        r"§ (?:is|be) (?:itself |an? )?(?:poisson|binomial|geometric|random)"
        r"|(?:§ and (?:the \w+ )?)?§ (?:is|are) (?:drawn|sampled|\w+ (?:at random|randomly)"
        r"|randomly|(?:an? )?bernoulli|gaussian|\w+ly distributed)"
        r"|§ from (?:the|an?|some) (?:\w+ )?(?:distribution|population)"
        r"|§ (?:is|be|denotes?) (?:the|an?) (?:response|outcome|noise)(?! variance| level)"
        r"|§ (?:is|be|denotes?) an? (?:\w+ )?(?:process|random (?:function|field))"
        r"|(?:the|an?) (?:response|outcome|noise) §"
        r"|(?:random number(?: of \w+)?|stopping time|prior (?:on|over|for)) §": "random",
    }
)
"""The name before one of these varies with the names after it."""
ENDS_A_CLAUSE = re.compile(
    r"[;:¶]|,(?! (?:and )?§(?! is| are)| with )| (?:but|while|not|and § is) "
)
THE_DATA = words(r"the (?:\w+ )?(?:data|inputs|sample|observations|(?:mini-?)?batch)")
THE_PARAMETERS = words(r"parameters?|weights?|coefficients?")
DETACHES = words(r"not|no|never|\w+n't|neither|nor|(?:al)?though|but|while|since|because|and the")
"""Between a name and a phrase, one of these denies the phrase or gives it another subject."""

A_VARIANT = words(
    r"leaky|hard|parametric|temperature|variants?|modified|(?:re)?scaled|shifted|steepness|gain"
    r"|piecewise|bipolar|sign of (?:zero|0)|saturates at|capped|clipped|masked|surrogate"
    r"|rang(?:es|ing) (?:from|over|between)"
)
"""Beside the name of a function, one of these may make it another."""
CALLED = (
    re.compile(r"(?P<name>§) (?:is|be|denotes?) (?:the|an?|their) (?P<noun>(?:[\w§'-]+ ?){1,5})"),
    re.compile(r"\bwrite (?P<name>§) for (?:the|an?) (?P<noun>(?:[\w§'-]+ ?){1,5})"),
    re.compile(r"\bthe (?=(?P<noun>(?:[\w'-]+ ){1,3})(?P<name>§))"),
)
"""A name, and the words that say what it is."""
USUAL_MEANINGS = {
    "I": words(r"identity|unit|indicator|ones|diagonal|^matrix(?= ?$)"),
    "e": words(r"euler(?:'s)?|base|exponential|constant|number"),
    r"\pi": words(r"constant|number|circle|ratio|usual"),
    r"\delta": words(r"kronecker(?:'s|-delta)?|delta|identity|indicator|symbol"),
}
"""A letter that is called by none of its words is a plain symbol."""
MAY_BE_NEGATIVE = words(r"^(?:\w+ )?(?:covariance|correlation|sign|spin)(?! matrix)")

LIMITS = Phrases[Literal["means", "arithmetic"]](
    {
        r"(?:mean-)?cent(?:e?red|e?ring)(?! (?:at|on|around|matrix))|standardi[sz](?:ed|ing)"
        r"|demeaned": "means",
        r"modulo|modular arithmetic|finite field|boolean algebra|xor|exclusive or|clock|cyclic"
        r"|wraps? a?round|parity|binary (?:expansion|digit|number|numeral|arithmetic|addition)s?"
        r"|in binary(?! \w)|hexadecimal|octal|tropical|m(?:ax|in)-plus|semiring|floating[- ]point"
        r"|(?:single|half|double) precision|float\d+|u?int\d+|(?:over|under)flows": "arithmetic",
    }
)
"""From one of these to the end of its section, steps may hold for a reason that is not read."""
A_FINITE_RING = re.compile(r"\\mathbb\{?(?:F\}?_|Z\}?(?:/|_\{?[2-9pq]))|GF\}?\(|\\[bp]mod")
A_MEAN = re.compile(r"\\(?:bar|overline)(?![a-z])")
LIMITS_NEARBY = words(
    r"takes? (?:only |on )?(?:the )?values|(?:is|are) (?:binary|one-hot|normali[sz]ed|orthonormal)"
    r"|(?:binary|boolean|indicator|rademacher) (?:label|variable|outcome|response|target)s?"
    r"|without loss of generality|wlog|to first order|neglect\w*|ignoring|dropping"
    r"|irrelevant|(?:not|n't) matter"
    r"|approximat\w+|roughly|negligibl[ey]|lineari[sz]\w+|barely|tiny|small[- ]angles?"
    r"|absorb\w*|up to (?:an? |the )?(?:\w+ )?(?:sign|constants?|factors?|terms|scal\w+)"
    r"|(?:sums?|adds? up) to (?:one|zero|1|0)|unit (?:length|norm|vectors?|variance)"
    r"|(?:omit|discard|drop)\w* (?:\w+ ){0,2}(?:factor|constant)s?|be discarded|folded into"
    r"|(?:factor|constant) (?:\S+ ){1,3}into the"
    r"|(?:leading|(?:leading|higher|first)[- ]order) terms?"
    r"|pretend\w*|stop[- ]grad\w*|detach\w*|straight-through|semi-gradient"
    r"|(?:length|norm) (?:one|1)|convex (?:weights|combination)"
    r"|in (?:distribution|law|quadrature)|(?:at|after|upon) (?:convergence|stationarity)"
    r"|(?:has|have) converged|as (?:directions|sets|subspaces)"
)
"""The same, for the display of this sentence or the next."""
SOME_ARGUMENTS = words(
    r"for (?:\w+ly |very )?(?:small|large|positive|negative|even|odd) [\w§]+"
    r"|near (?:§|the|zero)|(?:point|number|value|root|solution|level|threshold) (?:§ )?"
    r"(?:such that|that satisfies|satisfying|(?:at|for) which|where)(?=\W*¶)"
    r"|at (?:the|an?) (?:fixed point|optimum|minimum|maximum|mode|boundary|origin|solution)"
    r"|in the tails?|to first order|asymptotically"
)
"""In its sentence, one of these keeps a formula for f(x) from being its definition."""
_ONE = r"(?:[-+−] ?)?(?:[01]|one|zero)"
TWO_VALUES = re.compile(
    r"\b(?:is|are|be|in|as|values?|either|coded|labell?ed|labels) (?:either |just |all |only )?"
    rf"(?:(?:\\pm|±|\+/-|plus or minus) ?(?:1|one)|{_ONE} ?(?:or|and|/) ?{_ONE}"
    rf"|\\\{{ ?{_ONE}, ?{_ONE} ?\\\}})(?![\w/]|\.\d)"
)
"""In a sentence with its maths spelt out."""
A_SITUATION = re.compile(
    r"(?:on|at|with|under|in|inside|outside|near|for) (?!other words|general|particular|example"
    r"|this|instance|short|fact|respect|terms|any|all|every|a bit|a little|some)[^§¶,:]+[,:]"
    r"|after (?!some|a |simpl|rearr|expand)"
    r"|[^¶]*\b(?:is|are) [^§¶]+, (?:and )?(?:so|hence|therefore)\b"
)
"""At the start of a sentence: a place or a reason, in words alone."""
A_PREMISE = words(r"assum\w+|suppos\w+|shares?|(?:the same|equal|identical)(?! (?:way|as|to))")
"""In a sentence with no maths, it may tie any of the symbols of the next display."""
A_REASON = words(
    r"(?:if|when|whenever|provided|as long as|because|since|where(?![^,;¶]*§))"
    r" (?!we |you |one )[^,;¶]+"
)
"""A clause that may say why the display of its sentence holds."""
CALLS_FALSE = words(
    r"mistakes?|mistaken(?:ly)?|fallacy|misconception|erroneous(?:ly)?|incorrect(?:ly)?|wrongly"
    r"|tempt(?:ing|ed)|(?:is|are) (?:false|wrong)|not (?:true|the case)|(?:not|n't) hold"
)

ABBREVIATIONS = re.compile(
    r"\b(?:i\. ?i\. ?d|i\. ?e|e\. ?g|w\. ?r\. ?t|s\. ?t|r\. ?v|p\. ?s\. ?d|[pc]\. ?[dm]\. ?f"
    r"|cf|eqs?|eqn|fig|sec|resp|vs|thm|def|approx|et al)\."
)
GOES_ON = words(r"^(?:then|in (?:this|that) case|this (?:gives|yields)|we (?:then|get|obtain))")
"""A sentence that starts so is still under the "if" of the one before."""
STARTS_AFRESH = words(
    r"(?:^|(?<=[,;] )|(?<=^but )|(?<=^now ))(?:otherwise|conversely|in general|more generally)"
    r"|general case|no longer|(?:drop|relax|remov|without)\w* (?:\w+ ){0,2}assumptions?"
    r"|instead(?! of)|case \w{1,3}(?=:|$)|(?:other|second|remaining|opposite) case"
    r"|(?:left|negative|other) (?:half|branch)|having (?:dealt with|settled|handled)"
    r"|(?:is|are|be|for) (?:negative|dependent|correlated|singular|asymmetric|indefinite)"
)
SUPPOSES = words(r"suppos\w+|assum\w+|consider|take|case")
ADDS = words(r"also|further(?:more)?|moreover|in addition|additionally")
NEXT_CASE = words(r"now|next|finally|second(?:ly)?|alternatively|(?:let|suppose|assume) now")
UNDECIDED = words(r"only if|iff|only when|equivalent|(?:exactly|precisely) when|either")
STATEMENT_HEADS = {
    "theorem", "lemma", "proposition", "corollary", "claim", "conjecture", "definition", "example",
    "exercise", "exercises", "problem", "problems", "question", "proof", "solution", "remark",
}  # fmt: skip
THEOREMS = {"theorem", "lemma", "proposition", "corollary", "claim", "conjecture"}
EXERCISES = {"exercise", "exercises", "problem", "problems", "question"}
PROOFS = {"proof", "solution"}

DETERMINERS = {
    "a", "an", "the", "some", "any", "all", "every", "each", "two", "three", "both", "its", "their",
    "our", "this", "these", "another", "also", "given", "known", "unknown", "fixed",
}  # fmt: skip
FREEING = {"any", "all", "every", "arbitrary", "general"}
PREPOSITIONS = {
    "of", "for", "in", "on", "to", "from", "by", "at", "between", "over", "under", "about", "into",
    "as", "than", "with", "without", "wrt", "across", "along", "around", "through", "via",
}  # fmt: skip
LINKS = {
    "and", "or", "is", "are", "be", "that", "which", "whose", "where", "if", "when", "then", "so",
    "we", "let", "suppose", "assume", "consider", "take", "fix", "since", "because", "such", "here",
    "now", "thus", "hence", "but", "ie", "denote", "denotes", "has", "have", "there", "using",
    "following", "satisfying", "having", "gives", "yields", "respectively",
}  # fmt: skip
CHANGES = {"change", "difference", "ratio", "log", "logarithm", "derivative", "gradient"}
"""In "the change in the probability x", x may be the change."""
NOT_ASSERTED = {
    "assumption", "condition", "constraint", "inequality", "equation", "requirement", "statement",
    "set", "line", "plane", "hyperplane", "point", "rule", "choice", "solution", "result",
}  # fmt: skip
"""A relation that one of these names is only spoken of."""
SAYS_NOTHING = words(
    r"(?:taken|measured|observed|recorded|collected)(?![^,]*(?:\b(?:to|as|from|so|such|that)\b|§))"
)
"""After "is" or "are", these tell how the data came about, and nothing of their values."""
CONSTRAINS = words(
    r"(?:ortho|eigen|normali|standardi|cent(?:er|re)|minimi|maximi|optimal|commut|satisf|depend"
    r"|project|symmetr|invers|transpos|triangular|diagonal|uncorrelated|independent|stochastic"
    r"|residual|estimat|solution|solve|gradient|derivative|hessian|jacobian|decompos|factori|equal"
    r"|positive|negative|binary|one-hot|indicator|probabilit|sorted|ordered|increas|decreas|bound"
    r"|perpendicular|parallel|multiple|span|null|prediction|fitted|weighted|defined|chosen)[\w-]*"
    r"|unit|sums?|means?|averages?|zeros?|ones|rank|roots?|norm|length|product|same|such|hat"
)
"""Of a name whose shape is declared, words that are not read tie it only with one of these."""
HEDGES = {
    "not", "non", "no", "never", "almost", "nearly", "approximately", "asymptotically", "usually",
    "often", "typically", "possibly", "generally", "mostly", "rarely", "skew", "anti", "cross",
    "log", "negative", "semi", "conditionally", "pairwise", "linearly", "locally", "piecewise",
    "row", "block", "complex", "neither", "inverse", "partially", "necessarily",
}  # fmt: skip
"""With one of these, a phrase may not mean what its other words do."""

ADJECTIVES = {
    "real": "", "real-valued": "", "arbitrary": "", "general": "", "strictly": "", "mutually": "",
    "continuous": "", "discrete": "", "smooth": "", "differentiable": "", "column": "",
    "random": "random", "constant": "constant", "deterministic": "constant",
    "nonrandom": "constant", "scalar": "scalar", "square": "square", "positive": "positive",
    "nonnegative": "nonnegative", "nonzero": "nonzero", "symmetric": "square symmetric",
    "positive-definite": "square definite", "positive-semidefinite": "square semidefinite",
    "invertible": "invertible", "nonsingular": "square invertible",
    "idempotent": "square idempotent", "orthogonal": "orthogonal unread",
    "diagonal": "diagonal unread", "independent": "independent", "iid": "random iid",
    "elementwise": "entrywise", "element-wise": "entrywise",
}  # fmt: skip
NOUNS = {
    "number": "scalar", "real": "scalar", "scalar": "scalar", "constant": "constant",
    "integer": "scalar whole", "variable": "", "value": "", "parameter": "", "quantity": "",
    "term": "", "point": "", "coefficient": "", "observation": "", "measurement": "",
    "reading": "", "data": "", "sample": "", "input": "", "feature": "", "target": "",
    "element": "", "entry": "", "vector": "vector", "matrix": "matrix",
    "function": "function", "activation function": "function entrywise",
    "nonlinearity": "function entrywise", "density": "density", "density function": "density",
    "mass function": "density", "pdf": "density", "pmf": "density",
    "random variable": "random scalar", "probability": "probability",
    "standard deviation": "scalar positive", "identity matrix": "",
    "covariance matrix": "matrix square semidefinite",
    "operator": "matrix unread", "quaternion": "matrix unread",
    "precision matrix": "matrix square definite",
}  # fmt: skip
"""With `ADJECTIVES`, what each says of a name. `unread` is for what says more than is kept."""
SPELLINGS = {
    r"\bnon[- ](?=negative|zero|singular|random)": "non",
    r"\bpositive[- ]semi[- ]?definite|\bpsd\b": "positive-semidefinite",
    r"\bpositive definite": "positive-definite",
    r"\bindependent(?:ly)?,? (?:and )?identically distributed": "iid",
    r"\bmatrices\b": "matrixs",
    r"\b(densit|probabilit|quantit|entr)ies\b": r"\1ys",
    r"(?<=\bthe )independent(?= variable)": "explanatory",
    r"\brv(s?)\b": r"random variable\1",
}
"""One spelling for each phrase, and every plural in s."""
