"""What the words of a whole section suggest of the names that they do not describe."""

from __future__ import annotations

from collections.abc import Sequence

from derivations.checker.context import Setting
from derivations.checker.reading.prose import lexicon
from derivations.checker.reading.prose.phrases import first_match, words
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
_USUAL_LETTERS = {"mean": r"\mu", "variance": r"\sigma", "deviation": r"\sigma"}
_KNOWN = words(
    r"(?<!not )(?<!no )(?:known|fixed) (?:standard )?(mean|variance|deviation)"
    r"|(mean|variance|deviation) is (?:known|fixed)"
)


def section_settings(sentences: Sequence[Sentence], headings: Sequence[str]) -> list[Setting]:
    texts = [[heading] for heading in headings]
    for sentence in sentences:
        texts[sentence.section].append(sentence.text)
    return [_setting(each) for each in texts]


def _setting(texts: Sequence[str]) -> Setting:
    unusual = (word for text in texts for word in lexicon.other_words(text, _USUAL_WORDS))
    whole = ", ".join(texts)
    roles = [] if "unknown" in whole else [x[1] or x[2] for x in _KNOWN.finditer(whole)]
    return Setting(
        unusual=next(unusual, ""),
        of_chance=first_match(_OF_CHANCE, whole),
        of_data=first_match(_OF_DATA, whole),
        known=frozenset(_USUAL_LETTERS[role] for role in roles),
    )
