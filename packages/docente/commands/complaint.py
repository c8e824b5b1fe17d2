"""`docente reclamo`: what a failed check did, hidden part included. It is only ever printed."""

from textwrap import indent

from .. import UserError
from ..course.folder import Course
from ..grading.pool import Pool
from ..io import terminal
from ..io.italian import number
from ..results import gradebook
from ..results.register import Register
from .grade import require_sandbox


def run(course: Course, lezione: str, studente: str) -> None:
    require_sandbox(course)
    (lesson,) = course.lessons(lezione)
    with gradebook.opened(course) as book:
        register = Register(course, book, lesson)
        standing = register.find(studente)
        place = register.signed(standing.owner)
    if not standing.case.handed_in:
        raise UserError(f"{standing.name} non ha consegnato {lesson.name}.")
    with Pool([(lesson, place)], course.limits, course.root, "worker.trace") as pool:
        ((_, graded),) = pool
    result = graded.result
    terminal.say(
        f"{standing.name}, {lesson.name}. Contiene i test nascosti: non inoltrarlo.", *result.notes
    )
    for exercise in lesson.exercises.values() if not result.unreadable else []:
        failed = [check for check in exercise.checks if result.points[check.name] != check.points]
        if failed:
            terminal.say(f"\n== {lesson.title_of(exercise)}")
            _block("Il codice dello studente", result.answers.get(exercise.name, "(non svolto)"))
        for check in (
            failed if exercise.name in result.answers or not exercise.cell.is_answer else []
        ):
            outcome = graded.outcomes[check.name]
            terminal.say(
                f"\n-- «{check.name}»: {number(result.points[check.name])}/{number(check.points)}"
            )
            _block("Il controllo", check.full)
            _block("Si ferma alla riga", outcome.line)
            _block(
                "I valori, nell'ordine in cui li ha usati",
                "\n".join(map(_value, outcome.notes.items())),
            )
            _block("L'esito", outcome.error)
    if not result.unreadable and sum(result.points.values()) == lesson.automatic_points:
        terminal.say("Tutti i controlli sono superati.")


def _value(note: tuple[str, str]) -> str:
    expression, value = note
    return (
        f"{expression} =\n{indent(value, '    ')}" if "\n" in value else f"{expression} = {value}"
    )


def _block(title: str, text: str) -> None:
    if text:
        terminal.say(f"{title}:", indent(text.expandtabs(4), "    "))
