"""The words so far that no verdict may ignore: those outside the lexicon, and those that turn."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace

from derivations.checker.context import Aside, Cautions
from derivations.checker.reading.prose import lexicon, phrases
from derivations.checker.reading.prose.descriptions import descriptions
from derivations.checker.reading.prose.formulas import InlineFormula
from derivations.checker.reading.prose.notation import own_meanings
from derivations.checker.reading.prose.phrases import words
from derivations.checker.reading.prose.sentences import Sentence

_KEPT = 6
_TURNS = words(
    r"but|however|yet|(?:al)?though|whereas|unlike|instead|actually|really|unfortunately|alas"
    r"|nevertheless|contrast|contrary|other hand|no longer|anymore|in (?:practice|reality|truth)"
    r"|real(?:istic|[- ](?:data|world|life))|(?:this|that|it|which|they) (?:\w+ )?(?:not|never)"
    r"|\w+n't (?:hold|true|apply)|fail\w*|violat\w+|break\w*|broken|destroy\w*|lost|loses?|abandon\w*"
    r"|forget|withdraw\w*|relax\w*|lift(?:s|ed|ing)?|false|wrong|untrue|ceases?|goodbye"
    r"|(?:another|different|new|other|second|alternative) (?:\w+ )?"
    r"(?:model|setting|case|law|distribution|design|scheme|experiment|situation|data ?set|sample)s?"
    r"|turn(?:s|ing)? to|mov(?:e|ing) on|(?<!un)correlated|(?<!linearly )dependent|biased|asymmetric"
    r"|non-?symmetric|un-?normali[sz]ed|skewed|truncat\w+|clip\w*|censor\w*|without replacement"
    r"|conditional(?:ly)? (?:up)?on|condition(?:ed|ing)? on|discard\w*|keep(?:ing)? only|restrict\w*"
)
_GIVEN = re.compile(r"\b(?:given|knowing|among|once|after)\b(?! (?:by|as|in|above|some|a|the eq))")
_NAMING = re.compile(
    r"(?:(?<=§ )(?:be|is|are|denotes?) |\b)(?:the|an?|our|two|three)(?: (?!\w+ed\b)[a-z'-]+){1,7}?"
    r"(?= ?(?:§|[,;:]|$| and | with | that | which ))"
)
_NO_PLAIN_NOUN = words(r"integers?|whole|die|dice|coins?|discrete|mixture|textbooks?|beginners?")
_A_NUMBER = re.compile(r"(?<![\w(§-])\d|\b(?:half|otherwise|values)\b")
_SUPPOSER = re.compile(r"^(.*?)\b(?:assum|suppos|pretend|imagin|believ|think)")
_A_FORMULA = re.compile(r"([pq])\(\\?\w+\) ?= ?[^()|]+$")
_IN_OTHER_WORDS = words(r"probability that|true (?:law|distribution|density)")


class CautionLog:
    def __init__(self, sentences: Sequence[Sentence], headings: Sequence[str]) -> None:
        self._sentences, self._headings = sentences, headings
        self._numbers = {sentence: number for number, sentence in enumerate(sentences)}
        self._next, self._now = 0, Cautions()

    def number_of(self, sentence: Sentence) -> int:
        return self._numbers[sentence]

    def at(self, block: int) -> Cautions:
        """For the display with this number, up to the end of its sentence."""
        sentences = self._sentences
        while self._next < len(sentences) and sentences[self._next].first <= block:
            self._take(sentences[self._next])
            self._next += 1
        own = sentences[self._next - 1]
        end = next((at for at, number in own.displays.items() if number == block), 0)
        lead_in, now = own.text[:end].rpartition("¶")[2], self._now
        unplain = now.unplain or _first(phrases.CONSTRAINS, self._headings[own.section])
        for after in sentences[self._next : self._next + 1]:
            if not after.displays and not after.follows_a_heading:
                unplain = unplain or _unplain(after)
                now = replace(now, signs={**now.signs, **dict(own_meanings(after))})
        return replace(
            now,
            sentence=self._next - 1,
            lead_in=lead_in,
            unplain=unplain,
            situation=_first(_GIVEN, lead_in) if "§" in lead_in else "",
            strange=tuple(lexicon.other_words(lead_in, lexicon.ORDINARY | lexicon.LAWS)),
        )

    def _take(self, sentence: Sentence) -> None:
        now, text, number = self._now, sentence.text, self._next
        others = lexicon.other_words(text, lexicon.ORDINARY)
        others += [each[0] for each in _IN_OTHER_WORDS.finditer(text)]
        of_names = dict(now.of_names)
        for inline in sentence.maths.values() if others else ():
            for letter in {name.base.text for name in InlineFormula(inline.text).mentioned}:
                kept = [each for each in of_names.get(letter, ()) if each.sentence != number]
                of_names[letter] = (*kept[-_KEPT:], Aside(number, tuple(others)))
        for given in filter(None, (_A_FORMULA.match(each.text) for each in sentence.maths.values())):
            of_names[given[1]] = (*of_names.get(given[1], ()), Aside(number, (given[0],)))
        turn = _first(_TURNS, text)
        self._now = Cautions(
            unplain=now.unplain or _unplain(sentence),
            turn=Aside(number, (turn,)) if turn else now.turn,
            of_names=of_names,
            signs={**now.signs, **dict(own_meanings(sentence))},
        )


def _unplain(sentence: Sentence) -> str:
    """The first word that may say something of values, and is no description that is read."""
    others = lexicon.other_words(sentence.text, lexicon.PLAIN)
    read = (each for each in descriptions(sentence) if others and "unread" not in each.said)
    for word in (word for each in read if each.said - {"free"} for word in each.words):
        if word in others and (word in phrases.ADJECTIVES or word.rstrip("s") in phrases.NOUNS):
            others.remove(word)
    return "".join(others[:1])


def _first(pattern: re.Pattern[str], text: str) -> str:
    found = pattern.search(text)
    return found[0] if found else ""


def _first_other(text: str, known: frozenset[str]) -> str:
    return "".join(lexicon.other_words(text, known)[:1])


def qualifier(sentence: Sentence, *, is_a_law: bool) -> str:
    """A word that may qualify what its own sentence supposes. What a thing is called does not."""
    text = sentence.text.partition("¶")[0]
    known = lexicon.ORDINARY | lexicon.LAWS
    supposer = _SUPPOSER.match(text)
    return (
        _first(_TURNS, text)
        or (_first_other(supposer[1].rpartition(",")[2], known) if supposer else "")
        or (_first(_NO_PLAIN_NOUN, text) or _first(_A_NUMBER, text) if is_a_law else "")
        or _first_other(_NAMING.sub("", text), known)
    )
