"""`docente decidi`: one student's case."""

from .. import UserError
from ..course.folder import Course
from ..course.lock import exclusive
from ..course.settings import IGNORE, ZERO
from ..io import terminal
from ..io.italian import number, parse_number
from ..results import gradebook, hand_marks, report, score
from ..results.register import Register


def run(
    course: Course,
    lezione: str,
    studente: str,
    ritardo: str | None,
    voto: str | None,
    conferma: bool,
    annulla: bool,
) -> None:
    with exclusive(course.root), gradebook.opened(course) as book:
        register = Register(course, book, *course.lessons(lezione))
        standing = register.find(studente)
        if standing.score.obstacle == score.STALE:
            raise UserError("La consegna è da correggere: esegui prima «docente correggi».")
        record = register.record(standing.student)
        if annulla:
            for decided in (record, register.record(standing.owner)):
                decided.late = decided.override = None
        if (annulla or voto is not None) and standing.case.participant.changed is not None:
            standing.case.participant.give_up_change()
        if conferma:
            hand_marks.confirm(register, standing, standing.student)
        if ritardo is not None:
            rule = ritardo.casefold()
            record.late = rule if rule in (IGNORE, ZERO) else _points(register, "--ritardo", rule)
        if voto is not None:
            hand_marks.override(
                register, standing, standing.student, _points(register, "--voto", voto)
            )
        register.commit(standing.student, standing.owner)
        if register.roster.participants:
            register.roster.save()
        standings = register.standings()
    report.publish(course, standings)
    for each in filter(lambda each: each.owner == standing.owner, standings):
        mark = f"{number(each.score.final)} su {number(each.score.maximum)}, " * (
            not each.score.obstacle
        )
        terminal.say(f"{each.name} ({each.student}): {mark}{each.status}. {each.notes}".rstrip())


def _points(register: Register, option: str, text: str) -> float:
    points, most = parse_number(text), register.lesson.points
    if points is None or points > most:
        words = f"{IGNORE}, {ZERO} o " * (option == "--ritardo")
        raise UserError(f"{option} richiede {words}un numero da 0 a {number(most)}, non «{text}».")
    return points
