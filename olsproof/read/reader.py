"""Read a file of any format as a document."""

from __future__ import annotations

import os.path
from collections.abc import Mapping
from pathlib import PurePath

from olsproof.read.blocks import Reading, fact_blocks
from olsproof.read.document import Document, Heading, Maths, Prose
from olsproof.read.limits import LimitError, ReadError
from olsproof.read.macros import Macros
from olsproof.read.markdown import MarkdownScanner
from olsproof.read.source import File, Loader, Source, load_bytes


def read_document(
    file: File, macros: Mapping[str, str] | None = None, load: Loader = load_bytes, lines: range | None = None
) -> Document:
    """`macros` maps names to bodies. Every other file is read through `load`. Raises `ReadError`.

    With `lines`, a formula that touches none of them gives only the macros that it defines.
    """
    reading = Reading(file.path, macros, load, lines)
    for source in file.sources().values():
        if source.cell and reading.blocks:
            reading.blocks.append(Prose(source, 0, "\n\n"))
        try:
            _scan(source, file.format, reading)
        except LimitError as error:
            raise ReadError(f"past the limit of a document: {error}") from error
    sections = (block.title for block in reading.blocks if isinstance(block, Heading) and block.kind == "section")
    title = reading.title or next(sections, "")
    return Document(file.path, (*reading.blocks,), (*reading.problems,), (*reading.includes.dependencies,), title)


def read_fact(text: str, macros: Mapping[str, str] | None = None, path: str = "") -> tuple[Prose | Maths, ...]:
    """A fact from the settings, read as the argument of an `olsproof: assume` comment is."""
    source = Source(path, text)
    return fact_blocks(source, 0, source.text, Macros(macros))


def _scan(source: Source, format_name: str, reading: Reading) -> None:
    """The scanners that a run does not need are not imported, since start-up time counts."""
    if format_name == "latex" or (format_name == "plain" and source.text.lstrip().startswith(r"\documentclass")):
        _scan_latex(source, reading)
    elif format_name == "rst":
        from olsproof.read.rst import RstScanner

        RstScanner(source, reading).scan()
    else:
        MarkdownScanner(source, reading, plain=format_name == "plain").scan()


def _scan_latex(source: Source, reading: Reading) -> None:
    from olsproof.read.latex import Project
    from olsproof.read.main_file import main_file

    project = Project(reading)
    if main := main_file(source, reading.includes):
        reading.includes.folder = os.path.dirname(main)  # TeX finds every file from there
        project.in_preamble = project.definitions_only = True
        reading.includes.read([PurePath(main).name], source.span(0, 0), project.scan)
        project.in_preamble = project.definitions_only = False
        reading.title = ""
    project.scan(source)
