"""A file's bytes as text, and offsets in that text as lines and columns."""

from __future__ import annotations

import math
import os
import stat
from array import array
from bisect import bisect_right
from collections.abc import Callable, Sequence
from itertools import accumulate
from pathlib import Path, PurePath
from typing import TYPE_CHECKING, NamedTuple

from olsproof.findings import Span
from olsproof.read.limits import FILE_BYTES, MissingFileError, ReadError

if TYPE_CHECKING:
    from charset_normalizer import CharsetMatch

FORMATS = {
    ".md": "markdown", ".markdown": "markdown", ".qmd": "markdown", ".rmd": "markdown",
    ".tex": "latex", ".ltx": "latex", ".rst": "rst", ".ipynb": "notebook", ".txt": "plain",
}  # fmt: skip
# Text that is valid in one of these is so by no accident. GB2312 is the part of GBK that is in everyday use.
_CERTAIN = frozenset(("ascii", "utf_8", "utf_16", "utf_32", "gb2312"))
_UNMARKED = ("utf_16_le", "utf_16_be")
_LEAST_ASCII = 0.1  # of their characters; almost any other bytes are valid in them too, but give none
_ENCODINGS = sorted({*_CERTAIN, *_UNMARKED, "gb18030", "cp1252"})
_SUPERSETS = {"ascii": "utf_8", "gb2312": "gb18030"}
_LEAST_CHINESE = 0.02  # of its bytes; an accented letter and the next one also make a character of GBK
BOM = "\ufeff"
# Loading this name gives the names of the LaTeX files in its folder, so that a cache can depend on that list too.
TEX_FILES = "*.tex"

Loader = Callable[[str], bytes]


class Source:
    """The text of a file, or of one cell of a notebook, with every line end as a line feed."""

    __slots__ = ("_line_starts", "cell", "path", "text")

    def __init__(self, path: str, text: str, cell: int | None = None) -> None:
        self.path = path
        self.text = text.replace("\r\n", "\n").replace("\r", "\n")
        self.cell = cell
        self._line_starts: Sequence[int] = ()

    def __repr__(self) -> str:
        return f"Source({self.path!r})"

    def span(self, start: int, end: int) -> Span:
        starts = self._starts()
        line, end_line = bisect_right(starts, start), bisect_right(starts, end)
        return Span(self.path, line, start - starts[line - 1] + 1, end_line, end - starts[end_line - 1] + 1, self.cell)

    def offset(self, line: int, column: int) -> int:
        starts = self._starts()
        return starts[min(line, len(starts)) - 1] + column - 1

    def line(self, number: int) -> str:
        """A line without its end; empty past the last one."""
        return self.text[self.offset(number, 1) : self.offset(number + 1, 0)]

    def _starts(self) -> Sequence[int]:
        if not self._line_starts:
            self._line_starts = array("I", accumulate((len(line) + 1 for line in self.text.split("\n")), initial=0))
        return self._line_starts


class File(NamedTuple):
    """A decoded file: `text.encode(encoding)` is `data` again, with its byte order mark and line ends."""

    path: str
    data: bytes
    text: str
    encoding: str

    @property
    def format(self) -> str:
        """The format that the suffix names. Text with any other name, such as standard input, is plain."""
        return FORMATS.get(PurePath(self.path).suffix.lower(), "plain")

    def sources(self) -> dict[int | None, Source]:
        """The Markdown cells of a notebook by their number, or else the whole text under None."""
        if self.format == "notebook":
            from olsproof.read.notebook import cells_of

            return {cell.number: Source(self.path, cell.text, cell.number) for cell in cells_of(self.text)}
        return {None: Source(self.path, self.text.removeprefix(BOM))}


def load_bytes(path: str) -> bytes:
    """The content of a regular file. Devices and pipes are refused unopened, since reading them may never end."""
    try:
        if os.path.basename(path) == TEX_FILES:
            return "\n".join(sorted(file.name for file in Path(path).parent.glob(TEX_FILES))).encode(errors="replace")
        status = os.stat(path)
        if not stat.S_ISREG(status.st_mode):
            raise ReadError("not a regular file")
        _check_size(status.st_size)
        with open(path, "rb", buffering=0) as stream:
            return stream.read()
    except (FileNotFoundError, NotADirectoryError) as error:
        raise MissingFileError("no such file") from error
    except (OSError, ValueError) as error:
        raise ReadError(str(getattr(error, "strerror", error)).lower()) from error


def decode(path: str, data: bytes) -> File:
    from charset_normalizer import from_bytes  # not needed for text that is already decoded

    _check_size(len(data))
    # Formulas look like noise to the library, so no amount of it rules an encoding out.
    matches = from_bytes(data, cp_isolation=_ENCODINGS, threshold=math.inf, preemptive_behaviour=False)
    match = min(filter(_is_text, matches), key=_doubt, default=None)
    if match is None:
        raise ReadError("not a text file")
    encoding = _SUPERSETS.get(match.encoding, match.encoding)
    if encoding in ("utf_16", "utf_32"):  # these codecs would write the machine's byte order, not the file's
        encoding += "_le" if data.startswith(b"\xff") else "_be"
    return File(path, data, data.decode(encoding, errors="replace"), encoding)


def _is_text(match: CharsetMatch) -> bool:
    text = str(match)
    if match.encoding in _UNMARKED and len(text.encode("ascii", "ignore")) < _LEAST_ASCII * len(text):
        return False
    return "\0" not in text


def _doubt(match: CharsetMatch) -> tuple[bool, bool, bool, float]:
    """The least doubtful match wins. The library's own order rests on samples, which can miss what matters."""
    names = match.could_be_from_charset
    is_hardly_chinese = match.encoding == "gb18030" and match.multi_byte_usage < _LEAST_CHINESE
    return "utf_8" not in names, _CERTAIN.isdisjoint(names), is_hardly_chinese, match.chaos


def load_file(path: str) -> File:
    return decode(path, load_bytes(path))


def file_of_text(path: str, text: str) -> File:
    """Text that is in no file, or not saved yet. The path gives its format and the folder of its includes."""
    _check_size(len(text))
    return File(path, text.encode(errors="surrogatepass"), text, "utf_8")


def _check_size(size: int) -> None:
    if size > FILE_BYTES:
        raise ReadError(f"larger than the limit of {FILE_BYTES >> 20} MB")
