"""Words that let in the very cases which conditions leave out: "negative", "singular", "empty"."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

from derivations.checker.context import Waived, Waiver
from derivations.checker.reading.prose.formulas import InlineFormula
from derivations.checker.reading.prose.phrases import Phrases, words
from derivations.checker.reading.prose.sentences import Sentence
from derivations.readers.latex import vocabulary as v

_NAMES = r"§(?:(?:,| and|, and) §){0,5}"
_WHICH = r"(?: (?:is|be) an? [a-z ]{1,20})?, which"
_ARE = rf"{_NAMES}(?:{_WHICH})? (?:is|are|be|(?:may|can|could) (?:also )?be) (?:an? )?"
_ANY = r"(?:any|all|every|each|arbitrary)"
_NUMBER = r"(?:reals?(?: numbers?| values?(?: of)?)?|integers?)"
_NEGATIVE = r"(?:strictly |positive or )?negative"
_NO_ADJECTIVE = (
    r"(?=$|[,;:.]| ?¶| (?:and|or|in|for|when|so|then|we"
    r"|(?:number|real|integer|constant|scalar)s?)\b)"
)
_PHRASES = Phrases[Waived](
    {
        rf"{_ARE}{_NEGATIVE}{_NO_ADJECTIVE}|negative (?:{_NUMBER} |numbers? )?{_NAMES}": "negative",
        rf"{_ARE}{_ANY} (?:non-?zero )?{_NUMBER}|{_ANY} {_NUMBER} {_NAMES}": "any value",
        rf"(?:including|even (?:at|for|when|if)) {_NAMES}": "any value",
        rf"for {_ANY} {_NAMES}(?=,| ¶| we)": "any value",
        r"(?:whatever|regardless of) (?:the|its|their) signs?"
        r"|(?:opposite|either|any|same|like) signs?": "any value",
        rf"{_ANY} (?:square |real |symmetric |§ ){{0,3}}matrix|nilpotent": "singular",
        r"singular(?! val| vec| poi)|rank[- ]deficient|(?:not |non-?)invertible|no inverse"
        r"|(?:zero|vanishing) determinant|determinant (?:is )?zero"
        r"|not (?:of |have )?full (?:\w+ )?rank|rank (?:is )?(?:less|smaller|lower) than"
        r"|(?:pseudo-?|generali[sz]ed )inverse|collinear|linearly dependent": "singular",
        rf"{_ARE}non-?negative integers?|non-?negative integers? {_NAMES}": "zero",
        rf"{_ARE}real(?: numbers?)?(?=$|[,;:.]| ?¶| and)": "no size",
        r"rademacher|spins?|positive or negative": "any value",
        rf"(?:no matter what|whatever) {_NAMES}": "any value",
        r"empty": "empty",
        r"conditionally convergent|converges? (?:only )?conditionally|divergent|diverges?"
        r"|not (?:converge|absolutely|integrable)|(?:infinite|no|no finite) (?:mean|variance)"
        r"|student(?:'s)?(?=[- ](?:t|§)[- ])|pareto|l[eé]vy|fr[eé]chet|zipf|power[- ]law"
        r"|(?:heavy|fat)[- ]tail\w*"
        r"|(?:mean|variance|expectation) (?:of § )?"
        r"(?:is (?:infinite|undefined)|does not exist)": "divergent",
        r"converges?|convergent|(?:iterated|both) (?:\w+ ){1,2}exist": "convergent",
        r"(?:not |non-?|nowhere )(?:smooth|differentiable|continuous)|discontinuous"
        r"|(?:step|sign|cantor|empirical (?:cumulative )?distribution) function|ecdf"
        r"|heaviside|(?:has|have|with) (?:a )?(?:jump|kink|discontinuit(?:y|ie))s?"
        r"|not uniformly": "rough",
    }
)
_FORMULAS: dict[Waived, re.Pattern[str]] = {
    "zero": re.compile(r"[A-Za-z] ?(?:\\geq? ?0|= ?0(?: ?, ?1 ?,.*)?|\\in ?\\mathbb\{N\}_\{?0\}?)"),
    "no size": re.compile(r"[A-Za-z] ?\\in ?\\mathbb ?\{?[ZR]\}?"),
    "negative": re.compile(r"[A-Za-z] ?< ?0"),
}
_INFINITE = re.compile(r"(?:\bE|Var).*= ?[+-]? ?\\infty")
_FOR_ALL = re.compile(
    r"(?:\\forall|for (?:all|any|every)(?: real)?\s*\})(?:\s|\\[,;: ])*((?:\\[a-z]+|[A-Za-z])\b)"
)
_COUNTERS = frozenset([*v.INDEX_LETTERS, "m", "n"])
"""With no word of real numbers, all values of one of these are only those in its range."""
_REACH: dict[Waived, int] = {"negative": 6, "singular": 4, "zero": 6}
"""For how many sentences after its own a kind stands, if not for `_USUAL_REACH`."""
_USUAL_REACH = 2
_DENIED = re.compile(r"\b(?:not|never|no|nor|avoids?|unless|prevents?|\w+n't)(?: \w+){0,3} $")
_A_CASE = words(r"if|when|whenever|unless|otherwise|for (?:any|all|every|each)|even")
_REGULAR = words(r"invertible|non-?singular|(?:positive-)?definite|full(?:-rank)?|independent")
_SAFE_TOTALS = words(r"absolutely|non-?negative|positive|continuous|bounded|tonelli|fubini")


def waivers_at(sentences: Sequence[Sentence], number: int) -> tuple[Waiver, ...]:
    """Those that reach a display in the sentence with this number."""
    found = []
    for age in range(min(number, max(_REACH.values())) + 1):
        sentence = sentences[number - age]
        if sentence.section != sentences[number].section:
            break
        found += [waiver for waiver, reach in _said_in(sentence) if age <= reach]
    return tuple(found)


def waivers_beside(display: str) -> list[Waiver]:
    """Those of a remark in the display itself."""
    letters = (said[1] for said in _FOR_ALL.finditer(display))
    return [
        Waiver("any value", f"for all {x}", frozenset([x])) for x in letters if x not in _COUNTERS
    ]


@lru_cache(maxsize=16)
def _said_in(sentence: Sentence) -> list[tuple[Waiver, int]]:
    """What is said of one case stands only in its own sentence."""
    is_a_case = _A_CASE.search(sentence.text.partition("¶")[0])
    return [
        (each, 0 if is_a_case else _REACH.get(each.kind, _USUAL_REACH) if each.letters else 1)
        for each in _waivers_in(sentence)
    ]


def _waivers_in(sentence: Sentence) -> Iterator[Waiver]:
    text = sentence.text
    for said, kind in _PHRASES.found_in(text):
        if _DENIED.search(text, max(said.start() - 40, 0), said.start()):
            continue
        if kind == "convergent" and _SAFE_TOTALS.search(text):
            continue
        if kind == "singular" and not _is_of_an_inverse(said[0], sentence):
            continue
        own = [x.text for at, x in sentence.maths.items() if said.start() <= at < said.end()]
        letters = _letters([x.text for x in sentence.maths.values()], is_strict=False)
        if own and kind != "singular":
            letters = _letters(own, is_strict=True)
        if said[0].startswith("for "):
            letters -= _COUNTERS
        if letters or not own:
            yield Waiver(kind, said[0].replace("§", "{}").format(*own), letters)
    for inline in sentence.maths.values():
        for kind, pattern in _FORMULAS.items():
            if pattern.fullmatch(inline.text.strip()):
                yield Waiver(kind, inline.text, frozenset(inline.text.strip()[0]))
        if _INFINITE.search(inline.text):
            yield Waiver("divergent", inline.text, _letters([inline.text], is_strict=False))


def _is_of_an_inverse(said: str, sentence: Sentence) -> bool:
    """Not "any matrix of full rank", nor a pseudo-inverse that has a sign of its own."""
    if said.endswith("matrix"):
        return not _REGULAR.search(sentence.text)
    is_another = said.endswith("inverse") and not said.startswith("no ")
    return not is_another or any(x.text.strip().endswith("^{-1}") for x in sentence.maths.values())


def _letters(formulas: Sequence[str], *, is_strict: bool) -> frozenset[str]:
    """Where it `is_strict`, only the names that the words describe."""
    read = map(InlineFormula, formulas)
    names = (x for each in read for x in (is_strict and each.subjects) or each.mentioned)
    return frozenset(name.base.text for name in names)
