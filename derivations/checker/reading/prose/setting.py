"""What the words of a whole section suggest of the names that they do not describe."""

from __future__ import annotations

from collections.abc import Sequence

from derivations.checker.context import Setting
from derivations.checker.reading.prose import lexicon
from derivations.checker.reading.prose.phrases import words
from derivations.checker.reading.prose.sentences import Sentence

_OF_WHAT_IS_COMPUTED = lexicon.vocabulary("""
chain rule output prediction error residual estimate estimator fit fitted model transform
transformation substitution map total ratio
""")
_USUAL_WORDS = (lexicon.ORDINARY | lexicon.LAWS) - _OF_WHAT_IS_COMPUTED
_OF_CHANCE = words(
    r"densitys?|probabilit\w+|distributions?|(?:log-)?likelihoods?|p[dm]f|posterior|prior|score"
    r"|soft-?max|normali[sz]\w+|(?:sum|integrate|add)s? (?:up )?to (?:one|1)"
)
_OF_DATA = words(r"(?:mean|average|variance|deviation|statistic|sample|input|observation)s?|data")


def section_settings(sentences: Sequence[Sentence], headings: Sequence[str]) -> list[Setting]:
    texts = [[heading] for heading in headings]
    for sentence in sentences:
        texts[sentence.section].append(sentence.text)
    return [_setting(each) for each in texts]


def _setting(texts: Sequence[str]) -> Setting:
    unusual = (word for text in texts for word in lexicon.other_words(text, _USUAL_WORDS))
    found = (form.search(", ".join(texts)) for form in (_OF_CHANCE, _OF_DATA))
    return Setting(next(unusual, ""), *(each[0] if each else "" for each in found))
