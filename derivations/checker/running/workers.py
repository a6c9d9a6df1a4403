"""Pages on several cores, with their results in the order of the pages."""

from __future__ import annotations

import gc
import multiprocessing
import os
import signal
import sys
from collections.abc import Generator, Sequence
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from contextlib import closing, suppress
from threading import Thread

from derivations.checker.running.cache import Cache
from derivations.checker.running.tasks import PageResult, PageTask, carry_out


def cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


def results(
    tasks: Sequence[PageTask], jobs: int, cache: Cache | None
) -> Generator[PageResult, None, None]:
    known = [cache.get(task) if cache else None for task in tasks]
    missing = [task for task, result in zip(tasks, known, strict=True) if not result]
    with closing(_worked_out(missing, min(jobs, len(missing)))) as fresh:
        for task, result in zip(tasks, known, strict=True):
            if not result:
                result = next(fresh)
                if cache:
                    cache.put(task, result)
            yield result


def _worked_out(tasks: Sequence[PageTask], jobs: int) -> Generator[PageResult, None, None]:
    done = 0
    if jobs > 1:
        # If a worker is killed, or none can be started, this process does what is left.
        with suppress(BrokenExecutor, OSError), closing(_in_workers(tasks, jobs)) as found:
            for result in found:
                done += 1
                yield result
    yield from map(carry_out, tasks[done:])


def _start_worker(gc_thresholds: tuple[int, int, int]) -> None:
    """Ctrl-C is for the parent to handle, and a worker ends with it, however it ends."""

    def follow_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    gc.set_threshold(*gc_thresholds)
    gc.freeze()  # To look at what a fork shares with its parent would copy it.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    Thread(target=follow_parent, daemon=True).start()


def _in_workers(tasks: Sequence[PageTask], jobs: int) -> Generator[PageResult, None, None]:
    # A forked worker inherits the imports, and so they are paid for once.
    context = multiprocessing.get_context("fork" if sys.platform == "linux" else None)
    others = set(multiprocessing.active_children())
    pool = ProcessPoolExecutor(jobs, context, _start_worker, (gc.get_threshold(),))
    try:
        futures = [pool.submit(carry_out, task) for task in tasks]
        for future in futures:
            yield future.result()
    finally:
        for worker in set(multiprocessing.active_children()) - others:
            worker.terminate()
        pool.shutdown()
