"""`docente verifica`: the mark and the advice for one notebook, with no gradebook."""

import textwrap
from dataclasses import replace
from pathlib import Path

from .. import UserError
from ..course.folder import PACKAGED, Course
from ..course.lesson import Lesson
from ..course.settings import CONFIG
from ..grading import own_code
from ..grading.submission import reading
from ..io import terminal
from ..io.italian import number
from ..results import score

COMPARE = "confronta la tua risposta con la traccia nelle soluzioni"
FOR_THE_INSTRUCTOR = "si valuta a mano"


def run(notebook: Path) -> None:
    if not notebook.is_file():
        raise UserError(f"Non trovo il file {notebook}.")
    course = Course.open(Path() if Path(CONFIG).is_file() and Path("source").is_dir() else PACKAGED)
    lesson = _lesson_of(course, notebook)
    (graded,) = own_code.results(course, [(lesson, notebook.resolve())])
    result = graded.result
    if result.unreadable:
        raise UserError(result.unreadable)
    terminal.say(lesson.title, *(note for note in result.notes if "con il nome" not in note))
    found = score.of_checks(lesson, result)
    for name, exercise in lesson.exercises.items():
        if exercise.by_hand:
            terminal.say(
                f"\n{exercise.title}: {FOR_THE_INSTRUCTOR if lesson.is_exam else COMPARE}."
            )
        if checks := {check.name: check.points or 0 for check in exercise.checks}:
            terminal.say(
                f"\n{exercise.title}: "
                f"{number(found.of_cells(checks))}/{number(sum(checks.values()))}"
            )
        failures = [str(failure) for check in checks if (failure := result.failure(check))]
        if slip := result.slips.get(name):
            failures.append(f"Basta una modifica alla riga: {slip['line']}\nQui {slip['slip']}.")
        failures.append(result.contrasts.get(name, ""))
        for advice in dict.fromkeys(filter(None, [result.cell_errors.get(name), *failures])):
            terminal.say("  - " + textwrap.indent(advice, "    ").lstrip())
    most, by_hand = lesson.automatic_points, lesson.points - lesson.automatic_points
    others = f" Le risposte scritte valgono gli altri {number(by_hand)}." * bool(by_hand)
    terminal.say(f"\nPunti automatici: {number(found.automatic)}/{number(most)}.{others}")


def _lesson_of(course: Course, notebook: Path) -> Lesson:
    """With only the notebook that this one is a copy of."""
    upload = reading.read(notebook, course.limits.consegna_mb)
    if not upload.notebooks:
        raise UserError(upload.problems.get(notebook.name) or " ".join(upload.problems.values()))
    cells = [cell for each in upload.notebooks.values() for cell in each]
    best, likeness = None, 0
    for name in course.lesson_names():
        lesson = course.lesson(name)
        for each in lesson.notebooks:
            if (found := reading.likeness(each, cells)) > likeness:
                best, likeness = replace(lesson, notebooks=[each]), found
    if not best:
        raise UserError(f"{notebook} non è il notebook di una lezione del corso.")
    return best
