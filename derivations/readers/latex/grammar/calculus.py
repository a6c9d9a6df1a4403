"""Each way to write a derivative, and what it is taken of and by."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from derivations.readers.latex import usage
from derivations.readers.latex.families import is_member
from derivations.readers.latex.function_table import is_defined_builtin
from derivations.readers.latex.grammar import atoms, dependence, functions
from derivations.readers.latex.names import Base, Name, name_of
from derivations.readers.latex.prescan import is_differential
from derivations.readers.latex.reading import ReadState
from derivations.readers.latex.syntax import Node, Run, spell
from derivations.readers.latex.tokens import Unread
from derivations.readers.latex.vocabulary import INDEX_LETTERS
from derivations.terms import (
    ONE,
    SCALAR,
    At,
    Binder,
    Block,
    Call,
    Derivative,
    Dimension,
    Div,
    Entry,
    Expectation,
    Index,
    Named,
    Power,
    Scoped,
    Symbol,
    Term,
    Transpose,
    as_term,
    children,
    free_symbols,
    fresh_symbol,
    map_children,
    substitute,
    subterms,
)

if TYPE_CHECKING:
    from derivations.readers.latex.grammar.expressions import Cursor, Factor

_HIGHEST_ORDER = 4


def with_fractions(run: Run) -> Run:
    """Rewrite ∂f/∂x, typed with a slash, as a fraction."""
    for slash, node in enumerate(run):
        if node.text != "/" or len(run) < slash + 3 or not is_differential(run[slash + 1]):
            continue
        mark = run[slash + 1].text
        for start in range(slash - 1, max(slash - 4, -1), -1):
            if run[start].kind in ("SIGN", "TIMES"):
                break
            if run[start].text == mark and (mark != "d" or start < slash - 1):
                end = slash + 3
                while run[start].scripts and run[end + 1 :] and run[end].text == mark:
                    end += 2
                parts = run[start:slash], run[slash + 1 : end]
                fraction = Node("FRACTION", r"\frac", parts, at=run[start].at)
                return (*run[:start], fraction, *with_fractions(run[end:]))
    return run


def is_derivative(state: ReadState, node: Node) -> bool:
    if node.text == r"\nabla" or (node.text == r"\partial" and node.script("_") is not None):
        return True
    if node.text != r"\frac":
        return False
    above, below = node.arguments
    if not (above and below[1:] and is_differential(above[0]) and above[0].text == below[0].text):
        return False
    if below[0].scripts or below[1].kind in ("SIGN", "TIMES"):
        return False
    declared = state.scope.plain(Name(Base("d"))) if above[0].text == "d" else None
    if declared and above[1:] and not isinstance(declared.value, Dimension):
        return not state.is_other_way(r"`d` is also declared: write derivatives with `\partial`")
    return True


def derivative(cursor: Cursor, node: Node) -> tuple[Term, list[Factor]]:
    is_fraction = node.text == r"\frac"
    mark = node.arguments[0][0] if is_fraction else node
    written = spell(mark.script("^") or ()) or "1"
    if not written.isdigit() or len(written) > 1 or not 0 < int(written) <= _HIGHEST_ORDER:
        raise Unread(f"`{spell((mark,))}` is no derivative of order 1 to {_HIGHEST_ORDER}")
    if is_fraction and (mark.script("_") or mark.scripts[1:]):
        raise Unread(f"`{spell((mark,))}` is no derivative that can be read")
    order = int(written)
    if is_fraction:
        variables = _variables(cursor, node.arguments[1], order)
    else:
        variables = [cursor.read(below)] * order if (below := node.script("_")) else []
    for variable in variables:
        if (
            variable in cursor.state.guesses
            and variable.latex() in INDEX_LETTERS
            and not is_fraction
        ):
            raise Unread(
                rf"`{spell((node,))}` names no variable: write it as `\partial / \partial x_i`"
            )
    outer = node.scripts if is_fraction else ()
    rest: list[Factor] = []
    called = None
    if is_fraction and node.arguments[0][1:]:
        called = _called_after(cursor, node)
        body = called or cursor.read(node.arguments[0][1:])
    else:
        body, rest = _operand(cursor, node, variables)
    for variable in variables if mark.text == "d" else ():
        if (
            isinstance(variable, Named)
            and with_symbol(body, variable, Symbol("", variable.shape)).free & variable.free
        ):
            raise Unread(
                rf"it also depends on what `{variable.latex()}` is made of: write `\partial`"
            )
    may_be_at_a_point = not is_fraction or bool(node.arguments[0][1:])
    if may_be_at_a_point and (called or mark.text != "d"):
        if found := _at_a_point(cursor.state, body, variables, is_sure=bool(called), mark=node):
            return atoms.scripted(cursor, found, outer, node), rest
    # ∇f(x)ᵀ and ∇²f(x)⁻¹ are the transpose and the inverse of the derivative.
    call = None if is_fraction else _scripted_call(body)
    held = _held_arguments(cursor.state, call or body, variables) if mark.text != "d" else {}
    fixed = call or body
    for symbol, argument in held.items():
        fixed = with_symbol(fixed, argument, symbol)
    term = _differentiated(cursor.state, fixed, variables, order, spell((node,)))
    term = At(term, tuple(held.items())) if held else term
    if call:
        term = map_children(body, lambda child: term if child == call else child)
    return atoms.scripted(cursor, term, outer, node), rest


def _at_a_point(
    state: ReadState, call: Term, variables: list[Term], *, is_sure: bool, mark: Node
) -> Term | None:
    """∂f/∂x (x, x) is taken by one place of f, and then the arguments are put in."""
    generic, values, parameters = state.calls.get(call) or (call, {}, ())
    is_by_a_place = all(each in parameters for each in variables)
    is_mixed = any(each in new.free for new in values.values() for each in variables)
    if isinstance(call, Named) and is_sure and is_by_a_place and is_mixed:
        for k, variable in enumerate(reversed(variables)):
            generic = _by(state, generic, variable, is_first=k == 0)
        return At(generic, tuple((x, y) for x, y in values.items() if isinstance(x, Symbol)))
    if not isinstance(call, Call) or is_member(call) or len({*variables}) != 1:
        return None
    variable, arguments = variables[0], call.arguments
    count = state.scope.callees.get(call.function.name, (None, len(arguments)))[1]
    places = [k for k, each in enumerate(arguments) if variable in each.free]
    bare = [k for k in places if arguments[k] == variable]
    if is_sure and _has_another_place(state, call, variable, bare):
        raise Unread(f"`{variable.latex()}` may name a place or a value: write the bar, `|_{{..}}`")
    # One that stands bare beside others that hold it is left to `_held_arguments`.
    if len(bare) == 1 or not places or (count != len(arguments) and not bare):
        return None
    if not (is_sure or bare or (mark.text == r"\partial" and count > 1)):
        return None
    advice = "a `\\partial` may act on one place alone: write `d` for the total derivative"
    if not is_sure and not state.is_other_way(advice):
        return None
    if len(places) > 1 and not bare:
        raise Unread(f"it does not show by which place of `{call.latex()}` the derivative is")
    place = (bare or places)[0]
    own = fresh_symbol(Symbol("u", arguments[place].shape), call)
    term: Term = Call(call.function, (*arguments[:place], own, *arguments[place + 1 :]))
    for k in range(len(variables)):
        term = _by(state, term, own, is_first=k == 0)
    return At(term, ((own, arguments[place]),))


def _has_another_place(state: ReadState, call: Call, variable: Term, places: list[int]) -> bool:
    """As x has in ∂f/∂x (x, y) + ∂f/∂x (y, x)."""
    first = state.memo.setdefault(("place", call.function, variable), places[:1])
    return bool(first and places and first != places[:1])


def _held_arguments(state: ReadState, call: Term, variables: list[Term]) -> dict[Symbol, Term]:
    """∂f(x(t), t)/∂t is either the total derivative, or that by the last place alone."""
    written = call.parts if isinstance(call, Named) else getattr(call, "arguments", ())
    arguments = [each for part in written for each in _places(part)]
    own = [each for each in variables if each in arguments]
    moving = [x for x in arguments if x not in own and any(each in x.free for each in own)]
    advice = "a `\\partial` may hold the other arguments fixed: write `d` for the total derivative"
    if not moving or not state.is_other_way(advice):
        return {}
    return {Symbol(f"{{{each.latex()}}}", each.shape): each for each in moving}


def _places(argument: Term) -> list[Term]:
    return list(children(argument)) if isinstance(argument, Block) else [argument]


def _called_after(cursor: Cursor, node: Node) -> Term | None:
    """The f(a) of df/dx (a)."""
    above, bracket = node.arguments[0][1:], cursor.peek()
    name = name_of(above[0]) if len(above) == 1 else None
    if name is None or bracket is None or bracket.text != "(" or node.scripts:
        return None
    if usage.holds_arguments(bracket) and not bracket.scripts:
        return functions.call(cursor, name, is_function=True)
    if usage.key(name) in cursor.state.scope.prescan.usage.called:
        raise Unread(rf"`{spell((bracket,))}` may be a point or a factor: write `\cdot` or a bar")
    return None


def _as_name(term: Term) -> Named | None:
    return term if isinstance(term, Named) and not is_defined_builtin(term) else None


def _scripted_call(term: Term) -> Term | None:
    """The f(x) of f(x)⁻¹, or of a scalar f(x)ᵀ."""
    if isinstance(term, Power) and term.exponent == as_term(-1):
        inner = term.base
    elif isinstance(term, Transpose) and term.shape == SCALAR:
        inner = term.argument
    else:
        return None
    return inner if isinstance(inner, Call) else _as_name(inner)


def _variables(cursor: Cursor, below: Run, order: int) -> list[Term]:
    """In the order written."""
    parts: list[Run] = []
    for node in below:
        parts = [*parts, ()] if node == below[0] else [*parts[:-1], (*parts[-1], node)]
    if len(parts) == 1 and order > 1 and parts[0]:
        last = parts[0][-1]
        power = next((s for s in last.scripts if s[0] == "^" and spell(s[1]) == str(order)), None)
        if power:
            scripts = tuple(script for script in last.scripts if script is not power)
            parts = [(*parts[0][:-1], replace(last, scripts=scripts))] * order
    if len(parts) != order:
        raise Unread(f"`{spell(below)}` does not fit a derivative of order {order}")
    return [cursor.read(part) for part in parts]


def _operand(cursor: Cursor, node: Node, variables: list[Term]) -> tuple[Term, list[Factor]]:
    state, factors = cursor.state, cursor.factors()
    advice = f"it is not clear how far `{spell((node,))}` reaches: put brackets round its operand"
    first = factors[0]
    varying = frozenset().union(*(variable.free for variable in variables))
    name, scripted_call = _as_name(first.term), _scripted_call(first.term)
    is_call = bool(scripted_call or (name and name.parts)) or first.term in state.calls
    is_closed = is_call or (first.node.kind == "OPEN" and not first.node.scripts)
    ends = [
        k
        for k, factor in enumerate(factors)
        if k
        and (factor.sign or is_derivative(state, factor.node) or (k == 1 and is_closed))
        and (not variables or any(earlier.term.free & varying for earlier in factors[:k]))
    ]
    count = len(factors)
    if ends and (not variables or scripted_call or not state.is_other_way(advice)):
        count = ends[0]
    body = cursor.product(factors[:count])
    following = cursor.run[cursor.at :]
    is_open = count == len(factors) and (
        count > 1 or not (is_closed or (name_of(first.node) and not first.node.script("^")))
    )
    if following and is_open and not any(is_derivative(state, each) for each in following):
        if state.is_other_way(advice + " alone"):
            body = cursor.terms(len(cursor.run), first=body)
    return body, factors[count:]


def _differentiated(
    state: ReadState, body: Term, variables: list[Term], order: int, shown: str
) -> Term:
    name = _as_name(body)
    generic, values, parameters = state.calls.get(body) or (body, {}, name.parts if name else ())
    if not variables:
        own = [each for each in parameters if isinstance(each, Term)]
        if len(own) != 1:
            raise Unread(rf"`{shown}` does not say by what: write it as `\nabla_\theta`")
        variables = own * order
    else:
        # By β̂ in f(β̂) is by the parameter that it stands for.
        standing_for: dict[Term, Term] = {
            new: old for old, new in values.items() if isinstance(new, Named)
        }
        is_renamed = any(variable in standing_for for variable in variables)
        variables = [standing_for.get(variable, variable) for variable in variables]
        varying = {symbol for variable in variables for symbol in variable.free}
        is_unclear = r"\nabla" in shown or len(parameters) > 1
        is_inside = any(new.free & varying for new in values.values())
        advice = (
            f"`{shown}` may be taken before or after the argument is put in: use a bar, `|_{{..}}`"
        )
        if not varying & set(values) or (
            is_inside and not is_renamed and not (is_unclear and state.is_other_way(advice))
        ):
            generic, values = body, {}
    rows = [variable for variable in variables if isinstance(variable, Transpose)]
    columns = [variable for variable in reversed(variables) if not isinstance(variable, Transpose)]
    for k, variable in enumerate([*columns, *rows]):
        generic = _by(state, generic, variable, is_first=k == 0)
    term = substitute(generic, values)
    state.calls[term] = generic, values, parameters
    return term


def _by(state: ReadState, body: Term, variable: Term, is_first: bool) -> Term:
    if isinstance(variable, Transpose):
        term = _plainly_by(state, body, variable.argument)
        return Transpose(term) if body.shape == SCALAR else term
    if body.shape != SCALAR and body.shape[0] == ONE and variable.shape != SCALAR:
        return Transpose(_plainly_by(state, Transpose(body), variable))
    term = _plainly_by(state, body, variable)
    if SCALAR not in (body.shape, variable.shape) and is_first and not isinstance(body, Derivative):
        advice = r"a vector's derivative by a vector has two layouts: write `\partial x^\top` below"
        return Transpose(term) if state.is_other_way(advice) else term
    return term


def _plainly_by(state: ReadState, body: Term, variable: Term) -> Term:
    dependence.require_smooth(body, variable)
    whole = variable.matrix if isinstance(variable, Entry) else variable
    if isinstance(variable, Call) and not is_member(variable):
        return _by_a_value(state, body, variable)
    if isinstance(whole, Symbol | Call):
        return dependence.derivative(state, body, variable, whole)
    if isinstance(variable, Named) and variable.parts and isinstance(variable.value, Transpose):
        # A declared μₖ is a row of one symbol, so that the other members are held fixed.
        if isinstance(row := variable.value.argument, Entry) and isinstance(row.matrix, Symbol):
            if body.shape != SCALAR:
                raise Unread(f"only a scalar has a derivative by `{variable.latex()}`")
            return Transpose(_plainly_by(state, body, row))
    if isinstance(variable, Power) and variable.exponent == as_term(2) and variable.shape == SCALAR:
        root = variable.base
        return Div(_plainly_by(state, body, root), 2 * root)
    if isinstance(whole, Named) and not is_defined_builtin(whole):
        symbol = Symbol(whole.latex(), whole.shape)
        body = dependence.through_names(state, body, whole)
        freed = with_symbol(body, whole, symbol)
        if any(isinstance(part, Index) for part in whole.parts) and _binds(body, whole):
            raise Unread(f"`{whole.latex()}` is defined, and also summed over: declare it")
        if symbol in freed.free:
            if parts := set(free_symbols(freed)) & whole.free:
                if _is_a_change_of_variables(state, whole):
                    shown = min(each.name for each in parts)
                    raise Unread(f"`{shown}` changes with `{symbol.name}`: write it in those terms")
                state.doubt(f"`{symbol.name}` is defined, yet is a variable here: declare it")
            inner = replace(variable, matrix=symbol) if isinstance(variable, Entry) else symbol
            return At(Derivative(freed, inner), ((symbol, whole),))
    raise Unread(f"`{variable.latex()}` is no symbol to differentiate by: declare it with `let`")


def _is_a_change_of_variables(state: ReadState, name: Named) -> bool:
    """As τ = 1/σ² is, and x = r cos θ beside y = r sin θ. In z = wx + b, w may stay as it is."""
    scope = state.scope
    meanings = (each for base in scope.bases for each in scope.of_base(base))
    alike = {
        each.value
        for each in meanings
        if isinstance(each.value, Named) and not each.parameters and each.value.free == name.free
        if not any(
            isinstance(part, Named) and not is_defined_builtin(part)
            for part in subterms(each.value.value)
        )
    }
    return len(name.free) == 1 or (name in alike and len(alike) >= len(name.free))


def _by_a_value(state: ReadState, body: Term, value: Call) -> Term:
    """By f(x), as a loss is by its prediction. It must show all that depends on f."""
    symbol = Symbol(value.latex(), value.shape, value.random)
    freed = with_symbol(body, value, symbol)
    totals = (part for part in subterms(body) if isinstance(part, Binder | Scoped | Expectation))
    is_inside = any(value.function in total.free for total in totals)
    is_hidden = value.function in freed.free or not value.free.isdisjoint(freed.free)
    if is_inside or is_hidden or symbol not in freed.free:
        raise Unread(f"it does not show how it depends on `{value.latex()}`: name that value")
    return At(dependence.derivative(state, freed, symbol, symbol), ((symbol, value),))


def _binds(body: Term, member: Named) -> bool:
    """Whether the body holds other members of the family, which may be this one."""
    totals = [part.body for part in subterms(body) if isinstance(part, Binder)]
    return any(isinstance(p, Named) and p.label == member.label for p in subterms(*totals))


def with_symbol(term: Term, name: Term, symbol: Symbol) -> Term:
    if term == name:
        return symbol
    return map_children(term, lambda child: with_symbol(child, name, symbol))
