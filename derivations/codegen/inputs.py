"""A solver's arguments: their names, and the code that reads them and finds the sizes."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from derivations import terms
from derivations.algebra.members import carrier, family_name, is_member, places
from derivations.codegen.module import reserved
from derivations.codegen.scope import FunctionBody, identifier
from derivations.printing import plain
from derivations.terms import ONE, Call, DerivationsError, Size, Symbol, Term, Unknown


class Family(Unknown):
    """A family as one array, with an axis for each index before those of a member."""

    member: Call


Datum = Symbol | Family


def array_of(unknown: Term) -> Datum:
    """What holds the values of a symbol, or of a member and its kin."""
    if isinstance(found := carrier(unknown), Symbol):
        return found
    assert isinstance(unknown, Call)
    family = Family(*found)
    family.member = unknown
    return family


def arrays_in(*given: Term) -> list[Datum]:
    """In the order written."""
    free = frozenset().union(*(term.free for term in given))
    parts = (t for t in terms.subterms(*given) if isinstance(t, Symbol) or is_member(t))
    return [each for each in dict.fromkeys(map(array_of, parts)) if each in free]


def general(datum: Datum) -> Term:
    return datum.member if isinstance(datum, Family) else datum


def python_names(symbols: Iterable[Datum], scope: FunctionBody) -> dict[Datum, str]:
    seen: dict[str, Datum] = {}
    for symbol in symbols:
        if seen.setdefault(name := identifier(family_name(symbol)), symbol) != symbol:
            both = " and ".join(plain(general(each)) for each in (seen[name], symbol))
            raise DerivationsError(f"{both} would both be called {name}: rename one")
    return {symbol: scope.fresh(name + "_" * (name in reserved())) for name, symbol in seen.items()}


def extent(symbol: Term | Family) -> list[Size]:
    """The sizes of the axes of its array."""
    if isinstance(symbol, Family):
        indices = (i.last for i in places(symbol.member) if isinstance(i, terms.Index))
        return [*indices, *extent(symbol.member)]
    return [size for size in symbol.shape if size != ONE]


def size_names(*given: Term | Family) -> list[str]:
    found: list[Size] = []
    for part in terms.subterms(*(t.member if isinstance(t, Family) else t for t in given)):
        found += part.shape
        found += [part.first, part.last] if isinstance(part, terms.Index) else []
        found += [Size.named(part.name)] if isinstance(part, terms.Dimension) else []
    return list(dict.fromkeys(name for size in found for name in size.names))


def pair(scope: FunctionBody, names: dict[Datum, str]) -> None:
    """Write the line that keeps the rows of the inputs together."""
    axes = {name: "".join(f"{str(size)!r}, " for size in extent(s)) for s, name in names.items()}
    given = ", ".join(f"{name}=({name}, {sizes})" for name, sizes in axes.items())
    if names:
        scope.lines.append(f"[{', '.join(axes)}] = read_together({given})")


def read(
    scope: FunctionBody, names: dict[Datum, str], needed: Sequence[str] = ()
) -> dict[str, str]:
    """Write the lines that read the data. Returns the needed sizes that no shape gives."""
    for symbol, name in names.items():
        scope.lines.append(f"{name} = read_array({name!r}, {name}, {len(extent(symbol))})")
        scope.symbols[symbol] = name
    axes = [(name, k, size) for s, name in names.items() for k, size in enumerate(extent(s))]
    asked: dict[str, str] = {}
    measured: set[tuple[str, int]] = set()
    while missing := [n for n in [*size_names(*names), *needed] if n not in scope.sizes]:
        for name, k, size in axes:
            open_parts = [part for part in size.parts if part[0] not in scope.sizes]
            if len(open_parts) == 1:
                [(wanted, times)] = open_parts
                rest = size.minus(Size(0, (open_parts[0],)))
                code = f"{name}.shape[{k}]"
                if size == Size.named(wanted):
                    measured.add((name, k))
                else:
                    code = f"read_size({wanted!r}, ({code} - {scope.size(rest)}) // {times})"
                scope.sizes[wanted] = scope.fresh(identifier(wanted))
                scope.lines.append(f"{scope.sizes[wanted]} = {code}")
                break
        else:
            size_name = scope.fresh(identifier(missing[0]))
            asked[missing[0]] = scope.sizes[missing[0]] = size_name
            scope.lines.append(f"{size_name} = read_size({size_name!r}, {size_name})")
    for symbol, name in names.items():
        if any((name, k) not in measured for k in range(len(extent(symbol)))):
            written = "×".join(map(str, extent(symbol)))
            shape = shape_code(scope, symbol)
            scope.lines.append(f"require_shape({name!r}, {name}, {shape}, {written!r})")
    return asked


def shape_code(scope: FunctionBody, symbol: Datum) -> str:
    return f"({''.join(f'{scope.size(size)}, ' for size in extent(symbol))})"
