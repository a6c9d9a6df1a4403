"""What the page says of the names to which custom gives a meaning. A custom yields to it."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import pairwise

from derivations.checker.reading.prose import lexicon
from derivations.checker.reading.prose.phrases import words
from derivations.checker.reading.prose.sentences import Sentence
from derivations.readers.latex import vocabulary as v
from derivations.readers.latex.names import Base, Name, name_of, names_in
from derivations.readers.latex.nodes import Run, is_grouping, spell, split, walk
from derivations.readers.latex.prescan import DATA, Custom, Prescan, Scanned
from derivations.readers.latex.syntax import parse_text
from derivations.readers.latex.ties import Tie, outside_scripts
from derivations.readers.latex.tokens import Unread

_NEAR, _LONGEST, _MOST_NAMES = 120, 200, 12
_BEFORE = re.compile(
    r"\b(?:the|an?|its|their|our) (?:(?!(?:and|of|to|is|are) )[\w'-]+ ){1,3}(?:is )?$"
)
_AFTER = re.compile(
    r",? (?:which )?(?:(?:is|be|denotes?|for) (?=the |an? |its |our )|(?=of |the ))"
    r"(?:(?! and §| then | we | where )[^,;:¶])*"
)
_FILLER = "a an the its their our of all for on from to and is be denote which that in any some "
_ALL_VALUES = lexicon.vocabulary(
    _FILLER
    + """set space alphabet domain support range value outcome possible take can may sample input
    output label class feature parameter state latent hidden variable random finite discrete
    countable continuous entire whole observation data measurable real distribution density
    category symbol instance target response action vocabulary"""
)
_A_WHOLE = words(r"values in|spaces?|alphabet|domain|support|classes|labels|outcomes|states")
_A_PART = words(r"part|subset|first|some|observed|(?:data|samples?|observations)(?! space)")
_ANY_FUNCTION = lexicon.vocabulary(
    _FILLER
    + """function map mapping transformation transform smooth differentiable continuous arbitrary
    link cdf cumulative distribution quantile inverse real real-valued variable random"""
)
_INVERTIBLE = words(
    r"invertible|bijecti\w+|one-to-one|strictly \w+|monoton\w+|diffeomorphism|(?:its|the) inverse"
)
_OF_CHANCE = re.compile(
    r"probabilit|chance|measure|law|distribut|dens|mass|p[dm]f|prior|posterior|likelihood|polic"
    r"|model|marginal|joint|conditional|evidence|proposal|[ed][ne]coder|gaussian|normal|mixture"
)
_AN_ENTROPY = lexicon.vocabulary(
    _FILLER + "entropy shannon differential conditional joint marginal random variable distribution"
)
_AN_ENTRY = lexicon.ORDINARY | lexicon.LAWS | {"training", "coordinate", "pixel", "unit", "layer"}
_OF_ANOTHER_MATRIX = words(r"inverse|transpose|cofactors?|minors?")
_HAS_A_LAW = re.compile(
    r" (?:(?:has|have|with) (?:the )?(?:density|law|distribution) (?=§)"
    r"|(?:(?:is|be) )?(?:drawn |sampled )?from (?=§|the (?:proposal|other|test)))"
)
_OF_DENSITIES: dict[Custom, re.Pattern[str]] = {
    "kernel": words(
        r"transitions?|proposals?|propos\w+|mov\w+|going from|jump\w*|markov kernel|kernel of"
    ),
    "model": words(
        r"encoders?|decoders?|classifiers?|networks?|generators?|discriminators?|translat\w+"
        r"|approximat\w+|separate(?:ly)?|trained|learn(?:ed|t)|empirical|channel"
    ),
    "zeros": words(r"uniform(?:ly)?|truncated|vanish\w*|(?:is|are|be) zero|part of the support"),
    "improper": words(r"flat|improper|un-?normali[sz]ed"),
}
_A_STATISTIC = words(r"(?:(?:mini-?)?batch|sample|empirical) (?:mean|variance|standard deviation)")
_A_MOVING_SUPPORT = re.compile(r"(?:\\\w+\{)?(?:U|Unif\w*|Pareto)\}? ?[(\[].*[a-z]")
_A_DISCRETE_LAW = re.compile(r"(?:\\\w+\{)?(?:Ber|Bin|Poi|Geo|Cat)")
_FOLDS = re.compile(r"\^\{?[24]|\\(?:max|min|sin|cos|lfloor|lvert)|\||cases|ReLU|sign")
"""A formula with one of these may take a value twice."""
_OWN_CLAUSE = re.compile(r"[;:¶]|(?:,| and| while| where| then) (?=(?:let )?§)|, (?:and|we) ")
_DENIES = words(r"not|no|never|\w+n't|independent|constant|fixed|free of|frozen|wrt|respect")
_REFERS_BACK = re.compile(r"(?:it|its|their|they)\b")


def note_glosses(found: Prescan, sentences: Sequence[Sentence]) -> None:
    before: list[Run] = []
    for sentence in sentences:
        runs = {at: _parsed(inline.text) for at, inline in sentence.maths.items()}
        heads = {at: name for at, run in runs.items() if run and (name := name_of(run[0]))}
        for run in runs.values():
            found.ties.note(run)
        for at, name in heads.items():
            found.departures.update(_departures(sentence, at, name, runs[at]))
            if len(runs[at]) == 1 and _A_STATISTIC.search(_gloss(sentence.text, at)):
                found.said_to_vary.setdefault(name.base, set()).add(DATA)
        is_a_sequel = _REFERS_BACK.match(sentence.text) is not None
        for run, letter in _named_together(sentence.text, runs, before if is_a_sequel else []):
            if name := name_of(run[0]):
                found.ties.add(name, [Tie(letter, "words")])
        before = [runs[at] for at in heads]
    for chain in found.chains:
        found.departures.update(_by_a_formula(chain))
        found.renamed.update(_other_means(chain))


def _clauses(text: str) -> Iterator[tuple[int, int]]:
    ends = [0, *(said.end() for said in _OWN_CLAUSE.finditer(text)), len(text)]
    return pairwise(ends)


def _named_together(
    text: str, runs: Mapping[int, Run], before: Sequence[Run]
) -> Iterator[tuple[Run, str]]:
    """A function and a letter in one clause, as in "the kernel k(x, y) with bandwidth h"."""
    for start, end in _clauses(text) if runs else ():
        own = [run for at, run in runs.items() if start <= at < end and 0 < len(run) <= 2]
        if len(own) > _MOST_NAMES or _DENIES.search(text, start, end):
            continue
        letters = {x.base.text for run in own if len(run) == 1 and (x := name_of(run[0]))}
        for run in (*own, *before[:_MOST_NAMES]):
            shown = {name.base.text for name in names_in(run)}
            if len(run) == 1 or is_grouping(run[1]):
                yield from ((run, letter) for letter in letters - shown)


def _parsed(latex: str) -> Run:
    """Up to its first relation, if the whole cannot be parsed."""
    for part in (latex, re.split(r"=|\\(?:in|sim|subset|subseteq|propto)\b", latex)[0]):
        with suppress(Unread):
            return parse_text(part) if len(part) < _LONGEST else ()
    return ()


def _gloss(text: str, at: int) -> str:
    """What the maths at that place is called."""
    before, after = _BEFORE.search(text, max(at - _NEAR, 0), at), _AFTER.match(text, at + 1)
    return f"{before[0] if before else ''}§{after[0] if after else ''}"


def _departures(sentence: Sentence, at: int, name: Name, run: Run) -> Iterator[tuple[Custom, str]]:
    text, letter = sentence.text, name.base.text
    gloss = _gloss(text, at)
    if _may_be_all_values(name):
        latex = sentence.maths[at].text
        is_narrowed = "subset" in latex or ("=" in latex and not _A_WHOLE.search(text))
        is_narrowed |= bool(_A_PART.search(gloss))
        clause = next(text[start:end] for start, end in _clauses(text) if start <= at < end)
        is_narrowed |= " only " in clause
        if len(run) == 1 and not _A_WHOLE.search(clause):
            is_narrowed |= bool(lexicon.other_words(clause, lexicon.ORDINARY | _ALL_VALUES))
        if is_narrowed or lexicon.other_words(gloss, _ALL_VALUES):
            yield "all values", str(name)
    is_alone = len(run) == 1 or (len(run) == 2 and is_grouping(run[1]))
    if is_alone and lexicon.other_words(gloss, _ANY_FUNCTION) and not _INVERTIBLE.search(text):
        yield "inverse", letter
    if letter in v.DENSITIES:
        yield from ((custom, letter) for custom, said in _OF_DENSITIES.items() if said.search(text))
        if is_alone and not _OF_CHANCE.search(text) and lexicon.other_words(gloss, _ALL_VALUES):
            yield "events", letter
            yield "improper", letter
    if letter in ("H", "h") and "entropy" in gloss and lexicon.other_words(gloss, _AN_ENTROPY):
        yield "entropy", letter
    if len(run) == 1 and name.script("_") and not name.base.is_capital:
        if _OF_ANOTHER_MATRIX.search(gloss) or lexicon.other_words(gloss, _AN_ENTRY):
            yield "entries", letter
    if len(run) == 1 and name.base.is_capital and (said := _HAS_A_LAW.match(text, at + 1)):
        law = sentence.maths.get(said.end())
        if not (law and law.text.lstrip()[:1] in "pP"):
            yield "law", letter


def _may_be_all_values(name: Name) -> bool:
    is_curly = name.base.marks == (r"\mathcal",)
    return not name.scripts and (is_curly or name.base == Base(r"\Theta"))


def _by_a_formula(chain: Scanned) -> Iterator[tuple[Custom, str]]:
    left = chain.sides[0]
    name = name_of(left[0]) if left and chain.signs else None
    if name is None or left[2:] or (left[1:] and not is_grouping(left[1])):
        return
    texts = {node.text for run in walk(chain.sides[1]) for node in run}
    if chain.signs[0] in ("=", ":="):
        if _may_be_all_values(name) and not texts.isdisjoint((":", "|", r"\mid", r"\setminus")):
            yield "all values", str(name)
        is_doubtful = spell(name.script("^") or ()) == "-1" or _FOLDS.search(spell(chain.sides[1]))
        if left[1:] and len(left[1].arguments[0]) == 1 and is_doubtful:
            yield "inverse", name.base.text
    if chain.signs[0] == r"\sim" and _A_DISCRETE_LAW.match(spell(chain.sides[1])):
        yield "inverse", "F"
    if chain.signs[0] == r"\sim" and _A_MOVING_SUPPORT.match(spell(chain.sides[1])):
        yield from (("zeros", letter) for letter in v.DENSITIES)
    if chain.signs[0] == r"\propto" and left[1:] and texts.isdisjoint(("e", r"\exp", "(")):
        if name.base.text in v.DENSITIES and not split(left[1].arguments[0], "|", r"\mid")[1:]:
            yield "improper", name.base.text


def _other_means(chain: Scanned) -> Iterator[Base]:
    """The x̄ that an update moves, or that weights fix, as Σ wᵢ(xᵢ − x̄) = 0 does."""
    if len(chain.sides) != 2:
        return
    sides = [outside_scripts(side) for side in chain.sides]
    barred = [[name for name in side if r"\bar" in name.base.marks] for side in sides]
    if chain.signs == (r"\leftarrow",):
        yield from (name.base for name in barred[0])
    elif chain.signs == ("=",) and len(means := [*barred[0], *barred[1]]) == 1:
        own, other = sides if barred[0] else sides[::-1]
        names, letter = [*own, *other], means[0].base.text
        members = {name.base.text for name in names if name.script("_")}
        is_weighted = len(members) == 2 and letter in members
        is_apart = not other or sum(name.base.text == letter for name in own) == 1
        is_linear = not any(
            node.script("^") and node.text != r"\sum"
            for side in chain.sides
            for run in walk(side)
            for node in run
        )
        is_whole = all(name.script("_") or name == means[0] for name in names)
        if is_weighted and is_apart and is_linear and is_whole:
            yield means[0].base
