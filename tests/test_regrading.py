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
from support import (
    CLASS,
    LESSON,
    MODEL,
    QUESTION,
    SCRIPTS,
    cells,
    code,
    docente,
    editing_master,
    eventually,
    feedback,
    index,
    make_course,
    mark_by_hand,
    standings,
    submit,
)

from docente.course.settings import Limits
from docente.grading.pool import Pool

CHECK = LESSON.exercises["dimezzamento"].checks[-1]


def test_only_what_changed_is_regraded_and_hand_marks_stay(course):
    for student in ("uno", "due"):
        submit(course, student, cells())
    assert "2 corrette ora" in docente(course, "correggi", "4")
    mark_by_hand(course, "uno", 3, "Bene, ma $x^2$.")
    assert "0 corrette ora" in docente(course, "correggi")
    assert "29 / 30" in feedback(course, "uno") and "Bene, ma <span" in feedback(course, "uno")

    submit(course, "uno", cells(dimezzamento="dimezza = None"))
    assert standings(course)["uno"].status == "da correggere"
    assert "1 corrette ora" in docente(course, "correggi")
    assert standings(course)["uno"].score.final == 25

    submit(course, "uno", cells(certezza_sospetta="Ho cambiato idea."))
    docente(course, "correggi")
    standing = standings(course)["uno"]
    assert (
        standing.status == "da valutare a mano" and standing.case.marks.cells[QUESTION].by_hand == 3
    )


def test_a_corrected_master_regrades_and_keeps_hand_marks(course):
    submit(course, "uno", cells())
    docente(course, "correggi")
    mark_by_hand(course, "uno", 4, "Ottimo")
    with editing_master(course) as master:
        renamed = master[index(master, CHECK.name)]
        renamed["metadata"]["nbgrader"]["grade_id"] = "dimezzamento_documentata"
        renamed["source"] = "assert dimezza.nota"
    assert "non supera il controllo" in docente(course, "correggi", succeeds=False)
    assert "non supera il controllo" in docente(course, "genera", succeeds=False)

    with editing_master(course) as master:
        answer, check = (
            master[index(master, n)] for n in ("dimezzamento", "dimezzamento_documentata")
        )
        answer["source"] += "\n### BEGIN SOLUTION\ndimezza.nota = 'segreto'\n### END SOLUTION"
        check["source"] = (
            "### BEGIN HIDDEN TESTS\nassert dimezza.nota == 'segreto', 'segreto'\n2.0\n"
            "### END HIDDEN TESTS"
        )
    docente(course, "genera")
    assert "già tutto aggiornato" in docente(course, "genera")
    docente(course, "correggi")
    standing = standings(course)["uno"]
    assert standing.score.final == 30 - CHECK.points and standing.case.marks.comments == {
        QUESTION: "Ottimo"
    }
    assert "segreto" not in feedback(course, "uno")

    with editing_master(course) as master:
        master[index(master, QUESTION)]["metadata"]["nbgrader"]["grade_id"] = "altra"
    assert "dati a mano" in docente(course, "genera", succeeds=False)


def test_a_broken_check_stores_no_marks(course):
    submit(course, "uno", cells())
    with editing_master(course) as master:
        master[index(master, CHECK.name)]["source"] += "\nassert False"
    assert "non supera il controllo" in docente(course, "correggi", succeeds=False)
    assert not course.folder("feedback").exists()


@pytest.mark.parametrize("interruption", [signal.SIGINT, signal.SIGKILL])
def test_an_interrupted_run_leaves_no_process_and_is_finished_by_the_next(tmp_path, interruption):
    course = make_course(tmp_path, settings="c.Correzione.secondi = 3")
    submit(course, "a-ciclo", [code("while True: pass"), *cells()])
    for number in range(15):
        submit(course, f"s{number}", cells())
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
    assert [each.score.automatic for each in standings(course).values()] == [26] * 16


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
