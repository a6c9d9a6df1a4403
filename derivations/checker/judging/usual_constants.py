"""The letters that custom makes constant, when the words say nothing of them.

A story can tie two names in endless ways, and need not show either. So among words that are not
ordinary, only custom is a reason to hold an undescribed name constant.
"""

from __future__ import annotations

from derivations.checker.context import Setting
from derivations.readers.latex.names import BOLD
from derivations.readers.latex.notes import HeldName
from derivations.readers.latex.ties import Ties
from derivations.readers.latex.vocabulary import commands

DATA = {*"xyXY"}
_WEIGHTS = {*"abwBW"}
_COORDINATES = {*"xyzt"}
_COUNTS = {*"kmnNI"}
_COEFFICIENTS = {*"abcwABCW"}
_OF_LAWS = commands("alpha beta gamma lambda Lambda mu nu pi sigma Sigma tau")
_ANGLES = commands("theta phi psi")
_UNSTEADY = commands("epsilon varepsilon xi delta eta rho")
_MOVING = {*"mwW"}
"""These follow the time."""
_NORMALISERS = {*"cABCDGHKSZ", r"\kappa"}
_STATISTICS = {*"cmsv", r"\mu", r"\sigma"}


def is_greek(letter: str) -> bool:
    return letter.startswith("\\")


def is_a_parameter(letter: str) -> bool:
    return letter in _WEIGHTS or is_greek(letter)


def word_against_custom(held: HeldName, setting: Setting, ties: Ties) -> str:
    """The word of its section that leaves no reason to hold the name constant, if there is one."""
    letter, by = held.name.base.text, held.by
    if held.kind == "function" or (letter in setting.known and not held.name.base.marks):
        return ""
    if held.under == "chance":
        return "" if _is_usually_sure(letter) else setting.unusual
    if (by is None or by.is_partial) and ties.are_arguments(letter, held.letter):
        return ""
    if by is None:
        return "" if is_usual_in_a_total(letter, held.letter) else setting.unusual
    is_by_outcome = held.letter in _COORDINATES and not by.is_an_entry
    if setting.of_chance and not is_by_outcome and _may_normalise(held, ties):
        return setting.of_chance
    if letter in _STATISTICS and not is_by_outcome and not _is_fitted(held.letter):
        return (setting.of_data if by.is_an_entry else "") or setting.unusual
    if held.kind == "array" and letter in _COEFFICIENTS and held.letter != "t":
        return ""
    is_marked = bool(held.name.base.without(BOLD).marks) and letter not in DATA
    is_usual = is_usual_under_a_derivative(letter, held.letter, is_partial=by.is_partial)
    return "" if is_usual and not is_marked else setting.unusual


def _is_fitted(letter: str) -> bool:
    return is_a_parameter(letter) or letter in ("p", "q")


def _may_normalise(held: HeldName, ties: Ties) -> bool:
    """As the c of c·exp(−λx) does, which follows λ."""
    is_plain = held.kind == "number" and not held.name.scripts
    return is_plain and (held.name.base.text in _NORMALISERS or held.name in ties.scales)


def _is_usually_sure(letter: str) -> bool:
    return letter not in _UNSTEADY if is_greek(letter) else letter in {*"abckstxyzABCM"}


def is_usual_in_a_total(letter: str, variable: str) -> bool:
    if is_greek(letter):
        return letter not in _UNSTEADY
    is_a_graph = letter == "y" and variable in ("x", "t")
    return not is_a_graph and letter in _COEFFICIENTS | _COUNTS | _COORDINATES | {*"psMV"}


def is_usual_under_a_derivative(letter: str, variable: str, *, is_partial: bool) -> bool:
    """∂ holds the other coordinates or parameters, and d may follow them."""
    if letter in _COORDINATES and variable in _COORDINATES:
        return is_partial
    if letter in DATA or letter == "t":
        return _is_fitted(variable)
    if variable == "t" and letter in _MOVING:
        return False
    if variable in _COORDINATES:
        return letter in _COEFFICIENTS | _COUNTS | _OF_LAWS | {r"\omega"}
    if _is_fitted(variable) and is_partial:
        return letter in _COEFFICIENTS | _COUNTS | _OF_LAWS | _ANGLES
    if letter == r"\lambda" and variable in ("w", r"\beta"):
        return True
    return letter in _COUNTS | {"c"} or (not _is_fitted(variable) and letter in ("a", "b"))
