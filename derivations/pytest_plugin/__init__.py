"""`pytest --derivations PATH`. Every pytest run loads this file, so it imports nothing else."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import pytest


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("derivations")
    group.addoption(
        "--derivations",
        action="append",
        metavar="PATH",
        help="collect each step of the pages and derivation modules at PATH as a test",
    )
    group.addoption(
        "--derivations-preamble", metavar="FILE", help="directives and macros for every page"
    )
    group.addoption(
        "--derivations-strict",
        action="store_true",
        help="fail, rather than skip, a step of a page that is undecided or unread",
    )


def pytest_configure(config: pytest.Config) -> None:
    if config.getoption("derivations"):
        config.pluginmanager.import_plugin(f"{__name__}.collecting")
