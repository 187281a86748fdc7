"""Results kept between runs, one file for each document.

A stale entry would be a false "proved". So an entry is sealed with a hash of itself, the settings and the code that
made it, and lists the hash of every file that was read or looked for. Anything that does not match is a miss.

A file has two entries, one a line. The first only counts the steps that pass, which is all that most runs show of
them, and is many times quicker to read. The second has every step in full.
"""

from __future__ import annotations

import json
import os
import sys
from collections import Counter
from contextlib import suppress
from functools import cache
from hashlib import sha256
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from olsproof import findings
from olsproof.findings import INTERNAL_ERROR, Finding, Result, Span
from olsproof.project.atomic import write_atomically
from olsproof.project.files import Files, Inputs, State
from olsproof.project.settings import Settings

FOLDER = ".olsproof_cache"
_MARKERS = {".gitignore": b"*\n", "CACHEDIR.TAG": b"Signature: 8a477f597d28d172789f06886806bc55\n"}
# The libraries that can change a verdict, and the file in which each states its version.
_VERSION_FILES = {"flint": "__init__.py", "sympy": "release.py", "charset_normalizer": "version.py"}
_RECORDS = {name: kind for name, kind in vars(findings).items() if isinstance(kind, type) and issubclass(kind, tuple)}


class Cache:
    """With `failures_only`, a step that passes comes back with nothing but its file and its verdict."""

    def __init__(self, root: Path, *, failures_only: bool = False) -> None:
        self._folder = root / FOLDER
        self._failures_only = failures_only
        self._working_folder = os.fsencode(Path.cwd())  # results spell their paths relative to it

    def get(self, path: str, settings: Settings, files: Files) -> tuple[Result, Inputs] | None:
        try:
            with self._file(path).open("rb") as stream:
                outline = stream.readline()
                line = outline if self._failures_only else stream.readline()
        except OSError:
            return None
        seal, _, body = line.partition(b" ")
        if seal != _seal(path, settings, body):
            return None
        digests, result, counts = json.loads(body, object_hook=_revived)
        inputs = files.states(each for each, _ in digests)
        if digests != _digests(inputs) or (counts and not self._failures_only):
            return None
        passing: list[Finding] = []
        for file, verdict, count in counts:
            passing += [Finding(Span(file, 1, 1, 1, 1), verdict, "", "")] * count
        return result._replace(steps=(*result.steps, *passing)), inputs

    def put(self, path: str, settings: Settings, result: Result, inputs: Inputs) -> None:
        shown = result._replace(steps=tuple(filter(_needs_attention, result.steps)))
        passing = Counter((step.span.path, step.verdict) for step in result.steps if not _needs_attention(step))
        counts, digests = [(*kind, count) for kind, count in passing.items()], _digests(inputs)
        entries = ([digests, _tagged(shown), counts], [digests, _tagged(result), []])
        bodies = (json.dumps(entry, separators=(",", ":")).encode() + b"\n" for entry in entries)
        content = b"".join(_seal(path, settings, body) + b" " + body for body in bodies)
        with suppress(OSError):  # a read-only or full disk only makes the next run slower
            if not self._folder.is_dir():
                self._folder.mkdir(exist_ok=True)
                for name, marker in _MARKERS.items():
                    write_atomically(self._folder / name, marker)
            write_atomically(self._file(path), content)

    def _file(self, path: str) -> Path:
        return self._folder / sha256(self._working_folder + b"\0" + os.fsencode(path)).hexdigest()[:32]


def _needs_attention(step: Finding) -> bool:
    return step.fails or step.fix is not None or step.rule == INTERNAL_ERROR


def _digests(inputs: Inputs) -> list[list[str]]:
    return [[path, _digest(state)] for path, state in inputs.items()]


def _digest(state: State) -> str:
    return sha256(state).hexdigest() if isinstance(state, bytes) else state


def _seal(path: str, settings: Settings, body: bytes) -> bytes:
    context = ascii((_code_digest(), path, settings)).encode()
    return sha256(context + body).hexdigest().encode()


@cache
def _code_digest() -> str:
    """Of olsproof's own source, and of the versions of Python and the libraries. None of them is imported."""
    files = []
    for folder, subfolders, names in os.walk(os.path.dirname(findings.__file__)):
        subfolders[:] = sorted(set(subfolders) - {"__pycache__"})
        files += [os.path.join(folder, name) for name in sorted(names) if name.endswith(".py")]
    for library, name in _VERSION_FILES.items():
        if (spec := find_spec(library)) and spec.origin:
            files.append(os.path.join(os.path.dirname(spec.origin), name))
    digest = sha256(sys.version.encode())
    for file in files:
        with open(file, "rb", buffering=0) as stream:
            digest.update(stream.read())
    return digest.hexdigest()


def _tagged(value: object) -> object:
    """A record becomes `{"Span": [its fields]}`, so that the records need no schema here."""
    if not isinstance(value, tuple):
        return value
    items = [_tagged(item) for item in value]
    return items if type(value) is tuple else {type(value).__name__: items}


def _revived(tagged: dict[str, list[Any]]) -> tuple[Any, ...]:
    name, fields = tagged.popitem()
    return tuple.__new__(_RECORDS[name], [tuple(field) if type(field) is list else field for field in fields])
