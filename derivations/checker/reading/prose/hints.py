"""What words hint at without stating it: a dependence, another algebra, or a limit on values.

A hint proves nothing. It only keeps the reader from a guess that the page speaks against.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence

from derivations.checker.reading.prose import lexicon, phrases
from derivations.checker.reading.prose.descriptions import descriptions
from derivations.checker.reading.prose.formulas import InlineFormula
from derivations.checker.reading.prose.sentences import Sentence
from derivations.checker.reading.steps import ParsedDisplay
from derivations.readers.latex.names import Base, Name
from derivations.readers.latex.prescan import ANY_VARIABLE, CHANCE, DATA, Custom, Prescan, Topic

_FURTHEST_SUBJECT = 70
_LEAD_IN = 3
"""How many sentences before that of a display may lead to it."""
_CONVENTIONS: set[Topic] = {"degrees", "logarithms to a base", "row vectors"}
"""These are seldom meant for one section alone."""
_SOURCES = {"random": {CHANCE}, "everything": {ANY_VARIABLE}}
_PAIR_OR_SQUARE = re.compile(r"\([^()]*,[^()]*\)|\w\^2")
_AGAINST: dict[Custom, re.Pattern[str]] = {
    "sigmoid": phrases.words(r"tanh|hyperbolic|relus?|gelu|rectifi\w+|softplus|probit|arbitrary"),
    "entrywise": phrases.words(r"soft-?max|layer ?norm\w*"),
    "divisor": phrases.words(r"biased|uncorrected|(?:mean|average) squared?"),
    "rows": phrases.words(r"columns (?:of|are)|(?:as|its|the|with|has) columns|\w+ column of"),
    "inverse": phrases.words(r"discrete|(?:generali[sz]ed |pseudo-?|left |right )inverse|preimage"),
}
_CUSTOMARY: dict[Custom, tuple[str, str]] = {
    "sigmoid": (r"\\sigma ?(?:\(|\\left\(|:)", r".*(?:sigmoid|logistic (?!process))"),
    "divisor": (r"s(?:\^2)?_", r"(?:unbiased |usual )?(?:sample|variance|covariance|standard)"),
    "cdf": (r"F_", r"(?:marginal |probability )?(?:cumulative|cdf|distribution)"),
    "density": (r"[fp]_", r"(?:marginal |joint )?(?:probability|density|mass|p[dm]f|distribution)"),
    "entropy": (r"[Hh](?:$|\()", r"(?:shannon |differential |conditional |joint )*entropy"),
    "inverse": (r"\w\^\{-1\}", r".*(?:inverse|quantile)"),
}
"""How a name is written, and what the words may call it if it is to keep its convention."""
_IS_CALLED = re.compile(
    r"(?P<name>§) (?:(?:is|be|denotes?) )?(?:the|an?) (?P<noun>(?:[\w§'-]+ ?){1,5})"
)
_NOUN_BEFORE = re.compile(
    r"\b(?:the|an?|its|their|with) (?:(?!(?:the|an?|of|and|from|to|is|are|by) )[\w-]+ ){1,3}$"
)
_NOUN_AFTER = re.compile(
    r"(?:(?:,| and) §)*,? (?:(?:is|are|be|denotes?|stands for|for) (?=the|an? |its|their)"
    r"|(?=of |over |the ))"
    r"(?:(?!, | and (?!§(?! is| be))| then | we | is | be )[^;:¶])*"
)
_SAYS_MEAN = phrases.words(r"(?:sample|arithmetic|empirical) (?:mean|average)s?|constants?")
_A_MEAN_OF_THEM = re.compile(r"(?:mean|average)(?: of (?:all )?(?:the|these|our) \w+s| (?!of)\w+)$")
_OF_A_MEAN = lexicon.vocabulary("""
a an the its their our these all of over for with and is are be denote stand sample
arithmetic empirical usual mean average value data observation point entry entrys
measurement vector respectively corresponding overall grand number variable constant fixed
scalar
""")
_DIVISOR = re.compile(r"(?:divisor|denominator|(?:divid|normali[sz])\w+ by) (?:is |of )?§")


def note_hints(found: Prescan, sentences: Sequence[Sentence], headings: Sequence[str]) -> None:
    lasting: set[Topic] = set()
    for sentence in sentences:
        heading = headings[sentence.section]
        own = {topic for _, topic in phrases.TOPICS.found_in(sentence.text)}
        # A heading on matrices leaves the scalars under it as they are.
        own |= {topic for _, topic in phrases.TOPICS.found_in(heading)} - {"matrices"}
        if phrases.A_CONVENTION.search(f"{heading}, {sentence.text}"):
            lasting |= own - {"matrices"}
        lasting |= own & _CONVENTIONS
        topics = found.topics.setdefault(sentence.section, set())
        topics |= own | lasting
        if sentence.displays and not sentence.maths and "matrixs" in sentence.text:
            topics.add("unnamed matrices")
        found.renamed.update(_renamed(sentence), _other_means(sentence))
        found.departures.update(_departures(sentence))
        for name, sources in _dependences(sentence) if sentence.maths else ():
            found.said_to_vary.setdefault(name.base, set()).update(sources)


def _renamed(sentence: Sentence) -> Iterator[Base]:
    """The letters that it calls something other than what they usually are."""
    is_strange = bool(lexicon.other_words(sentence.text, lexicon.ORDINARY))
    for inline in sentence.maths.values() if is_strange else ():
        for name in InlineFormula(inline.text).subjects if "=" not in inline.text else ():
            usual = phrases.USUAL_MEANINGS.get(name.base.text)
            is_alone = name.base.text == r"\delta" or not name.scripts
            if usual and is_alone and not usual.search(sentence.text):
                yield name.base
    for said in (each for form in phrases.CALLED for each in form.finditer(sentence.text)):
        noun, inline = said["noun"], sentence.maths[said.start("name")]
        is_before = said.start("noun") < said.start("name")
        if is_before and not (phrases.PREPOSITIONS | phrases.LINKS).isdisjoint(noun.split()):
            continue
        for name in InlineFormula(inline.text).subjects:
            base, usual = name.base, phrases.USUAL_MEANINGS.get(name.base.text)
            if base.text == r"\sigma":
                is_renamed = not name.script("^") and bool(phrases.MAY_BE_NEGATIVE.search(noun))
            else:
                is_renamed = usual is not None and not usual.search(noun) and not name.script("^")
            if is_renamed and (not name.scripts or base.text not in ("I", "e", r"\pi")):
                yield base


def _other_means(sentence: Sentence) -> Iterator[Base]:
    """Each x̄ that it calls anything but the mean of all the xᵢ."""
    text, maths = sentence.text, sentence.maths
    for at in (at for at, inline in maths.items() if phrases.A_MEAN.match(inline.text.strip())):
        names = InlineFormula(maths[at].text).subjects
        before, after = _NOUN_BEFORE.search(text, 0, at), _NOUN_AFTER.match(text, at + 1)
        start, end = before.start() if before else at, after.end() if after else at + 1
        called = _A_MEAN_OF_THEM.sub("mean", text[start:end])
        letters = {name.base.text.lower() for name in names}
        others = (maths[k].text for k in maths if start <= k < end and k != at)
        letters |= {m.base.text.lower() for each in maths.values() for m in _barred(each.text)}
        is_of_all = all(_is_all_of(each, letters) for each in others)
        is_usual = is_of_all and not lexicon.other_words(called, _OF_A_MEAN)
        if "mean" not in called and lexicon.other_words(text, lexicon.ORDINARY):
            is_usual &= bool(_SAYS_MEAN.search(text))
        if not is_usual and "=" not in maths[at].text:
            yield from (name.base for name in names if r"\bar" in name.base.marks)


def _barred(latex: str) -> list[Name]:
    return [name for name in InlineFormula(latex).mentioned if r"\bar" in name.base.marks]


def _is_all_of(latex: str, letters: set[str]) -> bool:
    """As `x`, `x_1, ..., x_n`, `n` and another mean are, and `n - 1` is not."""
    is_shifted = bool(re.search(r"[-+<>]|\\ne", latex))
    shown = {name.base.text.lower() for name in InlineFormula(latex).mentioned}
    is_a_count = len(shown) == 1 and shown <= {*"nm"}
    return not is_shifted and bool(shown & letters or is_a_count or phrases.A_MEAN.match(latex))


def _departures(sentence: Sentence) -> Iterator[tuple[Custom, str]]:
    """As in "σ is the ReLU", "s² has the divisor n" and "X is drawn from q"."""
    text, maths = sentence.text, sentence.maths
    customs = [custom for custom, against in _AGAINST.items() if against.search(text)]
    if any("-" not in maths[said.end() - 1].text for said in _DIVISOR.finditer(text)):
        customs.append("divisor")
    is_of_a_spread = any(re.match(_CUSTOMARY["divisor"][0], each.text) for each in maths.values())
    if is_of_a_spread and lexicon.other_words(text, lexicon.ORDINARY | {"divisor"}):
        customs.append("divisor")
    if any(re.search(r"(?<![a-z\\])[qQ]", each.text) for each in maths.values()):
        customs.append("law")
    for inline in maths.values() if customs else ():
        for name in InlineFormula(inline.text).mentioned:
            yield from ((custom, name.base.text) for custom in customs)
    if any(each.text.lstrip().startswith(r"\sigma") for each in maths.values()):
        if phrases.A_VARIANT.search(text):
            yield "sigmoid", r"\sigma"
    for said in _IS_CALLED.finditer(text):
        written = maths[said.start("name")].text.strip()
        for custom, (form, noun) in _CUSTOMARY.items():
            if re.match(form, written) and not re.match(noun, said["noun"]):
                yield custom, re.split(r"(?<=\w)[\W_]", written)[0]


def _dependences(sentence: Sentence) -> Iterator[tuple[Name, set[str]]]:
    """Each name that is said to vary, with the letters of what it varies with."""
    text = sentence.text
    for found, kind in phrases.DEPENDENCES.found_in(text):
        start, end = found.span()
        stop = phrases.ENDS_A_CLAUSE.search(text, end)
        last = stop.start() if stop else len(text)
        objects = [
            name
            for at, inline in sentence.maths.items()
            if end <= at < last
            for name in InlineFormula(inline.text).mentioned
        ]
        places = [at for at in sentence.maths if start - _FURTHEST_SUBJECT < at < start]
        if kind in _SOURCES:
            places = [at for at in sentence.maths if start <= at < end]
        if not places or phrases.DETACHES.search(text, places[-1], start):
            continue
        if kind == "statistic":
            # The mean of the xᵢ is made of them, and the mean of a variable x is not.
            objects = [name for name in objects if name.scripts]
        sources = {name.base.text for name in objects}
        if kind in _SOURCES:
            sources = set(_SOURCES[kind])
        elif kind == "function" and not sources and phrases.THE_PARAMETERS.search(text, end, last):
            sources = {ANY_VARIABLE}
        elif phrases.THE_DATA.match(text, end + 1):
            sources.add(DATA)
        for at in places if kind == "random" else places[-1:]:
            formula = InlineFormula(inline := sentence.maths[at].text)
            is_whole = kind in _SOURCES and _PAIR_OR_SQUARE.fullmatch(inline)
            for name in formula.mentioned if is_whole else formula.subjects:
                yield name, sources


def hedge(sentences: Sequence[Sentence], formulas: Mapping[int, ParsedDisplay]) -> None:
    """Mark the displays that the words call false, or limit to values that they do not name."""
    in_force: set[str] = set()
    near: list[Sentence] = []
    for sentence in sentences:
        if near and near[-1].section != sentence.section:
            in_force, near = set(), []
        near = [sentence] if near and near[-1].displays else [*near[-_LEAD_IN:], sentence]
        in_force.update(kind for _, kind in phrases.LIMITS.found_in(sentence.text))
        if any(phrases.A_FINITE_RING.search(each.text) for each in sentence.maths.values()):
            in_force.add("arithmetic")
        for number in filter(formulas.__contains__, sentence.displays.values()):
            formula = formulas[number]
            is_hedged = (
                "arithmetic" in in_force
                or ("means" in in_force and phrases.A_MEAN.search(formula.display.text))
                or phrases.CALLS_FALSE.search(sentence.text)
                or (len(formula.steps) == 1 and _has_an_unread_reason(sentence))
                or any(phrases.LIMITS_NEARBY.search(each.text) for each in near[-2:])
                or any(map(_allows_two_values, near))
            )
            if any(phrases.A_PREMISE.search(each.text) for each in near if not each.maths):
                formula.context.cues |= {"situated"}
            for step in formula.steps if is_hedged else ():
                step.chain.is_hedged = True
            for step in formula.steps if phrases.SOME_ARGUMENTS.search(sentence.text) else ():
                step.chain.is_limited |= bool(step.head and step.head.bracket)


def _allows_two_values(sentence: Sentence) -> bool:
    """As "the labels are ±1" does, which any symbol of the display may stand for."""
    spelt = "".join(
        sentence.maths[at].text if at in sentence.maths else each
        for at, each in enumerate(sentence.text)
    )
    return bool(phrases.TWO_VALUES.search(spelt))


def _has_an_unread_reason(sentence: Sentence) -> bool:
    """As "when they are uncorrelated" and "because Q is a rotation", and not "if x > 0"."""
    for clause in phrases.A_REASON.finditer(sentence.text):
        places = {at for at in sentence.maths if clause.start() < at < clause.end()}
        if not places or any(
            each.is_predicate and "unread" in each.said and each.subjects[0] in places
            for each in descriptions(sentence)
        ):
            return True
    return False
