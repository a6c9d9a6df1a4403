import pytest
from loss_catalogue import CASES, derived


@pytest.mark.parametrize("name", CASES)
def test_the_page_is_proved_and_reaches_the_expected_end(name):
    case, page = CASES[name], derived(name)
    assert page.proved
    assert set(case.wrt) <= {*page.solutions} or not case.closed or len(page.solutions) > 1
    assert bool(page.solutions) == case.closed
    assert page.objective.nature == case.nature
