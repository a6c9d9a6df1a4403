"""Whether the words say more of a name than was understood, so that it may be no constant.

There are too many ways to say that one thing varies with another. So the tables here list the
harmless ways to mention a name, and any other mention stops the guess that it is constant. For
what is constant by convention, such as a parameter, the mention must also speak of change.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise, permutations

from derivations.checker.context import EACH, Mentions
from derivations.checker.reading.prose import phrases
from derivations.checker.reading.prose.descriptions import Description, descriptions
from derivations.checker.reading.prose.formulas import InlineFormula, sides
from derivations.checker.reading.prose.phrases import words
from derivations.checker.reading.prose.sentences import Sentence
from derivations.readers.latex.definitions import head_of
from derivations.readers.latex.names import Name, name_of, names_in
from derivations.readers.latex.nodes import spell
from derivations.readers.latex.scope import NameScope

_NEAR = 160
_DETERMINERS = {"a", "an", "the", "its", "their", "our", "my", "your", "his", "her", "this", "each"}
_FIXED = words(
    r"constants?|(?<!-)fixed(?! point)|known|deterministic|nonrandom|true|hyperparameters?"
)
_FREE_OF = re.compile(
    r",? (?:which |that )?(?:(?:does|do) ?(?:not|n't) (?:depend|vary|change|involve)"
    r"|(?:is|are) (?:independent|free) of|(?:is|are) not (?:random|a function)"
    r"|(?:(?:is|are|stays?|remains?|as|held|kept|just|only|still|an?) )*(?:constant|fixed)\b)"
)
_GIVEN = words(
    r"(?:parameter|weight|coefficient|intercept|slope|penalty|strength|multiplier|rate"
    r"|input|label|target|feature|observation|measurement|predictor|covariate|example)s?"
    r"|bias(?:es)?|data|design|observed|measured|given"
)
_WORKING = words(
    r"(?:pull|tak|factor|mov|bring|substitut|multiply|divid|add|subtract|cancell?|isolat|eliminat"
    r"|collect|differentiat|integrat|expand|insert|plugg?|replac|find|contain|involv)"
    r"(?:e|es|s|ing)?(?: out| in)? $|(?:and|or|of|to|for|in|on|at|over|wrt|from|since|if|where"
    r"|(?:multiply|divid|scal|shift)\w* (?:\w+ ){0,3}by|let|because|that|when|here|with|then) $"
)
_INTRODUCED = re.compile(
    r"(?:^|[,:;] ?|\b(?:let|consider|take|given|for|and|with|of|to|by|if|where|since|that) )"
    r"(?:(?:an?|the|any|some|two|all|every|each) )?(?:(?!an? |the )[\w§'-]+ ){0,5}$"
)
_ATTRIBUTE = re.compile(r"\b(?:with|has|have|having) (?:(?:[\w'-]+ ){1,5}§,? )*(?:[\w'-]+ ){1,5}$")
_GOES_ON = re.compile(
    r",? (?:which|that|whose|an?|\w+ed)\b| the "
    r"|, (?:the|its|our)(?: (?!is |are )[\w§'-]+)+ ?(?:,|$)"
)
_IS_MADE = re.compile(
    r",? (?:which |that )?(?:is|are|was|were|being|gets?) (?:\w+ly |itself |then |also )?"
    r"(?!estimated by)"
    r"(?!(?:denot|call|us|distribut|defin|observ|measur|add|fix|multipli|compar|treat)ed)"
    r"(?:\w+ed|made|chosen|built|found|set|fit|learnt) (?:from|to|by|with|using|on|after|so)\b"
)
_PARTS = words(
    r"multivariate|(?:vector|array|jacobian|hessian)s?|coordinates|components|dimensions"
    r"|[\w§]+-dimensional|pixels|images|embeddings?|in the plane|features of|displacements"
)
_SAID_AFTER = re.compile(
    r",? (?:for|both|each|all|is|are|be|denotes?) "
    r"((?:§ by §|(?!(?:of|in|on|to|by|and|with) )[\w'-]+ ?){1,4})"
)
_A_MATRIX = words(
    r"matrixs?|(?:jacobian|hessian|rotation|projector|tensor|quaternion|hamiltonian|generator)s?"
    r"|§ by §"
)
_A_SIZE = re.compile(r" ?\w+ ?\\times ?\w+ ?")
_OF_ALL = re.compile(r"\b(?:all|both|each|are|be) (?:of (?:size|shape) )?$")
_A_SPREAD = words(r"covariances?|precisions?")
_PICKED = words(
    r"(?:larg|small|high|low|near|clos|bigg|great|lat|earli)est|best|worst|most|winn(?:er|ing)"
    r"|argm[ai][xn]|(?:max|min)im\w+|chosen|select\w*|pick\w*|random(?:ly)?(?! variable| vector)"
    r"|stop\w*|until|first time"
)
_CALCULUS = re.compile(r"\\(?:partial|nabla|int|sum|frac\{d)")
_ENDS = re.compile(r" ?(?:$|[,;:()¶]|(?:and|then|we|so|gives|yields|out|outside)\b)")
_PLURAL = re.compile(r"-\w| (?:[\w-]+ ){0,2}(?!is\b|has\b)(?:[\w-]+s|people)\b")
_BEFORE_A_COUNT = words(r"(?:\w+(?:[^s]s|ing|ed)|the|of|with|for|from|over|all|are|have|and) $")
_HOW_MANY = words(r"number of (?:[\w-]+ ){1,4}§|§ (?:is|be|denotes) the (?:\w+ )?number of")
_REFERS_BACK = re.compile(
    r"(?:but |and )?(?:it|its|they|their|both|together|the (?:two|three|latter|former|second))\b"
    r"(?! (?:follows|is easy|terms?|sides?|steps?))"
)
_EACH = words(r"each|every|per|different")
_BEST = words(r"best|optimal|nearest|closest|(?:the|an|its|our) (?:\w+ )?(?:estimate|statistic)")
_PLAIN_NOUN = words(r"(?:matrix|vector|number|scalar)s?$")
_SHARED = words(r"same|common|shared")
_DENIED = re.compile(r"(?:\b(?:not|no longer|never|cannot)|n't) [^,;:§]*$")
_GLOSS = re.compile(r" ?[:|–—] ([a-z][\w'-]*(?: (?!of |that |which )[\w'-]+){0,3})")
_GOVERNS = re.compile(
    r",? (?:which |that )?(?:control|govern|set|determine|tell|trade|balance|regulate|specifie"
    r"|penali[sz]e|scale(?!s? with))s?\b"
)
_SMALL_WORDS = "|".join(sorted(phrases.PREPOSITIONS | phrases.LINKS))
_ACTS = re.compile(rf" (?!(?:represents?|{_SMALL_WORDS})\b)[a-z]+\b(?<!ing)")
_IS_SO = re.compile(
    r" (?:is|are) (?!(?:an?|the|its|our|unknown|small|large|\w+ed)\b)[a-z]+"
    r" (?:in|on|at|for|when|during)\b"
)
_OWNED = re.compile(r"\b(?:of|to|for|in|on|by|is|are) (?:[\w'-]+ ){0,3}$")
_A_SETTING = words(r"an? (?:very |too )?(?:large|small|big|high|low)(?:r|er|ger)? $")
_COUNTED = re.compile(r" (?:are|be) § (?:(?:real|positive) )*(?:numbers|scalars|constants) ?$")
_DEPENDS_ON = re.compile(r"§,? (?:which |that )?depend(?:s|ing) (?:only )?on $")
_AS_A_VARIABLE = re.compile(
    r"\b(?:(?:function|independent|free) of|over|respect to|wrt|depend\w* on|involv\w+|contain\w*"
    r"|(?:constant|terms|factors) in)(?: both)?(?: §,?| and)* $"
)
_CHANGE = words(
    r"(?:var(?:y|ie)|chang|(?:in|de)creas|grow|decay|anneal|revis|adapt|adjust|fluctuat|drift|evolv"
    r"|tun(?:e|ing(?! parameter| constant))|recomput|depend)\w*|ra?is(?:es?|ing)|own"
    r"|linear in|differs?|unequal|uncertain|randomly|at random|after seeing"
)
_RELATED = words(
    r"one and the same|the same (?:\w+ )?(?:as|number|thing|variable)"
    r"|(?:add|sum)\w* (?:up )?to (?:one|1|zero|0|§|a)"
    r"|add up|complement\w*|tied|coupled|linked|locked|twice|half|reciprocal|opposite|in proportion"
    r"|constrain\w+|must|identical|(?:is|are) equal|each other|one another|cop(?:y|ies)|alias\w*"
)
_A_LAW = words(
    r"distribut\w+|densitys?|law|sampled?|drawn?|policy|(?:thermal|ensemble) average|normal"
    r"|gaussian|poisson|bernoulli|binomial|exponential|uniform"
    r"|(?:mean|variance|deviation|probability) §"
    r"|§ (?:is|be|denotes?) (?:the|its|their) (?:\w+ )?"
    r"(?:mean|variance|deviation|expectation|expected value|median|probability)"
)
_OF_A_VARIABLE = re.compile(r"random (?:variable|vector)s?(?:(?! and | let | for )[^,;:¶])* \w+ $")
_A_MOMENT = re.compile(r"E\}?\s*(?:\\left)?[\[(]")
_RANGE = re.compile(r"[<>]|\\[lg]eq?(?![a-z])|\\in *(?:\\left)?[(\[]")
_TUPLE = re.compile(r"\([^()=]*,[^()=]*\)")
_PLANNED = (
    r"(?:(?:independent|training|data|iid|bernoulli) )*"
    r"(?:observation|sample|point|example|trial|term|measurement|variable|feature|dimension|row"
    r"|column|parameter|group|class|subject|draw|summand|component|predictor|category)e?s?"
)
_COUNTS = re.compile(
    rf"§,? (?:(?:is|be|denotes|for) )?the (?:\w+ )?(?:number|count) of "
    rf"(?!{_PLANNED} ?(?:$|[,;:¶(]|and |in (?:the|our) (?:sample|data|model)))|§ counts"
    rf"|(?:number|count) of (?!{_PLANNED},? (?:is )?§)(?:[\w-]+,? ){{1,6}}§"
)
_IN_APPOSITION = re.compile(r"\b(?:the|its|their|her|his|our|what) (?:[\w'-]+ ){0,3}[\w'-]+, $")
_STANDS_FOR = re.compile(
    r"§,? (?:\w+ ){0,2}?(?:for|by|with|as|of|to|equals?|denotes?|be|is|means|abbreviates) §|§ §"
)
_AN_OPERATION = re.compile(r"[-+/^]|\\(?:frac|sqrt|log|ln|exp|sin|cos|tan)|^\w ?[a-z]$")
_ARITHMETIC = words(r"(?:multipl|divid|scal|shift|add|subtract|compar|product|sum|ratio)\w*")
_PARAMETER_LETTERS, _COUNT_LETTERS = {*"abcgkmnpN"}, {*"dkmnpDKMNT"}


class MentionLog:
    """What has been said of each name so far, and in the sentence after the display in hand."""

    def __init__(self, scope: NameScope, sentences: Sequence[Sentence]) -> None:
        self._scope = scope
        self._waiting = list(zip(sentences, [*sentences[1:], None], strict=False))[::-1]
        self._said: dict[str, tuple[int, Mentions]] = {}

    def at(self, number: int) -> dict[str, Mentions]:
        """By the key of each name, for the block with this number."""
        is_after = False
        while self._waiting and not is_after:
            sentence, following = self._waiting[-1]
            is_after = sentence.first > number
            if is_after and (sentence.first > number + 1 or not _looks_back(sentence)):
                break
            self._waiting.pop()
            for name, new in _mentions(sentence, following):
                self._add(self._scope.key(name), sentence.section, new)
        return {key: said for key, (_, said) in self._said.items()}

    def _add(self, key: str, section: int, new: Mentions) -> None:
        if new != Mentions():
            last, old = self._said.get(key, (section, Mentions()))
            # A name that is described again under a new heading may be another.
            old = old if last == section else Mentions(is_given=old.is_given)
            new = replace(new, unread_under=section) if new.unread else new
            self._said[key] = section, old.then(new)


def _looks_back(sentence: Sentence) -> bool:
    return not sentence.displays and not sentence.follows_a_heading


def _is_about_the_last(sentence: Sentence) -> bool:
    text = sentence.text
    is_unnamed = not (sentence.maths or sentence.displays or sentence.is_new_paragraph)
    return bool(_REFERS_BACK.match(text) or (is_unnamed and _RELATED.search(text)))


def _mentions(sentence: Sentence, following: Sentence | None) -> Iterator[tuple[Name, Mentions]]:
    found, text = list(descriptions(sentence)), sentence.text
    goes_on = following and not sentence.displays and _is_about_the_last(following)
    sequel = following.text if following and goes_on else ""
    formulas = {at: InlineFormula(inline.text) for at, inline in sentence.maths.items()}
    letters = {t.text for each in formulas.values() for t in each.tokens if t.kind == "LETTER"}
    yield from _stand_ins(sentence, formulas)
    yield from _beside_a_size(sentence, formulas)
    for phrase, predicate in zip(found[::2], found[1::2], strict=True):
        first, last = predicate.subjects[0], predicate.subjects[-1]
        before, after = text[max(first - _NEAR, 0) : first], text[last + 1 : last + _NEAR]
        mention = _Mention(phrase, predicate, before, after, sequel[:_NEAR], letters)
        for at in predicate.subjects:
            formula, line = formulas[at], sentence.maths[at].position().line
            yield from _in_an_equation(formula, line)
            if _A_LAW.search(text) and not _A_MOMENT.search(formula.latex):
                yield from ((name, Mentions(of_a_law=line)) for name in _all_names(formula))
            is_tuple = _TUPLE.fullmatch(formula.latex.strip()) is not None
            is_of_one = len(formula.mentioned) == 1 and not formula.has_relation
            for name in formula.mentioned if is_tuple or is_of_one else formula.subjects:
                yield name, mention.said_of(name, line, formula.latex)


def _beside_a_size(
    sentence: Sentence, formulas: Mapping[int, InlineFormula]
) -> Iterator[tuple[Name, Mentions]]:
    """The names before "all 2 × 2" or "are 3 × 3 arrays"."""
    for at, formula in formulas.items():
        if _A_SIZE.fullmatch(formula.latex) and _OF_ALL.search(sentence.text, 0, at):
            said = Mentions(is_a_matrix=sentence.maths[at].position().line)
            names = (name for k, each in formulas.items() if k < at for name in each.subjects)
            yield from ((name, said) for name in names)


def _stand_ins(
    sentence: Sentence, formulas: Mapping[int, InlineFormula]
) -> Iterator[tuple[Name, Mentions]]:
    """A lone name that a few words join to a formula without it: "substitute u for x²"."""
    text = sentence.text
    for first, second in pairwise(formulas):
        if not _STANDS_FOR.fullmatch(text, first, second + 1):
            continue
        if _ARITHMETIC.search(text[max(first - _NEAR, 0) : first].rpartition(",")[2]):
            continue
        for lone, other in permutations((formulas[first], formulas[second])):
            is_a_formula = _AN_OPERATION.search(other.latex) and not other.has_relation
            if is_a_formula and len(lone.subjects) == 1 and not lone.has_relation:
                letters = {name.base.text for name in other.mentioned}
                if lone.subjects[0].base.text not in letters:
                    line = sentence.maths[first].position().line
                    tied = frozenset((letter, line) for letter in letters)
                    yield lone.subjects[0], Mentions(equations=tied)


@dataclass
class _Mention:
    """The words round a name, or round a list of names."""

    phrase: Description
    predicate: Description
    before: str
    after: str
    sequel: str
    """The next sentence, if it starts with "it" or "they"."""
    letters: set[str]
    """Those of all the maths in the sentence."""

    @cached_property
    def called(self) -> str:
        gloss = _GLOSS.match(self.after)
        return " ".join(
            [*self.phrase.words, *self.predicate.words, *(gloss.groups() if gloss else ())]
        )

    def said_of(self, name: Name, line: int, latex: str) -> Mentions:
        if self._is_depended_on():
            ties = frozenset((letter, line) for letter in self.letters)
            return Mentions(equations=ties, varied=line)
        is_count = self._is_a_count(name)
        is_idle = is_count or "=" in latex or self._is_idle(name)
        is_described = not is_count and bool(self.called or not is_idle)
        around = f"{self.before}§{self.after} {self.sequel}"
        is_changing = bool(_CHANGE.search(around) or _BEST.search(self.called))
        is_idle |= not is_changing and self._is_a_coefficient(name)
        is_subject = bool(_ACTS.match(self.after)) and not _OWNED.search(self.before)
        is_subject &= not _A_SETTING.search(self.before)
        is_subject |= bool(_IS_SO.match(self.after) or _RELATED.search(around.partition("¶")[0]))
        beside = {*self.letters, *([EACH] if _EACH.search(around) else [])}
        is_own = not is_idle and not _SHARED.search(self.called)
        near = f"{self.before.rpartition('§')[2]}§{self.after.partition('§')[0]}"
        # A range is given for a parameter, as in "r > 0".
        is_given = _GIVEN.search(self.called) or _HOW_MANY.search(near) or _RANGE.search(latex)
        return Mentions(
            unread=None if is_idle else line,
            acts=line if is_subject and not is_idle else None,
            changes=line if is_changing and (not is_idle or "own" in self.phrase.words) else None,
            beside=frozenset((letter, line) for letter in beside if is_own),
            made=line if _IS_MADE.match(self.after) else None,
            has_parts=line if is_described and _PARTS.search(around) else None,
            is_a_matrix=line if self._is_a_matrix(name) else None,
            picked=line if not is_idle and _PICKED.search(around.partition("¶")[0]) else None,
            counted=line if _COUNTS.search(near) else None,
            of_a_law=line if _OF_A_VARIABLE.search(self.before) else None,
            is_fixed=self._is_fixed(),
            is_given=bool(is_given),
            varied=line if _AS_A_VARIABLE.search(self.before) else None,
        )

    def _is_a_matrix(self, name: Name) -> bool:
        said = _SAID_AFTER.match(self.after)
        nouns = [*self.phrase.words[-1:], *(said.groups() if said else ())]
        is_a_spread = name.base.is_capital and any(map(_A_SPREAD.search, nouns))
        return is_a_spread or any(map(_A_MATRIX.search, nouns))

    def _is_depended_on(self) -> bool:
        """The λ of "t depends on λ", which ties it to the letters of the sentence and no others."""
        goes_on = self.sequel or "§" in self.after or _GOES_ON.match(self.after)
        is_last = not goes_on and not _CHANGE.search(self.after)
        return is_last and bool(_DEPENDS_ON.search(self.before))

    def _is_fixed(self) -> bool:
        is_called = _FIXED.search(self.called) and not phrases.HEDGES & {*self.called.split()}
        return bool(is_called or _FREE_OF.match(self.after)) and not _DENIED.search(self.before)

    def _is_a_coefficient(self, name: Name) -> bool:
        """As "a matrix A" and "the number c", whatever is done with them."""
        is_plain = bool(_PLAIN_NOUN.search(" ".join(self.phrase.words)))
        return is_plain and name.base.text in "abcABC" and not _IS_MADE.match(self.after)

    def _is_a_count(self, name: Name) -> bool:
        """The N of "from N people", and not the p of "the pressure p drops"."""
        if name.base.text not in _COUNT_LETTERS or not _PLURAL.match(self.after):
            return False
        if _CHANGE.match(self.after, 1):
            return False
        is_object = bool(self.phrase.words) and name.base.text != "p"
        is_object &= not _DETERMINERS & {*self.phrase.words}
        return is_object or bool(_BEFORE_A_COUNT.search(self.before)) or name.base.text == "n"

    def _is_idle(self, name: Name) -> bool:
        """Whether the words on both sides of it are understood, or only do algebra with it."""
        before, after, predicate = self.before, self.after, self.predicate
        if self.sequel and self.called:
            return False
        if predicate.of is not None or _GOVERNS.match(after) or _COUNTED.match(after):
            return True
        if _GOES_ON.match(after) or _GLOSS.match(after):
            return False
        if _IN_APPOSITION.search(before) and after.startswith(","):
            return False
        is_understood = "unread" not in predicate.said
        if _WORKING.search(before):
            return is_understood or bool(_ENDS.match(after))
        if not (_ENDS.match(after) or (predicate.words and is_understood)):
            return False
        is_usual = name.base.text in _PARAMETER_LETTERS or name.base.text[0] == "\\"
        if is_usual and _ATTRIBUTE.search(before):
            return True
        return "unread" not in self.phrase.said and bool(_INTRODUCED.search(before))


def _all_names(formula: InlineFormula) -> set[Name]:
    """With those in scripts, as the θ of q_θ."""
    scripts = (script for name in formula.mentioned for _, script in name.scripts)
    return formula.mentioned.union(*map(names_in, scripts))


def _in_an_equation(formula: InlineFormula, line: int) -> Iterator[tuple[Name, Mentions]]:
    """As `x^2 + y^2 = 1`, which makes each letter a function of the others."""
    for chain in formula.chains:
        if [sign.text for sign in chain.signs] in ([r"\to"], [r"\leftarrow"], [r"\mapsto"]):
            for lone, other in permutations(sides(chain)):
                if len(lone) == 1 and (name := name_of(lone[0])) and not lone[0].script("^"):
                    used = names_in(other) if _AN_OPERATION.search(spell(other)) else []
                    yield name, Mentions(equations=frozenset((x.base.text, line) for x in used))
        if [sign.text for sign in chain.signs] == ["="] and not _CALCULUS.search(formula.latex):
            left, right = sides(chain)
            if any(node.kind == "SIGN" for node in left[1:]) or not (left[1:] and names_in(right)):
                names = [*names_in(left), *names_in(right)] if head_of(left) is None else []
                letters = frozenset((name.base.text, line) for name in names)
                yield from (
                    (part, Mentions(equations=letters))
                    for name in names
                    for part, _ in name.readings()
                )
