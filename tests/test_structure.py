"""The source stays easy to find one's way in: no circles, no namesakes, a first line for each."""

import ast
from collections import defaultdict
from graphlib import TopologicalSorter
from importlib.util import resolve_name
from pathlib import Path

ROOT = Path(__file__).parent.parent
FILES = {
    ".".join(path.with_suffix("").parts).removesuffix(".__init__"): path
    for package in ("derivations", "numeric")
    for path in sorted(file.relative_to(ROOT) for file in (ROOT / package).rglob("*.py"))
}
MODULES = {name: ast.parse((ROOT / path).read_bytes()) for name, path in FILES.items()}
GRAMMAR = "derivations.readers.latex.grammar"
# `Term.latex()` and `Term.to_sympy()`
LATE = {"derivations.printing", "derivations.printing.as_sympy"}


def imported_by(name):
    """Late imports count, and so do those for the type checker."""
    found = []
    for node in ast.walk(MODULES[name]):
        if isinstance(node, ast.Import):
            found += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            package = ".".join(FILES[name].parent.parts)
            source = resolve_name("." * node.level + (node.module or ""), package)
            members = (f"{source}.{alias.name}" for alias in node.names)
            found += [member if member in MODULES else source for member in members]
    return [other for other in found if other in MODULES]


def test_terms_import_upward_only_to_print():
    upward = [
        other
        for name in MODULES
        if name.startswith("derivations.terms")
        for other in imported_by(name)
        if not other.startswith("derivations.terms")
    ]
    assert sorted(upward) == sorted(LATE)


def test_no_files_import_each_other_in_a_circle():
    def unit(name):
        return GRAMMAR if name.startswith(GRAMMAR) else name

    graph = TopologicalSorter()
    for name in MODULES:
        allowed = LATE if name.startswith("derivations.terms") else set()
        graph.add(unit(name), *set(map(unit, imported_by(name))) - allowed - {unit(name)})
    graph.prepare()  # Raises a CycleError that lists the circle.


def test_no_two_classes_share_a_name():
    homes = defaultdict(list)
    for name, tree in MODULES.items():
        for node in ast.walk(tree):
            if isinstance(node, ast.ClassDef):
                homes[node.name].append(name)
    assert {name: places for name, places in homes.items() if len(places) > 1} == {}


def test_each_module_says_what_it_is_for():
    assert [name for name, tree in MODULES.items() if not ast.get_docstring(tree)] == []
