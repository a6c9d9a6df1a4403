"""Forms that authors write for others, each put as the one that the grammar reads."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

from derivations.readers.latex import vocabulary as v
from derivations.readers.latex.names import (
    index_places,
    letter,
    mentions,
    merge_words,
    name_of,
    names_in,
)
from derivations.readers.latex.nodes import Node, Run, is_grouping, spell, split

_EQUALS, _ONE = Node("MARK", "="), Node("NUMBER", "1")
_OUTCOMES = {"+": "positive", "-": "negative"}
_MOMENTS = ("Var", "Cov", "Corr")
_DATA = {*"xyXY"}
_CONSTANTS = {*"abcmnN", r"\alpha", r"\beta", r"\mu", r"\sigma"}
_INVERSES = {r"\tan": r"\arctan", r"\sin": r"\arcsin", r"\cos": r"\arccos"}


def in_usual_form(run: Run) -> Run:
    for k in reversed([k for k, node in enumerate(run) if node.text in _BY_FIRST_SIGN]):
        idiom = _BY_FIRST_SIGN[run[k].text]
        if run[k].kind != "WORD" or idiom is _probability:
            run = (*run[:k], *idiom(*run[k:]))
    return run


def _increment(sign: Node, *rest: Node) -> Run:
    """Δw and ΔRSS are one name each, and the scripts are its own."""
    count = 0
    while count < len(rest) and rest[count].kind == "LETTER" and rest[count].text.isupper():
        if count and (rest[count - 1].scripts or rest[count].at != rest[count - 1].at + 1):
            break
        count += 1
    letters, rest = rest[: count if count > 2 else 1], rest[count if count > 2 else 1 :]
    is_name = letters and (
        letters[0].kind in ("LETTER", "WORD") or letters[0].text in v.DECORATIONS
    )
    if sign.scripts or not is_name or letters[0].text in (v.INCREMENT, "d"):
        return (sign, *letters, *rest)
    *others, last = letters
    return (
        Node("ACCENT", sign.text, ((*others, last.bare),), last.scripts, sign.at, last.end),
        *rest,
    )


def without_increments(run: Run) -> Run:
    """For a page on which Δ has a meaning of its own."""
    found: list[Node] = []
    for node in run:
        if node.kind == "ACCENT" and node.text == v.INCREMENT:
            *others, last = node.arguments[0]
            found += [Node("LETTER", node.text), *others, replace(last, scripts=node.scripts)]
        else:
            found.append(node)
    return tuple(found)


def _fraction(node: Node, *rest: Node) -> Run:
    """δf/δx, ∂f/dx, ∂²f/∂²x and d²f/(dx)²."""
    above, below = node.arguments
    if above and len(below) == 1 and below[0].text == "(" and above[0].text in ("d", r"\partial"):
        inside, order = below[0].arguments[0], below[0].scripts
        if len(inside) == 2 and inside[0] == above[0].bare and order and order == above[0].scripts:
            below = (inside[0], replace(inside[1], scripts=(*inside[1].scripts, *order)))
    elif above and len(below) == 2 and above[0] == below[0] == Node("LETTER", r"\delta"):
        if below[1].kind in ("LETTER", "ACCENT") and all(n.kind != "SIGN" for n in above):
            partial = Node("OTHER", r"\partial")
            above, below = (partial, *above[1:]), (partial, below[1])
    elif above and len(below) == 2 and {above[0].text, below[0].text} == {"d", r"\partial"}:
        above = (replace(above[0], kind="OTHER", text=r"\partial"), *above[1:])
        below = (replace(below[0], kind="OTHER", text=r"\partial"), below[1])
    elif len(below) == 2 and above[:1] == below[:1] and above[0].text == r"\partial":
        if order := below[0].scripts:
            below = (below[0].bare, replace(below[1], scripts=(*below[1].scripts, *order)))
    is_changed = below is not node.arguments[1]
    return (replace(node, arguments=(above, below)) if is_changed else node, *rest)


def _slashed_derivative(d: Node, *rest: Node) -> Run:
    """d/dx."""
    if d.scripts or spell(rest[:2]) != "/d" or [node.kind for node in rest[2:3]] != ["LETTER"]:
        return (d, *rest)
    return (Node("FRACTION", r"\frac", ((d,), rest[1:3]), (), d.at, rest[2].end), *rest[3:])


def _in_a_font(font: Node, *rest: Node) -> Run:
    """A bold ∇ is ∇, and 𝕍ar is Var."""
    inside = font.arguments[0] if font.arguments else ()
    if len(inside) == 1 and inside[0].text == r"\nabla":
        return (replace(inside[0], scripts=(*inside[0].scripts, *font.scripts)), *rest)
    if rest and not font.scripts and (word := spell(inside) + rest[0].text) in _MOMENTS:
        return (replace(rest[0], kind="WORD", text=word, at=font.at), *rest[1:])
    return (font, *rest)


def _estimate(hat: Node, *rest: Node) -> Run:
    """A hat over all of Var(b) is that of Var."""
    *name, last = hat.arguments[0] or (hat,)
    if [node.kind for node in name] != ["WORD"] or last.text != "(" or hat.scripts or last.scripts:
        return (hat, *rest)
    return (replace(hat, arguments=(tuple(name),), end=last.at), last, *rest)


def _derivative_at(bar: Node, *rest: Node) -> Run:
    """d/du|₀ f(u), with the point before the function."""
    inside = bar.arguments[0] if bar.kind == "OPEN" else ()
    if [node.text for node in inside] != [r"\frac"] or not rest or not is_grouping(rest[-1]):
        return (bar, *rest)
    is_operator = spell(inside[0].arguments[0]) in ("d", r"\partial")
    if not is_operator or rest[2:] or (rest[1:] and not name_of(rest[0])):
        return (bar, *rest)
    return (replace(bar, arguments=((*inside, *rest),), end=rest[-1].end),)


def _moment(*run: Node) -> Run:
    """Var(X) with no backslash."""
    word = merge_words(run[:4], _MOMENTS.__contains__)[0]
    rest = run[len(word.text) :]
    return (word, *rest) if word.kind == "WORD" and rest and is_grouping(rest[0]) else run


def _double_bars(outer: Node, *rest: Node) -> Run:
    inside = outer.arguments[0] if outer.arguments else ()
    if len(inside) == 1 and inside[0].text == outer.text and not inside[0].scripts:
        return (replace(outer, text=r"\lVert", arguments=inside[0].arguments), *rest)
    return (outer, *rest)


def _greek_operator(node: Node, *rest: Node) -> Run:
    """The letter Σ or Π with a range under it."""
    if not any(n.kind == "MARK" and n.text in ("=", r"\in") for n in node.script("_") or ()):
        return (node, *rest)
    sign = replace(node, kind="OTHER", text=r"\sum" if node.text == r"\Sigma" else r"\prod")
    is_total = rest and rest[0].kind not in ("SIGN", "MARK")
    is_total = is_total and (node.script("^") or not split(node.script("_") or (), "=")[1:])
    return _big_operator(sign, *rest) if is_total else (node, *rest)


def _big_operator(node: Node, *rest: Node) -> Run:
    below, above = node.script("_"), node.script("^")
    if node.text == r"\sum" and spell(above or ()) == "-1" and len(below or ()) < 2:
        return (replace(node, kind="LETTER", text=r"\Sigma"), *rest)
    if node.text == r"\sum" and not node.scripts:
        return (node, *_with_indices(rest))
    if not below or len(node.scripts) > 1 + bool(above):
        return (node, *rest)
    if below[0].text in (r"\forall", "all") and len(below) == 2:
        below = below[1:]
    if not above and (index := _index_of_a_test(below)):
        below = (index, Node("MARK", ":"), *below)
    if above and above[:2] == below[:2] and above[1:2] == (_EQUALS,):
        above = above[2:]
    if above and below[1:4] == (_EQUALS, _ONE, Node("MARK", ",")) and below[4:5] == below[:1]:
        below = (below[0], Node("MARK", ":"), *below[4:])
    if not above and below[2:] and (ends := _ends(below[1].text, below[2:])):
        below, above = (below[0], _EQUALS, *ends[0]), ends[1]
    if (below, above) != (node.script("_"), node.script("^")):
        node = replace(node, scripts=(("_", below), ("^", above)) if above else (("_", below),))
    return (_over_the_whole_triangle(node, rest), *rest)


def _index_of_a_test(below: Run) -> Node | None:
    """The i of a sum over yᵢ = 1."""
    name = name_of(below[0])
    marks = [node.text for node in below if node.kind == "MARK"]
    if name is None or len(marks) != 1 or marks[0] not in (*v.ORDERS, "=", "!="):
        return None
    places = [place for script in name.scripts for place in index_places(*script)]
    is_index = len(places) == 1 and letter(places[0]) in ("i", "j", "n")
    return places[0][0] if is_index else None


def _with_indices(rest: Run) -> Run:
    """Σxy is Σxᵢyᵢ, if its term holds no other letter that may be data."""
    ends = (
        k
        for k, node in enumerate(rest)
        if (k and node.kind in ("SIGN", "MARK")) or node.text == r"\sum"
    )
    term = rest[: next(ends, len(rest))]
    for name in names_in(term):
        is_data = name.base.text in _DATA and not name.script("_")
        is_constant = name.base.text in _CONSTANTS and spell(name.script("_") or ()) in "012"
        is_data &= name.base.marks in ((), (r"\hat",), (r"\bar",))
        is_raised = any(each.base.text in _DATA for each in names_in(name.script("^") or ()))
        if not (is_data or is_constant) or is_raised or index_places("^", name.script("^") or ()):
            return rest
    return (*_indexed(term), *rest[len(term) :])


def _indexed(run: Run) -> Run:
    found = []
    for node in run:
        name = name_of(node)
        if name is None:
            scripts = tuple((sign, _indexed(script)) for sign, script in node.scripts)
            node = replace(node, arguments=tuple(map(_indexed, node.arguments)), scripts=scripts)
        elif name.base.text in _DATA and name.base.marks in ((), (r"\hat",)):
            node = replace(node, scripts=(("_", (Node("LETTER", "i"),)), *node.scripts))
        found.append(node)
    return tuple(found)


def _ends(sign: str, values: Run) -> tuple[Run, Run] | None:
    """Of `= 1:n`, `= 1, ..., n` and `∈ [n]`."""
    if sign == r"\in" and len(values) == 1 and values[0].text == "[" and not values[0].scripts:
        inside = values[0].arguments[0]
        return ((_ONE,), inside) if [node.kind for node in inside] == ["LETTER"] else None
    if sign != "=" or not spell(values[:1]).isdecimal():
        return None
    listed = [node for node in values if node.text != ","]
    if listed[1:2] == [Node("NUMBER", str(int(values[0].text) + 1))]:
        del listed[1]
    last = tuple(listed[2:])
    is_range = last and listed[1].text in (":", r"\dots") and all(n.kind != "MARK" for n in last)
    return (values[:1], last) if is_range and last == values[-len(last) :] else None


def _over_the_whole_triangle(outer: Node, rest: Run) -> Node:
    """Σ_{i=1}^{n-1} Σ_{j=i+1}^n and Σ_{i=2}^n Σ_{j=1}^{i-1} leave out only an empty sum."""
    below, above = outer.script("_") or (), outer.script("^") or ()
    if not rest or {outer.text, rest[0].text} != {r"\sum"} or below[1:2] != (_EQUALS,):
        return outer
    inner = rest[0].script("_") or (), rest[0].script("^") or ()
    later = rest[next((k for k, n in enumerate(rest) if n.kind == "SIGN"), len(rest)) :]
    if mentions(later, index := below[0].text) or inner[0][1:2] != (_EQUALS,):
        return outer
    limits = [spell(run) for run in (below[2:], above, inner[0][2:], inner[1])]
    if limits[:3] == ["1", f"{limits[3]}-1", f"{index}+1"]:
        return replace(outer, scripts=(("_", below), ("^", inner[1])))
    if limits == ["2", limits[1], "1", f"{index}-1"]:
        return replace(outer, scripts=(("_", (*below[:2], _ONE)), ("^", above)))
    return outer


def _probability(name: Node, *rest: Node) -> Run:
    """The + of P(D | +) is an outcome, and ¬A the complement of A."""
    if not rest or not is_grouping(rest[0]):
        return (name, *rest)
    inside, found = rest[0].arguments[0], list[Node]()
    for k, node in enumerate(inside):
        is_alone = all(each.kind == "MARK" for each in (*inside[:k][-1:], *inside[k + 1 : k + 2]))
        if node.kind == "SIGN" and is_alone:
            node = replace(node, kind="WORD", text=_OUTCOMES[node.text])
        elif found and found[-1].text == r"\neg" and node.text.isupper() and not node.script("^"):
            found.pop()
            node = replace(node, scripts=(*node.scripts, ("^", (Node("LETTER", "c"),))))
        found.append(node)
    return (name, replace(rest[0], arguments=(tuple(found),)), *rest[1:])


def _inverse(node: Node, *rest: Node) -> Run:
    """tan⁻¹ is arctan."""
    is_inverse = len(node.scripts) == 1 and spell(node.script("^") or ()) == "-1"
    return (replace(node.bare, text=_INVERSES[node.text]) if is_inverse else node, *rest)


def _count(node: Node, *rest: Node) -> Run:
    """#(w) is a function of w."""
    is_called = rest and rest[0].text == "("
    return (replace(node, kind="WORD", text="count") if is_called else node, *rest)


_BY_FIRST_SIGN: dict[str, Callable[..., Run]] = {
    v.INCREMENT: _increment,
    r"\frac": _fraction,
    r"\#": _count,
    r"\hat": _estimate,
    ".": _derivative_at,
    "d": _slashed_derivative,
    r"\lvert": _double_bars,
    **dict.fromkeys((r"\vec", r"\mathbf", r"\mathbb"), _in_a_font),
    **dict.fromkeys("VC", _moment),
    **dict.fromkeys((r"\Sigma", r"\Pi"), _greek_operator),
    **dict.fromkeys((r"\sum", r"\prod"), _big_operator),
    **dict.fromkeys(("P", "p", "Pr", r"\Pr"), _probability),
    **dict.fromkeys(_INVERSES, _inverse),
}
