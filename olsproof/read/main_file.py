"""Find the main file of a LaTeX chapter, whose preamble defines the chapter's macros."""

from __future__ import annotations

import re
from collections.abc import Iterator
from pathlib import PurePath

from olsproof.read.includes import Includes, joined
from olsproof.read.limits import ReadError
from olsproof.read.source import TEX_FILES, Source

_NAMED = r"(?im)^% *! *TeX +root *= *(\S.*?) *$|\\documentclass\[([^]\n]+)\]\{subfiles\}"
_INCLUDES = r"\\(?:input|include|subfile|(?:sub)?import\s*\{[^{}]*\})"
_MOST_CANDIDATES = 100


def main_file(chapter: Source, includes: Includes) -> str | None:
    """The file that the chapter names as its root, or else one nearby that has a preamble and includes it."""
    if named := re.search(_NAMED, chapter.text[:2000]):
        return joined(includes.folder, (named[1] or named[2]).removesuffix(".tex") + ".tex")
    if r"\documentclass" in chapter.text or r"\begin{document}" in chapter.text:
        return None
    own = PurePath(chapter.path)
    inclusion = rf"{_INCLUDES}\s*\{{(?:[^{{}}]*/)?{re.escape(own.stem)}(?:\.tex)?\}}"
    for path in _candidates(includes, own.name):
        try:
            data = includes.load(path)
        except ReadError:
            continue
        if rb"\documentclass" in data and re.search(inclusion.encode(errors="replace"), data):
            return path
    return None


def _candidates(includes: Includes, own_name: str) -> Iterator[str]:
    for folder in (includes.folder, joined(includes.folder, "..")):
        try:
            names = includes.load(joined(folder, TEX_FILES)).decode(errors="replace").splitlines()
        except ReadError:
            continue
        names.sort(key=lambda name: name != "main.tex")
        yield from (joined(folder, name) for name in names[:_MOST_CANDIDATES] if name != own_name)
