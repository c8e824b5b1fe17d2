"""One score, the same on every page; and marks in doubt, which are held."""

import shutil

import pytest
from lessons import RIGHT, WRONG, locked, small, small_course, solved, write_master
from support import (
    code,
    configure,
    docente,
    feedback,
    mark_by_hand,
    prose,
    read_csv,
    snapshot,
    standings,
    submit,
)

from docente.io import markup
from docente.results import gradebook

ANSWERED = RIGHT | {"segno": "È un quadrato."}


@pytest.fixture
def course(tmp_path):
    course = small_course(tmp_path)
    submit(course, "uno", solved(course, ANSWERED), "a")
    return course


def exported(course, *options):
    docente(course, "voti", "-o", "v.csv", *options)
    return {row["studente"]: row for row in read_csv(course.root / "v.csv", ";")}


def mark(course, points, cell="segno", **others):
    mark_by_hand(course, "uno", points, cell=cell, lesson="a", **others)


def test_every_page_agrees_and_a_mark_above_its_maximum_is_held(course):
    docente(course, "correggi")
    assert exported(course, "--solo-automatici")["uno"]["voto"] == "10"
    report = (course.root / "rapporti/a.html").read_text()
    assert "10 / 10" in feedback(course, "uno", "a") and "provvisorio" not in report

    mark(course, 6)
    row = exported(course)["uno"]
    assert (row["voto"], row["stato"]) == ("", "in sospeso") and "ne vale 4" in row["note"]
    report = (course.root / "rapporti/a.html").read_text()
    assert "<strong>in sospeso</strong>" in report and "ne vale 4" in report

    mark(course, 4, extra=2, comment="Vedi [qui](https://example.org) e \\(x^2\\).")
    mark(course, 0, "quadrato_piccoli")
    assert exported(course)["uno"]["voto"] == "10"
    page = feedback(course, "uno", "a")
    for text in (
        "Punti in più dati dal docente: 2",
        "Punteggio del docente",
        'href="https://example.org"',
        "<msup>",
    ):
        assert text in page

    cells = small()
    cells[7]["metadata"]["nbgrader"]["points"] = 3
    write_master(course, "a", cells)
    docente(course, "correggi")
    assert exported(course)["uno"]["stato"] == "in sospeso"


def test_an_old_mark_is_not_final_on_a_new_answer_without_autograded(course):
    docente(course, "correggi")
    mark(course, 4)
    for answers, expected in [
        (ANSWERED, "10"),
        (RIGHT | {"segno": "Non lo so."}, ""),
        (ANSWERED, "10"),
    ]:
        shutil.rmtree(course.folder("autograded"))
        submit(course, "uno", solved(course, answers), "a")
        docente(course, "correggi")
        assert exported(course)["uno"]["voto"] == expected


def test_late_work_penalised_to_zero_stays_at_zero(course):
    submit(course, "uno", {"timestamp.txt": "2027-01-03 00:00:00 UTC"}, "a")
    with gradebook.opened(course) as book:
        book.update_or_create_assignment("a", duedate="2027-01-01 00:00:00 UTC")
    assert "in ritardo di 2 giorni" in docente(course, "correggi")
    configure(course, "c.LateSubmissionPlugin.penalty_method = 'zero'")
    docente(course, "correggi")
    assert exported(course, "--solo-automatici")["uno"]["voto"] == "0"
    mark(course, 4)
    assert exported(course)["uno"]["voto"] == "0"


def test_a_decision_lasts_as_long_as_the_work_it_was_made_on(course):
    doubtful = {"quadrato": "from mio import quadrato"}
    submit(course, "uno", solved(course, doubtful), "a")
    assert "«from mio import quadrato» qui non si può eseguire" in docente(course, "correggi")
    assert "0 su 10" in docente(course, "decidi", "a", "uno", "--conferma")
    docente(course, "correggi", "--tutte")
    assert exported(course)["uno"]["voto"] == "0"
    assert "7,5 su 10" in docente(course, "decidi", "a", "uno", "--voto", "7,5")
    assert "da 0 a 10" in docente(course, "decidi", "a", "uno", "--voto", "75", succeeds=False)
    submit(course, "uno", solved(course, RIGHT), "a")
    assert "cambiata dopo il voto deciso (7,5)" in docente(course, "correggi")
    assert "6 su 10" in docente(course, "decidi", "a", "uno", "--annulla")


@pytest.mark.parametrize("helper", [code, lambda text: locked("base", text)])
def test_an_old_set_up_cell_gives_way_and_an_edited_one_runs(tmp_path, helper):
    course, cells = small_course(tmp_path), small()
    cells[1] = helper("def base():\n    return 2.0000001")
    cells[4]["source"] = cells[5]["source"] = "assert round(quadrato(2)) == 4"
    write_master(course, "a", cells)
    docente(course, "genera")
    submit(course, "vecchia", solved(course, RIGHT), "a")
    edited = solved(course, {"quadrato": "quadrato = mia"})["a.ipynb"]
    edited = edited.replace("return 2.0000001", "return 2\\nmia = lambda x: x * x")
    submit(course, "modificata", {"a.ipynb": edited}, "a")
    write_master(course, "a", [small()[0], helper(small()[1]["source"]), *small()[2:]])
    docente(course, "genera")
    docente(course, "correggi")
    assert [each.score.final for each in standings(course, "a").values()] == [6, 6]


def test_a_written_answer_reaches_the_marker_from_anywhere(course):
    blank = course.lesson("a").notebooks[0].with_answers(RIGHT)
    asked = blank[6] | {"source": blank[6]["source"] + "\n\nEccola."}
    places = {
        "commenti": [*blank[:8], code("# Eccola."), *blank[8:]],
        "nella-domanda": [*blank[:6], asked, *blank[7:]],
        "in-fondo": [*blank, prose("Eccola.")],
        "commenti-in-fondo": [*blank, code("# Eccola.")],
        "nessuna": [*blank, code("quadrato(3)")],
    }
    for student, notebook in places.items():
        submit(course, student, {"a.ipynb": notebook}, "a")
    submit(course, "pdf", {"a.ipynb": blank, "risposta.pdf": b"%PDF Eccola."}, "a")
    docente(course, "correggi")
    found = standings(course, "a")
    assert [student for student, each in found.items() if each.score.final == 6] == ["nessuna"]
    docente(course, "valuta", "a", "-o", "v.html")
    page = (course.root / "v.html").read_text()
    assert page.count("Eccola.") == 4 and "JVBERiBFY2NvbGEu" in page


def test_only_the_instructor_sees_why_a_hidden_check_failed(course):
    submit(course, "uno", solved(course, WRONG), "a")
    docente(course, "correggi")
    said = docente(course, "reclamo", "a", "uno")
    for text in (
        "assert quadrato(lato) == 534361",
        "Si ferma alla riga:\n    assert quadrato(lato) ==",
        "lato = 731",
        "quadrato(lato) = 1462",
    ):
        assert text in said
    written = [course.folder(step) for step in ("feedback", "autograded")] + [
        course.root / "rapporti"
    ]
    texts = [data for folder in written for data, _ in snapshot(folder).values()]
    assert len(texts) > 3 and not any(b"534361" in text or b"= 1462" in text for text in texts)


@pytest.mark.parametrize(
    "text",
    [
        "\\(a^2\\)",
        "\\[\na^2\n\\]",
        "$$a^2$$",
        "Così:\n\\begin{align}\na^2 &= b \\\\\n- c &= d\n\\end{align}",
    ],
)
def test_mathematics_renders_however_it_is_fenced(text):
    shown = markup.prose(text)
    assert "<msup>" in shown and "\\" not in shown and "&amp;" not in shown
