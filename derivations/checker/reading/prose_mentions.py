"""Whether the words say more of a name than was understood, so that it may be no constant.

There are too many ways to say that one thing varies with another. So the tables here list the
harmless ways to mention a name, and any other mention stops the guess that it is constant.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from derivations.checker.context import Mentions
from derivations.checker.reading import prose_phrases as phrases
from derivations.checker.reading.prose_descriptions import Description, descriptions
from derivations.checker.reading.prose_formulas import InlineFormula, sides
from derivations.checker.reading.prose_phrases import words
from derivations.checker.reading.prose_sentences import Sentence
from derivations.readers.latex.definitions import head_of
from derivations.readers.latex.names import Name, names_in
from derivations.readers.latex.scope import NameScope

_NEAR = 160
_DETERMINERS = {"a", "an", "the", "its", "their", "our"}
_FIXED = words(
    r"constants?|(?<!-)fixed(?! point)|known|deterministic|nonrandom|same|common|shared|true"
    r"|hyperparameters?"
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
    r"(?:^|[,:;(] ?|\b(?:let|consider|take|given|for|and|with|of|to|by|if|where|since|that) )"
    r"(?:(?:an?|the|any|some|two|all|every|each) )?(?:(?!an? |the )[\w§'-]+ ){0,5}$"
)
_ATTRIBUTE = re.compile(r"\b(?:with|has|have|having) (?:(?:[\w'-]+ ){1,5}§,? )*(?:[\w'-]+ ){1,5}$")
_GOES_ON = re.compile(
    r",? (?:which|that|whose|an?|\w+ed)\b| the "
    r"|, (?:the|its|our)(?: (?!is |are )[\w§'-]+)+ ?(?:,|$)"
)
_IS_MADE = re.compile(
    r",? (?:which |that )?(?:is|are|was|were|gets?) (?:\w+ly |itself |then |also )?"
    r"(?!(?:denot|call|us|distribut|defin|observ|measur|add|fix|multipli|compar|treat)ed)"
    r"(?:\w+ed|made|chosen|built|found|set|fit|learnt) (?:from|to|by|with|using|on|after|so)\b"
)
_PARTS = words(r"multivariate|vectors?|coordinates|components|dimensions|[\w§]+-dimensional")
_CALCULUS = re.compile(r"\\(?:partial|nabla|int|sum|frac\{d)")
_ENDS = re.compile(r" ?(?:$|[,;:()¶]|(?:and|then|we|so|gives|yields|out|outside)\b)")
_PLURAL = re.compile(r"-\w| (?:[\w-]+ ){0,2}(?!is\b|has\b)(?:[\w-]+s|people)\b")
_BEFORE_A_COUNT = words(r"(?:\w+(?:[^s]s|ing|ed)|the|of|with|for|from|over|all|are|have|and) $")
_HOW_MANY = words(r"number of (?:[\w-]+ ){1,4}§|§ (?:is|be|denotes) the (?:\w+ )?number of")
_REFERS_BACK = re.compile(r"(?:but |and )?(?:it|its|they|their|both)\b(?! (?:follows|is easy))")
_EACH = words(r"each|every|own|per|differ\w*|var(?:y|ies|ying)|from (?:one )?(\w+) to \w+")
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
            self._said[key] = section, old.then(new)


def _looks_back(sentence: Sentence) -> bool:
    return not sentence.displays and not sentence.follows_a_heading


def _mentions(sentence: Sentence, following: Sentence | None) -> Iterator[tuple[Name, Mentions]]:
    found, text = list(descriptions(sentence)), sentence.text
    is_taken_up = bool(following and not sentence.displays and _REFERS_BACK.match(following.text))
    for phrase, predicate in zip(found[::2], found[1::2], strict=True):
        first, last = predicate.subjects[0], predicate.subjects[-1]
        before, after = text[max(first - _NEAR, 0) : first], text[last + 1 : last + _NEAR]
        near = f"{before[-50:].rpartition('§')[2]}§{after[:50].partition('§')[0]}"
        called = " ".join([*phrase.words, *predicate.words])
        is_fixed = bool(_FIXED.search(called)) and not phrases.HEDGES & {*called.split()}
        is_fixed |= bool(_FREE_OF.match(after))
        for inline in (sentence.maths[at] for at in predicate.subjects):
            formula, line = InlineFormula(inline.text), inline.position().line
            yield from _in_an_equation(formula, line)
            for name in formula.subjects:
                is_count = _is_a_count(name, phrase, before, after)
                is_idle = is_count or "=" in formula.latex
                is_idle |= not (is_taken_up and called) and _is_idle(
                    name, phrase, predicate, before, after
                )
                is_described = not is_count and bool(called or not is_idle)
                said = Mentions(
                    unread=None if is_idle else line,
                    for_each=line if is_described and _EACH.search(before + after) else None,
                    made=line if _IS_MADE.match(after) else None,
                    has_parts=line if is_described and _PARTS.search(before + after) else None,
                    is_fixed=is_fixed,
                    is_given=bool(_GIVEN.search(called) or _HOW_MANY.search(near)),
                )
                yield name, said


def _in_an_equation(formula: InlineFormula, line: int) -> Iterator[tuple[Name, Mentions]]:
    """As `x^2 + y^2 = 1`, which makes each letter a function of the others."""
    for chain in formula.chains:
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


def _is_a_count(name: Name, phrase: Description, before: str, after: str) -> bool:
    """The N of "from N people", and not the p of "the pressure p drops"."""
    if name.base.text not in _COUNT_LETTERS or not _PLURAL.match(after):
        return False
    is_object = bool(phrase.words) and not _DETERMINERS & {*phrase.words}
    return is_object or bool(_BEFORE_A_COUNT.search(before)) or name.base.text == "n"


def _is_idle(
    name: Name, phrase: Description, predicate: Description, before: str, after: str
) -> bool:
    """Whether the words on both sides of it are understood, or only do algebra with it."""
    if _GOES_ON.match(after):
        return False
    if predicate.of is not None:
        return True
    if _WORKING.search(before):
        return "unread" not in predicate.said or bool(_ENDS.match(after))
    is_ended = bool(_ENDS.match(after)) or bool(predicate.words and "unread" not in predicate.said)
    if _ATTRIBUTE.search(before) and (
        name.base.text in _PARAMETER_LETTERS or name.base.text[0] == "\\"
    ):
        return is_ended
    return is_ended and "unread" not in phrase.said and bool(_INTRODUCED.search(before))
