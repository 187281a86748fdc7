"""The files of one run. Each is read once, so the cache, the excerpts and the fixes all see the same bytes."""

from __future__ import annotations

import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from olsproof.findings import Span
from olsproof.read.limits import ReadError
from olsproof.read.source import File, Source, decode, file_of_text, load_bytes

Content = bytes | str  # text is what an editor holds: it needs no decoding
State = bytes | str  # what a file holds, or why it cannot be read
Inputs = dict[str, State]  # all the files that a result depends on, as they were


def seen_from(folder: Path, path: Path) -> str:
    """Relative if the path is inside the folder. Otherwise it stays absolute: it may be on another drive."""
    return (path.relative_to(folder) if path.is_relative_to(folder) else path).as_posix()


class Files:
    def __init__(self, contents: Iterable[tuple[str, Content]] = ()) -> None:
        self._identities: dict[str, str] = {}
        self._contents: dict[str, Content | ReadError] = {}
        self._sources: dict[str, dict[int | None, Source]] = {}
        for path, content in contents:
            self.replace(path, content)

    def identity(self, path: str) -> str:
        """The same for every spelling of a file's path."""
        if path not in self._identities:
            folder, name = os.path.split(path)
            if "\0" in path:  # no file has such a name, and the system refuses to look
                self._identities[path] = path
            elif name in ("", ".", "..") or os.path.islink(path):
                self._identities[path] = os.path.realpath(path)
            else:  # resolving each folder only once is a tenth of a cached run
                self._identities[path] = os.path.join(self.identity(folder), name)
        return self._identities[path]

    def replace(self, path: str, content: Content) -> None:
        """Let piped, unsaved or mended text stand in for what is on the disk."""
        self._contents[self.identity(path)] = content
        self._sources.pop(self.identity(path), None)

    def content(self, path: str) -> Content:
        """Raises `ReadError`, as do `data` and `file`."""
        identity = self.identity(path)
        if identity not in self._contents:
            try:
                self._contents[identity] = load_bytes(path)
            except ReadError as error:  # kept, so that a file that appears later is not taken to have been read
                self._contents[identity] = error
        content = self._contents[identity]
        if isinstance(content, ReadError):
            raise content.with_traceback(None)
        return content

    def readable(self, paths: Iterable[str]) -> dict[str, Content]:
        contents = {}
        for path in paths:
            with suppress(ReadError):
                contents[path] = self.content(path)
        return contents

    def data(self, path: str) -> bytes:
        content = self.content(path)
        return content if isinstance(content, bytes) else file_of_text(path, content).data

    def file(self, path: str) -> File:
        content = self.content(path)
        return decode(path, content) if isinstance(content, bytes) else file_of_text(path, content)

    def states(self, paths: Iterable[str]) -> Inputs:
        states: Inputs = {}
        for path in paths:
            try:
                states[path] = self.data(path)
            except ReadError as error:
                states[path] = str(error)
        return states

    def lines(self, span: Span) -> list[str]:
        """The whole lines that a span touches; none if its file cannot be read."""
        source = self._source(span)
        return [source.line(number) for number in range(span.line, span.end_line + 1)] if source else []

    def text(self, span: Span) -> str:
        if source := self._source(span):
            return source.text[source.offset(span.line, span.column) : source.offset(span.end_line, span.end_column)]
        return ""

    def _source(self, span: Span) -> Source | None:
        identity = self.identity(span.path)
        if identity not in self._sources:
            try:
                self._sources[identity] = self.file(span.path).sources()
            except ReadError:
                self._sources[identity] = {}
        return self._sources[identity].get(span.cell)
