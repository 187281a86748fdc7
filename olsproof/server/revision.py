"""One version of an open document: checked as a whole or around some of its lines."""

from __future__ import annotations

import re
from collections.abc import Callable
from pathlib import Path

from pygls.workspace import TextDocument

from olsproof.project.baseline import with_baseline
from olsproof.project.discovery import is_excluded
from olsproof.project.documents import read_in_project, review_in_project
from olsproof.project.files import Files
from olsproof.project.run import Run, is_derivation, stopped_by
from olsproof.project.settings import SettingsFinder
from olsproof.read.document import Block, Comment, Document, Heading
from olsproof.server.view import View

# An unsaved buffer has no suffix to tell its format by.
_SUFFIXES = {"latex": ".tex", "tex": ".tex", "restructuredtext": ".rst", "rst": ".rst", "plaintext": ".txt"}
_LINES_OF_CONTEXT = 10


class Revision:
    """Settings are read anew for each, so a change to them needs no restart. No code is ever run."""

    def __init__(self, document: TextDocument) -> None:
        self.lines = re.split(r"\r\n?|\n", document.source)
        self._uri, self._codec = document.uri, document.position_codec
        self._path = document.path
        if not Path(self._path).suffix:
            self._path += _SUFFIXES.get(document.language_id or "", ".md")
        self._files = Files([(self._path, document.source)])
        self._finder = SettingsFinder()

    def checked(self, pause: Callable[[], None], around: range | None = None) -> View:
        """`around` has the numbers of some lines, from 0. `pause` is called often, and may raise to stop."""
        try:
            document = self._read() if around is None else self._excerpt(around)
            result = review_in_project(document, self._finder.for_file(self._path), pause)
            run = with_baseline(Run((result,), self._files), self._finder)
        except Exception as error:
            run = Run((stopped_by(error, self._path),), self._files)
        return View(run, self._path, self._uri, self.lines, self._codec)

    def _read(self, lines: range | None = None) -> Document:
        path = self._path
        # A notebook's positions count within cells, which its JSON text does not show.
        if is_derivation(path) or path.lower().endswith(".ipynb") or is_excluded(path, self._finder):
            return Document(path, ())
        return read_in_project(path, self._files, self._finder.for_file(path), lines)

    def _excerpt(self, lines: range) -> Document:
        """The blocks on some lines, the nearest before them in their section, and the comments that waive regions."""
        document = self._read(range(lines.start - _LINES_OF_CONTEXT, lines.stop + 1))
        own = [(block, block.span) for block in document.blocks if block.source.path == self._path]
        sections = [span.line for block, span in own if isinstance(block, Heading) and block.kind == "section"]
        first = max([lines.start - _LINES_OF_CONTEXT, *(line for line in sections if line <= lines.start)])
        kept = (block for block, span in own if (first <= span.end_line and span.line <= lines.stop) or _waives(block))
        return document._replace(blocks=tuple(kept))


def _waives(block: Block) -> bool:
    return isinstance(block, Comment) and block.word.startswith("ignore-")
