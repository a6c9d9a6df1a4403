"""What the prose calls the parameters of a law: "with rate β", "σ is the standard deviation"."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from derivations.checker.reading.prose import phrases
from derivations.checker.reading.prose.sentences import Sentence
from derivations.readers.latex.laws import Wording

_ROLE = (
    r"(?P<role>mean|variance|deviation|sd|precision|rate|scale|shape|location|width|mode|median"
    r"|concentration|log|logarithm|logit|odds|reciprocal|inverse|root)"
)
_FORMS = (
    re.compile(
        rf"\b{_ROLE}(?:[- ](?:parameter|variance|rate|odds))?(?: is)? (?P<value>§|[\d.]*\d)"
    ),
    re.compile(rf"(?P<value>§),? (?:is |as |denotes |being )?(?:the|an?|its) (?:\w+ )??{_ROLE}\b"),
)
_ON_ARGUMENTS = phrases.words(
    r"(?:second|last) (?:argument|parameter)(?! (?:\w+ ){0,4}?is (?:always )?(?:the|its) variance)"
    r"|(?:write|parameteri[sz]e) (?:\w+ )?(?:normal|gaussian)s?"
)
_INVERTS = phrases.words(r"reciprocal|inverse|one over|reversed?|swapped|order")


class ParameterNames:
    def __init__(self, sentences: Sequence[Sentence], words: frozenset[str]) -> None:
        # Words on how the page writes its laws may give any of them another form.
        has_own_form = any(_ON_ARGUMENTS.search(each.text) for each in sentences)
        self._words = words - {"variance", "variances"} | {"deviation"} if has_own_form else words
        self._roles = frozenset(pair for each in sentences for pair in _roles(each))

    def wording(self, sentence: Sentence) -> Wording:
        """For a law that this sentence states."""
        own, text = frozenset(_roles(sentence)), sentence.text
        # Beside "with mean θ", the word "rate" elsewhere on the page settles nothing.
        is_open = "mean" in text.split() and all(role != "rate" for role, _ in own)
        unsettled = {"rate", "scale"} if _INVERTS.search(text) else {"rate"} if is_open else set()
        return Wording(self._words - unsettled, self._roles, own)


def _roles(sentence: Sentence) -> Iterator[tuple[str, str]]:
    for said in (each for form in _FORMS for each in form.finditer(sentence.text)):
        inline = sentence.maths.get(said.start("value"))
        value = inline.text if inline else said["value"]
        yield said["role"], re.split(r"[<>=]|\\(?:in|[lg]eq?)(?![a-z])", value)[0]
