"""The failing steps that a project has accepted for now. Each is known by its file and its text, so lines may move."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from pathlib import Path

from olsproof.findings import Finding, Result
from olsproof.project.atomic import write_atomically
from olsproof.project.files import Files, seen_from
from olsproof.project.run import Run
from olsproof.project.settings import Settings, SettingsError, SettingsFinder

Entries = dict[str, list[str]]  # for each file, the text of its accepted steps


def with_baseline(run: Run, finder: SettingsFinder) -> Run:
    """Excuse the failing steps that are in their project's baseline. An entry covers one step, and not its copies."""
    known = set()
    for settings, steps in _by_project(run.results, finder).items():
        unused = Counter((name, text) for name, texts in _read(settings).items() for text in texts)
        for step in steps if unused else ():
            entry = (_name(step.span.path, settings), _text(step, run.files))
            if unused[entry]:
                unused[entry] -= 1
                known.add(step)
    return run._replace(known=frozenset(known))


def record(run: Run, finder: SettingsFinder) -> dict[Path, int]:
    """Accept the failing steps, and keep the entries of other files. Returns each baseline with its count of steps."""
    import json

    checked = {result.path for result in run.results} | {step.span.path for step in run.steps()}
    written = {}
    for settings, steps in _by_project(run.results, finder).items():
        renewed = {_name(path, settings) for path in checked}
        entries = {
            name: texts
            for name, texts in _read(settings).items()
            if name not in renewed and (settings.root / name).exists()
        }
        for step in steps:
            entries.setdefault(_name(step.span.path, settings), []).append(_text(step, run.files))
        file = settings.root / settings.baseline
        content = json.dumps({"version": 1, "steps": dict(sorted(entries.items()))}, indent=2, ensure_ascii=False)
        write_atomically(file, f"{content}\n".encode(errors="backslashreplace"))
        written[file] = sum(map(len, entries.values()))
    return written


def _by_project(results: Iterable[Result], finder: SettingsFinder) -> dict[Settings, list[Finding]]:
    failing: dict[Settings, list[Finding]] = {}
    for result in results:
        failing.setdefault(finder.for_file(result.path), []).extend(step for step in result.steps if step.fails)
    return failing


def _name(path: str, settings: Settings) -> str:
    return seen_from(settings.root, Path(path).resolve())


def _text(step: Finding, files: Files) -> str:
    return " ".join(files.text(step.span).split())


def _read(settings: Settings) -> Entries:
    file = settings.root / settings.baseline
    try:
        content = file.read_bytes()
        import json  # only now, as most projects have no baseline

        entries = json.loads(content)["steps"]
        return {name: [str(text) for text in texts] for name, texts in entries.items()}
    except FileNotFoundError:
        return {}
    except (OSError, ValueError, LookupError, TypeError, AttributeError) as error:
        raise SettingsError(f"{file}: not a readable baseline; delete it and run `olsproof baseline`") from error
