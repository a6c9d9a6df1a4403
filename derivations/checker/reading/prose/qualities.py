"""Words such as "positive", "symmetric" and "independent" as hypotheses."""

from __future__ import annotations

from collections.abc import Sequence

from derivations.checker.reading.prose.descriptions import MOMENTS
from derivations.checker.reading.prose.remarks import Remark
from derivations.readers.latex import directives, laws
from derivations.readers.latex.scope import NameScope
from derivations.readers.latex.syntax import parse_text
from derivations.readers.latex.tokens import Unread
from derivations.terms import Statement

FORMS = {
    "positive": "# > 0",
    "nonnegative": r"# \ge 0",
    "nonzero": r"# \ne 0",
    "probability": r"0 \le # \le 1",
    "symmetric": "# is symmetric",
    "invertible": "# is invertible",
    "definite": "# is positive definite",
    "semidefinite": "# is positive semidefinite",
    "idempotent": "{#} {#} = #",
    "orthogonal": r"{#}^\top {#} = I",
    "diagonal": "# is symmetric",
}
TWO_VALUES = {r"\{0,1\}": "{#} {#} = #", r"\{-1,1\}": "{#} {#} = 1", r"\{-1,+1\}": "{#} {#} = 1"}
QUALITIES = {*FORMS, *MOMENTS, "independent", "iid"}
_OF_NUMBERS = {"positive", "nonnegative", "nonzero", "probability"}
_ONLY_OF_MATRICES = {"orthogonal", "diagonal"}
_CONDITIONS = {"invertible", "positive", "nonzero"}
"""Said of an expression, these limit its symbols. Any other is more likely a claim about it."""


def filled(scope: NameScope, form: str, subjects: Sequence[object]) -> list[Statement]:
    texts = (form.replace("#", str(subject)) for subject in subjects)
    return [each for text in texts for each in directives.hypotheses(scope, text)]


def hypotheses(scope: NameScope, remark: Remark) -> list[Statement]:
    """Raises Unread where the words may mean something else."""
    said = remark.said & {*FORMS}
    is_function = any(map(scope.is_function, remark.subjects))
    is_matrix = bool(remark.said & {"matrix", "square"})
    is_random = any(map(scope.is_random, remark.subjects))
    if said and (is_function or (said & _OF_NUMBERS and is_matrix)):
        raise Unread("it is said of a function, or of a matrix as if of a number")
    if not is_matrix and (said & _ONLY_OF_MATRICES or ("invertible" in said and is_random)):
        raise Unread("it may be no matrix")
    is_defined = any(not m.declared for name in remark.subjects for m, _ in scope.matching(name))
    if (is_defined or not remark.subjects) and not said <= _CONDITIONS:
        if remark.clause.mood not in ("let", "if") or "probability" in said:
            raise Unread("it is a claim")
    subjects = [*map(str, remark.subjects)] or [remark.latex]
    found = [each for word in sorted(said) for each in filled(scope, FORMS[word], subjects)]
    return found + (_of_random_variables(scope, remark) if remark.said & QUALITIES - said else [])


def _of_random_variables(scope: NameScope, remark: Remark) -> list[Statement]:
    if not remark.subjects:
        raise Unread("it is said of an expression")
    if moment := next((MOMENTS[each] for each in remark.said if each in MOMENTS), None):
        if not all(map(scope.is_random, remark.others)):
            raise Unread("it may be the mean of a sample")
        return filled(scope, f"{moment}({remark.others[0]}) = #", remark.subjects)
    names = parse_text(", ".join(map(str, [*remark.subjects, *remark.others])))
    return laws.independence(scope, names, "iid" if "iid" in remark.said else "independent")
