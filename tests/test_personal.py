"""Personal data and exams, through the exam that `docente esame` creates."""

import json
import shutil
import zipfile

import pytest
from support import configure, docente, grade_id, make_course, read_csv, source, standings, submit

from corso import personal
from docente.course.folder import Course
from docente.course.roster import Participant, Roster
from docente.results import gradebook

EXAM = "giugno"
NUMBERS = ("fattore", "errore", "mediana")


@pytest.fixture(scope="module")
def prepared(tmp_path_factory):
    key = 'c.Corso.chiave = "di prova"'
    course = make_course(tmp_path_factory.mktemp("esame") / "corso", ["00-numpy"], key)
    docente(course, "esame", EXAM)
    docente(course, "dispensa", EXAM, "-o", "esame.zip")
    return course.root


@pytest.fixture
def course(prepared, tmp_path):
    return Course.open(shutil.copytree(prepared, tmp_path / "corso"))


def numbers_of(course, identity):
    """The last exercise's answer, as a student would pass it on."""
    lesson = course.lesson(EXAM)
    scope = {}
    exec(lesson.files["pompe.py"].read_text(), scope)
    scope["tabella"] = scope["prova_di_durata"](personal.seed(identity, lesson.salt))
    for name, answer in lesson.model_answers.items():
        exec(answer if lesson.exercises[name].is_code else "", scope)
    return "\n".join(f"{name} = {scope[name]:.4g}" for name in NUMBERS)


def solved(course, typed, numbers, salt=""):
    lesson = course.lesson(EXAM)
    notebook = json.loads(course.folder("release", EXAM, f"{EXAM}.ipynb").read_text())
    answers = lesson.model_answers | {"pompe": numbers, "parere": "Non lo so."}
    for cell in notebook["cells"]:
        own = source(cell).replace(personal.PLACEHOLDER, typed)
        cell["source"] = answers.get(grade_id(cell), own.replace(lesson.salt, salt or lesson.salt))
    return {f"{EXAM}.ipynb": json.dumps(notebook)}


def test_numbers_pass_only_for_whom_they_were_computed(course):
    with gradebook.opened(course) as book:
        for number, name in enumerate("abcdefgh", 101):
            gradebook.record_student(
                book, name, name, email=f"{name}@example.org", lms_user_id=f"00{number}"
            )
        gradebook.record_student(book, "i", "i", email="i@example.org")
        book.db.commit()
    group = "moodle-gruppo-7"
    roster = Roster.load(course.root, EXAM)
    for name in "abcdefghi":
        roster.participants[name] = Participant(name, name, group=group * (name in "gh"))
    roster.save()
    first = numbers_of(course, "101")
    handed_in = {
        "a": solved(course, " 101", first),
        "b": solved(course, "B@Example.org", numbers_of(course, "b@example.org")),
        "c": solved(course, "103", first),
        "d": solved(course, "101", first),
        "e": solved(course, personal.PLACEHOLDER, first),
        "f": solved(course, "106", first, salt="0a1b2c3d"),
        "i": solved(course, "109", numbers_of(course, "109")),
        group: solved(course, "108", numbers_of(course, "108")),
    }
    for owner, content in handed_in.items():
        submit(course, owner, content, EXAM)
    docente(course, "correggi", EXAM)

    found = standings(course, EXAM)
    assert {n for n, each in found.items() if each.score.automatic == 24} == set("abgh")
    assert all(found[name].score.automatic == 18 for name in "cdef")
    assert {name for name, each in found.items() if each.score.holds} == set("defi")
    assert "Codice identificativo" in found["i"].notes
    assert "«101»" in found["d"].notes and "«00104»" in found["d"].notes
    assert "matricola" in found["e"].notes and "dispensa" in found["f"].notes
    typed = course.folder("submitted", "d", EXAM, f"{EXAM}.ipynb")
    assert "24/24" in docente(course, "verifica", typed)

    configure(course, 'c.Corso.chiave = "un altro anno"')
    assert standings(Course.open(course.root), EXAM)["a"].result is None


def test_an_exam_stays_apart_unless_named(course):
    docente(course, "dispensa", "-o", "tutto.zip")
    for file, lesson in {"tutto.zip": "00-numpy", "esame.zip": EXAM}.items():
        names = zipfile.ZipFile(course.root / file).namelist()
        assert [n.rpartition("/")[2] for n in names if ".ipynb" in n] == [f"{lesson}.ipynb"]
    assert "esiste già" in docente(course, "esame", EXAM, succeeds=False)
    assert "solo lettere" in docente(course, "esame", "../fuori", succeeds=False)

    lesson = course.lesson("00-numpy")
    submit(course, "a", {"x.ipynb": lesson.notebooks[0].text(lesson.model_answers)}, lesson.name)
    submit(course, "a", solved(course, "a", ""), EXAM)
    docente(course, "correggi")
    for weights, mark in {"{}": "30", f'{{"{EXAM}": 1}}': "26,25"}.items():
        configure(course, f"c.Voti.pesi = {weights}")
        docente(course, "voti", "--finale", "--solo-automatici", "-o", "finale.csv")
        assert read_csv(course.root / "finale.csv", ";")[0]["voto"] == mark


def test_a_lesson_that_some_samples_make_impossible_is_refused(course):
    path = course.folder("source", EXAM, f"{EXAM}.ipynb")
    line = "fattore = np.exp(10 * w[1])"
    example = personal.seed(personal.PLACEHOLDER, course.lesson(EXAM).salt)
    lucky = {example % 7, personal.seed(personal.PLACEHOLDER, "") % 7}
    path.write_text(path.read_text().replace(line, f"{line} * (seme % 7 in {lucky})"))
    assert "campioni personali su 20" in docente(course, "genera", EXAM, succeeds=False)
