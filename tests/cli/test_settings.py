"""Settings reach the documents below them, and a mistake in them is named."""

import pytest

WEIGHTED = "$$\\sum_{i=1}^n w_i (x_i - c) = \\sum_{i=1}^n w_i x_i - c$$\n"


@pytest.mark.parametrize(("name", "header"), [("olsproof.toml", ""), ("pyproject.toml", "[tool.olsproof]\n")])
def test_a_fact_serves_the_documents_of_its_own_project_only(project, name, header):
    project.write(f"book/{name}", header + "assume = ['\\sum_{i=1}^n w_i = 1']")
    project.write("book/part/note.md", WEIGHTED)
    project.write("note.md", WEIGHTED)
    (step,) = project.steps("book")
    (premise,) = step["premises"]
    assert step["verdict"] == "proved"
    assert (premise["path"], premise["line"], premise["column"]) == (f"book/{name}", header.count("\n") + 1, 12)
    assert project.verdicts("note.md") != ["proved"]


def test_paths_say_what_a_bare_run_checks(project):
    project.write("olsproof.toml", "paths = ['ready']")
    project.write("ready/note.md", project.sound)
    project.write("draft/note.md", project.slip)
    assert project.verify().exit_code == 0


def test_an_excluded_file_is_checked_when_named_unless_exclusion_is_forced(project):
    project.write("olsproof.toml", "exclude = ['draft/']")
    project.write("draft/note.md", project.slip)
    assert project.verify("draft/note.md").exit_code == 1
    assert project.verify("draft/note.md", "--force-exclude").exit_code == 0


def test_a_run_fails_below_the_floor(project):
    project.write("olsproof.toml", "min-checked = 60")
    project.write("note.md", "$$(a + 1)^2 = a^2 + 2a + 1 = \\unheardof{a}$$")
    done = project.verify()
    assert done.exit_code == 1
    assert "only 50% of the steps were checked" in done.stdout
    assert project.verify("--min-checked", "50").exit_code == 0


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ("exlude = []", "unknown setting `exlude`; did you mean `exclude`?"),
        ("zebra = 1", "the choices are paths, exclude"),
        ("exclude = 'draft'", "`exclude` must be a list of strings"),
        ("min-checked = 120", "from 0 to 100"),
        ('assume = ["\\beta > 0"]', "single quotes"),
        ('assume = ["\\sigma > 0"]', "single quotes"),
        ("macros = ['R']", "must be a table"),
        ("macros = {'norm#1' = 'x'}", "no macro's name"),
        ("paths = [", "olsproof.toml: "),
    ],
)
def test_a_mistake_is_named(project, settings, message):
    project.write("olsproof.toml", settings)
    project.write("note.md", project.sound)
    done = project.verify()
    assert done.exit_code == 2
    assert message in done.stderr


def test_each_fact_that_is_not_understood_is_named_by_its_place(project):
    project.write("note.md", project.sound)
    project.write("olsproof.toml", 'assume = [\n  "blue",\n  "\\\\unknown",\n]')
    places = [line.partition(": ")[0] for line in project.verify("--format", "concise").stdout.splitlines()]
    assert places[:2] == ["olsproof.toml:2:4", "olsproof.toml:3:4"]
