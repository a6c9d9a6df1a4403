"""The words so far that no verdict may ignore: those outside the lexicon, and those that turn."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from derivations.checker.context import ANYTHING, SUPPOSED, Cautions, Caveat
from derivations.checker.reading.prose import lexicon, phrases
from derivations.checker.reading.prose.formulas import InlineFormula
from derivations.checker.reading.prose.notation import in_a_heading, own_meanings
from derivations.checker.reading.prose.phrases import first_match, words
from derivations.checker.reading.prose.sentences import Sentence
from derivations.checker.reading.prose.waivers import waivers_at

_KEPT, _NEAR, _LEAD_IN = 6, 120, 3
_TURNS = words(
    r"no longer|anymore|in (?:practice|reality|truth)|real(?:istic|[- ](?:data|world|life))"
    r"|(?:not|never|\w+n't) (?:\w+ )?(?:hold|true|apply|so|the case|valid|available|met|satisfied)"
    r"|fail\w*|violat\w+|break\w*|broken|destroy\w*|lost|loses?|abandon\w*|untrue|ceases?"
    r"|forget|withdraw\w*|relax\w*|lift(?:s|ed|ing)?|giv\w+ (?:this |that |it )?up"
    r"|(?:another|different|new|other|second|alternative) (?:\w+ )?"
    r"(?:model|setting|case|law|distribution|design|scheme|experiment|situation|data ?set|sample)s?"
    r"|(?:turn|mov)\w* (?:on )?to (?:the|an?) (?:\w+ ){1,2}(?:case|setting|model)"
    r"|truncat\w+|clip\w*|censor\w*|without replacement|discard\w*|keep(?:ing)? only"
)
"""After one of these, nothing that was supposed or drawn from it is sure to hold."""
_CONTRASTS = words(
    r"but|however|yet|(?:al)?though|whereas|unlike|instead|actually|really|unfortunately|alas"
    r"|nevertheless|(?:in|by) contrast|contrary|other hand|false|wrong|restrict\w*"
    r"|(?:this|that|it|which|they) (?:\w+ )?(?:not|never)|conditional(?:ly)? (?:up)?on"
    r"|condition(?:ed|ing)? on"
    r"|(?:now|next) (?:let|suppose|assume|make|take) (?:that )?(?:the[my]?|both)"
    r"|(?:any|every|all|arbitrary|general|other|remaining) (?:\w+ ){0,2}"
    r"(?:distribution|law|matrix|variable|vector|number|value|case)s?(?! (?:of )?§)"
)
"""The same, for what the prose supposed."""
_OPPOSITES = phrases.Phrases[str](
    {
        r"correlat\w+|dependen(?:t|ce)|paired|clustered|linked|coupled": r"independent|Cov|\bI\b",
        r"biased|offset|systematic\w*": r"\\mathbb\{E\}",
        r"asymmetric|non-?symmetric|directed": "symmetric|definite",
        r"un-?normali[sz]ed|raw": r"\\sum|\\lVert",
        r"singular|collinear|rank-deficient|indefinite": "invertible|definite",
        r"negative|signed": r"[<>]|\\[lg]e",
    }
)
"""Each with a pattern for the hypotheses that it speaks against."""
_OF_CHANCE = r"\\sim|independent|iid|\\mathbb\{E\}|Var|Cov"
_ACTS = re.compile(
    r"\b(?:now|next|later|then we|we then|from here|henceforth|them|they|their"
    r"|it(?! is| follows))\b"
    r"|^(?:we )?(?!th(?:is|ese|at) )[a-z]+(?<!s)(?<!ing) (?:the|each|every|all|both|an?|our|one) "
)
_OF_A_FORMULA = words(
    r"(?:side|term|equation|expression|formula|sum|integral|step|line|result|notation|exponent"
    r"|numerator|denominator|bracket|factor|derivative|proof|definition|rule|theorem|assumption)s?"
    r"|(?:this|that|these|particular|addition|words|fact|short|total|summary|turn|example)(?=,)"
    r"|matrix form|this case|that case"
)
"""Words with one of these tell of the working, and not of what it is about."""
_FRONTED = re.compile(
    r"\W*(?:(?:and|so|then|now) )?((?:on|at|in|for|over|within|inside|outside|near|before) "
    r"[^§,:]+),"
)
_LIMITS = re.compile(
    r"\W*(?:(?:and|so|then|now) )?((?:if|when|whenever|provided|unless|as long as|on|at|near|inside"
    r"|outside|within|below|plus|for(?! (?:all|any|every|each|some|example|instance|\w+ity"
    r"|convenience|this|that)\b)) (?!we )(?:§|\w+(?: \w+)?))"
)
_AN_EQUATION = re.compile(r"(\w+ (?:where|satisfies)|§ with)\W*$")
_ANOTHER_CASE = words(r"general|without|beyond|when|case|non-?\w+|unequal|relaxing")
_GIVEN = re.compile(
    r"\b(?:given|knowing|among|once|after|under|posterior|conditional|updated|predictive"
    r"|averaging over|unconditional(?:ly)?|overall|transformed|true|event"
    r"|expectations? with respect)\b"
    r"(?! (?:by|as|in|above|some|a|(?:the|these|this) (?:eq|assum)))"
)
_NAMING = re.compile(
    r"(?:(?<=§ )(?:be|is|are|denotes?) |\b)(?:the|an?|our|two|three)(?: (?!\w+ed\b)[a-z'-]+){1,7}?"
    r"(?= ?(?:§|[,;:]|$| and | with | that | which ))"
)
_NO_PLAIN_NOUN = words(r"integers?|whole|die|dice|coins?|discrete|mixture|textbooks?|beginners?")
_A_NUMBER = re.compile(r"(?<![\w(§-])\d|\b(?:half|otherwise|values|with probability)\b")
_REGRESSORS = re.compile(r"independent variable.*\b(?:dependent|regress|predict|response|model)")
_SUPPOSER = re.compile(r"^(.*?)\b(?:assum|suppos|pretend|imagin|believ|think)")
_CLAUSE_BREAK = re.compile(
    r"[,;]|(?<=¶)| (?=(?:and|while|where|with) (?:the|all|both|each|every) )"
)
_WORKS = re.compile(
    r"[ ,]*(?:which|\w+ly,? \w+ing|(?:by |twice-)?"
    r"(?:apply|us|tak|plugg|substitut|integrat|differentiat|expand)ing) "
)
_A_LABEL = re.compile(
    r" ?(?:(?:and|so|then|hence|thus) )?(?:the|its|their|our)"
    r"(?: (?!is |are |in |for |after |under )[\w§'-]+){1,6}"
    r" (?:is|are|equals|becomes|reads)(?: then| therefore)?[ :¶]*"
)
_IS_OF_A_NAME = re.compile(r" ?(?:(?!by |and )[\w'-]+ ){0,4}§")
_BEFORE_A_NAME = re.compile(r"(?:(?:§,? |[\w'-]+ )){1,5}$")
_AFTER_A_NAME = re.compile(r"§(?:[^,;:¶]|, (?=§|which|a |an |the |\w+ed ))*")
_A_FORMULA = re.compile(r"([pq])\(\\?\w+\) ?= ?(?! ?0\W*$)(?:[^()|]|\b[pq]\(\\?\w+\))+$")
_IN_OTHER_WORDS = words(r"as a function of|probability that|true (?:law|distribution|density)")

_RIVALS = words(
    r"ridge|lasso|elastic|logistic|probit|sigmoid|tanh|relu|softplus|huber|hinge|absolute|half"
    r"|quantile|median|mode|map|robust|weighted|generali[sz]ed|regulari[sz]ed|penali[sz]ed"
)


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
        said = " ".join(map(_unless_a_label, _CLAUSE_BREAK.split(lead_in)))
        said = "" if _WORKS.match(said) else said
        strange = [*lexicon.other_words(said, lexicon.ORDINARY | lexicon.LAWS), _elsewhere(lead_in)]
        heading = self._headings[own.section]
        unplain = now.unplain or first_match(phrases.CONSTRAINS, heading)
        for after in sentences[self._next : self._next + 1]:
            if not after.displays and not after.follows_a_heading:
                unplain = unplain or _unplain(after)
                now = replace(now, signs={**now.signs, **dict(own_meanings(after))})
        return replace(
            now,
            sentence=self._next - 1,
            lead_in=lead_in,
            waivers=waivers_at(sentences, self._next - 1),
            unnamed=self._unnamed(block),
            unplain=unplain,
            is_wordy=now.is_wordy or bool(_first_other(heading, lexicon.GENERIC)),
            rivals=frozenset(_RIVALS.findall(heading)),
            case=_elsewhere(lead_in),
            limit=_limit(lead_in, own.text[end + 1 :]),
            situation=first_match(_GIVEN, lead_in),
            strange=(*filter(None, strange),),
        )

    def _unnamed(self, block: int) -> str:
        """The clauses since the last display that show no name, or none before their verb."""
        recent = self._sentences[max(self._next - _LEAD_IN, 0) : self._next]
        texts = (each.text for each in recent if each.block_after(len(each.text)) >= block)
        clauses = _CLAUSE_BREAK.split(", ".join(texts).rpartition("¶")[0].rpartition("¶")[2])
        return ", ".join(each for each in clauses if not _IS_OF_A_NAME.match(each))

    def _take(self, sentence: Sentence) -> None:
        now, text, number = self._now, sentence.text, self._next
        of_names, turns = dict(now.of_names), dict(now.turns)
        for letter, said in _said_of_names(sentence):
            of_names[letter] = (*of_names.get(letter, ())[-_KEPT:], Caveat(number, said))
        found = [(said[0], about) for said, about in _OPPOSITES.found_in(text)]
        found += [(first_match(_TURNS, text), ANYTHING), (first_match(_CONTRASTS, text), SUPPOSED)]
        found += _actions(sentence)
        signs = {**now.signs, **dict(own_meanings(sentence))}
        heading = self._headings[sentence.section]
        if sentence.follows_a_heading or not number:
            signs.update(in_a_heading(heading))
        if sentence.follows_a_heading:
            found += [(said[0], about) for said, about in _OPPOSITES.found_in(heading)]
            found += [(first_match(_ANOTHER_CASE, heading), SUPPOSED)]
            found += [(word, r"\\sim") for word in heading.split() if word in lexicon.LAWS]
        if law := next((word for word in text.split() if word in lexicon.LAWS), ""):
            found += (
                [(law, r"\\sim")]
                if not any(r"\sim" in x.text for x in sentence.maths.values())
                else []
            )
        turns.update((about, Caveat(number, (word,))) for word, about in found if word)
        self._now = Cautions(
            unplain=now.unplain or _unplain(sentence),
            is_wordy=now.is_wordy or bool(lexicon.other_words(text, lexicon.GENERIC)),
            turns=turns,
            of_names=of_names,
            signs=signs,
        )


def _actions(sentence: Sentence) -> Iterator[tuple[str, str]]:
    """A word of "now sort them" or "add a constant", with what it may take back."""
    text = sentence.text.partition("¶")[0]
    if "§" in text:
        return
    other = _first_other(text, lexicon.ORDINARY | lexicon.LAWS)
    if not sentence.displays:
        # Any story, such as "only the tall are admitted", may change a law.
        yield other, _OF_CHANCE
        if not _OF_A_FORMULA.search(text):
            yield "".join(lexicon.own_words(text, lexicon.CHANGING)[:1]), SUPPOSED
    if _ACTS.search(text):
        yield other, SUPPOSED


def _elsewhere(lead_in: str) -> str:
    """The start of "For the remaining values," or "In the second,"."""
    said = _FRONTED.match(lead_in)
    return said[1] if said and not _OF_A_FORMULA.search(said[0]) else ""


def _limit(lead_in: str, trail: str) -> str:
    found = _LIMITS.match(lead_in) or _LIMITS.match(trail) or _AN_EQUATION.search(lead_in)
    return found[1].replace("§", "…") if found else ""


def _said_of_names(sentence: Sentence) -> Iterator[tuple[str, tuple[str, ...]]]:
    """The words that are not ordinary, in the phrase round each name that stands by itself."""
    text = sentence.text
    for at, inline in sentence.maths.items():
        if given := _A_FORMULA.match(inline.text):
            yield given[1], (given[0],)
        formula = InlineFormula(inline.text)
        names = [formula.function] if formula.function else formula.subjects
        if names and not formula.has_relation:
            before = _BEFORE_A_NAME.search(text, max(at - _NEAR, 0), at)
            after = _AFTER_A_NAME.match(text, at)
            phrase = f"{before[0] if before else ''}{after[0] if after else ''}"
            others = lexicon.other_words(phrase, lexicon.ORDINARY)
            if others := [*others, *_IN_OTHER_WORDS.findall(phrase)]:
                yield from ((name.base.text, tuple(others)) for name in names)


def _unplain(sentence: Sentence) -> str:
    """The first word that may say something of values, in a clause that shows no name."""
    clauses = _CLAUSE_BREAK.split(sentence.text)
    bare = (_unless_a_label(each) for each in clauses if "§" not in each)
    return _first_other(" ".join(bare), lexicon.PLAIN)


def _unless_a_label(clause: str) -> str:
    """As "the peak of its density is ¶", which only says what the display is about."""
    is_limiting = phrases.CONSTRAINS.search(clause) or lexicon.LAWS & {*clause.split()}
    return "" if _A_LABEL.fullmatch(clause) and not is_limiting else clause


def _first_other(text: str, known: frozenset[str]) -> str:
    return "".join(lexicon.other_words(text, known)[:1])


def qualifier(sentence: Sentence, *, is_a_law: bool) -> str:
    """A word that may qualify what its own sentence supposes. What a thing is called does not."""
    text = sentence.text.partition("¶")[0]
    known = lexicon.ORDINARY | lexicon.LAWS
    supposer = _SUPPOSER.match(text)
    return (
        first_match(_TURNS, text)
        or first_match(_CONTRASTS, text)
        or (_first_other(supposer[1].rpartition(",")[2], known) if supposer else "")
        or (first_match(_NO_PLAIN_NOUN, text) or first_match(_A_NUMBER, text) if is_a_law else "")
        or ("independent variable" if _REGRESSORS.search(text) else "")
        or _first_other(_NAMING.sub("", text), known)
    )
