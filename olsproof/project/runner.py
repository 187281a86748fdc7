"""Checks a list of files: from the cache where it is current, and on all cores where that pays."""

from __future__ import annotations

import os
from collections.abc import Callable, Generator, Sequence
from contextlib import AbstractContextManager, chdir, closing, nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from olsproof.findings import INTERNAL_ERROR, Result
from olsproof.project.files import Content, Files, Inputs
from olsproof.project.includes import each_step_once
from olsproof.project.run import Run, failed, is_derivation, stopped_by
from olsproof.project.settings import Settings, SettingsFinder
from olsproof.read.limits import ReadError

if TYPE_CHECKING:
    from olsproof.api.record import DerivationRecord
    from olsproof.project.cache import Cache

# Less work than this many bytes of documents is over before a pool of processes has earned its start.
_WORTH_A_POOL = 8_000
_COST_OF_A_DERIVATION = 20_000


class _Job(NamedTuple):
    path: str
    settings: Settings
    contents: dict[str, Content]  # of the files that must not be read from the disk again
    cost: int


class _Checked(NamedTuple):
    subjects: tuple[Result | DerivationRecord, ...]
    inputs: Inputs  # none if it cannot be cached


# Given the number of files to check, it provides what to call after each.
Progress = Callable[[int], AbstractContextManager[Callable[[], None]]]


def _unseen(total: int) -> AbstractContextManager[Callable[[], None]]:
    return nullcontext(lambda: None)


class Runner:
    """It may be asked again after `files` has changed, and then checks only the documents that the change reaches."""

    def __init__(
        self,
        finder: SettingsFinder,
        *,
        cached: bool,
        failures_only: bool = False,
        jobs: int | None = None,
        progress: Progress = _unseen,
    ) -> None:
        """`failures_only` says that the steps that pass will only be counted, so their details may be left out."""
        self.files = Files()
        self._finder, self._jobs, self._progress = finder, jobs, progress
        self._checked: dict[str, _Checked] = {}
        self._cache: Cache | None = None
        if cached:
            from olsproof.project import cache

            self._cache = cache.Cache(finder.for_folder(Path()).root, failures_only=failures_only)

    def run(self, paths: Sequence[str]) -> Run:
        return Run(tuple(map(_result, self.subjects(paths))), self.files)

    def subjects(self, paths: Sequence[str]) -> list[Result | DerivationRecord]:
        """The result of each document and the record of each derivation, in the order of the paths."""
        jobs = [job for path in paths if (job := self._job(path))]
        # Closing stops the workers, wherever in the loop Ctrl-C lands.
        with closing(_carry_out(jobs, self._jobs)) as done, self._progress(len(jobs)) as advance:
            for job, checked in done:
                self._checked[job.path] = checked
                if self._cache and checked.inputs:
                    self._cache.put(job.path, job.settings, _result(checked.subjects[0]), checked.inputs)
                advance()
        subjects = [subject for path in paths for subject in self._checked[path].subjects]
        once = each_step_once([subject for subject in subjects if isinstance(subject, Result)], self.files)
        return [once[subject.path] if isinstance(subject, Result) else subject for subject in subjects]

    def _job(self, path: str) -> _Job | None:
        """None if the file's result is already known."""
        earlier = self._checked.get(path)
        if earlier and earlier.inputs == self.files.states(earlier.inputs):
            return None
        try:
            content = self.files.content(path)
        except ReadError as error:
            self._checked[path] = _Checked((stopped_by(error, path),), {})
            return None
        settings = self._finder.for_file(path)
        if is_derivation(path):  # it can import anything, so it is never cached
            return _Job(path, settings, {}, _COST_OF_A_DERIVATION)
        if self._cache and (entry := self._cache.get(path, settings, self.files)):
            result, inputs = entry
            self._checked[path] = _Checked((result,), inputs)
            return None
        # A file that it includes may have been mended in memory.
        included = self.files.readable(earlier.inputs) if earlier else {}
        return _Job(path, settings, {**included, path: content}, len(content))


def _carry_out(jobs: list[_Job], most_workers: int | None) -> Generator[tuple[_Job, _Checked], None, None]:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    workers = min(most_workers or cores, len(jobs))
    if workers < 2 or sum(job.cost for job in jobs) < _WORTH_A_POOL:
        yield from ((job, _check(job)) for job in jobs)
        return
    from olsproof.project.workers import in_parallel

    longest_first = sorted(jobs, key=lambda job: -job.cost)
    for job, checked in in_parallel(_check, longest_first, workers):
        died = failed(job.path, INTERNAL_ERROR, "the process that checked this file died")
        yield job, checked or _Checked((died,), {})


def _check(job: _Job) -> _Checked:
    if is_derivation(job.path):
        from olsproof.api.running import run_derivations

        with chdir(os.curdir):  # the file may move to another folder, and the other paths are relative to this one
            return _Checked(tuple(run_derivations(job.path)), {})
    from olsproof.project.documents import check_document

    files = Files(job.contents.items())
    try:
        result, read = check_document(job.path, files, job.settings)
    except Exception as error:  # one file's crash must not lose the results of the others
        return _Checked((stopped_by(error, job.path),), {})
    return _Checked((result,), files.states(read))


def _result(subject: Result | DerivationRecord) -> Result:
    return subject if isinstance(subject, Result) else subject.result
