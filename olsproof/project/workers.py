"""Runs one job for each file on all cores. No worker outlives the run, and a crash loses only its own file."""

from __future__ import annotations

import gc
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor, as_completed
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from typing import TypeVar

Job = TypeVar("Job")
Done = TypeVar("Done")


def in_parallel(work: Callable[[Job], Done], jobs: Sequence[Job], workers: int) -> Iterator[tuple[Job, Done | None]]:
    """Each job with its outcome, as they finish. The outcome is None if the job killed its process."""
    waiting = dict(enumerate(jobs))
    while waiting:
        for number, done in _until_crash(work, waiting, workers):
            yield waiting.pop(number), done
        # Jobs start in order, so the one that crashed is among the first that are left. Run those alone.
        for number in list(waiting)[:workers]:
            job = waiting.pop(number)
            yield job, dict(_until_crash(work, {number: job}, 1)).get(number)


def _until_crash(work: Callable[[Job], Done], jobs: dict[int, Job], workers: int) -> Iterator[tuple[int, Done]]:
    # Forked workers start with the modules already loaded. Forking is safe only on Linux.
    context = multiprocessing.get_context("fork" if sys.platform == "linux" else "spawn")
    others = set(multiprocessing.active_children())
    with ProcessPoolExecutor(min(workers, len(jobs)), context, _start_worker, (gc.get_threshold(),)) as pool:
        try:
            with _ctrl_c_deferred():
                numbers = {pool.submit(work, job): number for number, job in jobs.items()}
            for future in as_completed(numbers):
                if not isinstance(future.exception(), BrokenProcessPool):
                    yield numbers[future], future.result()
        except BrokenProcessPool:
            return
        except BaseException:
            for worker in set(multiprocessing.active_children()) - others:
                worker.kill()
            raise


@contextmanager
def _ctrl_c_deferred() -> Iterator[None]:
    """A worker that is still starting would answer Ctrl-C with a traceback."""
    if sys.platform != "win32":
        signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        if sys.platform != "win32":
            signal.pthread_sigmask(signal.SIG_UNBLOCK, [signal.SIGINT])


def _start_worker(thresholds: tuple[int, int, int]) -> None:
    """Leave Ctrl-C to the parent, which kills its workers, and exit if the parent itself is killed."""
    gc.freeze()  # a collection would copy every page that the worker shares with its parent
    gc.set_threshold(*thresholds)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
