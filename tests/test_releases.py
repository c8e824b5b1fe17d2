"""What users stored with an earlier release gives the same marks. releases/ has one course each."""

import shutil
from pathlib import Path

import pytest
from support import NAME, REPOSITORY, as_file, cells, docente, read_csv, run, snapshot, standings

from docente.course.folder import PACKAGED, Course
from docente.io import archives

RELEASES = Path(__file__).with_name("releases")


@pytest.fixture
def stored(tmp_path):
    shutil.unpack_archive(RELEASES / "format-1.zip", tmp_path)
    return tmp_path


@pytest.mark.parametrize("without_autograded", [False, True])
def test_a_course_of_format_1_keeps_its_marks(stored, without_autograded):
    course = Course.open(stored)
    if without_autograded:
        shutil.rmtree(stored / "autograded")
    docente(course, "correggi")
    docente(course, "voti", "-o", "voti.csv")
    expected, found = (read_csv(stored / name, ";") for name in ("attesi.csv", "voti.csv"))
    same = [column for column in expected[0] if column != "note"]
    assert [[row[c] for c in same] for row in found] == [[row[c] for c in same] for row in expected]

    docente(course, "voti", "--foglio", "foglio.csv", "-o", "moodle.csv")
    assert read_csv(stored / "moodle.csv") == read_csv(stored / "attesi-moodle.csv")
    page = stored / "feedback/studente02@example.org" / NAME / f"{NAME}.html"
    assert "Commento 2" in page.read_text()


def test_a_half_solved_notebook_of_format_1_is_graded_by_todays_masters(stored, tmp_path_factory):
    half = stored / "submitted/studente03@example.org" / NAME / "a metà.ipynb"
    assert "14/26" in run(tmp_path_factory.mktemp("altrove"), "docente", "verifica", half)


def test_aggiorna_brings_format_1_up_and_loses_nothing(stored):
    course, kept = Course.open(stored), stored / "source" / NAME / f"{NAME}.ipynb"
    before = kept.read_bytes(), snapshot(stored / "submitted"), snapshot(stored / "moodle")
    said = docente(course, "aggiorna")
    assert (
        kept.read_bytes(),
        snapshot(stored / "submitted"),
        snapshot(stored / "moodle"),
    ) == before
    assert course.lesson_names()[:2] == ["00-numpy", NAME] and "modificata" not in said
    assert (stored / "LEGGIMI.md").read_text() == (PACKAGED / "docs/docenti.md").read_text()
    assert course.lesson("00-numpy").fingerprint == REPOSITORY.lesson("00-numpy").fingerprint


def test_a_new_answer_after_format_1_reopens_its_mark(stored):
    course = Course.open(stored)
    shutil.rmtree(stored / "autograded")
    entry = {
        "Studente 01_101_assignsubmission_file/a.ipynb": as_file(cells(certezza_sospetta="No."))
    }
    (stored / "dopo.zip").write_bytes(archives.pack(entry))
    docente(course, "importa", NAME, "dopo.zip")
    docente(course, "correggi")
    assert standings(course)["studente01@example.org"].status == "da valutare a mano"
