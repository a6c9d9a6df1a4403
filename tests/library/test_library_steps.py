"""Each step of each derivation of the library is a test of its own."""

import pytest

from derivations import library

DERIVATIONS = {name: library.load(name) for name in library.NAMES}


@pytest.mark.parametrize(
    "step",
    [
        pytest.param(step, id=f"{name}:{step.label}")
        for name, derivation in DERIVATIONS.items()
        for step in derivation.steps
    ],
)
def test_a_step_holds_and_has_a_reason(step):
    assert not step.failed, str(step.verdict)
    assert step.reason.endswith(".")


@pytest.mark.parametrize("name", library.NAMES)
def test_derivation_is_proved_and_has_results(name):
    derivation = DERIVATIONS[name]
    assert derivation.name == name
    assert derivation.proved
    assert derivation.results
    assert derivation.description
