"""`pytest --derivations`, and failed verdicts in full. Every run loads this: keep it light."""

from __future__ import annotations

import sys
import traceback
from collections.abc import Generator

import pytest


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("derivations")
    group.addoption(
        "--derivations",
        action="append",
        nargs="?",
        metavar="PATH",
        help="collect each step of the pages and derivation modules at PATH as a test; "
        "by default, at the paths under [tool.derivations]",
    )
    group.addoption(
        "--derivations-preamble", metavar="FILE", help="directives and macros for every page"
    )
    group.addoption(
        "--derivations-baseline", metavar="FILE", help="expect the failures that FILE records"
    )
    group.addoption(
        "--derivations-strict",
        action="store_true",
        help="fail, rather than skip, a step of a page that is undecided, unread or has a warning",
    )


def pytest_configure(config: pytest.Config) -> None:
    if config.getoption("derivations"):
        config.pluginmanager.import_plugin(f"{__name__}.collecting")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call() -> Generator[None, object, object]:
    """pytest cuts the value of `assert verify_code(...)` short, so the failure gets all of it."""
    try:
        return (yield)
    except AssertionError as failure:
        if module := sys.modules.get("derivations.prover.verdict"):
            *_, (frame, _) = traceback.walk_tb(failure.__traceback__)
            values = {id(value): value for value in frame.f_locals.values()}.values()
            for value in values:
                if isinstance(value, module.Verdict) and not value:
                    failure.add_note(str(value))
        raise
