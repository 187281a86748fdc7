"""Each interface of olsproof, as a multiple of the time of `import sympy`, and the peak memory of its processes.

    python benchmarks/interfaces.py                        # on generated lecture notes
    python benchmarks/interfaces.py --note a.md --long b.md --book chapters/*.md

The documents are copied first, so none is changed. Times are the best of a few runs, and medians for the editor.
"""

from __future__ import annotations

import argparse
import json
import os
import re
import shutil
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from notes import lecture

OLSPROOF = ("-m", "olsproof")
CACHE = ".olsproof_cache"
EDITS = 7
BYTES_PER_UNIT = 1 if sys.platform == "darwin" else 1024  # of `ru_maxrss`


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float | None
    megabytes: float  # of the largest process


def ended(process: subprocess.Popen[bytes], start: float) -> Cost:
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode not in (0, 1):
        sys.exit(f"{process.args!r} ended with status {process.returncode}")
    return Cost(time.perf_counter() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss * BYTES_PER_UNIT / 2**20)


def command(arguments: Sequence[str], files: dict[str, bytes], repeats: int, *, keeps_cache: bool = False) -> Cost:
    """Each run starts from the same files."""
    costs = []
    for _ in range(repeats):
        if not keeps_cache:
            shutil.rmtree(CACHE, ignore_errors=True)
        for name, content in files.items():
            Path(name).write_bytes(content)
        start = time.perf_counter()
        costs.append(ended(subprocess.Popen([sys.executable, *arguments], stdout=subprocess.DEVNULL), start))
    return min(costs)


class Editor:
    """As much of a client as it takes to send a text and wait for its diagnostics."""

    def __init__(self, name: str) -> None:
        self._start, self._uri, self._version = time.perf_counter(), Path(name).resolve().as_uri(), 0
        pipe = subprocess.PIPE
        self._server = subprocess.Popen([sys.executable, *OLSPROOF, "server"], stdin=pipe, stdout=pipe)
        self._send("initialize", {"capabilities": {}}, id=1)
        self._receive()

    def seconds_for(self, text: str) -> float:
        start = time.perf_counter()
        self._version += 1
        document = {"uri": self._uri, "version": self._version}
        if self._version == 1:
            self._send("textDocument/didOpen", {"textDocument": {**document, "languageId": "", "text": text}})
        else:
            self._send("textDocument/didChange", {"textDocument": document, "contentChanges": [{"text": text}]})
        while self._receive().get("params", {}).get("version") != self._version:
            pass
        return time.perf_counter() - start

    def seconds_to_settle(self) -> float:
        """Until the whole check has ended, which a hover waits for."""
        start = time.perf_counter()
        place = {"textDocument": {"uri": self._uri}, "position": {"line": 0, "character": 0}}
        self._send("textDocument/hover", place, id=3)
        while "id" not in self._receive():
            pass
        return time.perf_counter() - start

    def close(self) -> Cost:
        self._send("shutdown", None, id=2)
        self._receive()
        self._send("exit", None)
        return ended(self._server, self._start)

    def _send(self, method: str, params: object, **more: int) -> None:
        assert self._server.stdin
        body = json.dumps({"jsonrpc": "2.0", "method": method, "params": params, **more}).encode()
        self._server.stdin.write(b"Content-Length: %d\r\n\r\n%b" % (len(body), body))
        self._server.stdin.flush()

    def _receive(self) -> Any:
        assert self._server.stdout
        length = int(self._server.stdout.readline().partition(b":")[2])
        while self._server.stdout.readline().strip():
            pass
        return json.loads(self._server.stdout.read(length))


def editing(name: str, text: str) -> Iterator[tuple[str, Cost]]:
    """Each kind of edit is made at places spread over the text."""
    editor = Editor(name)
    times = {"server: opening the long text": [editor.seconds_for(text)]}
    for label, pattern, typed in (("a word", r"\bthe ", "very "), ("a slip", r"&= ", "3 + ")):
        places = [match.end() for match in re.finditer(pattern, text)]
        for at in places[:: max(len(places) // EDITS, 1)][:EDITS]:
            for action, edited in (("typing", text[:at] + typed + text[at:]), ("undoing", text)):
                first, more = editor.seconds_for(edited), editor.seconds_to_settle()
                times.setdefault(f"server: {action} {label}", []).append(first)
                times.setdefault("server: until the whole check ends", []).append(first + more)
    megabytes = editor.close().megabytes
    yield from ((label, Cost(median(seconds), None, megabytes)) for label, seconds in times.items())


def costs(note: dict[str, bytes], long: dict[str, bytes], book: dict[str, bytes]) -> Iterator[tuple[str, Cost]]:
    (name,) = note
    verify = (*OLSPROOF, "verify")
    yield "verify the note", command([*verify, name, "--no-cache"], note, 5)
    yield "verify --fix the note", command([*verify, name, "--no-cache", "--fix"], note, 3)
    yield "report the note", command([*OLSPROOF, "report", name, "--no-cache"], note, 3)
    yield "verify_file on the note", command(["-c", f"import olsproof; olsproof.verify_file({name!r})"], note, 3)
    yield "pytest on the note", command(["-m", "pytest", "--olsproof", name], note, 3)
    yield "verify the book", command([*verify, *book], book, 1)
    yield "verify the book, cached", command([*verify, *book], book, 3, keeps_cache=True)
    for name, content in long.items():
        yield from editing(name, content.decode())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--note", type=Path, help="a short document; by default one of 180 lines")
    parser.add_argument("--long", type=Path, help="a document in UTF-8 for the editor; by default one of 1,000 lines")
    parser.add_argument("--book", type=Path, nargs="+", help="many documents; by default 64 of 90 lines")
    options = parser.parse_args()

    def documents(stem: str, paths: Sequence[Path], lengths: Sequence[int]) -> dict[str, bytes]:
        given = {f"{stem}{number}{path.suffix}": path.read_bytes() for number, path in enumerate(paths)}
        return given or {f"{stem}{seed}.md": lecture(lines, seed).encode() for seed, lines in enumerate(lengths)}

    note = documents("note", [options.note] if options.note else [], [180])
    long = documents("long", [options.long] if options.long else [], [1000])
    book = documents("chapter", options.book or [], [90] * 64)
    with TemporaryDirectory() as folder:
        os.chdir(folder)
        unit = command(["-c", "import sympy"], {}, 5)
        print(f"`import sympy` takes {unit.seconds:.2f} s\n\n{'':36}{'time':>8}{'CPU':>8}{'MB':>6}")
        for label, cost in costs(note, long, book):
            cpu = f"{cost.cpu_seconds / unit.cpu_seconds:.2f}" if cost.cpu_seconds and unit.cpu_seconds else ""
            print(f"{label:36}{cost.seconds / unit.seconds:8.2f}{cpu:>8}{cost.megabytes:6.0f}", flush=True)


if __name__ == "__main__":
    main()
