"""Where to cut each size, so that blocks, partial sums and single entries line up."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import accumulate

from derivations import terms as t
from derivations.kernel import Proof
from derivations.kernel.partition import Partition
from derivations.terms import NONE, ONE, Size, Statement, Term
from derivations.terms.sizes import SMALL

_MOST_NESTED_CUTS = 6


def started(
    claim: Statement, premises: Sequence[Statement], case: Mapping[str, Size], work: int
) -> Proof:
    """A proof whose sizes are cut as its statements call for.

    A claim that was read lately is not read again. It is charged the same, so nothing else differs.
    """
    terms = [term for statement in (claim, *premises) for term in statement.terms]
    chosen = cuts(terms, case)
    if not (kept := _read_lately(id(claim), (*case.items(),), (*chosen.items(),))):
        first = Proof(claim, (), case, work, chosen)
        kept.append((first, work - first.algebra.work))
    first, spent = kept[0]
    proof = Proof.again(first, premises)
    proof.algebra.work = work
    proof.algebra.spend(spent)
    return proof


@lru_cache(maxsize=32)
def _read_lately(*key: object) -> list[tuple[Proof, int]]:
    """A place for an untouched proof and the work that it took. The proof keeps its claim alive."""
    return []


def cuts(terms: Sequence[Term], case: Mapping[str, Size]) -> dict[Size, Size]:
    """Each size that is cut, with its first part. Blocks choose before entries, and ranges last."""
    resolve = Partition(case, {}).resolve
    sizes = {resolve(size) for term in terms for size in _sizes(term)}
    pending = [(size, 0) for size in sorted(sizes) if _is_divisible(size)]
    if not pending:
        return {}
    found = list(t.subterms(*terms))
    own = [(resolve(size), resolve(cut)) for size, cut in (*_of_blocks(found), *_of_entries(found))]
    ends = [
        resolve(end) for x in found if type(x) is t.Index for end in (x.first.minus(ONE), x.last)
    ]
    chosen: dict[Size, Size] = {}
    for size, depth in pending:
        if size in chosen or depth == _MOST_NESTED_CUTS or not _is_divisible(size):
            continue
        for cut in [cut for whole, cut in own if whole == size] + (ends if size.parts else []):
            if cut.at_least(ONE) and size.minus(cut).at_least(ONE):
                chosen[size] = cut
                pending += [(cut, depth + 1), (size.minus(cut), depth + 1)]
                break
    return chosen


@lru_cache(maxsize=1024)
def _sizes(term: Term) -> frozenset[Size]:
    found = list(t.subterms(term))
    ranges = [x.count for x in found if type(x) is t.Index]
    return frozenset([*ranges, *(size for x in found for size in x.shape)])


def _is_divisible(size: Size) -> bool:
    """The kernel takes a small one apart by itself."""
    return size.at_least(Size(2)) and not SMALL.at_least(size)


def _of_blocks(terms: Sequence[Term]) -> Iterator[tuple[Size, Size]]:
    for term in terms:
        if isinstance(term, t.Block):
            for size, parts in zip(term.shape, (term.heights, term.widths), strict=True):
                yield from ((size, cut) for cut in accumulate(parts, Size.plus))


def _of_entries(terms: Sequence[Term]) -> Iterator[tuple[Size, Size]]:
    for term in terms:
        if isinstance(term, t.Entry):
            for size, subscript in zip(term.matrix.shape, (term.row, term.column), strict=True):
                if subscript is not None and (place := t.position(subscript)):
                    index, shift = place
                    first, last = (index.first, index.last) if index else (NONE, NONE)
                    yield from ((size, first.plus(shift).minus(ONE)), (size, last.plus(shift)))
