"""Find and load the files that a document includes, and remember each one that was read or looked for."""

from __future__ import annotations

import os.path
from collections.abc import Callable, Iterable
from pathlib import PurePath

from olsproof.findings import Problem, Span
from olsproof.read.limits import FILE_BYTES, INCLUDE_DEPTH, INCLUDED_FILES, MissingFileError, ReadError
from olsproof.read.source import BOM, FORMATS, Loader, Source, decode

# These may be included from anywhere. A report shows included text, so a document must not reach for a private file.
_SOURCE_SUFFIXES = {*FORMATS, ".sty", ".cls", ".def", ".inc", ".html", ".bbl", ".tikz", ".pgf", ".pdf_tex"}


class Includes:
    def __init__(self, path: str, load: Loader, problems: list[Problem]) -> None:
        self.folder = os.path.dirname(path)  # paths stay as the user spelt them
        self.dependencies: dict[str, None] = {}
        self._load = load
        self._problems = problems
        self._open = [os.path.realpath(path)]
        self._count = self._size = 0

    def load(self, path: str) -> bytes:
        self.dependencies[path] = None
        return self._load(path)

    def read(self, names: Iterable[str], at: Span, scan: Callable[[Source], object], optional: bool = False) -> None:
        """Scan the first of the files that exists, beside the document or else beside the file that names it."""
        names = list(names)
        folders = dict.fromkeys((self.folder, os.path.dirname(at.path)))
        trouble = "no such file"
        for path in (joined(folder, name) for folder in folders for name in names):
            try:
                self._scan(path, self.load(path), scan)
            except MissingFileError:
                continue
            except _CircularError:
                if not optional:
                    self._problems.append(Problem(at, "circular-include", f"`{names[-1]}` includes itself"))
                return
            except ReadError as error:
                trouble = str(error)
            else:
                return
        if not optional:
            self._problems.append(Problem(at, "missing-include", f"`{names[-1]}` is not read: {trouble}"))

    def _scan(self, path: str, data: bytes, scan: Callable[[Source], object]) -> None:
        real = os.path.realpath(path)
        if real in self._open:
            raise _CircularError
        if PurePath(real).suffix.lower() not in _SOURCE_SUFFIXES and not self._is_in_plain_view(real):
            raise ReadError("it is not a document, and is hidden or outside the document's folder")
        self._count += 1
        self._size += len(data)
        if len(self._open) > INCLUDE_DEPTH or self._count > INCLUDED_FILES or self._size > FILE_BYTES:
            raise ReadError("past the limit on the depth, number or size of included files")
        source = Source(path, decode(path, data).text.removeprefix(BOM))
        self._open.append(real)
        scan(source)
        self._open.pop()

    def _is_in_plain_view(self, real: str) -> bool:
        file, folder = PurePath(real), os.path.realpath(self.folder)
        return file.is_relative_to(folder) and not any(part[0] == "." for part in file.relative_to(folder).parts)


def joined(folder: str, name: str) -> str:
    return os.path.normpath(os.path.join(folder, name))


class _CircularError(Exception):
    """The file is being read already."""
