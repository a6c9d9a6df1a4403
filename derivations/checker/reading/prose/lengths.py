"""What the words show of lengths, so that a partial sum is not taken for the whole.

The sums of a page give each sequence its length. A list such as x₁, …, xₙ counts as one more sum,
and a limit that the words call a part gets a rival, which no sum is known to reach.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress

from derivations.checker.reading.prose.formulas import InlineFormula
from derivations.checker.reading.prose.sentences import Sentence
from derivations.readers.latex.dots import lists_in
from derivations.readers.latex.grammar.variables import is_free_in
from derivations.readers.latex.names import BOLD, Base, Name, index_places, letter, names_in
from derivations.readers.latex.nodes import Run, spell, split, walk
from derivations.readers.latex.prescan import BIG_OPERATORS, Prescan, Span, note_spans, read_size
from derivations.readers.latex.syntax import parse_text
from derivations.readers.latex.tokens import Unread
from derivations.readers.latex.unify import guessed_size
from derivations.terms import ONE, Size

_FOREMOST = r"(?:first|last|top|latest|recent|leading|\w{3,}est|best|worst|remaining|other|only)"
_A_PART = re.compile(
    rf"\b(?:{_FOREMOST}|(?:after|keep|retain|select|choos|pick|truncat)\w*(?: to| at| the)?"
    r"|(?:\w*-?batch|sub\w+)\w* (?:of|with|has)(?: size)?|batch size(?: is| of)?)[ -](§)"
    rf"|(§) (?:{_FOREMOST}|most|(?:out )?of (?:the|them|these|those|§))\b"
)
_OBLONG = re.compile(
    r"\b(?:rectangular|non-?square|tall|wide|thin|skinny|fat|design|data)(?: \w+)? matrixs? (§)"
    r"|(§) (?:is|be) (?:an? |the )?(?:rectangular|non-?square|not square|tall|wide|design matrix)"
)
_HAS_A_LENGTH = re.compile(
    r"§ (?:has|have|of|with) "
    r"(?:(?:length|dimension) (§)|(§) (?:entr\w+|components|elements|samples))"
)
_SIDES = re.compile(r"(§) (?:has|have|with) (§) rows and (§) columns")
_COUNTED = re.compile(
    r"(§) (?:(?!(?:is|are|and|of|the|in|to|for|with|has) )[a-z-]+ )??"
    r"(?!(?:is|as|has|was|does|denotes|gives|yields|its|this|thus)\b)([a-z]+s)\b(?: (§))?"
)
_EXTENT = "extent"
_AN_EXTENT = re.compile(r"\b(?:length|size|dimension)(?: is| of| from)? (§)|(§)-dimensional")
_RUNNING = re.compile(
    r"\b(?:partial sums?|cumulative|so far|up to (?:time|step)|running|moving|windows?|prefix\w*)\b"
)
_WHOLES = {*"nNTdDp"}
"""The letters for the whole of something, where a k or an m may be for a part."""
_NUMBER_OF = re.compile(r"(§) (?:is |be |denotes )?the (?:total )?number of (?:\w+ )?([a-z]+s)\b")
_DIMENSIONS = re.compile(r"\b(two|three|four|[234])[- ](?:dimension\w+|d\b)")
_A_FEW = re.compile(rf"\b{_FOREMOST} (two|three|four|[234])\b")
_NUMBERS = {"two": 2, "three": 3, "four": 4, "2": 2, "3": 3, "4": 4}
_WEIGHTS = {"weights", "parameters", "coefficients"}
_OBSERVATIONS = {
    "observations",
    "examples",
    "samples",
    "points",
    "measurements",
    "instances",
    "draws",
}
_FEATURES = {"features", "predictors", "covariates", "regressors"}
_COUNTS_OF_KINDS = {*"CKLV"}
_A_NUMBER = re.compile(rf"\b(\d{{1,9}}) (?:entr[a-z]+|{'|'.join(sorted(_OBSERVATIONS))})\b")
_A_SIZE = re.compile(r"^\s*[nN]\s*=\s*(\d{1,9})\W*$")
_A_BOUND = re.compile(
    r"(?<![\w\\^_+-])([kmrtbBls])\s*(?:<|\\l[etl]q?\b|=\s*[01]\s*,.*dots\s*,?)\s*[A-Za-z]\W*$"
    r"|^\s*[A-Za-z]\s*(?:>|\\g[etg]q?\b)\s*([kmrtbBls])\W*$"
)
_RANGES = (
    re.compile(
        r"(?P<index>[a-z])\s*(?:=|\\in\s*\\\{)\s*(?P<first>[01])\s*,.*(?:dots|\.\.)\s*,?"
        r"\s*(?P<last>[A-Za-z])\W*$"
    ),
    re.compile(r"(?P<first>[01])\s*\\leq?\s+(?P<index>[a-z])\s*\\leq?\s+(?P<last>[A-Za-z])\W*$"),
)

_Length = tuple[Base, Span]


def note_lengths(found: Prescan, sentences: Sequence[Sentence]) -> None:
    counts = [pair for each in sentences for pair in _counts(each)]
    lengths = [own for each in sentences for own in _listed(found, each)]
    lengths += [*_by_nouns(found, counts), *_by_free_indices(found, sentences)]
    ends = {*found.ranges.values(), *(span[1] for _, span in lengths)}
    # What falls short of one sequence is no length of another that is summed with it.
    parts = {
        end
        for base, span in lengths
        if span[1] not in found.ends_of(base) and str(span[1]) in _WHOLES
        for end in found.ends_of(base)
        if end.parts and end.parts != span[1].parts and str(end) not in ("n", "N")
    }
    for base, span in lengths:
        is_summed = any(len(each) == 1 for each in found.spans.get(base, ()))
        if is_summed or (len(ends) > 1 and span[1] not in found.ranges.values()):
            note_spans(found, base, (_as_sizes(found, span),))
    parts.update(size for each in sentences for size in _parts(found, each))
    parts.update(_outranked(found, sentences, counts))
    observed = {size for size, noun in counts if noun in _OBSERVATIONS}
    if observed and (guessed := found.usage.guessed_count) and guessed not in observed:
        parts.add(guessed)
    found.parts = parts
    for base, noted in list(found.spans.items()):
        for spans in list(noted):
            if (whole := tuple(_whole(found, base, span) for span in spans)) != spans:
                note_spans(found, base, whole)
    for sentence in sentences:
        found.oblong.update(_oblong(sentence))


def _as_sizes(found: Prescan, span: Span) -> Span:
    """Its letters become sizes. One that may be an index or a variable leaves the length open."""
    letters = {text for text, _ in span[1].parts} - found.sizes
    if any(found.may_be_an_index(own := Name(Base(x))) or own in found.variables for x in letters):
        return span[0], guessed_size("dim", str(span[1]))
    found.sizes |= letters
    return span


def _whole(found: Prescan, base: Base, span: Span | None) -> Span | None:
    """A sum up to a part leaves the length open, unless another sum goes further."""
    if span is None or span[1] not in found.parts:
        return span
    ends = (other[1] for spans in found.spans[base] for other in spans if other)
    is_outrun = any(end != span[1] and end.at_least(span[1]) for end in ends)
    return span if is_outrun else (span[0], guessed_size("dim", str(base)))


def _size(sentence: Sentence, at: int) -> Size | None:
    with suppress(Unread):
        if len(text := sentence.maths[at].text) < 8:
            return read_size(parse_text(text))
    return None


def _parts(found: Prescan, sentence: Sentence) -> Iterator[Size]:
    """The k of "the first k", of "k < n", and the 2 of a sum "in three dimensions"."""
    for said in _A_PART.finditer(sentence.text):
        size = _size(sentence, said.start(said.lastindex or 0))
        # "The first n terms" of a sequence that has no other end.
        is_all = size == Size.named("n") and not any(
            re.search(r"\bN\b", each.text) for each in sentence.maths.values()
        )
        if size and not is_all:
            yield size
    for inline in sentence.maths.values():
        if (bound := _A_BOUND.search(inline.text)) and (
            text := bound[1] or bound[2]
        ) in found.sizes:
            yield Size.named(text)
    yield from (Size(_NUMBERS[said[1]]) for said in _A_FEW.finditer(sentence.text))
    for said in _DIMENSIONS.finditer(sentence.text) if sentence.displays else ():
        yield from map(Size, range(2, _NUMBERS[said[1]]))
    for said in _SIDES.finditer(sentence.text):
        rows, columns = _size(sentence, said.start(2)), _size(sentence, said.start(3))
        for name in InlineFormula(sentence.maths[said.start(1)].text).subjects:
            if rows and columns:
                spans = (_as_sizes(found, (ONE, size)) for size in (rows, columns))
                note_spans(found, name.base, tuple(spans))


def _outranked(
    found: Prescan, sentences: Sequence[Sentence], counts: Sequence[tuple[Size, str]]
) -> Iterator[Size]:
    """The limits that look like those of a part, beside a count that no sum reaches."""
    limits = {end for base in found.spans for end in found.ends_of(base)}
    nouns: dict[Size, set[str]] = {}
    for size, noun in counts:
        nouns.setdefault(size, set()).add(noun)
    spare = {
        str(size): own
        for size, own in nouns.items()
        if size not in limits and (str(size) in _WHOLES or own & _OBSERVATIONS)
    }
    is_running = any(each.displays and _RUNNING.search(each.text) for each in sentences)
    largest = max((number for each in sentences for number in _numbers(each)), default=0)
    beside_a_whole = set(_beside_a_whole(found))
    names = (name for chain in found.chains for side in chain.sides for name in names_in(side))
    averaged = {name.base.without(r"\bar") for name in names if r"\bar" in name.base.marks}
    # Whatever else a limit counts, a mean is of the n things that the page speaks of.
    of_means = {end for base in averaged for end in found.ends_of(base)}
    samples = {size for size in "nN" if spare.get(size, set()) - _FEATURES - _WEIGHTS}
    for limit in limits:
        own, text = nouns.get(limit, set()) - {_EXTENT, "components", "terms"}, str(limit)
        rivals = {size for size, other in spare.items() if not own or _are_alike(own, other)}
        if limit.parts and limit.constant < 0:
            is_a_part = True
        elif text in _WHOLES or text in _COUNTS_OF_KINDS:
            is_a_part = text == "n" and "N" in rivals
        else:
            is_short = text in beside_a_whole if limit.parts else limit.constant < largest
            rivals |= samples if limit in of_means else set()
            is_a_part = bool(rivals) or (not own and (is_running or is_short))
        if is_a_part:
            yield limit


def _are_alike(nouns: set[str], others: set[str]) -> bool:
    return bool(nouns & others or (nouns & _OBSERVATIONS and others & _OBSERVATIONS))


def _numbers(sentence: Sentence) -> Iterator[int]:
    """As in "50 observations" and "n = 50"."""
    yield from map(int, _A_NUMBER.findall(sentence.text))
    for inline in sentence.maths.values():
        yield from map(int, _A_SIZE.findall(inline.text))


def _beside_a_whole(found: Prescan) -> Iterator[str]:
    """The limits that are written in a chain in which the same index also runs with none."""
    for chain in found.chains:
        nodes = (node for side in chain.sides for run in walk(side) for node in run)
        sums = [
            (spell(node.script("_") or ()).partition("=")[0], spell(node.script("^") or ()))
            for node in nodes
            if node.text in BIG_OPERATORS
        ]
        endless = {index for index, last in sums if not last}
        yield from (last for index, last in sums if endless & {"", index})


def _oblong(sentence: Sentence) -> Iterator[Base]:
    for said in _OBLONG.finditer(sentence.text):
        inline = sentence.maths[said.start(said.lastindex or 0)]
        yield from (name.base for name in InlineFormula(inline.text).subjects)


def _counts(sentence: Sentence) -> Iterator[tuple[Size, str]]:
    """As "n observations", "d is the number of weights" and "of length T"."""
    said = [each for form in (_COUNTED, _NUMBER_OF) for each in form.finditer(sentence.text)]
    places = [(each.start(1), each[2]) for each in said]
    places += [
        (each.start(each.lastindex or 0), _EXTENT) for each in _AN_EXTENT.finditer(sentence.text)
    ]
    for at, noun in places:
        if (size := _size(sentence, at)) and size.parts:
            yield size, noun


def _by_nouns(found: Prescan, counts: Sequence[tuple[Size, str]]) -> Iterator[_Length]:
    """There are as many w as the page says that there are weights, and a y for each observation."""
    weights, features, observations = (
        {size for size, noun in counts if noun in nouns}
        for nouns in (_WEIGHTS, _FEATURES, _OBSERVATIONS)
    )
    for base in map(Base, ("w", r"\theta", r"\beta", "y")):
        ends = found.ends_of(base)
        if base.text == "y":
            sizes = observations if ends and ends <= features - observations else set()
        elif base.text != "w" and ends and ends <= observations - features:
            sizes = weights or features
        else:
            sizes = weights
        for size in sizes if len(sizes) == 1 else ():
            if not any(end.parts == size.parts for end in ends):
                yield base, (ONE, size)


def _ranges(sentence: Sentence) -> dict[str, Span]:
    found = (form.match(each.text.strip()) for each in sentence.maths.values() for form in _RANGES)
    return {
        said["index"]: (Size(int(said["first"])), Size.named(said["last"]))
        for said in filter(None, found)
    }


def _by_free_indices(found: Prescan, sentences: Sequence[Sentence]) -> Iterator[_Length]:
    """After "for j = 0, …, p", the β of a free βⱼ has all those entries."""
    ranges: dict[int, dict[str, Span]] = {}
    for sentence in (each for each in sentences if each.displays):
        ranges.setdefault(sentence.section, {}).update(_ranges(sentence))
    for chain in found.chains:
        for index, span in ranges.get(chain.section, {}).items():
            for side in (each for each in chain.sides if is_free_in(each, [Name(Base(index))])):
                yield from _picked_by(found, side, index, span)


def _listed(found: Prescan, sentence: Sentence) -> Iterator[_Length]:
    """From x₁, …, xₙ, from {xᵢ} with limits, and from xᵢ beside i = 1, …, n or after "n values"."""
    ranges = _ranges(sentence)
    for said in _HAS_A_LENGTH.finditer(sentence.text):
        if size := _size(sentence, said.start(said.lastindex or 0)):
            names = InlineFormula(sentence.maths[said.start()].text).subjects
            yield from (
                (name.base.without(BOLD), (ONE, size)) for name in names if not name.scripts
            )
    counted = {
        said.start(3): _size(sentence, said.start(1))
        for said in _COUNTED.finditer(sentence.text)
        if said[3] and said[2] in _WEIGHTS | _OBSERVATIONS
    }
    for at, inline in sentence.maths.items():
        text, count = inline.text, counted.get(at)
        if "_" not in text and "^" not in text:
            continue
        with suppress(Unread):
            if "dots" in text or "..." in text or "}_" in text:
                yield from _lists(found, parse_text(text))
            if (ranges or count) and not InlineFormula(text).has_relation:
                own = dict.fromkeys("ij", (ONE, count)) if count and count.parts else ranges
                for index, span in own.items():
                    yield from _picked_by(found, parse_text(text), index, span)


def _lists(found: Prescan, run: Run) -> Iterator[_Length]:
    for inner in walk(run):
        for part in split(inner, "=", r"\in", r"\sim"):
            for own in filter(None, lists_in(part)):
                span = Size(own.first), read_size(own.last)
                yield from _picked_by(found, own.term, own.letter.text, span)
        for node in (each for each in inner if each.kind == "OPEN" and each.script("^")):
            index, *first = split(node.script("_") or (), "=")
            if first and (text := letter(index)):
                span = read_size(first[0]), read_size(node.script("^") or ())
                yield from _picked_by(found, node.arguments[0], text, span)


def _picked_by(found: Prescan, run: Run, index: str, span: Span) -> Iterator[_Length]:
    """A list that stops at an index, as x₁, …, xᵢ does, is of some of them only."""
    if not span[1].parts or any(text in found.bound for text, _ in span[1].parts):
        return
    for name in names_in(run):
        places = [place for script in name.scripts for place in index_places(*script)]
        if list(map(letter, places)) == [index] and set(name.base.marks) <= {BOLD}:
            yield name.base, span
