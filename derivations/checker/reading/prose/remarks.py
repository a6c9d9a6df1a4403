"""Sentences to remarks: each thing that the prose says of some names, with its mood and reach."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from derivations.checker.blocks import Inline
from derivations.checker.reading.prose import lexicon, phrases
from derivations.checker.reading.prose.descriptions import Description, descriptions
from derivations.checker.reading.prose.formulas import InlineFormula, sides
from derivations.checker.reading.prose.moods import Clause, clauses
from derivations.checker.reading.prose.sentences import Sentence
from derivations.checker.reading.steps import ParsedDisplay
from derivations.readers.latex.chain import Chain
from derivations.readers.latex.names import Name, names_in
from derivations.readers.latex.statements import is_plainly_stated
from derivations.readers.latex.syntax import spell

_FOR_ALL = r"(?:,? ?\(?(?:for (?:all |each |every |any )?)?)"
_LIMITED = re.compile(
    r"[ ,(]*(?:or|if|when|whenever|unless|only|at|on|as|provided"
    r"|for(?! (?:the|an?|some \w+ ?\w*) )|for (?:the|an?) (?:first|last|second|other|single)"
    r"|in(?! (?:equation|this|that|general|what|order|terms|each|every|the (?:above|formula))\b)"
    r"|up to|before|after|under|until|near|within|inside|outside|during|among|given|except"
    r"|plus|minus|times|mod(?:ulo)?|divided|multiplied|squared|initially|eventually|\w+ically"
    r"|does|fails|can|may|means|implies|would|(?:is|are) (?:false|not|violated|wrong|dropped))\b"
)
_SOME = phrases.words(r"some|at least|at most|most|exactly one|only one|certain")
_DISTINCT = phrases.words(r"different|distinct|(?:an)?other|off-diagonal|separate|across|between")
_ONE_OF_THEM = re.compile(r"\bfor (?:an?|the|one|this|that) \w|§ (?:be|is) the (?:\w+ )?index")
_A_NUMBER_AT_THE_END = re.compile(r"(?:[=<>]|\\[lgn]eq?) *-?\d+\W*$")
_INTRODUCES = re.compile(r"(?:\blet|\b(?:consider|take|fix) an?(?: [\w§-]+){1,4})(?: §,| § and)* $")
_MAP = re.compile(r"[^=]*(?::|\\colon).*\\(?:to|rightarrow)(?![a-z])[^=]*")
_OF_FUNCTIONS = {"function", "entrywise", "unread"}
_NAMES = re.compile(r"\b(?:there (?:is|are)|by|via|(?<!equal )to) $")
_FUNCTION_IS = re.compile(r"^the (?:[\w-]+ ){0,2}(?:function|sigmoid) is (?:given by )?$")
_BY_NATURE = phrases.words(r"probabilitys?|standard deviations?|covariance matrixs?")
_LAW_OF = re.compile(r"\b(?:(?:distribution|density|mass)(?: function)?|[pc][dm]f) of $")
_WITH_MOMENTS = re.compile(
    r"(?:^|let |that |where |suppose |assume )(?P<name>§) (?:be|is|are) (?:an? )?"
    r"(?:(?:independent|real|real-valued|discrete|continuous) )*"
    r"(?:(?P<iid>iid)|(?:iid )?random (?:variable|vector)s?),? (?:each )?with (?:common )?"
    r"(?:mean|expectation|expected value) (?P<mean>§)"
    r"(?: and (?:common |finite )?(?:variance|covariance matrix) (?P<spread>§))?(?= ?(?:[,.¶]|$))"
)
_KNOWN_FUNCTIONS = {
    "sigmoid": "(?:standard )?(?:logistic sigmoid|logistic|sigmoid)",
    "tanh": "tanh|hyperbolic tangent",
    "softplus": "softplus",
    "ReLU": "relu|rectifier",
}
_KNOWN = "|".join(f"(?P<{name}>{words})" for name, words in _KNOWN_FUNCTIONS.items())
_KNOWN = rf"the (?:{_KNOWN})(?: activation)?(?: function| nonlinearity)?"
_IS_A_KNOWN_FUNCTION = (
    re.compile(rf"(?P<name>§) (?:is|be|denotes?) {_KNOWN}(?= ?(?:$|¶|[,;:]| and ))"),
    re.compile(rf"(?<!of )(?<!to )\b{_KNOWN}(?<=n|y) (?P<name>§)"),
)
_A_FUNCTION = re.compile(r"(\\sigma|\\phi|[gs])(?:\((?:\\cdot|\.|[a-z])\))?")
_OTHER_MOMENTS = phrases.words(r"samples?|about|given|conditional\w*|respectively|or")
_CLAUSE_BREAK = re.compile(r"[,;:]| and (?!is |are |has |have )")
_GIVEN = phrases.words(r"given|conditional\w*|conditioned")
_FRONTED = re.compile(
    r"(?!(?:in|for|by|as|under) (?:(?:this|that|the|our|what) )?(?:addition|particular|simplicity"
    r"|assumptions?|definition|construction|follows|following|section|case|model|now|usual|before))"
    r"(?:(?:with)?in|for|at|on|under|among|inside|once|after|given|conditional\w*|conditioned"
    r"|holding|controlling|knowing) [^,]*, "
)
"""After "Within each class," independence is conditional."""
_MEAN = r"(?:sample |arithmetic )?(?:mean|average)"
_MEAN_BEFORE = re.compile(rf"\b(?:with|the|its|their) {_MEAN} $")
_MEAN_AFTER = re.compile(rf" (?:is|be|denotes?) (?:the|its|their) {_MEAN}")
_ENDS = re.compile(r"[ ,.:]*(?:¶|$)|, (?:then|we)\b")


@dataclass(eq=False)
class Remark:
    """A relation, or else what words call the names."""

    sentence: Sentence
    line: int
    clause: Clause
    names: set[Name]
    chain: Chain | None = None
    latex: str = ""
    subjects: Sequence[Name] = ()
    said: set[str] = field(default_factory=set)
    size: str = ""
    others: Sequence[Name] = ()
    """The Y of "independent of Y"."""
    is_named: bool = False
    """A noun stands before the relation, as in "the precision τ = 1/σ²"."""
    is_introduced: bool = False
    """It is what a "let" or a "consider" brings in, and no part of its description."""
    is_passing: bool = False
    """No word near the names is one that limits their values."""

    @property
    def adds(self) -> bool:
        """Its sentence goes on from what was supposed before."""
        return bool(phrases.ADDS.search(self.sentence.text))

    @property
    def is_by_nature(self) -> bool:
        """It holds of any probability, deviation or covariance matrix, and so supposes nothing."""
        return (
            self.chain is None
            and bool(_BY_NATURE.search(self.sentence.text))
            and not (self.said & {"independent", "iid", "definite", "invertible"})
        )

    @property
    def starts_anew(self) -> bool:
        is_next = self.sentence.is_new_paragraph or phrases.NEXT_CASE.match(self.sentence.text)
        return bool(is_next) and not self.adds


def remarks(sentences: Sequence[Sentence]) -> Iterator[Remark]:
    for sentence, moods in clauses(sentences):
        formulas = {at: InlineFormula(inline.text) for at, inline in sentence.maths.items()}
        for found in descriptions(sentence):
            yield from _described(sentence, found, formulas, moods)
        yield from _moments(sentence, formulas, moods)
        yield from _known_functions(sentence, formulas, moods)
        for at, formula in formulas.items():
            if _MAP.fullmatch(formula.latex):
                line, latex = _line(sentence.maths[at]), formula.latex.rstrip(".,; ")
                yield Remark(sentence, line, moods[at], set(), latex=latex, said={"map"})
            elif formula.has_relation and not formula.indices:
                yield from _relations(sentence, at, formulas, moods[at])


def drawn(sentences: Sequence[Sentence], formulas: Mapping[int, ParsedDisplay]) -> Iterator[Remark]:
    """The laws that displays suppose. Two for one variable are rivals, and neither is taken."""
    for sentence in sentences:
        for number in filter(formulas.__contains__, sentence.displays.values()):
            formula = formulas[number]
            steps = [step for step in formula.laws if len(step.chain.signs) == 1]
            subjects = [spell(side) for step in steps for side in step.readable_sides[:1]]
            is_supposed = not formula.context.cues & {"conclusion", "derived", "case", "solve"}
            if formula.mark == "skip" or len({*subjects}) < len(steps):
                continue
            for step in steps if is_supposed or formula.mark == "given" else ():
                if (
                    len(step.readable_sides) == 2
                    and not step.case
                    and is_plainly_stated(step.chain)
                ):
                    reach = sentence.reach
                    clause = Clause("let", number, reach, reach, sentence.section, looks_back=False)
                    names = {*names_in(step.left)}
                    yield Remark(
                        sentence, step.position.line, clause, names, step.chain, spell(step.right)
                    )


def _moments(
    sentence: Sentence, formulas: dict[int, InlineFormula], moods: dict[int, Clause]
) -> Iterator[Remark]:
    """Those in "let X be a random variable with mean μ and variance σ²"."""
    if _OTHER_MOMENTS.search(sentence.text):
        return
    for found in _WITH_MOMENTS.finditer(sentence.text):
        at = found.start("name")
        subjects, line, clause = formulas[at].subjects, _line(sentence.maths[at]), moods[at]
        if clause.mood not in ("let", "where"):
            continue
        if found["iid"] and subjects:
            yield Remark(
                sentence, line, clause, {*subjects}, subjects=subjects, said={"random", "iid"}
            )
        for moment, group in ((r"\mathbb{E}", "mean"), (r"\mathrm{Var}", "spread")):
            value = formulas.get(found.start(group))
            if value is None or value.has_relation:
                continue
            for name in subjects:
                latex = f"{moment}[{name}] = {value.latex.rstrip('.,; ')}"
                for chain in InlineFormula(latex).chains:
                    yield Remark(sentence, line, clause, {name, *value.mentioned}, chain, latex)


def _known_functions(
    sentence: Sentence, formulas: dict[int, InlineFormula], moods: dict[int, Clause]
) -> Iterator[Remark]:
    """As "where σ is the logistic function", which defines σ."""
    for found in (each for form in _IS_A_KNOWN_FUNCTION for each in form.finditer(sentence.text)):
        at = found.start("name")
        named = _A_FUNCTION.fullmatch(formulas[at].latex.strip())
        if named and not phrases.A_VARIANT.search(sentence.text):
            known = next(word for word in _KNOWN_FUNCTIONS if found[word])
            latex = rf"{named[1]}(\xi) = \mathrm{{{known}}}(\xi)"
            line, formula = _line(sentence.maths[at]), InlineFormula(latex)
            for chain in formula.chains:
                names = {*names_in(chain.side(0)[:1])}
                yield Remark(sentence, line, moods[at], names, chain, latex, is_named=True)


def _line(inline: Inline) -> int:
    return inline.position().line


def _described(
    sentence: Sentence,
    found: Description,
    formulas: dict[int, InlineFormula],
    moods: dict[int, Clause],
) -> Iterator[Remark]:
    at = found.subjects[0]
    own = [formulas[place] for place in found.subjects]
    subjects = [name for formula in own for name in formula.subjects]
    line, clause, said = _line(sentence.maths[at]), moods[at], set(found.said)
    expressions = [each for each in own if not each.subjects and not each.has_relation]
    if said & {"function", "density"} and (called := [e.function for e in own if e.function]):
        # In "the function g(x)" it is g that is described.
        yield Remark(sentence, line, clause, {*called}, subjects=called, said=said & _OF_FUNCTIONS)
    elif expressions and said - {"free"}:
        names = {name for each in expressions for name in each.mentioned}
        latex = expressions[0].latex if len(own) == 1 else ""
        yield Remark(sentence, line, clause, names, latex=latex, said=said | {"unread"})
    if not subjects or not (said or clause.mood == "let"):
        return
    if len(own) == 1 and _only_names_the_bar(sentence.text, at, own[0].latex):
        return
    if _GIVEN.search(sentence.text, at) or _FRONTED.match(sentence.text, 0, at) or expressions:
        said = said - {"independent", "iid"} | (
            {"unread"} if said & {"independent", "iid"} else set()
        )
    if _SOME.search(sentence.text) and any(name.scripts for name in subjects):
        clause = replace(clause, mood="aside")
    if any(each.indices and "!=" in {t.text for t in each.tokens} for each in formulas.values()):
        said -= {"independent", "iid"}
    others = formulas[found.of].subjects if found.of is not None else []
    if found.of is not None and not others:
        said = {"unread"}
    remark = Remark(
        sentence, line, clause, {*subjects}, None, "", subjects, said, found.size, others
    )
    remark.is_introduced = (
        found.is_predicate and _is_introduced(sentence.text, at) and not remark.adds
    )
    before = _CLAUSE_BREAK.split(sentence.text[max(at - 50, 0) : at])[-1]
    after = _CLAUSE_BREAK.split(sentence.text[found.subjects[-1] :][:100])[0]
    remark.is_passing = not lexicon.other_words(before + after, lexicon.PLAIN)
    yield remark


def _only_names_the_bar(text: str, at: int, latex: str) -> bool:
    """The words "with mean x̄" say no more than the notation does."""
    after = _MEAN_AFTER.match(text, at + 1)
    is_called = after or _MEAN_BEFORE.search(text, max(at - 30, 0), at)
    end = after.end() if after else at + 1
    return bool(phrases.A_MEAN.match(latex) and is_called and _ENDS.match(text, end))


def _is_introduced(text: str, at: int) -> bool:
    return bool(_INTRODUCES.search(text, max(at - 80, 0), at))


def _relations(
    sentence: Sentence, at: int, formulas: dict[int, InlineFormula], clause: Clause
) -> Iterator[Remark]:
    written, text, line = formulas[at], sentence.text, _line(sentence.maths[at])
    letters = {token.text for token in written.tokens}
    ranges = [each.latex for each in formulas.values() if each.indices & letters]
    latex = r" \text{ for } ".join([written.latex.rstrip(".,; "), *ranges])
    formula = InlineFormula(latex) if ranges else written
    is_limited = _is_limited(text, at, formulas) or bool(
        _SOME.search(text) and letters & {"i", "j", "k"}
    )
    is_limited |= len(letters & {*"ijklst"}) > 1 and not ranges and bool(_DISTINCT.search(text))
    is_one_of_them = bool(letters & {*"ijk"}) and not ranges and _ONE_OF_THEM.search(text, 0, at)
    is_limited |= bool(is_one_of_them and _A_NUMBER_AT_THE_END.search(written.latex))
    parts = [chain for chain in formula.chains if chain.kind != "index"]
    if not parts or not all(chain.signs for chain in parts):
        yield Remark(sentence, line, clause, written.mentioned, said={"unread"})
        return
    if is_limited or not all(map(is_plainly_stated, parts)):
        clause = clause if clause.mood == "denial" else replace(clause, mood="aside")
    last_word = "".join(re.findall(r"([\w-]+) $", text[max(at - 30, 0) : at]))
    is_named = bool(re.search(r"\b(?:the|an?) (?:[\w§-]+ ){1,4}$", text[max(at - 80, 0) : at]))
    is_named &= last_word not in phrases.LINKS | phrases.PREPOSITIONS | phrases.NOT_ASSERTED
    is_named |= any(token.text == ":=" for token in written.tokens)
    is_named |= clause.mood == "plain" and bool(_NAMES.search(text, max(at - 20, 0), at))
    is_named |= bool(_LAW_OF.search(text, max(at - 30, 0), at))
    is_a_function = bool(re.match(r"\s*\\?[A-Za-z]+\([a-z]\)\s*=", written.latex))
    is_named |= is_a_function and bool(_FUNCTION_IS.search(text, 0, at))
    is_new = _is_introduced(text, at)
    for chain in parts:
        names = {name for side in sides(chain) for name in names_in(side)}
        yield Remark(
            sentence, line, clause, names, chain, latex, is_named=is_named, is_introduced=is_new
        )


def _is_limited(text: str, at: int, formulas: dict[int, InlineFormula]) -> bool:
    """By an "or" beside it, or a condition after it other than the range of an index."""
    if text.endswith((" or ", "(or "), 0, at):
        return True
    if not _LIMITED.match(text, at + 1):
        return False
    if found := re.compile(_FOR_ALL + "§").match(text, at + 1):
        following = formulas[found.end() - 1]
        is_for_all = not following.has_relation or r"\mathbb{R}" in following.latex
        return not (following.indices or is_for_all)
    return True
