"""The process of the `olsproof` command: its garbage collector, its streams, and Ctrl-C."""

from __future__ import annotations

import gc
import io
import signal
import sys

INTERRUPTED = 130


def main() -> None:
    # Few objects are in cycles, and those that outlive one collection are in caches. This speeds imports too.
    gc.set_threshold(200_000, 30, 3)
    signal.signal(signal.SIGINT, _interrupt_once)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="backslashreplace")
    try:
        from olsproof.cli.commands import olsproof

        olsproof(prog_name="olsproof")
    except KeyboardInterrupt:  # during the imports
        sys.exit(INTERRUPTED)
    finally:
        gc.freeze()  # spares the collection of everything at exit


def _interrupt_once(*_: object) -> None:
    """A second Ctrl-C must not cut short the stopping of workers, or the removal of a half-written draft."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    raise KeyboardInterrupt
