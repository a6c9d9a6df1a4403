"""The names that words alone give a new meaning, so that what was known of them lapses."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence

from derivations.checker.reading.prose import phrases
from derivations.checker.reading.prose.formulas import InlineFormula
from derivations.checker.reading.prose.moods import Clause
from derivations.checker.reading.prose.remarks import Remark
from derivations.checker.reading.prose.sentences import Sentence
from derivations.checker.reading.steps import ParsedDisplay
from derivations.readers.latex.names import Name
from derivations.readers.latex.nodes import PRIME

_OBJECT = r"(?P<object>§|(?:the|our|this) (?:[\w'-]+ ?){1,3}§?)"
_ANEW = [
    re.compile(form.replace("…", _OBJECT))
    for form in (
        r"\b(?:redefin|re-?us|overload|repurpos)\w+ (?:the (?:letter|symbol|name) )?…",
        r"\b(?:re-?(?:comput|calculat|fit|estimat)\w*|(?:comput|calculat|fit)\w*(?= § again)) …",
        r"\b(?:from (?:now|here) on|henceforth|hereafter|this time),? (?:let )?…"
        r" ?(?:is|be|will|denotes|stands|means|includes|has)\b",
        r"… ?(?:now (?:denotes|stands for|means|refers to|includes|contains|has)"
        r"|is (?:now )?(?:redefined|replaced|rescaled)|is now (?:the|an?|measured))\b",
        r"\b(?:books|texts|authors|people|papers|librarys|libraries|others) define …",
    )
]
_ALTERED = [
    re.compile(form.replace("…", _OBJECT))
    for form in (
        r"\b(?:flip|chang|revers|switch)\w* the sign of …",
        r"\b(?:negat|rescal|halv|doubl|modify|regulari[sz]|penali[sz])(?:e|ing)? …",
        r"\b(?:add|put|includ|insert|drop|remov)\w* (?:an?|the|this) [^,;¶]*?"
        r"(?:penalty|term|factor|constant|regulari[sz]er)[^,;¶]*? (?:to|in front of|into|from) …",
        r"\b(?:now|on,?) (?:we )?(?:divide|multiply|scale|average) …",
    )
]
"""These may also lead to a new name, and leave the old one as it was."""
_EXCHANGES = re.compile(
    r"\b(?:swap\w* (?:the|an?|our) [^,§¶]+ for|switch(?:ing)? to an?"
    r"|replac\w+ the [^,§¶]+ (?:by|with) (?:an?|the)|use the [\w -]{1,30} instead)\b"
)
"""Words for a part of the formula that was defined last."""
_NAMED_BY_A_DISPLAY = re.compile(r"\b(?:the|our) ((?:[\w'-]+ ){1,3}?)(?:is|as|be)[a-z :]{0,12}¶")
_SMALL_WORDS = phrases.PREPOSITIONS | phrases.LINKS | phrases.DETERMINERS


def with_revisions(
    said: Sequence[Remark], sentences: Sequence[Sentence], formulas: Mapping[int, ParsedDisplay]
) -> list[Remark]:
    """Each comes just before the other remarks of its sentence."""
    order = {sentence: number for number, sentence in enumerate(sentences)}
    return sorted([*_revisions(sentences, formulas), *said], key=lambda each: order[each.sentence])


def _revisions(
    sentences: Sequence[Sentence], formulas: Mapping[int, ParsedDisplay]
) -> Iterator[Remark]:
    called: dict[str, Name] = {}
    for sentence in sentences:
        for found in _revising(sentence, formulas):
            first, reach = sentence.block_after(found.start()), sentence.reach
            if found.re is _EXCHANGES:
                names = [name for name in [_head(formulas.get(first - 1))] if name]
            elif (at := found.end("object") - 1) in sentence.maths:
                names = _lone_names(sentence, at)
            else:
                names = [called[noun] for noun in _nouns(found["object"]) if noun in called]
            if names:
                clause = Clause("aside", first, reach, reach, sentence.section, looks_back=False)
                line = _line(sentence, formulas.get(first))
                yield Remark(sentence, line, clause, {*names}, subjects=names, said={"revised"})
        called.update(_called(sentence, formulas))


def _revising(sentence: Sentence, formulas: Mapping[int, ParsedDisplay]) -> Iterator[re.Match[str]]:
    for form in (*_ANEW, *_ALTERED, _EXCHANGES):
        for found in form.finditer(sentence.text):
            after = (each.text for at, each in sentence.maths.items() if at > found.start())
            is_named = _head(formulas.get(sentence.block_after(found.start()))) is not None
            if form in _ANEW or not (is_named or any("=" in each for each in after)):
                yield found


def _line(sentence: Sentence, following: ParsedDisplay | None) -> int:
    """Only maths has a place, so words alone are put on the line of the display after them."""
    shown = [*sentence.maths.values(), *([following.display] if following else [])]
    return shown[0].position().line if shown else 0


def _head(formula: ParsedDisplay | None) -> Name | None:
    head = formula.steps[0].head if formula and formula.steps else None
    return head.name if head and ("^", PRIME) not in head.name.scripts else None


def _lone_names(sentence: Sentence, at: int) -> list[Name]:
    formula = InlineFormula(sentence.maths[at].text)
    if formula.has_relation:
        return []
    return [formula.function] if formula.function else [*formula.subjects]


def _nouns(phrase: str) -> list[str]:
    """The words after the article, up to the next small word."""
    found = phrase.split()[1:]
    return found[: next((k for k, word in enumerate(found) if word in _SMALL_WORDS), None)]


def _called(
    sentence: Sentence, formulas: Mapping[int, ParsedDisplay]
) -> Iterator[tuple[str, Name]]:
    """The L of "the loss L" and of "the loss is ¶ L = ...", by the last word of its noun."""
    for said in (each for form in phrases.CALLED for each in form.finditer(sentence.text)):
        for name in InlineFormula(sentence.maths[said.start("name")].text).subjects[:1]:
            yield from ((noun, name) for noun in _nouns(f"the {said['noun']}")[-1:])
    for said in _NAMED_BY_A_DISPLAY.finditer(sentence.text):
        if head := _head(formulas.get(sentence.displays.get(said.end() - 1, -1))):
            yield from ((noun, head) for noun in _nouns(f"the {said[1]}")[-1:])
