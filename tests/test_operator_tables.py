"""Each package treats every operator by name, so that a new one cannot fall through to another."""

import importlib
import pkgutil

import pytest

import derivations
from derivations.terms.table import FUNCTIONS, NODES, Table

TABLES = {
    f"{module.name}.{name}": value
    for module in pkgutil.walk_packages(derivations.__path__, "derivations.")
    if not module.name.endswith("__main__")
    for name, value in vars(importlib.import_module(module.name)).items()
    if isinstance(value, Table)
}


@pytest.mark.parametrize("name", TABLES)
def test_a_table_has_a_row_for_each_operator(name):
    table = TABLES[name]
    assert set(table) == set(NODES if set(table) & set(NODES) else FUNCTIONS)


@pytest.mark.parametrize(
    "package", ["terms", "kernel", "evaluator", "printing", "codegen", "algebra"]
)
def test_a_package_has_tables(package):
    assert any(name.startswith(f"derivations.{package}.") for name in TABLES)


def test_a_missing_row_is_refused():
    with pytest.raises(NotImplementedError, match="the printer has no row for sin"):
        Table("the printer", {"exp": "e"})["sin"]
