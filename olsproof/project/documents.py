"""Checks one document under its project's settings. Importing this module loads the engine."""

from __future__ import annotations

import os
from collections.abc import Callable

from olsproof.findings import Result
from olsproof.project.files import Files
from olsproof.project.settings import Settings, SettingsFinder
from olsproof.read.document import Document
from olsproof.read.reader import read_document, read_fact
from olsproof.review import review_document


def verify_text(text: str, path: str | os.PathLike[str] = "-") -> Result:
    """Check a document that is given as text. `path` gives it a name, a format, settings and a folder for includes.

    >>> [step.verdict for step in verify_text("$(a + b)^2 = a^2 + 2ab + b^2$").steps]
    ['proved']
    """
    name = os.fspath(path)
    return check_document(name, Files([(name, text)]), SettingsFinder().for_file(name))[0]


def verify_file(path: str | os.PathLike[str]) -> Result:
    """Check a document. Raises `ReadError` if the file is missing, binary or too large. It never runs code."""
    name = os.fspath(path)
    return check_document(name, Files(), SettingsFinder().for_file(name))[0]


def check_document(path: str, files: Files, settings: Settings) -> tuple[Result, tuple[str, ...]]:
    """The result, and the path of every file that it depends on."""
    document = read_in_project(path, files, settings)
    return review_in_project(document, settings), (path, *document.dependencies)


def read_in_project(path: str, files: Files, settings: Settings, lines: range | None = None) -> Document:
    return read_document(files.file(path), dict(settings.macros), files.data, lines)


def review_in_project(document: Document, settings: Settings, pause: Callable[[], None] = lambda: None) -> Result:
    facts = [read_fact(fact.margin + fact.text, dict(settings.macros), settings.file) for fact in settings.assume]
    return review_document(document, facts, pause)
