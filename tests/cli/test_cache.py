"""A cached result is the checked result, and anything stale or damaged is a miss."""

import pytest

from olsproof.output import FORMATS
from olsproof.project import cache, documents

DOUBLING = "$$\\twice{a} = a + a$$\n"


@pytest.fixture
def checked(monkeypatch):
    """The paths of the documents that were checked, and not taken from the cache."""
    paths, check_document = [], documents.check_document

    def recording(path, *rest):
        paths.append(path)
        return check_document(path, *rest)

    monkeypatch.setattr(documents, "check_document", recording)
    return paths


def test_a_second_run_prints_the_same_and_checks_nothing(project, checked):
    project.write("note.md", project.slip)
    assert project.verify("--verbose").output == project.verify("--verbose").output
    assert project.steps() == project.steps("--no-cache")
    assert checked == ["note.md", "note.md"]


@pytest.mark.parametrize("format_name", FORMATS)
def test_every_format_prints_the_same_from_the_cache(project, format_name):
    project.write("book.tex", f"\\input{{part}}\n{project.slip}\n$$\\unknown{{x}} = 1 = y$$\n{project.sound}")
    project.write("part.tex", project.sound)
    fresh, cached = (project.verify("--format", format_name, "--min-checked", "99") for _ in range(2))
    assert (cached.output, cached.exit_code) == (fresh.output, 1)


def test_no_cache_writes_nothing(project):
    project.write("note.md", project.sound)
    project.verify("--no-cache")
    assert not (project.folder / cache.FOLDER).exists()


def test_an_edit_of_the_same_size_is_seen(project):
    project.write("note.md", project.sound)
    assert project.verdicts() == ["proved", "proved"]
    project.write("note.md", project.slip)
    assert project.verdicts() == ["proved", "refuted"]


def test_an_include_that_appears_or_changes_is_seen(project):
    project.write("note.tex", "\\input{macros}\n" + DOUBLING)
    assert project.verdicts("note.tex") != ["proved"]
    project.write("macros.tex", "\\newcommand{\\twice}[1]{2#1}")
    assert project.verdicts("note.tex") == ["proved"]
    project.write("macros.tex", "\\newcommand{\\twice}[1]{3#1}")
    assert project.verdicts("note.tex") != ["proved"]


def test_new_settings_are_seen(project):
    project.write("note.md", DOUBLING)
    project.write("olsproof.toml", "macros.twice = '2#1'")
    assert project.verdicts() == ["proved"]
    project.write("olsproof.toml", "macros.twice = '3#1'")
    assert project.verdicts() != ["proved"]


def test_new_code_is_seen(project, checked, monkeypatch):
    project.write("note.md", project.sound)
    project.verify()
    monkeypatch.setattr(cache, "_code_digest", lambda: "another version")
    project.verify()
    assert len(checked) == 2


@pytest.mark.parametrize(
    "damage",
    [
        lambda _: b"",
        lambda entry: entry[:-9],
        lambda entry: entry.replace(b'"refuted"', b'"proved"'),
        lambda entry: b"".join(reversed(entry.splitlines(keepends=True))),
    ],
)
def test_a_damaged_entry_is_a_miss(project, damage):
    project.write("note.md", project.slip)
    project.verify()
    (entry,) = (project.folder / cache.FOLDER).glob("[0-9a-f]*")
    entry.write_bytes(damage(entry.read_bytes()))
    assert "1 proved, 0 tested, 1 refuted" in project.verify().output
    assert project.verdicts() == ["proved", "refuted"]


def test_a_cache_that_cannot_be_written_is_no_error(project):
    project.write("note.md", project.sound)
    project.write(cache.FOLDER, "a file in the way")
    assert project.verify().exit_code == 0


def test_each_run_imports_only_what_it_needs(project):
    project.write("note.md", project.slip)
    first, second = (
        {line.split()[-1] for line in done.stderr.decode().splitlines()}
        for done in (project.python("-X", "importtime", "-m", "olsproof", "verify", "note.md") for _ in range(2))
    )
    engine = {"flint", "olsproof.review", "olsproof.terms"}
    assert engine <= first
    assert not first & {"sympy", "jinja2", "matplotlib", "pathspec", "pygls", "multiprocessing"}
    assert not second & engine
