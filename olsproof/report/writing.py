"""From derivations and results to the files of their reports."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from markupsafe import Markup

from olsproof.api.record import DerivationRecord
from olsproof.findings import Result
from olsproof.project.discovery import REPORT_MARK
from olsproof.project.run import tally
from olsproof.project.settings import SettingsFinder
from olsproof.read.limits import ReadError
from olsproof.read.reader import read_document
from olsproof.read.source import load_file

from .derivations import derivation_page, result_page
from .documents import document_page
from .files import ReportError, plain_stem, short_paths, stems_for, write_files
from .page import Figure, Page, Tally
from .rendering import Renderer
from .tex_text import has_chinese

Subject = DerivationRecord | Result


def write_reports(subjects: Sequence[Subject], folder: Path, *, templates: Path | None = None) -> list[Path]:
    """Write an index, and for each subject a page as HTML and as LaTeX. Returns the files, the index first.

    A `Result` stands for a document, which is read again, under its own settings, for its text.
    """
    renderer, finder = Renderer(templates), SettingsFinder()
    paths = short_paths([subject.path for subject in subjects])
    pages = [_page(subject, path, finder) for subject, path in zip(subjects, paths, strict=True)]
    with _explained():
        entries = list(zip(pages, stems_for(paths, folder), strict=True))
        total = Tally(tally(finding for page in pages for finding in page.result.steps))
        files = {folder / "index.html": _as_html(renderer.render("index.html.j2", entries=entries, tally=total))}
        for page, stem in entries:
            files |= _html_files(renderer, page, folder / f"{stem}.html", index="index.html")
            files |= _tex_files(renderer, page, folder / f"{stem}.tex")
        return write_files(files)


def write_report(subject: Subject, path: Path, *, templates: Path | None = None) -> list[Path]:
    """Write one page, as HTML or LaTeX by the suffix of `path`. LaTeX comes with a PDF for each figure."""
    files_of = {".html": _html_files, ".tex": _tex_files}.get(path.suffix.lower())
    if files_of is None:
        raise ReportError(f"{path}: the name of a report ends in .html or .tex")
    page = _page(subject, short_paths([subject.path])[0], SettingsFinder())
    with _explained():
        return write_files(files_of(Renderer(templates), page, path))


def drawings(page: Page) -> dict[int, Markup]:
    """The SVG of each figure, by its number."""
    if not (figures := _figures(page)):
        return {}
    from .plots import as_svg  # matplotlib is slow to import, and documents have no figures

    return {figure.number: Markup(as_svg(figure.plot)) for figure in figures}


def _page(subject: Subject, path: str, finder: SettingsFinder) -> Page:
    if isinstance(subject, DerivationRecord):
        return derivation_page(subject, path)
    try:
        document = read_document(load_file(subject.path), dict(finder.for_file(subject.path).macros))
    except ReadError:  # text that is in no file, or a file whose result says why it cannot be read
        return result_page(subject, path)
    return document_page(document, subject, path)


def _figures(page: Page) -> list[Figure]:
    return [part for part in page.parts if isinstance(part, Figure)]


def _as_html(rendered: str) -> bytes:
    return f"<!-- {REPORT_MARK}. -->\n{rendered}".encode()


def _html_files(renderer: Renderer, page: Page, path: Path, index: str = "") -> dict[Path, bytes]:
    return {path: _as_html(renderer.render("page.html.j2", page=page, drawings=drawings(page), index=index))}


def _tex_files(renderer: Renderer, page: Page, path: Path) -> dict[Path, bytes]:
    names = {figure.number: f"figures/{plain_stem(path.stem)}-{figure.number}.pdf" for figure in _figures(page)}
    body = renderer.render("body.tex.j2", page=page, drawings=names)
    whole = renderer.render("page.tex.j2", page=page, body=body, chinese=has_chinese(body))
    files = {path: f"% {REPORT_MARK}.\n% olsproof: ignore-file\n{whole}".encode()}
    for figure in _figures(page):
        from .plots import as_pdf

        files[path.parent / names[figure.number]] = as_pdf(figure.plot)
    return files


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise ReportError(f"cannot write {error.filename}: {str(error.strerror).lower()}") from error
