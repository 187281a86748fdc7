"""The process of the `olsproof` command: its garbage collector, its streams and its end."""

import gc
import io
import sys


def main() -> None:
    # Terms hold no cycles, so frequent collections only cost time. Imports gain too, so this comes before them.
    gc.set_threshold(200_000, 20, 20)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="backslashreplace")
    try:
        from olsproof.cli import olsproof

        olsproof(prog_name="olsproof")
    except KeyboardInterrupt:  # during the imports
        sys.exit(130)
    finally:
        gc.freeze()  # spares the collection of everything at exit


if __name__ == "__main__":
    main()
