"""Equal terms are built once, and nothing but the time shows it."""

import copy
import pickle
from dataclasses import FrozenInstanceError, replace

import pytest

from derivations.terms import ONE, Relation, Size, Symbol, expand_names, sharing, subterms


class Remembering(str):
    pass


@pytest.fixture(autouse=True)
def built(monkeypatch):
    monkeypatch.setattr(sharing, "_BUILT", sharing._Built())
    return sharing._BUILT


def sample():
    return (Symbol("a") + 1) ** 2 > Symbol("b", random=True)


def test_an_equal_term_or_statement_is_not_built_again():
    assert sample() is sample()
    assert Symbol("a") is Symbol(name="a", size=(ONE, ONE))


def test_what_is_kept_is_bounded_and_equality_does_not_rest_on_it(built):
    first, built.room = sample(), 3
    for k in range(10):
        Symbol(f"x_{k}")
    assert len(built) <= 3
    assert sample() is not first
    assert {first: 1}[sample()] == 1
    assert sample() != Relation(first.left, "<", first.right)


def test_a_name_that_remembers_its_origin_is_neither_lost_nor_passed_on():
    def name_in(term):
        return type(list(subterms(expand_names(term)))[-1].name)

    assert name_in(-Symbol("a")) is str
    assert name_in(-Symbol(Remembering("a"))) is Remembering
    assert name_in(-Symbol("a")) is str
    assert Symbol(Remembering("a")) == Symbol("a")


def test_a_term_is_copied_pickled_and_replaced_but_never_changed():
    assert pickle.loads(pickle.dumps(sample())) == copy.deepcopy(sample()) == sample()
    assert replace(Symbol("a"), size=(Size(2), ONE)).shape == (Size(2), ONE)
    with pytest.raises(FrozenInstanceError):
        sample().sign = "<"
    with pytest.raises(FrozenInstanceError):
        del Symbol("a").name


@pytest.mark.parametrize(
    ("values", "named"), [((1, 2), {}), ((1, 2, 3, 4), {}), ((1, 2, 3), {"left": 1})]
)
def test_the_fields_must_all_be_given_once(values, named):
    with pytest.raises(TypeError, match="Relation takes left, sign, right"):
        Relation(*values, **named)


def test_a_statement_pickled_by_an_earlier_release_still_loads():
    class Earlier:
        def __reduce__(self):
            fields = {"left": sample().left, "sign": ">", "right": sample().right}
            return Relation.__new__, (Relation,), fields

    loaded = pickle.loads(pickle.dumps(Earlier()))
    assert {sample(): 1}[loaded] == 1
    assert loaded.free == sample().free
