"""Second runs, corrected masters and interruptions."""

import os
import signal
import sqlite3
import subprocess
import time
from contextlib import suppress
from functools import partial

import psutil
import pytest
from lessons import RIGHT, WRONG, small_course, solved
from support import (
    CLASS,
    LESSON,
    MODEL,
    SCRIPTS,
    code,
    docente,
    editing_master,
    eventually,
    feedback,
    index,
    mark_by_hand,
    standings,
    submit,
)

from docente.course.settings import Limits
from docente.grading.pool import Pool

ANSWERED = RIGHT | {"segno": "È un quadrato."}


@pytest.fixture
def course(tmp_path):
    return small_course(tmp_path / "corso")


def hand_in(course, student, answers=ANSWERED):
    submit(course, student, solved(course, answers), "a")


def test_only_what_changed_is_regraded_and_hand_marks_stay(course):
    for student in ("uno", "due"):
        hand_in(course, student)
    assert "2 corrette ora" in docente(course, "correggi", "a")
    mark_by_hand(course, "uno", 3, "Bene, ma $x^2$.", "segno", "a")
    assert "0 corrette ora" in docente(course, "correggi")
    page = feedback(course, "uno", "a")
    assert "9 / 10" in page and "Bene, ma <span" in page

    hand_in(course, "uno", ANSWERED | WRONG)
    assert standings(course, "a")["uno"].status == "da correggere"
    assert "1 corrette ora" in docente(course, "correggi")
    assert standings(course, "a")["uno"].score.final == 5

    hand_in(course, "uno", RIGHT | {"segno": "Ho cambiato idea."})
    docente(course, "correggi")
    standing = standings(course, "a")["uno"]
    assert standing.status == "da valutare a mano"
    assert standing.case.marks.cells["segno"].by_hand == 3


def test_a_corrected_master_regrades_and_keeps_hand_marks(course):
    hand_in(course, "uno")
    docente(course, "correggi")
    mark_by_hand(course, "uno", 4, "Ottimo", "segno", "a")
    with editing_master(course, "a") as master:
        renamed = master[index(master, "quadrato_grandi")]
        renamed["metadata"]["nbgrader"]["grade_id"] = "quadrato_documentato"
        renamed["source"] = "assert quadrato.nota"
    assert "non supera il controllo" in docente(course, "correggi", succeeds=False)
    assert "non supera il controllo" in docente(course, "genera", succeeds=False)

    with editing_master(course, "a") as master:
        answer, check = (master[index(master, n)] for n in ("quadrato", "quadrato_documentato"))
        answer["source"] += "\n### BEGIN SOLUTION\nquadrato.nota = 'segreto'\n### END SOLUTION"
        check["source"] = (
            "### BEGIN HIDDEN TESTS\nassert quadrato.nota == 'segreto', 'segreto'\n4.0\n"
            "### END HIDDEN TESTS"
        )
    docente(course, "genera")
    assert "già tutto aggiornato" in docente(course, "genera")
    docente(course, "correggi")
    standing = standings(course, "a")["uno"]
    assert standing.score.final == 6 and standing.case.marks.comments == {"segno": "Ottimo"}
    assert "segreto" not in feedback(course, "uno", "a")

    with editing_master(course, "a") as master:
        master[index(master, "segno")]["metadata"]["nbgrader"]["grade_id"] = "altra"
    assert "dati a mano" in docente(course, "genera", succeeds=False)


def test_a_broken_check_stores_no_marks(course):
    hand_in(course, "uno")
    with editing_master(course, "a") as master:
        master[index(master, "quadrato_grandi")]["source"] += "\nassert False"
    assert "non supera il controllo" in docente(course, "correggi", succeeds=False)
    assert not course.folder("feedback").exists()


@pytest.mark.parametrize("interruption", [signal.SIGINT, signal.SIGKILL])
def test_an_interrupted_run_leaves_no_process_and_is_finished_by_the_next(tmp_path, interruption):
    course = small_course(tmp_path, settings="c.Correzione.secondi = 3")
    right = course.lesson("a").notebooks[0].with_answers(RIGHT)
    # The sleeper comes last, so that the run is still going when the first result is stored.
    for student, text in {"a-ciclo": "while True: pass", "z-sonno": "time.sleep(99)"}.items():
        submit(course, student, {"a.ipynb": [code(f"import time\n{text}"), *right]}, "a")
    for number in range(14):
        hand_in(course, f"s{number}")
    command = [SCRIPTS / "docente", "correggi"]
    # A shell's background jobs ignore Ctrl-C, and so would their children.
    heed = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    grader = subprocess.Popen(command, cwd=course.root, start_new_session=True, preexec_fn=heed)
    eventually(lambda: any(course.folder("autograded").glob("*/*/esito.json")))
    family = psutil.Process(grader.pid).children(recursive=True)
    os.killpg(grader.pid, interruption)
    assert grader.wait() != 0 and len(family) > 2

    def is_gone(process):
        try:
            return process.status() == psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return True

    eventually(lambda: all(map(is_gone, family)), seconds=10)
    with sqlite3.connect(course.root / "gradebook.db") as database:
        assert database.execute("PRAGMA integrity_check").fetchone() == ("ok",)
    assert "16 corrette ora" not in docente(course, "correggi")
    assert [each.score.automatic for each in standings(course, "a").values()] == [6] * 16


def test_time_spent_off_the_processor_is_not_charged():
    """A stopped process stands for one that a busy machine does not schedule."""
    marker = "open('partito', 'w').close()\nimport time\nwhile time.process_time() < 0.5: pass\n"
    answers = MODEL | {CLASS: marker + MODEL[CLASS]}

    def students():
        for process in psutil.Process().children(recursive=True):
            with suppress(psutil.Error):
                if os.path.exists(f"{process.cwd()}/partito"):
                    yield process

    with Pool([(LESSON, answers)], Limits(secondi=1.5)) as pool:
        eventually(lambda: any(students()))
        student = next(students())
        student.suspend()
        time.sleep(2.5)
        student.resume()
        ((_, graded),) = pool
    result = graded.result
    assert not result.concerns and all(map(result.passed, result.points))
