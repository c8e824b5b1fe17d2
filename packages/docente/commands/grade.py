"""`docente correggi`"""

from collections import Counter

from .. import UserError
from ..course.folder import Course
from ..course.lock import exclusive
from ..grading.execution import sandbox
from ..grading.pool import Job, Pool
from ..io import terminal
from ..io.italian import number, quoted
from ..results import copies, gradebook, report, storing
from ..results.register import Register, Standing, registers

NO_SANDBOX = (
    "Questo sistema non può isolare il codice degli studenti: servono libseccomp e un Linux con "
    "Landlock attivo (5.13 o successivo). Landlock manca su Windows, su macOS, in WSL 1, in "
    "gVisor, nei contenitori di Apple e in alcune versioni di Docker Desktop e Podman Desktop: un "
    "contenitore usa il kernel di chi lo ospita. Lo hanno WSL 2 aggiornato e una macchina virtuale "
    "con Debian 12. Per procedere comunque, sapendo che quel codice potrà leggere e cambiare i "
    "tuoi file, scrivi c.Correzione.isolamento = False in nbgrader_config.py."
)
MOST_COPIES_LISTED = 10
RULES_HINT = (
    'Per ritardi e bozze scrivi una regola in nbgrader_config.py: c.Voti.ritardo = "ignora", '
    '"zero" o i punti al giorno; c.Voti.bozze = "ignora" o "zero". Per un caso solo: '
    "docente decidi LEZIONE STUDENTE --ritardo ignora"
)


def require_sandbox(course: Course) -> None:
    if course.limits.isolamento and not sandbox.available():
        raise UserError(NO_SANDBOX)


def run(course: Course, lezione: str | None, tutte: bool, students: str = "*") -> list[Standing]:
    require_sandbox(course)
    standings, reports, alike = [], [], []
    with exclusive(course.root), gradebook.opened(course) as book:
        for register in registers(course, book, course.lesson_names(lezione)):
            _grade(register, course.students(register.lesson.name, students), tutte)
            if found := register.standings():
                reports.append(report.publish(course, found))
                standings += found
                alike += copies.find(found)
    _summarise(standings)
    _point_out(alike)
    if standings:
        terminal.say(f"\nFeedback: {course.folder('feedback')}")
        terminal.say(*(f"Rapporto sulla classe: {path}" for path in reports))
    return standings


def _grade(register: Register, owners: list[str], force: bool) -> None:
    course, lesson = register.course, register.lesson
    gradebook.record_lesson(register.book, lesson)
    pending = [owner for owner in owners if force or register.needs_grading(owner)]
    for owner in pending:
        # Taken first, so that a file replaced during the run is graded again.
        register.fingerprint(owner)
    jobs: list[Job] = [(lesson, register.signed(owner)) for owner in pending]
    with Pool(jobs, course.limits, course.root) as pool:
        for position, graded in terminal.progress(pool, len(jobs), lesson.name):
            storing.store(register, pending[position], graded)
    for owner in set(owners) - set(pending):
        storing.store_lateness(register, owner)
    terminal.say(
        f"{lesson.name}: {len(pending)} corrette ora, {len(owners) - len(pending)} invariate."
    )


def _summarise(standings: list[Standing]) -> None:
    if not standings:
        terminal.say("Non ci sono consegne: importale con «docente importa», o mettile in")
        terminal.say("submitted/<studente>/<lezione>/.")
        return
    terminal.print_table(
        ["lezione", "studente", "punti automatici", "voto", "stato"],
        (
            [
                each.lesson.name,
                each.student,
                f"{number(each.score.automatic)}/{number(each.lesson.automatic_points)}"
                * each.is_graded,
                number(each.score.final) or each.score.obstacle * each.is_graded,
                each.state,
            ]
            for each in standings
        ),
    )
    counts = Counter(each.state for each in standings)
    terminal.say(
        "\n" + "; ".join(f"{state}: {count}" for state, count in counts.most_common()) + "."
    )
    if attention := [each for each in standings if each.needs_attention]:
        terminal.say("\nRichiedono attenzione:")
        terminal.say(
            *(f"- {e.student}, {e.lesson.name}: {e.state}. {e.notes}".rstrip() for e in attention)
        )
    if any(each.score.lacks_rule for each in standings):
        terminal.say(RULES_HINT)


def _point_out(alike: list[copies.Copy]) -> None:
    if alike:
        terminal.say(f"\nSomiglianze, affiancate nel rapporto ({len(alike)}; i voti non cambiano):")
    for copy in alike[:MOST_COPIES_LISTED]:
        other = copy.second.author if copy.second else "la soluzione pubblicata"
        where = quoted(exercise.name for exercise in copy.exercises)
        terminal.say(f"- {copy.first.lesson.name}: {copy.first.author} e {other}, in {where}.")
