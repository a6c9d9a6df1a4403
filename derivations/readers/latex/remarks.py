"""Telling the steps of a display from the remarks beside them, and what those say of a step."""

from __future__ import annotations

import re
from collections.abc import Sequence

from derivations.readers.latex import vocabulary as v
from derivations.readers.latex.chain import Chain, ChainKind
from derivations.readers.latex.rows import Row, content

_SUBJECT_TO = ("s.t", "s. t", "st", "subject to", "subj. to", "such that", "under the constraint")


def classify(chains: Sequence[Chain]) -> None:
    """Set the kind of each chain, and attach each remark to the step that it stands beside."""
    steps: list[Chain] = []
    before: Chain | None = None
    is_hedged = is_constraint = False
    for chain in chains:
        is_constraint = chain.word.removesuffix("s") in _SUBJECT_TO or (
            is_constraint and not chain.arrow and not _is_objective(chain)
        )
        if chain.is_empty and not (chain.word and chain.is_beside):
            continue
        chain.kind = _kind(chain, before, bool(steps))
        if chain.kind == "condition":
            _drop_infinite_bounds(chain)
            if chain.is_empty:
                continue
        if is_constraint and chain.signs and chain.kind in ("step", "note", "condition"):
            if chain.kind != "condition" or chain.word not in v.CONDITION_WORDS:
                chain.kind, chain.is_constraint = "step", True
        if chain.kind == "step":
            chain.is_hedged = is_hedged
            steps.append(chain)
        elif steps and (
            chain.is_beside or chain.word in v.CONDITION_WORDS or chain.kind == "index"
        ):
            _attach(chain, steps)
        else:
            # "For a > 0:" stands before the steps that it limits.
            is_hedged |= chain.kind != "declaration"
            chain.kind = "note" if chain.kind == "condition" else chain.kind
        before = chain
    if before and before.kind == "condition" and before.is_bound:
        # A condition at the very end may be meant for every row.
        for step in steps[:-1]:
            step.is_hedged |= not step.conditions


def _drop_infinite_bounds(chain: Chain) -> None:
    """That a letter lies between −∞ and ∞ goes without saying."""
    for end, inner, infinite in ((0, 1, ["-", r"\infty"]), (-1, -2, [r"\infty"])):
        texts = [token.text for token in content(chain.sides[end]) if token.text != "+"]
        if texts == infinite and chain.signs and chain.signs[end].text == "<":
            if len(content(chain.sides[inner])) == 1:
                del chain.sides[end], chain.signs[end]
                chain.sides = chain.sides if chain.signs else [[]]


def _is_objective(chain: Chain) -> bool:
    return any(token.text.endswith(("min", "max")) for token in content(chain.sides[0])[:2])


def _is_plain_bound(chain: Chain) -> bool:
    """Such as `0 ≤ x ≤ 1`: one side is a lone name, which stands on no other side."""
    sides = [[token for token in side if token.kind == "LETTER"] for side in chain.sides]
    letters = [token.text for side in sides for token in side]
    lone = [side[0] for side in map(content, chain.sides) if len(side) == 1]
    return any(token.kind == "LETTER" and letters.count(token.text) == 1 for token in lone)


def _bounds_a_name_of(bound: Chain, step: Chain) -> bool:
    own, others = (
        {t.text for s in c.sides for t in s if t.kind == "LETTER"} for c in (bound, step)
    )
    return _is_plain_bound(bound) and not _is_plain_bound(step) and bool(own & others)


def _kind(chain: Chain, before: Chain | None, follows_a_step: bool) -> ChainKind:
    word, signs = chain.word, [sign.text for sign in chain.signs]
    if chain.arrow:
        return "step"
    is_remark = chain.is_beside or word in v.CONDITION_WORDS
    if _is_about_indices(chain) and (is_remark or _range(chain)):
        return "index"
    if signs == [r"\in"]:
        return "declaration"
    if not signs:
        return "note" if chain.is_beside else "step"
    if word in v.CONDITION_WORDS:
        return (
            "condition" if follows_a_step or word in v.LIMITING_WORDS or chain.is_bound else "step"
        )
    if not chain.is_beside or before is None:
        return "step"
    if word not in ("", "and"):
        return "step" if set(word.replace(",", "").split()) <= v.JOINING_WORDS else "note"
    if before.kind == "condition":
        goes_on = chain.is_bound or word == "and" or before.word in v.DEFINING_WORDS
        chain.word = before.word if goes_on else word
        return "condition" if goes_on else "step"
    if before.kind == "note" and before.signs and follows_a_step:
        return "note"
    if not (chain.is_bound and follows_a_step) or word:
        return "step"
    return "condition" if not before.is_bound or _bounds_a_name_of(chain, before) else "step"


def _attach(remark: Chain, steps: Sequence[Chain]) -> None:
    step, first_word = steps[-1], remark.word.split(" ")[0]
    step.remarks.append(remark)
    limits = first_word in v.LIMITING_WORDS | {"or", "otherwise"}
    if remark.kind == "condition":
        step.conditions.append(remark)
    elif remark.kind == "index" and (not limits or remark.word in v.CONDITION_WORDS):
        _attach_indices(remark, steps)
    elif remark.kind == "declaration":
        is_real = [token.text for token in remark.sides[-1] if token.kind == "LETTER"][:1] == ["R"]
        step.is_hedged |= not is_real or any(token.text in ("_", "+") for token in remark.sides[-1])
    else:
        is_for_all = remark.word in v.FOR_ALL and not remark.signs and not remark.is_empty
        is_for_all |= remark.word == "for all" or (remark.word in v.FOR_ALL and remark.is_empty)
        remark.is_limiting = limits and not is_for_all
        step.is_hedged |= bool(remark.signs)
        step.is_explained |= not is_for_all
    step.is_limited |= remark.is_limiting


def _attach_indices(remark: Chain, steps: Sequence[Chain]) -> None:
    letters = [[token.text for token in content(side)] for side in remark.sides]
    if found := _range(remark):
        names, first, last = found
        if _is_a_whole_group(names, first, last, steps[-1]):
            return
        # `i = 1, 2` may also say how far a sum runs.
        steps[-1].is_explained |= len(remark.signs) == 1 and r"\dots" not in letters[-1]
        # A range at the end is for each row above that has none.
        for step in reversed(steps):
            if any(name in step.ranges for name in names):
                break
            step.ranges |= dict.fromkeys(names, (first, last))
    elif [sign.text for sign in remark.signs] in (["="], ["!="]) and all(
        len(side) == 1 and side[0] in v.INDEX_LETTERS for side in letters
    ):
        steps[-1].pairs.append((letters[0][0], remark.signs[0].text, letters[1][0]))
    else:
        remark.is_limiting = True


def _is_a_whole_group(names: list[str], first: Row, last: Row, step: Chain) -> bool:
    """As `j = 1, ..., n_i` is beside yᵢⱼ: it says no more than "for each j"."""
    size = re.fullmatch(r"[A-Za-z]_\{([a-z,]+)\}", "".join(token.text for token in last))
    if not size or [token.text for token in first] != ["1"]:
        return False
    shown = "".join(token.text for side in step.sides for token in side).replace(",", "")
    return f"_{{{size[1].replace(',', '')}{''.join(names)}}}" in shown


def _is_about_indices(chain: Chain) -> bool:
    sides = [content(side) for side in chain.sides]
    has_dots = any(token.text == r"\dots" for token in sides[-1])
    if (
        chain.signs
        and has_dots
        and len(sides[0]) < 4
        and any(t.text == "," for t in chain.sides[-1])
    ):
        return all(token.kind == "LETTER" for token in sides[0]) and not _holds_names(sides[-1])
    is_index = [bool(side) and all(t.text in v.INDEX_LETTERS for t in side) for side in sides]
    is_short = all(len(side) <= 3 for side in sides)
    is_plain_set = chain.signs and chain.signs[0].text == r"\in"
    return bool(chain.signs) and any(is_index) and (is_short or bool(is_plain_set))


def _holds_names(side: Row) -> bool:
    """As the vector (x_1, ..., x_n) does."""
    return side[0].text in ("(", "[") or (side[0].kind == "LETTER" and side[1].kind == "SCRIPT")


def counts_up(texts: list[str]) -> bool:
    listed = [int(text) for text in texts if text.isdecimal() and len(text) < 4]
    return bool(listed) and listed == list(range(listed[0], listed[0] + len(texts)))


def _range(chain: Chain) -> tuple[list[str], Row, Row] | None:
    """From `i = 1, 2, ..., n`, `i \\in \\{1, ..., n\\}` or `1 \\le i \\le n`."""
    signs = [sign.text for sign in chain.signs]
    if signs == ["<=", "<="]:
        first, names, last = map(content, chain.sides)
        return [token.text for token in names], first, last
    if signs not in (["="], [r"\in"]):
        return None
    items: list[Row] = [[]]
    for token in chain.sides[1]:
        if token.text in (",", r"\dots"):
            items += [[token], []] if token.text == r"\dots" else [[]]
        elif token.text not in (r"\{", r"\}", "."):
            items[-1].append(token)
    texts = ["".join(token.text for token in item) for item in items if item]
    is_in_full = len(texts) > 1 and counts_up(texts)
    if not is_in_full and (texts[-2:-1] != [r"\dots"] or len(texts) < 3):
        return None
    if not is_in_full and texts[1:-2] and not counts_up(texts[:-2]):
        return None
    shown = [item for item in items if item]
    return [token.text for token in content(chain.sides[0])], shown[0], shown[-1]
