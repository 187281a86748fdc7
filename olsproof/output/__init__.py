"""The output formats. Each module turns a `Run` into text with its `render`, and is imported only when asked for."""

from __future__ import annotations

from importlib import import_module

from olsproof.project.run import Run

FOR_PEOPLE = ("full", "concise")
FORMATS = (*FOR_PEOPLE, "json", "github", "sarif", "junit")
OF_FAILURES = (*FOR_PEOPLE, "github", "sarif")  # unless they are verbose, these only count the steps that pass


def render(run: Run, format_name: str, *, verbose: bool = False) -> str:
    """The formats for people carry colour codes, which the caller strips where they are not wanted."""
    module = import_module(f"{__name__}.{format_name}")
    text: str = module.render(run, verbose) if format_name in FOR_PEOPLE else module.render(run)
    return text
