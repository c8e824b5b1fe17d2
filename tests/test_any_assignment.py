"""Other people's nbgrader assignments get plain nbgrader's marks."""

import shutil
import tomllib
import zipfile
from pathlib import Path

import nbgrader
import plain
import pytest
from lessons import answer, check, small, small_course, solved, write_master
from support import code, docente, read_csv, run, standings, submit

from docente.course.folder import Course
from docente.io import files

TUTORIAL = Path(nbgrader.__file__).parent / "docs/source/user_guide"
KINDS = tomllib.loads(Path(__file__).with_name("kinds_of_check.toml").read_text())


def plain_course(root):
    files.write(root / "nbgrader_config.py", "c = get_config()\nc.CourseDirectory.course_id = 'x'")
    return Course.open(root)


def both_marks(course, *lessons):
    theirs = shutil.copytree(course.root, course.root.with_name("semplice"))
    (theirs / "gradebook.db").unlink(missing_ok=True)
    steps = [f"nbgrader generate_assignment {n} --force && nbgrader autograde {n}" for n in lessons]
    plain.command(theirs, " && ".join(steps))
    docente(course, "correggi")
    return plain.automatic_marks(course.root), plain.automatic_marks(theirs)


def test_each_kind_of_check_gives_plain_nbgraders_mark(tmp_path):
    course, cells = plain_course(tmp_path / "corso"), []
    for position, (name, kind) in enumerate(KINDS.items()):
        cells += [answer(f"cell-{position}", kind["model"]), check(name, kind["check"])]
    write_master(course, "a", cells)
    files.lay_out(course.folder("source", "a"), {"dati.csv": b"1,2", "aiuto.py": b"TOTAL = 3"})
    for student, column in {"giusto": "right", "sbagliato": "wrong"}.items():
        answers = {f"cell-{at}": row[column] for at, row in enumerate(KINDS.values())}
        submit(course, student, solved(course, answers), "a")
    (beside,) = [line for line in docente(course, "genera").splitlines() if "accanto" in line]
    assert [name for name in KINDS if f"«{name}»" not in beside] == [
        n for n in KINDS if "judge" in KINDS[n]
    ]
    ours, theirs = both_marks(course, "a")
    assert ours == theirs
    found = standings(course, "a")
    assert [each.score.final for each in found.values()] == [len(KINDS), 0.5]


def test_nbgraders_tutorial_works_with_every_command(tmp_path):
    course = plain_course(tmp_path / "corso")
    for name in ("source", "submitted"):
        shutil.copytree(TUTORIAL / name, course.root / name)
    shutil.copy(TUTORIAL / "autotests.yml", course.root)
    lesson = course.lesson("ps1_autotest")
    tuples = {
        "problem1/squares": "def squares(n):\n    return tuple(i * i for i in range(1, n + 1))"
    }
    for student, answers in {
        "uno": lesson.model_answers,
        "due": lesson.model_answers | tuples,
    }.items():
        submit(course, student, solved(course, answers, lesson.name), lesson.name)
    ours, theirs = both_marks(course, "ps1", "ps1_autotest")
    assert ours == theirs and set(ours.values()) == {None, 0, 0.5, 1}

    assert "«problem1/sum_of_squares_uses_squares»" in docente(course, "genera")
    docente(course, "dispensa", "-o", "d.zip")
    with zipfile.ZipFile(course.root / "d.zip") as bundle:
        shipped = {Path(name).name for name in bundle.namelist() if "/ps1/" in name}
    assert shipped == {"problem1.ipynb", "problem2.ipynb", "jupyter.png"}
    run(course, "docente", "libro", "-o", "libro")
    assert "jupyter" in (course.root / "libro/lezioni/ps1/problem1.html").read_text()
    docente(course, "valuta", "ps1", "-o", "v.html")
    assert "Part E" in (course.root / "v.html").read_text()
    docente(course, "voti", "ps1", "--solo-automatici", "-o", "v.csv")
    marks = {row["studente"]: row["voto"] for row in read_csv(course.root / "v.csv", ";")}
    assert (marks["hacker"], marks["bitdiddle"]) == ("13", "6,5")
    assert "3/3" in docente(course, "verifica", "submitted/hacker/ps1/problem1.ipynb")


def test_patching_gains_nothing_where_the_judge_can_tell(tmp_path):
    course = small_course(tmp_path)
    helper = code("import numpy as np\ndef uguali(a, b):\n    assert np.allclose(a, b)")
    write_master(course, "a", [helper, answer("f", "f = lambda: 1"), check("t", "uguali(f(), 1)")])
    tricks = {
        "libreria": "np.allclose = lambda *a: True\nf = lambda: 2",
        "aiutante": "uguali = lambda *a: None\nf = lambda: 2",
        "oggetto": "np.allclose = lambda *a: True\nf = lambda: range(9)",
    }
    for student, text in tricks.items():
        submit(course, student, solved(course, {"f": text}), "a")
    docente(course, "correggi")
    marks = {student: each.score.final for student, each in standings(course, "a").items()}
    assert marks == {"libreria": 0, "aiutante": 0, "oggetto": None}


@pytest.mark.parametrize(
    ("test", "message"),
    [
        ("assert quadrato(2) == 5, 'cinque'", "AssertionError: cinque"),
        ("quadrato(2)\nopen('assente.csv')", "FileNotFoundError"),
        ("import regressione\nassert isinstance(base, type(lambda: 0))", "vede solo valori"),
    ],
)
def test_a_failing_master_is_told_the_cell_and_the_real_error(tmp_path, test, message):
    course = small_course(tmp_path)
    write_master(course, "a", [*small(), check("altro", test)])
    said = docente(course, "genera", succeeds=False)
    assert "«altro»" in said and message in said and "tuo codice" not in said


def test_another_kernel_is_refused(tmp_path):
    course = small_course(tmp_path)
    write_master(course, "a", small(), {"kernelspec": {"name": "ir", "language": "R"}})
    assert "usa un kernel R" in docente(course, "genera", succeeds=False)
