"""The lessons: their form, and what is generated from them."""

import json
import re

import nbformat
import numpy as np
import pytest
from nbclient import NotebookClient
from numpy.testing import assert_allclose
from support import REPOSITORY, assert_no_secrets, blank_of, packed, path_of, said, source

import regressione
from corso import dati
from corso.figure.sources import target
from docente.authoring import generate, versions
from docente.course import names

NAMES = REPOSITORY.lesson_names()
each_lesson = pytest.mark.parametrize("name", NAMES)


@each_lesson
def test_form(name):
    lesson = REPOSITORY.lesson(name)
    coded = [exercise for exercise in lesson.exercises.values() if exercise.checks]
    written = [exercise for exercise in lesson.exercises.values() if not exercise.checks]
    assert len(coded) >= 4 and lesson.points == 30 and 24 <= lesson.automatic_points < 30
    assert all("BEGIN MARK SCHEME" in exercise.cell.full for exercise in written)
    assert all(any("HIDDEN TESTS" in check.full for check in each.checks) for each in coded)
    master = json.loads(path_of(REPOSITORY, "source", name).read_text())["cells"]
    assert not any(cell.get("outputs") for cell in master)
    for exercise in lesson.exercises.values():
        row = f"| {exercise.title} | {sum(exercise.graded_cells.values()):g} |"
        assert row in lesson.notebooks[0].cells[0].blank.replace("`", "")


def test_every_equation_is_numbered_once_and_every_reference_resolves():
    texts = {
        name: "\n".join(source(c) for c in blank_of(name) if c["cell_type"] == "markdown")
        for name in NAMES
    }
    numbers = []
    for name, text in texts.items():
        own = re.findall(r"\\tag\{(.*?)\}", text)
        assert own == [f"{int(name[:2])}.{k}" for k in range(1, len(own) + 1)]
        numbers += own
    whole = "\n".join(texts.values())
    outside_formulas = re.sub(r"\$\$.*?\$\$|\$.*?\$|`.*?`", "", whole, flags=re.S)
    note = re.compile(r"<summary>Per chi ha le slide</summary>.*?</details>", re.S)
    assert set(re.findall(r"\((\d\.\d+)\)", outside_formulas)) <= set(numbers)
    assert not re.findall(r".{0,30}\(1?\d\)", note.sub("", outside_formulas))
    notes = "\n".join(note.findall(outside_formulas))
    named = set(map(int, re.findall(r"\((1?\d)\)", notes)))
    for first, last in re.findall(r"da \((\d+)\) a \((\d+)\)", notes):
        named |= set(range(int(first), int(last)))
    assert named == set(range(1, 17))


@each_lesson
def test_generated_notebooks_are_fresh(name):
    lesson = REPOSITORY.lesson(name)
    released = REPOSITORY.folder("release", name).glob("[!.]*")
    assert {path.name: path.read_bytes() for path in released} == versions.for_students(lesson)
    assert not generate.is_stale(REPOSITORY, lesson)


@each_lesson
def test_no_solution_scheme_or_hidden_test_reaches_the_student(name):
    assert_no_secrets(name, path_of(REPOSITORY, "release", name).read_text())


@each_lesson
def test_solved_notebooks_show_figures_and_no_warning_or_hidden_test(name):
    text = path_of(REPOSITORY, "solution", name).read_text()
    outputs = [output for cell in json.loads(text)["cells"] for output in cell.get("outputs", [])]
    assert any("image/png" in output.get("data", {}) for output in outputs)
    assert not [o for o in outputs if o.get("name") == "stderr" or o["output_type"] == "error"]
    assert not re.search(r"HIDDEN|import (regressione|esercizi)|○ Da svolgere|✗", text)


@each_lesson
def test_an_untouched_notebook_runs_to_its_summary(name):
    notebook = nbformat.read(path_of(REPOSITORY, "release", name), 4)
    NotebookClient(notebook).execute(cwd=REPOSITORY.folder("release", name))
    exercises = REPOSITORY.lesson(name).exercises.values()
    checks = [cell for cell in notebook.cells if "lezione.controlla" in cell.source]
    assert [cell.source for cell in checks] == [
        f'lezione.controlla("{each.name}")' for each in exercises if each.checks
    ]
    assert all(said(cell).startswith("○ Da svolgere") for cell in checks)
    assert said(notebook.cells[-1]).count("○ Da svolgere") == len(exercises)
    assert ("La tua email o matricola" in said(notebook.cells[-1])) == (name == "10-progetto")
    for cell in notebook.cells:
        outputs = cell.get("outputs", [])
        assert not [o for o in outputs if o.output_type == "error" or o.get("name") == "stderr"]
        assert "si è fermata" not in said(cell)
        assert "aspetta" not in said(cell) or "image/png" not in json.dumps(outputs)


@each_lesson
def test_students_get_values_and_causes_but_cannot_see_them(name):
    text = path_of(REPOSITORY, "release", name).read_text()
    lesson, plan = REPOSITORY.lesson(name), packed(text)
    for exercise in filter(lambda each: each.checks, lesson.exercises.values()):
        given = plan["exercises"][exercise.name]
        code = "\n".join(check["code"] for check in given["checks"])
        assert "esercizi." not in code and exercise.names & names.read(code)
        assert set(given["names"]) <= names.read(code) | names.imported([exercise.cell.blank])
        assert not [
            each for each in given["mistakes"] if f'"{each["cause"]}"' in text and each["cause"]
        ]


def test_the_target_figures_are_what_the_references_compute():
    def weights(model, x, y):
        return np.r_[model.fit(x, y).intercept_, model.coef_.ravel()]

    (x, y), (area, malignant), (band, rich) = (
        dati.laboratorio(),
        dati.tumori("mean area"),
        dati.redditi(),
    )
    logistic = regressione.RegressioneLogistica()
    assert_allclose(target("s1"), weights(regressione.RegressioneLineare(), x, y), atol=1e-6)
    assert_allclose(target("s2"), weights(logistic, area / 100, malignant), atol=1e-6)
    assert_allclose(target("p1_lr"), weights(logistic, band, rich), atol=1e-6)
    by_band = regressione.VWLR().fit(band.astype(str), rich)
    assert_allclose(
        target("p1"), by_band.predict_proba([[str(b)] for b in range(7)])[:, 1], atol=1e-6
    )
    X, path = np.c_[np.ones(220), x], [np.zeros(3)]
    while np.logaddexp(0, (1 - 2 * y) * (X @ path[-1])).sum() >= 1e-6:
        prob = 1 / (1 + np.exp(-X @ path[-1]))
        path.append(path[-1] + np.linalg.solve(X.T * prob * (1 - prob) @ X, X.T @ (y - prob)))
    assert_allclose(target("s3"), path[:13], atol=1e-5)
    assert_allclose(target("s4"), path[-1], rtol=1e-5)
