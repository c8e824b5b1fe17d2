"""The command line, the guide's steps and the wheel."""

import re
import subprocess
import sys
import zipfile
from importlib.metadata import version

import pytest
from support import (
    LESSON,
    NAME,
    cells,
    code,
    configure,
    docente,
    editing_master,
    prose,
    read_csv,
    run,
    standings,
    submit,
)

from docente.course.folder import PACKAGED


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("correggi 77", "Non trovo la lezione «77»"),
        ("importa 04 assente.zip", "assente.zip: non esiste"),
        ("importa 04 nbgrader_config.py", "non è uno zip"),
        ("valuta 04", "Indica -o"),
        ("valuta 04 -o v.html", "niente da valutare"),
        ("valuta 04 --da nbgrader_config.py", "non è un file di voti"),
        ("decidi 04 nessuno --conferma", "«nessuno» non c'è"),
        ("voti 04 --finale -o v.csv", "tutto il corso"),
        ("voti -o v.csv --foglio nbgrader_config.py", "non è il foglio di valutazione"),
        ("verifica nbgrader_config.py", "non è un notebook"),
        ("nuovo source", "esiste già"),
        ("esperimento --seme -1 -o v.csv", "seme"),
    ],
)
def test_bad_input_gets_an_italian_error(course, command, message):
    assert message in docente(course, *command.split(), succeeds=False)


def test_outside_a_course(tmp_path):
    assert "docente nuovo" in run(tmp_path, "docente", "correggi", succeeds=False)
    assert "mancano questi argomenti" in run(tmp_path, "docente", "voti", succeeds=False)
    assert run(tmp_path, "docente", "--version").split() == [
        "docente",
        version("corso-regressione"),
    ]


@pytest.mark.parametrize(
    "line",
    [
        'c.Voti.ritardo = "tanto"',
        "c.Voti.peso = 1",
        'c.Correzione.isolamento = ""',
        "c.Voti.migliori = 0",
    ],
)
def test_a_wrong_setting_is_named(course, line):
    submit(course, "uno", {})
    configure(course, line)
    assert line.split()[0].removeprefix("c.") in docente(course, "correggi", succeeds=False)


def test_the_guides_exercise_can_be_added_after_marks_exist(course):
    submit(course, "uno", cells())
    docente(course, "correggi")
    answer, check = re.findall(
        r"```python\n(.*?)```", (PACKAGED / "docs/docenti.md").read_text(), re.S
    )
    flags = {"schema_version": 3, "task": False, "grade": False, "locked": False, "solution": False}
    roles = [
        {"grade_id": "media", "solution": True},
        {"grade_id": "media_valori", "grade": True, "locked": True, "points": 2},
    ]
    with editing_master(course) as master:
        master.append(prose("### Esercizio 6. La media") | {"id": "testo"})
        for text, role in zip((answer, check), roles, strict=True):
            master.append(
                code(text) | {"id": role["grade_id"], "metadata": {"nbgrader": flags | role}}
            )
    docente(course, "genera")
    lesson = course.lesson(NAME)
    submit(course, "due", lesson.notebooks[0].with_answers(lesson.model_answers))
    submit(
        course,
        "tre",
        lesson.notebooks[0].with_answers(lesson.model_answers | {"media": "media = sum"}),
    )
    docente(course, "correggi")
    found = standings(course)
    assert [found[s].score.automatic - LESSON.automatic_points for s in ("uno", "due", "tre")] == [
        0,
        2,
        0,
    ]
    assert found["tre"].result.failure("media_valori").causa == "hai calcolato la somma"


def test_the_demo_runs_from_a_wheel(tmp_path):
    build = [sys.executable, "-m", "build", "--wheel", "--no-isolation", "-o", tmp_path, PACKAGED]
    subprocess.run(build, check=True, capture_output=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(tmp_path / "installato")
    place = {"PYTHONPATH": str(tmp_path / "installato"), "TMPDIR": str(tmp_path)}
    where = run(
        tmp_path, "python", "-c", "from docente.course.folder import *; print(PACKAGED)", **place
    )
    assert "installato/docente/packaged" in where
    said = run(tmp_path, "docente", "demo", **place)
    (root,) = tmp_path.glob("corso-demo-*")
    marks = [row["Valutazione"] for row in read_csv(root / "voti.csv")]
    assert marks[:2] == ["30,00", "0,00"] and marks.count("") == 5 and len(set(marks)) > 8
    assert said.splitlines()[-1].startswith("Carica su Moodle prima") and f"{NAME}.html" in said
