"""What a sentence calls a name: "let A be an n × n symmetric matrix", "the vector x"."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import takewhile

from derivations.checker.reading.prose import lexicon, phrases
from derivations.checker.reading.prose.sentences import Sentence

_WORD = re.compile(r"§(?:-\w+)?|[\w'-]+|\S")
_IS = {"is", "are", "be", "denote", "denotes", "represents", "being"}
_SIZE = re.compile(r"\(?([^=<>]+?)\\times(?![a-z])([^=<>]+?)\)?")
_ENDS_A_PHRASE = (phrases.PREPOSITIONS | phrases.LINKS) - {"and"}
_OPENS_A_CLAUSE = {",", ";", ":", "¶", "and", "that", "where", "if", "when", "since", "because"}
_LONGEST_PHRASE = 12


@dataclass
class Description:
    subjects: list[int]
    """Where in the sentence the maths stands that it describes."""
    said: set[str] = field(default_factory=set)
    """Words from the tables of nouns and adjectives, `unread` among them, and `free` for "any"."""
    size: str = ""
    """As the exponent of ℝ."""
    is_predicate: bool = False
    of: int | None = None
    """Where the other name stands in "independent of Y" or "the mean of X"."""
    words: Sequence[str] = ()
    """Its noun with the adjectives, known or not."""


_Word = tuple[str, int]


def descriptions(sentence: Sentence) -> Iterator[Description]:
    """One for the words before each list of names, and one for those after it."""
    words = [(found[0], found.start()) for found in _WORD.finditer(sentence.text)]
    texts = [*(text for text, _ in words), "", "", ""]

    def is_name(k: int) -> bool:
        return texts[k] == "§" and not _size(sentence, words[k])

    start = 0
    while start < len(words):
        end = start + 1
        if is_name(start):
            while gap := next((n for n in (1, 2) if _joins(texts[end : end + n + 1])), 0):
                if not is_name(end + gap) or _has_own_verb(texts, start, end, gap):
                    break
                end += gap + 1
            subjects = [at for text, at in words[start:end] if text == "§"]
            before = _words_before(words, start)
            owner = texts[start - len(before) - 1] if start > len(before) else ""
            after = words[end : end + _LONGEST_PHRASE]
            is_one = len(subjects) > 1 and not texts[start - 1].endswith("s")
            named = (
                subjects[:1] if is_one and not set(texts[start - 1 : start]) & _PLURAL else subjects
            )
            is_changed = (
                owner in phrases.PREPOSITIONS and texts[start - len(before) - 2] in phrases.CHANGES
            )
            found = _with_sequel(_phrase(sentence, named, before), after)
            if is_changed and found.said & {"probability", "positive"}:
                found = Description(named, {"unread"})
            yield replace(found, words=[text for text, _ in before])
            is_subject = owner not in phrases.PREPOSITIONS
            found = _predicate(sentence, subjects, after, is_subject=is_subject)
            yield replace(found, is_predicate=True)
        start = end


_PLURAL = {"real", "positive", "nonnegative", *phrases.FREEING}


def _joins(texts: Sequence[str]) -> bool:
    return [*texts] in ([",", "§"], ["and", "§"], [",", "and", "§"])


def _has_own_verb(texts: Sequence[str], start: int, end: int, gap: int) -> bool:
    """In "§ is the mean of § and § is positive" the last name starts a clause.

    In "the product of § and § is positive" it does not.
    """
    follows_a_preposition = start > 0 and texts[start - 1] in phrases.PREPOSITIONS
    verb = texts[end + gap + 1]
    clause = takewhile(lambda text: text not in _OPENS_A_CLAUSE, reversed(texts[:start]))
    if follows_a_preposition and texts[end] == "and" and _IS.isdisjoint(clause):
        return False
    return verb in ("is", "denotes", "represents") or (verb in _IS and follows_a_preposition)


def _size(sentence: Sentence, word: _Word) -> str:
    text, at = word
    if text in ("§-dimensional", "§-vector", "§-dim"):
        return sentence.maths[at].text
    found = _SIZE.fullmatch(sentence.maths[at].text) if text == "§" else None
    return found[0] if found else ""


def _words_before(words: Sequence[_Word], start: int) -> Sequence[_Word]:
    first = start
    while first > max(start - _LONGEST_PHRASE, 0):
        text = words[first - 1][0]
        is_size = text[0] == "§" and first < start
        if text in phrases.PREPOSITIONS | phrases.LINKS or not (text[0].isalpha() or is_size):
            break
        first -= 1
        if text in ("a", "an", "the"):
            break
    return words[first:start]


def _with_sequel(found: Description, after: Sequence[_Word]) -> Description:
    """The covariance matrix § between two vectors need not be symmetric."""
    if after and after[0][0] == "between":
        found.said &= {"matrix", "unread"}
    return found


def _predicate(
    sentence: Sentence, subjects: list[int], after: Sequence[_Word], *, is_subject: bool
) -> Description:
    verb = after[0][0] if after else ""
    if verb not in _IS:
        says_more = verb.isalpha() and verb not in (phrases.LINKS | phrases.PREPOSITIONS)
        return Description(subjects, {"unread"} if says_more or verb in ("has", "have") else set())
    if after[1:] and phrases.SAYS_NOTHING.match(sentence.text, after[1][1]):
        return Description(subjects)
    texts = [*(text for text, _ in after), "", ""]
    end = 1
    while end < len(after):
        is_joined = texts[end] in ("and", ",") and texts[end + 1] in phrases.ADJECTIVES
        is_word = texts[end][0].isalpha() and texts[end] not in (*_ENDS_A_PHRASE, "and")
        if not (is_joined or is_word or _size(sentence, after[end])):
            break
        end += 1
    found = _phrase(sentence, subjects, after[1:end])
    sequel = texts[end]
    # "Positive for large n", "constant in x" and "symmetric or skew" say less than their adjective.
    has_noun = _noun(texts[1:end])[0] is not None
    is_limited = sequel in ("or", "if", "when", "§") or (
        not has_noun and sequel in phrases.PREPOSITIONS
    )
    if sequel == "of" and texts[end + 1] == "§" and is_subject and len(subjects) == 1:
        if texts[1:end] == ["independent"] or (texts[end - 1] in _MOMENTS and texts[1] == "the"):
            is_whole = texts[end + 2] in ("", ",", "and", "¶") and end <= 3 + (
                texts[2] == "expected"
            )
            if is_whole and (texts[2:end] == [] or " ".join(texts[2:end]) in MOMENTS):
                said = {"independent"} if end == 2 else {" ".join(texts[2:end]), "unread"}
                return Description(subjects, said, of=after[end + 1][1])
    is_paired = len(subjects) > 1 and (
        "respectively" in sentence.text or (has_noun and not texts[end - 1].endswith("s"))
    )
    is_made = texts[1] in ("its", "their") and not has_noun
    if not is_subject or is_limited or is_paired or is_made or end == 1:
        return Description(subjects, {"unread"}, words=found.words)
    if sequel in (*phrases.PREPOSITIONS, "that", "which", "whose", "satisfying", "having"):
        found.said.add("unread")
    return _with_sequel(found, after[end:])


MOMENTS = {
    "mean": r"\mathbb{E}", "expectation": r"\mathbb{E}", "expected value": r"\mathbb{E}",
    "variance": r"\operatorname{Var}",
}  # fmt: skip
_MOMENTS = {name.split()[-1] for name in MOMENTS}
_NO_DENSITY = {
    "unnormalised", "unnormalized", "un-normalised", "un-normalized", "improper", "spectral",
}  # fmt: skip


def _noun(texts: Sequence[str]) -> tuple[str | None, int]:
    """What the last words say, and how many they are."""
    for count in (2, 1):
        noun = " ".join(texts[-count:]).removeprefix("§-")
        for form in (noun, noun.removesuffix("s")):
            if len(texts) >= count and form in phrases.NOUNS:
                return phrases.NOUNS[form], count
    return None, 0


def _phrase(sentence: Sentence, subjects: list[int], words: Sequence[_Word]) -> Description:
    texts = [text for text, _ in words]
    found = Description(subjects, words=texts)
    noun, count = _noun(texts)
    others = [
        text
        for text in texts[: len(texts) - count]
        if text not in (*phrases.DETERMINERS, "and", ",") and text[0] != "§"
    ]
    unknown = [text for text in others if text not in phrases.ADJECTIVES]
    found.said |= {"unread"} if unknown else set()
    found.said |= {"free"} if phrases.FREEING & {*texts} else set()
    if phrases.HEDGES & {*texts} or (noun is None and unknown):
        found.said |= {"denied"} if "not" in texts else set()
        # These hold of any noun: "a scalar loss", "the random effects".
        if not (phrases.HEDGES | {"multiple", "multiples"}) & {*texts} and len(unknown) == 1:
            found.said |= {"scalar", "random"} & {*texts[-2:-1]}
        return found
    if noun == "density" and _NO_DENSITY & {*texts}:
        noun = "function"
    found.said.update((noun or "").split())
    # An adjective before an unknown word may belong to it: "the positive class probability".
    own = others[max((k + 1 for k, text in enumerate(others) if text in unknown), default=0) :]
    if {*unknown} <= {*lexicon.LAWS, "standard", "distributed"}:
        own += [text for text in others if text in ("independent", "iid")]
        found.said |= (
            {"random"} if lexicon.LAWS & {*unknown} and texts[-1][:8] == "variable" else set()
        )
    if "matrix" in found.said or "vector" in found.said:
        own += [text for text in others if text not in (*unknown, "positive", "nonnegative")]
    found.said.update(word for text in own for word in phrases.ADJECTIVES[text].split())
    if unknown and "function" not in found.said:
        found.said -= {"scalar"} if "random" in found.said else set()
    sizes = [size for word in words if word[0][0] == "§" and (size := _size(sentence, word))]
    if sizes and found.said & {"matrix", "vector"}:
        is_square = "matrix" in found.said and r"\times" not in sizes[0]
        found.size = "" if is_square else sizes[0]
    elif any(text[0] == "§" for text in texts):
        found.said = found.said - {"scalar"} | {"unread"}
    return found
