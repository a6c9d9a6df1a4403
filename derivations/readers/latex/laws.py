"""Hypotheses on random variables: `X \\sim N(0, 1)`, and "X, Y are independent"."""

from __future__ import annotations

import re
from collections.abc import Collection
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from derivations.readers.latex import shapes
from derivations.readers.latex.chain import Chain
from derivations.readers.latex.declarations import declare_random
from derivations.readers.latex.function_table import law_of
from derivations.readers.latex.grammar.expressions import expression
from derivations.readers.latex.names import Name, merge_words, name_of
from derivations.readers.latex.reading import ReadState, certain
from derivations.readers.latex.scope import NameScope
from derivations.readers.latex.statements import within
from derivations.readers.latex.syntax import Run, spell, split
from derivations.readers.latex.tokens import Unread
from derivations.terms import (
    SCALAR,
    Identity,
    Statement,
    Term,
    distributed,
    free_indices,
    iid,
    independent,
    independent_members,
)

_ONLY_AFTER_THE_SIGN = {"U": "uniform", "Gaussian": "normal", r"\chi": "chi-squared"}
_OVER_THE_SIGN = {"iid": "iid", "ind": "independent", "indep": "independent"}
_NO_VARIANCES = (r"\sigma", r"\tau", r"\lambda", r"\Lambda", "s")
"""Alone in the second place of a normal law, a deviation or a precision is as likely."""
_ROLES = {
    "normal": ({"mean", "location", "mode", "median"}, {"variance"}),
    "gamma": ({"shape"}, {"rate", "scale"}),
    "exponential": ({"rate", "scale", "mean"},),
    "beta": ({"shape", "concentration"},) * 2,
    "uniform": (set[str](),) * 2,
    "bernoulli": ({"mean", "rate"},),
    "binomial": (set[str](), {"rate"}),
    "poisson": ({"mean", "rate", "variance"},),
    "chi-squared": ({"mean"},),
}
"""What each parameter may be called."""
_DEVIATIONS = {"deviation", "deviations", "sd", "std", "stdev", "spread"}


class Wording(NamedTuple):
    """What a page says round a law."""

    words: Collection[str]
    roles: Collection[tuple[str, str]]
    """Each word such as "rate", with the LaTeX that it is said of."""
    own_roles: Collection[tuple[str, str]]
    """Those of the law's own sentence."""


def stated_law(scope: NameScope, chain: Chain, wording: Wording | None = None) -> list[Statement]:
    """What `X \\sim ...` says, which makes X random.

    A directive gives a rate and a variance. On a page, a law is read only where its `wording`
    leaves one meaning.
    """
    if [sign.text for sign in chain.signs] != [r"\sim"] or chain.pairs or chain.is_limited:
        raise Unread(r"write a law as `X \sim \mathcal{N}(\mu, \sigma^2)`")
    subjects = split(chain.side(0), ",")
    if len(split(chain.side(0), "|", r"\mid")) > 1:
        raise Unread("a conditional law cannot be read")
    for subject in subjects:
        if len(subject) == 1 and (name := name_of(subject[0])):
            declare_random(scope, name, by_directive=wording is None)
    law, parameters = _law(chain.side(1))
    if wording:
        _require_usual_roles(law, parameters, wording)
    is_scale = wording is not None and _takes_a_scale(law, parameters, wording.words)
    with within(scope, chain):
        read = partial(_distributed, law, parameters, is_scale)
        found = [certain(scope, partial(read, subject)) for subject in subjects]
        if (note := chain.signs[0].aside) and (said := re.sub(r"\\[a-z]+|\W", "", note.latex)):
            if said.lower() not in _OVER_THE_SIGN:
                raise Unread(f"`{note.latex}` over the sign cannot be read")
            with suppress(Unread):
                found += independence(scope, chain.side(0), _OVER_THE_SIGN[said.lower()])
    return found


def _law(run: Run) -> tuple[str, list[Run]]:
    first, *rest = merge_words(run, lambda word: True) or (None,)
    name = name_of(first) if first else None
    law = name and (law_of(name) or _ONLY_AFTER_THE_SIGN.get(name.base.text))
    is_bracketed = len(rest) == 1 and rest[0].text in ("(", "[") and not rest[0].scripts
    parameters = split(rest[0].arguments[0], ",") if is_bracketed else []
    if name and law == "chi-squared" and spell(name.script("^") or ()) == "2":
        if bool(rest) != bool(degrees := name.script("_")):
            return law, [degrees] if degrees else parameters
    elif name and law and parameters and law != "chi-squared" and _is_unmarked(name, law):
        return law, parameters
    raise Unread(
        f"`{spell(run)}` is no law that can be read: use N, Bern, Bin, Poisson, U, Beta, Gamma, "
        r"Exp or `\chi^2_k`"
    )


def _is_unmarked(name: Name, law: str) -> bool:
    """A script may truncate a law, or move it. That of a normal one may also be its dimension."""
    size = spell(name.script("_") or ())
    is_a_size = law == "normal" and re.fullmatch(r"[1-9]\d*|[a-zDKMNPT](?:_\S+|[-+]\w)?", size)
    return not name.script("^") and (not size or bool(is_a_size))


def _require_usual_roles(law: str, parameters: list[Run], wording: Wording) -> None:
    written = [_bare(spell(each)) for each in parameters]
    for parameter, own, usual in zip(parameters, written, _ROLES[law], strict=False):
        called = {role for role, value in wording.roles if _bare(value) == own}
        has_a_twin = written.count(own) > 1 or own in ("0", "1")
        # Where words give the rate as something else, they must also say what this one is.
        is_open = parameter is parameters[-1] and not called - {"mean"}
        is_another = law in ("gamma", "exponential") and any(
            role in usual and _bare(value) != own and role != "mean"
            for role, value in (wording.roles if is_open else wording.own_roles)
        )
        if (called - usual and not has_a_twin) or is_another:
            raise Unread(f"the words may give `{spell(parameter)}` another role: `assume` the law")


def _bare(latex: str) -> str:
    return re.sub(r"[\s{}]|[.,]$", "", latex)


def _takes_a_scale(law: str, parameters: list[Run], words: Collection[str]) -> bool:
    if law == "normal" and spell(parameters[-1]) in _NO_VARIANCES:
        raise Unread(f"`{spell(parameters[-1])}` may not be the variance: `assume` the law")
    if law == "normal" and not {"variance", "variances", "covariance"} & {*words}:
        is_square, is_inverse = (
            "^{2}" in (last := spell(parameters[-1])),
            "-1" in last or "/" in last,
        )
        is_precision = "precision" in words and not (
            is_inverse or "sigma" in last.lower() or "frac" in last
        )
        if is_precision or (_DEVIATIONS & {*words} and not is_square and last != "1"):
            raise Unread(f"`{last}` may not be the variance: `assume` the law")
    if law == "uniform" and "discrete" in words:
        raise Unread("the uniform law may be the discrete one: `assume` it, if it is not")
    if law not in ("gamma", "exponential"):
        return False
    if ("rate" in words) == ("scale" in words):
        raise Unread(
            f"`{spell(parameters[-1])}` may be a rate or a scale: `assume` it, with the rate"
        )
    return "scale" in words


def _distributed(
    law: str, parameters: list[Run], is_scale: bool, subject: Run, state: ReadState
) -> Statement:
    x = expression(state, subject)
    values = [expression(state, run) for run in parameters]
    if is_scale:
        values[-1] = 1 / values[-1]
    if law == "normal" and len(values) == 2:
        like: Term = x if x.shape == SCALAR else Identity(x.shape[0])
        values = [_fitted(state, values[0], x), _fitted(state, values[1], like)]
    return distributed(x, law, *values)


def _fitted(state: ReadState, value: Term, like: Term) -> Term:
    """With the sizes that `0` or `I` leave open taken from the other term."""
    return shapes.compare(state, like, "=", value).right


def independence(scope: NameScope, subjects: Run, quality: str) -> list[Statement]:
    """Several random variables, or the members of one family, as `independent` or `iid`."""
    terms = [certain(scope, partial(expression, run=run)) for run in split(subjects, ",")]
    if not all(term.random for term in terms):
        raise Unread("only what is random can be independent: declare it with `random X`")
    if len(terms) == 1 and free_indices(*terms):
        return [(iid if quality == "iid" else independent_members)(terms[0])]
    if quality == "iid":
        raise Unread("`iid` is for the members of one family, as in `x_i are iid`")
    if free_indices(*terms):
        raise Unread("independence between families cannot be read: name the whole vectors")
    return [independent(*terms)]
