"""Proves that a lesson with personal data can be solved on any student's sample."""

from dataclasses import replace

from .. import UserError
from ..course import names
from ..course.folder import Course
from ..course.lesson import Lesson
from ..grading import own_code
from ..grading.pool import Job

SAMPLES = 20


def prove(course: Course, lesson: Lesson) -> None:
    _refuse_misuse(lesson)
    jobs: list[Job] = [(replace(lesson, salt=str(n)), lesson.model_answers) for n in range(SAMPLES)]
    results = [graded.result for graded in own_code.results(course, jobs)]
    for name in lesson.checks:
        if failed := [result for result in results if not result.passed(name)]:
            why = failed[0].failure(name) or failed[0].unreadable
            raise UserError(
                f"In {lesson.name} la soluzione del docente non supera «{name}» su {len(failed)} "
                f"campioni personali su {SAMPLES}. {why}"
            )


def _refuse_misuse(lesson: Lesson) -> None:
    for notebook in filter(lambda notebook: notebook.seed_name, lesson.notebooks):
        for cell in filter(lambda cell: cell.is_code, notebook.cells):
            if notebook.seed_name in names.bound(cell.solved) and cell.flags.get("locked"):
                raise UserError(
                    f"In {lesson.name} la cella con personale() è bloccata: "
                    "gli studenti non potrebbero scriverci."
                )
            # Its values would be those of the example's sample.
            if "Prove(" in cell.solved and notebook.seed_name in names.read(cell.solved):
                raise UserError(
                    f"In {lesson.name} il controllo «{cell.name}» usa Prove e il seme personale "
                    "nella parte visibile: sposta quei casi tra i test nascosti."
                )
